"""Calculations written out with an exercise's own numbers, for worked solutions and feedback.

Each method gives Typst mathematics without the dollars. Points are numbered from 1.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import cast

from markupsafe import Markup

from generator.exact.polynomial import Poly, Variable, unknown
from generator.exact.rational import ZERO
from generator.exact.surd import Real
from generator.exact.vectors import dot, times, total
from generator.families.svm import dual
from generator.families.svm.conditions import Candidate
from generator.families.svm.instance import Solved
from generator.families.svm.letters import MULTIPLIER, OFFSET, WEIGHT
from generator.families.svm.mistakes.plane import offsets, other_objective, width_of
from generator.families.svm.solver import stationary_on
from generator.families.svm.substitution import Substitution, labelled, line, subtrahend
from generator.render.elimination import Elimination, eliminate
from generator.render.formula import approximately, column, combination, factor, number, polynomial, products, scaled


@dataclass(frozen=True)
class Maximum:
    """W(α) maximised over some points, after the constraint has removed one unknown."""

    removed: Markup
    function: Poly
    derivatives: tuple[Markup, ...]
    system: Elimination


class Working(Substitution):
    def __init__(self, ex: Solved, use_w: bool = True) -> None:
        super().__init__(ex.problem)
        self._w = ex.solution.w if use_w else None
        self._ex = ex
        self._sum = "" if self._scale == 1 else "1/2 "

    @property
    def _default(self) -> Candidate[Real]:
        return cast("Candidate[Real]", self._ex.optimum)

    @property
    def anchor(self) -> int:
        """The point from which b is taken."""
        return min(self._ex.free)

    @property
    def inactive(self) -> list[int]:
        return [i for i in range(1, self._problem.size + 1) if i not in self._ex.on_margin]

    def without_w(self) -> "Working":
        """For exercises that ask for inner products only."""
        return Working(self._ex, use_w=False)

    def w_by_other_objective(self) -> tuple[Real, ...]:
        return times(other_objective(self._ex), self._ex.w)

    def new_margin(self, j: int) -> Markup:
        x, y = self._ex.new_points[j - 1], self._ex.new_labels[j - 1]
        terms = self.f_terms(self._default, x)
        return line(f"y f(z_{j})", *labelled(y, terms), number(y * self._ex.optimum.f([x])[0]))

    def inner_product(self, i: int, j: int, new: bool = False) -> Markup:
        x, z = self._problem.points[i - 1], (self._ex.new_points if new else self._problem.points)[j - 1]
        return line(f"⟨x_{i}, {'z' if new else 'x'}_{j}⟩", products(zip(x, z, strict=True)), number(dot(x, z)))

    def matrix_entry(self, position: int) -> Markup:
        """An entry of yᵢyⱼ⟨xᵢ, xⱼ⟩ or, with a kernel, of its Gram matrix; counted row by row."""
        problem = self._problem
        i, j = divmod(position - 1, problem.size)
        terms = products(zip(problem.points[i], problem.points[j], strict=True))
        if kernel := problem.kernel:
            inside = products([(kernel.gamma, dot(problem.points[i], problem.points[j])), (kernel.coef0, 1)])
            return line(f"K(x_{i + 1}, x_{j + 1})", f"({inside})^{kernel.degree}", number(problem.gram[i][j]))
        sign = problem.labels[i] * problem.labels[j]
        name = f"y_{i + 1} y_{j + 1} ⟨x_{i + 1}, x_{j + 1}⟩"
        return line(name, *labelled(sign, terms), number(sign * problem.gram[i][j]))

    def kernel(self) -> Markup:
        kernel = self._problem.kernel
        assert kernel
        return Markup(f"({combination([(kernel.gamma, '⟨x, z⟩'), (kernel.coef0, '')])})^{kernel.degree}")

    def decision(self, j: int) -> Markup:
        c, z = Candidate[Real](self._problem, None, self._ex.solution.b, self._ex.alpha), self._ex.new_points[j - 1]
        return line(f"f(z_{j})", self.f_terms(c, z), number(c.f([z])[0]))

    def weighted_sum(self, alpha: Sequence[Real] | None = None, as_w: bool = True) -> Markup:
        problem, alpha = self._problem, alpha or self._ex.alpha
        terms = self.sum_terms(alpha)
        if as_w:
            return line(f"{self._sum}sum_i α_i y_i x_i", scaled(self._scale, terms), column(problem.weights(alpha)))
        return line("sum_i α_i y_i x_i", terms, column(problem.weighted_sum(alpha)))

    def hidden_alpha(self) -> Markup:
        hidden = self._ex.hidden or 0
        terms = (
            (y, f"α_{i + 1}") if i == hidden else (y * a, "")
            for i, (a, y) in enumerate(zip(self._ex.alpha, self._problem.labels, strict=True))
        )
        return Markup(f"{combination(terms)} = 0")

    def b(self, s: int) -> Markup:
        c, y = Candidate[Real](self._problem, self._w, ZERO, self._ex.alpha), self._problem.labels[s - 1]
        inner = (
            f"⟨w, x_{s}⟩"
            if c.w
            else f"{self._sum}sum_i α_i y_i " + (f"K(x_i, x_{s})" if self._problem.kernel else f"⟨x_i, x_{s}⟩")
        )
        terms = self.f_terms(c, self._problem.points[s - 1])
        if self._sign > 0:
            sides = f"y_{s} - {inner}", f"{y} - {subtrahend(terms)}"
        else:
            sides = f"{inner} - y_{s}", f"{terms} - {factor(y)}"
        return line("b", *sides, number(offsets(self._ex)[s - 1]))

    def norm_from_alpha(self) -> Markup:
        terms = scaled(self._scale, combination((a, "") for a in self._ex.alpha))
        return line(f"{self._sum}sum_i α_i", terms, number(self._ex.solution.norm_squared))

    def norm_from_w(self) -> Markup:
        squares = " + ".join(f"{x}^2" if x.denominator == 1 and x > 0 else f"({number(x)})^2" for x in self._ex.w if x)
        return line("norm(w)^2", squares, number(self._ex.solution.norm_squared))

    def width(self) -> Markup:
        span, norm = self._problem.conventions.span, self._ex.solution.norm_squared
        return line(f"{span}/norm(w)", f"{span}/sqrt({number(norm)})", approximately(width_of(self._ex, norm)))

    def primal_value(self) -> Markup:
        half, norm = self._problem.conventions.objective, self._ex.solution.norm_squared
        return line(combination([(half, "norm(w)^2")]), products([(half, norm)]), number(half * norm))

    def dual_value(self) -> Markup:
        summed, value = total(self._ex.alpha), dual.value_at(dual.dual(self._problem), self._ex.alpha)
        return line("W(α)", f"{number(summed)} - {number(summed - value)}", number(value))

    def slack(self, i: int) -> Markup:
        m = self._ex.optimum.margins[i - 1]
        return line(f"ξ_{i}", f"1 - {factor(m)}", number(1 - m)) if m < 1 else line(f"ξ_{i}", "0")

    def lagrangian_terms(self) -> list[Markup]:
        return [Markup(f"α_{i} ({polynomial(m - 1)})") for i, m in enumerate(dual.margin_polynomials(self._problem), 1)]

    def kernel_terms(self) -> list[Markup]:
        sections = dual.kernel_sections(self._problem)
        return [line(f"K(x_{s}, x)", polynomial(sections[s - 1])) for s in sorted(self._ex.support)]

    def expansion(self) -> Markup:
        beta = self._problem.signed(self._scale * a for a in self._ex.alpha)
        terms = [(a, f"K(x_{i}, x)") for i, a in enumerate(beta, 1)]
        return Markup(combination([*terms, (self._sign * self._ex.solution.b, "")]))

    def pair_normal(self) -> Markup:
        """With two support vectors, w lies along the line that joins them."""
        n, p = sorted(self._ex.support, key=lambda s: self._problem.labels[s - 1])
        step = [a - b for a, b in zip(self._problem.points[p - 1], self._problem.points[n - 1], strict=True)]
        numbers = (
            products([(2 / dot(step, step), step[0])])
            if len(step) == 1
            else f"2/{factor(dot(step, step))} {column(step)}"
        )
        numbers = numbers if dot(step, step).denominator == 1 and dot(step, step) != 1 else column(self._ex.w)
        return line("w", f"(2 (x_{p} - x_{n}))/norm(x_{p} - x_{n})^2", numbers, column(self._ex.w))

    def alpha_system(self) -> Elimination:
        """Stationarity, for the multipliers of the points on the margin."""
        known = {(WEIGHT, k): x for k, x in enumerate(self._ex.w, 1)} | self._zero_outside(self._ex.on_margin)
        system = [*(-e * (1 / self._scale) for e in dual.stationarity_in_w(self._problem)), dual.balance(self._problem)]
        return eliminate([e.substitute(known) for e in system], self._values(self._ex.optimum))

    def plane_system(self) -> Elimination | None:
        """f(xₛ) = yₛ on the margin, if that alone fixes w and b."""
        f = [(m - 1) * y for m, y in zip(dual.margin_polynomials(self._problem), self._problem.labels, strict=True)]
        found = eliminate([f[s - 1] for s in sorted(self._ex.on_margin)], self._values(self._ex.optimum))
        return found if len(found.steps) > self._problem.dimension else None

    def gram_system(self) -> Elimination:
        """f(xₛ) = yₛ for the free support vectors with f written in α, and Σαᵢyᵢ = 0. The other αᵢ are 0 or C."""
        problem = self._problem
        system = [
            dual.linear_in_alpha(problem.signed(problem.gram[s - 1])) * self._scale
            + self._sign * unknown(*OFFSET)
            - problem.labels[s - 1]
            for s in sorted(self._ex.free)
        ]
        known = {(MULTIPLIER, i): a for i, a in enumerate(self._ex.alpha, 1) if i not in self._ex.free}
        return eliminate(
            [e.substitute(known) for e in (*system, dual.balance(problem))], self._values(self._ex.optimum)
        )

    def all_active(self) -> Candidate[Fraction] | None:
        """What comes out if every point is taken for a support vector."""
        return stationary_on(self._problem, tuple(range(self._problem.size)))

    def maximum(self, c: Candidate[Fraction], points: Collection[int]) -> Maximum:
        zero = self._zero_outside(points)
        constraint = dual.balance(self._problem).substitute(zero)
        # The class with the fewer points gives the simpler substitution.
        labels = [self._problem.labels[s - 1] for s in points]
        first = min(constraint.variables, key=lambda v: labels.count(self._problem.labels[v[1] - 1]))
        value = constraint.solved_for(first)
        function = dual.dual(self._problem).substitute(zero | {first: value})
        gradient = {v: function.derivative(v) for v in function.variables}
        return Maximum(
            line(f"α_{first[1]}", polynomial(value)),
            function,
            tuple(line(f"(∂ W)/(∂ α_{v[1]})", polynomial(g), "0") for v, g in gradient.items()),
            eliminate([-g for g in gradient.values()], self._values(c)),
        )

    def _zero_outside(self, points: Collection[int]) -> dict[Variable, Fraction]:
        return {(MULTIPLIER, i): ZERO for i in range(1, self._problem.size + 1) if i not in points}

    @staticmethod
    def _values(c: Candidate[Fraction]) -> dict[Variable, Fraction]:
        vectors = {MULTIPLIER: c.alpha, WEIGHT: c.w or ()}
        return {OFFSET: c.b} | {(name, i): x for name, xs in vectors.items() for i, x in enumerate(xs, 1)}
