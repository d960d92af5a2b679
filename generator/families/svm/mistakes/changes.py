"""Mistakes in what becomes of a solution when the data or C changes."""

from collections.abc import Iterator
from fractions import Fraction

from generator.exact.rational import HALF, QUARTER
from generator.exact.surd import Real
from generator.exact.vectors import Reals, dot, times
from generator.families.svm.changes import Changed
from generator.families.svm.mistakes.plane import width_of, width_other_margin
from generator.part import going_on, last_step, mistake
from generator.values import Own


@mistake()
def w_unchanged(ex: Changed) -> Iterator[Reals]:
    if ex.posed.before.w != ex.w:
        yield ex.posed.before.w


@mistake(QUARTER)
def w_scaled_with_points(ex: Changed) -> Iterator[Reals]:
    if ex.posed.factor != 1:
        yield times(ex.posed.factor**2, ex.w)


@mistake(HALF)
def w_not_turned(ex: Changed) -> Iterator[Reals]:
    if ex.posed.flip < 0 and ex.posed.factor != 1:
        yield times(-1, ex.w)


@mistake()
def w_shifted_with_points(ex: Changed) -> Iterator[Reals]:
    if ex.posed.shift:
        yield tuple(w + t for w, t in zip(ex.w, ex.posed.shift, strict=True))


@mistake()
def b_unchanged(ex: Changed) -> Iterator[Real]:
    if ex.posed.before.solution.b != ex.solution.b:
        yield ex.posed.before.solution.b


@last_step(HALF, lambda ex: ex.solution.b)
def b_sign_reversed(ex: Changed, b: Real) -> Real:
    """Not where that is the old b."""
    return b if -b == ex.posed.before.solution.b else -b


@mistake(QUARTER)
def b_scaled(ex: Changed) -> Iterator[Real]:
    if (factor := ex.posed.factor) != 1:
        old = ex.posed.flip * ex.posed.before.solution.b
        yield from (ex.solution.b - old + old * each for each in (1 / factor, factor))


@going_on(HALF)
def b_shifted_backwards(ex: Changed, own: Own) -> Iterator[Real]:
    if ex.posed.shift:
        old = ex.posed.flip * ex.posed.before.solution.b
        yield old + ex.problem.conventions.sign * dot(own.vector("w", ex.w), ex.posed.shift)


@mistake(QUARTER)
def b_shifted_by_old_w(ex: Changed) -> Iterator[Real]:
    if ex.posed.shift and ex.posed.factor != 1:
        yield ex.solution.b + (1 - ex.posed.factor) * ex.problem.conventions.sign * dot(ex.w, ex.posed.shift)


@mistake()
def alpha_unchanged(ex: Changed) -> Iterator[Reals]:
    if ex.posed.before.alpha != ex.alpha:
        yield ex.posed.before.alpha


@mistake(QUARTER)
def alpha_scaled_like_w(ex: Changed) -> Iterator[Reals]:
    if ex.posed.factor != 1:
        yield times(ex.posed.factor, ex.alpha)


@mistake(QUARTER)
def alpha_scaled_with_points(ex: Changed) -> Iterator[Reals]:
    if ex.posed.factor != 1:
        yield from (times(ex.posed.factor**power, ex.posed.before.alpha) for power in (2, 1))


@last_step(QUARTER, lambda ex: ex.alpha)
def alpha_negated(ex: Changed, alpha: Reals) -> Reals:
    return times(ex.posed.flip, alpha)


@mistake()
def alpha_scaled_with_c(ex: Changed) -> Iterator[Reals]:
    if ex.problem.C and (old := ex.posed.before.problem.C):
        yield times(ex.problem.C / old, ex.posed.before.alpha)


def _by_convention(ex: Changed, factor: Fraction) -> list[Reals]:
    """Not where the change itself explains that factor."""
    others = alpha_unchanged, alpha_scaled_like_w, alpha_scaled_with_points, alpha_scaled_with_c
    value = times(factor, ex.alpha)
    return [] if any(value in each.yields(ex) for each in others) else [value]


@mistake(HALF)
def alpha_doubled(ex: Changed) -> list[Reals]:
    return _by_convention(ex, Fraction(2))


@mistake(HALF)
def alpha_halved(ex: Changed) -> list[Reals]:
    return _by_convention(ex, HALF)


@mistake()
def width_unchanged(ex: Changed) -> Iterator[Real]:
    """After doubling, the old width is the new one in the other convention, and counts as that."""
    old = ex.posed.before.solution.norm_squared
    if old != ex.solution.norm_squared and width_of(ex, old) not in width_other_margin.yields(ex):
        yield width_of(ex, old)


@mistake(QUARTER)
def width_scaled_like_w(ex: Changed) -> Iterator[Real]:
    if ex.posed.factor != 1:
        yield width_of(ex, ex.solution.norm_squared * ex.posed.factor**4)
