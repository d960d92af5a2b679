"""Solve a program by going through the cases of complementary slackness."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import permutations

from generator.exact.rational import HALF, QUARTER, ZERO
from generator.exact.surd import Real
from generator.exact.vectors import Reals, as_fractions, numbered, times
from generator.families.program.cases import guesses, multipliers_at, stationary_for
from generator.families.program.conditions import DUAL, PRIMAL, SLACKNESS, STATIONARITY, Candidate
from generator.families.program.instance import Solved
from generator.families.program.kind import Level, ProgramKind
from generator.families.program.sampler import Shape
from generator.part import Part, Round, mistake
from generator.values import Own, Points, Value
from generator.vocabulary import Naming


def _wrong_cases(ex: Solved) -> Iterator[tuple[Points, Candidate[Fraction]]]:
    for active in guesses(ex.program):
        if (found := stationary_for(ex.program, active)) and tuple(found.x) != ex.x:
            yield active, found


def _feasible_but_negative(ex: Solved) -> Iterator[tuple[Points, Candidate[Fraction]]]:
    return ((active, c) for active, c in _wrong_cases(ex) if max(c.g) <= 0 and min(c.lambdas) < 0)


@mistake(QUARTER)
def inactive_taken_as_active(ex: Solved) -> Iterator[Points]:
    return (active for active, _ in _feasible_but_negative(ex) if active > ex.active)


@mistake()
def free_minimum_given(ex: Solved) -> Iterator[Reals]:
    return (tuple(c.x) for active, c in _wrong_cases(ex) if not active)


@mistake(QUARTER)
def point_of_a_wrong_case(ex: Solved) -> Iterator[Reals]:
    return (tuple(c.x) for active, c in _wrong_cases(ex) if active)


@mistake(HALF)
def constraint_not_turned_round(ex: Solved) -> Iterator[Reals]:
    pairs = zip(ex.optimum.lambdas, ex.program.inequalities, strict=True)
    turned = tuple(-value if each.relation == ">=" else value for value, each in pairs)
    if min(turned, default=ZERO) < 0:
        yield turned


@mistake(QUARTER)
def negative_lambda_kept(ex: Solved) -> Iterator[Reals]:
    return (tuple(c.lambdas) for _, c in _wrong_cases(ex) if min(c.lambdas) < 0)


@mistake(HALF)
def lambda_at_the_wrong_place(ex: Solved) -> Iterator[Reals]:
    right = tuple(ex.optimum.lambdas)
    return (order for order in dict.fromkeys(permutations(right)) if order != right)


@mistake(HALF)
def mu_sign_reversed(ex: Solved) -> Iterator[Reals]:
    if any(ex.optimum.mus):
        yield times(-1, ex.optimum.mus)


@mistake()
def value_of_the_free_minimum(ex: Solved) -> Iterator[Real]:
    return (ex.program.f(c.x) for active, c in _wrong_cases(ex) if not active)


def _from_own(ex: Solved, own: Own) -> Iterator[Candidate[Fraction]]:
    """Stationarity at the student's point, with the constraints that are active there or at the optimum."""
    x = as_fractions(own.vector("x", ex.x))
    cases = dict.fromkeys((numbered(each(x) == 0 for each in ex.program.g), ex.active))
    return filter(None, (multipliers_at(ex.program, x, active) for active in cases))


def _rounded_point(ex: Solved, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    yield {"x": tuple(map(rounded, own.vector("x", ex.x)))}


_ALL = ("x", "lambda", "mu")
ACTIVE = Part[Solved, Points](
    "active",
    "indices",
    1,
    Naming(("active", "g = 0", "g(x) = 0", "λ > 0"), "aktiv", denials=("inactive", "g < 0", "g(x) < 0", "λ = 0")),
    lambda ex: ex.active,
    (inactive_taken_as_active,),
    members=lambda ex: range(1, len(ex.program.g) + 1),
    letter="g",
)
POINT = Part[Solved, Reals](
    "x",
    "vector",
    2,
    Naming(("x",), "point punkt"),
    lambda ex: ex.x,
    (free_minimum_given, point_of_a_wrong_case),
    conditions=(STATIONARITY, PRIMAL, SLACKNESS),
    sees=_ALL,
    symbol="x_{0}",
    plotted="claim",
)
LAMBDAS = Part[Solved, Reals](
    "lambda",
    "vector",
    2,
    Naming(("λ", "multiplier"), "λ multipliers multiplikatoren"),
    lambda ex: tuple(ex.optimum.lambdas),
    (constraint_not_turned_round, negative_lambda_kept, lambda_at_the_wrong_place),
    needs=("x",),
    follow=lambda ex, own: (tuple(c.lambdas) for c in _from_own(ex, own)),
    inputs=_rounded_point,
    forbidden=lambda ex, values: any(value < 0 for value in values),
    conditions=(STATIONARITY, DUAL, SLACKNESS),
    sees=_ALL,
    symbol="λ_{0}",
)
MUS = Part[Solved, Reals](
    "mu",
    "vector",
    1,
    Naming(("μ",), "μ", tolerated=("multiplier",)),
    lambda ex: tuple(ex.optimum.mus),
    (mu_sign_reversed,),
    needs=("x",),
    follow=lambda ex, own: (tuple(c.mus) for c in _from_own(ex, own)),
    inputs=_rounded_point,
    conditions=(STATIONARITY,),
    sees=_ALL,
    symbol="μ_{0}",
)
VALUE = Part[Solved, Real](
    "value",
    "scalar",
    1,
    Naming(("optimum", "f", "f(x)", "p"), "wert f"),
    lambda ex: ex.value,
    (value_of_the_free_minimum,),
    needs=("x",),
    follow=lambda ex, own: [ex.program.f(own.vector("x", ex.x))],
    inputs=_rounded_point,
)

KIND = ProgramKind(
    "kkt-solve",
    "solve a small convex program: the active constraints, the point, the multipliers and the value",
    {
        "easy": Level(Shape(2, 2, (1,), (2, 5)), (ACTIVE, POINT, LAMBDAS, VALUE)),
        "medium": Level(Shape(2, 3, (1, 2), (3, 4, 5), weights=(1, 2)), (ACTIVE, POINT, LAMBDAS, VALUE)),
        "hard": Level(Shape(3, 2, (1,), (3, 4, 5, 7), equalities=1), (ACTIVE, POINT, LAMBDAS, MUS, VALUE)),
    },
)
