"""Set up the dual problem, solve it, and confirm strong duality."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from generator.exact.polynomial import Poly
from generator.exact.vectors import HALF, Matrix, Vector, total
from generator.exercise import Exercise, Kind, Own, Part, levels, mistake
from generator.families.svm import dual
from generator.families.svm.kinds.lagrangian import CONSTRAINT
from generator.families.svm.mistakes import QUARTER
from generator.families.svm.parts import DUAL_ALPHA, PRIMAL_VALUE, own_alpha
from generator.families.svm.sampler import Shape


@mistake(HALF)
def matrix_labels_dropped(ex: Exercise) -> Iterator[Matrix]:
    yield ex.problem.gram


@mistake(QUARTER)
def dual_labels_dropped(ex: Exercise) -> Iterator[Poly]:
    yield dual.dual(ex.problem, ex.problem.gram)


@mistake(HALF)
def cross_terms_counted_once(ex: Exercise) -> Iterator[Poly]:
    yield dual.dual_objective(dual.signed_gram(ex.problem), ex.problem.conventions.scale / 2, cross=HALF)


@mistake(HALF)
def dual_half_dropped(ex: Exercise) -> Iterator[Poly]:
    yield dual.dual_objective(dual.signed_gram(ex.problem), Fraction(1))


@mistake(HALF)
def dual_other_objective(ex: Exercise) -> Iterator[Poly]:
    yield dual.dual_objective(dual.signed_gram(ex.problem), QUARTER if ex.problem.conventions.half else HALF)


@mistake(HALF)
def dual_sign_reversed(ex: Exercise) -> Iterator[Poly]:
    yield -dual.dual(ex.problem)


def _own_dual(ex: Exercise, own: Own) -> Poly:
    function: Poly = own.get("dual") or dual.dual(ex.problem, own.get("matrix"))
    return function


def _maximiser(ex: Exercise, own: Own) -> Iterator[Vector]:
    constraint = own.get("constraint", (dual.balance(ex.problem),))[0]
    yield from dual.stationary_points(ex.problem, _own_dual(ex, own), constraint)
    unbounded = dual.stationary_on(ex.problem, _own_dual(ex, own), constraint, tuple(range(ex.problem.size)))
    if unbounded and min(unbounded[0]) < 0:  # which earns half
        yield unbounded[0]


def _dual_value(ex: Exercise, own: Own) -> Iterator[Fraction]:
    alpha = own_alpha(ex, own)
    yield from (dual.value_at(function, alpha) for function in (_own_dual(ex, own), dual.dual(ex.problem)))
    yield total(alpha) / 2  # as at the optimum


PARTS = (
    Part("matrix", "matrix", 1.5, lambda ex: dual.signed_gram(ex.problem), (matrix_labels_dropped,)),
    Part(
        "dual",
        "polynomial",
        1.5,
        lambda ex: dual.dual(ex.problem),
        (dual_labels_dropped, cross_terms_counted_once, dual_half_dropped, dual_other_objective, dual_sign_reversed),
        needs=("matrix",),
        follow=lambda ex, own: [dual.dual(ex.problem, own["matrix"])],
        modulo=lambda ex: dual.balance(ex.problem),
    ),
    CONSTRAINT,
    replace(DUAL_ALPHA, marks=2.5, needs=("matrix", "dual", "constraint"), follow=_maximiser),
    replace(PRIMAL_VALUE, name="dual_value", marks=0.5, needs=("matrix", "dual", "alpha"), follow=_dual_value),
    replace(PRIMAL_VALUE, marks=0.5, needs=("alpha", "dual_value")),
)

KIND = Kind(
    "dual-problem",
    "set up W(α) and its constraint, maximise it, and compare with the primal value",
    levels(
        PARTS,
        easy=Shape(size=3, support=3, denominators=(4, 25), reach=3, spare=0),
        medium=Shape(size=3, support=3, denominators=(6, 36), reach=5, spare=0),
        hard=Shape(size=3, support=2, denominators=(12, 72)),
    ),
    max_size=6,
)
