"""Answers that are not numbers: sets of points, sets of conditions, yes and no."""

import re
from itertools import product

from lark import Token

from generator.exact.vectors import Matrix, numbered
from generator.exercise import Form, Value
from generator.svm.conditions import DUAL, HARD_MARGIN, IN_B, IN_W, PRIMAL, SLACKNESS
from graders.reading.expressions import read_expression
from graders.reading.normalise import plain_symbols
from graders.reading.syntax import parse
from graders.reading.values import OverLimit, Refusal

MAX_INDEX = 2000
Points = frozenset[int]

_NOTHING = re.compile(r"\{ ?\}|\[ ?\]|\( ?\)|[∅ø]|(kein(e[rn]?)?|none|nothing|no points?|empty|leer)( punkte?)?")
_LABEL = re.compile(r"^(?![xpz]_?\d)[^\d=:∈(){}\[\]]{0,40}[=:∈] ?")
_COORDINATES = re.compile(r"(?:([xpz]_?\d+) ?[=:]? ?)?[(\[]([^()\[\]]+)[)\]](?:\^t)?")
_REMARK = re.compile(r" \((?:[^()]|\([^()]*\))*\)")
_REASON = re.compile(r"[<>=≠≤≥]|\b(?:nicht|not|ungleich) (?:0|null|zero)\)")  # such as (α2 < 0)
_ADDITION = re.compile(
    r"\b(?:auch|also|too|plus|ausser|except|primal|dual|station|[ck]ompl|slack|schlupf)|\((?:und|and)\b"
)
_OTHERS_HOLD = re.compile(
    r"[,;.] (?:(?:alle|die|der|all|the) )*(?:anderen?|übrigen|rest|others?)(?: bedingungen| conditions)?"
    r"(?: sind| ist| are| is)? (?:erfüllt|gelten|holds?|satisfied|ok)$"
)
_YES = r"ja|j|yes|y|1|w|wahr|t|richtig|stimmt|erfullt|satisfied|holds|[✓✔☑]"
_NO = r"nein|n|no|0|f|falsch|false|stimmt nicht|(nicht |un)erfullt|verletzt|violated|(not|isn't) satisfied|[✗✘]"


def read_set(typed: str, form: Form, size: int | None, points: Matrix | None) -> list[Value]:
    text = " ".join(plain_symbols(typed).replace("\n", ", ").casefold().split()).rstrip(".!")
    if hedge := re.search(r"\b(or|oder|bzw)\b", text):
        raise Refusal("hedge", text, hedge.start())
    text = _REMARK.sub(lambda found: "" if _is_only_a_reason(found[0]) else found[0], text)
    text = re.sub(r" u\. ", " und ", _OTHERS_HOLD.sub("", text) if form == "conditions" else text)
    if form == "indices":
        return _points(_LABEL.sub("", text), size, points)
    text = re.sub("[aou]e", lambda m: m[0][0], text.replace("true", "wahr")).translate(str.maketrans("äöü", "aou"))
    if form == "conditions":
        return _conditions(re.sub(r"(?<=[xw])_\{?(\d+)\}?", r"\1", text).replace("_", " "))
    for value, pattern in ((True, _YES), (False, _NO)):
        if re.fullmatch(pattern, text.removeprefix("np.").rstrip("_")):
            return [value]
    raise Refusal("syntax", text, 0)


def _is_only_a_reason(remark: str) -> bool:
    return bool(_REASON.search(remark)) and not _ADDITION.search(remark)


def _points(text: str, size: int | None, points: Matrix | None) -> list[Points]:
    if _NOTHING.fullmatch(text):
        return [frozenset()]
    if size and (
        found_all := re.fullmatch(r"alle?(?: points| punkte)?(?: (?:ausser|except|but|bis auf) (?!all)(.+))?", text)
    ):
        exceptions = _points(found_all[1], size, points) if found_all[1] else [frozenset[int]()]
        return [frozenset(range(1, size + 1)) - left_out for left_out in exceptions]
    found, refusals = [], []
    for reader in (_by_numbers, _by_coordinates):
        try:
            found += reader(text, size, points)
        except Refusal as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    return found


def _by_numbers(text: str, size: int | None, points: Matrix | None) -> list[Points]:
    groups = list(_COORDINATES.finditer(text))
    if any(group[1] for group in groups) or sum(bool(re.search(r"\d\D+\d", group[2])) for group in groups) > 1:
        raise Refusal("points")  # coordinates, not numbers
    spans = [[str(index) for index in span.children] for span in parse(text, "points").children]
    if not spans or any(len(index) > 12 for span in spans for index in span):
        raise Refusal("points")
    candidates = [[[int(index) for index in span] for span in spans]]
    if text.isdigit() and len(text) == len(set(text)) > 1:
        candidates.append([[int(digit)] for digit in text])  # 13 for 1 and 3
    limit = size or MAX_INDEX
    found = [
        frozenset(i for span in each for i in range(span[0], span[-1] + 1))
        for each in candidates
        if all(1 <= span[0] <= span[-1] <= limit for span in each)
    ]
    if not found:
        raise Refusal("points")
    return found


def _by_coordinates(text: str, size: int | None, points: Matrix | None) -> list[Points]:
    if points and len(points[0]) == 1 and re.search(r"(^|[,;{] ?)(-\d|0\b)", text):
        text = " ".join(f"({x})" for x in re.split(r"[,;]| and | und ", text.strip("{}")))  # -2, 1 on a line
    if text[:1] + text[-1:] in ("()", "[]") and re.match(r". ?[(\[]", text):
        text = text[1:-1]
    groups = list(_COORDINATES.finditer(text))
    if not groups or re.sub(r"[\s,;&{}]|and|und", "", _COORDINATES.sub("", text)):
        return []
    if not points:
        named = [group[1] or "" for group in groups]
        return _by_numbers(" ".join(named), size, None) if all(named) else []
    chosen: set[int] = set()
    for name, inside in (group.groups() for group in groups):
        matching = _located(inside, points)
        if name:
            matching &= {int(re.sub(r"\D", "", name)[:9])}
        if not matching:
            return []
        chosen |= matching
    return [frozenset(chosen)]


def _located(inside: str, points: Matrix) -> Points:
    """The points with these coordinates."""
    try:
        value = read_expression(f"({inside})", "vector", len(points[0]))[0].value
    except OverLimit:
        raise
    except Refusal:
        return frozenset()
    return numbered(point == value for point in points)


def _conditions(text: str) -> list[frozenset[str]]:
    if _NOTHING.fullmatch(text):
        return [frozenset()]
    kinds = [token.type for token in parse(text, "conditions").children if isinstance(token, Token)]
    said = set(kinds)
    if said == {"NONE"}:
        return [frozenset()]
    if said == {"ALL"}:
        return [frozenset(HARD_MARGIN)]
    if not said or said & {"NONE", "ALL"} or (said & {"IN_W", "IN_B"} and "STATIONARITY" not in said):
        raise Refusal("syntax", text, 0)
    meanings = {"IN_W": IN_W, "IN_B": IN_B, "BALANCE": IN_B, "PRIMAL": PRIMAL, "DUAL": DUAL, "SLACKNESS": SLACKNESS}
    certain = frozenset(meanings[kind] for kind in said if kind in meanings)
    # "Stationarity" and "feasibility" each leave open which of two is meant.
    open_questions = [
        [{one}, {other}, {one, other}]
        for word, one, other in (("STATIONARITY", IN_W, IN_B), ("FEASIBILITY", PRIMAL, DUAL))
        if kinds.count(word) > len(certain & {one, other})
    ]
    return [certain.union(*choice) for choice in product(*open_questions)]
