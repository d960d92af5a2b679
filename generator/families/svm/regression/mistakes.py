"""Known ways to go wrong in a regression."""

from collections.abc import Iterable, Iterator

from generator.exact.rational import HALF, ONE, QUARTER
from generator.exact.surd import Real
from generator.exact.vectors import Reals, dot, numbered, times, total
from generator.families.svm.regression.conditions import Fit
from generator.families.svm.regression.family import claimed
from generator.families.svm.regression.following import beta_for, offsets_for, sides_of, slopes
from generator.families.svm.relatives import other_than
from generator.part import going_on, last_step, mistake
from generator.values import Own, Points


@mistake(QUARTER)
def w_without_epsilon(ex: Fit) -> Iterable[Reals]:
    return slopes(ex, 0)


@mistake(QUARTER)
def w_edges_swapped(ex: Fit) -> Iterable[Reals]:
    return slopes(ex, -1)


@mistake(HALF)
def slope_sign_reversed(ex: Fit) -> Iterator[Reals]:
    yield times(-1, ex.w)


@last_step(HALF, lambda ex: ex.b)
def b_sign_reversed(ex: Fit, b: Real) -> Real:
    return -b


@going_on(QUARTER)
def b_without_epsilon(ex: Fit, own: Own) -> Iterable[Real]:
    return offsets_for(ex, own.vector("w", ex.w), 0)


@going_on(QUARTER)
def b_edges_swapped(ex: Fit, own: Own) -> Iterable[Real]:
    return offsets_for(ex, own.vector("w", ex.w), -1)


@going_on(QUARTER)
def slacks_from_graph(ex: Fit, own: Own) -> Iterable[Reals]:
    """For the points outside the tube, or for all."""
    fit = claimed(ex, own)
    yield from other_than(ex.xi, tuple(xi and xi + ex.problem.epsilon for xi in fit.xi))
    yield from other_than(ex.xi, tuple(map(abs, fit.residuals)))


@last_step(HALF, lambda ex: ex.xi)
def slacks_signed(ex: Fit, slacks: Reals) -> Reals:
    return tuple(side * xi for side, xi in zip(ex.sides, slacks, strict=True))


@going_on(QUARTER)
def slacks_negative_inside(ex: Fit, own: Own) -> Iterable[Reals]:
    return other_than(ex.xi, tuple(abs(r) - ex.problem.epsilon for r in claimed(ex, own).residuals))


@mistake()
def outside_points_missed(ex: Fit) -> Iterable[Points]:
    return [ex.on_edge] if ex.on_edge and ex.outside else []


@mistake(QUARTER)
def edge_points_missed(ex: Fit) -> Iterable[Points]:
    return [ex.outside] if ex.on_edge and ex.outside else []


@last_step(HALF, lambda ex: ex.beta)
def beta_sign_reversed(ex: Fit, beta: Reals) -> Reals:
    return times(-1, beta)


@last_step(HALF, lambda ex: ex.beta, must_show=True)
def beta_unsigned(ex: Fit, beta: Reals) -> Reals:
    return tuple(map(abs, beta))


@going_on(HALF)
def beta_other_objective(ex: Fit, own: Own) -> Iterable[Reals]:
    fit = claimed(ex, own)
    return beta_for(ex, fit.w, sides_of(fit, numbered(fit.xi)), HALF if ex.problem.conventions.half else ONE)


@mistake()
def beta_zero_outside(ex: Fit) -> Iterable[Reals]:
    return beta_for(ex, ex.w, {}, ex.problem.conventions.scale) if ex.outside else []


@going_on(QUARTER)
def value_without_slacks(ex: Fit, own: Own) -> Iterable[Real]:
    fit = claimed(ex, own)
    return other_than(ex.value, fit.value - ex.problem.C * total(fit.xi))


@going_on(QUARTER)
def value_without_cost(ex: Fit, own: Own) -> Iterable[Real]:
    fit = claimed(ex, own)
    return other_than(ex.value, fit.value + (1 - ex.problem.C) * total(fit.xi))


@going_on(HALF)
def value_other_objective(ex: Fit, own: Own) -> Iterator[Real]:
    fit = claimed(ex, own)
    yield fit.value + (HALF if ex.problem.conventions.half else -HALF) * dot(fit.w, fit.w)
