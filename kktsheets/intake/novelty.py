"""What in a batch the records have already, and what it clears up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kktsheets.store.facts import Amendment, Event, HandIn
from kktsheets.store.standing import applied
from kktsheets.store.submission import Piece
from kktsheets.store.view import View


def settled_by(view: View, arrived: Sequence[HandIn]) -> list[Event[HandIn]]:
    """The open hand-ins that have come again, now with an owner or without what spoke against them."""
    by_trace: dict[object, list[HandIn]] = defaultdict(list)
    for hand_in in (each for each in arrived if each.assignment):
        for piece in hand_in.pieces:
            for trace in (*_traces(piece), ("alike", piece.source.content)):
                by_trace[trace].append(hand_in)

    def is_settled(old: HandIn, piece: Piece) -> bool:
        # The same row in another table can tell its issue, but nothing else.
        alike = [("alike", piece.source.content)] if old.is_unsure and not old.objection else []
        return any(_clears(new, old, trace) for trace in (*_traces(piece), *alike) for new in by_trace[trace])

    standings = [view.standing(assignment) for assignment in view.graded]
    doubtful = [each.event for standing in standings for each in standing.held if each.event.fact.objection]
    unsure = [e for standing in standings for e in standing.counted if e.fact.is_unsure or e.fact.was_told_issue]
    return [e for e in (*view.unowned, *doubtful, *unsure) if all(is_settled(e.fact, p) for p in e.fact.pieces)]


def _traces(piece: Piece) -> list[tuple[object, ...]]:
    """How it is known again: by its bytes, or as the same answers in the same place, where its id was mended."""
    source, answers = piece.source, sorted(piece.file.answers.items())
    mended = [("mended", source.place, *answers)] if answers and source.place else []
    return [("same", source.stored or source.name, source.position), *mended]


def events_of(view: View, hand_in: HandIn, piece: Piece, settled: Sequence[Event[HandIn]]) -> list[Event[HandIn]]:
    """Those that have this piece of it already: for the same owner, or among those that are `settled` now."""
    own = [e for e, _ in view.sources.get(piece.source.content, ()) if e.fact.assignment == hand_in.assignment]
    traces = set(_traces(piece))
    return own + [e for e in settled if any(traces.intersection(_traces(old)) for old in e.fact.pieces)]


def _clears(new: HandIn, old: HandIn, trace: tuple[object, ...]) -> bool:
    if not old.assignment:
        return True
    if new.objection or old.objection == "draft":  # only the LMS can say that a draft was submitted
        return False
    if _has_two_times(old, new):
        return False
    if old.objection:
        return new.assignment == old.assignment or new.insists or trace[0] == "mended"
    return new.assignment == old.assignment and not new.is_unsure and (old.is_unsure or new.issue != old.issue)


def _has_two_times(old: HandIn, new: HandIn) -> bool:
    """The very file that waits because a worksheet has contradicted its time."""
    return old.objection == "late" and old.received not in (None, new.received)


def doubted_by(view: View, new: Sequence[HandIn], arrived: Sequence[HandIn]) -> Iterator[Amendment]:
    """What counts for one student and has now come for another, as after a slip in an id has been mended."""
    still = {(each.assignment, content) for each in arrived for content in each.contents}
    for hand_in in (each for each in new if each.assignment and (not each.objection or each.is_paper)):
        for source in (piece.source for piece in hand_in.pieces if piece.file.answers or not piece.source.row):
            for event, old in view.sources.get(source.content, ()):
                other = event.fact
                is_one = other.insists or bool(source.page and not source.page.is_of_several)  # unlike equal files
                is_same = (old.place, old.position) == (source.place, source.position) if source.row else is_one
                if (
                    is_same
                    and other.assignment
                    and (other.assignment, source.content) not in still
                    and not other.objection
                ):
                    why = f"{source} has since come in for {hand_in.assignment}"
                    yield Amendment(event.number, "identity", why, other.received, assignment=other.assignment)


def with_its_past(view: View, hand_in: HandIn, settled: Sequence[Event[HandIn]]) -> HandIn:
    """What is recorded anew is no newer for that."""
    unowned = [each for each in settled if not each.fact.assignment]
    had_no_owner = any(
        e in unowned for p in hand_in.pieces if not p.unread for e in events_of(view, hand_in, p, unowned)
    )
    return replace(hand_in, first_seen=_first_seen(view, hand_in, settled), had_no_owner=had_no_owner)


def _first_seen(view: View, hand_in: HandIn, settled: Sequence[Event[HandIn]]) -> int | None:
    """The event by which all of it had come, if it was withdrawn since or is settled now."""
    own = (each for each in settled if each.fact.assignment in (None, hand_in.assignment))
    earlier = (*view.withdrawn.get(hand_in.assignment, ()), *own)
    numbers = [[e.fact.first_seen or e.number for e in earlier if each in e.fact.contents] for each in hand_in.contents]
    return max(map(min, numbers)) if all(numbers) else None


def unknown_pieces(view: View, hand_in: HandIn, settled: Sequence[Event[HandIn]]) -> tuple[Piece, ...]:
    """Without those that wait already, were set aside, or count though something speaks against them now."""
    if not hand_in.assignment:
        return tuple(piece for piece in hand_in.pieces if not _is_known_at_all(view, piece, hand_in.why))
    standing, is_doubtful = view.standing(hand_in.assignment), hand_in.objection or hand_in.is_unsure
    waiting = [each.event for each in standing.held]
    known = [
        event
        for event in standing.aside
        if event not in settled
        and (
            hand_in.objection
            or event.fact.objection in (None, "identity", "draft")
            or _has_two_times(event.fact, hand_in)
        )
        and (event in waiting or not hand_in.insists)
        and (is_doubtful or not event.fact.is_unsure)
    ]
    contents = {
        content for event in (*known, *(standing.counted if is_doubtful else ())) for content in event.fact.contents
    }
    return tuple(piece for piece in hand_in.pieces if piece.source.content not in contents)


def _is_known_at_all(view: View, piece: Piece, why: str) -> bool:
    """Two rows with the same answers are one only if they have the same fault, too."""
    source = piece.source
    return any(
        not source.row or event.fact.why == why or (old.stored, old.position) == (source.stored, source.position)
        for event, old in view.sources.get(source.content, ())
    )


def is_news(view: View, hand_in: HandIn, settled: Sequence[Event[HandIn]]) -> bool:
    if not hand_in.assignment or hand_in.objection:
        return True
    standing = view.standing(hand_in.assignment)
    return any(event in settled for event in standing.counted) or bool(applied(view.sheet, standing.history, hand_in))
