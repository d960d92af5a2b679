"""Take in what was handed in, mark it, and write marks, feedback and report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kktsheets.course.folder import Sheet
from kktsheets.output.report import report
from kktsheets.output.results import grade_rows, results_json
from kktsheets.output.spreadsheets import csv_bytes
from kktsheets.services.assessing import assess
from kktsheets.services.issuing import differences
from kktsheets.services.receiving import receive
from kktsheets.store.records import LockedRecords, Records, Totals
from kktsheets.store.results import Result
from kktsheets.store.view import View
from kktsheets.system.files import write
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, warning


@dataclass(frozen=True)
class Graded:
    view: View
    results: Mapping[str, Result]
    notices: tuple[Notice, ...]

    @property
    def provisional(self) -> list[str]:
        return [student for student, result in self.results.items() if result.provisional]


def grade(sheet: Sheet, paths: Sequence[Path] = (), student: str | None = None, watcher: Watcher = UNWATCHED) -> Graded:
    with Records.of(sheet).locked(watcher) as records:
        view = View(sheet)
        changes = list(differences(sheet, view.issued))
        notices = [warning(f"Grading what was issued, although {change}.") for change in changes[:1]]
        if paths:
            notices += receive(view, records, paths, student and view.directory.require(student), watcher)
        graded = publish(view, records, watcher)
    return replace(graded, notices=(*notices, *graded.notices))


def publish(view: View, records: LockedRecords, watcher: Watcher) -> Graded:
    """Its notices say whose marks moved."""
    out, results = view.sheet.out, assess(view, watcher, with_feedback=True)
    write(out / "results.json", results_json(view, results))
    write(out / "grades.csv", csv_bytes(grade_rows(view, results)))
    write(out / "report.html", report(view, results))
    before, now = records.load(Totals).students, {student: result.marks for student, result in results.items()}
    records.save(Totals(now))
    moved = (
        Notice(f"Marks moved for {student}: {before[student]:g} → {marks:g} ({marks - before[student]:+.4g})")
        for student, marks in now.items()
        if before.get(student, marks) != marks
    )
    return Graded(view, results, tuple(moved))
