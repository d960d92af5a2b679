"""What follows from the points on the edges, and from a student's own answers."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from generator.exact.interval import positive_part
from generator.exact.linear import solve_linear
from generator.exact.rational import ONE, ZERO
from generator.exact.surd import Real
from generator.exact.vectors import Reals, Vector, as_fractions, dot, numbered, times, total
from generator.families.svm.regression.conditions import Fit
from generator.families.svm.regression.family import claimed
from generator.families.svm.regression.solver import edges_fix_f
from generator.part import Round
from generator.values import Own, Points, Value


def _heights(ex: Fit, shift: int = 1) -> dict[int, Fraction]:
    """f at the points on the edges, which lie `shift` times ε off its graph."""
    targets, epsilon = ex.problem.targets, ex.problem.epsilon
    return {i: targets[i - 1] - shift * ex.sides[i - 1] * epsilon for i in sorted(ex.on_edge)}


def slopes(ex: Fit, shift: int) -> list[Vector]:
    heights = _heights(ex, shift)
    found = edges_fix_f(ex) and solve_linear([(*ex.problem.points[i - 1], ONE) for i in heights], [*heights.values()])
    return [found[:-1]] if found and found[:-1] != ex.w else []


def offsets_for(ex: Fit, w: Reals, shift: int = 1) -> list[Real]:
    sign, points = ex.problem.conventions.sign, ex.problem.points
    return [sign * (height - dot(w, points[i - 1])) for i, height in _heights(ex, shift).items()]


def beta_for(ex: Fit, w: Reals, outside: Mapping[int, int], scale: Fraction) -> list[Vector]:
    """±C outside the tube, on the given sides; stationarity gives those on the edges."""
    problem, edge = ex.problem, sorted(ex.on_edge)
    beta = {i: side * problem.C for i, side in outside.items() if i not in edge}
    rows = [*zip(*problem.points, strict=True), (ONE,) * problem.size]
    wanted = zip(rows, (*times(1 / scale, as_fractions(w)), ZERO), strict=True)
    rest = [value - dot([*beta.values()], [row[i - 1] for i in beta]) for row, value in wanted]
    if not (edge and (found := solve_linear([[row[i - 1] for i in edge] for row in rows], rest))):
        return []
    beta |= dict(zip(edge, found, strict=True))
    return [tuple(beta.get(i, ZERO) for i in point_numbers(ex))]


def point_numbers(ex: Fit) -> range:
    return range(1, ex.problem.size + 1)


def sides_of(fit: Fit, points: Points) -> dict[int, int]:
    return {i: fit.sides[i - 1] for i in points}


def b_from_w(ex: Fit, own: Own) -> Iterator[Real]:
    """From any one point on an edge, or as their mean."""
    if offsets := offsets_for(ex, own.vector("w", ex.w)):
        yield from (*offsets, total(offsets) / len(offsets))


def slacks_from_own(ex: Fit, own: Own) -> Iterator[Reals]:
    """The task says which points lie on the edges, so one may well not work theirs out."""
    slacks = tuple(positive_part(abs(r) - ex.problem.epsilon) for r in claimed(ex, own).residuals)
    yield slacks
    yield tuple(ZERO if i in ex.on_edge else xi for i, xi in enumerate(slacks, 1))


def support_from_own(ex: Fit, own: Own) -> Iterator[Points]:
    """With the points that the task puts on the edges, or by one's own tube alone."""
    fit = claimed(ex, own)
    yield ex.on_edge | numbered(fit.xi)
    yield numbered(abs(r) >= ex.problem.epsilon for r in fit.residuals)


def beta_from_own(ex: Fit, own: Own) -> Iterator[Reals]:
    fit = claimed(ex, own)
    for outside in dict.fromkeys((own.get("support", numbered(fit.xi)), numbered(fit.xi))):
        yield from beta_for(ex, fit.w, sides_of(fit, outside), ex.problem.conventions.scale)


def rounded_line(ex: Fit, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    fit = claimed(ex, own)
    w = tuple(map(rounded, fit.w))
    return ({"w": w, "b": rounded(b)} for b in dict.fromkeys((fit.b, *offsets_for(ex, w))))


def rounded_slacks(ex: Fit, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    yield from rounded_line(ex, own, rounded)
    yield {"w": tuple(map(rounded, own.vector("w", ex.w))), "slacks": tuple(map(rounded, claimed(ex, own).xi))}
