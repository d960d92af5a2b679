"""Set up the dual problem, solve it, and confirm strong duality."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from generator.exact.polynomial import Poly
from generator.exact.rational import HALF, QUARTER
from generator.exact.vectors import Vector, as_fractions, total
from generator.families.svm import dual
from generator.families.svm.instance import Solved, own_alpha
from generator.families.svm.kind import SvmKind, as_it_is, levels
from generator.families.svm.kinds.lagrangian import CONSTRAINT
from generator.families.svm.mistakes import plane
from generator.families.svm.parts import DUAL_ALPHA, PRIMAL_VALUE, point_numbers
from generator.families.svm.sampler import Shape
from generator.families.svm.working import Working
from generator.part import Part, last_step, mistake
from generator.values import Own, Square
from generator.vocabulary import Naming


@mistake(HALF)
def matrix_labels_dropped(ex: Solved) -> Iterator[Square]:
    yield ex.problem.gram


@mistake(QUARTER)
def dual_labels_dropped(ex: Solved) -> Iterator[Poly]:
    yield dual.dual(ex.problem, ex.problem.gram)


@mistake(HALF)
def cross_terms_counted_once(ex: Solved) -> Iterator[Poly]:
    yield dual.dual_objective(dual.signed_gram(ex.problem), ex.problem.conventions.scale / 2, cross=HALF)


def _with_half_the_cross_terms(ex: Solved, function: Poly) -> Poly:
    return Poly({term: c / 2 if len(set(term)) == 2 else c for term, c in function.terms.items()})


def _with_quadratic_part_times(factor: Fraction, function: Poly) -> Poly:
    return Poly({term: c * factor if len(term) == 2 else c for term, c in function.terms.items()})


@last_step(HALF, lambda ex: dual.dual(ex.problem))
def dual_half_dropped(ex: Solved, function: Poly) -> Poly:
    return _with_quadratic_part_times(2 / ex.problem.conventions.scale, function)


@last_step(HALF, lambda ex: dual.dual(ex.problem))
def dual_other_objective(ex: Solved, function: Poly) -> Poly:
    return _with_quadratic_part_times(plane.other_objective(ex), function)


@last_step(HALF, lambda ex: dual.dual(ex.problem))
def dual_sign_reversed(ex: Solved, function: Poly) -> Poly:
    return -function


def _own_dual(ex: Solved, own: Own) -> Poly:
    return own.get("dual", Poly({})) or _dual_from_matrix(ex, own)


def _dual_from_matrix(ex: Solved, own: Own) -> Poly:
    return dual.dual(ex.problem, own.matrix("matrix", ()))


def _maximiser(ex: Solved, own: Own) -> Iterator[Vector]:
    constraint = own.get("constraint", CONSTRAINT.key(ex))[0]
    yield from dual.stationary_points(ex.problem, _own_dual(ex, own), constraint)
    unbounded = dual.stationary_on(ex.problem, _own_dual(ex, own), constraint, tuple(range(ex.problem.size)))
    if unbounded and min(unbounded[0]) < 0:  # which earns half
        yield unbounded[0]
    support = tuple(sorted(s - 1 for s in ex.support))  # which a sketch shows
    if (found := dual.stationary_on(ex.problem, _own_dual(ex, own), constraint, support)) and any(found[0]):
        yield found[0]


def _dual_value(ex: Solved, own: Own) -> Iterator[Fraction]:
    alpha = as_fractions(own_alpha(ex, own))
    yield from (dual.value_at(function, alpha) for function in (_own_dual(ex, own), dual.dual(ex.problem)))
    yield total(alpha) / 2  # as at the optimum


def _worked(ex: Solved) -> dict[str, object]:
    """Where not all points are support vectors, the solution first shows that taking them all fails, if it does."""
    problem = ex.problem
    guess = Working(ex).all_active() if len(ex.support) < problem.size else None
    return {
        "matrix": dual.signed_gram(problem),
        "function": dual.dual(problem),
        "balance": dual.balance(problem),
        "zeros": [i for i in point_numbers(ex) if i not in ex.support],
        "failed": guess if guess and min(guess.alpha) < 0 else None,
    }


PARTS = (
    Part[Solved, Square](
        "matrix",
        "matrix",
        1.5,
        Naming(("q", "matrix")),
        lambda ex: dual.signed_gram(ex.problem),
        (matrix_labels_dropped,),
    ),
    Part[Solved, Poly](
        "dual",
        "polynomial",
        1.5,
        Naming(("dual", "w", "w(α)")),
        lambda ex: dual.dual(ex.problem),
        (
            dual_labels_dropped,
            replace(cross_terms_counted_once, turns=_with_half_the_cross_terms),
            dual_half_dropped,
            dual_other_objective,
            dual_sign_reversed,
        ),
        needs=("matrix",),
        follow=lambda ex, own: [_dual_from_matrix(ex, own)],
        modulo=lambda ex: dual.balance(ex.problem),
    ),
    CONSTRAINT,
    replace(DUAL_ALPHA, marks=2.5, needs=("matrix", "dual", "constraint"), follow=_maximiser),
    replace(
        PRIMAL_VALUE,
        name="dual_value",
        marks=0.5,
        naming=Naming(("dual", "d", "w", "w(α)", "optimum")),
        needs=("matrix", "dual", "alpha"),
        follow=_dual_value,
    ),
    replace(PRIMAL_VALUE, marks=0.5, needs=("alpha", "dual_value")),
)

KIND = SvmKind(
    "dual-problem",
    "set up W(α) and its constraint, maximise it, and compare with the primal value",
    levels(
        PARTS,
        easy=Shape(size=3, support=3, denominators=(4, 25), reach=3, spare=0),
        medium=Shape(size=3, support=3, denominators=(6, 36), reach=5, spare=0),
        hard=Shape(size=3, support=2, denominators=(12, 72)),
    ),
    pose=as_it_is,
    facts=_worked,
    max_size=6,
)
