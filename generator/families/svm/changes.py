"""Changes to a solved SVM. Each gives the changed SVM, solved, which remembers the one before."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import TypeAlias

from generator.exact.rational import HALF, ONE, QUARTER, denominator
from generator.exact.vectors import Vector, replaced, times
from generator.families.svm.instance import Solved, Svm
from generator.families.svm.problem import Problem
from generator.families.svm.solver import NotSeparable, certify, solve

_FACTORS = (Fraction(2), Fraction(3), HALF)
_COST_FACTORS = (HALF, Fraction(2), Fraction(3, 2), Fraction(3, 4), QUARTER, Fraction(3))
_MOVES = 8


@dataclass(frozen=True)
class Change:
    """Each x becomes factor·x + shift, and each y becomes flip·y. Or else one point is moved, or C changes."""

    before: Svm[None]
    factor: Fraction = ONE
    shift: Vector = ()
    flip: int = 1
    moved: int | None = None  # from 1

    @property
    def is_affine(self) -> bool:
        return self.moved is None and self.before.problem.C is None


Changed: TypeAlias = Svm[Change]


def mapped(ex: Svm[None], names: Collection[str], rng: Random) -> Changed:
    problem = ex.problem
    factor, flip = rng.choice(_FACTORS) if "scale" in names else ONE, -1 if "relabel" in names else 1
    steps = [rng.choice((-3, -2, -1, 1, 2, 3)) for _ in range(problem.dimension)]
    shift = tuple(Fraction(step if "shift" in names else 0) for step in steps)
    points = tuple(tuple(factor * x + t for x, t in zip(point, shift, strict=True)) for point in problem.points)
    after = replace(problem, points=points, labels=tuple(flip * y for y in problem.labels))
    change = Change(ex, factor, shift if any(shift) else (), flip)
    return Svm(after, certify(after, times(1 / factor**2, ex.alpha)), ex.difficulty, change)


def moves(ex: Svm[None], rng: Random) -> Iterator[Changed]:
    """A few steps of a support vector, or of another point into the strip, after which the strip has turned."""
    problem = ex.problem
    for _ in range(_MOVES):
        i = rng.randrange(problem.size)
        to = tuple(x + rng.randint(-3, 3) for x in problem.points[i])
        margin = problem.labels[i] * ex.optimum.f([to])[0]
        if to not in problem.points and -1 < margin < 3 and (ex.alpha[i] or margin < 1):
            yield from _if_other(ex, replace(problem, points=replaced(problem.points, i, to)), Change(ex, moved=i + 1))


def other_costs(ex: Svm[None], rng: Random) -> Iterator[Changed]:
    """Where C is so large that it binds nowhere, the largest multiplier tells which values matter."""
    for factor in rng.sample(_COST_FACTORS, len(_COST_FACTORS)):
        for after in _if_other(ex, replace(ex.problem, C=factor * max(ex.alpha)), Change(ex)):
            if after.free and after.solution.alpha_unique:
                yield after


def _if_other(ex: Svm[None], problem: Problem, change: Change) -> Iterator[Changed]:
    try:
        after = Svm(problem, solve(problem), ex.difficulty, change)
    except NotSeparable:
        return
    if any(after.w) and after.w != ex.w:
        yield after


def arithmetic(ex: Solved) -> int:
    """How fine the fractions of its solution are."""
    return denominator([*ex.alpha, ex.solution.b])
