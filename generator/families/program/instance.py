"""A program with its optimum, and how that stands in issued.json."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from generator.exact.polynomial import Letter, Poly
from generator.exact.vectors import Vector, numbered
from generator.families.program.cases import guesses, stationary_for
from generator.families.program.conditions import Candidate, violations
from generator.families.program.duality import Dual, dual_of
from generator.families.program.optima import Polyhedron, active_sets, optimal_multipliers, optimal_points
from generator.families.program.problem import Affine, Constraint, Program, X
from generator.stored import as_texts, vector_from
from generator.values import Json, Points


@dataclass(frozen=True)
class Solved:
    optimum: Candidate[Fraction]
    candidate: Candidate[Fraction] | None = None  # to be checked
    trial: Candidate[Fraction] | None = None  # a feasible point and feasible multipliers, which give bounds
    keeps_lambdas: bool = False  # only those μ count that go with the optimum's own λ

    def __post_init__(self) -> None:
        if broken := violations(self.optimum):
            raise AssertionError(f"the solution fails its own certificate: {broken[0]}")

    @property
    def program(self) -> Program:
        return self.optimum.program

    @property
    def x(self) -> Vector:
        return tuple(self.optimum.x)

    @cached_property
    def active(self) -> Points:
        return numbered(g == 0 for g in self.optimum.g)

    @cached_property
    def value(self) -> Fraction:
        return self.program.f(self.x)

    @property
    def proposed(self) -> Candidate[Fraction]:
        assert self.candidate
        return self.candidate

    @property
    def given(self) -> Candidate[Fraction]:
        assert self.trial
        return self.trial

    @property
    def is_own(self) -> bool:
        return self.program.variables[0][0] != X

    @cached_property
    def cases(self) -> list[tuple[Points, Candidate[Fraction]]]:
        """Those whose equations have a solution."""
        found = ((active, stationary_for(self.program, active)) for active in guesses(self.program))
        return [(active, candidate) for active, candidate in found if candidate]

    @cached_property
    def dual(self) -> Dual:
        return dual_of(self.program.lagrangian, self.program.variables)

    @cached_property
    def all_points(self) -> Polyhedron:
        return optimal_points(self.optimum)

    @cached_property
    def all_multipliers(self) -> Polyhedron:
        found, size = optimal_multipliers(self.optimum), len(self.program.constraints)
        kept = enumerate(self.optimum.lambdas if self.keeps_lambdas else ())
        return replace(found, h=(*found.h, *(Affine.coordinate(i, size, value) for i, value in kept)))

    @cached_property
    def has_one_point(self) -> bool:
        return self.all_points.is_a_point()

    @cached_property
    def has_one_multiplier(self) -> bool:
        return self.all_multipliers.is_a_point()

    @property
    def active_sets(self) -> tuple[Points, ...]:
        return (self.active,) if self.has_one_point else active_sets(self.optimum)


def solved_to_json(ex: Solved) -> Json:
    """A polynomial is a list of terms: a coefficient, and then the positions of its variables."""
    program, candidates = ex.program, {"solution": ex.optimum, "candidate": ex.candidate, "trial": ex.trial}

    def terms(polynomial: Poly) -> list[list[object]]:
        return [[str(c), *map(program.variables.index, monomial)] for monomial, c in polynomial.terms.items()]

    return {
        "variables": [[*letter, index] for letter, index in program.variables],
        "minimise": terms(program.objective),
        "subject_to": [[terms(each.left), each.relation, terms(each.right)] for each in program.constraints],
        **{
            name: {"x": as_texts(c.x), "lambda": as_texts(c.lambdas), "mu": as_texts(c.mus)}
            for name, c in candidates.items()
            if c
        },
    }


def solved_from_json(stored: Json) -> Solved:
    variables = tuple((Letter(*letter), index) for *letter, index in stored["variables"])

    def polynomial(terms: list[list[Any]]) -> Poly:
        return Poly({tuple(variables[k] for k in positions): Fraction(c) for c, *positions in terms})

    constraints = (Constraint(polynomial(left), sign, polynomial(right)) for left, sign, right in stored["subject_to"])
    program = Program(variables, polynomial(stored["minimise"]), tuple(constraints))

    def candidate(name: str) -> Candidate[Fraction]:
        return Candidate(program, *(vector_from(stored[name][each]) for each in ("x", "lambda", "mu")))

    proposed, trial = (candidate(name) if name in stored else None for name in ("candidate", "trial"))
    return Solved(candidate("solution"), proposed, trial)
