"""The parts that several kinds ask for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from generator.exact.interval import Span, ends, nominal
from generator.exact.rational import HALF, ZERO
from generator.exact.surd import Real, Surd, approximation, clip
from generator.exact.vectors import Reals
from generator.families.svm.conditions import HARD_MARGIN, IN_W, PRIMAL, SLACKNESS, SLACKS, holds
from generator.families.svm.following import (
    alpha_from_active_points,
    b_from_w,
    primal_value_from_own,
    rounded_inputs,
    rounded_norms,
    w_from_alpha,
    width_from_own,
)
from generator.families.svm.instance import Solved
from generator.families.svm.mistakes import alpha, plane
from generator.families.svm.solver import optimal_alpha_within
from generator.part import Part, last_step, mistake
from generator.values import Points
from generator.vocabulary import Naming


def point_numbers(ex: Solved) -> range:
    return range(1, ex.problem.size + 1)


def is_infeasible(ex: Solved, alpha: Reals) -> bool:
    return any(a < 0 or (ex.problem.C is not None and a > ex.problem.C) for a in alpha)


def optimal_alphas(ex: Solved, typed: Sequence[Span | None]) -> Iterator[Reals]:
    exact = tuple(entry for entry in typed if isinstance(entry, Fraction | Surd))
    if len(exact) == len(typed):
        if holds(alpha.with_alpha(ex, exact)):
            yield exact
        return
    low = tuple(ZERO if entry is None else approximation(ends(entry)[0]) for entry in typed)
    high = [None if entry is None else approximation(ends(entry)[1]) for entry in typed]
    if found := optimal_alpha_within(ex.optimum, low, high):
        yield tuple(entry if isinstance(entry, Surd) else a for entry, a in zip(typed, found, strict=True))


def nearest_optimal_b(ex: Solved, b: Real) -> Real:
    return clip(b, *ex.solution.b_interval)


@mistake(HALF)
def idle_margin_point_missed(ex: Solved) -> Iterator[Points]:
    if ex.support != ex.on_margin:
        yield ex.support


def primal_value(ex: Solved) -> Real:
    return ex.problem.conventions.objective * ex.solution.norm_squared


@last_step(HALF, primal_value)
def value_other_objective(ex: Solved, value: Real) -> Real:
    return value / plane.other_objective(ex)


MARGIN_POINTS = Part[Solved, Points](
    "margin_points",
    "indices",
    1,
    Naming(("margin", "= 1"), "randpunkte marginpunkte", denials=("outside", "strip", "> 1")),
    lambda ex: ex.on_margin,
    (idle_margin_point_missed,),
    members=point_numbers,
    plotted="points",
)

_SLIPS = (alpha.alpha_doubled, alpha.alpha_halved, alpha.alpha_signed, alpha.alpha_misplaced)
ALPHA = Part[Solved, Reals](
    "alpha",
    "vector",
    3,
    Naming(("α",), "α λ lambda alphas"),
    lambda ex: ex.alpha,
    (*_SLIPS, alpha.sum_constraint_ignored, alpha.weight_off_margin, alpha.negative_alpha_kept),
    is_unique=lambda ex: ex.solution.alpha_unique,
    others=optimal_alphas,
    needs=("margin_points",),
    follow=alpha_from_active_points,
    inputs=lambda ex, own, rounded: [{"w": tuple(map(rounded, own.vector("w", ex.w)))}],
    forbidden=is_infeasible,
    conditions=HARD_MARGIN,
    symbol="α_{0}",
)
DUAL_ALPHA = replace(
    ALPHA,
    inputs=lambda ex, own, rounded: (),
    mistakes=(*_SLIPS, alpha.equality_constraint_dropped, alpha.negative_alpha_kept),
)

W = Part[Solved, Reals](
    "w",
    "vector",
    2,
    Naming(("w",)),
    lambda ex: ex.w,
    (plane.w_labels_dropped, plane.w_sign_reversed, plane.w_wrong_scale),
    needs=("alpha", "missing_alpha"),
    follow=w_from_alpha,
    inputs=rounded_inputs,
    conditions=(IN_W,),
    symbol="w_{0}",
    plotted="claim",
)

B = Part[Solved, Real](
    "b",
    "scalar",
    2,
    Naming(("b",), "w0 bias"),
    lambda ex: ex.solution.b,
    (plane.b_sign_reversed, plane.b_label_ignored, plane.b_from_point_off_margin, plane.b_averaged_over_all),
    is_unique=lambda ex: ex.solution.b_unique,
    others=lambda ex, typed: [ex.solution.b if typed[0] is None else nearest_optimal_b(ex, nominal(typed[0]))],
    needs=("w",),
    follow=b_from_w,
    inputs=rounded_inputs,
    conditions=(PRIMAL, SLACKNESS, SLACKS),
    sees=("w",),
    plotted="claim",
)

WIDTH = Part[Solved, Real](
    "width",
    "scalar",
    1,
    Naming(("width", "2/‖w‖", "1/‖w‖"), "breite streifenbreite marginwidth 2/‖w‖ 2/||w|| 2/|w|"),
    plane.width,
    (plane.width_other_margin, plane.width_root_forgotten, plane.width_is_norm),
    needs=("norm_w_squared", "w", "alpha"),
    follow=width_from_own,
    inputs=rounded_norms,
    is_root=True,
)

PRIMAL_VALUE = Part[Solved, Real](
    "primal_value",
    "scalar",
    1,
    Naming(("primal", "p", "1/2 ‖w‖^2", "‖w‖^2/2", "0.5 ‖w‖^2", "optimum"), tolerated=("‖w‖^2",)),
    primal_value,
    (value_other_objective,),
    needs=("alpha", "w"),
    follow=primal_value_from_own,
    inputs=rounded_inputs,
)
