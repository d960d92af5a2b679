"""A span of mathematics in an answer about points: a list of them, or a statement about them."""

import re
from collections import defaultdict
from dataclasses import dataclass

from generator.exact.vectors import Matrix, numbered
from generator.values import Points
from graders.reading.clauses import clauses
from graders.reading.expressions import read_expression
from graders.reading.idioms.place import POINT
from graders.reading.labels import SOMETHING
from graders.reading.question import Question, Sort, indices, signature, signatures, stem
from graders.reading.syntax import parse
from graders.reading.values import Refusal

MAX_INDEX = 2000

_RELATION = "[=<>≤≥≠]"
_SET_NAME = re.compile(r"^([^\W\d]\w*)? ?= ?(?=[^=<>≤≥≠]*$)")
_APPLIED = re.compile(r"(?:[^\W\d]_\d+[ *]*)?[^\W\d]\([^\W\d]_\d+\)")
_COORDINATES = re.compile(r"(?:([^\W\d]_\d+) ?=? ?)?[(\[]([^()\[\]]+)[)\]]")


@dataclass(frozen=True)
class Statement:
    points: Points  # those that it is about
    said: frozenset[str]  # such as `>1`, and `α>1`
    is_one_of_several: bool = False  # in a span that says different things of different points


def is_empty_set(span: str) -> bool:
    return bool(re.fullmatch(r"\{ ?\}|\[ ?\]|\( ?\)|[∅ø]", _SET_NAME.sub("", span)))


def statements_in(span: str, question: Question, may_be_value: bool) -> list[Statement]:
    """None at all if the span is a list of points, or should be one."""
    if is_empty_set(span):
        return [Statement(frozenset(), frozenset())]
    if may_be_value and re.fullmatch(r"(= ?)?\d+", span):
        return [Statement(frozenset(), frozenset({f"={span.lstrip('= ')}"}))]
    named = _SET_NAME.match(span)
    if named and stem(named[1] or "") not in signatures(question.vocabulary.quantities) and not indices(named[1] or ""):
        span = span[named.end() :]
    without_places = _COORDINATES.sub(lambda found: "" if found[1] and re.search("[,;|]", found[2]) else found[0], span)
    if re.search(_RELATION, without_places):
        return _comparisons(span, question)
    letters = set(re.findall(r"[^\W\d_]", span)) - {POINT, *question.vocabulary.points}
    # `(w, b)` and `y2 f(x2)` are formulas, while `2, 4q` is a list with a slip in it.
    is_formula = (letters or span in question.vocabulary.points) and not re.search(r"\d", _APPLIED.sub("", span))
    is_one_number = re.fullmatch(r"0(,\d+)?|-\d+|-?(\d*[./√]\d+|⊘[\d{}]+)", span)
    on_a_line = question.points and len(question.points[0]) == 1
    if is_formula or (is_one_number and not on_a_line):
        return [Statement(_about(span, question), frozenset({f"={signature(span)}"}))]
    return []


def _about(formula: str, question: Question) -> Points:
    """The index of a vector's component, as in `w1`, is no point."""
    vocabulary = question.vocabulary
    letters = "".join(vocabulary.vectors.keys() - set(vocabulary.points))
    return frozenset(indices(re.sub(rf"[{letters}]_\d+", "", formula) if letters else formula))


def _comparisons(span: str, question: Question) -> list[Statement]:
    """`α3 = α4 = C` is about 3 and 4. So is `α3 = 1, α4 = 1`, but `α3 = 1, α4 = 0` says different things."""
    leading = re.match(r"(?:\d{1,4}[,;&] )*", span)
    parse(f"{SOMETHING} {span}" if re.match(_RELATION, span) else span, "list")
    if leading and leading[0] and span[leading.end()].isdigit():
        raise Refusal("which-points")  # `2, 4 = 1`
    about: dict[frozenset[str], set[int]] = defaultdict(set)
    waiting, said = set(map(int, re.findall(r"\d+", leading[0] if leading else ""))), frozenset[str]()
    for item in re.split(r"[;&\n]|, (?![^()]*\))", span):
        waiting |= _about(item, question)
        if tails := re.findall(rf"{_RELATION}[^=<>≤≥≠]+", general := stem(signature(item))):
            said = frozenset({*tails, re.split(_RELATION, general)[0] + tails[-1]})
            about[said], waiting = about[said] | waiting, set()
    about[said] |= waiting
    return [Statement(frozenset(points), said, len(about) > 1) for said, points in about.items()]


