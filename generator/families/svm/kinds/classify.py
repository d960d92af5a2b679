"""Evaluate the decision function from α and inner products."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor
from random import Random

from generator.exact.vectors import HALF, Real, Vector, times
from generator.exercise import Exercise, Kind, Level, Own, Part, mistake
from generator.families.svm.conditions import Candidate
from generator.families.svm.mistakes import QUARTER, plane
from generator.families.svm.parts import B, claimed, rounded_inputs
from generator.families.svm.sampler import Shape

_NEW_POINTS = 3


def nearby_point(ex: Exercise, rng: Random) -> Vector:
    """An integer point in or just around the data's bounding box, within the plot's reach."""
    columns = list(zip(*ex.problem.points, strict=True))
    reach = max(6, *(ceil(abs(x)) for column in columns for x in column))
    return tuple(
        Fraction(rng.randint(max(-reach, floor(min(column)) - 2), min(reach, ceil(max(column)) + 2)))
        for column in columns
    )


def signs(values: tuple[Real, ...]) -> Vector:
    return tuple(Fraction((value > 0) - (value < 0)) for value in values)


def f_values(ex: Exercise, alpha: Vector | None = None, b: Real = None) -> Vector:
    return Candidate(ex.problem, None, ex.solution.b if b is None else b, alpha or ex.alpha).f(ex.new_points)


def add_queries(ex: Exercise, rng: Random, plan: float) -> Exercise | None:
    drawn = dict.fromkeys(nearby_point(ex, rng) for _ in range(3 * _NEW_POINTS))
    posed = replace(ex, new_points=tuple(x for x in drawn if x not in ex.problem.points)[:_NEW_POINTS])
    return posed if len(posed.new_points) == _NEW_POINTS and set(signs(f_values(posed))) == {1, -1} else None


@mistake(QUARTER)
def f_labels_dropped(ex: Exercise) -> Iterator[Vector]:
    yield f_values(ex, alpha=ex.problem.signed(ex.alpha))


@mistake(QUARTER)
def f_without_b(ex: Exercise) -> Iterator[Vector]:
    yield f_values(ex, b=0)


@mistake(HALF)
def f_other_sign(ex: Exercise) -> Iterator[Vector]:
    yield f_values(ex, b=-ex.solution.b)


@mistake(HALF)
def f_other_objective(ex: Exercise) -> Iterator[Vector]:
    yield f_values(ex, alpha=times(plane.other_objective(ex), ex.alpha))


def _f_from_own(ex: Exercise, own: Own) -> Iterator[Vector]:
    yield claimed(ex, own).f(ex.new_points)


def _classes_from_own(ex: Exercise, own: Own) -> Iterator[Vector]:
    yield signs(own["f"])


PARTS = (
    Part(
        "f",
        "vector",
        3,
        f_values,
        (f_labels_dropped, f_without_b, f_other_sign, f_other_objective),
        needs=("b",),
        follow=_f_from_own,
        inputs=rounded_inputs,
    ),
    Part(
        "classes",
        "vector",
        1,
        lambda ex: signs(f_values(ex)),
        needs=("f",),
        follow=_classes_from_own,
        all_or_nothing=True,
    ),
)

KIND = Kind(
    "classify",
    "evaluate f from α and inner products, and classify new points",
    {
        "easy": Level(Shape(size=5, support=2, denominators=(2, 25)), PARTS),
        "medium": Level(Shape(size=5, support=3, denominators=(6, 36)), PARTS),
        "hard": Level(Shape(size=6, support=4, denominators=(8, 48), dimension=3), (replace(B, marks=1), *PARTS)),
    },
    pose=add_queries,
    given=("alpha", "w"),
)
