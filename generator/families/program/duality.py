"""The dual function q = minₓ L, of the right Lagrangian or of a student's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from generator.exact.polynomial import Poly, Variable, lift, unknown
from generator.exact.vectors import Vector
from generator.families.program.problem import Constraint, Program
from generator.families.program.solver import NoOptimum, curving_down, solve
from generator.values import Equations


@dataclass(frozen=True)
class Dual:
    function: Poly  # where it is finite
    domain: Equations  # off which it is −∞
    minimiser: Mapping[Variable, Poly]  # with 0 for each variable that stationarity leaves open


def dual_of(lagrangian: Poly, variables: Sequence[Variable]) -> Dual:
    """The Lagrangian is quadratic, and convex in the variables."""
    solved: dict[Variable, Poly] = {}
    domain = []
    for variable in variables:
        slope = lagrangian.derivative(variable).substitute(solved)
        if pivot := next((each for each in slope.variables if each in variables), None):
            step = {pivot: slope.solved_for(pivot)}
            solved = {each: value.substitute(step) for each, value in solved.items()} | step
        elif slope:
            domain.append(-slope if slope.coefficient(*slope.variables[:1]) < 0 else slope)
    zeros = {variable: lift(0) for variable in variables if variable not in solved}
    minimiser = {variable: solved.get(variable, lift(0)).substitute(zeros) for variable in variables}
    return Dual(lagrangian.substitute(minimiser), tuple(domain), minimiser)


def is_convex_in(function: Poly, variables: Sequence[Variable]) -> bool:
    """And at most quadratic."""
    return function.degree <= 2 and not curving_down(Program(tuple(variables), function, ()).hessian)


@lru_cache(maxsize=16)  # several parts follow from it
def maximiser(function: Poly, domain: Equations, multipliers: tuple[Variable, ...], signed: int) -> Vector | None:
    """Of a dual problem, if it has one. The first `signed` multipliers must not be negative."""
    signs = (Constraint(unknown(*each), ">=", lift(0)) for each in multipliers[:signed])
    equations = (Constraint(each, "=", lift(0)) for each in domain)
    try:
        return tuple(solve(Program(multipliers, -function, (*signs, *equations))).x)
    except NoOptimum:
        return None
