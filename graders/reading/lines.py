"""A line in the plane: its equation in any form, two points on it, or a point and a direction."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product

from generator.exact.lines import in_whole_numbers
from generator.exact.polynomial import Poly, Variable, linear
from generator.exact.vectors import as_fractions, dot
from graders.reading.arithmetic import Symbolic, add, as_poly
from graders.reading.clauses import clauses
from graders.reading.evaluate import Statement
from graders.reading.expressions import read_expression
from graders.reading.linear import LinearReading, readings_of, spans_of
from graders.reading.question import Question, Sort
from graders.reading.values import Number, Reading, Refusal

Point = tuple[Number, ...]
_PAIR = re.compile(r"[(\[](?:[^()\[\]a-zA-Zα-ω]|\([^()\[\],;|]*\))*\d(?:[^()\[\]a-zA-Zα-ω]|\([^()\[\],;|]*\))*[)\]]")
_NAMED = r"(?:[^\W\ddnrvw](?:_\d)? ?=? ?)?¤"  # ¤ stands for a pair; d, n, r, v and w name directions, not points
_LISTED = re.compile(rf"[(\[{{]?{_NAMED}(?:[ ,;&\n]*{_NAMED}){{1,3}}[)\]}}]?")
_PARAMETRIC = re.compile(r"(?:(?:x|\(\w+[,;] ?\w+\)) ?= ?)?¤ ?[-+] ?[tsrkα] ?\*? ?¤")
_POINT_NAMES = re.compile(r"x_\d+(?: ?[,&] ?x_\d+)*")  # `v = 2u + 1 (goes through x2)`
_WORKING = re.compile(r"[wbmn](_\d)?")
_FUNCTION = re.compile(r"[fgh]x?|f[ux](_1)?,?[vyx](_2)?|w,?x[-+]b")


def read_line(text: str, question: Question) -> list[Reading]:
    question = replace(question, size=2)
    spans, is_loose = spans_of(text, question, like=Sort.POLYNOMIAL)
    axes = question.vocabulary.vectors["x"][:2]
    stating = [span for span in spans if not _POINT_NAMES.fullmatch(span)]
    spans, is_loose = stating or spans, is_loose or stating != spans
    whole = ";".join(spans)
    outline = _PAIR.sub("¤", whole)
    if _LISTED.fullmatch(outline) or _PARAMETRIC.fullmatch(outline):
        choices = product(*(_points(pair, question) for pair in _PAIR.findall(whole)))
        found = [_through(each if _LISTED.fullmatch(outline) else _stepped(*each), axes) for each in choices]
    else:
        if re.search(r"\by\b|\dy", whole) and re.search(r"x_2|v", whole):
            raise Refusal("symbol")  # two names for one coordinate: y may be the value of f
        upright = [re.sub(r"^x(?= ?=[^a-z]*$)", "x_1", span) for span in spans]
        found = readings_of(upright, question, lambda statements: _equations(statements, axes))
    return [replace(reading, is_loose=is_loose or reading.is_loose) for reading in found]


def _points(pair: str, question: Question) -> list[Point]:
    vector = Question(Sort.VECTOR, question.vocabulary, 2)
    return list(dict.fromkeys(reading.numbers for reading in read_expression(clauses(pair, vector), vector)))


def _stepped(point: Point, step: Point) -> tuple[Point, Point]:
    return point, tuple(each for each in map(add, point, step) if isinstance(each, Number))


def _through(points: Sequence[Point], axes: Sequence[Variable]) -> LinearReading:
    if not all(isinstance(number.value, Fraction) for point in points for number in point):
        raise Refusal("no-line")
    p, q, *others = (as_fractions(number.value for number in point) for point in points)
    normal = q[1] - p[1], p[0] - q[0]
    line = linear(axes, normal) - dot(normal, p)
    if not line or any(line.at(axes, point) for point in others):
        raise Refusal("no-line")
    rounded = any(number.step is not None for point in points for number in point)
    return LinearReading((in_whole_numbers(line),), rounded=rounded, points=tuple(points))


def _equations(statements: Sequence[Statement], axes: Sequence[Variable]) -> list[LinearReading]:
    """One reading for each different line. Beside them may stand the values of w and b, or of the slope."""
    stated = [each for each in statements if not _is_working(each)]
    lines = [_line(statement, axes) for statement in stated]
    if not lines:
        raise Refusal("no-line")
    distinct = {in_whole_numbers(line): line for line in lines}
    return [LinearReading((line,), is_loose=len(stated) < len(statements)) for line in distinct.values()]


def _is_working(statement: Statement) -> bool:
    first, *others = statement.sides
    is_number = not any(re.search(r"[^\W\d]", side.spelled) for side in others)
    return bool(others and is_number and _WORKING.fullmatch(first.spelled))


def _line(statement: Statement, axes: Sequence[Variable]) -> Poly:
    """In `f(x) = 2u + v - 3 = 0` the first side is a name. In `f(x) = 2u - 3` it may be the second coordinate."""
    sides = statement.sides
    if len(sides) > 2 and _FUNCTION.fullmatch(sides[0].spelled):
        sides = sides[1:]
    if set(statement.relations) != {"="} or any(isinstance(side.thing, Symbolic) for side in sides):
        raise Refusal("no-line")
    differences = [difference for a, b in pairwise(sides) if (difference := as_poly(a.thing) - as_poly(b.thing))]
    if len(differences) != 1 or differences[0].degree != 1 or not set(differences[0].variables) <= set(axes):
        raise Refusal("no-line")
    return differences[0]
