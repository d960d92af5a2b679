"""The cases of complementary slackness: guess which inequalities are active, and solve the equations."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations

from generator.exact.linear import Rows, solve_linear, solved_by_hand
from generator.exact.rational import ZERO
from generator.exact.vectors import Vector, dot
from generator.families.program.conditions import Candidate, violations
from generator.families.program.problem import Program
from generator.values import Points


def guesses(program: Program) -> Iterator[Points]:
    """The fewest first. More active constraints than variables are never needed."""
    numbers, room = range(1, len(program.g) + 1), len(program.variables)
    return (frozenset(active) for count in range(room + 1) for active in combinations(numbers, count))


def first_optimum(program: Program) -> Candidate[Fraction]:
    """That at which a worked solution ends. The program must have one."""
    cases = (stationary_for(program, active) for active in guesses(program))
    return next(case for case in cases if case and not violations(case))


def stationary_for(
    program: Program, active: Points, fixed: Mapping[int, Fraction] | None = None
) -> Candidate[Fraction] | None:
    """What the equations give, whatever the signs; None if they have no solution. Other λ are `fixed`, or 0."""
    tight, fixed = [*(program.g[i - 1] for i in sorted(active)), *program.h], fixed or {}
    rows = [[*slope.normal, *(each.normal[k] for each in tight)] for k, slope in enumerate(program.gradient)]
    rows += [[*each.normal, *(ZERO for _ in tight)] for each in tight]
    right = [-each.constant for each in (*program.gradient, *tight)]
    for k in range(len(program.variables)):
        right[k] -= dot(list(fixed.values()), [program.g[i - 1].normal[k] for i in fixed])
    found = solve_linear(rows, right)
    return None if found is None else _spread(program, found[: len(program.variables)], active, found, fixed)


def multipliers_at(program: Program, x: Vector, active: Points) -> Candidate[Fraction] | None:
    """The multipliers of the active constraints that make x stationary, if there are any."""
    found = solve_linear(*_stationarity(program, x, active)) if active or program.h else None
    return None if found is None else _spread(program, x, active, (*x, *found), {})


def multipliers_by_hand(program: Program, x: Vector, active: Points) -> list[Candidate[Fraction]]:
    """The same, or those that only some of the equations give."""
    found = solved_by_hand(*_stationarity(program, x, active)) if active or program.h else []
    return [_spread(program, x, active, (*x, *each), {}) for each in found]


def _stationarity(program: Program, x: Vector, active: Points) -> tuple[Rows, Vector]:
    tight = [*(program.g[i - 1] for i in sorted(active)), *program.h]
    return [[each.normal[k] for each in tight] for k in range(len(x))], tuple(-slope(x) for slope in program.gradient)


def _spread(
    program: Program, x: Vector, active: Points, values: Vector, fixed: Mapping[int, Fraction]
) -> Candidate[Fraction]:
    known = {**fixed, **dict(zip(sorted(active), values[len(x) :], strict=False))}
    lambdas = tuple(known.get(i, ZERO) for i in range(1, len(program.g) + 1))
    return Candidate(program, x, lambdas, values[len(x) + len(active) :])
