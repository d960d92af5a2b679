"""Small integer datasets with a known rational solution: a core, turned and shifted, and points around it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from operator import mul
from random import Random

from generator.errors import InputError
from generator.exact.rational import ZERO
from generator.exact.vectors import Vector, dot
from generator.families.svm.cores import Core, CoreShape, catalogue
from generator.families.svm.problem import Conventions, Polynomial, Problem

Point = tuple[int, ...]
_MAX_MARGIN = 9  # keeps the arithmetic alike and the plot compact
_TRIES_PER_POINT = 40
_fraction = cache(Fraction)


@dataclass(frozen=True)
class Shape:
    """The structure that all students' data has in common."""

    size: int
    support: int  # free support vectors; fewer if the dimension or the size allows no more
    denominators: tuple[int, int]
    dimension: int = 2
    reach: int = 6
    idle: int = 0  # further points on the margin, with α = 0
    exchanges: int = 0  # how many of the support vectors may be such points instead, from student to student
    per_class: int = 1  # the least number of points in a class, if the size allows
    spare: int = 1  # the least number of points outside the strip, if the size allows
    bound: int = 0  # points with α = C
    costs: tuple[Fraction, ...] = ()
    kernel: Polynomial | None = None


@dataclass(frozen=True)
class Sample:
    points: tuple[Point, ...]
    labels: tuple[int, ...]
    alpha: Vector
    C: Fraction | None

    def problem(self, kernel: Polynomial | None, conventions: Conventions) -> Problem:
        points = tuple(map(_exact, self.points))
        return Problem(points, self.labels, self.C, kernel, conventions)


def _exact(point: Point) -> Vector:
    return tuple(map(_fraction, point))


def alternatives(shape: Shape) -> list[Shape]:
    """The shapes among which students' data is spread. All have equally many points on the margin."""
    count = shape.exchanges if shape.size >= shape.support + shape.idle + shape.spare else 0
    return [replace(shape, support=shape.support - k, idle=shape.idle + k) for k in range(count + 1)]


def cores_for(shape: Shape, conventions: Conventions) -> list[list[Core]]:
    """The cores that fit, or an InputError that says which option to relax."""
    if shape.idle and shape.dimension == 1:
        raise InputError("a line has no room for a further point on the margin: raise `dimension`")
    if shape.kernel:
        free = min(shape.support, shape.dimension + 2)
    else:
        room = shape.size - shape.bound - shape.idle - shape.spare
        free = max(2, min(shape.support, shape.dimension + 1, room))
    if shape.size < (least := max(free + shape.bound + shape.idle, shape.dimension + 2 if shape.kernel else 0)):
        raise InputError(f"this exercise needs at least {least} points: raise `size`")
    if shape.size > (2 * shape.reach + 1) ** shape.dimension - 1:
        raise InputError(
            f"{shape.size} points do not fit on the grid: lower `size`, or raise `dimension` or `max_coordinate`"
        )
    costs = tuple(cost * conventions.scale for cost in shape.costs)
    wanted = CoreShape(shape.dimension, free, shape.bound, shape.reach, shape.denominators, costs, shape.kernel)
    # Some values of C allow simple solutions only with fewer free points.
    found = catalogue(wanted) or (catalogue(replace(wanted, free=2)) if costs else [])
    if not found:
        other = " or change `C`" if costs else " or change `kernel`" if shape.kernel else ""
        raise InputError(f"no data has so simple a solution: raise `max_denominator` or `max_coordinate`{other}")
    return found


def draw(shape: Shape, groups: list[list[Core]], conventions: Conventions, rng: Random) -> Sample | None:
    """One attempt; None if the other points found no room."""
    core = rng.choice(rng.choice(groups))
    flip = rng.choice((1, -1))
    points, labels = _placed(core, shape, rng), [flip * y for y in core.labels]
    unit, beta = core.denominator, list(map(mul, core.numerators, labels))
    support = list(points)
    w = [sum(map(mul, beta, column)) for column in zip(*support, strict=True)]

    def projection(x: Point) -> Fraction | int:
        """⟨w, x⟩ in units of 1/unit."""
        if shape.kernel:
            return dot([shape.kernel(_exact(z), _exact(x)) for z in support], beta)
        return int(sum(map(mul, w, x)))

    b = labels[0] * unit - projection(points[0])
    for extra in range(shape.size - len(points)):
        idle = extra < shape.idle
        # Alternating classes keep a picture from being all one colour.
        wanted = 0 if idle or abs(sum(labels)) < 2 else -1 if sum(labels) > 0 else 1
        for attempt in range(_TRIES_PER_POINT * (8 if idle else 1)):
            x = tuple(int(rng.random() * (2 * shape.reach + 1)) - shape.reach for _ in range(shape.dimension))
            f = projection(x) + b
            distance = f if f > 0 else -f
            fits = distance == unit if idle else unit < distance <= _MAX_MARGIN * unit
            if fits and x not in points and (f * wanted >= 0 or attempt > _TRIES_PER_POINT // 2):
                points.append(x)
                labels.append(1 if f > 0 else -1)
                break
        else:
            return None
    if min(map(labels.count, (1, -1))) < min(shape.per_class, (shape.size - 1) // 2):
        return None
    alpha = [*(a / conventions.scale for a in core.alpha), *[ZERO] * (shape.size - len(core.points))]
    order = rng.sample(range(shape.size), shape.size)
    return Sample(
        tuple(points[i] for i in order),
        tuple(labels[i] for i in order),
        tuple(alpha[i] for i in order),
        core.C and core.C / conventions.scale,
    )


def _placed(core: Core, shape: Shape, rng: Random) -> list[Point]:
    """The core under a random symmetry of the grid."""
    axes = []
    for column in rng.sample(list(zip(*core.points, strict=True)), shape.dimension):
        shift = 0 if shape.kernel else rng.randint(-shape.reach, shape.reach - max(column))
        sign = rng.choice((1, -1))
        axes.append([sign * (x + shift) for x in column])
    return list(zip(*axes, strict=True))
