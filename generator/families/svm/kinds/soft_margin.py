"""Read a soft-margin solution off its multipliers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random

from generator.exact.interval import Span, nominal, positive_part
from generator.exact.rational import HALF, ONE, QUARTER, ZERO
from generator.exact.surd import Real
from generator.exact.vectors import Reals, dot, numbered, replaced, total
from generator.families.svm.conditions import BOX, DUAL, IN_B, PRIMAL, SLACKNESS, SLACKS
from generator.families.svm.following import claimed, rounded_inputs
from generator.families.svm.instance import Hidden, Solved, Svm, own_alpha
from generator.families.svm.kind import SvmKind, levels
from generator.families.svm.mistakes import plane
from generator.families.svm.parts import WIDTH, B, W, is_infeasible, nearest_optimal_b, point_numbers
from generator.families.svm.sampler import Shape
from generator.part import Part, going_on, mistake
from generator.values import Own, Points
from generator.vocabulary import Naming


def hide_one(ex: Svm[None], rng: Random, plan: float) -> Svm[Hidden]:
    """If possible one whose value stands nowhere else in the table."""
    choices = sorted(ex.free or ex.support)
    unrepeated = [s for s in choices if ex.alpha.count(ex.alpha[s - 1]) == 1]
    return ex.posing(Hidden(rng.choice(unrepeated or choices) - 1))


def missing_alpha(ex: Solved) -> Fraction:
    return ex.alpha[ex.hidden or 0]


@mistake(HALF)
def missing_alpha_sign(ex: Solved) -> Iterator[Real]:
    yield -missing_alpha(ex)


@mistake(QUARTER)
def bound_points_called_free(ex: Solved) -> Iterator[Points]:
    yield ex.support


@mistake()
def b_from_bound_point(ex: Solved) -> Iterator[Real]:
    return (b for b, m in zip(plane.offsets(ex), ex.optimum.margins, strict=True) if m < 1)


@going_on(HALF)
def slack_not_clipped(ex: Solved, own: Own) -> Iterator[Reals]:
    if max(margins := claimed(ex, own).margins) > 1:
        yield tuple(1 - m for m in margins)


@going_on(QUARTER)
def slack_without_label(ex: Solved, own: Own) -> Iterator[Reals]:
    yield tuple(positive_part(1 - f) for f in ex.problem.signed(claimed(ex, own).margins))


@mistake()
def width_by_hard_margin_formula(ex: Solved) -> Iterator[Real]:
    yield plane.width_of(ex, ex.problem.conventions.scale * total(ex.alpha))


def _free_from_own(ex: Solved, own: Own) -> Iterator[Points]:
    yield numbered(0 < a < (ex.problem.C or 0) for a in own_alpha(ex, own))


def _balancing_alpha(ex: Solved, own: Own) -> Iterator[Real]:
    hidden = ex.hidden or 0
    yield -ex.problem.labels[hidden] * dot(replaced(own.vector("alpha", ex.alpha), hidden, ZERO), ex.problem.labels)


def _slacks_from_own(ex: Solved, own: Own) -> Iterator[Reals]:
    """For every point, or only for those at C, since no other can have slack; or for all but the free ones."""
    slacks = tuple(claimed(ex, own).xi)
    yield slacks
    for at_c in (own.get("at_c", Points()), ex.support - ex.free, Points(point_numbers(ex)) - ex.free):
        if at_c:
            yield tuple(xi if i in at_c else ZERO for i, xi in enumerate(slacks, 1))


def _optimal_slacks(ex: Solved, typed: Sequence[Span | None]) -> Iterator[Reals]:
    """For each b that one of the typed slacks stands for, brought into the optimal interval."""
    problem, slacks = ex.problem, [slack for slack in typed if slack is not None]
    if len(slacks) < len(typed):  # any one slack fits some b, so a slip shows only against the key
        yield tuple(ex.optimum.xi)
        return
    for slack, y, b in zip(slacks, problem.labels, plane.offsets(ex), strict=True):
        optimal = nearest_optimal_b(ex, b - y * problem.conventions.sign * nominal(slack))
        yield tuple(claimed(ex, Own({"b": optimal})).xi)


def _objection(ex: Solved) -> str | None:
    if not ex.solution.norm_squared:
        return "the optimal w is 0, so there is no plane; try a larger `C` or other points"
    if ex.problem.C not in ex.alpha:
        return "no multiplier reaches C, so it is a hard-margin problem; try a smaller `C`"
    return None


PARTS = (
    Part[Solved, Real](
        "missing_alpha",
        "scalar",
        0.5,
        Naming(("α",)),
        missing_alpha,
        (missing_alpha_sign,),
        follow=_balancing_alpha,
        inputs=rounded_inputs,
        forbidden=lambda ex, value: is_infeasible(ex, (value,)),
        conditions=(IN_B, DUAL, BOX, SLACKNESS, SLACKS),
        sees=("w", "b"),
        entry=lambda ex: (ex.hidden or 0) + 1,
    ),
    Part[Solved, Points](
        "free",
        "indices",
        0.5,
        Naming(("free", "< c"), denials=("cap", "= c", "= 0")),
        lambda ex: ex.free,
        (bound_points_called_free,),
        needs=("missing_alpha",),
        follow=_free_from_own,
        members=point_numbers,
        plotted="points",
    ),
    Part[Solved, Points](
        "at_c",
        "indices",
        0.5,
        Naming(("cap", "= c"), denials=("free", "< c", "= 0")),
        lambda ex: ex.support - ex.free,
        needs=("missing_alpha",),
        follow=lambda ex, own: [numbered(a == ex.problem.C for a in own_alpha(ex, own))],
        members=point_numbers,
        plotted="points",
    ),
    replace(W, marks=1, sees=("missing_alpha",)),
    replace(B, marks=1.5, mistakes=(*B.mistakes, b_from_bound_point), needs=("free", "w"), sees=("missing_alpha", "w")),
    Part[Solved, Reals](
        "slacks",
        "vector",
        2,
        Naming(("ξ",), "ξ xi slack"),
        lambda ex: tuple(ex.optimum.xi),
        (slack_not_clipped, slack_without_label),
        is_unique=lambda ex: ex.solution.b_unique,
        others=_optimal_slacks,
        needs=("at_c", "w", "b"),
        follow=_slacks_from_own,
        inputs=rounded_inputs,
        conditions=(PRIMAL, SLACKNESS, SLACKS),
        sees=("missing_alpha", "w", "b"),
        symbol="ξ_{0}",
    ),
    replace(WIDTH, mistakes=(*WIDTH.mistakes, width_by_hard_margin_formula)),
)
_COSTS = (HALF, ONE, Fraction(2), QUARTER)

KIND = SvmKind(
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
