"""kktsheets grade and kktsheets release"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from kktsheets.cli import console
from kktsheets.course.folder import Sheet
from kktsheets.output import tally
from kktsheets.services import grading, releasing, renaming
from kktsheets.services.grading import Graded
from kktsheets.services.receiving import Told
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.opening import open_issued
from kktsheets.store.records import Busy
from kktsheets.store.view import View
from kktsheets.system.notices import counted, some


def grade(
    path: Path, paths: Sequence[Path] = (), told: Told = Told(), dry_run: bool = False, anyway: bool = False
) -> Graded:
    if anyway and not dry_run:
        renaming.confirm_people(Sheet.open(path), console.WATCHER)
    graded = grading.grade(Sheet.open(path), paths, told, dry_run, console.WATCHER)
    if dry_run:
        console.say("A dry run. This is what would happen:", "bold")
    console.tell(graded.notices)
    _class_summary(graded)
    _open_work(graded)
    sheet = graded.view.sheet
    if dry_run:
        console.say("Nothing was recorded or written.", "bold")
        return graded
    console.say(f"In {sheet.out}: grades.csv, results.json, report.html, feedback/")
    if graded.results and not graded.view.releases:
        console.say(f"When you hand out the feedback: kktsheets release {sheet.path}")
    return graded


def release(path: Path) -> None:
    graded = releasing.release(open_issued(Sheet.open(path)), console.WATCHER)
    console.tell(graded.notices)
    _open_work(graded)


def _class_summary(graded: Graded) -> None:
    view, mean = graded.view, ""
    results, asked = view.by_assignment(graded.results).values(), tally.asked_in(view.sheet.any_variant)
    if marks := [result.marks for result in results if not result.provisional]:
        among = f" among the {len(marks)} with final marks" if graded.provisional else ""
        mean = f", on average {fmean(marks):.1f} of {float(view.sheet.total):g} marks{among}"
    teams = f" in {counted(len(results), 'hand-in')}" if len(results) < len(graded.results) else ""
    console.say(f"{view.sheet.name}: {counted(len(graded.results), 'student')} graded{teams}{mean}.", "bold")
    if any(result.simulated for result in results):
        console.warn("These hand-ins are simulated. They are withdrawn when the first real one comes.")
    for heading, topics in (
        ("Condition broken or misjudged", tally.conditions(asked, results)),
        ("Commonest mistakes", tally.mistakes(asked, results)[:5]),
    ):
        if rows := [(topic.name, topic.count) for topic in topics if topic.count]:
            console.table([heading, "Hand-ins"], rows)


def _open_work(graded: Graded) -> None:
    view = graded.view
    if view.missing and not (view.sheet.issued.is_exam and view.unowned):
        console.say(f"Missing ({len(view.missing)}): {some(view.missing)}")
    if paper := [event for event in view.unowned if event.fact.is_paper]:
        console.warn(f"Copies and pages to assign ({len(paper)}). Do so with: kktsheets review {view.sheet.path} --web")
    on_paper = {str(piece.source) for event in paper for piece in event.fact.pieces}
    if unassigned := [name for name in view.not_graded if name not in on_paper]:
        console.warn(
            f"Not graded ({len(unassigned)}): {some(unassigned, 5)}. Mend the cause, use --student ID, or run `review`."
        )
    parts = (part for result in graded.results.values() for part in result.parts.values())
    for fault, count in Counter(part.evidence for part in parts if part.basis == "fault").most_common(3):
        console.warn(f"A fault in a template or in kktsheets sent {counted(count, 'part')} to review: {fault}")
    if asking := [a for a in view.sheet.issued.assignments if any(not reply for _, reply in view.queries(a))]:
        command = f"kktsheets review {view.sheet.path} --web"
        console.say(f"Queries about marks ({len(asking)}): {some(asking)}. Answer with: {command}")
    to_mark = Counter(key for result in view.by_assignment(graded.results).values() for key in result.to_mark)
    for key, count in to_mark.items():
        command = f"kktsheets review {view.sheet.path} --exercise {key.partition('.')[0]}"
        console.say(f"To mark by hand: {counted(count, 'answer')} to {key}. Mark with: {command}")
    if waiting := [student for student, result in graded.results.items() if result.is_in_doubt]:
        console.warn(f"Provisional ({len(waiting)}): {some(waiting)}. Decide with: kktsheets review {view.sheet.path}")


def bring_up_to_date(sheet: IssuedSheet) -> None:
    """After a command that may have changed marks."""
    if not ((sheet.out / "results.json").exists() or View(sheet).graded):
        return
    try:
        graded = grading.regrade(sheet, console.WATCHER, wait=False)
    except Busy:
        console.say("Another kktsheets is marking this sheet just now, and takes this in.")
        return
    console.tell(graded.notices)
    console.say(f"Marks and feedback are up to date. Still provisional: {len(graded.provisional)}.")
