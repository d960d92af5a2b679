"""kktsheets gradebook"""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from generator.errors import InputError
from generator.exact.vectors import ZERO, rational
from generator.stored import Json
from kktsheets import console
from kktsheets.course.folder import Course, Sheet
from kktsheets.course.roster import load_roster
from kktsheets.course.settings import SheetSettings
from kktsheets.course.student import Student
from kktsheets.files import write
from kktsheets.marking import Marker
from kktsheets.output.assessment import assess
from kktsheets.output.spreadsheets import csv_bytes, xlsx_bytes

Graded = tuple[str, Fraction, dict[str, Json]]  # a sheet's name, its marks in all, its results


def gradebook(folder: Path, threshold: str | None) -> None:
    course = Course.around(folder)
    students = {student.id: student for student in load_roster(course.root)}
    sheets: list[Graded] = []
    for record in sorted(course.root.glob("records/*/issued.json")):
        sheet = _sheet(course, record.parent.name)
        with sheet.records.locked():
            marker = Marker(sheet)
            results = assess(marker)
        if results:
            sheets.append((sheet.name, sum(marker.totals, ZERO), results))
            students = students | {s: marker.directory.students[s] for s in results if s not in students}
        else:
            console.say(f"{sheet.name} has no submissions yet and is left out.")
    if not sheets:
        raise InputError("no sheet has been graded yet")
    possible = sum((total for _, total, _ in sheets), ZERO)
    needed = None if threshold is None else _marks_needed(threshold, possible)
    names = [name for name, _, _ in sheets]
    header = ["id", "name", "email", "group", *names, "total", "max_marks", "percent", "status"]
    rows: list[Sequence[object]] = [header + ["admitted"] * (needed is not None)]
    rows += [_row(student, sheets, possible, needed) for student in students.values()]
    write(course.root / "out" / "gradebook.csv", csv_bytes(rows))
    write(course.root / "out" / "gradebook.xlsx", xlsx_bytes("Gradebook", rows))
    console.say(f"{console.counted(len(students), 'student')}, {float(possible):g} marks from {', '.join(names)}.")
    if needed is not None:
        verdicts = [row[-1] for row in rows[1:]]
        console.say(
            f"With {float(needed):g} marks needed: {verdicts.count('yes')} admitted, "
            f"{verdicts.count('no')} not, {verdicts.count('open')} open until review."
        )
    console.say(f"In {course.root / 'out'}: gradebook.csv, gradebook.xlsx")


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


def _row(student: Student, sheets: Sequence[Graded], possible: Fraction, needed: Fraction | None) -> list[object]:
    entries = [results.get(student.id) for _, _, results in sheets]
    total = sum((rational(entry["marks"]) for entry in entries if entry), ZERO)
    pending = [part for entry in entries if entry for part in entry["parts"].values() if part["status"] == "review"]
    row: list[object] = [
        student.id,
        student.name,
        student.email,
        student.group,
        *(entry and entry["marks"] for entry in entries),
    ]
    row += [
        float(total),
        float(possible),
        float(round(100 * total / (possible or 1), 1)),
        "provisional" if pending else "final",
    ]
    if needed is not None:
        at_best = total + sum(rational(part["max_marks"]) for part in pending)
        row.append("yes" if total >= needed else "open" if at_best >= needed else "no")
    return row
