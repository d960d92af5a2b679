"""A time that the instructor gives for what is in the records already. It takes effect, or is refused."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from generator.errors import InputError
from kktsheets.intake.novelty import events_of, settled_by
from kktsheets.store.facts import Amendment, Event, HandIn
from kktsheets.store.view import View
from kktsheets.system.notices import some


def retimed(view: View, arrived: Sequence[HandIn], told: datetime | None, rows: Collection[str]) -> list[Amendment]:
    """`told` is for all that has arrived. The `rows`, given by their contents, state a time of their own."""
    if not (told or rows):
        return []
    settled, amendments = settled_by(view, arrived), []
    for event, again in _passed_again(view, arrived):
        old, times = event.fact, [each.received for each in again]
        is_stated = old.contents.issubset(rows) and old.assignment and all(times) and not old.is_accepted
        stated = [*filter(None, times)] if is_stated else [told] if told else []
        if event in settled or not stated or old.received in stated:
            continue
        if not is_stated and (why := _obstacle(view, event, again, arrived, stated[0])):
            raise InputError(f"--received differs from the time of {_named(old)}, which is recorded already. {why}")
        amendments.append(
            Amendment(event.number, old.objection, old.why, min(stated), old.is_said_late, assignment=old.assignment)
        )
    return amendments


def _passed_again(view: View, arrived: Sequence[HandIn]) -> Iterator[tuple[Event[HandIn], list[HandIn]]]:
    """Each hand-in that counts or waits, with those that have brought files of it anew."""
    by_owner = defaultdict(list)
    for hand_in in arrived:
        by_owner[hand_in.assignment].append(hand_in)
    for owner, theirs in by_owner.items():
        standing = view.standing(owner or "")
        for event in (*standing.counted, *(each.event for each in standing.held)) if owner else view.unowned:
            contents = event.fact.contents
            if again := [each for each in theirs if each.contents & contents]:
                yield event, again


def _obstacle(
    view: View, event: Event[HandIn], again: Sequence[HandIn], arrived: Sequence[HandIn], told: datetime
) -> str | None:
    accept = f"kktsheets accept {view.sheet.path} {event.number} --share SHARE"
    if event.fact.is_accepted:
        return f"A tutor has accepted it, whatever its time. To change what it is worth: {accept}"
    if any(each.received != told for each in again):
        return f"Its time is the LMS's or the form's, so leave --received out. Use `extend`, or: {accept}"
    if new := [str(p.source) for each in arrived for p in each.pieces if p.source.content not in view.sources]:
        return (
            f"If the time is that of what is new ({some(new, 4)}), pass only that; --student picks a table's row. "
            "To correct a time, pass only files that are recorded."
        )
    if event.fact.contents.difference(*(each.contents for each in again)):
        return f"Pass all of these files, or part them: kktsheets undo {view.sheet.path} {event.number}"
    return None


def _named(hand_in: HandIn) -> str:
    return some([str(piece.source) for piece in hand_in.pieces], 4)


def with_known_time(view: View, hand_in: HandIn, settled: Sequence[Event[HandIn]]) -> HandIn:
    """What is recorded anew, as when its id has been mended, keeps the time that it had."""
    times = [[*filter(None, (e.fact.received for e in events_of(view, hand_in, p, settled)))] for p in hand_in.pieces]
    return hand_in if hand_in.received or not all(times) else replace(hand_in, received=max(map(min, times)))
