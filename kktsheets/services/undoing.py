"""The log of a sheet, and taking back what it lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from generator.errors import InputError
from kktsheets.services.announcing import sources_of, why_held
from kktsheets.services.arranging import carry_out
from kktsheets.services.handing_in import receipt_of
from kktsheets.store.facts import (
    Amendment,
    Batch,
    Decided,
    Event,
    Excuse,
    Extension,
    Fact,
    HandIn,
    Issue,
    Listed,
    Move,
    Query,
    Release,
    Reply,
    Ruling,
    Undo,
    of_kind,
)
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.view import View
from kktsheets.system.notices import counted, some


@dataclass(frozen=True)
class Line:
    event: Event[Fact] | None  # None for a change of a student's marks
    time: str
    text: str


def log(view: View, student: str | None = None) -> list[Line]:
    """For one student, with each change of their marks."""
    if not student:
        return [Line(event, event.time, described(view, event)) for event in view.events]
    sheet, student = view.sheet, view.sheet.directory.require(student)
    own = {event.number for event in view.events if event.fact.assignment == sheet.issued.assignment_of(student)}
    events = [event for event in view.events if event.number in own or _bears_on(event.fact, own)]
    lines = [((event.number, 0), Line(event, event.time, described(view, event))) for event in events]
    for after, time, marks in sheet.records.journal.marks_of(student):
        lines.append(((after, 1), Line(None, time, "missing" if marks is None else f"{marks:g} marks")))
    return [line for _, line in sorted(lines, key=lambda pair: pair[0])]


def _bears_on(fact: Fact, own: set[int]) -> bool:
    return isinstance(fact, Issue | Move | Release) or (isinstance(fact, Undo) and not own.isdisjoint(fact.targets))


def described(view: View, event: Event[Fact]) -> str:
    match fact := event.fact:
        case Issue():
            return f"issue {fact.issue}: {fact.note}"
        case Move():
            return f"moved {fact.student} from {fact.was or 'working alone'} to {fact.now or 'working alone'}"
        case Batch():
            return f"graded {some(fact.paths, 4)}"
        case HandIn():
            whose = f"{'simulated ' if fact.is_simulated else ''}hand-in of {fact.assignment or 'an unknown owner'}"
            receipt = (
                [f"receipt {receipt_of(view.sheet, event.number, fact)}"]
                if fact.pieces[0].source.clock == "portal"
                else []
            )
            return "; ".join([f"{whose}: {sources_of(fact)}", *receipt, *_state(view, event.number, fact)])
        case Amendment():
            return f"hand-in {fact.on}: {fact.why or ('submitted late' if fact.is_said_late else 'submitted')}"
        case Extension():
            return f"extension for {fact.assignment} until {view.sheet.course.local(fact.until):%Y-%m-%d %H:%M}"
        case Excuse():
            return f"excused {some(fact.students)}: {fact.reason}"
        case Ruling():
            return f"hand-in {fact.on}: {fact.why}"
        case Decided():
            what = "" if fact.share is None else f"{float(fact.share):.0%} of its marks: "
            what += (
                "" if fact.ticks is None else f"met: {some([n for n in fact.ticks if fact.ticks[n]]) or 'nothing'}. "
            )
            return f"decision on {fact.assignment}, {fact.key}: {what}{fact.reason}".rstrip()
        case Query():
            return f"query of {fact.assignment}{fact.key and f' on {fact.key}'}: {fact.text[:200]}"
        case Reply():
            return f"reply to query {fact.on}: {fact.text[:200]}"
        case Release():
            return (
                f"feedback released to {'all' if fact.to is None else some(fact.to)}{fact.how and f', by {fact.how}'}"
            )
        case Listed():
            return f"{fact.lms.title()}'s list {fact.name}" if fact.stored else f"places in {fact.lms.title()}'s zips"
        case Undo():
            numbers = some(list(map(str, fact.targets)), 6)
            return f"{'restored' if fact.restores else 'withdrew'} {numbers}{fact.why and f': {fact.why}'}"
    raise AssertionError(fact)


def _state(view: View, number: int, hand_in: HandIn) -> Iterator[str]:
    if not hand_in.assignment:
        yield hand_in.why
        return
    yield from (
        f"waits: {why_held(view.sheet, each)}"
        for each in view.standing(hand_in.assignment).held
        if each.event.number == number
    )


@dataclass(frozen=True)
class Undone:
    event: int  # of the undoing itself
    text: str


def undo(sheet: IssuedSheet, number: int | None = None) -> Undone:
    """Withdraw an event with all that came with it. Undoing an undo restores what that withdrew."""
    view = View(sheet)
    event = _last(view.events) if number is None else next((e for e in view.events if e.number == number), None)
    if not event:
        raise InputError("there is nothing to undo" if number is None else f"there is no event {number}")
    what = f"event {event.number} ({described(view, event)})"
    if isinstance(event.fact, Issue):
        raise InputError(f"{what} cannot be undone: put the sheet's file back, and build with --reissue")
    if isinstance(event.fact, Undo):
        fact = Undo(event.fact.targets, restores=not event.fact.restores)
        _move_back(view, fact)
        return Undone(sheet.records.journal.append(fact), f"Took back {what}.")
    if event.is_withdrawn:
        raise InputError(f"{what} is withdrawn already")
    members = [each for each in view.events if each.batch == event.number and not each.is_withdrawn]
    _move_back(view, fact := Undo((event.number, *(each.number for each in members))))
    undone = sheet.records.journal.append(fact)
    hand_ins = sum(isinstance(each.fact, HandIn) for each in members)
    return Undone(undone, f"Withdrew {what}, with {counted(hand_ins, 'hand-in')}." if hand_ins else f"Withdrew {what}.")


def _move_back(view: View, undo: Undo) -> None:
    for move in (event.fact for event in of_kind(Move, view.events) if event.number in undo.targets):
        carry_out(view.sheet, move if undo.restores else Move(move.student, move.now, move.was))


def _last(events: Sequence[Event[Fact]]) -> Event[Fact] | None:
    """So that `undo`, given again and again, walks back."""
    standing = (e for e in reversed(events) if not (e.is_withdrawn or e.batch or isinstance(e.fact, Issue | Undo)))
    return next(standing, None)
