"""The exact solution of an SVM problem, certified by the KKT conditions."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from operator import mul

from generator.errors import InputError
from generator.exact.linear import Rows, echelon, solve_linear
from generator.exact.quadratic import Bounds, Unbounded, feasible_point, minimise
from generator.exact.rational import ONE, ZERO
from generator.exact.vectors import Vector, dot, total
from generator.families.svm.conditions import Candidate, violations
from generator.families.svm.estimate import start_for
from generator.families.svm.problem import Polynomial, Problem

_BY_HAND = 60  # points, up to which the exact method is quick without a guess


@dataclass(frozen=True)
class Solution:
    w: Vector | None  # None with a kernel
    b: Fraction  # the middle of b_interval
    alpha: Vector
    norm_squared: Fraction
    b_interval: tuple[Fraction, Fraction]
    alpha_unique: bool

    @property
    def b_unique(self) -> bool:
        return self.b_interval[0] == self.b_interval[1]


class NotSeparable(InputError):
    """No plane separates the classes.

    The proof: `weights` sum to 1 over each class, and both weighted means are `point`. With a kernel
    they meet in feature space, and `point` is None.
    """

    def __init__(self, point: Vector | None, weights: Vector) -> None:
        super().__init__(point, weights)
        self.point, self.weights = point, weights

    def __str__(self) -> str:
        shown = "in the kernel's feature space"
        if self.point is not None:
            shown = f"at ({', '.join(map(str, self.point))})"
        points = ", ".join(str(i) for i, weight in enumerate(self.weights, 1) if weight)
        return (
            f"the classes are not separable: their convex hulls meet {shown} (see points {points}). "
            "A soft margin (C) or a kernel may help"
        )


def solve(problem: Problem, on_step: Callable[[], None] = lambda: None) -> Solution:
    """Solve the dual in βᵢ = yᵢαᵢ, with the Gram matrix scaled to integers."""
    points, kernel, below = (problem.kernel or Polynomial(1, 0, 1)).in_integers(problem.points)
    factor = int(below / problem.conventions.scale)
    cap = problem.C
    try:
        beta = minimise(
            lambda j: [kernel(x, points[j]) for x in points],
            [y * factor for y in problem.labels],
            [ZERO if y > 0 else cap and -cap for y in problem.labels],
            [cap if y > 0 else ZERO for y in problem.labels],
            on_step,
            start_for(problem) if problem.size > _BY_HAND else None,
        )
    except Unbounded as unbounded:
        raise _proof(problem, problem.signed(unbounded.ray)) from None
    return certify(problem, problem.signed(beta), on_step)


def is_separable(problem: Problem) -> bool:
    try:
        solve(problem)
    except NotSeparable:
        return False
    return True


solve_cached = lru_cache(maxsize=64)(solve)  # for data that comes again, such as an instructor's for every student


def certify(problem: Problem, alpha: Vector, on_step: Callable[[], None] = lambda: None) -> Solution:
    """Complete an optimal vertex α to a solution, and prove it."""
    projections = problem.projections(alpha, problem.points)
    floors: list[Fraction] = []
    ceilings: list[Fraction] = []
    for a, y, value in zip(alpha, problem.labels, projections, strict=True):
        if a != problem.C:  # mᵢ ≥ 1
            (floors if y > 0 else ceilings).append(y - value)
        if a:  # mᵢ ≤ 1
            (ceilings if y > 0 else floors).append(y - value)
    low, high = max(floors), min(ceilings)
    if problem.conventions.sign < 0:
        low, high = -high, -low
    w = None if problem.kernel else problem.weights(alpha)
    optimum = Candidate(problem, w, (low + high) / 2, alpha)
    if broken := violations(optimum):
        raise AssertionError(f"the solution fails its own certificate: {broken[0]}")
    norm_squared = problem.conventions.scale * dot(problem.signed(alpha), projections)
    return Solution(w, optimum.b, alpha, norm_squared, (low, high), _alpha_unique(optimum, on_step))


def optimal_alpha_within(optimum: Candidate[Fraction], low: Vector, high: Bounds) -> Vector | None:
    """Some optimal α with low ≤ α ≤ high, if there is one."""
    active = [i for i, m in enumerate(optimum.margins) if m == 1]
    alpha, cap = list(optimum.alpha), optimum.problem.C
    for i, (a, top) in enumerate(zip(alpha, high, strict=True)):
        if i not in active and (a < low[i] or (top is not None and a > top)):
            return None
    if active:
        rows = _invariants(optimum.problem, active)
        found = feasible_point(
            rows,
            [dot([alpha[i] for i in active], row) for row in rows],
            tuple(max(low[i], ZERO) for i in active),
            [min((x for x in (high[i], cap) if x is not None), default=None) for i in active],
        )
        if found is None:
            return None
        for i, a in zip(active, found, strict=True):
            alpha[i] = a
    return tuple(alpha)


def stationary_on(problem: Problem, active: tuple[int, ...]) -> Candidate[Fraction] | None:
    """What one gets by guessing the active points and solving the equations, whatever the signs."""
    y, scale, sign = problem.labels, problem.conventions.scale, problem.conventions.sign
    rows: Rows = [[*(scale * y[j] * problem.gram[i][j] for j in active), sign] for i in active]
    found = solve_linear([*rows, [*(y[j] for j in active), 0]], [*(y[i] for i in active), 0])
    if found is None:
        return None
    alpha = spread(problem, active, found)
    return Candidate(problem, None if problem.kernel else problem.weights(alpha), found[-1], alpha)


def spread(problem: Problem, positions: tuple[int, ...], values: Vector) -> Vector:
    """One entry per point: `values` at `positions`, 0 elsewhere."""
    known = dict(zip(positions, values, strict=False))
    return tuple(known.get(i, ZERO) for i in range(problem.size))


def _invariants(problem: Problem, active: list[int]) -> Rows:
    """Linear forms in the active αᵢ that fix w and Σαᵢyᵢ."""
    points, y = [problem.points[i] for i in active], [problem.labels[i] for i in active]
    if problem.kernel:
        rows = [[problem.kernel(x, z) for x in points] for z in points]
    else:
        rows = [list(column) for column in zip(*points, strict=True)]
    signed = [list(map(mul, row, y)) for row in rows]
    return echelon([y, *signed])


def _alpha_unique(optimum: Candidate[Fraction], on_step: Callable[[], None]) -> bool:
    """At a vertex, α can change only if some active point leaves its bound."""
    problem, alpha = optimum.problem, optimum.alpha
    active = [i for i, m in enumerate(optimum.margins) if m == 1]
    inward = {i: 1 if alpha[i] == 0 else -1 for i in active if alpha[i] in (0, problem.C)}
    if not inward:
        return True
    free = [i for i in active if i not in inward]
    # With the free points first, the last echelon rows constrain the others alone.
    rows = [row[len(free) :] for row in _invariants(problem, [*free, *inward])[len(free) :]]
    cone = [[entry * sign for entry, sign in zip(row, inward.values(), strict=True)] for row in rows]
    count = len(inward)
    right = [*(ZERO for _ in cone), ONE]
    return not feasible_point([*cone, [ONE] * count], right, (ZERO,) * count, [None] * count, on_step)


def _proof(problem: Problem, ray: Vector) -> NotSeparable:
    weights = tuple(2 * entry / total(ray) for entry in ray)
    positive = [weight if y > 0 else ZERO for weight, y in zip(weights, problem.labels, strict=True)]
    return NotSeparable(None if problem.kernel else problem.weighted_sum(positive), weights)
