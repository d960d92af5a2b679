"""Programs with small whole coefficients, made backwards from a KKT point."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import gcd
from operator import mul
from random import Random

from generator.exact.polynomial import Poly, Variable, indexed, lift, linear
from generator.families.program.conditions import Candidate
from generator.families.program.instance import Solved
from generator.families.program.problem import Constraint, Program, Relation, X

Row = tuple[int, ...]
_REACH = 4  # of the optimum's coordinates
_MOST_LINEAR = 16  # the size of a linear coefficient of the objective


@dataclass(frozen=True)
class Shape:
    """What all students' programs have in common."""

    dimension: int
    inequalities: int
    active: tuple[int, ...]  # how many of them may be
    denominators: tuple[int, ...]  # of the point and the multipliers
    equalities: int = 0
    weights: tuple[int, ...] = (1,)  # of the squares


def draw(shape: Shape, active: int, rng: Random) -> Solved | None:
    """One attempt, in units of 1/unit; None where a coefficient comes out as a fraction."""
    unit, tight = rng.choice(shape.denominators), active + shape.equalities
    x = [rng.randint(-_REACH * unit, _REACH * unit) for _ in range(shape.dimension)]
    normals = [_normal(shape, rng) for _ in range(shape.inequalities + shape.equalities)]
    heights = [sum(map(mul, normal, x)) for normal in normals]
    if gcd(unit, *x) > 1 or not all(x) or any(height % unit for height in heights[:tight]):
        return None
    weights = [rng.choice(shape.weights) for _ in x]
    signs = [*(rng.choice((1, -1)) for _ in range(shape.equalities)), *[1] * active]
    multipliers = [sign * rng.randint(1, 6 * unit) for sign in signs]
    columns = zip(*normals[:tight], strict=True)
    slopes = [-2 * q * at - sum(map(mul, multipliers, c)) for q, at, c in zip(weights, x, columns, strict=True)]
    if any(slope % unit or abs(slope) > _MOST_LINEAR * unit for slope in slopes) or _has_parallels(normals):
        return None
    variables = indexed(X, shape.dimension)
    bounds = [height // unit + (rng.randint(1, 3) if i >= tight else 0) for i, height in enumerate(heights)]
    order = rng.sample(range(shape.equalities, len(normals)), shape.inequalities)
    constraints = [
        *(_inequality(variables, normals[i], bounds[i]) for i in order),
        *(_constraint(variables, normals[j], "=", bounds[j]) for j in range(shape.equalities)),
    ]
    program = Program(
        variables, _objective(variables, weights, [slope // unit for slope in slopes]), tuple(constraints)
    )
    exact = [Fraction(each, unit) for each in (*multipliers, *[0] * (len(normals) - tight))]
    point = tuple(Fraction(each, unit) for each in x)
    return Solved(Candidate(program, point, tuple(exact[i] for i in order), tuple(exact[: shape.equalities])))


def _normal(shape: Shape, rng: Random) -> Row:
    while True:
        normal = tuple(rng.choice((-2, -1, -1, 0, 1, 1, 2, 3)) for _ in range(shape.dimension))
        if gcd(*normal) == 1:
            return tuple(entry * sign for sign in [rng.choice((1, -1))] for entry in normal)


def _has_parallels(normals: list[Row]) -> bool:
    return any(a == b or a == tuple(-entry for entry in b) for a, b in combinations(normals, 2))


def _objective(variables: tuple[Variable, ...], weights: list[int], slopes: list[int]) -> Poly:
    squares = Poly({(each, each): Fraction(weight) for each, weight in zip(variables, weights, strict=True)})
    return squares + linear(variables, map(Fraction, slopes))


def _inequality(variables: tuple[Variable, ...], normal: Row, bound: int) -> Constraint:
    """It starts with a positive coefficient, so about half are written with ≥."""
    if next(entry for entry in normal if entry) > 0:
        return _constraint(variables, normal, "<=", bound)
    return _constraint(variables, tuple(-entry for entry in normal), ">=", -bound)


def _constraint(variables: tuple[Variable, ...], normal: Row, relation: Relation, bound: int) -> Constraint:
    return Constraint(linear(variables, map(Fraction, normal)), relation, lift(bound))
