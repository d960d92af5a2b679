"""One sheet's events and marks in the database."""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from kktsheets.store.database import transaction
from kktsheets.store.facts import KINDS, Event, Fact, Undo

_NAMES = {kind: name for name, kind in KINDS.items()}
_EVENTS = "SELECT kind, content, number, time, author, batch, withdrawn FROM log WHERE sheet = :sheet"
# As two searches, each of which can use the index.
_ABOUT = f"{_EVENTS} AND assignment = :about UNION ALL {_EVENTS} AND assignment IS NULL"


@dataclass(frozen=True)
class Recorded:
    """A student's total. Format 1 did not keep the maximum, nor whether it was final."""

    marks: float
    max_marks: float | None = None
    provisional: bool | None = None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@cache
def _adapter(kind: str) -> TypeAdapter[Fact]:
    return TypeAdapter(KINDS[kind])


@dataclass(frozen=True)
class Journal:
    path: Path
    sheet: str
    author: str

    def events(self, about: str | None = None) -> list[Event[Fact]]:
        """All of them, or those that bear on one assignment."""
        with transaction(self.path) as database:
            rows = self._rows(database, about)
        return _events(rows)

    def last(self) -> int:
        with transaction(self.path) as database:
            return self._last(database)

    def with_real_hand_ins(self) -> list[str]:
        query = """SELECT DISTINCT assignment FROM log WHERE sheet = ? AND kind = 'hand-in' AND NOT withdrawn
            AND assignment IS NOT NULL AND json_extract(content, '$.pieces[0].file.is_simulated') IS NULL"""
        with transaction(self.path) as database:
            return [assignment for (assignment,) in database.execute(query, [self.sheet])]

    def borrowed(self) -> list[tuple[str, str]]:
        """Each assignment that has answered another's variant, with that other."""
        query = """SELECT DISTINCT assignment, json_extract(content, '$.variant') AS variant FROM log
            WHERE sheet = ? AND kind = 'hand-in' AND NOT withdrawn AND variant != assignment"""
        with transaction(self.path) as database:
            return [(assignment, variant) for assignment, variant in database.execute(query, [self.sheet])]

    def with_marks_by_hand(self) -> list[str]:
        """Those whose marks were set without any hand-in."""
        query = """SELECT DISTINCT assignment FROM log WHERE sheet = ? AND kind = 'decision' AND NOT withdrawn
            AND json_extract(content, '$.on') IS NULL"""
        with transaction(self.path) as database:
            return [assignment for (assignment,) in database.execute(query, [self.sheet])]

    def with_extensions(self) -> list[str]:
        """Each student who was given one, as the assignment that they have when alone."""
        query = """SELECT DISTINCT coalesce(value, assignment) FROM events LEFT JOIN json_each(content, '$.students')
            WHERE sheet = ? AND kind = 'extension'"""
        with transaction(self.path) as database:
            return [assignment for (assignment,) in database.execute(query, [self.sheet])]

    def comments_on(self, exercise: str) -> list[tuple[str, str, str]]:
        """Each with its author and assignment, the latest first."""
        query = """SELECT json_extract(content, '$.reason') AS text, author, assignment FROM log
            WHERE sheet = ? AND kind = 'decision' AND NOT withdrawn AND json_extract(content, '$.exercise') = ?
            AND json_extract(content, '$.retyped') IS NULL AND length(text) > 1 ORDER BY number DESC"""
        with transaction(self.path) as database:
            return database.execute(query, [self.sheet, exercise]).fetchall()

    def has_simulated(self) -> bool:
        """They never stand beside real ones, so the last tells."""
        query = """SELECT json_extract(content, '$.pieces[0].file.is_simulated') FROM log
            WHERE sheet = ? AND kind = 'hand-in' AND assignment IS NOT NULL AND NOT withdrawn ORDER BY number DESC"""
        with transaction(self.path) as database:
            return any(database.execute(query, [self.sheet]).fetchone() or ())

    def contents_elsewhere(self) -> dict[str, str]:
        """What other sheets have recorded as answers, each with such a sheet."""
        query = """SELECT json_extract(value, '$.source.content'), sheet FROM log, json_each(content, '$.pieces')
            WHERE kind = 'hand-in' AND sheet != ? AND assignment IS NOT NULL AND NOT withdrawn
            AND json_extract(content, '$.objection') IS NULL AND json_extract(value, '$.file.answers') IS NOT NULL"""
        with transaction(self.path) as database:
            return dict(database.execute(query, [self.sheet]))

    def append(self, head: Fact, *members: Fact, check: Callable[[list[Event[Fact]]], None] | None = None) -> int:
        """Store them together, and return the head's number.

        `check` sees the events about the head's assignment, with no other writer in between, and may raise.
        """
        time, contents = now(), [_content(fact) for fact in (head, *members)]
        with transaction(self.path, writing=True) as database:
            if check:
                check(_events(self._rows(database, head.assignment)))
            first = self._last(database) + 1
            for n, (fact, content) in enumerate(zip((head, *members), contents, strict=True), first):
                self._insert(database, Event(fact, n, time, self.author, first if n > first else None), content)
        return first

    def begin_with(self, events: Sequence[Event[Fact]], marks: Mapping[str, Recorded]) -> None:
        """Store what happened before there was a database, unless that has been done."""
        with transaction(self.path, writing=True) as database:
            if not self._last(database):
                for event in events:
                    self._insert(database, event, _content(event.fact))
                self._insert_marks(database, marks, len(events))

    def marks(self) -> dict[str, Recorded]:
        with transaction(self.path) as database:
            query = "SELECT student, marks, max_marks, provisional FROM marks WHERE sheet = ? ORDER BY id"
            rows = {student: row for student, *row in database.execute(query, [self.sheet])}
        return {
            student: Recorded(marks, most, None if provisional is None else bool(provisional))
            for student, (marks, most, provisional) in rows.items()
            if marks is not None
        }

    def marks_of(self, student: str, only_final: bool = False) -> list[tuple[int, str, float | None, float | None]]:
        """Each total that they have had: after which event it was worked out, when, and the marks and their maximum."""
        with transaction(self.path) as database:
            query = """SELECT after_event, time, marks, max_marks FROM marks
                WHERE sheet = ? AND student = ? AND NOT (? AND coalesce(provisional, 0)) ORDER BY id"""
            return database.execute(query, [self.sheet, student, only_final]).fetchall()

    def record_marks(self, marks: Mapping[str, Recorded | None], after: int) -> None:
        with transaction(self.path, writing=True) as database:
            self._insert_marks(database, marks, after)

    def _rows(self, database: sqlite3.Connection, about: str | None) -> list[tuple[str, str, int, str, str, int, int]]:
        query = f"{_EVENTS if about is None else _ABOUT} ORDER BY number"
        return database.execute(query, {"sheet": self.sheet, "about": about}).fetchall()

    def _last(self, database: sqlite3.Connection) -> int:
        return database.execute("SELECT max(number) FROM events WHERE sheet = ?", [self.sheet]).fetchone()[0] or 0

    def _insert(self, database: sqlite3.Connection, event: Event[Fact], content: str) -> None:
        fact = event.fact
        row = self.sheet, event.number, event.time, event.author, _NAMES[type(fact)], event.batch, fact.assignment
        database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, content))
        if isinstance(fact, Undo):
            rows = ((self.sheet, target, event.number, not fact.restores) for target in fact.targets)
            database.executemany("INSERT INTO withdrawals VALUES (?, ?, ?, ?)", rows)

    def _insert_marks(self, database: sqlite3.Connection, marks: Mapping[str, Recorded | None], after: int) -> None:
        time = now()
        rows = ((self.sheet, s, time, after, *(vars(m).values() if m else [None] * 3)) for s, m in marks.items())
        database.executemany("INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)


def _content(fact: Fact) -> str:
    content = _adapter(_NAMES[type(fact)]).dump_python(fact, mode="json", exclude_defaults=True)
    return json.dumps(content, ensure_ascii=False).encode(errors="replace").decode()


def _events(rows: Sequence[tuple[str, str, int, str, str, int, int]]) -> list[Event[Fact]]:
    return [
        Event(_adapter(kind).validate_json(content), number, time, author, batch, bool(withdrawn))
        for kind, content, number, time, author, batch, withdrawn in rows
    ]
