"""kktsheets review, override, accept, log and undo"""

from dataclasses import replace
from pathlib import Path

from kktsheets.cli import console
from kktsheets.cli.by_hand import mark_by_hand
from kktsheets.cli.dialogue import in_words, review_assignment, review_hand_in
from kktsheets.cli.grade import bring_up_to_date
from kktsheets.cli.prompts import Quit
from kktsheets.course.folder import Sheet
from kktsheets.course.settings import share_from
from kktsheets.services import deciding, ruling, undoing
from kktsheets.services.examining import with_candidates
from kktsheets.services.log import log_lines
from kktsheets.store.opening import open_issued
from kktsheets.store.view import View


def override(path: Path, who: str, part: str, marks: str, reason: str) -> None:
    sheet = open_issued(Sheet.open(path))
    done = deciding.override(sheet, who, part, marks, reason)
    whose = sheet.issued.called(done.assignment)
    console.say(f"{whose}, {done.key}: {marks} of {float(done.max_marks):g} marks. This is event {done.event}.")
    bring_up_to_date(sheet)


def review(path: Path, group: str | None, exercise: int | None) -> None:
    """First the doubts, since settling them may bring further answers to be marked."""
    view = View(sheet := with_candidates(open_issued(Sheet.open(path))))
    work = deciding.open_work(view, group, exercise, console.WATCHER)
    unowned = view.unowned if group is None and exercise is None else []
    if not (work.in_doubt or work.to_mark or unowned):
        console.say("Nothing awaits review.")
        return
    try:
        for count, assignment in enumerate(work.in_doubt, 1):
            review_assignment(sheet, assignment, f"{count}/{len(work.in_doubt)}", exercise)
        for event in unowned:
            if way := review_hand_in(sheet, event, event.fact.why, "unknown owner"):
                review_assignment(sheet, way.assignment, "of that file")
        to_mark = (deciding.open_work(View(sheet), group, exercise) if work.in_doubt or unowned else work).to_mark
        for count, (key, assignment) in enumerate(to_mark, 1):
            dossier = deciding.Dossier.of(sheet, assignment)
            if (marked := dossier.marked()[key]).verdict.basis == "by-hand":  # unless another tutor was quicker
                mark_by_hand(dossier, key, marked, f"{count}/{len(to_mark)}")
    except (Quit, EOFError, KeyboardInterrupt):
        console.say("\nStopped. The decisions so far are kept.")
    bring_up_to_date(sheet)


def accept(
    path: Path, number: int, student: str | None, issue: int | None, sheet_of: str | None, share: str | None
) -> None:
    sheet = with_candidates(open_issued(Sheet.open(path)))
    event = ruling.hand_in_numbered(View(sheet), number)
    way = ruling.way_for(sheet, event.fact, student, issue, sheet_of)
    way = replace(way, share=share_from(share)) if share else way
    console.say(f"Hand-in {number} {way.described(sheet)}. This is event {ruling.rule(sheet, event, way)}.")
    if outcome := ruling.outcome(sheet, way.assignment):
        console.say(f"{sheet.issued.called(way.assignment)} now has {in_words(outcome)}.")
    if ruling.waives_lateness(sheet, event, way):
        console.warn("It came late, and nothing is deducted. For a deduction, undo this and accept it with --share.")
    bring_up_to_date(sheet)


def log(path: Path, student: str | None) -> None:
    for line in log_lines(View(open_issued(Sheet.open(path))), student):
        event, time = line.event, f"{line.time:%Y-%m-%d %H:%M %Z}"
        if not event:
            console.say(f"{'':>5}  {time}  → {line.text}")
            continue
        text = f"{'  ' if event.batch and not student else ''}{line.text}{' (withdrawn)' if event.is_withdrawn else ''}"
        console.say(f"{event.number:>5}  {time}  {event.author or '–'}  {text}", "dim" if event.is_withdrawn else None)


def undo(path: Path, number: int | None) -> None:
    sheet = open_issued(Sheet.open(path))
    undone = undoing.undo(sheet, number)
    console.say(f"{undone.text} To reverse this: kktsheets undo {path} {undone.event}")
    bring_up_to_date(open_issued(Sheet.open(path)))
