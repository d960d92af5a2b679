"""A number or ±∞, such as a supremum. Its box is the same whichever it is."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import cast

from markupsafe import Markup

from generator.exact.surd import Real
from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.render.writer import Writer
from generator.values import MINUS_INFINITY, Extended
from graders.forms.form import Answer, Blanks, Form, Tolerance
from graders.forms.numbers import ScalarForm
from graders.reading.question import Sort

_FINITE = ScalarForm()
_HUGE = 1e100  # stands for ∞ where floats are subtracted


def _finite(answer: Answer[Extended]) -> Answer[Real]:
    return cast("Answer[Real]", answer)


class ExtendedForm(Form[Extended]):
    name, sort = "extended", Sort.SCALAR
    is_short = True

    def is_near(self, answer: Answer[Extended], value: Extended, tolerance: Tolerance) -> bool:
        return not isinstance(value, str) and _FINITE.is_near(_finite(answer), value, tolerance)

    def off(self, answer: Answer[Extended]) -> tuple[int, ...]:
        if isinstance(answer.value, str) or isinstance(answer.key, str):
            return () if answer.value == answer.key else (1,)
        return _FINITE.off(_finite(answer))

    def signature(self, part: AnyPart, value: Extended) -> list[float]:
        if isinstance(value, str):
            return [-_HUGE if value == MINUS_INFINITY else _HUGE]
        return _FINITE.signature(part, value)

    def shown(self, writer: Writer, value: Extended, decimals: bool = False, letter: str = "x") -> Markup:
        return writer.math(value) if isinstance(value, str) else _FINITE.shown(writer, value, decimals)

    def spelled(self, writer: Writer, value: Extended, decimals: bool = False) -> str:
        return value.replace("∞", "inf") if isinstance(value, str) else _FINITE.spelled(writer, value, decimals)

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Blanks[Extended]:
        def alone(value: Extended) -> Sequence[Extended]:
            return [value]

        return Blanks(writer.say("quiz.number", part=part), alone)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Extended, rng: Random) -> str:
        if isinstance(value, str):
            return value.replace("∞", rng.choice(["∞", "inf", "unendlich", "infinity", "\\infty", "oo"]))
        return _FINITE.in_any_notation(writer, part, value, rng)

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: Extended, rng: Random) -> Extended:
        return _FINITE.slipped(exercise, part, Fraction(3) if isinstance(value, str) else value, rng)
