"""A time that the instructor gives for what is in the records already. It takes effect, or is refused."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from generator.errors import InputError
from kktsheets.course.times import in_utc
from kktsheets.intake.novelty import events_of, settled_by
from kktsheets.store.facts import Amendment, Event, HandIn, of_kind
from kktsheets.store.submission import Source
from kktsheets.store.view import View
from kktsheets.system.notices import some


def retimed(view: View, arrived: Sequence[HandIn], told: datetime | None, rows: Collection[str]) -> list[Amendment]:
    """`told` is for all that has arrived. The `rows`, given by their contents, state a time of their own."""
    if not (told or rows):
        return []
    settled, amendments = settled_by(view, arrived), []
    for event, again in _passed_again(view, arrived):
        old, times = event.fact, [each.received for each in again]
        as_it_is = Amendment(event.number, old.objection, old.why, None, old.is_said_late, assignment=old.assignment)
        if event in settled:
            continue
        if old.contents.issubset(rows) and old.assignment and all(times) and not old.is_valued:
            amendments += [replace(as_it_is, received=time, row=row) for time, row in _corrections(view, event, again)]
        elif told and told != old.received:
            if why := _obstacle(view, event, again, arrived, told):
                raise InputError(f"--received differs from the time of {_named(old)}, which is recorded already. {why}")
            amendments.append(replace(as_it_is, received=told))
    return amendments


def _corrections(view: View, event: Event[HandIn], again: Sequence[HandIn]) -> list[tuple[datetime, Source]]:
    """The times that these rows are the first to state, or go back to. The last will hold."""
    now, known = event.fact.received, list(_stated(view, event))
    rows = {
        each.received: piece.source
        for each in again
        for piece in each.pieces
        if each.received and piece.source.content in event.fact.contents
    }
    if new := sorted(rows.keys() - {time for time, row in known if row}, reverse=True):
        return [(time, rows[time]) for time in new]
    for time, row in () if now in rows else rows.items():
        is_new_file = all(not each or each.stored != row.stored for _, each in known)
        is_in_place = any(each and then == now and each.place == row.place for then, each in known)
        if is_new_file and is_in_place:
            return [(time, row)]
        deadline = view.deadline(event.fact.assignment or "")
        if (is_new_file or is_in_place) and deadline.worth(time, False) != deadline.worth(now, False):
            raise InputError(
                f"{row} has a time for {event.fact.assignment} that has been corrected since. Put the right one into "
                "that row, or withdraw the correction with `log` and `undo`"
            )
    return []


def _amendments(view: View, event: Event[HandIn]) -> list[Amendment]:
    about = view.about(event.fact.assignment) if event.fact.assignment else ()
    return [each.fact for each in of_kind(Amendment, about) if each.fact.on == event.number]


def _stated(view: View, event: Event[HandIn]) -> Iterator[tuple[datetime | None, Source | None]]:
    """Each time that it has had, with the row that gave it."""
    zone = view.sheet.course.settings.timezone
    for source in (piece.source for piece in event.fact.pieces if piece.source.clock == "form" and piece.source.time):
        yield in_utc(datetime.fromisoformat(source.time), zone), source
    yield from ((each.received, each.row) for each in _amendments(view, event))


def _passed_again(view: View, arrived: Sequence[HandIn]) -> Iterator[tuple[Event[HandIn], list[HandIn]]]:
    """Each hand-in that counts or waits, with those that have brought files of it anew."""
    by_owner = defaultdict(list)
    for hand_in in arrived:
        by_owner[hand_in.assignment].append(hand_in)
    for owner, theirs in by_owner.items():
        standing = view.standing(owner or "")
        for event in standing.counted_or_held if owner else view.unowned:
            contents = event.fact.contents
            if again := [each for each in theirs if each.contents & contents]:
                yield event, again


def _obstacle(
    view: View, event: Event[HandIn], again: Sequence[HandIn], arrived: Sequence[HandIn], told: datetime
) -> str | None:
    accept = f"kktsheets accept {view.sheet.path} {event.number} --share SHARE"
    if event.fact.is_valued:
        return f"A tutor has accepted it, whatever its time. To change what it is worth: {accept}"
    if any(each.received != told for each in again):
        return f"Its time is the LMS's or the form's, so leave --received out. Use `extend`, or: {accept}"
    if new := [str(p.source) for each in arrived for p in each.pieces if p.source.content not in view.sources]:
        return (
            f"If the time is that of what is new ({some(new, 4)}), pass only that; --student picks a table's row. "
            "To correct a time, pass only files that are recorded."
        )
    files = [{(p.source.place, p.source.time) for p in each.pieces} for each in (event.fact, *again)]
    worth = view.deadline(event.fact.assignment or "").worth
    if files[0].isdisjoint(set().union(*files[1:])) and worth(event.fact.received, False) == 1 != worth(told, False):
        return (
            "This is a copy of it under another name, folder or date. If it was only sent again, leave it out. "
            f"If the first time was wrong: kktsheets undo {view.sheet.path} {event.number}"
        )
    if event.fact.contents.difference(*(each.contents for each in again)):
        return f"Pass all of these files, or part them: kktsheets undo {view.sheet.path} {event.number}"
    return None


def _named(hand_in: HandIn) -> str:
    return some([str(piece.source) for piece in hand_in.pieces], 4)


def with_known_time(view: View, hand_in: HandIn, settled: Sequence[Event[HandIn]]) -> HandIn:
    """What is recorded anew, as when its id has been mended, keeps the time that it had, and a correction of that."""
    is_told = hand_in.received and hand_in.pieces[0].source.clock != "form"
    own = (each for each in settled if each.fact.assignment == hand_in.assignment)
    for event in () if is_told else (*view.withdrawn.get(hand_in.assignment, ()), *own):
        stated = {event.fact.received, *(time for time, _ in _stated(view, event))}
        is_same = event.fact.contents == hand_in.contents and hand_in.received in stated
        if is_same and (corrected := [each.received for each in _amendments(view, event) if each.received]):
            return replace(hand_in, received=corrected[-1])
    times = [[*filter(None, (e.fact.received for e in events_of(view, hand_in, p, settled)))] for p in hand_in.pieces]
    if all(times) and not hand_in.received:
        return replace(hand_in, received=max(map(min, times)))
    return _held_if_late_before(view, hand_in)


def _held_if_late_before(view: View, hand_in: HandIn) -> HandIn:
    """It may have been withdrawn for its time, or for anything else."""
    if hand_in.objection or not (hand_in.assignment and hand_in.is_untimed):
        return hand_in
    deadline, earlier = view.deadline(hand_in.assignment), view.withdrawn.get(hand_in.assignment, ())
    for event in [each for each in earlier if each.fact.contents & hand_in.contents][-1:]:
        if deadline.is_missed(event.fact.received, event.fact.is_said_late):
            why = f"it was late as event {event.number}, which is withdrawn; say with --received when it came"
            return replace(hand_in, objection="late", why=why)
    return hand_in
