"""What is said of a batch: a line for all that did not simply count."""

from collections.abc import Iterator, Sequence

from kktsheets.store.facts import Amendment, Event, HandIn, of_kind
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.standing import Held, Standing
from kktsheets.store.submission import Piece, Source
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, counted, some, warning

_DOUBTS = {
    "twice": "is given twice with different values",
    "date": "has become a date",
    "stray": "may stand in a place without its key",
}
_HELD = {
    "released": "it came after the feedback was released",
    "earlier-issue": "it answers an earlier issue than the hand-in that counts",
    "late": "it came late",
    "which-issue": "it is not clear which issue it answers",
}


def named(sources: Sequence[Source]) -> str:
    return some(list(map(str, sources)), 4)


def sources_of(hand_in: HandIn) -> str:
    return named([piece.source for piece in hand_in.pieces])


def awaiting_ruling(standing: Standing) -> list[Held]:
    """Those that are held back, and the one that counts if its issue is unknown."""
    return [*standing.held, *([Held(standing.unsure, "which-issue")] if standing.unsure else [])]


def why_held(sheet: IssuedSheet, held: Held) -> str:
    hand_in = held.event.fact
    if held.reason == "late" and hand_in.received and not hand_in.why:
        return f"it came late, on {sheet.course.stated(hand_in.received)}"
    if held.reason == "late" and hand_in.is_untimed and not hand_in.why:
        return "it has no time, and follows one that came late"
    return hand_in.why or _HELD[held.reason]


def about_known(view: View, hand_in: HandIn) -> Iterator[Notice]:
    history = view.standing(hand_in.assignment).history if hand_in.assignment else ()
    counted_once = {source.content for submission in history for source in submission.sources} & hand_in.contents
    if counted_once and not hand_in.contents & {source.content for source in history[-1].sources}:
        yield Notice(
            f"{sources_of(hand_in)}: already in the records, and since replaced by {named(history[-1].sources)}."
        )


def about_new(before: View, after: View, batch: int) -> Iterator[Notice]:
    events, sheet = [event for event in after.hand_ins if event.batch == batch], after.sheet
    for event in (each for each in events if each.fact.assignment or not each.fact.is_paper):
        yield from _about_one(before, after, event)
    for amendment in (event.fact for event in of_kind(Amendment, after.events) if event.batch == batch):
        for held in (
            each for each in after.standing(amendment.assignment or "").held if each.event.number == amendment.on
        ):
            yield warning(f"Hand-in {amendment.on} goes to review for {amendment.assignment}: {why_held(sheet, held)}.")
    counting = [e.fact for e in events if e.fact.assignment and e in after.standing(e.fact.assignment).counted]
    if unsure := [sheet.issued.called(each.assignment or "") for each in counting if each.is_unsure]:
        yield warning(
            f"The sheet was reissued, and it is not clear which issue these answer: {some(unsure)}. "
            "What has changed goes to review. For files without a code, you can pass them again with --issue N."
        )
    sure = (each for each in counting if not each.is_unsure)
    if earlier := [sheet.issued.called(each.assignment or "") for each in sure if each.issue < sheet.issued.issue]:
        yield Notice(f"Marked against the earlier issue that they answer: {some(earlier)}.")
    changed = {
        each.assignment for each in counting if before.standing(each.assignment or "").history and not each.is_paper
    }
    if len(changed) > 1:
        yield warning(
            f"This run changed {counted(len(changed), 'earlier submission')}. "
            f"To take it back: kktsheets undo {sheet.path} {batch}"
        )


def _about_one(before: View, after: View, event: Event[HandIn]) -> Iterator[Notice]:
    hand_in, owner, files = event.fact, event.fact.assignment, sources_of(event.fact)
    if not owner:
        yield warning(f"{files}: not graded: {hand_in.why} (hand-in {event.number}).")
        return
    standing, had = after.standing(owner), before.standing(owner).history
    owner = after.sheet.issued.called(owner)
    if held := next((each for each in standing.held if each.event.number == event.number), None):
        stands = " The earlier hand-in counts meanwhile." if standing.history else ""
        yield warning(
            f"{files}: to review for {owner}: {why_held(after.sheet, held)} (hand-in {event.number}).{stands}"
        )
        return
    if event.number not in [each.number for each in standing.counted]:
        yield warning(f"{files}: set aside, as {owner} has handed in the right thing too: {hand_in.why}.")
        return
    for piece in (each for each in hand_in.pieces if not each.source.page):
        yield from _about_piece(piece, owner)
    new = standing.history[-1]
    if new.conflicting:
        yield warning(f"{named(new.sources)}: different submissions for {owner}; where they differ, a tutor decides.")
    elif open_parts := [key for key, doubt in new.doubts.items() if doubt.reason == "addendum"]:
        yield warning(f"{files}: may be a mere addendum of {owner}; to review: {some(open_parts)}.")
    elif not new.has_content:
        yield warning(f"{files}: to review for {owner}: nothing is filled in.")
    elif had:
        verb = "adds to" if len(new.sources) > len(hand_in.pieces) else "replaces"
        yield Notice(f"{files}: {verb} the earlier submission of {owner}, which stays in the records.")
    if standing.share < 1:
        when = f", on {after.sheet.course.stated(hand_in.received)}" if hand_in.received else ""
        yield Notice(f"{files}: late{when}, so {owner} keeps {float(standing.share):.0%} of the marks.")


def _about_piece(piece: Piece, owner: str) -> Iterator[Notice]:
    file, source = piece.file, piece.source
    if piece.unread:
        yield warning(f"{source}: {piece.unread}. What it may concern goes to review for {owner}.")
    if doubts := [f"{key} {_DOUBTS[doubt.reason]}" for key, doubt in file.doubts.items() if doubt.reason in _DOUBTS]:
        yield warning(f"{source}: to review for {owner}: {some(doubts, 3)}.")
    elif file.strays:
        yield Notice(f"{source}: this line belongs to no key: {file.strays[0][:60]}")
