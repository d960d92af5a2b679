"""Solve a program by going through the cases of complementary slackness."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from generator.exact.linear import solved_by_hand
from generator.exact.rational import QUARTER, ZERO
from generator.exact.surd import Real
from generator.exact.vectors import Reals, as_fractions, dot, numbered
from generator.families.program.cases import multipliers_by_hand, stationary_for
from generator.families.program.conditions import PRIMAL, SLACKNESS, STATIONARITY, Candidate, violations
from generator.families.program.instance import Solved
from generator.families.program.kind import ProgramKind
from generator.families.program.multipliers import LAMBDAS, MUS
from generator.families.program.sampler import Shape
from generator.families.program.vocabulary import entries_of_x, variables_of
from generator.part import Part, Round, mistake
from generator.values import Own, Points, Value
from generator.vocabulary import Naming


def _is_optimal(ex: Solved, x: Reals) -> bool:
    return x == ex.x or not (
        ex.has_one_point or violations(Candidate(ex.program, x, ex.optimum.lambdas, ex.optimum.mus))
    )


def _wrong_cases(ex: Solved) -> Iterator[tuple[Points, Candidate[Fraction]]]:
    return ((active, c) for active, c in ex.cases if not _is_optimal(ex, tuple(c.x)))


@mistake(QUARTER)
def inactive_taken_as_active(ex: Solved) -> Iterator[Points]:
    for active, c in _wrong_cases(ex):
        if active > ex.active and max(c.g, default=ZERO) <= 0:
            yield active


@mistake()
def free_minimum_given(ex: Solved) -> Iterator[Reals]:
    """Without the inequalities, or without any constraint."""
    yield from (tuple(c.x) for active, c in _wrong_cases(ex) if not active)
    bare = stationary_for(replace(ex.program, constraints=()), Points()) if ex.program.h else None
    if bare and not _is_optimal(ex, tuple(bare.x)):
        yield tuple(bare.x)


@mistake(QUARTER)
def point_of_a_wrong_case(ex: Solved) -> Iterator[Reals]:
    return (tuple(c.x) for active, c in _wrong_cases(ex) if active)


@mistake()
def value_of_the_free_minimum(ex: Solved) -> Iterator[Real]:
    return map(ex.program.f, free_minimum_given.yields(ex))


def _from_own(ex: Solved, own: Own) -> Iterator[Candidate[Fraction]]:
    """Stationarity at the student's point, with the constraints that are active there or at the optimum."""
    x = as_fractions(own.vector("x", ex.x))
    if _is_optimal(ex, x):  # at which only optimal multipliers follow
        return iter([ex.optimum])
    cases = dict.fromkeys((numbered(each(x) == 0 for each in ex.program.g), ex.active))
    return (c for active in cases for c in multipliers_by_hand(ex.program, x, active))


def _mu_from_own(ex: Solved, own: Own) -> Iterator[Reals]:
    """Together with λ, or by putting one's own λ into enough of the stationarity equations."""
    yield from (tuple(c.mus) for c in _from_own(ex, own))
    if lambdas := as_fractions(own.vector("lambda", ())):
        program, x = ex.program, as_fractions(own.vector("x", ex.x))
        rows = [[each.normal[k] for each in program.h] for k in range(len(x))]
        rest = [-slope(x) - dot(lambdas, [g.normal[k] for g in program.g]) for k, slope in enumerate(program.gradient)]
        yield from filter(any, solved_by_hand(rows, rest))


def _rounded_point(ex: Solved, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    yield {"x": tuple(map(rounded, own.vector("x", ex.x)))}


PARTS = (
    Part[Solved, Points](
        "active",
        "indices",
        1,
        Naming(("active", "g = 0", "g(x) = 0", "λ > 0"), "aktiv", denials=("inactive", "g < 0", "g(x) < 0", "λ = 0")),
        lambda ex: ex.active,
        (inactive_taken_as_active,),
        is_unique=lambda ex: len(ex.active_sets) == 1,
        others=lambda ex, typed: ex.active_sets,
        members=lambda ex: range(1, len(ex.program.g) + 1),
        letter="g",
        renamed=lambda ex: variables_of(ex.program),
        formulas=lambda ex: tuple(each.function for each in ex.program.inequalities),
    ),
    Part[Solved, Reals](
        "x",
        "vector",
        2,
        Naming(("x",), "point punkt"),
        lambda ex: ex.x,
        (free_minimum_given, point_of_a_wrong_case),
        is_unique=lambda ex: ex.has_one_point,
        others=lambda ex, typed: ex.all_points.within(typed),
        eases=lambda ex, x: True if x in free_minimum_given.yields(ex) else None,
        conditions=(STATIONARITY, PRIMAL, SLACKNESS),
        sees=("x", "lambda", "mu"),
        symbol="x_{0}",
        plotted="claim",
        renamed=lambda ex: entries_of_x(ex.program),
    ),
    replace(
        LAMBDAS,
        needs=("x",),
        # Noughts follow from passing over the constraints, with no work.
        follow=lambda ex, own: (tuple(c.lambdas) for c in _from_own(ex, own) if any(c.lambdas)),
        inputs=_rounded_point,
    ),
    replace(MUS, needs=("x",), akin=("lambda",), follow=_mu_from_own, inputs=_rounded_point),
    Part[Solved, Real](
        "value",
        "scalar",
        1,
        Naming(("optimum", "f", "f(x)", "p"), "wert f"),
        lambda ex: ex.value,
        (value_of_the_free_minimum,),
        needs=("x",),
        follow=lambda ex, own: [ex.program.f(own.vector("x", ex.x))],
        inputs=_rounded_point,
        renamed=lambda ex: variables_of(ex.program),
    ),
)

KIND = ProgramKind(
    "kkt-solve",
    "solve a small convex program: the active constraints, the point, the multipliers and the value",
    {
        "easy": Shape(2, 2, (1,), (2, 5)),
        "medium": Shape(2, 3, (1, 2), (3, 4, 5), weights=(1, 2)),
        "hard": Shape(3, 2, (1,), (3, 4, 5, 7), equalities=1),
    },
    PARTS,
    {"active": "inequalities", "lambda": "inequalities", "mu": "equalities"},
)
