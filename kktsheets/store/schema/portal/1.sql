-- What changes while the portal and the desk run. Nothing here is a hand-in, a decision or a mark.

-- `place` names a part by its data, so that a draft moves with its exercise and goes when that is replaced.
CREATE TABLE drafts (
    sheet TEXT NOT NULL,
    assignment TEXT NOT NULL,
    place TEXT NOT NULL,
    text TEXT NOT NULL,
    author TEXT NOT NULL,
    PRIMARY KEY (sheet, assignment, place)
);

CREATE TABLE attachments (
    id INTEGER PRIMARY KEY,
    sheet TEXT NOT NULL,
    assignment TEXT NOT NULL,
    code TEXT NOT NULL,
    piece TEXT NOT NULL,
    size INTEGER NOT NULL,
    is_removed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX attachments_by_assignment ON attachments (sheet, assignment);

-- `exercise` is 0 for a whole hand-in.
CREATE TABLE claims (
    tutor TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    sheet TEXT NOT NULL,
    subject TEXT NOT NULL,
    exercise INTEGER NOT NULL,
    until REAL NOT NULL
);

CREATE TABLE revocations (person TEXT NOT NULL);

CREATE TABLE sessions (digest TEXT PRIMARY KEY, person TEXT NOT NULL, until REAL NOT NULL);

CREATE TABLE nonces (nonce TEXT PRIMARY KEY, until REAL NOT NULL);

CREATE TABLE platforms (
    issuer TEXT NOT NULL,
    client TEXT NOT NULL,
    deployment TEXT NOT NULL,
    auth_url TEXT NOT NULL,
    token_url TEXT NOT NULL,
    keys_url TEXT NOT NULL,
    context TEXT NOT NULL,
    PRIMARY KEY (issuer, client)
);

CREATE TABLE accounts (
    issuer TEXT NOT NULL,
    user TEXT NOT NULL,
    person TEXT NOT NULL,
    PRIMARY KEY (issuer, user),
    UNIQUE (issuer, person)
);

-- A column of an LMS's gradebook. `sheet` is empty for the term's total.
CREATE TABLE line_items (
    url TEXT PRIMARY KEY,
    issuer TEXT NOT NULL,
    client TEXT NOT NULL,
    sheet TEXT NOT NULL,
    members_url TEXT NOT NULL
);

-- What the LMS has taken. Whatever differs from it is still to be sent.
CREATE TABLE scores (
    url TEXT NOT NULL,
    user TEXT NOT NULL,
    marks REAL NOT NULL,
    max_marks REAL NOT NULL,
    PRIMARY KEY (url, user)
);