def listed(span: str, question: Question) -> list[Points]:
    text = span if indices(span.partition("=")[0]) else _SET_NAME.sub("", span)
    found, refusals = [], []
    for reader in (_by_numbers, _by_coordinates):
        try:
            found += reader(text, question)
        except Refusal as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    return list(dict.fromkeys(found))


def _by_numbers(text: str, question: Question) -> list[Points]:
    groups = list(_COORDINATES.finditer(text))
    if any(group[1] for group in groups) or sum(bool(re.search(r"\d\D+\d", group[2])) for group in groups) > 1:
        raise Refusal("points")  # coordinates, not numbers
    if len(_depths(text)) > 1:
        raise Refusal("points")  # some of the numbers count or enumerate: `2 (x1, x3)`, `1) x2 2) x4`
    vocabulary = question.vocabulary
    if not set(re.findall(r"[^\W\d_]+", text)) <= {POINT, *vocabulary.points, *vocabulary.sparse}:
        raise Refusal("symbol")
    ranges = [[str(index) for index in each.children] for each in parse(text, "points").children]
    if not ranges or any(len(index) > 12 for each in ranges for index in each):
        raise Refusal("points")
    candidates = [[[int(index) for index in each] for each in ranges]]
    if text.isdigit() and len(text) == len(set(text)) > 1:
        candidates.append([[int(digit)] for digit in text])  # 13 for 1 and 3
    limit = question.size or MAX_INDEX
    found = [
        frozenset(i for each in candidate for i in range(each[0], each[-1] + 1))
        for candidate in candidates
        if all(1 <= each[0] <= each[-1] <= limit for each in candidate)
    ]
    if not found:
        raise Refusal("points")
    return found


def _depths(text: str) -> set[int]:
    """How deep within brackets its numbers stand."""
    starts = (text[: number.start()] for number in re.finditer(r"\d+", text))
    return {sum(map(start.count, "([{")) - sum(map(start.count, ")]}")) for start in starts}


def _by_coordinates(text: str, question: Question) -> list[Points]:
    points = question.points
    if points and len(points[0]) == 1 and re.search(r"(^|[,;&{] ?)(-\d|0\b)", text):
        text = " ".join(f"({x})" for x in re.split(r"[,;&]", text.strip("{}")))  # -2, 1 on a line
    if text[:1] + text[-1:] in ("()", "[]") and re.match(r". ?[(\[]", text):
        text = text[1:-1]
    groups = list(_COORDINATES.finditer(text))
    if not groups or re.sub(r"[\s,;&{}]", "", _COORDINATES.sub("", text)):
        return []
    if not points:
        named = [group[1] or "" for group in groups]
        return _by_numbers(" ".join(named), question) if all(named) else []
    chosen: set[int] = set()
    for name, inside in (group.groups() for group in groups):
        matching = _located(inside, points, question)
        if name:
            matching &= set(indices(name))
        if not matching:
            return []
        chosen |= matching
    return [frozenset(chosen)]


def _located(inside: str, points: Matrix, question: Question) -> Points:
    """The points with these coordinates."""
    vector = Question(Sort.VECTOR, question.vocabulary, len(points[0]))
    try:
        value = read_expression(clauses(f"({inside})", vector), vector)[0].value
    except Refusal:
        return frozenset()
    return numbered(point == value for point in points)
