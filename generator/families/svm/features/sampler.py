"""Data that only its images separate: the support vectors first, then points outside their strip."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import gcd
from random import Random

from generator.exact.rational import ZERO
from generator.families.svm.features.instance import Lifted, Lifting
from generator.families.svm.features.maps import FeatureMap, image
from generator.families.svm.instance import Svm
from generator.families.svm.problem import Conventions, Polynomial, Problem
from generator.families.svm.solver import certify
from generator.options import Difficulty

Point = tuple[int, ...]
_ATTEMPTS = 20_000  # most end after a few multiplications
_LARGEST_FEATURE = 12
_MAX_MARGIN = 12


@dataclass(frozen=True)
class Shape:
    maps: tuple[FeatureMap, ...]  # each with two features
    dimension: int
    reach: int
    size: int
    support: int  # 2 or 3
    denominators: tuple[int, int]  # of w and b


@dataclass(frozen=True)
class _Core:
    """Images on the margin, of which the first is alone in its class. f = (⟨normal, p⟩ + offset)/unit is 1 there."""

    images: tuple[Point, ...]
    normal: Point
    offset: int
    unit: int
    shares: tuple[Fraction, ...]  # of each in its class's multipliers

    def f(self, p: Point) -> int:
        return _dot(self.normal, p) + self.offset


def random_kernel(rng: Random) -> Polynomial:
    return Polynomial(2, rng.choice((1, 3, 4, 5, 6, 7, 9)), rng.choice((1, 2, 3, 4, 5)))


def liftings(shape: Shape, difficulty: Difficulty, conventions: Conventions, rng: Random) -> Iterator[Lifted | None]:
    for _ in range(_ATTEMPTS):
        phi = rng.choice(shape.maps)
        origins = _origins(phi, shape.dimension, shape.reach)
        core = _core(rng.sample(list(origins), shape.support))
        if not core or not shape.denominators[0] <= core.unit <= shape.denominators[1]:
            continue
        others = [p for p in origins if core.unit < abs(core.f(p)) <= _MAX_MARGIN * core.unit]
        if len(others) < shape.size - shape.support:
            continue
        images = rng.sample([*core.images, *rng.sample(others, shape.size - shape.support)], shape.size)
        flip = rng.choice((1, -1))
        labels = tuple(flip if core.f(p) > 0 else -flip for p in images)
        if min(map(labels.count, (1, -1))) < 2:
            continue
        if _has_a_line(places := [rng.choice(origins[p]) for p in images], labels):
            continue
        points, features = (tuple(tuple(map(Fraction, p)) for p in each) for each in (places, images))
        # Each class has half of Σα = ‖w‖².
        weight = Fraction(_dot(core.normal, core.normal), 2 * core.unit**2) / conventions.scale
        shares = dict(zip(core.images, core.shares, strict=True))
        problem = Problem(features, labels, conventions=conventions)
        solution = certify(problem, tuple(weight * shares.get(p, ZERO) for p in images))
        yield Svm(problem, solution, difficulty, Lifting(points, phi, random_kernel(rng)))


@cache
def _origins(phi: FeatureMap, dimension: int, reach: int) -> dict[Point, list[Point]]:
    """The small images, each with the points of the grid that it comes from."""
    found: dict[Point, list[Point]] = {}
    for x in product(range(-reach, reach + 1), repeat=dimension):
        p = tuple(map(int, image(phi, tuple(map(Fraction, x)))))
        if max(map(abs, p)) <= _LARGEST_FEATURE:
            found.setdefault(p, []).append(x)
    return found


def _core(images: Sequence[Point]) -> _Core | None:
    """None unless all are support vectors, and the plane has no coefficient 0."""
    lone, first, last = images[0], images[1], images[-1]
    gap, along = (lone[0] - first[0], lone[1] - first[1]), (last[0] - first[0], last[1] - first[1])
    shares: tuple[Fraction, ...] = Fraction(1), Fraction(1)
    normal = gap
    if len(images) == 3:
        if not 0 < _dot(gap, along) < _dot(along, along):
            return None
        foot = Fraction(_dot(gap, along), _dot(along, along))
        shares, normal = (Fraction(1), 1 - foot, foot), (-along[1], along[0])
    rise = _dot(normal, gap)
    numbers = 2 * normal[0], 2 * normal[1], rise - 2 * _dot(normal, lone), rise
    if not all(numbers):
        return None
    *plane, offset, unit = (n // (gcd(*numbers) * (1 if rise > 0 else -1)) for n in numbers)
    return _Core(tuple(images), tuple(plane), offset, unit, shares)


def _has_a_line(points: Sequence[Point], labels: Sequence[int]) -> bool:
    """The best line, if any separates them, is parallel or perpendicular to the one through two of the points."""
    flat = [(*x, 0)[:2] for x in points]
    negative, positive = ([x for x, y in zip(flat, labels, strict=True) if y == side] for side in (-1, 1))
    steps = ((p[0] - q[0], p[1] - q[1]) for p, q in permutations(flat, 2))
    normals = (normal for u, v in steps for normal in ((u, v), (-v, u)))
    return any(max(_dot(n, x) for x in negative) < min(_dot(n, x) for x in positive) for n in normals)


def _dot(p: Point, q: Point) -> int:
    return p[0] * q[0] + p[1] * q[1]
