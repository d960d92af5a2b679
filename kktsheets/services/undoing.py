"""Taking back an event of the log."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from generator.errors import InputError
from kktsheets.services.arranging import carry_out
from kktsheets.services.booklets import added_to, left_behind, unsorted_again
from kktsheets.services.log import described
from kktsheets.store.facts import Decided, Event, Fact, HandIn, Issue, Move, Query, Ruling, Shown, Undo, of_kind
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.view import View
from kktsheets.system.notices import counted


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
    if isinstance(event.fact, HandIn):  # without its ruling, what it stands for would neither count nor wait
        event = next((e for e in view.events if e.number == event.batch and isinstance(e.fact, Ruling)), event)
    what = f"event {event.number} ({described(view, event)})"
    if number is None and _is_a_students(event.fact):
        raise InputError(f"the last is {what}, which came from a student. Give the number of the event to undo")
    if isinstance(event.fact, Issue):
        raise InputError(f"{what} cannot be undone: put the sheet's file back, and build with --reissue")
    if isinstance(event.fact, Undo):
        fact = Undo(event.fact.targets, restores=not event.fact.restores)
        _check_not_ruled_anew(view, fact)
        _move_back(view, fact)
        return Undone(sheet.records.journal.append(fact), f"Took back {what}.")
    if event.is_withdrawn:
        raise InputError(f"{what} is withdrawn already")
    members = [each for each in view.events if each.batch == event.number and not each.is_withdrawn]
    hand_ins = sum(isinstance(each.fact, HandIn) for each in members)
    members += _derived(view, {each.number for each in (event, *members) if isinstance(each.fact, HandIn)})
    # With the ruling that gave it its student, such a page waits to be sorted again.
    pages = left_behind(view, of_kind(HandIn, (event, *members)))
    along = [number for page in pages for number in (page.batch, page.number) if number]
    _move_back(view, fact := Undo((event.number, *(each.number for each in members), *along)))
    added = added_to(view, of_kind(HandIn, (event, *members)))
    undone = sheet.records.journal.append(fact, *(each for page in added for each in unsorted_again(page)))
    pages += added
    said = f"Withdrew {what}, with {counted(hand_ins, 'hand-in')}." if hand_ins else f"Withdrew {what}."
    if decided := sum(each.fact.on in fact.targets and not each.is_withdrawn for each in of_kind(Decided, view.events)):
        said += f" What was marked by hand on it is withdrawn with it: {counted(decided, 'decision')}."
        if any(each.fact.is_paper for each in of_kind(HandIn, (event, *members))):
            said += " It counts again for whoever is given these pages."
    return Undone(undone, f"{said} To be sorted again: {counted(len(pages), 'page')} beside it." if pages else said)


def _derived(view: View, hand_ins: set[int]) -> Iterator[Event[Fact]]:
    """The tutors' rulings on these, and what has been recorded in their place."""
    for event in (event for event in view.events if not event.is_withdrawn and event.number not in hand_ins):
        if isinstance(event.fact, HandIn) and event.fact.in_place_of in hand_ins:
            hand_ins = hand_ins | {event.number}
            yield event
        elif isinstance(event.fact, Ruling) and event.fact.on in hand_ins and not event.batch:
            yield event


def _check_not_ruled_anew(view: View, undo: Undo) -> None:
    """One hand-in must not come to count for two."""
    rulings = of_kind(Ruling, view.events)
    back = {each.fact.on for each in rulings if undo.restores and each.number in undo.targets}
    for other in (each for each in rulings if each.fact.on in back and not each.is_withdrawn):
        if other.number not in undo.targets:
            raise InputError(
                f"hand-in {other.fact.on} has been ruled on since, in event {other.number}; undo that first"
            )


def _is_a_students(fact: Fact) -> bool:
    """The portal may record these between an instructor's slip and their `undo`."""
    if isinstance(fact, HandIn):
        return fact.pieces[0].source.clock == "portal"
    return isinstance(fact, Query)


def _move_back(view: View, undo: Undo) -> None:
    for move in (event.fact for event in of_kind(Move, view.events) if event.number in undo.targets):
        was, now = (move.was, move.now) if undo.restores else (move.now, move.was)
        carry_out(view.sheet, Move(view.sheet.issued.bearer(move.student), was, now))


def _last(events: Sequence[Event[Fact]]) -> Event[Fact] | None:
    """So that `undo`, given again and again, walks back."""
    standing = (
        e for e in reversed(events) if not (e.is_withdrawn or e.batch or isinstance(e.fact, Issue | Shown | Undo))
    )
    return next(standing, None)
