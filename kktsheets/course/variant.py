"""One student's exercises."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from generator.exercise import AnyExercise
from generator.render.writer import Target, Writer
from generator.values import Json
from generator.variants import from_json
from kktsheets.course.student import Student
from kktsheets.course.style import Style


@dataclass(frozen=True)
class Variant:
    """All that a worker needs to make one student's documents."""

    style: Style
    student: Student
    stored: Sequence[Json]
    totals: Sequence[Fraction]
    issue: int

    @cached_property
    def exercises(self) -> list[AnyExercise]:
        return [from_json(stored, self.style.notation) for stored in self.stored]

    def writer(self, target: Target = "pdf") -> Writer:
        student = self.student
        writer, footer = self.style.writer(target).across(self.exercises), f"{self.style.title} · {student.id}"
        return writer.given(id=student.id, name=student.name, group=student.group, footer=footer)

    def writers(self, target: Target = "pdf") -> list[Writer]:
        """One for each exercise."""
        writer = self.writer(target)
        pairs = enumerate(zip(self.exercises, self.totals, strict=True), 1)
        return [writer.about(exercise).given(number=number, total=total) for number, (exercise, total) in pairs]
