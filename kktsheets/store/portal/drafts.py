"""What a student or team has typed and attached, but not yet handed in."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pydantic import TypeAdapter

from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.portal import opened
from kktsheets.store.submission import Origin, Piece
from kktsheets.system.files import digest

_PIECE = TypeAdapter(Piece)
_MINE = "sheet = ? AND assignment = ?"


class Typed(NamedTuple):
    text: str
    author: str  # a student's id


class Edit(NamedTuple):
    before: str  # as the page had it
    text: str


class Attachment(NamedTuple):
    id: int
    code: str  # of the variant by whose keys it was read
    piece: Piece


@dataclass(frozen=True)
class Draft:
    sheet: IssuedSheet
    origin: Origin

    @cached_property
    def _places(self) -> dict[str, str]:
        """By the keys."""
        tasks = enumerate(self.sheet.tasks(self.origin), 1)
        return {
            f"{number}.{name}": f"{digest(task.item.id, task.stored, task.notation.numbers)}.{name}"
            for number, task in tasks
            for name in task.item.marks
        }

    @property
    def _whose(self) -> tuple[str, str]:
        return self.sheet.name, self.origin.assignment

    def typed(self) -> dict[str, Typed]:
        with opened(self.sheet.course) as database:
            rows = database.execute(f"SELECT place, text, author FROM drafts WHERE {_MINE}", self._whose)
            found = {place: Typed(text, author) for place, text, author in rows}
        return {key: found[place] for key, place in self._places.items() if place in found}

    def save(self, author: str, edits: Mapping[str, Edit]) -> dict[str, Typed]:
        """An edit is not stored where someone else has changed that answer meanwhile. Returns what stands there."""
        changed = {key: edit for key, edit in edits.items() if key in self._places and edit.text != edit.before}
        conflicts = {}
        with opened(self.sheet.course, writing=bool(changed)) as database:
            for key, edit in changed.items():
                place = *self._whose, self._places[key]
                row = database.execute(f"SELECT text, author FROM drafts WHERE {_MINE} AND place = ?", place).fetchone()
                if row and row[0] not in (edit.before, edit.text):
                    conflicts[key] = Typed(*row)
                else:
                    database.execute("REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)", (*place, edit.text, author))
        return conflicts

    def attachments(self) -> list[Attachment]:
        with opened(self.sheet.course) as database:
            query = f"SELECT id, code, piece FROM attachments WHERE {_MINE} AND NOT is_removed ORDER BY id"
            rows = database.execute(query, self._whose).fetchall()
        return [Attachment(number, code, _PIECE.validate_json(piece)) for number, code, piece in rows]

    def bytes_uploaded(self) -> int:
        """With those that were removed, since the records keep every file."""
        with opened(self.sheet.course) as database:
            (size,) = database.execute(f"SELECT total(size) FROM attachments WHERE {_MINE}", self._whose).fetchone()
        return int(size)

    def attach(self, piece: Piece, size: int) -> None:
        code = self.sheet.issue(self.origin.issue).codes[self.origin.assignment]
        row = (*self._whose, code, _PIECE.dump_json(piece), size)
        with opened(self.sheet.course, writing=True) as database:
            database.execute("INSERT INTO attachments VALUES (NULL, ?, ?, ?, ?, ?, 0)", row)

    def detach(self, number: int) -> None:
        with opened(self.sheet.course, writing=True) as database:
            database.execute(f"UPDATE attachments SET is_removed = 1 WHERE {_MINE} AND id = ?", (*self._whose, number))
