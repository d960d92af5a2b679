"""Evaluate the decision function from α and inner products."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor
from random import Random

from generator.exact.rational import HALF, QUARTER, ZERO
from generator.exact.surd import Real
from generator.exact.vectors import Reals, Vector, times
from generator.families.svm.conditions import Candidate
from generator.families.svm.following import claimed, rounded_inputs
from generator.families.svm.instance import NewPoints, Solved, Svm
from generator.families.svm.kind import Level, SvmKind
from generator.families.svm.mistakes import plane
from generator.families.svm.parts import B
from generator.families.svm.sampler import Shape
from generator.part import Part, going_on, mistake
from generator.values import Own
from generator.vocabulary import Naming

_NEW_POINTS = 3


def nearby_point(ex: Solved, rng: Random) -> Vector:
    """An integer point in or just around the data's bounding box, within the plot's reach."""
    columns = list(zip(*ex.problem.points, strict=True))
    reach = max(6, *(ceil(abs(x)) for column in columns for x in column))
    return tuple(
        Fraction(rng.randint(max(-reach, floor(min(column)) - 2), min(reach, ceil(max(column)) + 2)))
        for column in columns
    )


def signs(values: Reals) -> Vector:
    return tuple(Fraction((value > 0) - (value < 0)) for value in values)


def f_values(ex: Solved, alpha: Reals | None = None, b: Real | None = None) -> Reals:
    return Candidate[Real](ex.problem, None, ex.solution.b if b is None else b, alpha or ex.alpha).f(ex.new_points)


def add_queries(ex: Svm[None], rng: Random, plan: float) -> Svm[NewPoints] | None:
    drawn = dict.fromkeys(nearby_point(ex, rng) for _ in range(3 * _NEW_POINTS))
    posed = ex.posing(NewPoints(tuple(x for x in drawn if x not in ex.problem.points)[:_NEW_POINTS]))
    return posed if len(posed.new_points) == _NEW_POINTS and set(signs(f_values(posed))) == {1, -1} else None


@going_on(QUARTER)
def f_labels_dropped(ex: Solved, own: Own) -> Iterator[Reals]:
    yield f_values(ex, ex.problem.signed(ex.alpha), claimed(ex, own).b)


@mistake(QUARTER)
def f_without_b(ex: Solved) -> Iterator[Reals]:
    yield f_values(ex, b=ZERO)


@going_on(HALF)
def f_other_sign(ex: Solved, own: Own) -> Iterator[Reals]:
    yield f_values(ex, b=-claimed(ex, own).b)


@going_on(HALF)
def f_other_objective(ex: Solved, own: Own) -> Iterator[Reals]:
    yield f_values(ex, times(plane.other_objective(ex), ex.alpha), claimed(ex, own).b)


def _f_from_own(ex: Solved, own: Own) -> Iterator[Reals]:
    """Many form w after all. If b is off through a slip in one of its coordinates, f has that slip too."""
    values = claimed(ex, own).f(ex.new_points)
    yield values
    off = ex.problem.conventions.sign * (own.number("b", ex.solution.b) - ex.solution.b)
    for x in (ex.problem.points[s - 1] for s in sorted(ex.support)):
        for k in (k for k, entry in enumerate(x) if entry):
            yield tuple(f - off * z[k] / x[k] for f, z in zip(values, ex.new_points, strict=True))


def _classes_from_own(ex: Solved, own: Own) -> Iterator[Vector]:
    yield signs(own.vector("f", ()))


PARTS = (
    Part[Solved, Reals](
        "f",
        "vector",
        3,
        Naming(("f(z)", "f")),
        f_values,
        (f_labels_dropped, f_without_b, f_other_sign, f_other_objective),
        needs=("b",),
        follow=_f_from_own,
        inputs=rounded_inputs,
        symbol="f(z_{0})",
    ),
    Part[Solved, Reals](
        "classes",
        "vector",
        1,
        Naming(("class", "y", "class(z)", "class(f(z))"), signs=True, respellings=((r"(?<=[-+])(?=[-+]+\s*$)", ", "),)),
        lambda ex: signs(f_values(ex)),
        needs=("f",),
        follow=_classes_from_own,
        all_or_nothing=True,
        symbol="y(z_{0})",
    ),
)

KIND = SvmKind(
    "classify",
    "evaluate f from α and inner products, and classify new points",
    {
        "easy": Level(Shape(size=5, support=2, denominators=(2, 25)), PARTS),
        "medium": Level(Shape(size=5, support=3, denominators=(6, 36)), PARTS),
        "hard": Level(Shape(size=6, support=4, denominators=(8, 48), dimension=3), (replace(B, marks=1), *PARTS)),
    },
    pose=add_queries,
    facts=lambda ex: {"classes": signs(f_values(ex))},
    given=("alpha", "w"),
)
