"""The term's totals, and who is admitted."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from generator.errors import InputError
from generator.exact.rational import ZERO, rational
from kktsheets.course.folder import Course, Sheet
from kktsheets.course.roster import load_roster
from kktsheets.course.settings import SheetSettings
from kktsheets.course.student import Student
from kktsheets.output.spreadsheets import csv_bytes, xlsx_bytes
from kktsheets.services.assessing import assess
from kktsheets.store.records import Records
from kktsheets.store.results import Result
from kktsheets.store.view import View
from kktsheets.system.files import write
from kktsheets.system.notices import UNWATCHED, Notice, Watcher


@dataclass(frozen=True)
class _Column:
    name: str
    total: Fraction
    results: Mapping[str, Result]


@dataclass(frozen=True)
class Gradebook:
    students: int
    sheets: tuple[str, ...]
    possible: Fraction
    needed: Fraction | None
    admitted: Counter[object]
    notices: tuple[Notice, ...]


def gradebook(course: Course, threshold: str | None, watcher: Watcher = UNWATCHED) -> Gradebook:
    students = {student.id: student for student in load_roster(course.root)}
    sheets, notices = list[_Column](), []
    for record in sorted(course.root.glob("records/*/issued.json")):
        sheet = _sheet(course, record.parent.name)
        with Records.of(sheet).locked(watcher):
            view = View(sheet)
            results = assess(view, watcher)
        if results:
            sheets.append(_Column(sheet.name, sum(view.totals, ZERO), results))
            students |= {s: view.directory.students[s] for s in results if s not in students}
        else:
            notices.append(Notice(f"{sheet.name} has no submissions yet and is left out."))
    if not sheets:
        raise InputError("no sheet has been graded yet")
    possible, names = sum((each.total for each in sheets), ZERO), tuple(each.name for each in sheets)
    needed = None if threshold is None else _marks_needed(threshold, possible)
    header = ["id", "name", "email", "group", *names, "total", "max_marks", "percent", "status"]
    rows = [_row(student, sheets, possible, needed) for student in students.values()]
    table: list[Sequence[object]] = [header if needed is None else [*header, "admitted"], *rows]
    write(course.root / "out" / "gradebook.csv", csv_bytes(table))
    write(course.root / "out" / "gradebook.xlsx", xlsx_bytes("Gradebook", table))
    return Gradebook(len(students), names, possible, needed, Counter(row[-1] for row in rows), tuple(notices))


def _sheet(course: Course, name: str) -> Sheet:
    """A sheet whose file is gone still counts, with the marks that it was issued with."""
    for path in sorted(course.root.glob("sheets/**/*.y*ml")):
        if path.stem == name:
            return Sheet.open(path)
    return Sheet(course, course.root / "sheets" / f"{name}.yaml", SheetSettings.model_construct(exercises=[]))


def _marks_needed(threshold: str, possible: Fraction) -> Fraction:
    value = rational(threshold.strip().removesuffix("%"))
    if threshold.strip().endswith("%") and 0 <= value <= 100:
        return possible * value / 100
    if 0 <= value < 1:
        return possible * value
    if "%" in threshold or not 1 <= value <= possible:
        raise InputError(f"--threshold takes a share such as 50%, or a number of marks up to {float(possible):g}")
    return value


def _row(student: Student, sheets: Sequence[_Column], possible: Fraction, needed: Fraction | None) -> list[object]:
    entries = [each.results.get(student.id) for each in sheets]
    total = sum((rational(entry.marks) for entry in entries if entry), ZERO)
    pending = [part for entry in entries if entry for part in entry.parts.values() if part.status == "review"]
    row: list[object] = [
        student.id,
        student.name,
        student.email,
        student.group,
        *(entry and entry.marks for entry in entries),
    ]
    row += [
        float(total),
        float(possible),
        float(round(100 * total / (possible or 1), 1)),
        "provisional" if pending else "final",
    ]
    if needed is not None:
        at_best = total + sum(rational(part.max_marks) for part in pending)
        row.append("yes" if total >= needed else "open" if at_best >= needed else "no")
    return row
