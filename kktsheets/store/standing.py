"""Where one assignment stands: its hand-ins, replayed in order. Each one counts, or waits for a tutor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from math import inf

from generator.exact.rational import ONE
from graders.answer_file import Doubt
from graders.verdict import Basis
from kktsheets.course.deadline import Deadline
from kktsheets.course.paper import PageCode
from kktsheets.store.facts import Amendment, Decided, Event, Fact, HandIn, Release, Ruling, Shown, of_kind
from kktsheets.store.history import updated, with_addenda
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.submission import Origin, Submission

_MENDED_BY_THE_NEXT = ("other-sheet", "draft")


@dataclass(frozen=True)
class Held:
    event: Event[HandIn]
    reason: Basis


@dataclass(frozen=True)
class Standing:
    history: Sequence[Submission]  # the last one counts
    counted: Sequence[Event[HandIn]]
    held: Sequence[Held]
    aside: Sequence[Event[HandIn]]  # all that do not count, also those that wait no longer
    decisions: Sequence[Event[Decided]]
    deadline: Deadline
    share: Fraction  # of the marks, after a deduction for lateness
    is_closed: bool  # answers are out, so whatever they hand in now waits for a tutor
    is_spared: bool  # they have more time, and their own answers are not out
    awaits_page: bool = False  # one that may be theirs has no student yet

    @property
    def codes(self) -> list[PageCode]:
        """Of the pages that count."""
        return [code for each in self.history[-1:] for source in each.sources for code in source.codes]

    @property
    def counted_or_held(self) -> list[Event[HandIn]]:
        return [*self.counted, *(each.event for each in self.held)]

    @property
    def is_simulated(self) -> bool:
        return any(event.fact.is_simulated for event in self.counted_or_held)

    @property
    def last_hand_in(self) -> int | None:
        return max((event.number for event in (*self.counted, *self.aside)), default=None)

    @property
    def unsure(self) -> Event[HandIn] | None:
        """The hand-in that counts, if it is not known which issue it answers."""
        return next((event for event in self.counted[-1:] if event.fact.is_unsure), None)


def standing_of(
    sheet: IssuedSheet, events: Sequence[Event[Fact]], releases: Sequence[Release], deadline: Deadline, is_exposed: bool
) -> Standing:
    """`events` are the assignment's own, but for withdrawn ones. If `is_exposed`, others have seen its answers."""
    ruled = {event.fact.on for event in of_kind(Ruling, events)}
    releases = [*releases, *(Release(event.number, has_solutions=True) for event in of_kind(Shown, events))]
    history, counted, held, share = list[Submission](), list[Event[HandIn]](), list[Held](), ONE
    hand_ins = amended(events)
    may_go_on = deadline.is_extended and not is_exposed
    for event in _in_order([event for event in hand_ins if event.number not in ruled], deadline):
        worth = _worth(event.fact, deadline)
        # A deduction must not cost what was handed in on time, unless a tutor says so.
        is_late = worth is None or (worth < share and bool(history) and not event.fact.is_valued)
        # Without a time it may be later still than the late one before it.
        is_late |= event.fact.is_untimed and (share < ONE or any(each.reason == "late" for each in held))
        has_time = may_go_on and not deadline.is_missed(event.fact.received, event.fact.is_said_late)
        if reason := _held_for(event, counted, _seen_after(releases, counted, has_time), is_late):
            held.append(Held(event, reason))
            continue
        is_older = event.fact.had_no_owner or any(
            _came_before(event, each) or _may_precede(event, each) for each in counted
        )
        counted.append(event)
        if new := applied(sheet, history, event.fact, is_older):
            history, share = [*history, new], ONE if worth is None else worth
    latest = max((event.batch or event.number for event in counted), default=0)
    held = [each for each in held if each.reason not in _MENDED_BY_THE_NEXT or (each.event.batch or 0) > latest]
    aside = [event for event in hand_ins if event not in counted]
    is_closed = _seen_after(releases, counted, may_go_on) is not None
    is_spared = _seen_after(releases, counted, deadline.is_extended) is None
    return Standing(history, counted, held, aside, of_kind(Decided, events), deadline, share, is_closed, is_spared)


def amended(events: Sequence[Event[Fact]]) -> list[Event[HandIn]]:
    """The hand-ins, with what has become known of them since."""
    known = {event.fact.on: event.fact for event in of_kind(Amendment, events)}

    def with_news(hand_in: HandIn, new: Amendment) -> HandIn:
        return replace(
            hand_in, objection=new.objection, why=new.why, received=new.received, is_said_late=new.is_said_late
        )

    hand_ins = of_kind(HandIn, events)
    return [replace(e, fact=with_news(e.fact, known[e.number])) if e.number in known else e for e in hand_ins]


def _came_before(event: Event[HandIn], other: Event[HandIn]) -> bool:
    """By the times that were stated, or else by when the records first had them."""
    mine, theirs = event.fact.received, other.fact.received
    if mine and theirs and mine != theirs:
        return mine < theirs
    return (event.fact.first_seen or event.number) < (other.fact.first_seen or other.number)


