"""A program with its optimum, and how that stands in issued.json."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from generator.exact.polynomial import Letter, Poly
from generator.exact.vectors import Vector, numbered
from generator.families.program.conditions import Candidate, violations
from generator.families.program.problem import Constraint, Program
from generator.stored import as_texts, vector_from
from generator.values import Json, Points


@dataclass(frozen=True)
class Solved:
    optimum: Candidate[Fraction]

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


def solved_to_json(ex: Solved) -> Json:
    """A polynomial is a list of terms: a coefficient, and then the positions of its variables."""
    program, optimum = ex.program, ex.optimum

    def terms(polynomial: Poly) -> list[list[object]]:
        return [[str(c), *map(program.variables.index, monomial)] for monomial, c in polynomial.terms.items()]

    return {
        "variables": [[*letter, index] for letter, index in program.variables],
        "minimise": terms(program.objective),
        "subject_to": [[terms(each.left), each.relation, terms(each.right)] for each in program.constraints],
        "solution": {"x": as_texts(optimum.x), "lambda": as_texts(optimum.lambdas), "mu": as_texts(optimum.mus)},
    }


def solved_from_json(stored: Json) -> Solved:
    variables = tuple((Letter(*letter), index) for *letter, index in stored["variables"])

    def polynomial(terms: list[list[Any]]) -> Poly:
        return Poly({tuple(variables[k] for k in positions): Fraction(c) for c, *positions in terms})

    constraints = (Constraint(polynomial(left), sign, polynomial(right)) for left, sign, right in stored["subject_to"])
    program = Program(variables, polynomial(stored["minimise"]), tuple(constraints))
    return Solved(Candidate(program, *(vector_from(stored["solution"][name]) for name in ("x", "lambda", "mu"))))
