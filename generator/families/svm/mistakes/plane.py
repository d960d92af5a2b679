"""Mistakes in w, b and the width."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from generator.exact.interval import Span, differs
from generator.exact.rational import HALF, QUARTER
from generator.exact.surd import Real, sqrt
from generator.exact.vectors import Reals, dot, times, total, whole
from generator.families.svm.instance import Solved, own_alpha
from generator.part import going_on, last_step, mistake
from generator.values import Own


def offsets(ex: Solved) -> list[Fraction]:
    """For each point, the b that would put it on the margin."""
    pairs = zip(ex.problem.signed(ex.optimum.margins), ex.problem.labels, strict=True)
    return [ex.solution.b + (y - f if ex.problem.conventions.sign > 0 else f - y) for f, y in pairs]


def offsets_for(ex: Solved, projections: Sequence[Real]) -> list[Real]:
    """The same for other values of ⟨w, xᵢ⟩."""
    return [ex.problem.conventions.sign * (y - value) for y, value in zip(ex.problem.labels, projections, strict=True)]


def other_objective(ex: Solved) -> Fraction:
    """The factor by which Σαᵢyᵢxᵢ and Σαᵢ come out wrong under the other objective's formulas."""
    return HALF if ex.problem.conventions.half else Fraction(2)


def width_of(ex: Solved, norm_squared: Real) -> Real:
    return sqrt(ex.problem.conventions.span**2 / norm_squared)


def width(ex: Solved) -> Real:
    return width_of(ex, ex.solution.norm_squared)


@going_on(QUARTER)
def w_labels_dropped(ex: Solved, own: Own) -> Iterator[Reals]:
    yield ex.problem.weights(ex.problem.signed(own_alpha(ex, own)))


@last_step(HALF, lambda ex: ex.w)
def w_sign_reversed(ex: Solved, w: Reals) -> Reals:
    return times(-1, w)


def is_rescaled(ex: Solved, w: Sequence[Span]) -> bool:
    # On a line every w of the right sign would count, which says nothing about the student's method.
    pairs = list(combinations(range(len(w)), 2))
    return bool(pairs) and dot(w, ex.w) > 0 and not any(differs(w[i] * ex.w[j], w[j] * ex.w[i]) for i, j in pairs)


@mistake(HALF, is_rescaled)
def w_wrong_scale(ex: Solved) -> Iterator[Reals]:
    yield times(other_objective(ex), ex.w)
    yield times(1 / other_objective(ex), ex.w)
    if whole(ex.w) != ex.w:
        yield whole(ex.w)


@last_step(HALF, lambda ex: ex.solution.b, must_show=True)
def b_sign_reversed(ex: Solved, b: Real) -> Real:
    return -b


@last_step(QUARTER, lambda ex: ex.solution.b)
def b_label_ignored(ex: Solved, b: Real) -> Real:
    """yₛ taken as +1 for a support vector of the negative class."""
    return b + 2 * ex.problem.conventions.sign if any(ex.problem.labels[s - 1] < 0 for s in ex.free) else b


@mistake()
def b_from_point_off_margin(ex: Solved) -> Iterator[Real]:
    return (b for b, m in zip(offsets(ex), ex.optimum.margins, strict=True) if m > 1)


@mistake()
def b_averaged_over_all(ex: Solved) -> Iterator[Real]:
    if len(ex.on_margin) < ex.problem.size:
        yield total(offsets(ex)) / ex.problem.size


@last_step(HALF, width)
def width_other_margin(ex: Solved, right: Real) -> Real:
    """1/‖w‖ where 2/‖w‖ is meant, or the reverse."""
    return right * (HALF if ex.problem.conventions.full_width else 2)


@going_on(HALF)
def width_other_objective(ex: Solved, own: Own) -> Iterator[Real]:
    if (norm := own.number("norm_w_squared", ex.solution.norm_squared)) > 0:
        yield width_of(ex, norm * other_objective(ex))


@last_step(QUARTER, width, must_show=True)
def width_root_forgotten(ex: Solved, right: Real) -> Real:
    return right * right / ex.problem.conventions.span


@mistake()
def width_is_norm(ex: Solved) -> Iterator[Real]:
    yield sqrt(ex.solution.norm_squared)


@mistake()
def width_from_squares(ex: Solved) -> Iterator[Real]:
    yield width_of(ex, ex.problem.conventions.scale * dot(ex.alpha, ex.alpha))


@mistake(QUARTER)
def width_from_rescaled_w(ex: Solved) -> Iterator[Real]:
    if (tidy := whole(ex.w)) != ex.w:
        yield width_of(ex, dot(tidy, tidy))
