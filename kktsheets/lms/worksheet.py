"""Moodle's grading worksheet: who takes part in an assignment, and how their hand-in stands."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from kktsheets.course.directory import Directory
from kktsheets.course.roster import EMAIL, ID, LOGIN, NAME, PARTICIPANT
from kktsheets.course.times import readings
from kktsheets.system.tables import Table, cell

NUMBER = ("identifier", "id")
GRADE = ("grade", "bewertung")
MODIFIED = ("lastmodifiedgrade", "zuletztgeändertbewertung")
SUBMITTED = ("lastmodifiedsubmission", "zuletztgeändertabgabe")
GROUP = ("group", "gruppe")  # only where groups hand in together
ANONYMOUS = ("Participant", "Teilnehmerin")  # as a name in the zip
State = Literal["submitted", "draft", "none", "unknown"]
_STATES: dict[State, str] = {
    "draft": "draft|entwurf",
    "none": "no submission|keine abgabe|reopened|erneut geöffnet",
    "submitted": "submitted|abgegeben",
}


@dataclass(frozen=True)
class Participant:
    number: str
    name: str
    student: str | None
    group: str
    state: State
    is_late: bool
    received: datetime | None  # in the teacher's zone; None, too, if Moodle has granted more time


def number_in(table: Table, row: list[str]) -> str | None:
    found = PARTICIPANT.fullmatch(cell(row, table.column(*NUMBER)))
    return found[1] if found else None


def participants(table: Table, directory: Directory) -> dict[str, Participant]:
    identity = [table.column(*names) for names in (ID[:-1], EMAIL, LOGIN)]
    name, group, status = table.column(*NAME), table.column(*GROUP), table.column("status")
    time, numbers = table.column(*SUBMITTED), table.column(*NUMBER)

    def participant(number: str, row: list[str]) -> Participant:
        student = next(filter(None, (directory.find(cell(row, column)) for column in identity)), None)
        said = cell(row, status).casefold()
        state: State = next((state for state, words in _STATES.items() if re.search(words, said)), "unknown")
        is_late = bool(re.search(r"\blate\b|zu spät", said))
        is_excepted = not is_late and re.search("extension|verlänger", said)
        received = None if is_excepted else readings(cell(row, time)).get("dmy")
        return Participant(number, cell(row, name), student, cell(row, group), state, is_late, received)

    found = ((PARTICIPANT.fullmatch(cell(row, numbers)), row) for _, row in table.rows)
    return {match[1]: participant(match[1], row) for match, row in found if match}


def is_older(table: Table, other: Table) -> bool:
    """Whether it was downloaded before the other. A single row without a time may be a submission that was removed."""
    mine, theirs = _last_changes(table), _last_changes(other)
    if not any(mine.values()):
        return any(map(theirs.get, mine))
    return any(time and time < (theirs.get(number) or time) for number, time in mine.items())


def _last_changes(table: Table) -> dict[str | None, datetime | None]:
    columns = table.column(*SUBMITTED), table.column(*MODIFIED)
    times = {number_in(table, row): [readings(cell(row, c)).get("dmy") for c in columns] for _, row in table.rows}
    return {number: max(filter(None, each), default=None) for number, each in times.items()}


def module_of(name: str) -> str | None:
    """Moodle ends the names of an assignment's downloads with its number."""
    found = re.search(r"(?:^|/)(?:Grades|Bewertungen)-.*-(\d+)(?: ?\(\d+\))?\.csv$", name)
    return found[1] if found else None
