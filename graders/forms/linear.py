"""A line in the plane, and a list of linear inequalities. Their values are polynomials `… = 0` and `… ≥ 0`."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple, cast

from markupsafe import Markup

from generator.exact.interval import Span, contains, ends, nominal
from generator.exact.lines import in_whole_numbers, standardised
from generator.exact.polynomial import Monomial, Poly, Variable, lift
from generator.exact.rational import ONE, ZERO
from generator.exact.vectors import dot, replaced
from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.render import formula
from generator.render.plain import plain
from generator.render.writer import Writer
from generator.values import Equations
from graders.forms.effort import is_as_long
from graders.forms.form import Answer, Blanks, Form, Tolerance
from graders.forms.formulas import on_a_keyboard
from graders.reading import rounding
from graders.reading.linear import LinearReading
from graders.reading.question import Sort

DIRECTION, POSITION = 1, 2  # what may be off in a line
_APART = 5  # times their rounding, or two points fix no direction
_LEAST_INEQUALITIES = 3  # of which all but one must be right to earn half


class Unmatched(NamedTuple):
    """An inequality that is missing, by its number from 1; and one that was typed but does not belong."""

    number: int | None
    typed: Poly | None


class LineForm(Form[Equations]):
    name, sort = "line", Sort.LINE
    is_short = True

    def is_near(self, answer: Answer[Equations], value: Equations, tolerance: Tolerance) -> bool:
        reading, (typed,), (line,) = cast("LinearReading", answer.reading), answer.value, value
        if in_whole_numbers(typed) == in_whole_numbers(line):
            return True
        if reading.points:
            points = [tuple(map(tolerance, point)) for point in reading.points]
            return _goes_through(line, _axes(answer.exercise), points)
        return any(_is_multiple(reading, typed, each, tolerance) for each in (line, -line))

    def off(self, answer: Answer[Equations]) -> tuple[int, ...]:
        reading, (typed,), (key,) = cast("LinearReading", answer.reading), answer.value, answer.key
        normal, right = typed - typed.coefficient(), key - key.coefficient()
        is_parallel = any(_is_multiple(reading, normal, each, rounding.fine) for each in (right, -right))
        return (POSITION,) if is_parallel else (DIRECTION,)

    def is_one_slip(self, answer: Answer[Equations], off: Sequence[object]) -> bool:
        return POSITION in off and len(answer.key[0].variables) > 1

    def is_attempt(self, answer: Answer[Equations]) -> bool:
        """A line along an axis is none, nor is one with mere noughts and ones."""
        typed, key = (in_whole_numbers(line).terms.values() for line in (*answer.value, *answer.key))
        is_plain = len(answer.value[0].variables) < 2 or all(abs(c) == 1 for c in typed)
        return not is_plain and is_as_long(typed, key)

    def shown(self, writer: Writer, value: Equations, decimals: bool = False, letter: str = "x") -> Markup:
        line = value[0] if decimals else in_whole_numbers(value[0])
        return writer.math(_relation(line, "=", decimals))

    def spelled(self, writer: Writer, value: Equations, decimals: bool = False) -> str:
        return _relation(in_whole_numbers(value[0]), "=")

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Blanks[Equations]:
        pivot = cast("Equations", exercise.key(part))[0].variables[-1]
        terms: list[Monomial] = [*((axis,) for axis in _axes(exercise) if axis != pivot), ()]

        def solved(value: Equations) -> list[Fraction]:
            (line,) = value
            return [line.solved_for(pivot).coefficient(*term) for term in terms] if pivot in line.variables else []

        return Blanks(writer.say("quiz.equations", part=part, pivots=[(pivot,)], terms=terms), solved)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Equations, rng: Random) -> str:
        (line,), last = value, value[0].variables[-1]
        solved = f"{formula.variable(last)} = {formula.polynomial(line.solved_for(last))}"
        notations = [self.spelled(writer, value), solved, f"{formula.polynomial(line)} = 0"]
        if len(line.variables) == 2:
            notations.append(
                ", ".join(f"({u}, {line.solved_for(last).at(line.variables[:1], [u])})" for u in (ZERO, ONE))
            )
        return rng.choice(notations)

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: Equations, rng: Random) -> Equations:
        return (in_whole_numbers(value[0]) + rng.choice((1, -1, 2, -2)),)


class InequalitiesForm(Form[Equations]):
    name, sort = "inequalities", Sort.INEQUALITIES
    has_terms = is_tall = is_displayed = True

    def size(self, exercise: AnyExercise, part: AnyPart) -> int:
        return exercise.family.dimension(exercise.instance)

    def is_near(self, answer: Answer[Equations], value: Equations, tolerance: Tolerance) -> bool:
        return not _unmatched(answer, value, tolerance)

    def off(self, answer: Answer[Equations]) -> tuple[Unmatched, ...]:
        return _unmatched(answer, answer.key, rounding.fine)

    def is_one_slip(self, answer: Answer[Equations], off: Sequence[object]) -> bool:
        return len(off) == 1 and len(set(answer.key)) >= _LEAST_INEQUALITIES

    def shown(self, writer: Writer, value: Equations, decimals: bool = False, letter: str = "x") -> Markup:
        return Markup("; ").join(writer.math(_relation(each, ">=", decimals)) for each in value)

    def spelled(self, writer: Writer, value: Equations, decimals: bool = False) -> str:
        return "; ".join(on_a_keyboard(_relation(each, ">="), each) for each in value)

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Blanks[Equations]:
        key = cast("Equations", exercise.key(part))
        ansatz = [part.ansatz(exercise.instance)] if part.ansatz else []
        terms = formula.in_order({term for each in (*key, *ansatz) for term in each.terms if term})
        bounds = [-each.coefficient() for each in key]

        def coefficients(value: Equations) -> list[Fraction]:
            fits = [-each.coefficient() for each in value] == bounds
            return [each.coefficient(*term) for each in value for term in terms] if fits else []

        return Blanks(writer.say("quiz.inequalities", part=part, bounds=bounds, terms=terms), coefficients)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Equations, rng: Random) -> str:
        turned = [_relation(-each, "<=") if rng.random() < 0.5 else _relation(each, ">=") for each in value]
        shuffled = ", ".join(rng.sample(turned, len(turned)))
        return rng.choice([self.spelled(writer, value), plain(self.shown(writer, value)), shuffled])

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: Equations, rng: Random) -> Equations:
        i = rng.randrange(len(value))
        return replaced(value, i, value[i] + Poly({(value[i].variables[0],): Fraction(rng.choice((7, -9)))}))


def _axes(exercise: AnyExercise) -> tuple[Variable, ...]:
    return exercise.kind.vocabulary(exercise.instance).vectors["x"][:2]


def _relation(left: Poly, sign: str, decimals: bool = False) -> str:
    """With the constant on the right."""
    constant = left.coefficient()
    return f"{formula.polynomial(left - constant, decimals)} {sign} {formula.polynomial(lift(-constant), decimals)}"


def _is_multiple(reading: LinearReading, typed: Poly, right: Poly, tolerance: Tolerance) -> bool:
    """Whether the typed coefficients may stand for those of a positive multiple."""
    if standardised(typed) == standardised(right):
        return True
    if not reading.rounded or set(typed.terms) != set(right.terms):
        return False
    numbers = {term: reading.number(c) for term, c in typed.terms.items()}
    factors = [ends(tolerance(numbers[term]) * (1 / c)) for term, c in right.terms.items()]
    least, most = max(low for low, _ in factors), min(high for _, high in factors)
    # Coarse decimals throughout would fit some multiple of almost anything.
    is_free = tolerance is rounding.fine or any(number.step is None for number in numbers.values())
    return 0 < least <= most if is_free else least <= 1 <= most


def _goes_through(line: Poly, axes: Sequence[Variable], points: Sequence[Sequence[Span]]) -> bool:
    blur = max(high - low for point in points for low, high in map(ends, point))
    apart = max(abs(nominal(p) - nominal(q)) for p, q in zip(points[0], points[1], strict=True))
    normal = [line.coefficient(axis) for axis in axes]
    return apart >= _APART * blur and all(contains(dot(point, normal), -line.coefficient()) for point in points)


def _unmatched(answer: Answer[Equations], system: Equations, tolerance: Tolerance) -> tuple[Unmatched, ...]:
    """Each missing inequality with the stray one that is most like it, and then the other strays."""
    reading = cast("LinearReading", answer.reading)
    pairs = [(t, r) for t in answer.value for r in system if _is_multiple(reading, t, r, tolerance)]
    strays = [typed for typed in answer.value if all(typed is not t for t, _ in pairs)]
    found = []
    for right in dict.fromkeys(r for r in system if all(r is not matched for _, matched in pairs)):
        nearest = max(strays, key=lambda typed: _likeness(typed, right), default=None)
        strays = [typed for typed in strays if typed is not nearest]
        found.append(Unmatched(system.index(right) + 1, nearest))
    return (*found, *(Unmatched(None, typed) for typed in strays))


def _likeness(typed: Poly, right: Poly) -> int:
    return sum(abs(typed.coefficient(*term)) == abs(c) for term, c in right.terms.items())
