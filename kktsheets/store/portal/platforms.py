"""The LMSs that may launch the portal, their users and gradebook columns, and the scores that they have taken."""

from typing import NamedTuple

from kktsheets.course.folder import Course
from kktsheets.store.portal import opened


class Platform(NamedTuple):
    issuer: str
    client: str
    deployment: str  # empty until the first launch tells
    auth_url: str
    token_url: str
    keys_url: str
    context: str = ""  # the id of its course; empty until the first launch tells


class LineItem(NamedTuple):
    url: str
    issuer: str
    client: str
    sheet: str  # empty for the term's total
    members_url: str


class Score(NamedTuple):
    marks: float
    max_marks: float


def platforms(course: Course) -> list[Platform]:
    with opened(course) as database:
        return [Platform(*row) for row in database.execute("SELECT * FROM platforms")]


def save_platform(course: Course, platform: Platform) -> None:
    with opened(course, writing=True) as database:
        database.execute("REPLACE INTO platforms VALUES (?, ?, ?, ?, ?, ?, ?)", platform)


def remove_platform(course: Course, issuer: str) -> bool:
    with opened(course, writing=True) as database:
        database.execute("DELETE FROM scores WHERE url IN (SELECT url FROM line_items WHERE issuer = ?)", [issuer])
        database.execute("DELETE FROM line_items WHERE issuer = ?", [issuer])
        return bool(database.execute("DELETE FROM platforms WHERE issuer = ?", [issuer]).rowcount)


def bind(course: Course, issuer: str, user: str, person: str) -> bool:
    """False if either is bound to another already."""
    with opened(course, writing=True) as database:
        database.execute("INSERT OR IGNORE INTO accounts VALUES (?, ?, ?)", (issuer, user, person))
        row = database.execute("SELECT person FROM accounts WHERE issuer = ? AND user = ?", (issuer, user)).fetchone()
    return bool(row and row[0] == person)


def users(course: Course, issuer: str) -> dict[str, str]:
    """By person."""
    with opened(course) as database:
        return dict(database.execute("SELECT person, user FROM accounts WHERE issuer = ?", [issuer]))


def line_items(course: Course) -> list[LineItem]:
    with opened(course) as database:
        return [LineItem(*row) for row in database.execute("SELECT * FROM line_items")]


def save_line_item(course: Course, item: LineItem) -> None:
    with opened(course, writing=True) as database:
        database.execute("REPLACE INTO line_items VALUES (?, ?, ?, ?, ?)", item)


def scores_taken(course: Course, item: LineItem) -> dict[str, Score]:
    """By user."""
    with opened(course) as database:
        rows = database.execute("SELECT user, marks, max_marks FROM scores WHERE url = ?", [item.url])
        return {user: Score(marks, most) for user, marks, most in rows}


def note_taken(course: Course, item: LineItem, user: str, score: Score | None) -> None:
    with opened(course, writing=True) as database:
        database.execute("DELETE FROM scores WHERE url = ? AND user = ?", (item.url, user))
        if score:
            database.execute("INSERT INTO scores VALUES (?, ?, ?, ?)", (item.url, user, *score))
