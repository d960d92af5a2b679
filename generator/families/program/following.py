"""What follows from a student's own Lagrangian, dual function and multipliers."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from generator.exact.linear import Rows, solve_linear
from generator.exact.polynomial import Poly, Variable, unknown
from generator.exact.surd import Real
from generator.exact.vectors import Vector, as_fractions
from generator.families.program.duality import Dual, dual_of, is_convex_in, maximiser
from generator.families.program.instance import Solved
from generator.part import Round
from generator.values import Own, Value


def value_at(ex: Solved, function: Poly, multipliers: Sequence[Fraction]) -> Fraction:
    return function.at(ex.program.multipliers, multipliers)


def from_own_lagrangian(ex: Solved, own: Own) -> Iterator[Dual]:
    lagrangian, variables = own.get("lagrangian", ex.program.lagrangian), ex.program.variables
    if is_convex_in(lagrangian, variables):
        dual = dual_of(lagrangian, variables)
        if bool(dual.domain) == bool(ex.dual.domain):
            yield dual


def own_function(ex: Solved, own: Own) -> Iterator[Poly]:
    function = own.get("dual", ex.dual.function)
    if function.degree <= 2 and set(function.variables) <= set(ex.program.multipliers):
        yield function


def _own_optimum(ex: Solved, own: Own) -> Iterator[Vector]:
    domain = own.get("finite", ex.dual.domain)
    if {variable for equation in domain for variable in equation.variables} <= set(ex.program.multipliers):
        found = (maximiser(q, domain, ex.program.multipliers, len(ex.program.g)) for q in own_function(ex, own))
        yield from filter(None, found)


def own_multipliers(ex: Solved, own: Own) -> Iterator[Vector]:
    """The maximum of the student's q, or where it is stationary in all multipliers or in those that are not 0."""
    yield from _own_optimum(ex, own)
    names, best = ex.program.multipliers, ex.optimum.multipliers
    for q in () if ex.dual.domain else own_function(ex, own):
        for held in ((), [name for name, value in zip(names, ex.optimum.lambdas, strict=False) if not value]):
            equations = [unknown(*name) if name in held else q.derivative(name) for name in names]
            found = solve_linear(*_system(equations, names))
            if found and any(found) and found != best:
                yield found


def own_mu(ex: Solved, own: Own) -> Iterator[Vector]:
    """Together with λ, or from ∂q/∂μ = 0 at one's own λ."""
    names, count = ex.program.multipliers, len(ex.program.g)
    yield from (found[count:] for found in own_multipliers(ex, own))
    if (lambdas := as_fractions(own.vector("lambda", ()))) and not ex.dual.domain:
        for q in own_function(ex, own):
            rest = q.substitute(dict(zip(names, lambdas, strict=False)))
            found = solve_linear(*_system([rest.derivative(mu) for mu in names[count:]], names[count:]))
            yield from [found] if found and any(found) else []


def _system(equations: Sequence[Poly], names: Sequence[Variable]) -> tuple[Rows, Vector]:
    return [[e.coefficient(name) for name in names] for e in equations], tuple(-e.coefficient() for e in equations)


def own_value(ex: Solved, own: Own) -> Iterator[Real]:
    """At the student's multipliers, or at the best ones for their function; or f at the x that belongs to them."""
    typed = (*own.vector("lambda", tuple(ex.optimum.lambdas)), *own.vector("mu", tuple(ex.optimum.mus)))
    is_given = "lambda" in own or "mu" in own
    # Other optimal multipliers, with ours for the rest, need not be optimal.
    at = [as_fractions(typed)] if is_given and ex.has_one_multiplier else _own_optimum(ex, own)
    # At the multipliers on the sheet, q is the bound again.
    for multipliers in (
        each for each in at if not (is_given and each == ex.given.multipliers != ex.optimum.multipliers)
    ):
        yield from (value_at(ex, function, multipliers) for function in own_function(ex, own))
        if is_given and not ex.dual.domain:
            yield value_at(ex, ex.program.objective.substitute(ex.dual.minimiser), multipliers)


def rounded_multipliers(ex: Solved, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    right = {"lambda": tuple(ex.optimum.lambdas), "mu": tuple(ex.optimum.mus)}
    yield {name: tuple(map(rounded, own.vector(name, values))) for name, values in right.items()}
