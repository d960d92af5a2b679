"""Revoked links, the sessions that launches open, and the nonces that they have used."""

import hashlib
import secrets
import time
from collections import Counter

from kktsheets.course.folder import Course
from kktsheets.store.portal import opened

_SESSION = 12 * 3600  # seconds


def revocations(course: Course, person: str | None = None) -> Counter[str]:
    with opened(course) as database:
        rows = database.execute("SELECT person FROM revocations WHERE person = coalesce(?, person)", [person])
        return Counter(each for (each,) in rows)


def revoke(course: Course, person: str) -> None:
    """Their link, their sessions, and the account in an LMS that counts as theirs."""
    with opened(course, writing=True) as database:
        database.execute("INSERT INTO revocations VALUES (?)", [person])
        database.execute("DELETE FROM sessions WHERE person = ?", [person])
        database.execute("DELETE FROM accounts WHERE person = ?", [person])


def _digest(ticket: str) -> str:
    return hashlib.sha256(ticket.encode(errors="replace")).hexdigest()


def open_session(course: Course, person: str) -> str:
    ticket = secrets.token_urlsafe(24)
    with opened(course, writing=True) as database:
        database.execute("DELETE FROM sessions WHERE until < ?", [time.time()])
        database.execute("INSERT INTO sessions VALUES (?, ?, ?)", (_digest(ticket), person, time.time() + _SESSION))
    return ticket


def in_session(course: Course, ticket: str) -> str | None:
    with opened(course) as database:
        query = "SELECT person FROM sessions WHERE digest = ? AND until >= ?"
        row = database.execute(query, (_digest(ticket), time.time())).fetchone()
    return row and str(row[0])


def use_nonce(course: Course, nonce: str, until: float) -> bool:
    """False if it has been used before."""
    with opened(course, writing=True) as database:
        database.execute("DELETE FROM nonces WHERE until < ?", [time.time()])
        return bool(database.execute("INSERT OR IGNORE INTO nonces VALUES (?, ?)", (nonce, until)).rowcount)
