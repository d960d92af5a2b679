"""The term's totals, and who is admitted. They are the marks that `grade` recorded."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

from generator.errors import InputError
from generator.exact.rational import ZERO, rational
from kktsheets.course.directory import Directory, canonical
from kktsheets.course.folder import Course
from kktsheets.course.roster import load_roster
from kktsheets.course.student import Student
from kktsheets.intake.other_marks import other_marks
from kktsheets.output.gradebook import write_gradebook
from kktsheets.services.assessing import assess
from kktsheets.services.safeguards import check_class, check_ids
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.journal import Recorded
from kktsheets.store.opening import all_issued
from kktsheets.store.results import Result
from kktsheets.store.term import Cell, Column, Row, Status, share_needed
from kktsheets.store.view import View
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, counted, some, warning


@dataclass(frozen=True)
class Gradebook:
    rows: Sequence[Row]
    sheets: tuple[str, ...]
    possible: Fraction
    needed: Fraction | None  # by a student who had all sheets
    notices: tuple[Notice, ...]

    def row_of(self, who: str) -> Row:
        student = Directory(row.student for row in self.rows).find(who)
        if not student:
            raise InputError(f"the gradebook has no student {who!r}")
        return next(row for row in self.rows if row.student.id == student)


def gradebook(
    course: Course, threshold: str | None, added: Sequence[Path] = (), watcher: Watcher = UNWATCHED
) -> Gradebook:
    roster, notices = load_roster(course), list[Notice]()
    everything = list(all_issued(course))
    homework = (sheet for sheet in everything if not sheet.issued.is_exam)
    sheets = [column for sheet in homework if (column := _column(sheet, notices, watcher))]
    check_ids(course, roster)
    check_class(course, roster)
    if made_up := [each.name for each in sheets if each.is_simulated]:
        sheets = [each for each in sheets if not each.is_simulated] or sheets
        outcome = "nobody is admitted by them" if sheets[0].is_simulated else "they are left out"
        notices.append(warning(f"The hand-ins of {some(made_up)} are simulated, so {outcome}."))
    students = _students(roster, sheets, notices)
    directory = Directory(students, _corrected_ids(students, everything))
    for path in added:
        columns, remarks = other_marks(path, directory)
        sheets, notices = sheets + columns, notices + remarks
    if not sheets:
        raise InputError("no sheet has been graded yet")
    if twice := [name for name, count in Counter(each.name.casefold() for each in sheets).items() if count > 1]:
        raise InputError(f"the sheet {twice[0]} would count twice; remove or rename its column")
    possible = sum((each.total for each in sheets), ZERO)
    share = None if threshold is None else share_needed(threshold, possible)
    rows = [Row(student, sheets, share) for student in students]
    write_gradebook(course, rows)
    names = tuple(each.name for each in sheets)
    return Gradebook(rows, names, possible, None if share is None else share * possible, tuple(notices))


def _students(roster: Sequence[Student], sheets: Sequence[Column], notices: list[Notice]) -> list[Student]:
    """With those who have left but have marks, and without those who take part in none of the LMS's assignments."""
    students = {canonical(student.id): student for student in roster}
    gone = {key: person for each in sheets for person in each.people if (key := canonical(person.id)) not in students}
    if gone:
        notices.append(
            warning(f"Listed with their marks, though not on the roster: {some([s.id for s in gone.values()])}.")
        )
    lists = [each.not_taking_part for each in sheets if each.not_taking_part]
    active = {canonical(person.id) for each in sheets for person in each.people}
    staff = set.intersection(*lists) - active if lists else set()
    return [*(student for key, student in students.items() if key not in staff), *gone.values()]


def _corrected_ids(students: Sequence[Student], sheets: Sequence[IssuedSheet]) -> dict[str, str]:
    """Today's ids by the earlier ones, as any sheet knows them."""
    spellings = {canonical(student.id): student.id for student in students}
    pairs = ((canonical(old), canonical(new)) for sheet in sheets for old, new in sheet.issued.todays_ids.items())
    return {old: spellings[new] for old, new in pairs if new in spellings}


def _column(sheet: IssuedSheet, notices: list[Notice], watcher: Watcher) -> Column | None:
    view = View(sheet)
    recorded, results = sheet.records.journal.marks(), assess(view, watcher)
    if not (recorded or results or view.unowned):
        notices.append(Notice(f"{sheet.name} has no submissions yet and is left out."))
        return None
    # A file of unknown owner may be anyone's, and may earn all the marks.
    at_best = sheet.attainable if view.unowned else ZERO
    cells = {s: _cell(recorded.get(s), results.get(s), at_best, sheet.attainable) for s in sheet.issued.people}
    notices += _caveats(view, [student for student, cell in cells.items() if cell.status == "stale"])
    held = (each.event.fact for assignment in view.graded for each in view.standing(assignment).held)
    expected = {other for each in held for other in each.others}
    expected |= {each for each in sheet.issued.assignments if _has_time(view, each)}
    for student in (student for assignment in expected for student in sheet.issued.members(assignment)):
        cells[student] = replace(cells[student], most=sheet.attainable, remark="a hand-in may still come to count")
    cells |= {student: Cell(left_out="excused", remark=reason) for student, reason in view.excused.items()}
    return Column(
        sheet.name,
        sheet.total,
        {canonical(s): cell for s, cell in sorted(cells.items(), key=lambda pair: pair[1].most)},
        Cell(left_out="not issued"),
        [sheet.directory.students[student] for student in results],
        any(result.simulated for result in results.values()),
        set(map(canonical, view.absent)),
    )


def _has_time(view: View, assignment: str) -> bool:
    due = view.deadline(assignment).due
    return view.is_still_working(assignment) or bool(due and due > datetime.now(UTC) and not view.released(assignment))


def _cell(recorded: Recorded | None, result: Result | None, at_best: Fraction, attainable: Fraction) -> Cell:
    marks = rational(recorded.marks) if recorded else None
    now = rational(result.marks) if result else None
    least, most = min(marks or ZERO, now or ZERO), max(marks or ZERO, now or ZERO)
    if result:
        parts = [part for part in result.parts.values() if part.status == "review"]
        pending = sum((rational(part.max_marks) - rational(part.marks) for part in parts), ZERO)
        most = max(most, attainable if result.waiting else (now or ZERO) + pending)
        least = min(least, ZERO) if result.waiting else least - sum(rational(part.marks) for part in parts)
    is_stale = marks != now or bool(recorded and result and recorded.max_marks not in (None, result.max_marks))
    status: Status = "stale" if is_stale else "provisional" if result and result.provisional else "final"
    remark = f"{result.deduction:g} deducted for lateness" if result and result.deduction else ""
    return Cell(marks, least, max(most, at_best), status, remark=remark)


def _caveats(view: View, stale: Sequence[str]) -> Iterator[Notice]:
    sheet = view.sheet
    if not sheet.path.exists():
        yield warning(
            f"{sheet.name} counts by its records, though {sheet.path} is gone. Put the file back to regrade it."
        )
    elif stale:
        yield warning(
            f"{sheet.name}: the recorded marks are stale for {some(stale)}. Run: kktsheets grade {sheet.path}"
        )
    if view.unowned:
        yield warning(
            f"{sheet.name}: {counted(len(view.unowned), 'file')} of unknown owner, not graded: "
            f"{some(list(view.not_graded), 5)}. Decide with: kktsheets review {sheet.path}"
        )
