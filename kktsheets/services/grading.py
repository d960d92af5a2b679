"""Take in what was handed in, mark it, and write marks, feedback and report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kktsheets.course.folder import Sheet
from kktsheets.output.exports import prune, remove_gradebook
from kktsheets.output.report import report
from kktsheets.output.results import grade_rows, results_json
from kktsheets.output.spreadsheets import csv_bytes
from kktsheets.services.assessing import assess, assess_with_feedback
from kktsheets.services.examining import with_candidates
from kktsheets.services.issuing import changes
from kktsheets.services.receiving import Told, receive
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.journal import Recorded
from kktsheets.store.opening import open_issued
from kktsheets.store.records import Locked
from kktsheets.store.results import Result
from kktsheets.store.view import View
from kktsheets.system.files import write
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, warning

_MOST_ROUNDS = 5


@dataclass(frozen=True)
class Graded:
    view: View
    results: Mapping[str, Result]  # by student
    notices: tuple[Notice, ...]

    @property
    def provisional(self) -> list[str]:
        return [student for student, result in self.results.items() if result.provisional]


def grade(
    sheet: Sheet, paths: Sequence[Path] = (), told: Told = Told(), dry_run: bool = False, watcher: Watcher = UNWATCHED
) -> Graded:
    issued = with_candidates(open_issued(sheet), watcher, dry_run)
    if dry_run:
        with issued.records.scratch() as records:
            trial = replace(issued, records=records)
            received = receive(trial, paths, told, watcher) if paths else []
            results = assess(view := View(trial), watcher)
            graded = Graded(view, results, tuple(moved(records.journal.marks(), results, "would move")))
    else:
        received = receive(issued, paths, told, watcher) if paths else []
        graded = regrade(issued, watcher)
    unissued = [warning(f"Grading what was issued, although {change}.") for change in changes(sheet, issued.issued)[:1]]
    return replace(graded, notices=(*unissued, *received, *graded.notices))


def regrade(sheet: IssuedSheet, watcher: Watcher = UNWATCHED, wait: bool = True) -> Graded:
    """Without `wait`, it raises Busy if another is at it. That one goes on until it has seen all that is new."""
    notices: tuple[Notice, ...] = ()
    for _ in range(_MOST_ROUNDS):
        with sheet.records.locked("marking", watcher, wait) as locked:
            graded = publish(View(sheet), locked, watcher)
        notices += graded.notices
        if sheet.records.journal.last() == graded.view.last:
            break
    return replace(graded, notices=notices)


def publish(view: View, locked: Locked, watcher: Watcher) -> Graded:
    """Its notices say whose marks moved."""
    sheet, results = view.sheet, assess_with_feedback(view, locked, watcher)
    write(sheet.out / "results.json", results_json(view, results))
    write(sheet.out / "report.html", report(view, results))
    write(sheet.out / "grades.csv", csv_bytes(grade_rows(view, results)))
    before, now = sheet.records.journal.marks(), {student: recorded(result) for student, result in results.items()}
    notices = [
        *moved({sheet.issued.today(student): each for student, each in before.items()}, results),
        *prune(sheet, results),
    ]
    if changed := {student: now.get(student) for student in (*before, *now) if before.get(student) != now.get(student)}:
        notices += () if sheet.issued.is_exam else remove_gradebook(sheet.course)
        sheet.records.journal.record_marks(changed, view.last)
    return Graded(view, results, tuple(notices))


def recorded(result: Result) -> Recorded:
    return Recorded(result.marks, result.max_marks, result.provisional)


def moved(before: Mapping[str, Recorded], results: Mapping[str, Result], verb: str = "moved") -> Iterator[Notice]:
    for student, old in before.items():
        if not (new := results.get(student)):
            yield Notice(f"Marks {verb} for {student}: {old.marks:g} → missing")
        elif new.marks != old.marks:
            yield Notice(f"Marks {verb} for {student}: {old.marks:g} → {new.marks:g} ({new.marks - old.marks:+.4g})")
