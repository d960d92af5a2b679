"""Which points matter: on the margin, with α > 0, when deleted, when added."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from random import Random

from generator.exact.rational import HALF, QUARTER, ZERO
from generator.exact.surd import Real
from generator.exact.vectors import Vector, numbered
from generator.families.svm.conditions import Candidate
from generator.families.svm.instance import NewPoints, Solved, Svm
from generator.families.svm.kind import SvmKind, levels
from generator.families.svm.kinds.classify import nearby_point
from generator.families.svm.parts import MARGIN_POINTS, point_numbers
from generator.families.svm.sampler import Shape
from generator.families.svm.solver import optimal_alpha_within
from generator.part import Part, last_step, mistake
from generator.values import Own, Points
from generator.vocabulary import Naming

_NEW_POINTS = 4
WithNewPoints = Svm[NewPoints]


@lru_cache(maxsize=64)
def _substitutes(optimum: Candidate[Fraction]) -> dict[int, Vector]:
    size = optimum.problem.size
    found = {
        s: optimal_alpha_within(optimum, (ZERO,) * size, [ZERO if i + 1 == s else None for i in range(size)])
        for s in sorted(numbered(optimum.alpha))
    }
    return {s: alpha for s, alpha in found.items() if alpha}


def substitutes(ex: Solved) -> dict[int, Vector]:
    """For each support vector that can be spared, an optimal α that does without it."""
    return {} if ex.solution.alpha_unique else _substitutes(ex.optimum)


def essential(ex: Solved) -> Points:
    return ex.support.difference(substitutes(ex))


def new_margins(ex: WithNewPoints) -> Vector:
    return tuple(y * f for y, f in zip(ex.posed.labels, ex.optimum.f(ex.new_points), strict=True))


def bound(ex: WithNewPoints, count: int) -> Fraction:
    return Fraction(count, ex.problem.size + ex.posed.further)


def add_points(ex: Svm[None], rng: Random, plan: float) -> WithNewPoints | None:
    """New points: one that matters and one that does not; inside the strip and on its edge if possible."""
    # Two support vectors beside two idle points are mostly, but not always, both indispensable.
    if (len(ex.support), len(ex.on_margin)) == (2, 4) and ex.solution.alpha_unique != (plan < 0.85):
        return None
    pool = [x for x in dict.fromkeys(nearby_point(ex, rng) for _ in range(24)) if x not in ex.problem.points]
    pairs = [(x, f) for x, f in zip(pool, ex.optimum.f(pool), strict=True) if f]
    chosen = [pair for pair in pairs if abs(pair[1]) < 1][: rng.randint(1, 2)]
    chosen += [pair for pair in pairs if abs(pair[1]) == 1][:1]
    chosen += [pair for pair in pairs if abs(pair[1]) > 1][: _NEW_POINTS - len(chosen)]
    if len(chosen) < _NEW_POINTS:
        return None
    rng.shuffle(chosen)
    labels = tuple((1 if f > 0 else -1) * (-1 if abs(f) > 1 and rng.random() < 0.25 else 1) for _, f in chosen)
    posed = ex.posing(NewPoints(tuple(x for x, _ in chosen), labels, rng.randint(3, 60)))
    return posed if min(new_margins(posed)) < 1 <= max(new_margins(posed)) else None


@mistake(QUARTER)
def margin_point_called_support(ex: WithNewPoints) -> Iterator[Points]:
    if ex.on_margin != ex.support:
        yield ex.on_margin


@mistake(QUARTER)
def every_margin_point_needed(ex: WithNewPoints) -> Iterator[Points]:
    if ex.on_margin != ex.support:
        yield ex.on_margin


@mistake(HALF)
def every_support_vector_needed(ex: WithNewPoints) -> Iterator[Points]:
    if substitutes(ex):
        yield ex.support


@mistake(QUARTER)
def only_misclassified_count(ex: WithNewPoints) -> Iterator[Points]:
    if any(0 < m < 1 for m in new_margins(ex)):
        yield numbered(m <= 0 for m in new_margins(ex))


@mistake(HALF)
def edge_point_counted(ex: WithNewPoints) -> Iterator[Points]:
    if 1 in new_margins(ex):
        yield numbered(m <= 1 for m in new_margins(ex))


@mistake(HALF)
def bound_counts_margin_points(ex: WithNewPoints) -> Iterator[Real]:
    if ex.on_margin != ex.support:
        yield bound(ex, len(ex.on_margin))


@last_step(HALF, lambda ex: bound(ex, len(ex.support)))
def bound_without_added_points(ex: WithNewPoints, right: Real) -> Real:
    return right / bound(ex, ex.problem.size)


def _leaves_alpha_to_find(ex: WithNewPoints) -> bool:
    """At `medium`, where the stationarity equations alone give α."""
    is_determined = ex.solution.alpha_unique and len(ex.on_margin) <= ex.problem.dimension + 1
    return ex.difficulty == "medium" and is_determined


def _deletions_from_own(ex: WithNewPoints, own: Own) -> Iterator[Points]:
    """Repeating one's own support vectors counts only if they were no mere guess."""
    support = own.get("support_vectors", ex.support)
    if len(support) > 1 and support <= ex.on_margin and essential(ex) == ex.support:
        yield support


