"""One student's exercises, or one team's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from generator.exact.rational import ZERO
from generator.exercise import AnyExercise
from generator.marks import Split, split
from generator.options import Notation, Request
from generator.render.writer import Target, Writer
from generator.values import Json
from generator.variants import from_json
from kktsheets.course.student import Student
from kktsheets.course.style import Style


@dataclass(frozen=True)
class Item:
    """An exercise's place on a sheet, which is the same for all students."""

    id: str
    request: Request
    marks: Split

    @property
    def total(self) -> Fraction:
        return sum(self.marks.values(), ZERO)


def maximum(items: Iterable[Item]) -> Fraction:
    return sum((item.total for item in items if not item.request.bonus), ZERO)


def rescaled(earlier: Item, today: Item) -> Item:
    """An exercise as it was before a reissue, worth what its place is worth today."""
    old, new = earlier.request, today.request
    if old.as_issued == new.as_issued:
        return today
    request = old.corrected_by(new)
    if list(earlier.marks) == list(today.marks):
        return replace(today, request=request)
    marks = earlier.marks if earlier.total == today.total else split(today.total, earlier.marks)
    return replace(earlier, request=request, marks=marks)


@dataclass(frozen=True)
class Task:
    """An item with one student's data."""

    item: Item
    stored: Json
    notation: Notation

    @cached_property
    def exercise(self) -> AnyExercise:
        return from_json(self.stored, self.notation, self.item.marks, self.item.request)

    def __getstate__(self) -> dict[str, object]:
        """A worker restores the exercise itself."""
        return {name: value for name, value in vars(self).items() if name != "exercise"}


@dataclass(frozen=True)
class Variant:
    """All that a worker needs to make its documents."""

    style: Style
    student: Student
    tasks: Sequence[Task]
    issue: int = 1
    code: str = ""
    members: Sequence[Student] = ()

    @property
    def exercises(self) -> list[AnyExercise]:
        return [task.exercise for task in self.tasks]

    @property
    def total(self) -> Fraction:
        return maximum(task.item for task in self.tasks)

    @property
    def keys(self) -> list[str]:
        return [f"{number}.{name}" for number, task in enumerate(self.tasks, 1) for name in task.item.marks]

    def writer(self, target: Target = "pdf", notation: Notation | None = None) -> Writer:
        student, style = self.student, replace(self.style, notation=notation or self.style.notation)
        footer = " · ".join(filter(None, (style.title, student.team or student.id, self.code)))
        writer = style.writer(target).across(self.exercises)
        who = {"id": student.id, "name": student.name, "group": student.group, "team": student.team}
        return writer.given(**who, members=self.members, footer=footer, code=self.code)

    def writers(self, target: Target = "pdf") -> list[Writer]:
        """One for each exercise. One that was answered before a reissue has the conventions of its time."""
        writers = {notation: self.writer(target, notation) for notation in {task.notation for task in self.tasks}}
        return [
            writers[task.notation].about(task.exercise).given(number=number, total=task.item.total)
            for number, task in enumerate(self.tasks, 1)
        ]
