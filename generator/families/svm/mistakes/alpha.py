"""Mistakes in the multipliers."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from generator.exact.interval import Span, differs, nominal
from generator.exact.linear import Rows, solve_linear
from generator.exact.rational import HALF, QUARTER, ZERO
from generator.exact.vectors import Reals, Vector, dot, replaced, times
from generator.families.svm.conditions import IN_B, IN_W, Candidate, holds
from generator.families.svm.instance import Solved
from generator.families.svm.solver import spread
from generator.part import last_step, mistake

Alpha = Sequence[Span]
STATIONARITY = (IN_W, IN_B)


def with_alpha(ex: Solved, alpha: Alpha) -> Candidate[Span]:
    return Candidate(ex.problem, ex.solution.w, ex.solution.b, alpha)


def stationarity(ex: Solved, w: Vector, positions: tuple[int, ...], balanced: bool = True) -> tuple[Rows, Vector]:
    """The equations for multipliers at `positions` alone that give w and, if balanced, Σαᵢyᵢ = 0."""
    rows = [[row[i] for i in positions] for row in ex.problem.stationarity_rows(balanced)]
    return rows, (*times(1 / ex.problem.conventions.scale, w), *([ZERO] if balanced else []))


def stationary_alpha(ex: Solved, w: Vector, positions: tuple[int, ...], balanced: bool = True) -> Vector | None:
    found = solve_linear(*stationarity(ex, w, positions, balanced))
    return found and spread(ex.problem, positions, found)


def _wrong_guesses(ex: Solved) -> Iterator[Vector]:
    """Solutions of the stationarity equations on wrongly guessed active points."""
    size = ex.problem.size
    for positions in combinations(range(size), min(size, ex.problem.dimension + 1)):
        if alpha := stationary_alpha(ex, ex.w, positions):
            yield alpha


def _off_margin(ex: Solved, alpha: Alpha) -> bool:
    return any(differs(a, 0) for i, a in enumerate(alpha, 1) if i not in ex.on_margin)


def _negative(alpha: Alpha) -> bool:
    return any(a < 0 for a in alpha)


def _undone_by(undo: Callable[[Solved, Alpha], Alpha]) -> Callable[[Solved, Alpha], bool]:
    """Where α is not unique, the mistake may have been made on any optimal α."""

    def fits(ex: Solved, alpha: Alpha) -> bool:
        if ex.solution.alpha_unique:
            return not any(map(differs, undo(ex, alpha), ex.alpha))
        return holds(with_alpha(ex, undo(ex, alpha)))

    return fits


@last_step(HALF, lambda ex: ex.alpha, _undone_by(lambda ex, alpha: times(HALF, alpha)))
def alpha_doubled(ex: Solved, alpha: Reals) -> Reals:
    return times(2, alpha)


@last_step(HALF, lambda ex: ex.alpha, _undone_by(lambda ex, alpha: times(2, alpha)))
def alpha_halved(ex: Solved, alpha: Reals) -> Reals:
    return times(HALF, alpha)


@last_step(HALF, lambda ex: ex.alpha, _undone_by(lambda ex, alpha: ex.problem.signed(alpha)))
def alpha_signed(ex: Solved, alpha: Reals) -> Reals:
    return ex.problem.signed(alpha)


def _is_reordered(ex: Solved, alpha: Alpha) -> bool:
    return not any(differs(a, b) for a, b in zip(sorted(alpha, key=nominal), sorted(ex.alpha), strict=True))


@mistake(HALF, _is_reordered)
def alpha_misplaced(ex: Solved) -> Iterator[Reals]:
    for i, j in combinations(range(ex.problem.size), 2):
        swapped = replaced(replaced(ex.alpha, i, ex.alpha[j]), j, ex.alpha[i])
        if not holds(with_alpha(ex, swapped)):
            yield swapped


def _is_unbalanced(ex: Solved, alpha: Alpha) -> bool:
    if _negative(alpha) or _off_margin(ex, alpha) or not differs(dot(alpha, ex.problem.labels), 0):
        return False
    return holds(with_alpha(ex, alpha), IN_W)


@mistake(QUARTER, _is_unbalanced)
def sum_constraint_ignored(ex: Solved) -> Iterator[Reals]:
    active = sorted(i - 1 for i in ex.on_margin)
    for positions in combinations(active, min(ex.problem.dimension, len(active) - 1)):
        alpha = stationary_alpha(ex, ex.w, positions, balanced=False)
        if alpha and _is_unbalanced(ex, alpha):
            yield alpha


def _has_weight_off_margin(ex: Solved, alpha: Alpha) -> bool:
    if _negative(alpha) or not _off_margin(ex, alpha):
        return False
    otherwise_right = not any(differs(alpha[i - 1], ex.alpha[i - 1]) for i in ex.on_margin)
    return otherwise_right or holds(with_alpha(ex, alpha), *STATIONARITY)


@mistake(QUARTER, _has_weight_off_margin)
def weight_off_margin(ex: Solved) -> Iterator[Reals]:
    return (alpha for alpha in _wrong_guesses(ex) if _has_weight_off_margin(ex, alpha))


def _keeps_negative(ex: Solved, alpha: Alpha) -> bool:
    """Negative, and a solution of the equations: for the optimal w, or for the w that it gives itself."""
    problem = ex.problem
    if not _negative(alpha) or differs(dot(alpha, problem.labels), 0):
        return False
    values = problem.projections(alpha, problem.points)
    offsets = [y - value for a, y, value in zip(alpha, problem.labels, values, strict=True) if differs(a, 0)]
    if not any(differs(offset, offsets[0]) for offset in offsets):
        return True
    return not problem.kernel and holds(with_alpha(ex, alpha), IN_W)


@mistake(QUARTER, _keeps_negative)
def negative_alpha_kept(ex: Solved) -> Iterator[Reals]:
    return iter(()) if ex.problem.kernel else filter(_negative, _wrong_guesses(ex))


@mistake(QUARTER)
def equality_constraint_dropped(ex: Solved) -> Iterator[Reals]:
    """W(α) maximised over the support vectors without Σαᵢyᵢ = 0."""
    problem, positions = ex.problem, tuple(sorted(i - 1 for i in ex.support))
    y, scale = problem.labels, problem.conventions.scale
    rows = [[scale * y[i] * y[j] * problem.gram[i][j] for j in positions] for i in positions]
    if found := solve_linear(rows, [1] * len(positions)):
        yield spread(problem, positions, found)
