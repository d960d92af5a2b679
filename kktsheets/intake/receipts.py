"""When a hand-in was received, and whether it is a draft. An LMS or a form can tell; a file's date cannot."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from kktsheets.course.times import in_utc
from kktsheets.lms.accounts import Account, Accounts
from kktsheets.lms.worksheet import Participant
from kktsheets.store.facts import Amendment, Event, HandIn
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, some, warning

_DRAFT = "Moodle has it as a draft that was never submitted"
_WITHDRAWN = "Moodle no longer has it as submitted"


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
        participant = self._participant(account)
        # An older worksheet speaks of the hand-in before this one, if there is such.
        if not participant or not (
            self.is_fresh or participant.state == "draft" or not self._from_moodle(hand_in.assignment or "")
        ):
            return replace(hand_in, received=self.told, is_said_late=account.is_late)
        known = self._known(0, participant)
        objection, why = (hand_in.objection, hand_in.why) if hand_in.objection else (known.objection, known.why)
        return replace(hand_in, objection=objection, why=why, received=known.received, is_said_late=known.is_said_late)

    def amendments(self) -> Iterator[Amendment]:
        """For the hand-ins in the records that came without a worksheet, as drafts, or from someone anonymous."""
        for assignment in self.view.graded if self.is_fresh else ():
            for event, account in self._from_moodle(assignment)[-1:]:
                hand_in, participant = event.fact, self._participant(account)
                if not participant or hand_in.is_accepted or hand_in.objection not in (None, "draft"):
                    continue
                known = replace(self._known(event.number, participant), assignment=assignment)
                if participant.student and self.view.sheet.issued.assignment_of(participant.student) != assignment:
                    yield replace(
                        known, objection="identity", why=f"Moodle says that {participant.student} uploaded it"
                    )
                elif hand_in.received and participant.state == "none" and self._is_up_to_date:
                    yield replace(known, objection="draft", why=_WITHDRAWN)
                elif self._adds_to(hand_in, known, participant):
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
