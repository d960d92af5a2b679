"""Statements that can be true or false in the same words. Each function draws the particulars of one.

It gives None where they would take more than a glance to decide. All are decided by w*, b* and the α* that is shown,
and stay right where other multipliers are optimal too.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import TypeAlias

from generator.exact.rational import HALF
from generator.families.svm.concepts.questions import Statement, optimal_value
from generator.families.svm.instance import Solved

Drawing: TypeAlias = Callable[[Solved, Random], Statement | None]
_TRIES = 40


def _any_point(ex: Solved, rng: Random) -> int:
    return rng.randint(1, ex.problem.size)


def _telling_point(ex: Solved, rng: Random) -> int:
    """Mostly one on the margin with αᵢ = 0, or outside the strip: the table shows the same αᵢ for both."""
    idle = sorted(ex.on_margin - ex.support)
    return rng.choice(idle) if idle and rng.random() < 0.2 else _any_point(ex, rng)


def _pair(ex: Solved, rng: Random) -> tuple[int, ...]:
    return tuple(sorted(rng.sample(range(1, ex.problem.size + 1), 2)))


def _near_the_optimum(ex: Solved, rng: Random) -> Fraction:
    value = optimal_value(ex)
    return value + rng.choice((-1, 0, 1)) * Fraction(1, value.denominator * (1 if value.numerator > 1 else 2))


def min_max(ex: Solved, rng: Random) -> Statement:
    """Some plane has L ≤ c for all α ≥ 0."""
    c = _near_the_optimum(ex, rng)
    return Statement(name="min-max", holds=c >= optimal_value(ex), numbers=(c,))


def max_min(ex: Solved, rng: Random) -> Statement:
    """Some α ≥ 0 has L ≥ c for all planes."""
    c = _near_the_optimum(ex, rng)
    return Statement(name="max-min", holds=c <= optimal_value(ex), numbers=(c,))


def bounded_below(ex: Solved, rng: Random) -> Statement:
    """L has a minimum over the planes if two multipliers are 1 and the others 0."""
    i, j = pair = _pair(ex, rng)
    return Statement(name="bounded-below", holds=ex.problem.labels[i - 1] != ex.problem.labels[j - 1], points=pair)


def slater_point(ex: Solved, rng: Random) -> Statement | None:
    """(t·w*, t·b* + s) is strictly feasible. Both classes have a point on the margin, so its least mᵢ is t − |s|."""
    t = rng.randint(3, 6)
    s = rng.choice((1, -1)) * (t - rng.choice((0, 1, 1, 2, 3)))
    return Statement(name="slater-point", holds=t - abs(s) > 1, numbers=(Fraction(t), Fraction(s))) if s else None


def slater_midpoint(ex: Solved, rng: Random) -> Statement | None:
    """Slater's condition holds if the midpoint of two points is added with the label y."""
    pair, y = _pair(ex, rng), rng.choice((1, -1))
    margin = y * HALF * sum(ex.optimum.f(ex.problem.points[i - 1] for i in pair))
    is_enclosed = all(ex.problem.labels[i - 1] == -y for i in pair)
    if not (is_enclosed or margin >= 0):
        return None
    return Statement(name="slater-midpoint", holds=not is_enclosed, points=pair, numbers=(Fraction(y), margin))


def on_margin(ex: Solved, rng: Random) -> Statement:
    i = _telling_point(ex, rng)
    return Statement(name="on-margin", holds=i in ex.on_margin, points=(i,))


def forced_zero(ex: Solved, rng: Random) -> Statement:
    """Complementary slackness by itself forces αᵢ = 0."""
    i = _telling_point(ex, rng)
    return Statement(name="forced-zero", holds=i not in ex.on_margin, points=(i,))


def deletion(ex: Solved, rng: Random) -> Statement | None:
    """The plane stays optimal without a point. Where α is not unique, that may be so though αᵢ* > 0."""
    i = _telling_point(ex, rng)
    if i in ex.support and not ex.solution.alpha_unique:
        return None
    return Statement(name="deletion", holds=i not in ex.support, points=(i,))


def addition(ex: Solved, rng: Random) -> Statement | None:
    """A further point gets the multiplier 0. It is classified rightly, so its side alone tells nothing."""
    z = tuple(x + rng.randint(-2, 2) for x in ex.problem.points[rng.choice(sorted(ex.on_margin)) - 1])
    (f,) = ex.optimum.f([z])
    if z in ex.problem.points or not f:
        return None
    return Statement(name="addition", holds=abs(f) >= 1, numbers=(f / abs(f), abs(f), *z))


def zeros(ex: Solved, rng: Random) -> Statement:
    """With n further points outside the strip, each optimal α has at least k zeros."""
    n, holds = rng.randint(20, 90), rng.random() < 0.5
    k = n + ex.problem.size - (len(ex.on_margin) + rng.randint(0, 1) if holds else len(ex.support) - 1)
    return Statement(name="zeros", holds=holds, numbers=(Fraction(n), Fraction(k)))


DUALITY: Sequence[Drawing] = (min_max, max_min, bounded_below, slater_point, slater_midpoint)
SPARSITY: Sequence[Drawing] = (on_margin, forced_zero, deletion, addition, zeros)


def group(ex: Solved, drawings: Sequence[Drawing], rng: Random) -> tuple[Statement, ...] | None:
    """A coin decides whether each is to hold, so no set of letters is likelier than another. Some hold, some do not."""
    coins = rng.randrange(1, 2 ** len(drawings) - 1)
    found: list[Statement] = []
    for position, drawing in enumerate(rng.sample(drawings, len(drawings))):
        if not (statement := _drawn(ex, drawing, bool(coins >> position & 1), rng)):
            return None
        found.append(statement)
    return tuple(found) if len({statement.holds for statement in found}) == 2 else None


def _drawn(ex: Solved, drawing: Drawing, holds: bool, rng: Random) -> Statement | None:
    """An instructor's data may allow only the other truth value."""
    last = None
    for _ in range(_TRIES):
        last = drawing(ex, rng) or last
        if last and last.holds == holds:
            break
    return last
