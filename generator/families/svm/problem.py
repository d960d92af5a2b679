"""Labelled points, and the optimisation problem that is posed on them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from math import comb, log10
from operator import mul
from typing import Any

from generator.errors import InputError
from generator.exact.rational import HALF, ONE, denominator, rational
from generator.exact.vectors import Matrix, N, Vector, dot, times
from generator.options import Notation

MAX_POINTS = 2000
MAX_DIMENSION = 1000
MAX_RANK = 64  # of the Gram matrix: the solver's systems are this large
MAX_EFFORT = 30_000  # points times rank
MAX_DEGREE = 6
MAX_DIGITS = 40  # of a coordinate over the common denominator
MAX_KERNEL_DIGITS = 20_000  # of the largest kernel value, times the rank: the solution's numbers are about this long


@dataclass(frozen=True, init=False)
class Polynomial:
    """The kernel (gamma·⟨x, z⟩ + coef0)^degree."""

    degree: int
    coef0: Fraction
    gamma: Fraction

    def __init__(self, degree: object = 2, coef0: object = 1, gamma: object = 1) -> None:
        power, shift, scale = rational(degree), rational(coef0), rational(gamma)
        if power not in range(1, MAX_DEGREE + 1):
            raise InputError(f"the kernel's degree must be a whole number from 1 to {MAX_DEGREE}")
        if shift < 0 or scale <= 0:
            raise InputError("a polynomial kernel needs coef0 ≥ 0 and gamma > 0")
        self.__dict__.update(degree=int(power), coef0=shift, gamma=scale)

    def __call__(self, x: Sequence[Fraction], z: Sequence[Fraction]) -> Fraction:
        return (self.gamma * dot(x, z) + self.coef0) ** self.degree

    def in_integers(self, points: Matrix) -> tuple[list[list[int]], Callable[[list[int], list[int]], int], int]:
        """The points scaled to integers, the kernel on those, and by what that is to be divided."""
        unit = denominator(x for point in points for x in point)
        common = denominator([self.gamma / unit**2, self.coef0])
        slope, shift, degree = int(self.gamma / unit**2 * common), int(self.coef0 * common), self.degree
        scaled = [[int(x * unit) for x in point] for point in points]
        return scaled, lambda x, z: (slope * sum(map(mul, x, z)) + shift) ** degree, common**degree


@dataclass(frozen=True)
class Conventions:
    """The choices in which courses differ, and which change the numbers."""

    half: bool = True  # the objective is ½‖w‖², not ‖w‖²
    full_width: bool = True  # the margin is 2/‖w‖, not 1/‖w‖
    sign: int = 1  # f(x) = ⟨w, x⟩ + sign·b

    @staticmethod
    @cache
    def of(notation: Notation) -> "Conventions":
        numbers = dict(notation.numbers)
        return Conventions(bool(numbers.get("half", 1)), bool(numbers.get("full_width", 1)), numbers.get("sign", 1))

    @property
    def scale(self) -> Fraction:
        """w = scale·Σαᵢyᵢxᵢ"""
        return ONE if self.half else HALF

    @property
    def objective(self) -> Fraction:
        """The factor of ‖w‖² in the objective."""
        return HALF if self.half else ONE

    @property
    def span(self) -> int:
        """width = span/‖w‖"""
        return 2 if self.full_width else 1


@dataclass(frozen=True)
class PointSet:
    points: Matrix

    @property
    def size(self) -> int:
        return len(self.points)

    @property
    def dimension(self) -> int:
        return len(self.points[0])


@dataclass(frozen=True)
class Problem(PointSet):
    labels: tuple[int, ...]
    C: Fraction | None = None  # None: hard margin
    kernel: Polynomial | None = None
    conventions: Conventions = field(default_factory=Conventions)

    @cached_property
    def gram(self) -> Matrix:
        return tuple(tuple(self.inner(x, z) for z in self.points) for x in self.points)

    @cached_property
    def signed_columns(self) -> Matrix:
        """Row k holds yᵢxᵢₖ for each i, so that the matrix maps α to Σαᵢyᵢxᵢ."""
        return tuple(self.signed(column) for column in zip(*self.points, strict=True))

    def stationarity_rows(self, balanced: bool = True) -> Matrix:
        """The coefficients of α in Σαᵢyᵢxᵢ and, if `balanced`, in Σαᵢyᵢ."""
        return (*self.signed_columns, self.signed([ONE] * self.size)) if balanced else self.signed_columns

    def inner(self, x: Sequence[Fraction], z: Sequence[Fraction]) -> Fraction:
        return self.kernel(x, z) if self.kernel else dot(x, z)

    def signed(self, values: Iterable[N]) -> tuple[N, ...]:
        """Each value times its point's label."""
        return tuple(value if y > 0 else -value for value, y in zip(values, self.labels, strict=True))

    def weighted_sum(self, alpha: Sequence[N]) -> tuple[N, ...]:
        """Σαᵢyᵢxᵢ"""
        return tuple(dot(alpha, column) for column in self.signed_columns)

    def weights(self, alpha: Sequence[N]) -> tuple[N, ...]:
        """The w that belongs to α."""
        plain = self.weighted_sum(alpha)
        return plain if self.conventions.half else times(HALF, plain)

    def projections(self, alpha: Sequence[N], points: Iterable[Vector]) -> tuple[N, ...]:
        """⟨w, x⟩ for the w that belongs to α; with a kernel, in its feature space."""
        if not self.kernel:
            w = self.weights(alpha)
            return tuple(dot(w, x) for x in points)
        support: list[tuple[N, Vector]] = [
            pair for pair in zip(self.signed(alpha), self.points, strict=True) if pair[0] != 0
        ]
        beta = times(self.conventions.scale, (a for a, _ in support))
        scaled, kernel, below = self.kernel.in_integers((*(x for _, x in support), *points))
        # Most multipliers of a large problem equal C. Their terms are summed as integers first.
        groups: dict[N, list[list[int]]] = {}
        for value, x in zip(beta, scaled, strict=False):
            groups.setdefault(value, []).append(x)
        sums = ([sum(kernel(x, z) for x in group) for group in groups.values()] for z in scaled[len(support) :])
        return tuple(dot(list(groups), each) * Fraction(1, below) for each in sums)


