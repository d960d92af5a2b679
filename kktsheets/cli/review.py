"""kktsheets review and kktsheets override"""

from pathlib import Path

from kktsheets.cli import console
from kktsheets.cli.dialogue import Quit, review_student
from kktsheets.course.folder import Sheet
from kktsheets.services import deciding
from kktsheets.services.grading import grade
from kktsheets.store.view import View


def override(path: Path, who: str, part: str, marks: str, reason: str) -> None:
    sheet = Sheet.open(path)
    done = deciding.override(sheet, who, part, marks, reason, console.WATCHER)
    console.say(f"{done.student}, {done.key}: {marks} of {float(done.max_marks):g} marks.")
    _regrade(sheet)


def review(path: Path, group: str | None) -> None:
    sheet = Sheet.open(path)
    waiting = deciding.awaiting_review(sheet, group, console.WATCHER)
    if not waiting:
        console.say("Nothing awaits review.")
        return
    issued = View(sheet).issued
    try:
        for count, student in enumerate(waiting, 1):
            review_student(View(sheet, issued), student, f"{count}/{len(waiting)}")
    except (Quit, EOFError, KeyboardInterrupt):
        console.say("\nStopped. The decisions so far are kept.")
    _regrade(sheet)


def _regrade(sheet: Sheet) -> None:
    graded = grade(sheet, watcher=console.WATCHER)
    console.tell(graded.notices)
    console.say(f"Marks and feedback are up to date. Still provisional: {len(graded.provisional)}.")
