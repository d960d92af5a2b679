"""The term's totals, and who is admitted. They are the marks that `grade` recorded."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from generator.errors import InputError
from generator.exact.rational import ZERO, rational
from kktsheets.course.directory import canonical
from kktsheets.course.folder import Course
from kktsheets.course.roster import load_roster
from kktsheets.course.student import Student
from kktsheets.output.spreadsheets import csv_bytes, xlsx_bytes
from kktsheets.services.assessing import assess
from kktsheets.services.safeguards import check_class
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.journal import Recorded
from kktsheets.store.opening import all_issued
from kktsheets.store.results import Result
from kktsheets.store.view import View
from kktsheets.system.files import write
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, counted, some, warning


@dataclass(frozen=True)
class Cell:
    """One student's marks on one sheet, and the range in which they may yet come to lie."""

    marks: Fraction | None
    least: Fraction
    most: Fraction
    status: str = "final"


@dataclass(frozen=True)
class _Column:
    name: str
    total: Fraction
    cells: Mapping[str, Cell]  # by canonical id
    absent: Cell  # of anyone else
    people: Sequence[Student]
    is_simulated: bool
    not_taking_part: set[str]


@dataclass(frozen=True)
class Gradebook:
    students: int
    sheets: tuple[str, ...]
    possible: Fraction
    needed: Fraction | None
    admitted: Counter[object]
    notices: tuple[Notice, ...]


def gradebook(course: Course, threshold: str | None, watcher: Watcher = UNWATCHED) -> Gradebook:
    students = {canonical(student.id): student for student in load_roster(course)}
    notices: list[Notice] = []
    sheets = [column for sheet in all_issued(course) if (column := _column(sheet, notices, watcher))]
    check_class(course, list(students.values()))
    if not sheets:
        raise InputError("no sheet has been graded yet")
    if made_up := [each.name for each in sheets if each.is_simulated]:
        sheets = [each for each in sheets if not each.is_simulated] or sheets
        outcome = "nobody is admitted by them" if sheets[0].is_simulated else "they are left out"
        notices.append(warning(f"The hand-ins of {some(made_up)} are simulated, so {outcome}."))
    gone = {
        canonical(person.id): person
        for each in sheets
        for person in each.people
        if canonical(person.id) not in students
    }
    if gone:
        notices.append(
            warning(f"Listed with their marks, though not on the roster: {some([s.id for s in gone.values()])}.")
        )
    lists = [each.not_taking_part for each in sheets if each.not_taking_part]
    staff = set.intersection(*lists).difference(*(each.cells for each in sheets)) if lists else set()
    students = {key: student for key, student in students.items() if key not in staff} | gone
    possible, names = sum((each.total for each in sheets), ZERO), tuple(each.name for each in sheets)
    needed = None if threshold is None else _marks_needed(threshold, possible)
    header = ["id", "name", "email", "group", *names, "total", "max_marks", "percent", "status"]
    rows = [_row(student, sheets, possible, needed) for student in students.values()]
    table: list[Sequence[object]] = [header if needed is None else [*header, "admitted"], *rows]
    write(course.private_folder("out") / "gradebook.csv", csv_bytes(table))
    write(course.root / "out" / "gradebook.xlsx", xlsx_bytes("Gradebook", table))
    return Gradebook(len(students), names, possible, needed, Counter(row[-1] for row in rows), tuple(notices))


def _column(sheet: IssuedSheet, notices: list[Notice], watcher: Watcher) -> _Column | None:
    view = View(sheet)
    recorded, results = sheet.records.journal.marks(), assess(view, watcher)
    if not (recorded or results or view.unowned):
        notices.append(Notice(f"{sheet.name} has no submissions yet and is left out."))
        return None
    # A file of unknown owner may be anyone's, and may earn all the marks.
    at_best = sheet.total if view.unowned else ZERO
    cells = {s: _cell(recorded.get(s), results.get(s), at_best) for s in {**recorded, **results}}
    notices += _caveats(view, [student for student, cell in cells.items() if cell.status == "stale"])
    for other in (other for a in view.graded for each in view.standing(a).held for other in each.event.fact.others):
        cells |= {s: Cell(None, ZERO, sheet.total) for s in sheet.issued.members(other) if s not in cells}
    return _Column(
        sheet.name,
        sheet.total,
        {canonical(s): cell for s, cell in sorted(cells.items(), key=lambda pair: pair[1].most)},
        Cell(None, ZERO, at_best),
        [sheet.directory.students[student] for student in results],
        any(result.simulated for result in results.values()),
        set(map(canonical, view.absent)),
    )


def _cell(recorded: Recorded | None, result: Result | None, at_best: Fraction) -> Cell:
    marks = rational(recorded.marks) if recorded else None
    now = rational(result.marks) if result else None
    least, most = min(marks or ZERO, now or ZERO), max(marks or ZERO, now or ZERO)
    if result:
        pending = sum((rational(part.max_marks) for part in result.parts.values() if part.status == "review"), ZERO)
        most = max(most, rational(result.max_marks) if result.waiting else (now or ZERO) + pending)
    is_stale = marks != now or bool(recorded and result and recorded.max_marks not in (None, result.max_marks))
    status = "stale" if is_stale else "provisional" if result and result.provisional else "final"
    return Cell(marks, least, max(most, at_best), status)


def _caveats(view: View, stale: Sequence[str]) -> Iterator[Notice]:
    sheet = view.sheet
    if stale:
        yield warning(
            f"{sheet.name}: the recorded marks are stale for {some(stale)}. Run: kktsheets grade {sheet.path}"
        )
    if view.unowned:
        yield warning(
            f"{sheet.name}: {counted(len(view.unowned), 'file')} of unknown owner, not graded: "
            f"{some(list(view.not_graded), 5)}. Decide with: kktsheets review {sheet.path}"
        )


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
    cells = [each.cells.get(canonical(student.id), each.absent) for each in sheets]
    total = sum((cell.marks or ZERO for cell in cells), ZERO)
    statuses = {cell.status for cell in cells} | ({"simulated"} if sheets[0].is_simulated else set())
    status = next(each for each in ("simulated", "stale", "provisional", "final") if each in statuses)
    row: list[object] = [student.id, student.name, student.email, student.group]
    row += [None if cell.marks is None else float(cell.marks) for cell in cells]
    row += [float(total), float(possible), float(round(100 * total / (possible or 1), 1)), status]
    if needed is not None:
        least, most = sum(cell.least for cell in cells), sum(cell.most for cell in cells)
        row.append(
            status if status == "simulated" else "yes" if least >= needed else "open" if most >= needed else "no"
        )
    return row