def make_problem(
    points: Iterable[Any], labels: Iterable[Any], C: object = None, kernel: Polynomial | None = None
) -> Problem:
    """A problem from a user's numbers, or an InputError that says what is wrong with them."""
    rows, signs = list(points), list(labels)
    if len(rows) > MAX_POINTS:
        raise InputError(f"{len(rows)} points are too many: the limit is {MAX_POINTS}")
    if len(rows) != len(signs):
        raise InputError(f"there are {len(rows)} points but {len(signs)} labels")
    exact = tuple(_point(row, number) for number, row in enumerate(rows, 1))
    for number, x in enumerate(exact, 1):
        if len(x) != len(exact[0]):
            raise InputError(f"point {number} has {len(x)} coordinates, but point 1 has {len(exact[0])}")
    y = tuple(_label(label, number) for number, label in enumerate(signs, 1))
    if len(set(y)) < 2:
        raise InputError("both classes are needed: at least one label +1 and one label -1")
    cost = None if C is None else rational(C)
    if cost is not None and cost <= 0:
        raise InputError("C must be greater than 0")
    if kernel is not None and not isinstance(kernel, Polynomial):
        raise InputError("the kernel must be a Polynomial(degree, coef0, gamma)")
    return _within_limits(Problem(exact, y, cost, kernel))


def _point(row: Any, number: int) -> Vector:
    entries = list(row) if isinstance(row, Iterable) and not isinstance(row, str) else [row]
    if not 1 <= len(entries) <= MAX_DIMENSION:
        raise InputError(f"point {number} must have from 1 to {MAX_DIMENSION} coordinates")
    try:
        return tuple(map(rational, entries))
    except InputError as error:
        raise InputError(f"point {number}: {error}") from None


def _label(label: object, number: int) -> int:
    try:
        if (value := rational(label)) in (1, -1):
            return int(value)
    except InputError:
        pass
    raise InputError(f"the label of point {number} is {str(label)[:40]!r}; labels must be +1 or -1")


def feature_count(dimension: int, kernel: Polynomial | None) -> int:
    return comb(dimension + kernel.degree, dimension) - 1 if kernel else dimension


def check_size(size: int, dimension: int, kernel: Polynomial | None) -> None:
    if size > MAX_POINTS:
        raise InputError(f"{size} points are too many: the limit is {MAX_POINTS}")
    features = feature_count(dimension, kernel)
    rank = min(size, features)
    if rank > MAX_RANK or rank * size > MAX_EFFORT:
        raise InputError(
            f"{size} points with {features} features are too many: "
            f"the limit is {MAX_RANK} for the smaller number and {MAX_EFFORT} for it times the points"
        )


def _within_limits(problem: Problem) -> Problem:
    check_size(problem.size, problem.dimension, problem.kernel)
    coordinates = {x for point in problem.points for x in point}
    if denominator(coordinates) * max(ONE, *(abs(x) for x in coordinates)) >= 10**MAX_DIGITS:
        raise InputError(f"the coordinates need more than the limit of {MAX_DIGITS} digits; round them")
    if problem.kernel:
        points, kernel, _ = problem.kernel.in_integers(problem.points)
        rank = min(problem.size, feature_count(problem.dimension, problem.kernel))
        if (digits := round(rank * log10(max(1, *(kernel(x, x) for x in points))))) > MAX_KERNEL_DIGITS:
            raise InputError(
                f"with this kernel the solution would have about {digits} digits: the limit is {MAX_KERNEL_DIGITS}. "
                "Round the coordinates, or take a lower degree"
            )
    return problem
