"""A sheet together with all that was issued of it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from generator.errors import InputError
from generator.exact.rational import ZERO
from generator.exercise import AnyExercise
from generator.options import Notation
from graders.copies import CopyFinder
from graders.keys import Slots
from kktsheets.course.directory import Directory, canonical
from kktsheets.course.folder import Sheet
from kktsheets.course.paper import Layout, PageCode
from kktsheets.course.roster import load_roster
from kktsheets.course.student import Student
from kktsheets.course.style import Style
from kktsheets.course.variant import Item, Task, Variant, maximum
from kktsheets.store import layouts
from kktsheets.store.issued import Issued
from kktsheets.store.matching import matched
from kktsheets.store.records import Records
from kktsheets.store.submission import Origin


@dataclass(frozen=True)
class IssuedSheet(Sheet):
    records: Records
    issued: Issued
    _issues: dict[int, Issued] = field(default_factory=dict)
    _slots: dict[int, Slots] = field(default_factory=dict)

    def by(self, author: str) -> "IssuedSheet":
        """The same, for decisions that bear this name."""
        other = copy(self)  # which, unlike `replace`, keeps what is cached
        vars(other)["records"] = self.records.by(author)
        return other

    @cached_property
    def style(self) -> Style:
        return replace(self.style_as_set, notation=self.notation(self.issued))

    def notation(self, issued: Issued) -> Notation:
        return replace(self.course.settings.conventions, numbers=tuple(issued.conventions.items()))

    @cached_property
    def items(self) -> Sequence[Item]:
        """New marks in the sheet's file count, as long as they belong to the exercise that was issued."""
        entries, requests = self.issued.exercises, self.settings.exercises
        pairs = zip(matched(entries, requests), requests, strict=True)
        today = {entry.id: request for entry, request in pairs if entry and entry.is_for(request)}
        return [entry.item(today.get(entry.id)) for entry in entries]

    @property
    def total(self) -> Fraction:
        return maximum(self.items)

    @property
    def attainable(self) -> Fraction:
        """With the bonus."""
        return sum((item.total for item in self.items), ZERO)

    @cached_property
    def todays_roster(self) -> Sequence[Student]:
        """Empty if it cannot be read."""
        with suppress(InputError):
            return load_roster(self.course)
        return ()

    @cached_property
    def directory(self) -> Directory:
        """Everyone who was issued a sheet, with today's name and address where the roster can be read."""
        today = {canonical(student.id): student for student in self.todays_roster}
        people = (
            replace(
                today.get(canonical(s)) or self.issued.person(s),
                id=s,
                team=self.issued.called(self.issued.teams.get(s, "")),
            )
            for s in self.issued.people
        )
        left = {student for student in self.issued.people if canonical(student) not in today}
        return Directory(people, self.issued.todays_ids, left)

    def assignment_for(self, who: str) -> str:
        return self.issued.assignment_of(self.directory.require(who))

    def members(self, assignment: str) -> tuple[Student, ...]:
        """Of one that nobody has now, those who had it."""
        if assignment in self.issued.versions:
            return (Student(assignment),)
        return tuple(self.directory.students[student] for student in self.issued.workers(assignment))

    def totals_of(self, student: str, only_final: bool = False) -> list[tuple[int, str, float | None, float | None]]:
        """As the journal has them, under all the ids that they have had."""
        return [row for each in self.issued.ids_of(student) for row in self.records.journal.marks_of(each, only_final)]

    def holder(self, assignment: str) -> Student:
        """A team is like one student with all their ids and names."""
        members = self.members(assignment)
        if not self.issued.is_team(assignment) or assignment in self.issued.versions:
            return members[0]
        ids, names, groups = zip(*((each.id, each.name, each.group) for each in members), strict=True)
        name, group = (", ".join(filter(None, texts)) for texts in (names, dict.fromkeys(groups)))
        return Student(", ".join(ids), name, group=group, team=self.issued.called(assignment))

    def issue(self, number: int) -> Issued:
        if number != self.issued.issue and number not in self._issues:
            self._issues[number] = Issued.load(self.records.issued_path(number))
        return self._issues.get(number, self.issued)

    def issues_of(self, assignment: str) -> list[int]:
        own = self.issued.stand_in(assignment)
        return [number for number in range(1, self.issued.issue + 1) if own in self.issue(number).codes]

    @cached_property
    def origins(self) -> dict[str, Origin]:
        """By their codes."""
        issues = map(self.issue, range(1, self.issued.issue + 1))
        return {code: Origin(each.issue, assignment) for each in issues for assignment, code in each.codes.items()}

    def latest(self, assignment: str) -> Origin:
        return Origin(self.issued.issue, self.issued.stand_in(assignment))

    def tasks(self, origin: Origin) -> list[Task]:
        issued = self.issue(origin.issue)
        items = self.items if issued is self.issued else [entry.item() for entry in issued.exercises]
        pairs = zip(items, issued.variant(origin.assignment), strict=True)
        return [Task(item, stored, self.notation(issued)) for item, stored in pairs]

    def variant(self, assignment: str) -> Variant:
        origin, members = self.latest(assignment), self.members(assignment)
        code = self.issued.codes[origin.assignment]
        return Variant(self.style, self.holder(assignment), self.tasks(origin), origin.issue, code, members)

    @cached_property
    def has_shared_answers(self) -> bool:
        """Whether an exercise that needs no tutor is the same for all."""
        slots = self.slots.by_exercise
        return any(item.request.has_own_data and not slots[n][0].is_by_hand for n, item in enumerate(self.items, 1))

    @cached_property
    def any_variant(self) -> Variant:
        return self.variant(next(iter(self.issued.assignments or self.issued.versions)))

    @cached_property
    def _layouts(self) -> Mapping[str, Layout]:
        return layouts.load(self.records)

    def layout(self, code: PageCode) -> Layout | None:
        return self._layouts.get(layouts.name_of(code))

    def is_telling(self, code: PageCode) -> bool:
        """Whether only one copy bears it. A version of an exam that has no copy's number may have been photocopied."""
        origin = self.origins.get(code.code)
        return bool(origin and (code.copy or origin.assignment not in self.issued.versions))

    def slots_of(self, issue: int) -> Slots:
        if issue not in self._slots:
            tasks = self.tasks(Origin(issue, next(iter(self.issue(issue).codes))))
            self._slots[issue] = Slots([task.exercise for task in tasks])
        return self._slots[issue]

    @property
    def slots(self) -> Slots:
        return self.slots_of(self.issued.issue)

    @cached_property
    def finder(self) -> Callable[[int], CopyFinder]:
        """Among the variants of an issue, with their exercises in today's places."""

        @lru_cache(maxsize=2000)
        def exercise(issue: int, assignment: str, position: int) -> AnyExercise:
            tasks = (task for n in (issue, self.issued.issue) for task in self.tasks(Origin(n, assignment)))
            return next(task for task in tasks if task.item.id == self.items[position].id).exercise

        return cache(lambda issue: CopyFinder(list(self.issue(issue).codes), partial(exercise, issue)))

    @cached_property
    def recorded_elsewhere(self) -> Mapping[str, str]:
        return self.records.journal.contents_elsewhere()

    def stored_path(self, stored: str) -> Path:
        return self.records.folder / stored
