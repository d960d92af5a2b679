"""A list of linear inequalities, each as a polynomial that is to be at least 0."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from generator.exact.lines import standardised
from generator.exact.polynomial import Poly, Variable
from graders.reading.arithmetic import Symbolic, as_poly
from graders.reading.evaluate import Statement
from graders.reading.linear import LinearReading, readings_of, spans_of
from graders.reading.question import Question, Sort
from graders.reading.values import Reading, Refusal

_NUMBERING = re.compile(r"(?:^|(?<=[;,\n])) ?(?:\((\d+)\):?|(\d+)[.):]) +")
_POINT = re.compile(r"(?:^|(?<=[;,\n])) ?x_?\d+ ?:")
_ARROW = re.compile(r"→(?= ?[-+]?\d+ *(?:[;,\n]|$))")  # `=> 1`, typed for `>= 1`


def read_inequalities(text: str, question: Question) -> list[Reading]:
    text = _POINT.sub(" ", _ARROW.sub("≥", text)).replace("=<", "≤")
    numbers = [int((bracketed or bare)[:9]) for bracketed, bare in _NUMBERING.findall(text)]
    is_numbered = len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))
    spans, is_loose = spans_of(_NUMBERING.sub(" ", text) if is_numbered else text, question, like=Sort.EQUATIONS)
    # `(2) -w1 ≥ 1` may begin with its number, and in a file `2)` begins the next exercise.
    is_loose = is_loose or bool(numbers and not is_numbered)
    coordinates = set(question.vocabulary.vectors.get("x", ()))
    found = readings_of(spans, question, lambda statements: _system(statements, coordinates))
    return [replace(reading, is_loose=is_loose) for reading in found]


def _system(statements: Sequence[Statement], coordinates: set[Variable]) -> list[LinearReading]:
    stated = [_inequality(statement) for statement in statements if not _is_objective(statement)]
    if not stated:
        raise Refusal("no-inequalities")
    if any(coordinates.intersection(each.variables) for each in stated):
        raise Refusal("symbol")  # x1 may be the student's name for the first unknown
    # `-(w1 + b) ≥ 1, so w1 + b ≤ -1` is one inequality.
    return [LinearReading(tuple({standardised(each): each for each in stated}.values()))]


def _is_objective(statement: Statement) -> bool:
    thing = statement.sides[0].thing
    return not statement.relations and isinstance(thing, Poly) and all(len(term) == 2 for term in thing.terms)


def _inequality(statement: Statement) -> Poly:
    """It may be named and multiplied out first: `y1 f(x1) = -(w1 + b) = -w1 - b ≥ 1`."""
    if not re.fullmatch("=*[≥≤]", statement.relations):
        raise Refusal("no-inequalities")
    *lefts, right = (side.thing for side in statement.sides)
    if lefts[1:] and isinstance(lefts[0], Symbolic):
        del lefts[0]
    if any(as_poly(a) != as_poly(b) for a, b in pairwise(lefts)):
        raise Refusal("no-inequalities")
    difference = as_poly(lefts[-1]) - as_poly(right)
    if difference.degree != 1:
        raise Refusal("no-inequalities")
    return difference if statement.relations[-1] == "≥" else -difference
