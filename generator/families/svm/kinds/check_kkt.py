"""Check a plausible candidate against the five conditions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from random import Random

from generator.exact.rational import HALF, QUARTER, ZERO, denominator
from generator.exact.surd import Real
from generator.exact.vectors import Reals, dot, times, total
from generator.families.svm.candidates import PLANS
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
from generator.families.svm.following import claimed
from generator.families.svm.instance import Svm
from generator.families.svm.kind import SvmKind, levels
from generator.families.svm.sampler import Shape
from generator.part import Part, Round, last_step, mistake
from generator.values import Names, Own, Value
from generator.verdicts import following_verdicts
from generator.vocabulary import Naming

Proposal = Svm[Candidate[Fraction]]
_MAX_DENOMINATOR = {"easy": 24, "medium": 36, "hard": 72}
_QUICKEST_FIRST = DUAL, IN_B, IN_W, PRIMAL, SLACKNESS


def broken(ex: Proposal) -> Names:
    return frozenset(name for name in HARD_MARGIN if not holds(ex.posed, name))


def propose(ex: Svm[None], rng: Random, plan: float) -> Proposal | None:
    # On a line, two points on the margin fix α, and it is positive.
    plans = [p for p in PLANS if p[0] != {DUAL} or ex.problem.dimension > 1]
    verdict, move = plans[int(plan * len(plans))]
    limit = max(_MAX_DENOMINATOR[ex.difficulty], denominator([*ex.alpha, *ex.w, ex.solution.b]))
    for candidate in move(ex, rng):
        if denominator([*candidate.alpha, *(candidate.w or ()), candidate.b]) <= limit:
            balance = dot(candidate.alpha, ex.problem.labels)
            if (
                (not balance or balance not in candidate.alpha)
                and all(holds(candidate, name) != (name in verdict) for name in _QUICKEST_FIRST)
                and min(candidate.margins) >= 0  # nobody would propose a plane that puts a point on the wrong side
            ):
                return ex.posing(candidate)
    return None


@mistake(QUARTER)
def sum_labels_dropped(ex: Proposal) -> Iterator[Reals]:
    yield ex.problem.weighted_sum(ex.problem.signed(ex.posed.alpha))


@mistake()
def balance_labels_dropped(ex: Proposal) -> Iterator[Real]:
    yield total(ex.posed.alpha)


@mistake(HALF)
def margins_without_label(ex: Proposal) -> Iterator[Reals]:
    yield ex.problem.signed(ex.posed.margins)


@mistake(QUARTER)
def margins_without_b(ex: Proposal) -> Iterator[Reals]:
    yield replace(ex.posed, b=ZERO).margins


@mistake(HALF)
def margins_other_sign(ex: Proposal) -> Iterator[Reals]:
    yield replace(ex.posed, b=-ex.posed.b).margins


@last_step(QUARTER, broken)
def idle_point_called_violation(ex: Proposal, verdict: Names) -> Names:
    """mᵢ = 1 with αᵢ = 0 taken to break complementary slackness."""
    is_idle = any(m == 1 and a == 0 for m, a in zip(ex.posed.margins, ex.posed.alpha, strict=True))
    return verdict | {SLACKNESS} if is_idle else verdict


@mistake()
def right_side_called_feasible(ex: Proposal) -> Iterator[Names]:
    if 0 < min(ex.posed.margins) < 1:
        yield broken(ex) - {PRIMAL}


def verdict_from_own(ex: Proposal, own: Own) -> Iterator[Names]:
    c = ex.posed
    margins = own.vector("margins", c.margins)
    summed = own.vector("sum_alpha_y_x", ex.problem.weighted_sum(c.alpha))
    fails = {
        IN_W: times(ex.problem.conventions.scale, summed) != c.w,
        IN_B: own.number("sum_alpha_y", dot(c.alpha, ex.problem.labels)) != 0,
        PRIMAL: any(m < 1 for m in margins),
        DUAL: not holds(c, DUAL),
        SLACKNESS: any(a != 0 and m != 1 for a, m in zip(c.alpha, margins, strict=True)),
    }
    return following_verdicts(fails, broken(ex))


def _rounded_candidate(ex: Proposal, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    c = ex.posed
    for b in (rounded(c.b), c.b):
        yield {"w": tuple(map(rounded, c.w or ())), "b": b, "alpha": tuple(map(rounded, c.alpha))}


def _is_one_sign_off(ex: Proposal, balance: Real) -> bool:
    terms = ex.problem.signed(ex.posed.alpha)
    return any(total(terms) - 2 * term == balance for term in terms)


PARTS = (
    Part[Proposal, Reals](
        "sum_alpha_y_x",
        "vector",
        1,
        Naming(("Σαyx", "Σyαx", "Σαxy"), "sumαyx σαyx σαiyixi", tolerated=("w",)),
        lambda ex: ex.problem.weighted_sum(ex.posed.alpha),
        (sum_labels_dropped,),
        follow=lambda ex, own: [ex.problem.weighted_sum(claimed(ex, own).alpha)],
        inputs=_rounded_candidate,
        eases=lambda ex, value: True if ex.posed.w in (value, times(ex.problem.conventions.scale, value)) else None,
    ),
    Part[Proposal, Real](
        "sum_alpha_y",
        "scalar",
        0.5,
        Naming(("Σαy", "Σyα", "sum"), "sumαy σαy σαiyi"),
        lambda ex: dot(ex.posed.alpha, ex.problem.labels),
        (balance_labels_dropped,),
        follow=lambda ex, own: [dot(claimed(ex, own).alpha, ex.problem.labels)],
        inputs=_rounded_candidate,
        eases=lambda ex, value: False if _is_one_sign_off(ex, value) else None,
    ),
    Part[Proposal, Reals](
        "margins",
        "vector",
        2,
        Naming(("y f(x)", "y f", "margin", "m")),
        lambda ex: ex.posed.margins,
        (margins_without_label, margins_without_b, margins_other_sign),
        follow=lambda ex, own: [claimed(ex, own).margins],
        inputs=_rounded_candidate,
        symbol="y_{0} f(x_{0})",
        plotted="points",
    ),
    Part[Proposal, Names](
        "violated",
        "conditions",
        1.5,
        Naming(("violated",), "verletzt"),
        broken,
        (idle_point_called_violation, right_side_called_feasible),
        needs=("sum_alpha_y_x", "sum_alpha_y", "margins"),
        follow=verdict_from_own,
        members=lambda ex: HARD_MARGIN,
    ),
)

KIND = SvmKind(
    "check-kkt",
    "check a candidate (w, b, α) against the five conditions",
    levels(
        PARTS,
        easy=Shape(size=5, support=4, denominators=(3, 18)),
        medium=Shape(size=5, support=4, denominators=(6, 36)),
        hard=Shape(size=7, support=4, denominators=(12, 72), reach=7),
    ),
    pose=propose,
    takes_candidate=True,
    facts=lambda ex: {"broken": {violation.condition: violation for violation in violations(ex.posed)}},
)
