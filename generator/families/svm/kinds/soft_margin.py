"""Read a soft-margin solution off its multipliers."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from random import Random

from generator.exact.vectors import HALF, ONE, ZERO, Real, Vector, dot, numbered, replaced, total
from generator.exercise import Exercise, Kind, Own, Part, levels, mistake
from generator.families.svm.mistakes import QUARTER, plane
from generator.families.svm.parts import WIDTH, B, W, claimed, is_infeasible, own_alpha, rounded_inputs
from generator.families.svm.sampler import Shape

SLACKNESS = ("complementary-slackness", "slack-complementarity")


def hide_one(ex: Exercise, rng: Random, plan: float) -> Exercise:
    """If possible one whose value stands nowhere else in the table."""
    choices = sorted(ex.free or ex.support)
    return replace(ex, hidden=rng.choice([s for s in choices if ex.alpha.count(ex.alpha[s - 1]) == 1] or choices) - 1)


def missing_alpha(ex: Exercise) -> Fraction:
    return ex.alpha[ex.hidden or 0]


@mistake(HALF)
def missing_alpha_sign(ex: Exercise) -> Iterator[Fraction]:
    yield -missing_alpha(ex)


@mistake(QUARTER)
def bound_points_called_free(ex: Exercise) -> Iterator[frozenset[int]]:
    yield ex.support


@mistake()
def b_from_bound_point(ex: Exercise) -> Iterator[Fraction]:
    return (b for b, m in zip(plane.offsets(ex), ex.optimum.margins, strict=True) if m < 1)


@mistake(HALF)
def slack_not_clipped(ex: Exercise) -> Iterator[Vector]:
    if max(ex.optimum.margins) > 1:
        yield tuple(1 - m for m in ex.optimum.margins)


@mistake(QUARTER)
def slack_without_label(ex: Exercise) -> Iterator[Vector]:
    yield tuple(max(0 * f, 1 - f) for f in ex.problem.signed(ex.optimum.margins))


@mistake()
def width_by_hard_margin_formula(ex: Exercise) -> Iterator[Real]:
    yield plane.width_of(ex, ex.problem.conventions.scale * total(ex.alpha))


def _free_from_own(ex: Exercise, own: Own) -> Iterator[frozenset[int]]:
    yield numbered(0 < a < (ex.problem.C or 0) for a in own_alpha(ex, own))


def _balancing_alpha(ex: Exercise, own: Own) -> Iterator[Real]:
    hidden = ex.hidden or 0
    yield -ex.problem.labels[hidden] * dot(replaced(own["alpha"], hidden, ZERO), ex.problem.labels)


def _slacks_from_own(ex: Exercise, own: Own) -> Iterator[Vector]:
    """For every point, or only for those at C, since no other can have slack."""
    slacks = tuple(claimed(ex, own).xi)
    yield slacks
    for at_c in (own.get("at_c"), ex.support - ex.free):
        if at_c:
            yield tuple(xi if i in at_c else ZERO for i, xi in enumerate(slacks, 1))


def _objection(ex: Exercise) -> str | None:
    if not ex.solution.norm_squared:
        return "the optimal w is 0, so there is no plane; try a larger `C` or other points"
    if ex.problem.C not in ex.alpha:
        return "no multiplier reaches C, so it is a hard-margin problem; try a smaller `C`"
    return None


PARTS = (
    Part(
        "missing_alpha",
        "scalar",
        0.5,
        missing_alpha,
        (missing_alpha_sign,),
        follow=_balancing_alpha,
        inputs=rounded_inputs,
        forbidden=lambda ex, value: is_infeasible(ex, (value,)),
        conditions=("stationarity-b", "dual-feasibility", "box-constraint", *SLACKNESS),
        sees=("w", "b"),
        entry=lambda ex: (ex.hidden or 0) + 1,
    ),
    Part("free", "indices", 0.5, lambda ex: ex.free, (bound_points_called_free,), ("missing_alpha",), _free_from_own),
    Part(
        "at_c",
        "indices",
        0.5,
        lambda ex: ex.support - ex.free,
        needs=("missing_alpha",),
        follow=lambda ex, own: [numbered(a == ex.problem.C for a in own_alpha(ex, own))],
    ),
    replace(W, marks=1, sees=("missing_alpha",)),
    replace(B, marks=1.5, mistakes=(*B.mistakes, b_from_bound_point), needs=("free", "w"), sees=("missing_alpha", "w")),
    Part(
        "slacks",
        "vector",
        2,
        lambda ex: tuple(ex.optimum.xi),
        (slack_not_clipped, slack_without_label),
        needs=("at_c", "w", "b"),
        follow=_slacks_from_own,
        inputs=rounded_inputs,
        conditions=("primal-feasibility", *SLACKNESS),
        sees=("missing_alpha", "w", "b"),
    ),
    replace(WIDTH, mistakes=(*WIDTH.mistakes, width_by_hard_margin_formula)),
)
_COSTS = (HALF, ONE, Fraction(2), QUARTER)

KIND = Kind(
    "soft-margin",
    "from α and C, find the free and bound points, w, b, the slacks and the true width",
    levels(
        PARTS,
        easy=Shape(size=5, support=2, denominators=(4, 20), bound=1, costs=_COSTS),
        medium=Shape(size=6, support=3, denominators=(6, 36), bound=2, costs=_COSTS),
        hard=Shape(size=8, support=3, denominators=(12, 72), bound=2, costs=_COSTS),
    ),
    pose=hide_one,
    objection=_objection,
    given=("alpha",),
)
