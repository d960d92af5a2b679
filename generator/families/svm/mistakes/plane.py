"""Mistakes in w, b and the width."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from generator.exact.interval import differs
from generator.exact.surd import sqrt
from generator.exact.vectors import HALF, Real, Vector, dot, times, total, whole
from generator.exercise import Exercise, mistake
from generator.families.svm.mistakes import QUARTER


def offsets(ex: Exercise, projections: Sequence[Real] | None = None) -> list[Real]:
    """For each point, the b that would put it on the margin: yᵢ − ⟨w, xᵢ⟩."""
    problem = ex.problem
    if projections is None:
        pairs = zip(problem.signed(ex.optimum.margins), problem.labels, strict=True)
        return [ex.solution.b + (y - f if problem.conventions.sign > 0 else f - y) for f, y in pairs]
    return [problem.conventions.sign * (y - value) for y, value in zip(problem.labels, projections, strict=True)]


def other_objective(ex: Exercise) -> Fraction:
    """The factor by which Σαᵢyᵢxᵢ and Σαᵢ come out wrong under the other objective's formulas."""
    return HALF if ex.problem.conventions.half else Fraction(2)


def width_of(ex: Exercise, norm_squared: Real) -> Real:
    return sqrt(ex.problem.conventions.span**2 / norm_squared)


@mistake(QUARTER)
def w_labels_dropped(ex: Exercise) -> Iterator[Vector]:
    yield ex.problem.weights(ex.problem.signed(ex.alpha))


@mistake(HALF)
def w_sign_reversed(ex: Exercise) -> Iterator[Vector]:
    yield times(-1, ex.w)


def is_rescaled(ex: Exercise, w: Sequence[Real]) -> bool:
    # On a line every w of the right sign would count, which says nothing about the student's method.
    pairs = list(combinations(range(len(w)), 2))
    return bool(pairs) and dot(w, ex.w) > 0 and not any(differs(w[i] * ex.w[j], w[j] * ex.w[i]) for i, j in pairs)


@mistake(HALF, is_rescaled)
def w_wrong_scale(ex: Exercise) -> Iterator[Vector]:
    yield times(other_objective(ex), ex.w)
    yield times(1 / other_objective(ex), ex.w)
    if whole(ex.w) != ex.w:
        yield whole(ex.w)


@mistake(HALF)
def b_sign_reversed(ex: Exercise) -> Iterator[Fraction]:
    yield -ex.solution.b


@mistake(QUARTER)
def b_label_ignored(ex: Exercise) -> Iterator[Fraction]:
    """yₛ taken as +1 for a support vector of the negative class."""
    if any(ex.problem.labels[s - 1] < 0 for s in ex.free):
        yield ex.solution.b + 2 * ex.problem.conventions.sign


@mistake()
def b_from_point_off_margin(ex: Exercise) -> Iterator[Fraction]:
    return (b for b, m in zip(offsets(ex), ex.optimum.margins, strict=True) if m > 1)


@mistake()
def b_averaged_over_all(ex: Exercise) -> Iterator[Fraction]:
    if len(ex.on_margin) < ex.problem.size:
        yield total(offsets(ex)) / ex.problem.size


@mistake(HALF)
def width_other_margin(ex: Exercise) -> Iterator[Real]:
    """1/‖w‖ where 2/‖w‖ is meant, or the reverse."""
    yield width_of(ex, ex.solution.norm_squared * (4 if ex.problem.conventions.full_width else QUARTER))


@mistake(HALF)
def width_other_objective(ex: Exercise) -> Iterator[Real]:
    yield width_of(ex, ex.solution.norm_squared * other_objective(ex))


@mistake(QUARTER)
def width_root_forgotten(ex: Exercise) -> Iterator[Real]:
    yield ex.problem.conventions.span / ex.solution.norm_squared


@mistake()
def width_is_norm(ex: Exercise) -> Iterator[Real]:
    yield sqrt(ex.solution.norm_squared)


@mistake()
def width_from_squares(ex: Exercise) -> Iterator[Real]:
    yield width_of(ex, ex.problem.conventions.scale * dot(ex.alpha, ex.alpha))


@mistake(QUARTER)
def width_from_rescaled_w(ex: Exercise) -> Iterator[Real]:
    if (tidy := whole(ex.w)) != ex.w:
        yield width_of(ex, dot(tidy, tidy))
