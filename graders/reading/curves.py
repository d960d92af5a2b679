"""From claims to the one equation of a curve."""

from collections.abc import Sequence
from math import prod

from generator.exact.polynomial import Poly, lift
from graders.reading.claims import Walk
from graders.reading.clauses import Clause
from graders.reading.formulas import stated_equations
from graders.reading.values import Refusal


def curves(walk: Walk, clauses: Sequence[Clause]) -> list[Poly]:
    """Each polynomial that is said to be 0, unless it is a multiple of an earlier one."""
    equations = _distinct([each for _, found in stated_equations(walk, clauses) for each in found])
    if not equations:
        raise Refusal("no-value")
    if walk.question.size == 1 and len(points := [each for each in equations if each.degree == 1]) > 1:
        # On a line the curve is a few points: `u = -1 or u = 3`.
        return _distinct([*(each for each in equations if each not in points), prod(points, start=lift(1))])
    return equations


def _distinct(equations: Sequence[Poly]) -> list[Poly]:
    found: dict[Poly, Poly] = {}
    for each in filter(None, equations):
        found.setdefault(each * (1 / each.terms[max(each.terms)]), each)
    return list(found.values())
