"""The Lagrangian, the dual and the decision function as polynomials."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from generator.exact.linear import solve_linear
from generator.exact.polynomial import Poly, indexed, linear, unknown, weighted
from generator.exact.rational import ONE
from generator.exact.vectors import Matrix, Vector, times
from generator.families.svm.letters import COORDINATES, MULTIPLIER, OFFSET, WEIGHT
from generator.families.svm.problem import Problem
from generator.families.svm.solver import spread


def signed_gram(problem: Problem, gram: Matrix | None = None) -> Matrix:
    """yᵢyⱼ⟨xᵢ, xⱼ⟩"""
    rows = zip(gram or problem.gram, problem.labels, strict=True)
    return tuple(problem.signed(times(y, row)) for row, y in rows)


def balance(problem: Problem) -> Poly:
    """Σαᵢyᵢ"""
    return linear_in_alpha(problem.signed([ONE] * problem.size))


def linear_in_alpha(coefficients: Sequence[Fraction]) -> Poly:
    return linear(indexed(MULTIPLIER, len(coefficients)), coefficients)


def stationarity_in_w(problem: Problem) -> tuple[Poly, ...]:
    """w − Σαᵢyᵢxᵢ, component by component."""
    factor = problem.conventions.scale
    return tuple(unknown(WEIGHT, k) - linear_in_alpha(row) * factor for k, row in enumerate(problem.signed_columns, 1))


def margin_polynomials(problem: Problem) -> tuple[Poly, ...]:
    """yᵢf(xᵢ) in the unknowns w and b."""
    plane, sign = (*indexed(WEIGHT, problem.dimension), OFFSET), Fraction(problem.conventions.sign)
    return tuple(linear(plane, times(y, (*x, sign))) for x, y in zip(problem.points, problem.labels, strict=True))


def objective(problem: Problem) -> Poly:
    return Poly.of(((w, w), problem.conventions.objective) for w in indexed(WEIGHT, problem.dimension))


def lagrangian(problem: Problem) -> Poly:
    multipliers = (unknown(*alpha) for alpha in indexed(MULTIPLIER, problem.size))
    return objective(problem) - weighted(multipliers, (m - 1 for m in margin_polynomials(problem)))


def dual_objective(matrix: Matrix, factor: Fraction, cross: Fraction = ONE) -> Poly:
    """Σαᵢ − factor·ΣΣαᵢαⱼMᵢⱼ, with the terms i ≠ j weighted by `cross`."""
    quadratic = Poly.of(
        (((MULTIPLIER, min(i, j)), (MULTIPLIER, max(i, j))), factor * entry * (1 if i == j else cross))
        for i, row in enumerate(matrix, 1)
        for j, entry in enumerate(row, 1)
    )
    return linear_in_alpha([ONE] * len(matrix)) - quadratic


def dual(problem: Problem, matrix: Matrix | None = None) -> Poly:
    """W(α), from the matrix yᵢyⱼ⟨xᵢ, xⱼ⟩."""
    return dual_objective(matrix or signed_gram(problem), problem.conventions.scale / 2)


def value_at(polynomial: Poly, alpha: Sequence[Fraction]) -> Fraction:
    return polynomial.at(indexed(MULTIPLIER, len(alpha)), alpha)


def stationary_points(problem: Problem, dual_function: Poly, constraint: Poly) -> Iterator[Vector]:
    """The KKT points of a student's own dual. It may not be concave, so every support is tried."""
    variables = indexed(MULTIPLIER, problem.size)
    for count in range(2, problem.size + 1):
        for support in combinations(range(problem.size), count):
            found = stationary_on(problem, dual_function, constraint, support)
            if found and min(found[0][i] for i in support) > 0:
                alpha, multiplier = found
                lagrangian = dual_function + constraint * multiplier
                if all(value_at(lagrangian.derivative(v), alpha) <= 0 for v in variables):
                    yield alpha


def stationary_on(
    problem: Problem, dual_function: Poly, constraint: Poly, support: tuple[int, ...]
) -> tuple[Vector, Fraction] | None:
    """The stationary α that is 0 outside these positions, and the multiplier of the constraint."""
    variables = [(MULTIPLIER, i + 1) for i in support]
    gradient = [dual_function.derivative(v) for v in variables]
    normal = [constraint.coefficient(v) for v in variables]
    rows = [[*(g.coefficient(v) for v in variables), n] for g, n in zip(gradient, normal, strict=True)]
    found = solve_linear([*rows, [*normal, 0]], [*(-g.coefficient() for g in gradient), -constraint.coefficient()])
    return (spread(problem, support, found), found[-1]) if found else None


def kernel_sections(problem: Problem) -> list[Poly]:
    """K(xᵢ, x) for each point, as polynomials in the coordinates of x."""
    products = [linear(COORDINATES[: problem.dimension], point) for point in problem.points]
    kernel = problem.kernel
    return [(each * kernel.gamma + kernel.coef0) ** kernel.degree for each in products] if kernel else products


def decision_terms(problem: Problem) -> Poly:
    """A polynomial with every term up to the kernel's degree."""
    coordinates = linear(COORDINATES[: problem.dimension], [ONE] * problem.dimension)
    return (coordinates + 1) ** (problem.kernel.degree if problem.kernel else 1)


def decision_function(problem: Problem, alpha: Vector, b: Fraction) -> Poly:
    expansion = weighted(problem.signed(alpha), kernel_sections(problem))
    return expansion * problem.conventions.scale + problem.conventions.sign * b