def _may_precede(event: Event[HandIn], other: Event[HandIn]) -> bool:
    """Where only one has a stated time. The other had come by its files' last date, or by when it was recorded.

    An LMS's zips do not compare so: the later download has the later file, whatever its dates.
    """

    def at_latest(each: Event[HandIn]) -> float:
        if each.fact.received:
            return each.fact.received.timestamp()
        return min(_seconds(each.time), max(_seconds(piece.source.time) for piece in each.fact.pieces))

    are_zips = all(piece.source.clock == "zip" for piece in (*event.fact.pieces, *other.fact.pieces))
    is_one_timed = bool(event.fact.received) != bool(other.fact.received)
    return is_one_timed and not are_zips and at_latest(event) < at_latest(other)


def _seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp() if time else inf


def _in_order(hand_ins: Sequence[Event[HandIn]], deadline: Deadline) -> list[Event[HandIn]]:
    """As recorded; but what came earlier and is worth more goes first, so that the later one waits for a tutor."""

    def outranks(event: Event[HandIn], other: Event[HandIn]) -> bool:
        is_ruled = event.fact.is_valued or other.fact.is_valued
        is_worth_more = (_worth(event.fact, deadline) or 0) > (_worth(other.fact, deadline) or 0)
        return is_worth_more and _came_before(event, other) and not is_ruled

    ordered: list[Event[HandIn]] = []
    for event in hand_ins:
        ordered.insert(next((n for n, each in enumerate(ordered) if outranks(event, each)), len(ordered)), event)
    return ordered


def _worth(hand_in: HandIn, deadline: Deadline) -> Fraction | None:
    if hand_in.is_valued:
        is_excused = hand_in.was_late and not deadline.is_missed(hand_in.received, hand_in.is_said_late)
        return ONE if hand_in.share is None or is_excused else hand_in.share
    return deadline.worth(hand_in.received, hand_in.is_said_late)


def _held_for(
    event: Event[HandIn], counted: Sequence[Event[HandIn]], released_after: int | None, is_late: bool
) -> Basis | None:
    hand_in = event.fact
    if hand_in.is_valued or hand_in.is_whole:
        return None
    if hand_in.objection:
        return hand_in.objection
    if released_after is not None and (hand_in.first_seen or event.number) > released_after:
        return "released"
    issues = [each.fact.issue for each in counted if not (each.fact.is_of_any_issue or each.fact.is_unsure)]
    if issues and hand_in.issue < issues[-1] and not hand_in.is_accepted:
        return "earlier-issue"
    return "late" if is_late else None


def _seen_after(releases: Sequence[Release], counted: Sequence[Event[HandIn]], has_time: bool) -> int | None:
    """The event after which they may have seen answers. Who has more time and has not handed in has had no feedback."""
    first = min((event.number for event in counted), default=inf)
    return min(
        (each.after for each in releases if each.has_solutions or not has_time or first <= each.after), default=None
    )


def applied(
    sheet: IssuedSheet, history: Sequence[Submission], hand_in: HandIn, is_older: bool = False
) -> Submission | None:
    """What counts after it; None if that is what counted before."""
    if hand_in.is_whole:
        file = hand_in.pieces[0].file
        return Submission(hand_in.origin, tuple(piece.source for piece in hand_in.pieces), file.answers, file.doubts)
    slots, origin = sheet.slots_of(hand_in.issue), hand_in.origin
    if not history or history[-1].origin == origin:
        new = updated(history, hand_in, slots, is_older)
        # Teammates may each hand in their own share of the work.
        is_shared = history and sheet.issued.is_team(origin.assignment) and not _is_all(history, hand_in)
        return with_addenda(history[-1], new, slots) if new and is_shared else new
    carried = _carried(sheet, history[-1], origin)
    new = updated([*history[:-1], carried], hand_in, slots, is_older)
    # After a reissue, a student may well hand in only what is new.
    return new and (new if _is_all(history, hand_in) else with_addenda(carried, new, slots))


def _is_all(history: Sequence[Submission], hand_in: HandIn) -> bool:
    """It is no addendum: the portal has shown all that it replaces, or it is to count again as it once did."""
    earlier, new = [source for each in history for source in each.sources], [p.source for p in hand_in.pieces]
    is_shown = all(source.clock == "portal" for source in (*earlier, *new))
    return hand_in.insists and (is_shown or hand_in.contents <= {source.content for source in earlier})


def _carried(sheet: IssuedSheet, submission: Submission, to: Origin) -> Submission:
    """Under the keys of another variant. Only the answers to the very same exercise are still answers."""
    before = {task.item.id: (number, task) for number, task in enumerate(sheet.tasks(submission.origin), 1)}
    answers, doubts = {}, {}
    for number, task in enumerate(sheet.tasks(to), 1):
        was, old = before.get(task.item.id, (0, None))
        for key, old_key in ((f"{number}.{name}", f"{was}.{name}") for name in task.item.marks):
            if not (old and (old.stored, old.notation) == (task.stored, task.notation)):
                doubts[key] = Doubt("reissued")
            elif old_key in submission.doubts:
                doubts[key] = submission.doubts[old_key]
            elif old_key in submission.answers:
                answers[key] = submission.answers[old_key]
    return replace(submission, origin=to, answers=answers, doubts=doubts)