PARTS = (
    MARGIN_POINTS,
    Part[WithNewPoints, Points](
        "support_vectors",
        "indices",
        1,
        Naming(("support", "> 0", "≠ 0"), "supportvektoren", denials=("= 0",)),
        lambda ex: ex.support,
        (margin_point_called_support,),
        members=point_numbers,
        plotted="points",
    ),
    Part[WithNewPoints, Points](
        "deletions",
        "indices",
        1,
        Naming(("change",), tolerated=("remove",), denials=("spare", "remove", "= 0")),
        essential,
        (every_margin_point_needed, every_support_vector_needed),
        needs=("support_vectors",),
        follow=_deletions_from_own,
        members=point_numbers,
        plotted="points",
    ),
    Part[WithNewPoints, Points](
        "additions",
        "indices",
        1,
        Naming(
            ("change", "strip", "misclassified", "fails", "< 1", "< 0"),
            tolerated=("add", "margin", "feasibility"),
            denials=("spare", "outside", "margin", "feasibility", "holds", "≥ 1", "> 1", "= 1"),
        ),
        lambda ex: numbered(m < 1 for m in new_margins(ex)),
        (only_misclassified_count, edge_point_counted),
        members=lambda ex: range(1, len(ex.new_points) + 1),
        places=lambda ex: ex.new_points,
        letter="z",
    ),
    Part[WithNewPoints, Real](
        "loo_bound",
        "scalar",
        1,
        Naming(("bound",), bound=True),
        lambda ex: bound(ex, len(ex.support)),
        (bound_counts_margin_points, bound_without_added_points),
        needs=("support_vectors",),
        follow=lambda ex, own: [bound(ex, len(own.get("support_vectors", ex.support)))],
    ),
)

KIND = SvmKind(
    "support-vectors",
    "tell margin points from α > 0; delete and add points; the leave-one-out bound",
    levels(
        PARTS,
        easy=Shape(size=6, support=3, denominators=(4, 25), idle=1, exchanges=1, per_class=2),
        medium=Shape(size=7, support=3, denominators=(6, 36), idle=1, exchanges=1, per_class=2),
        hard=Shape(size=9, support=3, denominators=(9, 50), idle=1, exchanges=1, per_class=2, reach=7),
    ),
    pose=add_points,
    facts=lambda ex: {
        "alpha_given": not _leaves_alpha_to_find(ex),
        "substitutes": substitutes(ex),
        "new_margins": new_margins(ex),
        "enlarged": ex.problem.size + ex.posed.further,
        "essential": essential(ex),
        "bound": bound(ex, len(ex.support)),
    },
)
