"""Check a plausible candidate against the four conditions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from generator.exact.rational import HALF, QUARTER
from generator.exact.surd import Real
from generator.exact.vectors import Reals, dot, times
from generator.families.program.candidates import broken_by, propose
from generator.families.program.conditions import DUAL, FOUR, PRIMAL, SLACKNESS, STATIONARITY, Candidate, violations
from generator.families.program.instance import Solved
from generator.families.program.kind import ProgramKind
from generator.families.program.problem import Program
from generator.families.program.sampler import Shape
from generator.part import Part, Round, last_step, mistake
from generator.values import Names, Own, Value
from generator.verdicts import following_verdicts
from generator.vocabulary import Naming


def _given(ex: Solved, own: Own | None = None) -> Candidate[Real]:
    """The candidate, or as the student has rounded it."""
    c, own = ex.proposed, own or Own({})
    return Candidate(
        c.program, own.vector("x", tuple(c.x)), own.vector("lambda", tuple(c.lambdas)), own.vector("mu", tuple(c.mus))
    )


def _values(c: Candidate[Real]) -> Reals:
    return *c.g, *c.h


def _gradient(c: Candidate[Real]) -> Reals:
    return tuple(slope(c.x) for slope in c.program.gradient)


def _combination(c: Candidate[Real]) -> Reals:
    normals = zip(*(each.normal for each in (*c.program.g, *c.program.h)), strict=True)
    return tuple(dot((*c.lambdas, *c.mus), column) for column in normals)


def _turned(program: Program, values: Reals) -> Reals:
    """With the other sign for each constraint with ≥."""
    constraints = (*program.inequalities, *program.equalities)
    return tuple(-value if each.relation == ">=" else value for value, each in zip(values, constraints, strict=False))


def _unless(right: Reals, wrong: Reals) -> Iterator[Reals]:
    if wrong != right and any(wrong):
        yield wrong


@mistake(HALF)
def values_not_turned_round(ex: Solved) -> Iterator[Reals]:
    return _unless(right := _values(_given(ex)), _turned(ex.program, right))


@mistake(QUARTER)
def right_sides_left_out(ex: Solved) -> Iterator[Reals]:
    functions = (*ex.program.g, *ex.program.h)
    return _unless(_values(_given(ex)), tuple(each.linear_part(ex.proposed.x) for each in functions))


@mistake(QUARTER)
def factor_two_dropped(ex: Solved) -> Iterator[Reals]:
    halved = tuple(slope.linear_part(ex.proposed.x) / 2 + slope.constant for slope in ex.program.gradient)
    return _unless(_gradient(_given(ex)), halved)


@mistake(HALF)
def gradients_not_turned_round(ex: Solved) -> Iterator[Reals]:
    c = _given(ex)
    return _unless(_combination(c), _combination(replace(c, lambdas=_turned(ex.program, tuple(c.lambdas)))))


@mistake(QUARTER)
def equality_left_out(ex: Solved) -> Iterator[Reals]:
    c = _given(ex)
    return _unless(_combination(c), _combination(replace(c, mus=times(0, c.mus))))


@last_step(QUARTER, lambda ex: broken_by(ex.proposed))
def negative_mu_rejected(ex: Solved, verdict: Names) -> Names:
    return verdict | {DUAL} if min(ex.proposed.mus, default=0) < 0 else verdict


@last_step(QUARTER, lambda ex: broken_by(ex.proposed))
def idle_constraint_called_violation(ex: Solved, verdict: Names) -> Names:
    is_idle = any(g == each == 0 for g, each in zip(ex.proposed.g, ex.proposed.lambdas, strict=True))
    return verdict | {SLACKNESS} if is_idle else verdict


@mistake()
def equality_taken_as_inequality(ex: Solved) -> Iterator[Names]:
    c = ex.proposed
    if any(c.h) and max((*c.g, *c.h)) <= 0:
        yield broken_by(c) - {PRIMAL}


def _verdict_from_own(ex: Solved, own: Own) -> Iterator[Names]:
    c, count = _given(ex), len(ex.program.g)
    values = own.vector("constraints", _values(c))
    fails = {
        STATIONARITY: own.vector("gradient", _gradient(c)) != times(-1, own.vector("sum", _combination(c))),
        PRIMAL: any(g > 0 for g in values[:count]) or any(h != 0 for h in values[count:]),
        DUAL: any(each < 0 for each in c.lambdas),
        SLACKNESS: any(each != 0 and g != 0 for each, g in zip(c.lambdas, values, strict=False)),
    }
    return following_verdicts(fails, broken_by(ex.proposed))


def _rounded_candidate(ex: Solved, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    c = ex.proposed
    yield {name: tuple(map(rounded, values)) for name, values in (("x", c.x), ("lambda", c.lambdas), ("mu", c.mus))}


def _equalities_by_name(ex: Solved) -> tuple[tuple[str, str], ...]:
    count, equalities = len(ex.program.g), len(ex.program.h)
    numbered = tuple((f"h{j}", f"g_{count + j}") for j in range(1, equalities + 1))
    return (*numbered, ("h", f"g_{count + 1}")) if equalities == 1 else numbered


def _is_one_entry_off(right: Reals, typed: Reals) -> bool:
    """Many of these numbers are 0, so a slip may lie in the only one that is not."""
    return sum(a != b for a, b in zip(right, typed, strict=True)) == 1 < len(right)


PARTS = (
    Part[Solved, Reals](
        "constraints",
        "vector",
        1.5,
        Naming(("g", "g(x)", "(g, h)"), "werte nebenbedingungen"),
        lambda ex: _values(_given(ex)),
        (values_not_turned_round, right_sides_left_out),
        follow=lambda ex, own: [_values(_given(ex, own))],
        inputs=_rounded_candidate,
        eases=lambda ex, typed: False if _is_one_entry_off(_values(_given(ex)), typed) else None,
        renamed=_equalities_by_name,
    ),
    Part[Solved, Reals](
        "gradient",
        "vector",
        1,
        Naming(("∂f", "∂f(x)", "stationarity"), "∇f grad"),
        lambda ex: _gradient(_given(ex)),
        (factor_two_dropped,),
        follow=lambda ex, own: [_gradient(_given(ex, own))],
        inputs=_rounded_candidate,
    ),
    Part[Solved, Reals](
        "sum",
        "vector",
        1,
        Naming(("v",), "v summe"),
        lambda ex: _combination(_given(ex)),
        (gradients_not_turned_round, equality_left_out),
        follow=lambda ex, own: [_combination(_given(ex, own))],
        inputs=_rounded_candidate,
    ),
    Part[Solved, Names](
        "violated",
        "conditions",
        1.5,
        Naming(("violated",), "verletzt"),
        lambda ex: broken_by(ex.proposed),
        (negative_mu_rejected, idle_constraint_called_violation, equality_taken_as_inequality),
        needs=("constraints", "gradient", "sum"),
        follow=_verdict_from_own,
        members=lambda ex: FOUR,
    ),
)


def _with_candidate(ex: Solved, candidate: Candidate[Fraction]) -> Solved:
    return replace(ex, candidate=candidate)


KIND = ProgramKind(
    "kkt-verify",
    "check a candidate (x, λ, μ) of a small convex program against the four conditions",
    {
        "easy": Shape(2, 3, (1,), (2, 5)),
        "medium": Shape(2, 2, (1,), (2, 3, 5), equalities=1, weights=(1, 2)),
        "hard": Shape(3, 3, (1, 2), (2, 3, 4), equalities=1, weights=(1, 2)),
    },
    PARTS,
    pose=propose,
    with_candidate=_with_candidate,
    facts=lambda ex: {"broken": {violation.condition: violation for violation in violations(ex.proposed)}},
)
