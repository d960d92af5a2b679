"""Sets of numbered things and of conditions, and yes or no."""

from collections.abc import Sequence
from random import Random
from typing import Any, TypeVar

from markupsafe import Markup

from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.render.plain import plain
from generator.render.writer import Writer
from generator.values import Names, Points
from graders.forms.form import Answer, Form, Ticks
from graders.reading.question import Sort

Members = TypeVar("Members", Points, Names)
_MOST_NUMBERED = 30


class _SetForm(Form[Members]):
    is_set = True

    def off(self, answer: Answer[Members]) -> tuple[int | str, ...]:
        return tuple(sorted(answer.value ^ answer.key))

    def is_trivial(self, value: Members) -> bool:
        return not value

    def is_attempt(self, answer: Answer[Members]) -> bool:
        value, key = answer.value, answer.key
        return len(value) >= len(key) and 2 * len(value & key) >= len(key) > 0

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: Members, rng: Random) -> Members:
        members: Sequence[Any] = part.members(exercise.instance)
        return value ^ {rng.choice(members)}


class IndicesForm(_SetForm[Points]):
    name, sort = "indices", Sort.INDICES

    def size(self, exercise: AnyExercise, part: AnyPart) -> int:
        return len(part.members(exercise.instance))

    def is_one_slip(self, answer: Answer[Points], off: Sequence[object]) -> bool:
        is_some = len(answer.value) < self.size(answer.exercise, answer.part)
        return len(off) == 1 and len(answer.value & answer.key) >= 2 and is_some

    def is_attempt(self, answer: Answer[Points]) -> bool:
        is_everything = len(answer.value) == self.size(answer.exercise, answer.part) > len(answer.key) + 1
        return super().is_attempt(answer) and not is_everything

    def signature(self, part: AnyPart, value: Points) -> list[float]:
        return [float(i in value) for i in range(1, _MOST_NUMBERED + 1)]

    def shown(self, writer: Writer, value: Points, decimals: bool = False, letter: str = "x") -> Markup:
        return writer.say("value.indices", value=sorted(value), letter=Markup(letter))

    def spelled(self, writer: Writer, value: Points, decimals: bool = False) -> str:
        return ", ".join(map(str, sorted(value))) or writer.words("none")

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Ticks:
        return Ticks({i: writer.math(f"{part.letter}_{i}") for i in part.members(exercise.instance)}, stacked=False)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Points, rng: Random) -> str:
        if not value:
            return self.spelled(writer, value)
        name = rng.choice(["{}", f"{part.letter}{{}}", f"{part.letter}_{{}}", f"{part.letter.upper()}{{}}"])
        text = rng.choice([", ", "; ", " ", " und "]).join(map(name.format, sorted(value)))
        return rng.choice([text, f"{{{text}}}"])


class ConditionsForm(_SetForm[Names]):
    name, sort = "conditions", Sort.CONDITIONS
    is_tall = True

    def is_one_slip(self, answer: Answer[Names], off: Sequence[object]) -> bool:
        return len(off) == 1 and bool(answer.value & answer.key)

    def shown(self, writer: Writer, value: Names, decimals: bool = False, letter: str = "x") -> Markup:
        return writer.say("value.conditions", value=value)

    def spelled(self, writer: Writer, value: Names, decimals: bool = False) -> str:
        return plain(self.shown(writer, value))

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Ticks:
        return Ticks({name: writer.say(f"condition.{name}") for name in part.members(exercise.instance)}, stacked=True)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Names, rng: Random) -> str:
        text = self.spelled(writer, value)
        return rng.choice([text, text.lower(), text.title()])


class YesNoForm(Form[bool]):
    name, sort = "yes-no", Sort.YES_NO

    def shown(self, writer: Writer, value: bool, decimals: bool = False, letter: str = "x") -> Markup:
        return writer.say("value.yes-no", value=value)

    def spelled(self, writer: Writer, value: bool, decimals: bool = False) -> str:
        return plain(self.shown(writer, value))

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Ticks:
        return Ticks({value: self.shown(writer, value) for value in (True, False)}, stacked=False, is_single=True)

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: bool, rng: Random) -> bool:
        return not value
