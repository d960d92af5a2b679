"""Write down the Lagrangian and its stationarity equations."""

from collections.abc import Iterator
from dataclasses import replace

from generator.exact.polynomial import Poly, Variable, unknown
from generator.exact.vectors import HALF, ONE
from generator.exercise import Exercise, Kind, Own, Part, levels, mistake
from generator.families.svm import dual
from generator.families.svm.mistakes import QUARTER, plane
from generator.families.svm.sampler import Shape

Equations = tuple[Poly, ...]


def _constraint_terms(ex: Exercise) -> Poly:
    return dual.lagrangian(ex.problem) - dual.objective(ex.problem)


@mistake(HALF)
def lagrangian_sign_reversed(ex: Exercise) -> Iterator[Poly]:
    yield dual.objective(ex.problem) - _constraint_terms(ex)


@mistake(HALF)
def lagrangian_other_objective(ex: Exercise) -> Iterator[Poly]:
    yield dual.objective(ex.problem) * (1 / plane.other_objective(ex)) + _constraint_terms(ex)


@mistake(HALF)
def lagrangian_other_sign(ex: Exercise) -> Iterator[Poly]:
    conventions = replace(ex.problem.conventions, sign=-ex.problem.conventions.sign)
    yield dual.lagrangian(replace(ex.problem, conventions=conventions))


@mistake(QUARTER)
def lagrangian_one_forgotten(ex: Exercise) -> Iterator[Poly]:
    yield dual.lagrangian(ex.problem) - dual.linear_in_alpha([ONE] * ex.problem.size)


@mistake(QUARTER)
def lagrangian_labels_dropped(ex: Exercise) -> Iterator[Poly]:
    yield dual.lagrangian(replace(ex.problem, labels=(1,) * ex.problem.size))


@mistake(HALF)
def lagrangian_b_without_label(ex: Exercise) -> Iterator[Poly]:
    unsigned = dual.linear_in_alpha([ONE] * ex.problem.size) - dual.balance(ex.problem)
    yield dual.lagrangian(ex.problem) - unsigned * unknown("b") * ex.problem.conventions.sign


@mistake(QUARTER)
def stationarity_labels_dropped(ex: Exercise) -> Iterator[Equations]:
    yield dual.stationarity_in_w(replace(ex.problem, labels=(1,) * ex.problem.size))


@mistake(HALF)
def stationarity_sign_reversed(ex: Exercise) -> Iterator[Equations]:
    yield dual.stationarity_in_w(ex.problem, -ex.problem.conventions.scale)


@mistake(HALF)
def stationarity_other_objective(ex: Exercise) -> Iterator[Equations]:
    yield dual.stationarity_in_w(ex.problem, ex.problem.conventions.scale * plane.other_objective(ex))


@mistake()
def constraint_labels_dropped(ex: Exercise) -> Iterator[Equations]:
    yield (dual.linear_in_alpha([ONE] * ex.problem.size),)


def _derivatives(own: Own, variables: list[Variable]) -> Iterator[Equations]:
    equations = tuple(own["lagrangian"].derivative(variable) for variable in variables)
    if all(equation.degree == 1 for equation in equations):
        yield equations


def _derivatives_in_w(ex: Exercise, own: Own) -> Iterator[Equations]:
    return _derivatives(own, [("w", k) for k in range(1, ex.problem.dimension + 1)])


def _derivative_in_b(ex: Exercise, own: Own) -> Iterator[Equations]:
    return _derivatives(own, [("b", 0)])


CONSTRAINT = Part("constraint", "equations", 0.5, lambda ex: (dual.balance(ex.problem),), (constraint_labels_dropped,))
PARTS = (
    Part(
        "lagrangian",
        "polynomial",
        2,
        lambda ex: dual.lagrangian(ex.problem),
        (
            lagrangian_sign_reversed,
            lagrangian_other_objective,
            lagrangian_other_sign,
            lagrangian_one_forgotten,
            lagrangian_labels_dropped,
            lagrangian_b_without_label,
        ),
    ),
    Part(
        "stationarity_w",
        "equations",
        1.5,
        lambda ex: dual.stationarity_in_w(ex.problem),
        (stationarity_labels_dropped, stationarity_sign_reversed, stationarity_other_objective),
        needs=("lagrangian",),
        follow=_derivatives_in_w,
        modulo=lambda ex: dual.balance(ex.problem),
    ),
    replace(CONSTRAINT, name="stationarity_b", needs=("lagrangian",), follow=_derivative_in_b),
)

KIND = Kind(
    "lagrangian",
    "write L(w, b, α) and the stationarity equations",
    levels(
        PARTS,
        easy=Shape(size=3, support=2, denominators=(1, 36), reach=4),
        medium=Shape(size=3, support=3, denominators=(1, 36), spare=0),
        hard=Shape(size=3, support=3, denominators=(1, 72), dimension=3, spare=0),
    ),
    max_size=4,
)
