"""A table of marks for sheets that are not ours: an id column, a column for each sheet, and a row `max`."""

import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from generator.errors import InputError
from generator.exact.rational import ZERO, rational
from kktsheets.course.directory import Directory, canonical
from kktsheets.course.roster import EMAIL, FIRST, GROUP, ID, LAST, LOGIN, NAME, TEAM
from kktsheets.store.term import Cell, Column
from kktsheets.system.files import read_limited
from kktsheets.system.notices import Notice, some, warning
from kktsheets.system.tables import MAX_BYTES, DateCell, Row, Table, cell, find_tables, squeezed

_IDENTIFYING = (*ID, "student", *LOGIN, *EMAIL)
_NO_SHEET = {*_IDENTIFYING, *NAME, *FIRST, *LAST, *GROUP, *TEAM, "nr", "no", "note", "notes", "comment", "bemerkung"}
_SUM = re.compile(
    r"(total|sum|summe|gesamt|insgesamt|percent|prozent|durchschnitt|mittelwert|average|mean)(marks|points|punkte|punktzahl)?"
)
_MAXIMUM = re.compile(r"max(imum|imal)?e?(marks|points|punkte|punktzahl)?|pointspossible")
_EXCUSED = re.compile(r"e|ex|excused|entsch(uldigt)?|krank|attest|ill|sick")


def other_marks(path: Path, directory: Directory) -> tuple[list[Column], list[Notice]]:
    data = read_limited(path, MAX_BYTES)
    try:
        tables = find_tables(path.name, data, _as_header)
        if len(tables) != 1:
            raise InputError("it needs one table, with a column such as id or Matrikelnummer")
        columns, unknown = _columns(tables[0], directory)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    said = f"{path.name}: not on the roster: {some(unknown)}. Admission is open where these marks could decide it."
    students = directory.students.values()
    lines = {
        "no marks at all, so 0": [s.id for s in students if all(canonical(s.id) not in each.cells for each in columns)],
        "more than the maximum, taken as bonus": [
            s.id for s in students if any((each.of(s).marks or 0) > each.total > 0 for each in columns)
        ],
    }
    remarks = [Notice(f"{path.name}: {what}: {some(ids)}.") for what, ids in lines.items() if ids]
    return columns, [*([warning(said)] if unknown else []), *remarks]


def _as_header(cells: list[str]) -> int:
    return len(cells) if any(squeezed(text) in _IDENTIFYING for text in cells) else 0


def _columns(table: Table, directory: Directory) -> tuple[list[Column], list[str]]:
    maxima = [row for row in table.rows if any(map(_is_maximum, _labels(table, row, directory)))]
    if len(maxima) != 1:
        raise InputError("it needs one row that says `max` in place of an id, with the marks that each sheet is worth")
    owned, unknown = dict[str, Row](), list[Row]()
    for row in (
        row for row in table.rows if row not in maxima and not any(map(_is_sum, _labels(table, row, directory)))
    ):
        if any(row[1][len(table.header) :]):
            raise InputError(f"row {row[0]} has more cells than the header; is a decimal comma taken for a separator?")
        if not (student := _owner(table, row, directory)):
            unknown.append(row)
        elif (earlier := owned.setdefault(student, row)) != row:
            raise InputError(f"{student} stands in row {earlier[0]} and again in row {row[0]}")
    sheets = [c for c, heading in enumerate(table.header) if _names_a_sheet(heading)]
    names = [cell(row, table.column(*_IDENTIFYING)) or f"row {number}" for number, row in unknown]
    return [_column(table.header[c], c, maxima[0], owned, unknown) for c in sheets], names


def _labels(table: Table, row: Row, directory: Directory) -> list[str]:
    """What a row says in place of an id. One with an id has none: a student may be called Max."""
    if _owner(table, row, directory):
        return []
    ids = [cell(row[1], table.column(name)) for name in _IDENTIFYING]
    return ids if any(map(squeezed, ids)) else row[1]


def _is_maximum(text: str) -> bool:
    return bool(_MAXIMUM.fullmatch(squeezed(text)))


def _is_sum(text: str) -> bool:
    return text == "%" or bool(_SUM.fullmatch(squeezed(text)))


def _names_a_sheet(heading: str) -> bool:
    return bool(heading) and squeezed(heading) not in _NO_SHEET and not _is_sum(heading)


def _owner(table: Table, row: Row, directory: Directory) -> str | None:
    found = {directory.find(cell(row[1], table.column(name))) for name in _IDENTIFYING} - {None}
    if len(found) > 1:
        raise InputError(f"row {row[0]} names two students: {', '.join(sorted(map(str, found)))}")
    return next(iter(found), None)


def _column(name: str, c: int, maxima: Row, owned: dict[str, Row], unknown: Sequence[Row]) -> Column:
    if (total := _cell(name, c, maxima, None).marks) is None:
        raise InputError(f"the row `max` has no number for {name}; give one, or remove that column")
    # A row of unknown owner may be that of anyone who has no marks here.
    most = max((_cell(name, c, row, total).most for row in unknown), default=ZERO)
    absent = Cell(most=most, status="provisional" if most else "final")
    cells = {canonical(student): _cell(name, c, row, total) for student, row in owned.items()}
    return Column(name, total, {student: each for student, each in cells.items() if each != Cell()}, absent)


def _cell(name: str, c: int, row: Row, total: Fraction | None) -> Cell:
    text, place = cell(row[1], c), f"row {row[0]}, {name}"
    if not squeezed(text):
        return Cell()
    if _EXCUSED.fullmatch(squeezed(text)):
        return Cell(left_out="excused")
    if isinstance(text, DateCell) or not re.fullmatch(r"\d{0,4}([.,]\d+)?", text):
        raise InputError(f"{place}: `{text[:30]}` is neither marks nor `excused`")
    marks = rational(text)
    if total and marks > 2 * total:
        raise InputError(f"{place}: {text} of {float(total):g} is too much to be a bonus")
    return Cell(marks, marks, marks)
