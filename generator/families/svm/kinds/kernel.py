"""Data that only a polynomial kernel separates."""

from collections.abc import Iterator
from dataclasses import replace

from generator.exact.polynomial import Poly
from generator.exact.rational import HALF, QUARTER, ZERO
from generator.exact.surd import Real, as_fraction
from generator.exact.vectors import Reals, Vector, as_fractions, dot, times
from generator.families.svm import dual
from generator.families.svm.following import b_from_projections, rounded_inputs
from generator.families.svm.instance import Solved, own_alpha
from generator.families.svm.kind import SvmKind, levels
from generator.families.svm.mistakes import plane
from generator.families.svm.parts import DUAL_ALPHA, B
from generator.families.svm.problem import Polynomial
from generator.families.svm.sampler import Shape
from generator.families.svm.solver import is_separable
from generator.part import Part, going_on, mistake
from generator.values import Own, Square
from generator.vocabulary import Naming


@mistake()
def kernel_not_applied(ex: Solved) -> Iterator[Square]:
    yield replace(ex.problem, kernel=None).gram


@mistake(QUARTER)
def kernel_constant_dropped(ex: Solved) -> Iterator[Square]:
    if (kernel := ex.problem.kernel) and kernel.coef0:
        yield replace(ex.problem, kernel=Polynomial(kernel.degree, 0, kernel.gamma)).gram


@mistake(QUARTER)
def kernel_power_dropped(ex: Solved) -> Iterator[Square]:
    if (kernel := ex.problem.kernel) and kernel.coef0:
        yield replace(ex.problem, kernel=Polynomial(1, kernel.coef0, kernel.gamma)).gram


@mistake(HALF)
def gram_with_labels(ex: Solved) -> Iterator[Square]:
    yield dual.signed_gram(ex.problem)


def _function(ex: Solved, own: Own, alpha: Reals) -> Poly:
    return dual.decision_function(ex.problem, as_fractions(alpha), as_fraction(own.number("b", ex.solution.b)))


@going_on(QUARTER)
def decision_labels_dropped(ex: Solved, own: Own) -> Iterator[Poly]:
    yield _function(ex, own, ex.problem.signed(own_alpha(ex, own)))


@going_on(QUARTER)
def decision_without_b(ex: Solved, own: Own) -> Iterator[Poly]:
    yield dual.decision_function(ex.problem, as_fractions(own_alpha(ex, own)), ZERO)


@going_on(HALF)
def decision_other_objective(ex: Solved, own: Own) -> Iterator[Poly]:
    yield _function(ex, own, times(plane.other_objective(ex), own_alpha(ex, own)))


def _alpha_from_gram(ex: Solved, own: Own) -> Iterator[Vector]:
    function = dual.dual(ex.problem, dual.signed_gram(ex.problem, own.matrix("gram", ())))
    yield from dual.stationary_points(ex.problem, function, dual.balance(ex.problem))
    support = tuple(sorted(s - 1 for s in ex.support))  # which the task names
    if found := dual.stationary_on(ex.problem, function, dual.balance(ex.problem), support):
        yield found[0]


def _b_from_alpha(ex: Solved, own: Own) -> Iterator[Real]:
    beta = times(ex.problem.conventions.scale, ex.problem.signed(own_alpha(ex, own)))
    return b_from_projections(ex, own, [dot(beta, row) for row in own.matrix("gram", ex.problem.gram)])


def _needs_kernel(ex: Solved) -> bool:
    return not is_separable(replace(ex.problem, kernel=None))


def _objection(ex: Solved) -> str | None:
    if ex.problem.dimension > 3:
        return "f(x) is written out in at most 3 coordinates"
    return None if _needs_kernel(ex) else "a plane already separates it, so it needs no kernel"


def _has_no_short_cut(ex: Solved) -> bool:
    """Equal multipliers come from a symmetry, which saves half the work."""
    return len(set(ex.alpha) - {0}) == len(ex.support)


PARTS = (
    Part[Solved, Square](
        "gram",
        "matrix",
        1.5,
        Naming(("k", "matrix")),
        lambda ex: ex.problem.gram,
        (kernel_not_applied, kernel_constant_dropped, kernel_power_dropped, gram_with_labels),
    ),
    replace(DUAL_ALPHA, needs=("gram",), follow=_alpha_from_gram, sees=("b",)),
    replace(B, marks=1, needs=("gram", "alpha"), follow=_b_from_alpha, sees=("alpha",)),
    Part[Solved, Poly](
        "decision_function",
        "polynomial",
        1.5,
        Naming(("f", "f(x)", "f(u)")),
        lambda ex: dual.decision_function(ex.problem, ex.alpha, ex.solution.b),
        (decision_labels_dropped, decision_without_b, decision_other_objective),
        needs=("alpha", "b"),
        follow=lambda ex, own: [_function(ex, own, own_alpha(ex, own))],
        ansatz=lambda ex: dual.decision_terms(ex.problem),
        inputs=rounded_inputs,
    ),
)
_QUADRATIC = Polynomial(2, 1, 1)

KIND = SvmKind(
    "kernel",
    "the Gram matrix, α, b and f(x) for data that only a polynomial kernel separates",
    levels(
        PARTS,
        easy=Shape(size=4, support=3, denominators=(6, 36), dimension=1, reach=5, kernel=_QUADRATIC),
        medium=Shape(size=4, support=3, denominators=(7, 36), reach=2, kernel=_QUADRATIC),
        hard=Shape(size=5, support=4, denominators=(12, 48), reach=2, kernel=_QUADRATIC),
    ),
    pose=lambda ex, rng, plan: ex if _needs_kernel(ex) else None,
    objection=_objection,
    is_fair=_has_no_short_cut,
    max_size=8,
)
