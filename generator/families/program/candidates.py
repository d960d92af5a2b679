"""Candidates that somebody might propose, each made to break just the planned conditions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random

from generator.exact.polynomial import Poly, Variable, reduced
from generator.exact.rational import ONE, denominator
from generator.exact.vectors import Vector, numbered, replaced, times
from generator.families.program.cases import stationary_for
from generator.families.program.conditions import DUAL, PRIMAL, SLACKNESS, STATIONARITY, Candidate, violations
from generator.families.program.instance import Solved
from generator.values import Names

Proposed = Candidate[Fraction]
_MOST_DENOMINATOR, _LARGEST = 12, 20


def broken_by(candidate: Proposed) -> Names:
    return frozenset(violation.condition for violation in violations(candidate))


def nearby(
    equations: Sequence[Poly], unknowns: Sequence[Variable], centre: Vector, rng: Random, tries: int = 8
) -> Iterator[Vector]:
    """Solutions of the equations, whose free unknowns are whole numbers near the centre."""
    solved = {row.variables[0]: row.solved_for(row.variables[0]) for row in reduced(equations)}
    for _ in range(tries):
        free = [Fraction(round(entry) + rng.randint(-2, 2)) for entry in centre]
        yield tuple(solved[v].at(unknowns, free) if v in solved else x for v, x in zip(unknowns, free, strict=True))


def is_simple(numbers: Sequence[Fraction], beside: Sequence[Fraction]) -> bool:
    """No harder to calculate with than those beside them, or small anyway."""
    largest = max(_LARGEST, 2 * max(map(abs, beside), default=0))
    return denominator(numbers) <= max(_MOST_DENOMINATOR, denominator(beside)) and all(
        abs(x) <= largest for x in numbers
    )


def _optimum(ex: Solved, rng: Random) -> Iterator[Proposed]:
    yield ex.optimum


def _wrong_case(ex: Solved, rng: Random) -> Iterator[Proposed]:
    yield from (candidate for _, candidate in rng.sample(ex.cases, len(ex.cases)))


def _miscalculated(ex: Solved, rng: Random) -> Iterator[Proposed]:
    """The right point, and a slip in one multiplier."""
    c = ex.optimum
    if rng.random() < 0.3:
        yield replace(c, mus=times(-1, c.mus))
    for i in rng.sample(range(len(c.lambdas)), len(c.lambdas)):
        values = (c.lambdas[i] + 1, c.lambdas[i] * 2, -c.lambdas[i], Fraction(0))
        yield from (replace(c, lambdas=replaced(c.lambdas, i, value)) for value in rng.sample(values, len(values)))
    yield replace(c, mus=tuple(mu + 1 for mu in c.mus))


def _other_multiplier(ex: Solved, rng: Random) -> Iterator[Proposed]:
    """Stationary, for one λ that is simply chosen."""
    lambdas = ex.optimum.lambdas
    for i in rng.sample(range(1, len(lambdas) + 1), len(lambdas)):
        for step in rng.sample((ONE, -ONE, 2 * ONE), 3):
            if candidate := stationary_for(ex.program, numbered(lambdas) - {i}, {i: lambdas[i - 1] + step}):
                yield candidate


def _other_point(ex: Solved, rng: Random) -> Iterator[Proposed]:
    """The right multipliers, at a point that meets the equalities or misses them."""
    equations = [each.function for each in ex.program.equalities if rng.random() < 0.5]
    return (replace(ex.optimum, x=x) for x in nearby(equations, ex.program.variables, ex.x, rng))


# Each verdict with the move that leads to it.
_Plans = Sequence[tuple[set[str], Callable[[Solved, Random], Iterator[Proposed]]]]
_PLANS: _Plans = (
    (set(), _optimum),
    ({STATIONARITY}, _miscalculated),
    ({PRIMAL}, _wrong_case),
    ({DUAL}, _wrong_case),
    ({SLACKNESS}, _other_multiplier),
    ({PRIMAL, SLACKNESS}, _other_multiplier),
    ({STATIONARITY, DUAL}, _miscalculated),
    ({STATIONARITY, PRIMAL, SLACKNESS}, _other_point),
)
_WITHOUT_INEQUALITIES: _Plans = (
    (set(), _optimum),
    ({STATIONARITY}, _miscalculated),
    ({STATIONARITY}, _other_point),
    ({STATIONARITY, PRIMAL}, _other_point),
)
# The gradient of a linear objective is the same everywhere.
_LINEAR: _Plans = (
    (set(), _optimum),
    ({STATIONARITY}, _miscalculated),
    ({PRIMAL}, _wrong_case),
    ({DUAL}, _wrong_case),
    ({SLACKNESS}, _other_multiplier),
    ({PRIMAL, SLACKNESS}, _other_point),
    ({STATIONARITY, DUAL}, _miscalculated),
    ({STATIONARITY, SLACKNESS}, _miscalculated),
)


def propose(ex: Solved, rng: Random, plan: float) -> Solved | None:
    plans = _WITHOUT_INEQUALITIES if not ex.program.g else _LINEAR if ex.program.is_linear else _PLANS
    verdict, move = plans[int(plan * len(plans))]
    for c in move(ex, rng):
        if is_simple(c.numbers, ex.optimum.numbers) and broken_by(c) == verdict:
            return replace(ex, candidate=c)
    return None
