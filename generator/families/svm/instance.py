"""A solved SVM, with what one kind adds to pose its question."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Generic, TypeAlias, TypeVar

from generator.exact.vectors import Matrix, Reals, Vector, numbered, replaced
from generator.families.svm.conditions import Candidate
from generator.families.svm.problem import Problem
from generator.families.svm.solver import Solution
from generator.options import Difficulty
from generator.values import Own, Points

Posed = TypeVar("Posed", covariant=True)
P = TypeVar("P")


@dataclass(frozen=True)
class NewPoints:
    points: Matrix  # to be classified or added
    labels: tuple[int, ...] = ()
    further: int = 0  # points outside the strip, for the leave-one-out bound


@dataclass(frozen=True)
class Hidden:
    position: int  # of the αᵢ that is left to find


@dataclass(frozen=True)
class Svm(Generic[Posed]):
    problem: Problem
    solution: Solution
    difficulty: Difficulty
    posed: Posed

    def posing(self, posed: P) -> "Svm[P]":
        return Svm(self.problem, self.solution, self.difficulty, posed)

    @cached_property
    def optimum(self) -> Candidate[Fraction]:
        return Candidate(self.problem, self.solution.w, self.solution.b, self.solution.alpha)

    @property
    def alpha(self) -> Vector:
        return self.solution.alpha

    @property
    def w(self) -> Vector:
        assert self.solution.w is not None, "a kernel has no w in the input space"
        return self.solution.w

    @cached_property
    def on_margin(self) -> Points:
        return numbered(m == 1 for m in self.optimum.margins)

    @cached_property
    def support(self) -> Points:
        return numbered(self.alpha)

    @cached_property
    def free(self) -> Points:
        """The points from which b can be taken: 0 < α < C."""
        return numbered(a and a != self.problem.C for a in self.alpha)

    # For the templates, which show these for every kind that has them.

    @property
    def candidate(self) -> Candidate[Fraction] | None:
        return self.posed if isinstance(self.posed, Candidate) else None

    @property
    def new_points(self) -> Matrix:
        return self.posed.points if isinstance(self.posed, NewPoints) else ()

    @property
    def new_labels(self) -> tuple[int, ...]:
        return self.posed.labels if isinstance(self.posed, NewPoints) else ()

    @property
    def added(self) -> int:
        return self.posed.further if isinstance(self.posed, NewPoints) else 0

    @property
    def hidden(self) -> int | None:
        return self.posed.position if isinstance(self.posed, Hidden) else None


Solved: TypeAlias = Svm[object]


def own_alpha(ex: Solved, own: Own) -> Reals:
    alpha = own.vector("alpha", ex.alpha)
    if ex.hidden is None:
        return alpha
    return replaced(alpha, ex.hidden, own.number("missing_alpha", alpha[ex.hidden]))
