"""Known ways to go wrong in a regression."""

from collections.abc import Iterable, Iterator

from generator.exact.rational import HALF, ONE, QUARTER
from generator.exact.surd import Real
from generator.exact.vectors import Reals, dot, times, total
from generator.families.svm.regression.conditions import Fit
from generator.families.svm.regression.following import beta_for, offsets_for, sides_of, slopes
from generator.families.svm.relatives import other_than
from generator.part import last_step, mistake
from generator.values import Points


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


@mistake(QUARTER)
def b_without_epsilon(ex: Fit) -> Iterable[Real]:
    return offsets_for(ex, ex.w, 0)


@mistake(QUARTER)
def b_edges_swapped(ex: Fit) -> Iterable[Real]:
    return offsets_for(ex, ex.w, -1)


@mistake(QUARTER)
def slacks_from_graph(ex: Fit) -> Iterable[Reals]:
    """For the points outside the tube, or for all."""
    yield from other_than(ex.xi, tuple(xi and xi + ex.problem.epsilon for xi in ex.xi))
    yield from other_than(ex.xi, tuple(map(abs, ex.residuals)))


@last_step(HALF, lambda ex: ex.xi)
def slacks_signed(ex: Fit, slacks: Reals) -> Reals:
    return tuple(side * xi for side, xi in zip(ex.sides, slacks, strict=True))


@mistake(QUARTER)
def slacks_negative_inside(ex: Fit) -> Iterable[Reals]:
    return other_than(ex.xi, tuple(abs(r) - ex.problem.epsilon for r in ex.residuals))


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


@mistake(HALF)
def beta_other_objective(ex: Fit) -> Iterable[Reals]:
    return beta_for(ex, ex.w, sides_of(ex, ex.outside), HALF if ex.problem.conventions.half else ONE)


@mistake()
def beta_zero_outside(ex: Fit) -> Iterable[Reals]:
    return beta_for(ex, ex.w, {}, ex.problem.conventions.scale) if ex.outside else []


@mistake(QUARTER)
def value_without_slacks(ex: Fit) -> Iterable[Real]:
    return other_than(ex.value, ex.value - ex.problem.C * total(ex.xi))


@mistake(QUARTER)
def value_without_cost(ex: Fit) -> Iterable[Real]:
    return other_than(ex.value, ex.value + (1 - ex.problem.C) * total(ex.xi))


@mistake(HALF)
def value_other_objective(ex: Fit) -> Iterator[Real]:
    yield ex.value + (HALF if ex.problem.conventions.half else -HALF) * dot(ex.w, ex.w)
