"""The exact solution, certified by the KKT conditions."""

from collections.abc import Sequence
from fractions import Fraction

from generator.exact.interval import Span, ends
from generator.exact.linear import echelon
from generator.exact.quadratic import feasible_point, minimise
from generator.exact.rational import ONE, ZERO, denominator
from generator.exact.surd import approximation, as_fraction
from generator.exact.vectors import Matrix, Vector, as_fractions, dot
from generator.families.svm.regression.conditions import Fit, Regression, violations


def solve(problem: Regression) -> Fit:
    """The dual in α and −α*, which is that of an SVM with each point taken twice."""
    points, size, scale = problem.points * 2, problem.size, problem.conventions.scale
    gram = [[scale * dot(x, z) for z in points] for x in points]
    gains = [y - side * problem.epsilon for side in (1, -1) for y in problem.targets]
    unit = denominator([*gains, *(entry for row in gram for entry in row)])
    found = minimise(
        lambda j: [int(entry * unit) for entry in gram[j]],
        [int(gain * unit) for gain in gains],
        [*[ZERO] * size, *[-problem.C] * size],
        [*[problem.C] * size, *[ZERO] * size],
    )
    return certify(problem, tuple(found[i] + found[size + i] for i in range(size)))


def certify(problem: Regression, beta: Vector) -> Fit:
    """Complete an optimal β to a solution, and prove it."""
    fit = Fit(problem, problem.weights(beta), sum(b_interval(problem, beta), ZERO) / 2, beta)
    if broken := violations(fit):
        raise AssertionError(f"the solution fails its own certificate: {broken[0]}")
    return fit


def b_interval(problem: Regression, beta: Vector) -> tuple[Fraction, Fraction]:
    w, epsilon = as_fractions(problem.weights(beta)), problem.epsilon
    rests = [(y - dot(w, x), each) for x, y, each in zip(problem.points, problem.targets, beta, strict=True)]
    low = max(rest - (epsilon if each >= 0 else -epsilon) for rest, each in rests if each < problem.C)
    high = min(rest - (epsilon if each > 0 else -epsilon) for rest, each in rests if each > -problem.C)
    return (low, high) if problem.conventions.sign > 0 else (-high, -low)


def _edge_rows(optimum: Fit) -> Matrix:
    return tuple((*optimum.problem.points[i - 1], ONE) for i in sorted(optimum.on_edge))


def edges_fix_f(optimum: Fit) -> bool:
    """Whether the points on the tube's edges determine w and b by themselves."""
    return bool(optimum.on_edge) and len(echelon(_edge_rows(optimum))) > optimum.problem.dimension


def edges_fix_beta(optimum: Fit) -> bool:
    """Whether stationarity leaves no choice for their multipliers."""
    return not optimum.on_edge or len(echelon(_edge_rows(optimum))) == len(optimum.on_edge)


def optimal_beta_within(optimum: Fit, typed: Sequence[Span | None]) -> Vector | None:
    """Some optimal β in these ranges, if there is one. None leaves an entry open."""
    problem, low, high = optimum.problem, [], []
    for i, (span, beta, side) in enumerate(zip(typed, as_fractions(optimum.beta), optimum.sides, strict=True), 1):
        least, most = sorted((ZERO, side * problem.C)) if i in optimum.on_edge else (beta, beta)
        bottom, top = (least, most) if span is None else map(approximation, ends(span))
        low.append(max(least, bottom))
        high.append(min(most, top))
    rows = [*zip(*problem.points, strict=True), (ONE,) * problem.size]
    return feasible_point(rows, [as_fraction(dot(optimum.beta, row)) for row in rows], tuple(low), high)
