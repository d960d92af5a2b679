"""When a hand-in was received, and whether it is a draft. An LMS or a form can tell; a file's date cannot."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from kktsheets.course.deadline import Deadline
from kktsheets.course.times import in_utc, is_day
from kktsheets.intake.class_table import Entry
from kktsheets.lms.accounts import Account, Accounts
from kktsheets.lms.worksheet import Participant
from kktsheets.store.facts import Amendment, Event, HandIn
from kktsheets.store.view import View

_DRAFT = "Moodle has it as a draft that was never submitted"
UNTOLD = "it may be late or a draft, as no worksheet tells of this upload; pass today's, or use --received"


def having(hand_in: HandIn, known: Amendment) -> HandIn:
    objection, why = (hand_in.objection, hand_in.why) if hand_in.objection else (known.objection, known.why)
    return replace(hand_in, objection=objection, why=why, received=known.received, is_said_late=known.is_said_late)


@dataclass(frozen=True)
class Receipts:
    view: View
    accounts: Accounts
    is_fresh: bool  # Moodle's worksheet came with this run
    told: datetime | None = None  # by the instructor
    is_outdated: bool = False  # an older one came, so the zip may be old too

    def stamped(self, hand_in: HandIn, row: Entry | None) -> HandIn:
        source, time_as_typed = hand_in.pieces[0].source, row.time_as_typed if row else ""
        fault = "cannot be read" if re.search(r"\d", time_as_typed) and not self.told else None
        deadline = self.view.deadline(hand_in.assignment or "")
        if source.clock == "form" and source.time:
            received = self._in_utc(datetime.fromisoformat(source.time))
            if not (fault := deadline.doubt(received, bool(time_as_typed) and is_day(time_as_typed))):
                return replace(hand_in, received=received)
        if fault and deadline.due and not hand_in.objection:
            why = f"it may be late, as its time `{time_as_typed:.50}` {fault}; write it like 2027-01-18 10:00"
            return replace(hand_in, objection="late", why=why)
        if not (account := self.accounts.uploader(source.name)):
            if row and not (self.told or hand_in.objection):
                return self._by_other_times(hand_in, row, deadline)
            return replace(hand_in, received=self.told)
        participant = self.participant(account)
        if participant and not self.is_outdated and self._tells_of(hand_in, account, participant):
            return having(hand_in, self.known(0, participant))
        is_past = hand_in.assignment and deadline.due and deadline.due < datetime.now(UTC)
        is_in_doubt = account.lms == "moodle" and (is_past or (participant and (self.is_fresh or self.is_outdated)))
        if is_in_doubt and not (self.told or hand_in.objection):
            return replace(hand_in, objection="late", why=UNTOLD)
        return replace(hand_in, received=self.told, is_said_late=account.is_late)

    def _by_other_times(self, hand_in: HandIn, row: Entry, deadline: Deadline) -> HandIn:
        for heading, time in reversed(row.other_times):
            moment = self._in_utc(datetime.fromisoformat(time))
            # One far in the future is something else, such as a day of birth without its century.
            if deadline.is_missed(moment, said_late=False) and not deadline.doubt(moment, is_day=False):
                why = f"it may be late, by its column `{heading:.50}`; call that `received`, or use --received"
                return replace(hand_in, objection="late", why=why)
        return hand_in

    def _tells_of(self, hand_in: HandIn, account: Account, participant: Participant) -> bool:
        """An older worksheet has the upload before this one, or none."""
        theirs = [event.fact for event in self.uploads(hand_in.assignment or "").get(account.number, ())]
        if participant.state != "submitted" or not participant.received:
            return participant.state != "none" and (self.is_fresh or participant.state == "draft" or not theirs)
        before = (event.fact for each in hand_in.contents for event, _ in self.view.sources.get(each, ()))
        return any(each.why != UNTOLD for each in before) or self.is_after(participant, theirs)

    def is_after(self, participant: Participant, hand_ins: Iterable[HandIn]) -> bool:
        time = participant.received and self._in_utc(participant.received)
        return not time or all(each.received < time for each in hand_ins if each.received)

    def known(self, number: int, participant: Participant) -> Amendment:
        if participant.state == "draft":
            return Amendment(number, "draft", _DRAFT)
        received = participant.received if participant.state == "submitted" else None
        return Amendment(number, received=received and self._in_utc(received), is_said_late=participant.is_late)

    def _in_utc(self, moment: datetime) -> datetime:
        return in_utc(moment, self.view.sheet.course.settings.timezone)

    @cached_property
    def _by_student(self) -> dict[str | None, Participant]:
        return {each.student: each for each in self.accounts.participants.values()}

    def participant(self, account: Account | None) -> Participant | None:
        if not account or account.lms != "moodle":
            return None
        if (members := self.accounts.members(account)) is not None:
            return self._by_student.get(members[0]) if members and self.accounts.has_groups else None
        return self.accounts.participants.get(account.number)

    def uploads(self, assignment: str) -> dict[str, list[Event[HandIn]]]:
        """The hand-ins from Moodle in the order of the records, by their uploaders."""
        standing, found = self.view.standing(assignment), dict[str, list[Event[HandIn]]]()
        for event in sorted((*standing.counted, *standing.aside), key=lambda event: event.number):
            for uploader in self.uploaders(event.fact):
                found.setdefault(uploader, []).append(event)
        return found

    def uploaders(self, hand_in: HandIn) -> dict[str, Account]:
        """Moodle's, by their numbers, which outlast a change of name."""
        accounts = (self.accounts.uploader(piece.source.name) for piece in hand_in.pieces)
        return {each.number: each for each in accounts if each and each.lms == "moodle"}
