"""The step on a pair (i, j), with Eₖ = f(xₖ) − yₖ and η = ‖xᵢ − xⱼ‖². Points count from 1."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from generator.exact.rational import ZERO
from generator.exact.surd import Real, clip
from generator.exact.vectors import Reals, Vector, dot, replaced
from generator.families.svm.conditions import Candidate
from generator.families.svm.problem import Problem
from generator.values import Own


@dataclass(frozen=True)
class Step:
    """The methods take the values that a step builds on, so they serve a student's own as well."""

    problem: Problem
    alpha: Vector  # feasible, but not optimal
    b: Fraction
    i: int
    j: int
    hidden: ClassVar[None] = None  # the table of the data shows every αₖ

    @property
    def C(self) -> Fraction:
        assert self.problem.C
        return self.problem.C

    def x(self, k: int) -> Vector:
        return self.problem.points[k - 1]

    def y(self, k: int) -> int:
        return self.problem.labels[k - 1]

    def old(self, k: int) -> Fraction:
        return self.alpha[k - 1]

    def inner(self, k: int, m: int) -> Fraction:
        return dot(self.x(k), self.x(m))

    @cached_property
    def start(self) -> Candidate[Fraction]:
        return Candidate(self.problem, self.w, self.b, self.alpha)

    @cached_property
    def w(self) -> Vector:
        return self.problem.weights(self.alpha)

    @cached_property
    def errors(self) -> dict[int, Fraction]:
        return {k: self.start.f([self.x(k)])[0] - self.y(k) for k in (self.i, self.j)}

    @cached_property
    def eta(self) -> Fraction:
        return self.inner(self.i, self.i) + self.inner(self.j, self.j) - 2 * self.inner(self.i, self.j)

    @property
    def same_class(self) -> bool:
        return self.y(self.i) == self.y(self.j)

    def unclipped_from(self, error_i: Real, error_j: Real, eta: Real) -> Real:
        """Where W is largest along the pair's line. Without the ½ in the objective, W is half as curved."""
        return self.old(self.j) + self.y(self.j) * (error_i - error_j) / (self.problem.conventions.scale * eta)

    @cached_property
    def unclipped(self) -> Real:
        return self.unclipped_from(self.errors[self.i], self.errors[self.j], self.eta)

    def bounds_if(self, same_class: bool) -> Vector:
        """The least and the largest αⱼ for which both multipliers stay in [0, C]."""
        a_i, a_j = self.old(self.i), self.old(self.j)
        low = a_i + a_j - self.C if same_class else a_j - a_i
        return max(ZERO, low), min(self.C, low + self.C)

    @cached_property
    def bounds(self) -> Vector:
        return self.bounds_if(self.same_class)

    @cached_property
    def new_j(self) -> Real:
        return clip(self.unclipped, *self.bounds)

    def partner(self, new_j: Real) -> Real:
        """The αᵢ that keeps Σαₖyₖ = 0."""
        return self.old(self.i) + self.y(self.i) * self.y(self.j) * (self.old(self.j) - new_j)

    @cached_property
    def new_i(self) -> Real:
        return self.partner(self.new_j)

    def with_pair(self, new_i: Real, new_j: Real) -> Reals:
        return replaced(replaced(self.alpha, self.i - 1, new_i), self.j - 1, new_j)

    def own_alpha(self, own: Own) -> Reals:
        """Without an αᵢ of the student's, the one that goes with their αⱼ stands in."""
        new_j = own.number("alpha_j", self.new_j)
        return self.with_pair(own.number("alpha_i", self.partner(new_j)), new_j)

    @cached_property
    def new_alpha(self) -> Reals:
        return self.with_pair(self.new_i, self.new_j)

    def free_in(self, alpha: Reals) -> list[int]:
        """Those of the pair from which b can be taken."""
        return [k for k in (self.i, self.j) if 0 < alpha[k - 1] < self.C]

    def offset(self, k: int, alpha: Reals) -> Real:
        """The b for which f(xₖ) = yₖ."""
        return self.problem.conventions.sign * (self.y(k) - dot(self.problem.weights(alpha), self.x(k)))

    @property
    def anchor(self) -> int | None:
        return next(iter(self.free_in(self.new_alpha)), None)

    @cached_property
    def new_b(self) -> Real:
        assert self.anchor
        return self.offset(self.anchor, self.new_alpha)
