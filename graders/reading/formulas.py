"""From claims to a polynomial or a system of linear equations."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from generator.exact.polynomial import Poly, reduced
from generator.exact.rational import ZERO
from graders.reading.arithmetic import Row, Thing, as_poly
from graders.reading.claims import Claim, Walk
from graders.reading.clauses import Clause
from graders.reading.results import account_for, results
from graders.reading.values import Number, Refusal

System = tuple[Poly, ...]


def polynomials(walk: Walk, clauses: Sequence[Clause]) -> list[Poly]:
    claims = [replace(claim, standing="equation") if _is_equation(claim) else claim for claim in walk.claims]
    formulas = [claim for claim in claims if any(isinstance(side.thing, Poly) for c in claim.values for side in c)]
    # Beside a formula, `b = 1` or `f(0) = 1` is working.
    found, _ = results([claim for claim in claims if not (formulas and claim.label) or claim in formulas])
    account_for(claims, found, clauses)
    return [as_poly(side.thing) for claim in found for side in claim.values[0]]


def _is_equation(claim: Claim) -> bool:
    """`a1 = a2 + a3` or `b = 1`, unlike a polynomial that is then multiplied out."""
    sides = claim.values[0] if claim.values else ()
    return not claim.label and len(sides) > 1 and any(re.fullmatch(r"0|[^\W\d](_\d+)?", s.spelled) for s in sides)


def systems(walk: Walk, clauses: Sequence[Clause]) -> list[System]:
    """Every equation counts, wherever it stands. If one is rearranged wrongly, either form may be meant."""
    stated = stated_equations(walk, clauses)
    if any(equation.degree > 1 for _, found in stated for equation in found):
        raise Refusal("nonlinear")
    slipped = [i for i, (before, after) in enumerate(pairwise(stated)) if _is_rearranged_wrongly(before[1], *after)]
    left_out = [{i + shift for i in slipped} for shift in (0, 1)]
    return [_distinct([e for i, (_, found) in enumerate(stated) if i not in out for e in found]) for out in left_out]


def _is_rearranged_wrongly(premise: Sequence[Poly], claim: Claim, conclusion: Sequence[Poly]) -> bool:
    same_unknowns = [e.variables[:1] for e in premise] == [e.variables[:1] for e in conclusion]
    return claim.clause.role == "conclusion" and same_unknowns and reduced(premise) != reduced(conclusion)


def _distinct(equations: Sequence[Poly]) -> System:
    """`a1 - a2 = 0, so a1 = a2` is one equation."""
    found: dict[System, Poly] = {}
    for equation in filter(None, equations):
        found.setdefault(reduced([equation]), equation)
    return tuple(found.values())


def stated_equations(walk: Walk, clauses: Sequence[Clause]) -> list[tuple[Claim, list[Poly]]]:
    """The claims that hold equations, each with them. All else must be accounted for."""
    stated = [(claim, found) for claim in walk.claims if (found := _equations_in(claim))]
    for claim, _ in stated:
        if claim.doubt or claim.use in ("denied", "operand"):
            raise claim.doubt or Refusal("operation")
    account_for(walk.claims, [claim for claim, _ in stated], clauses)
    return stated


def _equations_in(claim: Claim) -> list[Poly]:
    sides = [side.thing for side in claim.values[0]] if claim.values and claim.use != "compared" else []
    if not any(map(_has_unknowns, sides)):
        # `∂L/∂b = 0` and `the labels are 1, -1` lead up to an equation, but a bare number is a loose end.
        if sides and not claim.label and len(claim.clause.pieces) == 1 and claim.clause.role == "plain":
            raise Refusal("shape")
        return []
    is_zero = claim.standing == "own" or "∂" in claim.label
    if claim.attached and not is_zero and "Σ" not in claim.label:
        raise Refusal("symbol")  # an unknown name is never 0
    if len(sides) == 1 and claim.attached and not is_zero:
        return []  # the general formula `w = Σαyx`
    if len(sides) == 1:
        if not claim.attached and len(claim.clause.spans) > 1:
            raise Refusal("unsolved")  # the words between two expressions may relate them
        sides.append(Number(ZERO))
    return [equation for left, right in pairwise(sides) for equation in _differences(left, right)]


def _has_unknowns(side: Thing) -> bool:
    return isinstance(side, Poly) or (isinstance(side, Row) and any(map(_has_unknowns, side.items)))


def _differences(left: Thing, right: Thing) -> list[Poly]:
    count = max(len(side.items) if isinstance(side, Row) else 1 for side in (left, right))
    return [a - b for a, b in zip(_components(left, count), _components(right, count), strict=True)]


def _components(side: Thing, count: int) -> list[Poly]:
    if isinstance(side, Row) and len(side.items) == count:
        return [as_poly(item) for item in side.items]
    if count > 1 and as_poly(side):  # only 0 can stand for a whole vector
        raise Refusal("shape")
    return [as_poly(side)] * count
