"""A sheet's events, in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from graders.marks import Decision
from kktsheets.services.announcing import sources_of, why_held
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
    Shown,
    Undo,
    of_kind,
)
from kktsheets.store.view import View
from kktsheets.system.notices import some


@dataclass(frozen=True)
class Line:
    event: Event[Fact] | None  # None for a change of a student's marks
    time: datetime  # in the course's zone
    text: str


def log_lines(view: View, student: str | None = None) -> list[Line]:
    """For one student, with each change of their marks."""
    local = view.sheet.course.local
    if not student:
        return [Line(event, local(event.moment), described(view, event)) for event in view.events]
    sheet, student = view.sheet, view.sheet.directory.require(student)
    own = {event.number for event in view.events if event.fact.assignment == sheet.issued.assignment_of(student)}
    mates = set(sheet.issued.members(sheet.issued.assignment_of(student)))
    own |= {e.number for e in of_kind(Extension, view.events) if mates & {*map(sheet.issued.bearer, e.fact.students)}}
    events = [event for event in view.events if event.number in own or _bears_on(event.fact, own)]
    lines = [((event.number, 0), Line(event, local(event.moment), described(view, event))) for event in events]
    for after, time, marks, _ in sheet.records.journal.marks_of(student):
        text = "missing" if marks is None else f"{marks:g} marks"
        lines.append(((after, 1), Line(None, local(datetime.fromisoformat(time)), text)))
    return [line for _, line in sorted(lines, key=lambda pair: pair[0])]


def _bears_on(fact: Fact, own: set[int]) -> bool:
    return isinstance(fact, Issue | Move | Release) or (isinstance(fact, Undo) and not own.isdisjoint(fact.targets))


def described(view: View, event: Event[Fact]) -> str:
    issued = view.sheet.issued
    who = issued.called(event.fact.assignment or "")
    match fact := event.fact:
        case Issue():
            return f"issue {fact.issue}: {fact.note}"
        case Move():
            was, now = (issued.called(team or "working alone") for team in (fact.was, fact.now))
            return f"moved {issued.bearer(fact.student)} from {was} to {now}"
        case Batch():
            return f"graded {some(fact.paths, 4)}"
        case HandIn():
            whose = f"{'simulated ' if fact.is_simulated else ''}hand-in of {who or 'an unknown owner'}"
            return "; ".join([f"{whose}: {sources_of(fact)}", *_state(view, event.number, fact)])
        case Amendment():
            when = f" on {view.sheet.course.stated(fact.received)}" if fact.received else ""
            return f"hand-in {fact.on}: {fact.why or ('submitted late' if fact.is_said_late else 'submitted') + when}"
        case Extension():
            whom = who or some(list(map(issued.bearer, fact.students)))
            return f"extension for {whom} until {view.sheet.course.local(fact.until):%Y-%m-%d %H:%M}"
        case Excuse():
            return f"excused {some(list(map(issued.bearer, fact.students)))}: {fact.reason}"
        case Ruling():
            return f"hand-in {fact.on}: {fact.why}"
        case Decided():
            return f"decision on {who}, {fact.key}: {'; '.join(filter(None, _decided(fact)))}"
        case Query():
            return f"query of {who}{fact.key and f' on {fact.key}'}: {fact.text[:200]}"
        case Reply():
            return f"reply to query {fact.on}: {fact.text[:200]}"
        case Release():
            whom = "all" if fact.to is None else some(list(map(issued.called, fact.to)))
            return f"feedback released to {whom}{fact.how and f', by {fact.how}'}"
        case Shown():
            return f"the portal has shown {who} their feedback or solution"
        case Listed():
            return f"{fact.lms.title()}'s list {fact.name}" if fact.stored else f"places in {fact.lms.title()}'s zips"
        case Undo():
            numbers = some(list(map(str, fact.targets)), 6)
            return f"{'restored' if fact.restores else 'withdrew'} {numbers}{fact.why and f': {fact.why}'}"
    raise AssertionError(fact)


def _decided(fact: Decided) -> Iterator[str]:
    if fact.retyped is not None:
        yield f"read as {fact.retyped or 'blank'}"
    if fact.share is not None:
        yield f"{float(fact.share):.0%} of its marks"
    if fact.ticks is not None:
        yield f"met: {some([name for name in fact.ticks if fact.ticks[name]]) or 'nothing'}"
    yield Decision(fact.retyped, fact.share, fact.reason).comment


def _state(view: View, number: int, hand_in: HandIn) -> Iterator[str]:
    if hand_in.pieces[0].source.clock == "portal":
        yield f"receipt {receipt_of(view.sheet, number, hand_in)}"
    elif hand_in.received:
        yield f"received on {view.sheet.course.stated(hand_in.received)}"
    if not hand_in.assignment:
        yield hand_in.why
        return
    yield from (
        f"waits: {why_held(view.sheet, each)}"
        for each in view.standing(hand_in.assignment).held
        if each.event.number == number
    )
