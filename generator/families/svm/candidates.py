"""Ways to a plausible candidate. Each is a slip that a person solving the problem might make."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from random import Random

from generator.exact.linear import solve_linear
from generator.exact.rational import HALF, ONE, ZERO, denominator
from generator.exact.vectors import numbered, replaced, times
from generator.families.svm.conditions import DUAL, IN_B, IN_W, PRIMAL, SLACKNESS, Candidate
from generator.families.svm.instance import Solved
from generator.families.svm.solver import spread, stationary_on

Move = Callable[[Solved, Random], Iterator[Candidate[Fraction]]]
_FACTORS = (Fraction(2), HALF, Fraction(3, 2), Fraction(3), Fraction(2, 3))


def _optimal(ex: Solved, rng: Random) -> Iterator[Candidate[Fraction]]:
    yield ex.optimum


def _alpha_scaled(ex: Solved, rng: Random) -> Iterator[Candidate[Fraction]]:
    return (replace(ex.optimum, alpha=times(k, ex.alpha)) for k in rng.sample(_FACTORS, len(_FACTORS)))


def _all_scaled(ex: Solved, rng: Random) -> Iterator[Candidate[Fraction]]:
    for k in rng.sample(_FACTORS, len(_FACTORS)):
        yield Candidate(ex.problem, times(k, ex.w), k * ex.solution.b, times(k, ex.alpha))


def _b_shifted(ex: Solved, rng: Random) -> Iterator[Candidate[Fraction]]:
    step = Fraction(rng.choice((1, -1)), max(2, denominator(ex.w)))
    yield replace(ex.optimum, b=ex.solution.b + step)


def _weight_moved(ex: Solved, rng: Random, source: int, balanced: bool) -> Iterator[Candidate[Fraction]]:
    """Change one αᵢ and make up for it at other points on the margin, so that w stays."""
    problem = ex.problem
    others = tuple(i - 1 for i in sorted(ex.on_margin) if i - 1 != source)
    rows = problem.stationarity_rows(balanced)
    if found := solve_linear([[row[i] for i in others] for row in rows], [-row[source] for row in rows]):
        direction = replaced(spread(problem, others, found), source, ONE)
        unit = Fraction(denominator(direction), denominator(ex.alpha))
        steps = [-ex.alpha[source], *(k * unit for k in (1, -1, HALF, 2))]
        for step in rng.sample(steps, len(steps)):
            yield replace(ex.optimum, alpha=tuple(a + step * d for a, d in zip(ex.alpha, direction, strict=True)))


def _unbalanced(ex: Solved, rng: Random) -> Iterator[Candidate[Fraction]]:
    return _weight_moved(ex, rng, rng.choice(sorted(ex.on_margin)) - 1, balanced=False)


def _outer_weight(balanced: bool) -> Move:
    def move(ex: Solved, rng: Random) -> Iterator[Candidate[Fraction]]:
        outer = [i for i in range(ex.problem.size) if i + 1 not in ex.on_margin]
        for source in rng.sample(outer, len(outer)):
            yield from _weight_moved(ex, rng, source, balanced)

    return move


def _one_alpha_off(move: Move) -> Move:
    """After the other move, one αᵢ that is not 0 is miscalculated, too."""

    def both(ex: Solved, rng: Random) -> Iterator[Candidate[Fraction]]:
        for c in move(ex, rng):
            i = rng.choice(sorted(numbered(c.alpha))) - 1
            unit = Fraction(1, denominator(c.alpha))
            values = [-c.alpha[i], ZERO, 2 * c.alpha[i], *(c.alpha[i] + k * unit for k in (1, -1, 2, -2, 3))]
            yield from (replace(c, alpha=replaced(c.alpha, i, a)) for a in rng.sample(values, len(values)))

    return both


def _outer_alpha(ex: Solved, rng: Random) -> Iterator[Candidate[Fraction]]:
    for i in (i for i in range(ex.problem.size) if i + 1 not in ex.on_margin):
        yield replace(ex.optimum, alpha=replaced(ex.alpha, i, Fraction(rng.randint(1, 3), denominator(ex.alpha))))


def _wrong_points(ex: Solved, rng: Random) -> Iterator[Candidate[Fraction]]:
    size, labels = ex.problem.size, ex.problem.labels
    guesses = list(combinations(range(size), min(size, len(ex.support), ex.problem.dimension + 1)))
    guesses += combinations(sorted(i - 1 for i in ex.support), len(ex.support) - 1)
    plausible = [g for g in guesses if len({labels[i] for i in g}) == 2 and len({i + 1 for i in g} - ex.support) < 2]
    for guess in rng.sample(plausible, min(8, len(plausible))):
        if candidate := stationary_on(ex.problem, guess):
            yield candidate


def _wrong_points_and_scale(ex: Solved, rng: Random) -> Iterator[Candidate[Fraction]]:
    return (replace(c, alpha=times(rng.choice(_FACTORS), c.alpha)) for c in _wrong_points(ex, rng))


# Each verdict with the move that leads to it. Each stationarity fails in over half, or copying w and 0 would pay.
PLANS: tuple[tuple[set[str], Move], ...] = (
    *[(set[str](), _optimal)] * 2,
    *[({IN_W}, _alpha_scaled)] * 2,
    *[({IN_B}, _unbalanced)] * 2,
    *[({PRIMAL}, _wrong_points)] * 2,
    *[({DUAL}, _wrong_points)] * 2,
    ({SLACKNESS}, _outer_weight(balanced=True)),
    ({SLACKNESS}, _all_scaled),
    ({PRIMAL, SLACKNESS}, _b_shifted),
    ({IN_B, SLACKNESS}, _outer_weight(balanced=False)),
    ({IN_W, PRIMAL}, _wrong_points_and_scale),
    *[({IN_W, IN_B}, _one_alpha_off(_optimal))] * 3,
    *[({IN_W, IN_B, DUAL}, _one_alpha_off(_optimal))] * 3,
    *[({IN_W, IN_B, PRIMAL}, _one_alpha_off(_wrong_points))] * 2,
    *[({IN_W, IN_B, SLACKNESS}, _outer_alpha)] * 3,
    *[({IN_W, IN_B, PRIMAL, SLACKNESS}, _one_alpha_off(_b_shifted))] * 2,
)
