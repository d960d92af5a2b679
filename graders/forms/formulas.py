"""Polynomials, and systems of linear equations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple, TypeVar, cast

from markupsafe import Markup

from generator.exact.interval import contains
from generator.exact.polynomial import Monomial, Poly, lift, reduced, unknown
from generator.exact.rational import HALF, ONE, ZERO
from generator.exact.surd import as_float
from generator.exact.vectors import replaced
from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.render import formula
from generator.render.plain import plain
from generator.render.writer import Writer
from generator.values import Equations
from graders.forms.effort import is_as_long
from graders.forms.form import Answer, Blanks, Form, Tolerance
from graders.reading import rounding
from graders.reading.question import Sort
from graders.reading.values import Number

V = TypeVar("V", Poly, Equations)
_LEAST_TERMS = 4  # of which all but one must be right to earn half


class Term(NamedTuple):
    """A coefficient that is off. With both 0, the whole equation for that unknown is missing."""

    monomial: Monomial
    typed: Fraction
    right: Fraction
    equation: Poly | None = None  # as typed, at the first term that is off in it


class _FormulaForm(Form[V]):
    has_terms = is_tall = is_displayed = True

    def size(self, exercise: AnyExercise, part: AnyPart) -> int:
        return exercise.family.dimension(exercise.instance)

    def is_one_slip(self, answer: Answer[V], off: Sequence[object]) -> bool:
        return len(off) == 1 and len(_coefficients(answer.key)) >= _LEAST_TERMS

    def is_attempt(self, answer: Answer[V]) -> bool:
        return is_as_long(_coefficients(answer.value), _coefficients(answer.key))

    def said_off(self, writer: Writer, part: AnyPart, piece: object) -> Markup:
        return writer.say("off.term", i=piece)


class PolynomialForm(_FormulaForm[Poly]):
    name, sort = "polynomial", Sort.POLYNOMIAL

    def is_near(self, answer: Answer[Poly], value: Poly, tolerance: Tolerance) -> bool:
        typed, rounded = answer.value, answer.reading.rounded
        # With every unknown still there, nothing was substituted, and two roundings could cancel two slips.
        if not (rounded and typed.variables == value.variables):
            typed, value = _substituted(answer.exercise, answer.part, (typed, value))
        return not any(terms_off(typed, value, rounded, tolerance))

    def off(self, answer: Answer[Poly]) -> tuple[Term, ...]:
        return tuple(terms_off(answer.value, answer.key, answer.reading.rounded, rounding.coarse))

    def is_trivial(self, value: Poly) -> bool:
        return not value.degree

    def is_attempt(self, answer: Answer[Poly]) -> bool:
        return super().is_attempt(answer) and (_has_only_ones(answer.key) or not _has_only_ones(answer.value))

    def signature(self, part: AnyPart, value: Poly) -> list[float]:
        return [] if part.modulo else [as_float(sum(map(abs, value.terms.values()), ZERO))]

    def shown(self, writer: Writer, value: Poly, decimals: bool = False, letter: str = "x") -> Markup:
        return writer.math(formula.polynomial(value, decimals))

    def spelled(self, writer: Writer, value: Poly, decimals: bool = False) -> str:
        return on_a_keyboard(formula.polynomial(value), value)

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Blanks[Poly]:
        terms = _possible_terms(exercise, part, [cast("Poly", exercise.key(part))])

        def coefficients(value: Poly) -> list[Fraction]:
            return [value.coefficient(*term) for term in terms] if set(value.terms) <= set(terms) else []

        return Blanks(writer.say("quiz.polynomial", part=part, terms=terms), coefficients)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Poly, rng: Random) -> str:
        return rng.choice([self.spelled(writer, value), plain(self.shown(writer, value))])

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: Poly, rng: Random) -> Poly:
        return _one_term_off(value, rng)


class SystemForm(_FormulaForm[Equations]):
    name, sort = "equations", Sort.EQUATIONS

    def is_near(self, answer: Answer[Equations], value: Equations, tolerance: Tolerance) -> bool:
        typed, wanted = (reduced(_substituted(answer.exercise, answer.part, each)) for each in (answer.value, value))
        differences = (terms_off(p, q, answer.reading.rounded, tolerance) for p, q in zip(typed, wanted, strict=False))
        return len(typed) == len(wanted) and not any(map(any, differences))

    def off(self, answer: Answer[Equations]) -> tuple[Term, ...]:
        return tuple(term for equation in answer.key for term in _nearest(answer, equation))

    def is_trivial(self, value: Equations) -> bool:
        return not any(value)

    def shown(self, writer: Writer, value: Equations, decimals: bool = False, letter: str = "x") -> Markup:
        return Markup(", ").join(writer.math(formula.equation(equation)) for equation in value)

    def spelled(self, writer: Writer, value: Equations, decimals: bool = False) -> str:
        return "; ".join(on_a_keyboard(formula.equation(equation), equation) for equation in value) or "0 = 0"

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Blanks[Equations]:
        key = reduced(cast("Equations", exercise.key(part)))
        pivots = [(equation.variables[0],) for equation in key]
        terms = [term for term in _possible_terms(exercise, part, key) if term not in pivots]

        def solved(system: Equations) -> list[Fraction]:
            rows = reduced(system)
            fitting = [tuple(row.variables[:1]) for row in rows] == pivots
            return [-row.coefficient(*term) for row in rows for term in terms] if fitting else []

        return Blanks(writer.say("quiz.equations", part=part, pivots=pivots, terms=terms), solved)

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: Equations, rng: Random) -> Equations:
        i = rng.randrange(len(value))
        return replaced(value, i, _one_term_off(value[i], rng))


def _coefficients(value: Poly | Equations) -> list[Fraction]:
    return [c for each in ((value,) if isinstance(value, Poly) else value) for c in each.terms.values()]


def _has_only_ones(polynomial: Poly) -> bool:
    return all(abs(coefficient) in (1, HALF) for coefficient in polynomial.terms.values())


def _substituted(exercise: AnyExercise, part: AnyPart, polynomials: Equations) -> Equations:
    if not part.modulo:
        return polynomials
    given = part.modulo(exercise.instance)
    equations = reduced((given,) if isinstance(given, Poly) else given)
    solved = {each.variables[0]: each.solved_for(each.variables[0]) for each in equations}
    return tuple(each.substitute(solved) for each in polynomials) if solved else polynomials


def terms_off(typed: Poly, right: Poly, rounded: bool, tolerance: Tolerance) -> Iterator[Term]:
    for monomial in {**right.terms, **typed.terms}:
        mine, theirs = typed.coefficient(*monomial), right.coefficient(*monomial)
        if mine != theirs and not contains(tolerance(Number(mine, last_place(mine) if rounded else None)), theirs):
            yield Term(monomial, mine, theirs)


def last_place(coefficient: Fraction) -> Fraction:
    places = next((k for k in range(9) if 10**k % coefficient.denominator == 0), 0)
    return Fraction(1, 10**places) if places else ZERO


def _nearest(answer: Answer[Equations], equation: Poly) -> list[Term]:
    """The differences to whichever typed equation comes closest, at that equation's own scale."""
    attempts = []
    for typed in answer.value:
        if len(answer.key) == 1 or equation.variables[0] in typed.variables:
            ratios = Counter(typed.terms[m] / c for m, c in equation.terms.items() if m in typed.terms)
            scale = ratios.most_common(1)[0][0] if ratios else ONE
            terms = terms_off(typed, equation * scale, answer.reading.rounded, rounding.coarse)
            attempts.append([term if i else term._replace(equation=typed) for i, term in enumerate(terms)])
    return min(attempts, key=len, default=[Term((equation.variables[0],), ZERO, ZERO)])


def on_a_keyboard(math: str, polynomial: Poly) -> str:
    for letter in {letter for letter, index in polynomial.variables if index}:
        math = math.replace(f"{letter.symbol}_", letter.typed)
    return math


def _possible_terms(exercise: AnyExercise, part: AnyPart, key: Sequence[Poly]) -> list[Monomial]:
    """Those that vanish in the key as well. Without an ansatz, all in its unknowns up to its degree."""
    if part.ansatz:
        ansatz = part.ansatz(exercise.instance)
    else:
        unknowns = (unknown(*variable) for each in key for variable in each.variables)
        ansatz = sum(unknowns, lift(ONE)) ** max(each.degree for each in key)
    return formula.in_order({monomial for each in (ansatz, *key) for monomial in each.terms})


def _one_term_off(polynomial: Poly, rng: Random) -> Poly:
    return polynomial + Poly({rng.choice(list(polynomial.terms) or [()]): Fraction(rng.choice((2, -3)))})
