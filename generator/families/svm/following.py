"""How α, w, b and the width follow from a student's own answers, exact or rounded."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from generator.exact.linear import solve_linear, solved_by_hand
from generator.exact.rational import ZERO
from generator.exact.surd import Real, sqrt
from generator.exact.vectors import Matrix, Reals, Vector, as_fractions, dot, times, total
from generator.families.svm.conditions import Candidate
from generator.families.svm.instance import Solved, own_alpha
from generator.families.svm.mistakes import alpha, plane
from generator.families.svm.problem import Problem
from generator.families.svm.solver import spread, stationary_on
from generator.part import Round
from generator.values import Own, Points, Value


def claimed(ex: Solved, own: Own) -> Candidate[Real]:
    """The student's own numbers, with optimal ones where they gave none."""
    w = None if ex.problem.kernel else own.vector("w", ex.w)
    slacks = own.vector("slacks", ()) or None
    return Candidate(ex.problem, w, own.number("b", ex.solution.b), own_alpha(ex, own), slacks)


def rounded_inputs(ex: Solved, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    """α, w and b as a student with a calculator has them: each rounded, or worked out from a rounded α."""
    alpha, b = tuple(map(rounded, own_alpha(ex, own))), own.number("b", ex.solution.b)
    known: dict[str, Value] = {"alpha": alpha}
    if "missing_alpha" in own and ex.hidden is not None:
        known["missing_alpha"] = alpha[ex.hidden]
    planes: list[dict[str, Value]] = [{}]
    if not ex.problem.kernel:
        planes = [{"w": w} for w in _rounded_weights(ex, own, rounded)]
    return (known | each | {"b": offset} for offset in dict.fromkeys((rounded(b), b)) for each in planes)


def _rounded_weights(ex: Solved, own: Own, rounded: Round) -> list[Vector]:
    from_alpha = ex.problem.weights(tuple(map(rounded, own_alpha(ex, own))))
    ways = tuple(map(rounded, own.vector("w", ex.w))), from_alpha, tuple(map(rounded, from_alpha))
    return list(dict.fromkeys(ways))


def rounded_norms(ex: Solved, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    yield from rounded_inputs(ex, own, rounded)
    norms = (
        own.number("norm_w_squared", ex.solution.norm_squared),
        *(dot(w, w) for w in _rounded_weights(ex, own, rounded)),
    )
    for norm in (norm for norm in norms if norm > 0):
        yield from ({"norm_w_squared": each} for each in (rounded(norm), rounded(sqrt(norm)) ** 2))


def alpha_from_active_points(ex: Solved, own: Own) -> Iterator[Reals]:
    points, w = own.get("margin_points", ex.on_margin), as_fractions(own.vector("w", ex.w))
    positions = tuple(sorted(i - 1 for i in points))
    # With the right w, it is the check of the other equations that shows a guess of the points to be wrong.
    equations = alpha.stationarity(ex, w, positions)
    found = solved_by_hand(*equations) if w != ex.w else list(filter(None, [solve_linear(*equations)]))
    if w != ex.w and sorted(ex.problem.labels[i] for i in positions) == [-1, 1]:
        found.append((dot(w, w) / (2 * ex.problem.conventions.scale),) * 2)  # from Σαᵢ = ‖w‖²
    alphas = [spread(ex.problem, positions, each) for each in found]
    if len(positions) == ex.problem.dimension + 2:  # one unknown too many, so any one may be taken as 0
        fewer = combinations(positions, len(positions) - 1)
        alphas += filter(None, (alpha.stationary_alpha(ex, w, each) for each in fewer))
    # After a guess of the points, a negative value is a second slip: it shows that the guess was wrong.
    return (each for each in dict.fromkeys(alphas) if min(each) >= 0 or points == ex.on_margin)


def w_from_active_points(problem: Problem, points: Points) -> Iterator[Vector]:
    guess = stationary_on(problem, tuple(sorted(i - 1 for i in points)))
    if guess and guess.w and any(guess.w):
        yield tuple(guess.w)


def w_from_alpha(ex: Solved, own: Own) -> Iterator[Reals]:
    yield ex.problem.weights(own_alpha(ex, own))


def b_from_projections(ex: Solved, own: Own, projections: Sequence[Real]) -> Iterator[Real]:
    """b from any one support vector, or as a mean over them."""
    offsets, none = plane.offsets_for(ex, projections), Points()
    right = ex.on_margin if ex.problem.C is None else ex.free
    usable = own.get("margin_points", none) or own.get("free", none) or right
    yield from (offsets[s - 1] for s in sorted(usable | ex.free))
    for group in (usable, ex.free):
        if group:
            yield total([offsets[s - 1] for s in group]) / len(group)
    positive, negative = ([offsets[s - 1] for s in ex.free if ex.problem.labels[s - 1] == y] for y in (1, -1))
    yield from ((p + n) / 2 for p in positive for n in negative)
    if ex.problem.C is None:  # midway between the foremost points of the classes
        pairs = list(zip(projections, ex.problem.labels, strict=True))
        ends = min(p for p, y in pairs if y > 0), max(p for p, y in pairs if y < 0)
        yield -ex.problem.conventions.sign * total(ends) / 2


def b_from_w(ex: Solved, own: Own) -> Iterator[Real]:
    return b_from_normal(ex, own, own.vector("w", ex.w), ex.problem.points)


def b_from_normal(ex: Solved, own: Own, w: Reals, points: Matrix) -> Iterator[Real]:
    """From the points or, where w is a multiple of the optimal one, as that multiple of b."""
    yield from b_from_projections(ex, own, [dot(w, x) for x in points])
    if plane.is_rescaled(ex, w) or plane.is_rescaled(ex, times(-1, w)):
        yield ex.solution.b * dot(w, ex.w) / ex.solution.norm_squared


def width_from_own(ex: Solved, own: Own) -> Iterator[Real]:
    w, alpha = own.vector("w", ()), own.vector("alpha", ()) if ex.problem.C is None else ()
    norms = own.number("norm_w_squared", ZERO), dot(w, w), ex.problem.conventions.scale * total(alpha)
    return (plane.width_of(ex, norm) for norm in norms if norm > 0)


def primal_value_from_own(ex: Solved, own: Own) -> Iterator[Real]:
    for w in (own.vector("w", ex.w), *w_from_alpha(ex, own)):
        yield ex.problem.conventions.objective * dot(w, w)
    if "dual_value" in own:  # by strong duality
        yield own.number("dual_value", ZERO)
    if "alpha" in own:
        yield total(own_alpha(ex, own)) / 2
    if (width := own.number("width", ZERO)) > 0:  # with the ‖w‖² that it implies
        yield ex.problem.conventions.objective * ex.problem.conventions.span**2 / (width * width)
