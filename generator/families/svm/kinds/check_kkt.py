"""Check a plausible candidate against the five conditions."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from random import Random

from generator.exact.linear import solve_linear
from generator.exact.vectors import HALF, Vector, denominator, dot, numbered, replaced, times, total
from generator.exercise import Exercise, Form, Kind, Mistake, Own, Part, Round, Value, levels, mistake
from generator.families.svm.conditions import (
    DUAL,
    HARD_MARGIN,
    IN_B,
    IN_W,
    PRIMAL,
    SLACKNESS,
    Candidate,
    holds,
    violations,
)
from generator.families.svm.mistakes import QUARTER
from generator.families.svm.sampler import Shape
from generator.families.svm.solver import spread, stationary_on

Move = Callable[[Exercise, Random], Iterator[Candidate]]
_FACTORS = (Fraction(2), HALF, Fraction(3, 2), Fraction(3), Fraction(2, 3))


def given(ex: Exercise) -> Candidate:
    assert ex.candidate is not None
    return ex.candidate


def broken(ex: Exercise) -> frozenset[str]:
    return frozenset(name for name in HARD_MARGIN if not holds(given(ex), name))


# Ways to a candidate. Each is a slip that a person solving the problem might make.


def _optimal(ex: Exercise, rng: Random) -> Iterator[Candidate]:
    yield ex.optimum


def _alpha_scaled(ex: Exercise, rng: Random) -> Iterator[Candidate]:
    return (replace(ex.optimum, alpha=times(k, ex.alpha)) for k in rng.sample(_FACTORS, len(_FACTORS)))


def _all_scaled(ex: Exercise, rng: Random) -> Iterator[Candidate]:
    for k in rng.sample(_FACTORS, len(_FACTORS)):
        yield Candidate(ex.problem, times(k, ex.w), k * ex.solution.b, times(k, ex.alpha))


def _b_shifted(ex: Exercise, rng: Random) -> Iterator[Candidate]:
    step = Fraction(rng.choice((1, -1)), max(2, denominator(ex.w)))
    yield replace(ex.optimum, b=ex.solution.b + step)


def _weight_moved(ex: Exercise, rng: Random, source: int, balanced: bool) -> Iterator[Candidate]:
    """Change one αᵢ and make up for it at other points on the margin, so that w stays."""
    problem = ex.problem
    others = tuple(i - 1 for i in sorted(ex.on_margin) if i - 1 != source)
    rows = problem.stationarity_rows(balanced)
    if found := solve_linear([[row[i] for i in others] for row in rows], [-row[source] for row in rows]):
        direction = replaced(spread(problem, others, found), source, 1)
        unit = Fraction(denominator(direction), denominator(ex.alpha))
        steps = [-ex.alpha[source], *(k * unit for k in (1, -1, HALF, 2))]
        for step in rng.sample(steps, len(steps)):
            yield replace(ex.optimum, alpha=tuple(a + step * d for a, d in zip(ex.alpha, direction, strict=True)))


def _unbalanced(ex: Exercise, rng: Random) -> Iterator[Candidate]:
    return _weight_moved(ex, rng, rng.choice(sorted(ex.on_margin)) - 1, balanced=False)


def _outer_weight(balanced: bool) -> Move:
    def move(ex: Exercise, rng: Random) -> Iterator[Candidate]:
        outer = [i for i in range(ex.problem.size) if i + 1 not in ex.on_margin]
        for source in rng.sample(outer, len(outer)):
            yield from _weight_moved(ex, rng, source, balanced)

    return move


def _one_alpha_off(move: Move) -> Move:
    """After the other move, one αᵢ that is not 0 is miscalculated, too."""

    def both(ex: Exercise, rng: Random) -> Iterator[Candidate]:
        for c in move(ex, rng):
            i = rng.choice(sorted(numbered(c.alpha))) - 1
            unit = Fraction(1, denominator(c.alpha))
            values = [-c.alpha[i], 0 * unit, 2 * c.alpha[i], *(c.alpha[i] + k * unit for k in (1, -1, 2, -2, 3))]
            yield from (replace(c, alpha=replaced(c.alpha, i, a)) for a in rng.sample(values, len(values)))

    return both


def _outer_alpha(ex: Exercise, rng: Random) -> Iterator[Candidate]:
    for i in (i for i in range(ex.problem.size) if i + 1 not in ex.on_margin):
        yield replace(ex.optimum, alpha=replaced(ex.alpha, i, Fraction(rng.randint(1, 3), denominator(ex.alpha))))


def _wrong_points(ex: Exercise, rng: Random) -> Iterator[Candidate]:
    size, labels = ex.problem.size, ex.problem.labels
    guesses = list(combinations(range(size), min(size, len(ex.support), ex.problem.dimension + 1)))
    guesses += combinations(sorted(i - 1 for i in ex.support), len(ex.support) - 1)
    plausible = [g for g in guesses if len({labels[i] for i in g}) == 2 and len({i + 1 for i in g} - ex.support) < 2]
    for guess in rng.sample(plausible, min(8, len(plausible))):
        if candidate := stationary_on(ex.problem, guess):
            yield candidate


def _wrong_points_and_scale(ex: Exercise, rng: Random) -> Iterator[Candidate]:
    return (replace(c, alpha=times(rng.choice(_FACTORS), c.alpha)) for c in _wrong_points(ex, rng))


# Each verdict with the move that leads to it. Each stationarity fails in over half, or copying w and 0 would pay.
_PLANS: tuple[tuple[set[str], Move], ...] = (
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
_MAX_DENOMINATOR = {"easy": 24, "medium": 36, "hard": 72}


def propose(ex: Exercise, rng: Random, plan: float) -> Exercise | None:
    # On a line, two points on the margin fix α, and it is positive.
    plans = [p for p in _PLANS if p[0] != {DUAL} or ex.problem.dimension > 1]
    verdict, move = plans[int(plan * len(plans))]
    limit = max(_MAX_DENOMINATOR[ex.difficulty], denominator([*ex.alpha, *ex.w, ex.solution.b]))
    for candidate in move(ex, rng):
        if denominator([*candidate.alpha, *(candidate.w or ()), candidate.b]) <= limit:
            posed = replace(ex, candidate=candidate)
            balance = dot(candidate.alpha, ex.problem.labels)
            # Nobody would propose a plane that puts a point on the wrong side.
            if (
                min(candidate.margins) >= 0
                and (not balance or balance not in candidate.alpha)
                and broken(posed) == verdict
            ):
                return posed
    return None


@mistake(QUARTER)
def sum_labels_dropped(ex: Exercise) -> Iterator[Vector]:
    yield ex.problem.weighted_sum(ex.problem.signed(given(ex).alpha))


@mistake()
def balance_labels_dropped(ex: Exercise) -> Iterator[Fraction]:
    yield total(given(ex).alpha)


@mistake(HALF)
def margins_without_label(ex: Exercise) -> Iterator[Vector]:
    yield ex.problem.signed(given(ex).margins)


@mistake(QUARTER)
def margins_without_b(ex: Exercise) -> Iterator[Vector]:
    yield replace(given(ex), b=0).margins


@mistake(HALF)
def margins_other_sign(ex: Exercise) -> Iterator[Vector]:
    yield replace(given(ex), b=-given(ex).b).margins


@mistake(QUARTER)
def idle_point_called_violation(ex: Exercise) -> Iterator[frozenset[str]]:
    """mᵢ = 1 with αᵢ = 0 taken to break complementary slackness."""
    c = given(ex)
    if any(m == 1 and a == 0 for m, a in zip(c.margins, c.alpha, strict=True)) and holds(c, SLACKNESS):
        yield broken(ex) | {SLACKNESS}


@mistake()
def right_side_called_feasible(ex: Exercise) -> Iterator[frozenset[str]]:
    if 0 < min(given(ex).margins) < 1:
        yield broken(ex) - {PRIMAL}


def verdict_from_own(ex: Exercise, own: Own) -> Iterator[frozenset[str]]:
    c = given(ex)
    margins = own.get("margins", c.margins)
    summed = own.get("sum_alpha_y_x", ex.problem.weighted_sum(c.alpha))
    fails = {
        IN_W: times(ex.problem.conventions.scale, summed) != c.w,
        IN_B: own.get("sum_alpha_y", dot(c.alpha, ex.problem.labels)) != 0,
        PRIMAL: min(margins) < 1,
        DUAL: not holds(c, DUAL),
        SLACKNESS: any(a != 0 and m != 1 for a, m in zip(c.alpha, margins, strict=True)),
    }
    # Each condition may be judged by the student's numbers, or simply rightly.
    by_own, right = frozenset(name for name, failed in fails.items() if failed), broken(ex)
    differing = sorted(by_own ^ right)
    for count in range(len(differing)):
        yield from (by_own.symmetric_difference(names) for names in combinations(differing, count))


def _rounded_candidate(ex: Exercise, own: Own, rounded: Round) -> Iterator[Own]:
    c = given(ex)
    for b in (rounded(c.b), c.b):
        yield {"candidate": Candidate(ex.problem, rounded(c.w), b, rounded(c.alpha))}


def _is_one_sign_off(ex: Exercise, balance: Fraction) -> bool:
    terms = ex.problem.signed(given(ex).alpha)
    return any(total(terms) - 2 * term == balance for term in terms)


def _worked_out(name: str, form: Form, marks: float, formula: Callable[[Candidate], Value], *mistakes: Mistake) -> Part:
    return Part(
        name,
        form,
        marks,
        lambda ex: formula(given(ex)),
        mistakes,
        follow=lambda ex, own: [formula(own["candidate"])],
        inputs=_rounded_candidate,
    )


PARTS = (
    _worked_out("sum_alpha_y_x", "vector", 1, lambda c: c.problem.weighted_sum(c.alpha), sum_labels_dropped),
    replace(
        _worked_out("sum_alpha_y", "scalar", 0.5, lambda c: dot(c.alpha, c.problem.labels), balance_labels_dropped),
        eases=lambda ex, value: False if _is_one_sign_off(ex, value) else None,
    ),
    _worked_out(
        "margins", "vector", 2, lambda c: c.margins, margins_without_label, margins_without_b, margins_other_sign
    ),
    Part(
        "violated",
        "conditions",
        1.5,
        broken,
        (idle_point_called_violation, right_side_called_feasible),
        needs=("sum_alpha_y_x", "sum_alpha_y", "margins"),
        follow=verdict_from_own,
    ),
)

KIND = Kind(
    "check-kkt",
    "check a candidate (w, b, α) against the five conditions",
    levels(
        PARTS,
        easy=Shape(size=5, support=4, denominators=(3, 18)),
        medium=Shape(size=5, support=4, denominators=(6, 36)),
        hard=Shape(size=7, support=4, denominators=(12, 72), reach=7),
    ),
    pose=propose,
    facts=lambda ex: {"broken": {violation.condition: violation for violation in violations(given(ex))}},
)
