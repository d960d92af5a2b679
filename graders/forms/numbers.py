"""Numbers, vectors and matrices."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import isqrt
from random import Random
from typing import TypeVar

from markupsafe import Markup

from generator.exact.interval import contains
from generator.exact.rational import denominator
from generator.exact.surd import Real, Surd, as_float
from generator.exact.vectors import Reals, as_fractions, replaced, times
from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.render import formula
from generator.render.environment import SEPARATOR
from generator.render.writer import Writer
from generator.values import Numeric, Square, entries
from graders.forms.effort import is_as_long, is_constant, is_rounder, is_unit
from graders.forms.form import Answer, Blanks, Form, Tolerance
from graders.forms.spelling import exact, in_unicode, latex, nested, with_comma, with_point
from graders.reading import rounding
from graders.reading.question import Sort

V = TypeVar("V", bound=Numeric)


class _NumericForm(Form[V]):
    def is_near(self, answer: Answer[V], value: V, tolerance: Tolerance) -> bool:
        return answer.reading.rounded and all(map(contains, answer.spans(tolerance), entries(value)))

    def off(self, answer: Answer[V]) -> tuple[int, ...]:
        pairs = zip(answer.spans(rounding.coarse), entries(answer.key), strict=True)
        return tuple(i for i, (span, right) in enumerate(pairs, 1) if not contains(span, right))

    def is_one_slip(self, answer: Answer[V], off: Sequence[object]) -> bool:
        # A coarse decimal, such as 0.5 for 6/13, may be a guess as well.
        spans = zip(answer.spans(rounding.fine), answer.spans(rounding.coarse), entries(answer.key), strict=True)
        has_right_entry = any(
            right != 0 and i not in off and contains(fine, right) == contains(coarse, right)
            for i, (fine, coarse, right) in enumerate(spans, 1)
        )
        return len(off) == 1 and has_right_entry and not is_unit(answer.value)

    def is_trivial(self, value: V) -> bool:
        """A single number 0 is an ordinary answer."""
        return isinstance(value, tuple) and not any(entries(value))

    def is_attempt(self, answer: Answer[V]) -> bool:
        numbers, right = entries(answer.value), entries(answer.key)
        is_enough = len(numbers) == 1 or is_as_long(numbers, right)
        return is_enough and not (is_constant(answer.value) or is_rounder(numbers, right))

    def signature(self, part: AnyPart, value: V) -> list[float]:
        return list(map(as_float, entries(value)))

    def shown(self, writer: Writer, value: V, decimals: bool = False, letter: str = "x") -> Markup:
        return writer.math(formula.value(value, decimals, SEPARATOR[writer.language]))

    def spelled(self, writer: Writer, value: V, decimals: bool = False) -> str:
        return nested(value, partial(formula.number, decimals=True) if decimals else exact, "({})", ", ")


class ScalarForm(_NumericForm[Real]):
    name, sort = "scalar", Sort.SCALAR
    is_short = True

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Blanks[Real]:
        return Blanks(writer.say("quiz.number", part=part), entries)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Real, rng: Random) -> str:
        spell = rng.choice([exact, in_unicode, latex, with_point, with_comma])
        is_chained = rng.random() < 0.3 and with_comma(value) != exact(value)
        return f"{in_unicode(value)} ≈ {with_comma(value)}" if is_chained else spell(value)

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: Real, rng: Random) -> Real:
        return _miscalculated(value, rng)


class VectorForm(_NumericForm[Reals]):
    name, sort = "vector", Sort.VECTOR

    def size(self, exercise: AnyExercise, part: AnyPart) -> int:
        return len(entries(exercise.key(part)))

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Blanks[Reals]:
        size = self.size(exercise, part)
        names = [writer.math(part.symbol.format(i)) for i in range(1, size + 1) if part.symbol]
        layout = writer.say("quiz.grid" if size > 1 else "quiz.number", part=part, rows=size, columns=1, names=names)
        return Blanks(layout, entries)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Reals, rng: Random) -> str:
        if any(isinstance(entry, Surd) for entry in value):
            return self.spelled(writer, value)
        name, unit = part.naming.names[0], denominator(as_fractions(value))
        over_unit = nested(times(unit, value), exact, "({})", "; ")
        notations = [
            nested(value, exact, "({})", ", "),
            nested(value, exact, "[{}]", ","),
            nested(value, in_unicode, "({})ᵀ", " | "),
            nested(value, with_comma, "({})", "; "),
            nested(value, with_point, "array([{}])", ", "),
            nested(value, with_point, "[{}]", " "),
            nested(value, latex, "\\begin{{pmatrix}}{}\\end{{pmatrix}}", " \\\\ "),
            f"1/{unit}·{over_unit}" if unit > 1 else over_unit,
        ]
        labelled = [f"{name}{i} = {exact(entry)}" for i, entry in enumerate(value, 1) if entry]
        if len(name) == 1 and 0 < len(labelled) < len(value):
            notations.append(", ".join([*reversed(labelled), "sonst 0"]))
        return rng.choice(notations)

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: Reals, rng: Random) -> Reals:
        return _one_miscalculated(value, rng)


class MatrixForm(_NumericForm[Square]):
    name, sort = "matrix", Sort.MATRIX
    is_tall = is_displayed = True

    def size(self, exercise: AnyExercise, part: AnyPart) -> int:
        return isqrt(len(entries(exercise.key(part))))

    def is_one_slip(self, answer: Answer[Square], off: Sequence[object]) -> bool:
        places = [divmod(position - 1, len(answer.key)) for position in self.off(answer)]
        if len(places) == 2:  # one slip shows twice in a symmetric matrix
            return places[0] == places[1][::-1]
        return super().is_one_slip(answer, off)

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Blanks[Square]:
        size = self.size(exercise, part)
        return Blanks(writer.say("quiz.grid", part=part, rows=size, columns=size, names=()), entries)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Square, rng: Random) -> str:
        if rng.random() < 0.5:
            return "; ".join(" ".join(map(exact, row)) for row in value)
        return self.spelled(writer, value)

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: Square, rng: Random) -> Square:
        i = rng.randrange(len(value))
        return replaced(value, i, _one_miscalculated(value[i], rng))


def _miscalculated(number: Real, rng: Random) -> Real:
    if isinstance(number, Surd):
        return 3 * number
    return number + Fraction(rng.choice((1, -1, 2, -2)), min(6, number.denominator))


def _one_miscalculated(numbers: Reals, rng: Random) -> Reals:
    i = rng.randrange(len(numbers))
    return replaced(numbers, i, _miscalculated(numbers[i], rng))
