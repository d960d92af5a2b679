"""Programs with small whole coefficients, made backwards from a KKT point."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, product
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

    @property
    def is_linear(self) -> bool:
        return not any(self.weights)


def draw(shape: Shape, active: int, rng: Random) -> Solved | None:
    """One attempt, in units of 1/unit; None where a coefficient comes out as a fraction."""
    unit, tight, on_a_line = rng.choice(shape.denominators), active + shape.equalities, shape.dimension == 1
    x = [rng.randint(-_REACH * unit, _REACH * unit) for _ in range(shape.dimension)]
    fitting = _through(tuple(entry % unit for entry in x), unit)
    if gcd(unit, *x) > 1 or not all(x) or len(fitting) < 2 * tight:
        return None
    loose = shape.inequalities - active
    normals = [*rng.choices(fitting, k=tight), *rng.choices(_normals(shape.dimension), k=loose)]
    normals[: shape.equalities] = [max(each, tuple(-entry for entry in each)) for each in normals[: shape.equalities]]
    # On a line the one normal is ±unit, so a multiplier needs the finer unit².
    grain = unit if on_a_line and not shape.is_linear else 1
    weights = [rng.choice(shape.weights) for _ in x]
    pulls = [2 * q * at * grain for q, at in zip(weights, x, strict=True)]
    if _has_parallels(normals) if not on_a_line else len(set(normals)) < len(normals):
        return None
    if not (found := _multipliers(shape, active, normals, pulls, unit * grain, rng)):
        return None
    multipliers, slopes = found
    heights = [sum(map(mul, normal, x)) for normal in normals]
    variables = ((X, 0),) if on_a_line else indexed(X, shape.dimension)
    bounds = [height // unit + (rng.randint(1, 3) if i >= tight else 0) for i, height in enumerate(heights)]
    order = rng.sample(range(shape.equalities, len(normals)), shape.inequalities)
    constraints = [
        *(_inequality(variables, normals[i], bounds[i]) for i in order),
        *(_constraint(variables, normals[j], "=", bounds[j]) for j in range(shape.equalities)),
    ]
    program = Program(variables, _objective(variables, weights, slopes), tuple(constraints))
    exact = [Fraction(each, unit * grain) for each in (*multipliers, *[0] * (len(normals) - tight))]
    point = tuple(Fraction(each, unit) for each in x)
    return Solved(Candidate(program, point, tuple(exact[i] for i in order), tuple(exact[: shape.equalities])))


def _multipliers(
    shape: Shape, active: int, normals: list[Row], pulls: list[int], unit: int, rng: Random
) -> tuple[list[int], list[int]] | None:
    """μ and then λ, with the whole linear coefficients that make the point stationary."""
    columns = list(zip(*normals[: active + shape.equalities], strict=True))
    signs = [*(rng.choice((1, -1)) for _ in range(shape.equalities)), *[1] * active]
    for _ in range(2 * unit):
        multipliers = [
            sign * size for sign, size in zip(signs, rng.choices(range(1, 6 * unit + 1), k=len(signs)), strict=True)
        ]
        slopes = [-pull - sum(map(mul, multipliers, column)) for pull, column in zip(pulls, columns, strict=True)]
        if any(slopes) and not any(slope % unit or abs(slope) > _MOST_LINEAR * unit for slope in slopes):
            return multipliers, [slope // unit for slope in slopes]
    return None


@cache
def _normals(dimension: int) -> list[Row]:
    """The simpler ones several times."""
    if dimension == 1:
        return [(sign * size,) for size in (1, 1, 2, 3, 4, 5, 7) for sign in (1, -1)]
    normals = [normal for normal in product((-2, -1, -1, 0, 1, 1, 2, 3), repeat=dimension) if gcd(*normal) == 1]
    return [*normals, *(tuple(-entry for entry in normal) for normal in normals)]


@cache
def _through(point: Row, unit: int) -> list[Row]:
    """The normals of the constraints through point/unit that have a whole right side."""
    return [normal for normal in _normals(len(point)) if sum(map(mul, normal, point)) % unit == 0]


def _has_parallels(normals: list[Row]) -> bool:
    return any(a == b or a == tuple(-entry for entry in b) for a, b in combinations(normals, 2))


def _objective(variables: tuple[Variable, ...], weights: list[int], slopes: list[int]) -> Poly:
    squares = Poly.of(((each, each), Fraction(weight)) for each, weight in zip(variables, weights, strict=True))
    return squares + linear(variables, map(Fraction, slopes))


def _inequality(variables: tuple[Variable, ...], normal: Row, bound: int) -> Constraint:
    """It starts with a positive coefficient, so about half are written with ≥."""
    if next(entry for entry in normal if entry) > 0:
        return _constraint(variables, normal, "<=", bound)
    return _constraint(variables, tuple(-entry for entry in normal), ">=", -bound)


def _constraint(variables: tuple[Variable, ...], normal: Row, relation: Relation, bound: int) -> Constraint:
    return Constraint(linear(variables, map(Fraction, normal)), relation, lift(bound))
