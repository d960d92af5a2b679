"""The keys of the questions, and the misunderstandings that lead to other answers."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from generator.exact.rational import HALF, ONE, QUARTER, ZERO
from generator.exact.surd import Real
from generator.exact.vectors import Reals, Vector, dot, numbered, total
from generator.families.svm.concepts.questions import Asked, Statement, optimal_value, quadratic_form
from generator.families.svm.conditions import PRIMAL, Candidate, holds
from generator.part import mistake
from generator.values import INFINITY, MINUS_INFINITY, Extended, Points

# The supremum of L over α ≥ 0


def trial_plane(ex: Asked) -> Candidate[Fraction]:
    return Candidate(ex.problem, ex.posed.plane.w, ex.posed.plane.b, ex.alpha)


def objective(ex: Asked) -> Fraction:
    return ex.problem.conventions.objective * dot(ex.posed.plane.w, ex.posed.plane.w)


def supremum(ex: Asked) -> Extended:
    return objective(ex) if holds(trial_plane(ex), PRIMAL) else INFINITY


@mistake()
def violation_overlooked(ex: Asked) -> Iterator[Extended]:
    if supremum(ex) == INFINITY:
        yield objective(ex)


@mistake()
def unbounded_though_feasible(ex: Asked) -> Iterator[Extended]:
    if supremum(ex) != INFINITY:
        yield INFINITY


@mistake(HALF)
def supremum_other_objective(ex: Asked) -> Iterator[Extended]:
    if supremum(ex) != INFINITY:
        yield objective(ex) * (2 if ex.problem.conventions.half else HALF)


@mistake()
def supremum_taken_for_optimum(ex: Asked) -> Iterator[Extended]:
    if supremum(ex) != optimal_value(ex):
        yield optimal_value(ex)


# The infimum of L over w and b


def dual_formula(ex: Asked, factor: Fraction = ONE) -> Fraction:
    return total(ex.posed.alpha) - factor * ex.problem.conventions.scale / 2 * quadratic_form(ex, ex.posed.alpha)


def infimum(ex: Asked) -> Extended:
    return MINUS_INFINITY if dot(ex.posed.alpha, ex.problem.labels) else dual_formula(ex)


@mistake()
def balance_overlooked(ex: Asked) -> Iterator[Extended]:
    if infimum(ex) == MINUS_INFINITY:
        yield dual_formula(ex)


@mistake()
def unbounded_though_balanced(ex: Asked) -> Iterator[Extended]:
    if infimum(ex) != MINUS_INFINITY:
        yield MINUS_INFINITY


@mistake(HALF)
def infinity_without_sign(ex: Asked) -> Iterator[Extended]:
    if infimum(ex) == MINUS_INFINITY:
        yield INFINITY


@mistake(HALF)
def infimum_factor_doubled(ex: Asked) -> Iterator[Extended]:
    if infimum(ex) != MINUS_INFINITY:
        yield dual_formula(ex, Fraction(2))


# vᵀQv


@mistake(QUARTER)
def form_labels_dropped(ex: Asked) -> Iterator[Real]:
    if len({y for y, entry in zip(ex.problem.labels, ex.posed.v, strict=True) if entry}) == 2:
        yield quadratic_form(ex, ex.problem.signed(ex.posed.v))


@mistake()
def form_diagonal_only(ex: Asked) -> Iterator[Real]:
    yield total([entry**2 * dot(x, x) for entry, x in zip(ex.posed.v, ex.problem.points, strict=True)])


# The numbers of variables


def variables(ex: Asked) -> Vector:
    """Of the primal and of the dual."""
    growth = ex.posed.growth
    return Fraction(ex.problem.dimension + growth.coordinates + 1), Fraction(ex.problem.size + growth.points)


@mistake(HALF)
def offset_not_counted(ex: Asked) -> Iterator[Reals]:
    primal, dual = variables(ex)
    yield primal - 1, dual


@mistake(QUARTER)
def counts_exchanged(ex: Asked) -> Iterator[Reals]:
    yield variables(ex)[::-1]


# Another factor in the objective


def ratio(ex: Asked) -> Fraction:
    """Of the book's objective to the course's."""
    return ex.posed.scaling.factor / ex.problem.conventions.objective


def scaled_sum(ex: Asked) -> Fraction:
    """Σαᵢ is the same for all optimal multipliers."""
    return ratio(ex) * ex.posed.scaling.level * total(ex.alpha)


@mistake()
def multipliers_not_scaled(ex: Asked) -> Iterator[Real]:
    yield total(ex.alpha)


@mistake(QUARTER)
def multipliers_scaled_inversely(ex: Asked) -> Iterator[Real]:
    yield scaled_sum(ex) / ratio(ex) ** 2


@mistake(HALF)
def own_factor_misread(ex: Asked) -> Iterator[Real]:
    yield scaled_sum(ex) * (HALF if ex.problem.conventions.half else 2)


@mistake(QUARTER)
def level_ignored(ex: Asked) -> Iterator[Real]:
    if ex.posed.scaling.level > 1:
        yield ratio(ex) * total(ex.alpha)


# Another way to write L


def coefficient(ex: Asked) -> int:
    """Of μₛ(mₛ − 1) in the book's L, where the course's has −αₛ(mₛ − 1). Note that f(xₛ) − yₛ = yₛ(mₛ − 1)."""
    signs = ex.posed.signs
    return signs.outer * signs.slope * (1 if signs.has_label else ex.problem.labels[signs.point - 1])


def mu(ex: Asked) -> Fraction:
    return -ex.alpha[ex.posed.signs.point - 1] / coefficient(ex)


@mistake()
def mu_sign_reversed(ex: Asked) -> Iterator[Real]:
    yield -mu(ex)


@mistake(QUARTER)
def mu_scaled_inversely(ex: Asked) -> Iterator[Real]:
    yield mu(ex) * coefficient(ex) ** 2


# Statements


def true_ones(statements: Sequence[Statement]) -> Points:
    return numbered(statement.holds for statement in statements)


def credit(statements: Sequence[Statement], chosen: Points) -> Fraction:
    """Half for one that is misjudged, so a blind choice among five earns 3.5/30. The sheet rules out none and all."""
    return HALF if len(chosen ^ true_ones(statements)) == 1 and 0 < len(chosen) < len(statements) else ZERO
