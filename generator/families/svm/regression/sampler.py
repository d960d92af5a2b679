"""Points on a line, made backwards from a tube: two on its edges, some outside, the rest inside."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from random import Random

from generator.exact.rational import HALF, ONE, ZERO
from generator.exact.vectors import as_fractions
from generator.families.svm.problem import Conventions
from generator.families.svm.regression.conditions import Fit, Regression
from generator.families.svm.regression.solver import certify
from generator.families.svm.relatives import is_plain

_ATTEMPTS = 20_000  # most end after a few multiplications
_PLACES = range(-4, 7)
_MOST_RISE, _MOST_HEIGHT = 8, 9  # in steps of the targets' grid
_COSTS = HALF, ONE, Fraction(2)
_EPSILONS = HALF, ONE


@dataclass(frozen=True)
class Shape:
    size: int
    outside: int
    spans: tuple[int, ...]  # the distance between the two points on the edges, and so the denominator of w


def fits(
    shape: Shape, cost: Fraction | None, epsilon: Fraction | None, conventions: Conventions, rng: Random
) -> Iterator[Fit | None]:
    for _ in range(_ATTEMPTS):
        width = epsilon or rng.choice(_EPSILONS)
        yield _fit(shape, cost or rng.choice(_COSTS) / conventions.scale, width, conventions, rng)


def _fit(shape: Shape, cost: Fraction, epsilon: Fraction, conventions: Conventions, rng: Random) -> Fit | None:
    xs = rng.sample(_PLACES, shape.size)  # the two on the edges, then those outside
    if abs(span := xs[0] - xs[1]) not in shape.spans or 0 in xs[:2]:
        return None
    # Σβ = 0: an odd one outside is balanced by two on the far edge, and otherwise the two are on opposite edges.
    flip = rng.choice((1, -1))
    outer = [flip * (-1) ** k for k in range(shape.outside)]
    sides = (-flip, -flip) if sum(outer) else (flip, -flip)
    unit = ONE if HALF <= epsilon <= 2 else epsilon  # of the targets, so that some fall into the tube
    rise = unit * rng.randint(-_MOST_RISE, _MOST_RISE)
    w = (rise - (sides[0] - sides[1]) * epsilon) / span
    moment = sum(side * (x - xs[1]) for side, x in zip(outer, xs[2:], strict=False))
    first = (w / conventions.scale - cost * moment) / span
    edge = first, -cost * sum(outer) - first
    if is_plain(w / unit) or not all(0 < side * beta < cost for side, beta in zip(sides, edge, strict=True)):
        return None
    ys = [(start := unit * rng.randint(-3, 5)) + rise, start]
    offset = ys[1] - sides[1] * epsilon - w * xs[1]
    for k, x in enumerate(xs[2:]):
        if (y := _target((w * x + offset) / unit, epsilon / unit, outer[k] if k < len(outer) else 0, rng)) is None:
            return None
        ys.append(unit * y)
    if is_plain(offset / unit) or max(map(abs, ys)) > _MOST_HEIGHT * unit:
        return None
    beta = [*edge, *(side * cost for side in outer), *[ZERO] * (shape.size - 2 - len(outer))]
    points, targets, ordered = zip(*sorted(zip(((Fraction(x),) for x in xs), ys, beta, strict=True)), strict=True)
    fit = certify(Regression(points, targets, cost, epsilon, conventions), ordered)
    return fit if _survives_a_slip(fit) else None


def _survives_a_slip(fit: Fit) -> bool:
    """Nothing is followed through from slacks that are all 0, so a small slip must not lead there."""
    slacks = [xi for xi in as_fractions(fit.xi) if xi]
    return len(slacks) > 1 or slacks[0].numerator > 2


def _target(centre: Fraction, epsilon: Fraction, side: int, rng: Random) -> int | None:
    """A whole number a little above the tube, below it, or strictly inside."""
    if side:
        return side * (floor(side * centre + epsilon) + rng.choice((1, 1, 2)))
    inside = range(floor(centre - epsilon) + 1, ceil(centre + epsilon))
    return rng.choice(inside) if inside else None
