"""Small data with feasible multipliers, and a pair whose step ends as planned."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from math import dist
from operator import mul
from random import Random
from typing import Literal

from generator.families.svm.problem import Conventions, Problem
from generator.families.svm.relatives import is_plain
from generator.families.svm.smo.step import Step

Outcome = Literal["low", "inside", "high"]  # where the unclipped αⱼ lies
OUTCOMES: tuple[Outcome, ...] = ("low", "inside", "high")
_ATTEMPTS = 4000
_CLEARLY = 1e-6
_OFFSETS = tuple(Fraction(k, 4) for k in range(-10, 11) if k)


@dataclass(frozen=True)
class Shape:
    size: int
    support: int  # multipliers that are not 0 at the start
    reach: int
    etas: tuple[int, ...]


def steps(shape: Shape, cost: Fraction, conventions: Conventions, rng: Random) -> Iterator[Step | None]:
    outcome, grid = rng.choice(OUTCOMES), range(-shape.reach, shape.reach + 1)  # once, so rejections do not bias it
    places = [(Fraction(u), Fraction(v)) for u in grid for v in grid if u or v]
    for _ in range(_ATTEMPTS):
        labels = rng.sample([1, -1] * ((shape.size + 1) // 2), shape.size)
        problem = Problem(tuple(rng.sample(places, shape.size)), tuple(labels), cost, None, conventions)
        yield _step_on(problem, shape.support, outcome, shape.etas, rng)


def steps_on(problem: Problem, rng: Random) -> Iterator[Step | None]:
    """On an instructor's data, which may allow only some outcomes."""
    for outcome in rng.sample(OUTCOMES, len(OUTCOMES)):
        for _ in range(_ATTEMPTS // 10):
            yield _step_on(problem, rng.randint(2, min(4, problem.size)), outcome, (), rng)


def _step_on(problem: Problem, support: int, outcome: Outcome, etas: Collection[int], rng: Random) -> Step | None:
    """Without `etas` the data is an instructor's, and any step that moves will do."""
    assert problem.C
    cost, y = problem.C, problem.labels
    parts = next((n for n in (6, 8, 10, 12) if (cost * problem.conventions.scale / n).denominator == 4), 8)
    if not (counts := _balanced(y, support, parts, rng)):
        return None
    # Floats find a likely pair; all that is asked for is then exact.
    x, unit = [[float(c) for c in point] for point in problem.points], float(cost * problem.conventions.scale) / parts
    w = [
        unit * sum(n * sign * c for n, sign, c in zip(counts, y, column, strict=True))
        for column in zip(*x, strict=True)
    ]
    errors = [sum(map(mul, w, point)) - sign for point, sign in zip(x, y, strict=True)]
    for i, j in rng.sample(pairs := list(permutations(range(problem.size), 2)), len(pairs)):
        eta = dist(x[i], x[j]) ** 2
        if not eta or (etas and round(eta) not in etas):
            continue
        corner = counts[i] + counts[j] - parts if y[i] == y[j] else counts[j] - counts[i]
        low, high = max(0, corner), min(parts, corner + parts)
        best = counts[j] + y[j] * (errors[i] - errors[j]) / (eta * unit)
        start, end = {"low": (low - parts, low), "inside": (low, high), "high": (high, high + parts)}[outcome]
        moves = abs(min(high, max(low, best)) - counts[j]) > _CLEARLY
        is_telling = corner or not etas  # on the diagonal, the bounds are just 0 and C
        if is_telling and moves and start + _CLEARLY < best < end - _CLEARLY:
            step = Step(problem, tuple(cost * n / parts for n in counts), rng.choice(_OFFSETS), i + 1, j + 1)
            return step if not etas or _takes_work(step) else None
    return None


def _balanced(labels: tuple[int, ...], support: int, most: int, rng: Random) -> list[int] | None:
    """Whole numbers up to `most` with Σnₖyₖ = 0."""
    for _ in range(8):
        last, *others = rng.sample(range(len(labels)), support)
        counts = [rng.randint(1, most) if k in others else 0 for k in range(len(labels))]
        counts[last] = -labels[last] * sum(n * y for n, y in zip(counts, labels, strict=True))
        if 0 < counts[last] <= most:
            return counts
    return None


def _takes_work(step: Step) -> bool:
    """No error is a round number, and what the step leaves between the bounds is not on the sheet already."""
    free = [step.new_alpha[k - 1] for k in step.free_in(step.new_alpha)]
    is_new = bool(free) and not any(value in (*step.alpha, step.b) for value in free)
    return is_new and all(step.w) and not any(map(is_plain, step.errors.values()))
