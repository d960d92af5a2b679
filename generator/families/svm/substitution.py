"""Any candidate put into the conditions, with its numbers written out as Typst mathematics."""

from collections.abc import Sequence

from markupsafe import Markup

from generator.exact.surd import Real
from generator.exact.vectors import Vector, times, total
from generator.families.svm.conditions import Candidate
from generator.families.svm.problem import Problem
from generator.render.formula import calculation, chain, column, combination, products, scaled


def line(*sides: str) -> Markup:
    return Markup(chain(*sides))


def labelled(y: int, terms: str) -> list[str]:
    """y·(terms), left out where there is nothing to calculate."""
    return [scaled(y, terms)] if " " in terms else []


def subtrahend(terms: str) -> str:
    """In brackets, where a minus sign before them needs it."""
    return f"({terms})" if terms.startswith("-") or " + " in terms or " - " in terms else terms


class Substitution:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._scale, self._sign = problem, problem.conventions.scale, problem.conventions.sign

    @property
    def _default(self) -> Candidate[Real]:
        """The candidate that is meant where a template names none."""
        raise TypeError("without an exercise, name the candidate")

    def f_terms(self, c: Candidate[Real], x: Vector, decimals: bool = False) -> str:
        if c.w is None:
            beta = self._problem.signed(times(self._scale, c.alpha))
            pairs: list[tuple[Real, Real]] = [
                (a, self._problem.inner(z, x)) for a, z in zip(beta, self._problem.points, strict=True)
            ]
        else:
            pairs = list(zip(c.w, x, strict=True))
        return products([*pairs, (self._sign * c.b, 1)], decimals)

    def sum_terms(self, alpha: Sequence[Real]) -> str:
        """Of Σαᵢyᵢxᵢ."""
        pairs = zip(self._problem.signed(alpha), self._problem.points, strict=True)
        if self._problem.dimension == 1:
            return products((a, x[0]) for a, x in pairs)
        return combination((a, column(x)) for a, x in pairs)

    def margin(self, i: int, c: Candidate[Real] | None = None, decimals: bool = False) -> Markup:
        c = c or self._default
        terms = self.f_terms(c, self._problem.points[i - 1], decimals)
        working = labelled(self._problem.labels[i - 1], terms)
        return Markup(calculation(f"y_{i} f(x_{i})", *working, result=c.margins[i - 1], decimals=decimals))

    def component(self, k: int, alpha: Sequence[Real], decimals: bool = False, as_w: bool = True) -> Markup:
        pairs = [(a, x[k - 1]) for a, x in zip(self._problem.signed(alpha), self._problem.points, strict=True)]
        scale = self._scale if as_w else 1
        result = scale * self._problem.weighted_sum(alpha)[k - 1]
        return Markup(calculation(scaled(scale, products(pairs, decimals)), result=result, decimals=decimals))

    def balance(self, alpha: Sequence[Real] | None = None, decimals: bool = False) -> Markup:
        signed = self._problem.signed(alpha or self._default.alpha)
        terms = combination(((a, "") for a in signed), decimals)
        return Markup(calculation("sum_i α_i y_i", terms, result=total(signed), decimals=decimals))
