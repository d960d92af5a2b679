"""Write down the Lagrangian and its stationarity equations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from generator.exact.polynomial import Poly, Variable, indexed, unknown
from generator.exact.rational import HALF, ONE, QUARTER
from generator.families.svm import dual
from generator.families.svm.instance import Solved
from generator.families.svm.kind import SvmKind, as_it_is, levels
from generator.families.svm.letters import MULTIPLIER, OFFSET, WEIGHT
from generator.families.svm.mistakes import plane
from generator.families.svm.sampler import Shape
from generator.part import Part, last_step, mistake
from generator.values import Equations, Own
from generator.vocabulary import Naming


def _constraint_terms(ex: Solved) -> Poly:
    return dual.lagrangian(ex.problem) - dual.objective(ex.problem)


@mistake(HALF)
def lagrangian_sign_reversed(ex: Solved) -> Iterator[Poly]:
    yield dual.objective(ex.problem) - _constraint_terms(ex)


@mistake(HALF)
def lagrangian_other_objective(ex: Solved) -> Iterator[Poly]:
    yield dual.objective(ex.problem) * (1 / plane.other_objective(ex)) + _constraint_terms(ex)


@mistake(HALF)
def lagrangian_other_sign(ex: Solved) -> Iterator[Poly]:
    conventions = replace(ex.problem.conventions, sign=-ex.problem.conventions.sign)
    yield dual.lagrangian(replace(ex.problem, conventions=conventions))


@mistake(QUARTER)
def lagrangian_one_forgotten(ex: Solved) -> Iterator[Poly]:
    yield dual.lagrangian(ex.problem) - dual.linear_in_alpha([ONE] * ex.problem.size)


@mistake(QUARTER)
def lagrangian_labels_dropped(ex: Solved) -> Iterator[Poly]:
    yield dual.lagrangian(replace(ex.problem, labels=(1,) * ex.problem.size))


@mistake(HALF)
def lagrangian_b_without_label(ex: Solved) -> Iterator[Poly]:
    unsigned = dual.linear_in_alpha([ONE] * ex.problem.size) - dual.balance(ex.problem)
    yield dual.lagrangian(ex.problem) - unsigned * unknown(*OFFSET) * ex.problem.conventions.sign


@mistake(QUARTER)
def stationarity_labels_dropped(ex: Solved) -> Iterator[Equations]:
    yield dual.stationarity_in_w(replace(ex.problem, labels=(1,) * ex.problem.size))


def _with_alpha_times(ex: Solved, factor: Fraction, equations: Equations) -> Equations:
    scaled = {alpha: unknown(*alpha) * factor for alpha in indexed(MULTIPLIER, ex.problem.size)}
    return tuple(each.substitute(scaled) for each in equations)


@last_step(HALF, lambda ex: dual.stationarity_in_w(ex.problem))
def stationarity_sign_reversed(ex: Solved, equations: Equations) -> Equations:
    return _with_alpha_times(ex, -ONE, equations)


@last_step(HALF, lambda ex: dual.stationarity_in_w(ex.problem))
def stationarity_other_objective(ex: Solved, equations: Equations) -> Equations:
    return _with_alpha_times(ex, plane.other_objective(ex), equations)


@mistake()
def constraint_labels_dropped(ex: Solved) -> Iterator[Equations]:
    yield (dual.linear_in_alpha([ONE] * ex.problem.size),)


def _derivatives(ex: Solved, own: Own, variables: Sequence[Variable]) -> Iterator[Equations]:
    equations = tuple(map(own.get("lagrangian", dual.lagrangian(ex.problem)).derivative, variables))
    if all(equation.degree == 1 for equation in equations):
        yield equations


def _derivatives_in_w(ex: Solved, own: Own) -> Iterator[Equations]:
    return _derivatives(ex, own, indexed(WEIGHT, ex.problem.dimension))


def _derivative_in_b(ex: Solved, own: Own) -> Iterator[Equations]:
    return _derivatives(ex, own, [OFFSET])


def _terms_of_lagrangian(ex: Solved) -> Poly:
    weights = (unknown(*w) for w in indexed(WEIGHT, ex.problem.dimension))
    return dual.objective(ex.problem) + dual.balance(ex.problem) * sum(weights, unknown(*OFFSET) + 1)


def _worked(ex: Solved) -> dict[str, object]:
    function = dual.lagrangian(ex.problem)
    return {
        "objective": dual.objective(ex.problem),
        "in_w": [function.derivative(w) for w in indexed(WEIGHT, ex.problem.dimension)],
        "in_b": function.derivative(OFFSET),
    }


CONSTRAINT = Part[Solved, Equations](
    "constraint",
    "equations",
    0.5,
    Naming(("∂b", "Σαy", "Σyα")),
    lambda ex: (dual.balance(ex.problem),),
    (constraint_labels_dropped,),
    ansatz=lambda ex: dual.balance(ex.problem),
)
PARTS = (
    Part[Solved, Poly](
        "lagrangian",
        "polynomial",
        2,
        Naming(("l",)),
        lambda ex: dual.lagrangian(ex.problem),
        (
            lagrangian_sign_reversed,
            lagrangian_other_objective,
            lagrangian_other_sign,
            lagrangian_one_forgotten,
            lagrangian_labels_dropped,
            lagrangian_b_without_label,
        ),
        ansatz=_terms_of_lagrangian,
    ),
    Part[Solved, Equations](
        "stationarity_w",
        "equations",
        1.5,
        Naming(("∂w",)),
        lambda ex: dual.stationarity_in_w(ex.problem),
        (stationarity_labels_dropped, stationarity_sign_reversed, stationarity_other_objective),
        needs=("lagrangian",),
        follow=_derivatives_in_w,
        ansatz=lambda ex: dual.balance(ex.problem),
        modulo=lambda ex: dual.balance(ex.problem),
    ),
    replace(CONSTRAINT, name="stationarity_b", needs=("lagrangian",), follow=_derivative_in_b),
)

KIND = SvmKind(
    "lagrangian",
    "write L(w, b, α) and the stationarity equations",
    levels(
        PARTS,
        easy=Shape(size=3, support=2, denominators=(1, 36), reach=4),
        medium=Shape(size=3, support=3, denominators=(1, 36), spare=0),
        hard=Shape(size=3, support=3, denominators=(1, 72), dimension=3, spare=0),
    ),
    pose=as_it_is,
    facts=_worked,
    max_size=4,
)
