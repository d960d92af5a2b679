-- All that happens to a sheet. `content` is JSON, with the fields of the kind's class in facts.py.
CREATE TABLE events (
    sheet TEXT NOT NULL,
    number INTEGER NOT NULL,
    time TEXT NOT NULL,
    author TEXT NOT NULL,
    kind TEXT NOT NULL,
    batch INTEGER,
    assignment TEXT,
    content TEXT NOT NULL,
    PRIMARY KEY (sheet, number)
);
CREATE INDEX events_by_assignment ON events (sheet, assignment);

-- The last row for a target says whether it is withdrawn.
CREATE TABLE withdrawals (
    sheet TEXT NOT NULL,
    target INTEGER NOT NULL,
    event INTEGER NOT NULL,
    withdrawn INTEGER NOT NULL,
    PRIMARY KEY (sheet, target, event)
);

-- A row whenever a student's marks change. `marks` is NULL once they have none.
CREATE TABLE marks (
    id INTEGER PRIMARY KEY,
    sheet TEXT NOT NULL,
    student TEXT NOT NULL,
    time TEXT NOT NULL,
    after_event INTEGER NOT NULL,
    marks REAL,
    max_marks REAL,
    provisional INTEGER
);
CREATE INDEX marks_by_student ON marks (sheet, student);

CREATE TRIGGER events_stay BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'records only grow'); END;
CREATE TRIGGER events_last BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'records only grow'); END;
CREATE TRIGGER marks_stay BEFORE UPDATE ON marks BEGIN SELECT RAISE(ABORT, 'records only grow'); END;
CREATE TRIGGER marks_last BEFORE DELETE ON marks BEGIN SELECT RAISE(ABORT, 'records only grow'); END;

CREATE VIEW log AS
SELECT *, coalesce((
    SELECT withdrawn FROM withdrawals WHERE sheet = events.sheet AND target = number ORDER BY event DESC LIMIT 1
), 0) AS withdrawn
FROM events;

-- For scripts.

CREATE VIEW hand_ins AS
SELECT sheet, number, time, assignment, withdrawn,
    json_extract(content, '$.issue') AS issue,
    json_extract(value, '$.source.name') AS file,
    json_extract(value, '$.source.stored') AS stored,
    coalesce(json_extract(value, '$.file.answers'), '{}') AS answers
FROM log, json_each(content, '$.pieces') WHERE kind = 'hand-in';

CREATE VIEW decisions AS
SELECT sheet, number, time, author, assignment, withdrawn,
    json_extract(content, '$.key') AS part,
    json_extract(content, '$.retyped') AS retyped,
    json_extract(content, '$.share') AS share,
    json_extract(content, '$.reason') AS reason
FROM log WHERE kind = 'decision';

CREATE VIEW current_marks AS
SELECT sheet, student, time, marks, max_marks, provisional FROM marks
WHERE id IN (SELECT max(id) FROM marks GROUP BY sheet, student) AND marks IS NOT NULL;
