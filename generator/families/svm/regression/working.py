"""Calculations written out as Typst mathematics, for worked solutions and feedback. Points count from 1."""

from collections.abc import Sequence
from fractions import Fraction

from markupsafe import Markup

from generator.exact.polynomial import Letter, Poly, Variable, indexed, lift, linear, unknown, weighted
from generator.exact.surd import Real, as_fraction
from generator.exact.vectors import as_fractions, dot, total
from generator.families.svm.letters import OFFSET, WEIGHT
from generator.families.svm.regression.conditions import Fit
from generator.families.svm.substitution import line, subtrahend
from generator.render.elimination import Elimination, eliminate
from generator.render.formula import calculation, combination, number, products, scaled

BETA = Letter(1, "β", "b")


class Working:
    def __init__(self, optimum: Fit) -> None:
        self._fit, self._problem = optimum, optimum.problem
        self._w = indexed(WEIGHT, len(optimum.w)) if len(optimum.w) > 1 else ((WEIGHT, 0),)

    def residual(self, i: int) -> Markup:
        fit, problem = self._fit, self._problem
        f = products([*zip(fit.w, problem.points[i - 1], strict=True), (problem.conventions.sign * fit.b, 1)])
        return line(f"r_{i}", f"{number(problem.targets[i - 1])} - {subtrahend(f)}", number(fit.residuals[i - 1]))

    def slack(self, i: int) -> Markup:
        """Of a point outside the tube."""
        name, r = f"ξ_{i}" + ("" if self._fit.sides[i - 1] > 0 else "^*"), abs(self._fit.residuals[i - 1])
        return line(name, f"|r_{i}| - ε", f"{number(r)} - {number(self._problem.epsilon)}", number(self._fit.xi[i - 1]))

    def component(self, k: int, beta: Sequence[Real], decimals: bool = False) -> Markup:
        terms = products(zip(beta, (x[k - 1] for x in self._problem.points), strict=True), decimals)
        result = self._problem.weights(beta)[k - 1]
        return Markup(calculation(scaled(self._problem.conventions.scale, terms), result=result, decimals=decimals))

    def balance(self, beta: Sequence[Real], decimals: bool = False) -> Markup:
        terms = combination(((each, "") for each in beta), decimals)
        return Markup(calculation("sum_i β_i", terms, result=total(beta), decimals=decimals))

    def value(self) -> Markup:
        fit, problem = self._fit, self._problem
        terms = products([(problem.conventions.objective, dot(fit.w, fit.w)), (problem.C, total(fit.xi))])
        return line(terms, number(fit.value))

    def edge_system(self) -> Elimination:
        return eliminate(self._on_edges(), self._values())

    def beta_system(self) -> Elimination:
        """Stationarity with w known, for the multipliers of the points on the edges."""
        known = dict(zip(self._w, as_fractions(self._fit.w), strict=True))
        return eliminate([each.substitute(known) for each in self._stationarity()], self._values())

    def whole_system(self) -> Elimination:
        return eliminate([*self._on_edges(), *self._stationarity()], self._values())

    def _on_edges(self) -> list[Poly]:
        """f(xᵢ) = yᵢ ∓ ε"""
        problem, offset = self._problem, self._problem.conventions.sign * unknown(*OFFSET)
        heights = {i: problem.targets[i - 1] - self._fit.sides[i - 1] * problem.epsilon for i in self._fit.on_edge}
        return [linear(self._w, problem.points[i - 1]) + offset - heights[i] for i in sorted(heights)]

    def _stationarity(self) -> list[Poly]:
        fit, problem = self._fit, self._problem
        beta = [unknown(BETA, i) if i in fit.on_edge else lift(a) for i, a in enumerate(as_fractions(fit.beta), 1)]
        columns = zip(self._w, zip(*problem.points, strict=True), strict=True)
        in_w = [weighted(column, beta) - unknown(*w) * (1 / problem.conventions.scale) for w, column in columns]
        return [*in_w, weighted([1] * problem.size, beta)]

    def _values(self) -> dict[Variable, Fraction]:
        fit = self._fit
        names = OFFSET, *self._w, *indexed(BETA, len(fit.beta))
        return dict(zip(names, map(as_fraction, (fit.b, *fit.w, *fit.beta)), strict=True))
