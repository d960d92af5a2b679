"""Where one assignment stands: its hand-ins, replayed in order. Each one counts, or waits for a tutor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from graders.answer_file import Doubt
from graders.verdict import Basis
from kktsheets.store.facts import Decided, Event, Fact, HandIn, Release, Ruling, of_kind
from kktsheets.store.history import updated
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

    @property
    def is_simulated(self) -> bool:
        return any(event.fact.is_simulated for event in (*self.counted, *(each.event for each in self.held)))

    @property
    def last_hand_in(self) -> int | None:
        return max((event.number for event in (*self.counted, *self.aside)), default=None)

    @property
    def unsure(self) -> Event[HandIn] | None:
        """The hand-in that counts, if it is not known which issue it answers."""
        return next((event for event in self.counted[-1:] if event.fact.is_unsure), None)


def standing_of(sheet: IssuedSheet, events: Sequence[Event[Fact]], released_after: int | None) -> Standing:
    """`events` are the assignment's own, without those that are withdrawn."""
    ruled = {event.fact.on for event in of_kind(Ruling, events)}
    history, counted, held = list[Submission](), list[Event[HandIn]](), list[Held]()
    hand_ins = of_kind(HandIn, events)
    for event in (event for event in hand_ins if event.number not in ruled):
        if reason := _held_for(event, history, released_after):
            held.append(Held(event, reason))
            continue
        counted.append(event)
        history += filter(None, [applied(sheet, history, event.fact)])
    latest = max((event.batch or event.number for event in counted), default=0)
    held = [each for each in held if each.reason not in _MENDED_BY_THE_NEXT or (each.event.batch or 0) > latest]
    aside = [event for event in hand_ins if event not in counted]
    return Standing(history, counted, held, aside, of_kind(Decided, events))


def _held_for(event: Event[HandIn], history: Sequence[Submission], released_after: int | None) -> Basis | None:
    hand_in = event.fact
    if hand_in.is_accepted or hand_in.is_whole:
        return None
    if hand_in.objection:
        return hand_in.objection
    if released_after is not None and event.number > released_after:
        return "released"
    return "earlier-issue" if history and hand_in.issue < history[-1].origin.issue else None


def released_after(releases: Sequence[Event[Release]], assignment: str) -> int | None:
    mine = (event.fact.after for event in releases if event.fact.to is None or assignment in event.fact.to)
    return min(mine, default=None)


def applied(sheet: IssuedSheet, history: Sequence[Submission], hand_in: HandIn) -> Submission | None:
    """What counts after it; None if that is what counted before."""
    if hand_in.is_whole:
        file = hand_in.pieces[0].file
        return Submission(hand_in.origin, tuple(piece.source for piece in hand_in.pieces), file.answers, file.doubts)
    if history and history[-1].origin != hand_in.origin:
        history = [*history[:-1], _carried(sheet, history[-1], hand_in.origin)]
    return updated(history, hand_in.pieces, sheet.slots_of(hand_in.issue), hand_in.origin, hand_in.insists)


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
