"""The students of a course, from a plain list or straight from an LMS's export."""

import re
import unicodedata
from pathlib import Path

from generator.errors import InputError
from kktsheets.course.directory import canonical
from kktsheets.course.student import Student
from kktsheets.system.files import read_limited
from kktsheets.system.tables import MAX_BYTES, DateCell, Table, cell, find_tables, squeezed

MAX_STUDENTS = 20_000
MAX_FIELD = 200
# Headings without case, spaces and punctuation, the most telling first.
ID = (
    *("matrikelnummer", "matrikelnr", "matrnr", "matnr", "matrikel", "mtknr", "matriculationnumber"),
    *("studentid", "studentnumber", "studentno", "idnumber", "idnummer", "sisuserid", "kennung", "id"),
)
LOGIN = ("login", "username", "anmeldename", "benutzername", "nutzername", "sisloginid")
EMAIL = ("email", "emailaddress", "emailadresse", "mail", "mailadresse")
NAME = ("name", "fullname", "vollständigername", "studentname")
FIRST = ("firstname", "vorname", "givenname")
LAST = ("lastname", "nachname", "surname", "familienname", "familyname")
GROUP = ("group", "groups", "gruppe", "gruppen", "tutorial", "tutorium", "übungsgruppe", "section")
PARTICIPANT = re.compile(r"(?:Participant|Teilnehmer/?in) ?(\d+)")


def load_roster(course: Path) -> list[Student]:
    paths = [course / f"roster.{suffix}" for suffix in ("csv", "xlsx", "ods")]
    present = [path for path in paths if path.exists()]
    if len(present) > 1:
        raise InputError(f"there are two rosters, {present[0]} and {present[1].name}: remove one")
    path = (present or paths)[0]
    data = read_limited(path, MAX_BYTES)
    try:
        return _roster(path.name, data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _roster(name: str, data: bytes) -> list[Student]:
    known = {*ID, *LOGIN, *EMAIL, *NAME, *FIRST, *LAST, *GROUP, "student"}
    tables = find_tables(name, data, lambda cells: len(known.intersection(map(squeezed, cells))))
    if not tables:
        raise InputError("no header row found; it needs a column such as id, Matrikelnummer or Email address")
    if len(tables[0].rows) > MAX_STUDENTS:
        raise InputError(f"it is over the limit of {MAX_STUDENTS:,} students")
    rows: dict[str, int] = {}
    students = []
    for number, student in people(tables[0]):
        if not student.id:
            raise InputError(f"row {number} has no id")
        if isinstance(student.id, DateCell) or re.fullmatch(r"\d[.,]\d+E\+\d+", student.id):
            raise InputError(
                f"row {number}: a spreadsheet has turned the id into {student.id}; format the column as text"
            )
        if max(map(len, vars(student).values())) > MAX_FIELD or re.search(r"[\x00-\x1f]", student.id):
            raise InputError(f"row {number} has a cell of more than {MAX_FIELD} characters, or a line break in its id")
        if (earlier := rows.setdefault(canonical(student.id), number)) != number:
            raise InputError(f"the id {student.id} stands in row {earlier} and again in row {number}")
        students.append(student)
    if not students:
        raise InputError("it lists no students")
    return students


def is_canvas(table: Table) -> bool:
    headings = list(map(squeezed, table.header))
    return "section" in headings and (
        headings[:2] == ["student", "id"] or headings[:3] == ["lastname", "firstname", "id"]
    )


def people(table: Table) -> list[tuple[int, Student]]:
    """The rows as students, with their row numbers."""
    canvas = table.column("id") if is_canvas(table) else None
    rows = table.rows
    if canvas is not None:  # without its points row and its test student
        rows = [
            (n, row)
            for n, row in rows
            if cell(row, canvas) and squeezed("".join(row[:canvas])) not in ("studenttest", "teststudent")
        ]
    columns = [table.column(name) for name in (*ID, "student", *LOGIN, *EMAIL)]
    # Moodle's participant numbers change with every assignment, and its ID numbers are often unset.
    usable = [c for c in columns if any(cell(row, c) and not PARTICIPANT.fullmatch(cell(row, c)) for _, row in rows)]
    if rows and not usable:
        raise InputError("no column with ids found; name one id, Matrikelnummer or Email address")
    first, last = table.column(*FIRST), table.column(*LAST)
    whole = table.column(*NAME) if canvas is None else table.column("student")
    if whole is None and usable and usable[0] != table.column("student"):
        whole = table.column("student")
    email, group, login = (table.column(*names) for names in (EMAIL, GROUP, LOGIN))

    def student(number: int, row: list[str]) -> Student:
        if any(row[len(table.header) :]):
            raise InputError(f"row {number} has more cells than the header; put names with a comma in quotes")
        name = f"{cell(row, first)} {cell(row, whole if last is None else last)}"
        if first is None and whole is not None:
            name = cell(row, whole)
        name = unicodedata.normalize("NFC", " ".join(name.split()))
        identity = cell(row, usable[0]) or cell(row, canvas)
        return Student(identity, name, cell(row, email), cell(row, group), cell(row, login), cell(row, canvas))

    return [(number, student(number, row)) for number, row in rows]
