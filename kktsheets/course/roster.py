"""The students of a course, from a plain list or straight from an LMS's export."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from generator.errors import InputError
from kktsheets.course.directory import Directory, canonical, name_key
from kktsheets.course.folder import Course
from kktsheets.course.settings import Tutor
from kktsheets.course.student import Student
from kktsheets.system.files import read_limited
from kktsheets.system.notices import Notice, warning
from kktsheets.system.tables import MAX_BYTES, DateCell, Table, cell, counts_rows, find_tables, squeezed

MAX_STUDENTS = 20_000
MAX_FIELD = 200
# Headings without case, spaces and punctuation, the most telling first.
ID = (
    *("matrikelnummer", "matrikelnr", "matrnr", "matnr", "matrikel", "mtknr", "matriculationnumber"),
    *("registrationnumber", "regno", "immatrikulationsnummer", "matrikelno", "enrolmentnumber", "candidatenumber"),
    *("studentid", "studentnumber", "studentno", "idnumber", "idnummer", "sisuserid", "kennung", "id"),
)
LOGIN = ("login", "username", "anmeldename", "benutzername", "nutzername", "sisloginid")
EMAIL = ("email", "emailaddress", "emailadresse", "mail", "mailadresse", "emailadress", "studentemail")
NAME = ("name", "fullname", "vollständigername", "studentname")
FIRST = ("firstname", "vorname", "givenname", "firstnameofstudent")
LAST = ("lastname", "nachname", "surname", "familienname", "familyname", "familynameofstudent", "lastnameofstudent")
GROUP = ("group", "groups", "gruppe", "gruppen", "tutorial", "tutorium", "übungsgruppe", "section")
TEAM = ("team", "abgabegruppe", "teamname", "abgabeteam", "teamnr", "teamnumber", "submissiongroup", "groupname")
_ALONE = re.compile(r"(?i)\W*|none|keine?s?|n/?a|nan|alone|allein|einzel(abgabe)?|solo")
ROLE = ("role", "roles", "rolle", "rollen")
STAFF = re.compile(r"(?i)teacher|tutor|trainer|dozent|lehr|manager|instructor|admin|observer|\bta\b")
PARTICIPANT = re.compile(r"(?:Participant|Teilnehmer/?in) ?(\d+)")


def roster_path(course: Course) -> Path:
    paths = [course.root / f"roster.{suffix}" for suffix in ("csv", "xlsx", "ods")]
    present = [path for path in paths if path.exists()]
    if len(present) > 1:
        raise InputError(f"there are two rosters, {present[0]} and {present[1].name}: remove one")
    return (present or paths)[0]


def load_roster(course: Course) -> list[Student]:
    """Without the course's tutors, who are in an LMS's list of participants too."""
    path = roster_path(course)
    data = read_limited(path, MAX_BYTES)
    try:
        return _without_tutors(_roster(path.name, data), course.settings.tutors)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _without_tutors(people: list[Student], tutors: Sequence[Tutor]) -> list[Student]:
    directory = Directory(people if tutors else ())
    staff = {
        directory.find(tutor.email) if tutor.email else directory.by("name", name_key(tutor.name)) for tutor in tutors
    }
    return [person for person in people if person.id not in staff]


def on_worksheets(course: Course) -> Iterator[Notice]:
    """Further ones may hold other groups, but just as well those who have dropped out."""
    path = roster_path(course)
    read, *others = _tables(path.name, read_limited(path, MAX_BYTES))
    if unread := [str(table.worksheet) for table in others if table.rows]:
        yield warning(
            f"{path.name}: only worksheet {read.worksheet} is the roster. "
            f"If worksheet {' or '.join(unread)} has more students, move them there."
        )


def _tables(name: str, data: bytes) -> list[Table]:
    known = {*ID, *LOGIN, *EMAIL, *NAME, *FIRST, *LAST, *GROUP, *TEAM, "student"}
    return find_tables(name, data, lambda cells: len(known.intersection(map(squeezed, cells))))


def _roster(name: str, data: bytes) -> list[Student]:
    tables = _tables(name, data)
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


def _is_staff(roles: str) -> bool:
    return bool(STAFF.search(roles)) and not re.search(r"(?i)student|teilnehm", roles)


def _whole(text: str) -> str:
    return text.removesuffix(".0") if re.fullmatch(r"\d+\.0", text) else text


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
    rows = [(n, row) for n, row in rows if not _is_staff(cell(row, table.column(*ROLE)))]
    columns = [table.column(name) for name in (*ID, "student", *LOGIN, *EMAIL)]
    # Moodle's participant numbers change with every assignment, and its ID numbers are often unset.
    usable = [c for c in columns if any(cell(row, c) and not PARTICIPANT.fullmatch(cell(row, c)) for _, row in rows)]
    if rows and not usable:
        raise InputError("no column with ids found; name one id, Matrikelnummer or Email address")
    first, last = table.column(*FIRST), table.column(*LAST)
    whole = table.column(*NAME) if canvas is None else table.column("student")
    if whole is None and usable and usable[0] != table.column("student"):
        whole = table.column("student")
    email, group, login, teams = (table.column(*names) for names in (EMAIL, GROUP, LOGIN, TEAM))
    others = [c for c in usable[1:] if c in columns[: len(ID)] and c != canvas and not counts_rows(rows, c)]

    def student(number: int, row: list[str]) -> Student:
        if any(row[len(table.header) :]):
            raise InputError(f"row {number} has more cells than the header; put names with a comma in quotes")
        name = f"{cell(row, first)} {cell(row, whole if last is None else last)}"
        if first is None and whole is not None:
            name = cell(row, whole)
        name = unicodedata.normalize("NFC", " ".join(name.split()))
        # Moodle leaves the ID number empty for some. pandas writes 1001.0 if there is any such gap.
        known = (cell(row, usable[0]), cell(row, canvas), cell(row, login), cell(row, email))
        identity, team = map(_whole, (next(filter(None, known), ""), " ".join(cell(row, teams).split())))
        alias = next((cell(row, c) for c in others if cell(row, c) != identity), "")
        further = (cell(row, column) for column in (email, group, login, canvas))
        return replace(Student(identity, name, *further), alias=alias, team="" if _ALONE.fullmatch(team) else team)

    return [(number, student(number, row)) for number, row in rows]
