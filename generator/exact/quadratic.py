"""An exact active-set method for the shape of programme that the SVM dual has.

    minimise ½ βᵀKβ − qᵀβ   subject to   Σβ = 0,   lowᵢ ≤ βᵢ ≤ highᵢ

K is positive semidefinite, and may be singular. The method keeps a basis of variables whose residuals
rᵢ = qᵢ − (Kβ)ᵢ − b are zero, and whose system is regular. It moves the worst other variable until its
residual vanishes or it meets a bound. The basis never outgrows rank K + 1, so systems stay small.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from heapq import nlargest
from operator import mul

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from generator.exact.linear import Rows
from generator.exact.rational import ZERO, denominator
from generator.exact.vectors import Vector, dot, whole

Bounds = Sequence[Fraction | None]  # None: no bound
_SHORTLIST = 40


@dataclass
class Unbounded(Exception):
    """The objective falls for ever along `ray`."""

    ray: Vector


@dataclass(frozen=True)
class Start:
    """A guess. A poor one costs only time."""

    at_bounds: Mapping[int, Fraction]  # they sum to 0
    likely: Sequence[int]  # to lie between their bounds


def minimise(
    column: Callable[[int], Sequence[int]],
    q: Sequence[int],
    low: Bounds,
    high: Bounds,
    on_step: Callable[[], None] = lambda: None,
    start: Start | None = None,
) -> Vector:
    """An optimal vertex β. `column(j)` is column j of K; β = 0 must be feasible."""
    return _ActiveSet(cache(column), q, low, high, on_step).run(start or Start({}, ()))


def feasible_point(
    rows: Rows, right: Sequence[Fraction], low: Vector, high: Bounds, on_step: Callable[[], None] = lambda: None
) -> Vector | None:
    """Some x with rows·x = right and low ≤ x ≤ high, found by minimising the squared error."""
    if any(top is not None and top < bottom for bottom, top in zip(low, high, strict=True)):
        return None
    shifted = [[*map(Fraction, row), value - dot(low, row)] for row, value in zip(rows, right, strict=True)]
    *columns, target = zip(*([int(x) for x in whole(row)] for row in shifted), strict=True)
    columns.append((0,) * len(rows))  # a free variable without cost, which takes up Σβ = 0
    room = [None if top is None else top - bottom for bottom, top in zip(low, high, strict=True)]
    step = minimise(
        lambda j: [sum(map(mul, other, columns[j])) for other in columns],
        [sum(map(mul, other, target)) for other in columns],
        [*(ZERO for _ in low), None],
        [*room, None],
        on_step,
    )
    x = tuple(bottom + change for bottom, change in zip(low, step, strict=False))
    return x if all(dot(x, row) == value for row, value in zip(rows, right, strict=True)) else None


class _ActiveSet:
    def __init__(
        self,
        column: Callable[[int], Sequence[int]],
        q: Sequence[int],
        low: Bounds,
        high: Bounds,
        on_step: Callable[[], None],
    ):
        # In units of 1/scale every bound is an integer, and so is all that lies outside the basis.
        self.scale = denominator(bound for bound in (*low, *high) if bound is not None)
        self.low, self.high = ([None if x is None else int(x * self.scale) for x in xs] for xs in (low, high))
        self.column, self.on_step = column, on_step
        self.fixed = [0] * len(q)  # β outside the basis
        self.rest = [value * self.scale for value in q]  # q − K·fixed
        self.basis = [0]

    def run(self, start: Start) -> Vector:
        if (
            first := next((i for i in (*start.likely, *range(len(self.fixed))) if i not in start.at_bounds), None)
        ) is not None:
            self.basis = [first]
            for i, value in start.at_bounds.items():
                self._fix(i, int(value * self.scale))
        stalled, shortlist = 0, list(start.likely)
        while True:
            beta, tops, bottom = self._vertex()
            # After many steps of length zero, Bland's rule of the least index rules out a cycle.
            is_stuck = stalled > len(self.fixed)
            # All residuals are dear, so the worst of them are kept on a shortlist until it is used up.
            if is_stuck or not (movable := self._movable(shortlist, tops, bottom)):
                movable = self._movable(range(len(self.fixed)), tops, bottom)
                shortlist = sorted({*self.basis, *nlargest(_SHORTLIST, movable, key=lambda j: abs(movable[j]))})
            if not movable:
                values = {i: Fraction(int(x.p), int(x.q)) for i, x in zip(self.basis, beta, strict=True)}
                return tuple(values.get(i, Fraction(x)) / self.scale for i, x in enumerate(self.fixed))
            j = min(movable) if is_stuck else max(movable, key=lambda j: abs(movable[j]))
            stalled = 0 if self._move(j, fmpq(movable[j], bottom), beta) else stalled + 1
            self.on_step()

    def _limit(self, i: int, upward: bool) -> int | None:
        return self.high[i] if upward else self.low[i]

    def _solve(self, right: list[int]) -> fmpq_mat:
        rows = [[*(self.column(i)[k] for k in self.basis), 1] for i in self.basis]
        system = fmpz_mat([*rows, [*(1 for _ in self.basis), 0]])
        return fmpq_mat(system).solve(fmpq_mat([[value] for value in right]))

    def _vertex(self) -> tuple[list[fmpq], list[fmpz], fmpz]:
        """β on the basis; and β with b over a common denominator."""
        solution = self._solve([*(self.rest[i] for i in self.basis), -sum(self.fixed)])
        tops, bottom = solution.numer_denom()
        return solution.entries()[:-1], tops.entries(), bottom

    def _movable(self, among: Sequence[int], tops: list[fmpz], bottom: fmpz) -> dict[int, fmpz]:
        """Those that could move downhill, with their residuals times `bottom`."""
        if not among:
            return {}
        columns = [*map(self.column, self.basis), [1] * len(self.rest), self.rest]
        rows = fmpz_mat([[column[j] for j in among] for column in columns])
        residuals = zip(among, (fmpz_mat([[*(-top for top in tops), bottom]]) * rows).entries(), strict=True)
        return {j: r for j, r in residuals if r and self.fixed[j] != self._limit(j, r > 0)}

    def _fix(self, i: int, value: int) -> None:
        if change := value - self.fixed[i]:
            self.rest = [r - change * k for r, k in zip(self.rest, self.column(i), strict=True)]
            self.fixed[i] = value

    def _move(self, j: int, residual: fmpq, beta: list[fmpq]) -> bool:
        """Move βⱼ downhill, dropping basis variables that meet a bound. True if anything moved."""
        sign = 1 if residual > 0 else -1
        position, slope, column = fmpq(self.fixed[j]), residual * sign, self.column(j)
        while self.basis:
            *direction, shift = self._solve([*(-sign * column[i] for i in self.basis), -sign]).entries()
            pull = sum((d * column[i] for i, d in zip(self.basis, direction, strict=True)), shift)
            curvature = column[j] + sign * pull
            moving = zip([j, *self.basis], [position, *beta], [fmpq(sign), *direction], strict=True)
            stops = [(slope / curvature, -1, 0)] if curvature else []
            for i, value, d in moving:
                if d and (limit := self._limit(i, d > 0)) is not None:
                    stops.append(((limit - value) / d, i, limit))
            if not stops:
                ray = dict(zip([j, *self.basis], [fmpq(sign), *direction], strict=True))
                entries = (ray.get(i, fmpq(0)) for i in range(len(self.fixed)))
                raise Unbounded(tuple(Fraction(int(x.p), int(x.q)) for x in entries))
            step, blocker, limit = min(stops)
            position, slope = position + sign * step, slope - curvature * step
            if blocker == -1:
                break
            self._fix(blocker, limit)
            if blocker == j:
                return True
            beta = [x + step * d for i, x, d in zip(self.basis, beta, direction, strict=True) if i != blocker]
            self.basis.remove(blocker)
        moved = position != self.fixed[j]
        self._fix(j, 0)
        self.basis.append(j)
        return bool(moved)
