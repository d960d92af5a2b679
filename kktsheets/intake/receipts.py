"""When a hand-in was received, and whether it is a draft. An LMS or a form can tell; a file's date cannot."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from kktsheets.course.times import in_utc
from kktsheets.lms.accounts import Account, Accounts
from kktsheets.lms.worksheet import Participant
from kktsheets.store.facts import Amendment, Event, Fact, HandIn, Ruling
from kktsheets.store.submission import Piece
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, some, warning

_DRAFT = "Moodle has it as a draft that was never submitted"
_WITHDRAWN = "Moodle no longer has it as submitted"
_UNTOLD = "it may be late or a draft, as the worksheet does not tell of this upload; pass today's"


def _is_open(hand_in: HandIn) -> bool:
    """Nothing speaks against it that a worksheet could not clear."""
    return hand_in.objection in (None, "draft") or hand_in.why == _UNTOLD


def _having(hand_in: HandIn, known: Amendment) -> HandIn:
    objection, why = (hand_in.objection, hand_in.why) if hand_in.objection else (known.objection, known.why)
    return replace(hand_in, objection=objection, why=why, received=known.received, is_said_late=known.is_said_late)


@dataclass(frozen=True)
class Receipts:
    view: View
    accounts: Accounts
    is_fresh: bool  # Moodle's worksheet came with this run
    told: datetime | None = None  # by the instructor

    def stamped(self, hand_in: HandIn, time_as_typed: str = "") -> HandIn:
        source = hand_in.pieces[0].source
        if source.clock == "form" and source.time:
            return replace(hand_in, received=self._in_utc(datetime.fromisoformat(source.time)))
        if re.search(r"\d", time_as_typed) and self.view.sheet.deadline.due and not (self.told or hand_in.objection):
            why = f"it may be late, as its time `{time_as_typed:.50}` cannot be read; write it like 2027-01-18 10:00"
            return replace(hand_in, objection="late", why=why)
        if not (account := self.accounts.uploader(source.name)):
            return replace(hand_in, received=self.told)
        if not (participant := self._participant(account)):
            return replace(hand_in, received=self.told, is_said_late=account.is_late)
        if self._tells_of(hand_in, account, participant):
            return _having(hand_in, self._known(0, participant))
        is_in_doubt = not (self.told or hand_in.objection) and (self.is_fresh or self._is_past(hand_in))
        return replace(hand_in, objection="late", why=_UNTOLD) if is_in_doubt else replace(hand_in, received=self.told)

    def _tells_of(self, hand_in: HandIn, account: Account, participant: Participant) -> bool:
        """An older worksheet has the upload before this one, or none."""
        if participant.state == "none":
            return False
        theirs = [
            event.fact for event, each in self._from_moodle(hand_in.assignment or "") if each.number == account.number
        ]
        is_known = any(
            event.fact.why != _UNTOLD for content in hand_in.contents for event, _ in self.view.sources.get(content, ())
        )
        if not participant.received or participant.state != "submitted":
            return self.is_fresh or participant.state == "draft" or not theirs
        return is_known or self._is_after(participant, theirs)

    def _is_after(self, participant: Participant, hand_ins: Iterable[HandIn]) -> bool:
        time = participant.received and self._in_utc(participant.received)
        return not time or all(each.received < time for each in hand_ins if each.received)

    def _is_past(self, hand_in: HandIn) -> bool:
        due = self.view.deadline(hand_in.assignment).due if hand_in.assignment else None
        return bool(due and due < datetime.now(UTC))

    def news(self) -> Iterator[Fact]:
        """Of the hand-ins in the records that came without their worksheet, as drafts, or from someone anonymous."""
        for assignment in self.view.graded if self.is_fresh else ():
            events, standing = self._from_moodle(assignment), self.view.standing(assignment)
            for event, account in {account.number: (event, account) for event, account in events}.values():
                if event in standing.counted_or_held and len(parts := self._parted(event.fact)) > 1:
                    yield Ruling(event.number, "the worksheet tells its files apart", assignment=assignment)
                    yield from (replace(each, first_seen=each.first_seen or event.number) for each in parts)
                else:
                    theirs = [each.fact for each, other in events if other.number == account.number]
                    yield from self._amendment(event, account, theirs)

    def _parted(self, hand_in: HandIn) -> list[HandIn]:
        """Teammates' uploads were recorded as one while nothing was known of their times."""
        groups: dict[Amendment, list[Piece]] = defaultdict(list)
        for piece in hand_in.pieces if hand_in.is_untimed and _is_open(hand_in) else ():
            account = self.accounts.uploader(piece.source.name)
            participant = account and self._participant(account)
            groups[self._known(0, participant) if participant else Amendment(0, hand_in.objection, hand_in.why)].append(
                piece
            )
        parts = (_having(replace(hand_in, objection=None, pieces=tuple(own)), known) for known, own in groups.items())
        return sorted(parts, key=lambda each: each.received.timestamp() if each.received else 0)

    def _amendment(self, event: Event[HandIn], account: Account, theirs: Sequence[HandIn]) -> Iterator[Amendment]:
        hand_in, participant = event.fact, self._participant(account)
        if not participant or hand_in.is_accepted or not _is_open(hand_in):
            return
        known = replace(self._known(event.number, participant), assignment=hand_in.assignment)
        if participant.student and self.view.sheet.issued.assignment_of(participant.student) != hand_in.assignment:
            yield replace(known, objection="identity", why=f"Moodle says that {participant.student} uploaded it")
        elif hand_in.received and participant.state == "none" and self._is_up_to_date:
            yield replace(known, objection="draft", why=_WITHDRAWN)
        elif self._adds_to(hand_in, known, participant) and (hand_in.received or self._is_after(participant, theirs)):
            yield known

    @cached_property
    def _is_up_to_date(self) -> bool:
        """A worksheet from before the hand-ins has hardly any."""
        return 2 * sum(each.state == "submitted" for each in self.accounts.participants.values()) >= len(
            self.view.graded
        )

    def _adds_to(self, hand_in: HandIn, known: Amendment, participant: Participant) -> bool:
        was = hand_in.objection, hand_in.received, hand_in.is_said_late
        is_open = hand_in.objection == "draft" or not (hand_in.received or hand_in.is_said_late)
        return (
            is_open
            and participant.state in ("draft", "submitted")
            and was != (known.objection, known.received, known.is_said_late)
        )

    def on_gaps(self, after: View) -> Iterator[Notice]:
        """Who has handed in by the worksheet, and yet has nothing here."""
        missing = set(after.missing) if self.is_fresh and after.hand_ins else set()
        unsorted = (self.accounts.uploader(p.source.name) for event in after.unowned for p in event.fact.pieces)
        missing -= {self.accounts.student(account) for account in unsorted if account}
        participants = self.accounts.participants.values()
        if gaps := [
            each.student
            for each in participants
            if each.state == "submitted" and each.student in missing and each.student
        ]:
            yield warning(f"Moodle says that these have submitted, but nothing of theirs is here: {some(gaps)}.")
        if newer := [
            each.student for each in participants if self.is_fresh and each.student and self._has_newer(after, each)
        ]:
            yield warning(f"Moodle has a later upload than is here, so download the zip again: {some(newer)}.")

    def _has_newer(self, after: View, participant: Participant) -> bool:
        standing = after.standing(after.sheet.issued.assignment_of(participant.student or ""))
        theirs = [event.fact for event in (*standing.counted, *standing.aside)]
        is_timed = theirs and all(each.received for each in theirs) and participant.received
        return bool(is_timed and participant.state == "submitted" and self._is_after(participant, theirs))

    def _known(self, number: int, participant: Participant) -> Amendment:
        if participant.state == "draft":
            return Amendment(number, "draft", _DRAFT)
        received = participant.received if participant.state == "submitted" else None
        return Amendment(number, received=received and self._in_utc(received), is_said_late=participant.is_late)

    def _in_utc(self, moment: datetime) -> datetime:
        return in_utc(moment, self.view.sheet.course.settings.timezone)

    @cached_property
    def _by_student(self) -> dict[str | None, Participant]:
        return {each.student: each for each in self.accounts.participants.values()}

    def _participant(self, account: Account) -> Participant | None:
        if account.lms != "moodle":
            return None
        if (members := self.accounts.members(account)) is not None:
            return self._by_student.get(members[0]) if members and self.accounts.has_groups else None
        return self.accounts.participants.get(account.number)

    def _from_moodle(self, assignment: str) -> list[tuple[Event[HandIn], Account]]:
        standing = self.view.standing(assignment)
        events = sorted((*standing.counted, *standing.aside), key=lambda event: event.number)
        found = ((event, self.accounts.uploader(event.fact.pieces[0].source.name)) for event in events)
        return [(event, account) for event, account in found if account and account.lms == "moodle"]
