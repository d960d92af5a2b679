"""One student's sheet, answer file, worked solution and key."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from generator.exercise import Exercise
from generator.families.svm.kinds import parts_of
from generator.render.plain import plain
from generator.render.typeset import typeset
from generator.render.values import shown
from generator.render.writer import Target, Writer
from generator.stored import Json, from_json
from graders.spelling import typed
from kktsheets.course.student import Student
from kktsheets.course.style import Style
from kktsheets.pdf_form import with_fields


@dataclass(frozen=True)
class Variant:
    """All that a worker needs to make one student's documents."""

    style: Style
    student: Student
    stored: Sequence[Json]
    totals: Sequence[Fraction]
    issue: int

    @cached_property
    def exercises(self) -> list[Exercise]:
        return [from_json(stored, self.style.conventions) for stored in self.stored]

    def writer(self, target: Target = "pdf") -> Writer:
        student = self.student
        return self.style.writer(target).given(
            id=student.id,
            name=student.name,
            group=student.group,
            footer=f"{self.style.title} · {student.id}",
            forms={part.form for exercise in self.exercises for part in parts_of(exercise)},
        )

    def writers(self, target: Target = "pdf") -> list[Writer]:
        """One for each exercise."""
        writer = self.writer(target)
        pairs = enumerate(zip(self.exercises, self.totals, strict=True), 1)
        return [writer.about(exercise).given(number=number, total=total) for number, (exercise, total) in pairs]

    def sheet_source(self, target: Target = "pdf") -> str:
        return self.writer(target).say("sheet.typ.j2", exercises=self.writers(target))

    def solution_source(self) -> str:
        solved = [with_keys(*pair) for pair in zip(self.writers(), self.exercises, strict=True)]
        return self.writer().say("solution.typ.j2", exercises=solved)


def with_keys(writer: Writer, exercise: Exercise) -> Writer:
    return writer.given(
        keys=[(p.name, shown(writer, p.key(exercise), p.form, letter=p.letter)) for p in parts_of(exercise)]
    )


def handout_files(variant: Variant) -> tuple[bytes | str, ...]:
    """The sheet, its answer file, the worked solution and the key."""
    writer, root = variant.writer(), variant.style.overrides
    whose = {"student": variant.student.id, "sheet": variant.style.sheet, "issue": str(variant.issue)}
    head = [f"{name}: {value}" for name, value in whose.items()]
    advice = " ".join(plain(writer.say(section)) for section in ("answers.intro", "notation"))
    blank, key = [*head, "", *(f"# {line}" for line in textwrap.wrap(advice, 90, break_on_hyphens=False))], [*head]
    questions = {}
    for number, (about, exercise) in enumerate(zip(variant.writers(), variant.exercises, strict=True), 1):
        blank += ["", f"# {plain(about.say('word.exercise'))} {number}: {plain(about.say('title'))}"]
        for part in parts_of(exercise):
            name = f"{number}.{part.name}"
            questions[name] = plain(about.say(f"ask.{part.name}"))
            blank += [f"# {questions[name]}", f"{name} = "]
            key.append(f"{name} = {typed(part.key(exercise), part.form, about)}")
    sheet = with_fields(typeset(variant.sheet_source(), root), whose, questions)
    return sheet, "\n".join([*blank, ""]), typeset(variant.solution_source(), root), "\n".join([*key, ""])
