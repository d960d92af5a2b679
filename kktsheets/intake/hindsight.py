"""What Moodle's worksheet says of the hand-ins that are in the records already."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kktsheets.intake.receipts import UNTOLD, Receipts, having
from kktsheets.lms.worksheet import Participant
from kktsheets.store.facts import Amendment, Event, Fact, HandIn, Ruling
from kktsheets.store.submission import Piece
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, some, warning

_WITHDRAWN = "Moodle no longer has it as submitted"
_AT_ODDS = "Moodle now has another time, state or file for it; pass today's zip, or decide"


def news(receipts: Receipts, arrived: Sequence[HandIn]) -> Iterator[Fact]:
    """Of each uploader's last hand-in, given what has arrived from them in this run."""
    view, brought = receipts.view, defaultdict[str, set[str]](set)
    for hand_in in arrived:
        for uploader in receipts.uploaders(hand_in):
            brought[uploader] |= hand_in.contents
    for assignment in view.graded if receipts.is_fresh or brought else ():
        facts: dict[int, list[Fact]] = {}  # by event, which teammates may share
        for uploader, theirs in receipts.uploads(assignment).items():
            if found := list(_on_last(receipts, uploader, theirs, brought[uploader])):
                facts.setdefault(theirs[-1].number, found)
        yield from (fact for found in facts.values() for fact in found)


def _on_last(receipts: Receipts, uploader: str, theirs: Sequence[Event[HandIn]], brought: set[str]) -> Iterator[Fact]:
    view, event, hand_in = receipts.view, theirs[-1], theirs[-1].fact
    as_it_is = Amendment(event.number, None, "", hand_in.received, hand_in.is_said_late, assignment=hand_in.assignment)
    participant = receipts.participant(receipts.uploaders(hand_in)[uploader])
    is_later = hand_in.received and participant and receipts.is_after(participant, [each.fact for each in theirs])
    is_other = bool(brought) and brought.isdisjoint(hand_in.contents)
    if not brought <= view.sources.keys() or (is_other and is_later):  # the worksheet speaks of what has just come
        yield from [as_it_is] if hand_in.why == _AT_ODDS and hand_in.received else []
        return
    if not (receipts.is_fresh and participant) or hand_in.is_valued:
        # Once an earlier upload has come back, a worksheet alone cannot tell of which it speaks.
        yield from [replace(as_it_is, objection="late", why=_AT_ODDS)] if is_other and hand_in.why == UNTOLD else []
        return
    known = replace(receipts.known(event.number, participant), assignment=hand_in.assignment)
    if not _is_open(hand_in):  # its time will matter once a tutor has placed it
        timed = replace(known, objection=hand_in.objection, why=hand_in.why)
        yield from [timed] if not known.objection and _adds_to(hand_in, timed, participant) else []
    elif (
        event in view.standing(hand_in.assignment or "").counted_or_held
        and len(parts := _parted(receipts, hand_in)) > 1
    ):
        yield Ruling(event.number, "the worksheet tells its files apart", assignment=hand_in.assignment)
        yield from (
            replace(each, first_seen=each.first_seen or event.number, in_place_of=event.number) for each in parts
        )
    elif _is_anothers(view, hand_in, participant):
        yield replace(known, objection="identity", why=f"Moodle says that {participant.student} uploaded it")
    elif participant.state == "none":
        if hand_in.received and _is_up_to_date(receipts):
            yield replace(known, objection="draft", why=_WITHDRAWN)
    elif is_other or _is_worth_less(view, known, hand_in):
        yield replace(as_it_is, objection="late", why=_AT_ODDS)
    elif _adds_to(hand_in, known, participant) and receipts.is_after(participant, [each.fact for each in theirs]):
        yield known


def _is_open(hand_in: HandIn) -> bool:
    """Nothing speaks against it that a worksheet could not clear."""
    return hand_in.objection in (None, "draft") or hand_in.why == UNTOLD


def _is_anothers(view: View, hand_in: HandIn, participant: Participant) -> bool:
    student = None if hand_in.is_accepted else participant.student
    return bool(student and view.sheet.issued.assignment_of(student) != hand_in.assignment)


def _is_up_to_date(receipts: Receipts) -> bool:
    """A worksheet from before the hand-ins has hardly any."""
    submitted = sum(each.state == "submitted" for each in receipts.accounts.participants.values())
    return 2 * submitted >= len(receipts.view.graded)


def _is_worth_less(view: View, known: Amendment, hand_in: HandIn) -> bool:
    """They may have uploaded again since the zip was made, or an older worksheet has given this upload its time."""
    worth = view.deadline(hand_in.assignment or "").worth
    now, then = (worth(each.received, each.is_said_late) or 0 for each in (known, hand_in))
    return bool(hand_in.received and (known.objection or now < then))


def _adds_to(hand_in: HandIn, known: Amendment, participant: Participant) -> bool:
    was = hand_in.objection, hand_in.received, hand_in.is_said_late
    is_new = was != (known.objection, known.received, known.is_said_late)
    return hand_in.is_untimed and participant.state in ("draft", "submitted") and is_new


def _parted(receipts: Receipts, hand_in: HandIn) -> list[HandIn]:
    """Teammates' uploads are recorded as one while nothing is known of their times."""
    groups: dict[Amendment, list[Piece]] = defaultdict(list)
    for piece in hand_in.pieces if hand_in.is_untimed else ():
        participant = receipts.participant(receipts.accounts.uploader(piece.source.name))
        is_told = participant and participant.state != "none"
        known = (
            receipts.known(0, participant) if participant and is_told else Amendment(0, hand_in.objection, hand_in.why)
        )
        groups[known].append(piece)
    parts = (having(replace(hand_in, objection=None, pieces=tuple(own)), known) for known, own in groups.items())
    return sorted(parts, key=lambda each: each.received.timestamp() if each.received else 0)


def on_gaps(receipts: Receipts, after: View) -> Iterator[Notice]:
    """Who has handed in by the worksheet, and yet has nothing here, or only something older."""
    accounts, issued = receipts.accounts, after.sheet.issued
    listed = accounts.participants.values() if receipts.is_fresh and after.hand_ins else ()
    submitted = {each.student: each for each in listed if each.student and each.state == "submitted"}
    unsorted = (accounts.uploader(p.source.name) for event in after.unowned for p in event.fact.pieces)
    missing = set(after.missing) - {accounts.student(account) for account in unsorted if account}
    if gaps := [student for student in submitted if student in missing]:
        yield warning(f"Moodle says that these have submitted, but nothing of theirs is here: {some(gaps)}.")

    def has_newer(student: str) -> bool:
        theirs = [event.fact for event in after.standing(issued.assignment_of(student)).counted_or_held]
        is_timed = theirs and all(each.received for each in theirs) and submitted[student].received
        return bool(is_timed and receipts.is_after(submitted[student], theirs))

    if newer := list(filter(has_newer, submitted)):
        yield warning(f"Moodle has a later upload than is here, so download the zip again: {some(newer)}.")
