"""kktsheets grade"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kktsheets.cli import console
from kktsheets.course.folder import Sheet
from kktsheets.output.report import Tally, Wording
from kktsheets.services import grading
from kktsheets.services.grading import Graded
from kktsheets.system.notices import counted, some


def grade(path: Path, paths: Sequence[Path] = (), student: str | None = None) -> Graded:
    graded = grading.grade(Sheet.open(path), paths, student, console.WATCHER)
    console.tell(graded.notices)
    _class_summary(graded)
    _open_work(graded)
    console.say(f"In {graded.view.sheet.out}: grades.csv, results.json, report.html, feedback/")
    return graded


def _class_summary(graded: Graded) -> None:
    view, tally = graded.view, Tally.of(list(graded.results.values()))
    wording, mean = Wording.of(view.any_variant, tally), ""
    if tally.mean is not None:
        among = f" among the {len(tally.marks)} with final marks" if graded.provisional else ""
        mean = f", on average {tally.mean:.1f} of {float(sum(view.totals)):g} marks{among}"
    console.say(f"{view.sheet.name}: {counted(tally.students, 'student')} graded{mean}.", "bold")
    if tally.conditions:
        rows = ((wording.conditions[name], count) for name, count in tally.conditions.most_common())
        console.table(["Condition broken or misjudged", "Students"], rows)
    if tally.mistakes:
        rows = ((wording.mistakes[name], count) for name, count in tally.mistakes.most_common(5))
        console.table(["Commonest mistakes", "Students"], rows)


def _open_work(graded: Graded) -> None:
    view = graded.view
    if view.missing:
        console.say(f"Missing ({len(view.missing)}): {some(view.missing)}")
    if unassigned := list(view.submissions.unassigned):
        console.warn(f"Not graded ({len(unassigned)}): {some(unassigned, 5)}. Mend the id, or use --student ID.")
    parts = (part for result in graded.results.values() for part in result.parts.values())
    for fault, count in Counter(part.evidence for part in parts if part.basis == "fault").most_common(3):
        console.warn(f"A fault in a template or in kktsheets sent {counted(count, 'part')} to review: {fault}")
    if waiting := graded.provisional:
        console.warn(f"Provisional ({len(waiting)}): {some(waiting)}. Decide with: kktsheets review {view.sheet.path}")
