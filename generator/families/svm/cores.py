"""Catalogues of support vectors whose multipliers are simple fractions.

Floats screen many thousands of small configurations at once. They only suggest: each exercise that is
built on a core is certified exactly.
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from generator.exact.vectors import Vector
from generator.families.svm.problem import Polynomial
from generator.render.contours import Floats

_BATCH, _BATCHES, _ENOUGH = 4096, 48, 1200
_EPSILON = 1e-7
_MAX_NORM_SQUARED = 8  # a narrower strip is hard to see in the plot


@dataclass(frozen=True)
class CoreShape:
    dimension: int
    free: int  # support vectors on the margin
    bound: int  # support vectors with α = C
    reach: int  # the largest |coordinate|
    denominators: tuple[int, int]  # the range of the common denominator of α and b
    costs: tuple[Fraction, ...]  # the values that C may take; none for a hard margin
    kernel: Polynomial | None


@dataclass(frozen=True)
class Core:
    """Support vectors and their α, for the objective ½‖w‖². Without a kernel they may be shifted."""

    points: tuple[tuple[int, ...], ...]
    labels: tuple[int, ...]
    numerators: tuple[int, ...]  # of α
    denominator: int
    C: Fraction | None

    @property
    def alpha(self) -> Vector:
        return tuple(Fraction(numerator, self.denominator) for numerator in self.numerators)


@cache
def catalogue(shape: CoreShape) -> list[list[Core]]:
    """Cores grouped by ‖w‖², so that drawing a group first makes the answers varied."""
    rng = Random(0)
    groups: dict[float, dict[Core, None]] = defaultdict(dict)
    counts = [0]
    for batch in range(_BATCHES):
        cost = shape.costs[batch % len(shape.costs)] if shape.costs else None
        for norm, core in _screen(shape, *_draw(shape, rng), cost):
            groups[norm][core] = None
        counts.append(sum(map(len, groups.values())))
        exhausted = counts[-1] == counts[-2] >= 8 and not shape.costs
        if exhausted or (batch >= len(shape.costs) and counts[-1] >= _ENOUGH):
            break
    return [list(group) for _, group in sorted(groups.items())]


def _integers(rng: Random, *dimensions: int) -> NDArray[np.int64]:
    # Python's generator, unlike NumPy's, gives the same stream in every release.
    raw = np.frombuffer(rng.randbytes(2 * int(np.prod(dimensions))), dtype="<u2")
    return raw.astype(np.int64).reshape(dimensions)


def _draw(shape: CoreShape, rng: Random) -> tuple[Floats, Floats]:
    count = shape.free + shape.bound
    raw = _integers(rng, _BATCH, count, shape.dimension)
    if shape.kernel:
        x = (raw % (2 * shape.reach + 1) - shape.reach).astype(np.float64)
        if count < shape.dimension + 2:
            return x, 2.0 * (_integers(rng, _BATCH, count) % 2) - 1
        # Signs of an affine dependence make the convex hulls meet (Radon), so no plane separates them.
        affine = np.concatenate([x, np.ones((_BATCH, count, 1))], axis=2)
        minors = [(-1) ** i * np.linalg.det(np.delete(affine, i, axis=1)) for i in range(count)]
        return x, np.where(np.stack(minors, axis=1) > _EPSILON, 1.0, -1.0)
    window = 3 + _integers(rng, _BATCH, 1, 1) % min(2 * shape.reach - 1, 7)
    return (raw % window).astype(np.float64), 2.0 * (_integers(rng, _BATCH, count) % 2) - 1


def _screen(shape: CoreShape, x: Floats, y: Floats, cost: Fraction | None) -> list[tuple[float, Core]]:
    x, y, alpha, b, gram = _solve(shape, x, y, float(cost or 0))
    free, beta = shape.free, alpha * y
    projections = (gram * beta[:, None, :]).sum(axis=2)
    norm = (projections * beta).sum(axis=1)
    good = (alpha[:, :free] > _EPSILON).all(axis=1) & (norm > _EPSILON) & (norm <= _MAX_NORM_SQUARED + 0.001)
    if cost:
        margins = (y * (projections + b[:, None]))[:, free:]
        good &= (alpha[:, :free] < float(cost) - _EPSILON).all(axis=1)
        good &= ((margins < 1 - _EPSILON) & (margins > -3)).all(axis=1)
        good &= ((x[:, :, None] == x[:, None, :]).all(axis=3).sum(axis=(1, 2))) == x.shape[1]
    if not shape.kernel:
        slanted = (np.abs((beta[:, :, None] * x).sum(axis=1)) > _EPSILON).sum(axis=1)
        good &= slanted >= min(2, shape.dimension)
        x = x - x.min(axis=1, keepdims=True)
    drawn = np.column_stack([x.reshape(-1, y.shape[1] * shape.dimension), y])[good]
    new = np.flatnonzero(good)[np.unique(drawn, axis=0, return_index=True)[1]]
    x, y, alpha, b, norm = x[new], y[new], alpha[new], b[new], norm[new]
    low, high = shape.denominators
    multiples = np.column_stack([alpha, b])[:, :, None] * np.arange(1, high + 1)
    fits = np.asarray((np.abs(multiples - multiples.round()) < _EPSILON).all(axis=1))
    common = fits.argmax(axis=1) + 1
    simple = fits.any(axis=1) & (common >= low)
    tops = (alpha * common[:, None]).round()
    columns = (each[simple].astype(int).tolist() for each in (x, y, tops, common))
    return [
        (round(size, 6), Core(tuple(map(tuple, points)), tuple(labels), tuple(numerators), unit, cost))
        for size, points, labels, numerators, unit in zip(norm[simple].tolist(), *columns, strict=True)
    ]


def _solve(shape: CoreShape, x: Floats, y: Floats, cost: float) -> tuple[Floats, ...]:
    """The regular configurations, with α and b such that the free points lie on the margin."""
    free, gram = shape.free, x @ x.transpose(0, 2, 1)
    if kernel := shape.kernel:
        gram = (float(kernel.gamma) * gram + float(kernel.coef0)) ** kernel.degree
    system = np.ones((len(x), free + 1, free + 1))
    system[:, :free, :free], system[:, free, free] = gram[:, :free, :free], 0
    regular = (np.abs(np.linalg.det(system)) > 1e-4) & (np.abs(y.sum(axis=1)) < y.shape[1])
    x, y, gram, system = x[regular], y[regular], gram[regular], system[regular]
    fixed = cost * y[:, free:]
    right = np.column_stack([y[:, :free] - (gram[:, :free, free:] * fixed[:, None, :]).sum(axis=2), -fixed.sum(axis=1)])
    solved = np.linalg.solve(system, right[:, :, None])[:, :, 0]
    return x, y, np.column_stack([solved[:, :free], fixed]) * y, solved[:, free], gram
