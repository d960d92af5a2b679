"""A sheet's records at one moment."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import TypeVar

from kktsheets.course.deadline import Deadline
from kktsheets.store.extensions import granted
from kktsheets.store.facts import Event, Excuse, Fact, HandIn, Listed, Query, Release, Reply, Ruling, of_kind
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.standing import Standing, amended, standing_of
from kktsheets.store.submission import Source

T = TypeVar("T")


class View:
    def __init__(self, sheet: IssuedSheet, about: str | None = None) -> None:
        """With `about`, it knows only of that assignment, and is as quick in a large class as in a small one."""
        self.sheet, self.events = sheet, sheet.records.journal.events(about)
        self.last = max((event.number for event in self.events), default=0)
        self._about: dict[str | None, list[Event[Fact]]] = defaultdict(list)
        for event in self.events:
            if not event.is_withdrawn:
                self._about[event.fact.assignment].append(event)
        self._standings: dict[str, Standing] = {}

    def standing(self, assignment: str) -> Standing:
        if assignment not in self._standings:
            standing = self.replayed(assignment, self.about(assignment))
            copies = {code.booklet for code in standing.codes if code.copy}
            is_followed = any(s.stored in self._before_loose for each in standing.history[-1:] for s in each.sources)
            awaits_page = is_followed or not copies.isdisjoint(self._unsorted) or self._may_lack_text(standing)
            self._standings[assignment] = replace(standing, awaits_page=awaits_page)
        return self._standings[assignment]

    def replayed(self, assignment: str, events: Sequence[Event[Fact]]) -> Standing:
        """Where they would stand with these events as their own."""
        releases, deadline = self._telling(assignment), self.deadline(assignment)
        return standing_of(self.sheet, events, releases, deadline, self.is_exposed(assignment))

    @cached_property
    def _extensions(self) -> Mapping[str, datetime]:
        return granted(self.sheet.issued, self.events)

    def deadline(self, assignment: str) -> Deadline:
        return self.deadline_of(self.sheet.issued.workers(assignment))

    def deadline_of(self, students: Iterable[str]) -> Deadline:
        """If they work together."""
        until = max(filter(None, map(self._extensions.get, students)), default=None)
        return self.sheet.deadline.extended(until) if until else self.sheet.deadline

    @cached_property
    def _unsorted(self) -> set[tuple[str, int]]:
        """The copies of which a page has no student yet."""
        return {code.booklet for event in self.unowned for piece in event.fact.pieces for code in piece.source.codes}

    @cached_property
    def _before_loose(self) -> set[str]:
        """The pages right behind which one without a code came, that has no student yet."""
        pages = (piece.source.page for event in self.unowned for piece in event.fact.pieces)
        return {page.between[0] for page in pages if page and not page.codes and page.between[0]}

    @cached_property
    def _has_loose_text(self) -> bool:
        """A photo or the like has no owner, and could be anyone's proof."""
        pieces = (piece for event in self.unowned for piece in event.fact.pieces)
        return any(piece.unread and not (piece.source.codes or piece.source.row) for piece in pieces)

    def _may_lack_text(self, standing: Standing) -> bool:
        if not (standing.history and self._has_loose_text):
            return False
        last = standing.history[-1]
        written = self.sheet.slots_of(last.origin.issue).by_hand
        return any(key not in last.answers and key not in last.doubts for key in written)

    @cached_property
    def releases(self) -> list[Event[Release]]:
        return of_kind(Release, self._about[None])

    def is_released(self, assignment: str) -> bool:
        """Whether they may see their feedback."""
        if not self.released(assignment) or any(map(self.is_still_working, self._lenders.get(assignment, ()))):
            return False
        return not self.is_still_working(assignment) or not self.standing(assignment).is_spared

    @cached_property
    def _lenders(self) -> Mapping[str, list[str]]:
        """Of each that has answered another's sheet, whose that is. It matters only once feedback is out."""
        found, issued = defaultdict(list), self.sheet.issued
        for assignment, variant in self.sheet.records.journal.borrowed() if self.releases else ():
            if issued.members(variant):
                found[assignment].append(variant)
        return found

    def is_exposed(self, assignment: str) -> bool:
        """Whether others' feedback has answers to their sheet."""
        return self.sheet.has_shared_answers or any(assignment in each for each in self._lenders.values())

    def about(self, assignment: str) -> Sequence[Event[Fact]]:
        """Without those that are withdrawn."""
        return self._about.get(assignment, ())

    def queries(self, assignment: str) -> list[tuple[Event[Query], Event[Reply] | None]]:
        replies = {event.fact.on: event for event in of_kind(Reply, self.about(assignment))}
        return [(event, replies.get(event.number)) for event in of_kind(Query, self.about(assignment))]

    def released(self, assignment: str) -> list[Release]:
        return [event.fact for event in self.releases if event.fact.to is None or assignment in event.fact.to]

    def _telling(self, assignment: str) -> list[Release]:
        """Their own releases, and those to others where that feedback has their answers too."""
        own = self.released(assignment)
        others = [e for e in self.releases if e.fact not in own and self.is_exposed(assignment)]
        hand_ins = amended(self.about(assignment)) if others else []

        def came_before(release: Event[Release]) -> bool:
            """As another group's zip does that is graded later."""
            times = [each.fact.received for each in hand_ins if each.number > release.fact.after]
            return bool(times) and all(time and time <= release.moment for time in times)

        return [*own, *(each.fact for each in others if not came_before(each))]

    def is_still_working(self, assignment: str) -> bool:
        """On an extension that has not run out."""
        deadline = self.deadline(assignment)
        return deadline.is_extended and bool(deadline.due and deadline.due > datetime.now(UTC))

    def lists(self, lms: str | None = None) -> list[Listed]:
        return [event.fact for event in of_kind(Listed, self._about[None]) if lms in (None, event.fact.lms)]

    @cached_property
    def absent(self) -> set[str]:
        """Those on the roster who take no part in the LMS's assignment, such as teachers."""
        last = next((each.absent for each in reversed(self.lists()) if each.absent is not None), ())
        return set(map(self.sheet.issued.bearer, last))

    @cached_property
    def excused(self) -> dict[str, str]:
        """Each with the reason."""
        excuses = (event.fact for event in of_kind(Excuse, self._about[None]))
        return {self.sheet.issued.bearer(student): each.reason for each in excuses for student in each.students}

    @cached_property
    def hand_ins(self) -> list[Event[HandIn]]:
        return amended([event for event in self.events if not event.is_withdrawn])

    @cached_property
    def withdrawn(self) -> Mapping[str | None, list[Event[HandIn]]]:
        """The hand-ins that are, by assignment."""
        found = defaultdict(list)
        for event in (event for event in of_kind(HandIn, self.events) if event.is_withdrawn):
            found[event.fact.assignment].append(event)
        return found

    @cached_property
    def sources(self) -> Mapping[str, list[tuple[Event[HandIn], Source]]]:
        """By their content."""
        found = defaultdict(list)
        for event in self.hand_ins:
            for piece in event.fact.pieces:
                found[piece.source.content].append((event, piece.source))
        return found

    @cached_property
    def unowned(self) -> list[Event[HandIn]]:
        ruled = {event.fact.on for event in of_kind(Ruling, self._about[None])}
        return [event for event in amended(self._about[None]) if event.number not in ruled]

    @cached_property
    def graded(self) -> list[str]:
        """The assignments that have marks, if only provisional ones."""

        def has_marks(standing: Standing) -> bool:
            return bool(standing.history or standing.held or any(not each.fact.on for each in standing.decisions))

        return [
            each for each in self.sheet.issued.assignments if each in self._about and has_marks(self.standing(each))
        ]

    @property
    def missing(self) -> list[str]:
        graded, issued = set(self.graded), self.sheet.issued
        return [
            student
            for student in issued.roster
            if issued.assignment_of(student) not in graded
            and student not in self.absent
            and student not in self.excused
        ]

    def by_student(self, by_assignment: Mapping[str, T]) -> dict[str, T]:
        issued = self.sheet.issued
        return {s: by_assignment[a] for s in issued.people if (a := issued.assignment_of(s)) in by_assignment}

    def by_assignment(self, by_student: Mapping[str, T]) -> dict[str, T]:
        return {self.sheet.issued.assignment_of(student): each for student, each in by_student.items()}

    @property
    def not_graded(self) -> dict[str, str]:
        """The files of unknown owner, each with the reason."""
        sources = [(event, piece.source) for event in self.unowned for piece in event.fact.pieces]
        found: dict[str, str] = {}
        for event, source in sources:
            names: Sequence[str] = str(source), f"{source.folder}/{source}", f"{source} (event {event.number})"
            found[next((name for name in names if name not in found and name[0] != "/"), names[-1])] = event.fact.why
        return found
