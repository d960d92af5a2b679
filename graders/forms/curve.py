"""A curve, by an equation `polynomial = 0` that is right in any multiple."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from random import Random

from markupsafe import Markup

from generator.exact.interval import ends
from generator.exact.polynomial import Poly
from generator.exact.rational import ONE
from generator.exact.surd import as_fraction
from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.render import formula
from generator.render.plain import plain
from generator.render.writer import Writer
from graders.forms.form import Answer, Blanks, Tolerance
from graders.forms.formulas import PolynomialForm, Term, last_place, terms_off
from graders.reading import rounding
from graders.reading.question import Sort
from graders.reading.values import Number


class CurveForm(PolynomialForm):
    name, sort = "curve", Sort.EQUATIONS

    def is_near(self, answer: Answer[Poly], value: Poly, tolerance: Tolerance) -> bool:
        """Whether one factor takes every coefficient of the value to the typed one."""
        typed = answer.value
        if not typed or typed.terms.keys() != value.terms.keys():
            return False
        factors = []
        for monomial, coefficient in typed.terms.items():
            span = tolerance(Number(coefficient, last_place(coefficient) if answer.reading.rounded else None))
            factors.append(sorted(as_fraction(end) / value.terms[monomial] for end in ends(span)))
        return max(low for low, _ in factors) <= min(high for _, high in factors)

    def off(self, answer: Answer[Poly]) -> tuple[Term, ...]:
        """At the typed equation's own scale."""
        typed, key = answer.value, answer.key
        ratios = Counter(typed.terms[m] / key.terms[m] for m in formula.in_order(key.terms) if m in typed.terms)
        scaled = (key * ratio for ratio in ratios or [ONE])
        terms = min((list(terms_off(typed, each, answer.reading.rounded, rounding.coarse)) for each in scaled), key=len)
        return tuple(term if i else term._replace(equation=typed) for i, term in enumerate(terms))

    def is_one_slip(self, answer: Answer[Poly], off: Sequence[object]) -> bool:
        """Some multiple always has one term right, so two more must be."""
        return len(off) == 1 and len({*answer.key.terms, *answer.value.terms}) > 3

    def signature(self, part: AnyPart, value: Poly) -> list[float]:
        return []

    def shown(self, writer: Writer, value: Poly, decimals: bool = False, letter: str = "x") -> Markup:
        return writer.math(f"{formula.polynomial(value, decimals)} = 0")

    def spelled(self, writer: Writer, value: Poly, decimals: bool = False) -> str:
        return f"{super().spelled(writer, value)} = 0"

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Blanks[Poly]:
        """Divided by its first coefficient."""
        key = exercise.key(part)
        assert part.ansatz and isinstance(key, Poly)
        first = formula.in_order(key.terms)[0]
        terms = [term for term in formula.in_order(part.ansatz(exercise.instance).terms) if term != first]

        def coefficients(value: Poly) -> list[Fraction]:
            fits = first in value.terms and set(value.terms) <= {first, *terms}
            return [value.coefficient(*term) / value.terms[first] for term in terms] if fits else []

        return Blanks(writer.say("quiz.curve", part=part, first=first, terms=terms), coefficients)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Poly, rng: Random) -> str:
        multiple = value * rng.choice((1, -1, 2, 3))
        solved = plain(writer.math(formula.equation(multiple)))
        return rng.choice([self.spelled(writer, multiple), solved])
