"""Which tutor is at which case. Each has one at a time, and it falls free if they leave it lying."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.portal import opened

_LEASE = 15 * 60  # seconds


class Place(NamedTuple):
    subject: str  # an assignment, or `#N` for the hand-in N of unknown owner
    exercise: int = 0  # 0 for all

    def meets(self, other: "Place") -> bool:
        return self.subject == other.subject and (self.exercise in (0, other.exercise) or other.exercise == 0)


def claim_first(sheet: IssuedSheet, tutor: str, name: str, wanted: Iterable[Place]) -> Place | None:
    """The first that nobody else has. The tutor's earlier claim ends in any case."""
    with opened(sheet.course, writing=True) as database:
        database.execute("DELETE FROM claims WHERE tutor = ? OR until < ?", (tutor, time.time()))
        rows = database.execute("SELECT subject, exercise FROM claims WHERE sheet = ?", [sheet.name])
        taken = [Place(*row) for row in rows]
        free = next((place for place in wanted if not any(map(place.meets, taken))), None)
        if free:
            database.execute(
                "INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?)", (tutor, name, sheet.name, *free, time.time() + _LEASE)
            )
    return free


def others_claims(sheet: IssuedSheet, tutor: str) -> dict[Place, str]:
    """Each with the tutor's name."""
    query = "SELECT subject, exercise, name FROM claims WHERE sheet = ? AND tutor != ? AND until >= ?"
    with opened(sheet.course) as database:
        rows = database.execute(query, (sheet.name, tutor, time.time()))
        return {Place(subject, exercise): name for subject, exercise, name in rows}
