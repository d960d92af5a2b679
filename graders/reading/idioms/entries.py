"""Ways to say which point or entry is meant, and to give it a value."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from graders.reading.idioms.place import EDGE, POINT, Place, Replacement, ends_value, is_whole, point, starts_value
from graders.reading.question import ARRAYS, FORMULAS, Question, Sort, signature, stem
from graders.reading.tokens import MATHS, Token

_LISTS = (Sort.INDICES, Sort.VECTOR, Sort.MATRIX)


def spaced_index(p: Place) -> Replacement:
    """A phone makes `Alpha 2` of `alpha2`."""
    is_spelled_out = p[0].type == "symbol" and p[0].typed.isalpha() and len(p[0].typed) > 1 and p[0].text != "‖w‖"
    is_no_value = p[2].type in ("relation", "word", "colon") or p.question.sort in FORMULAS
    letter = "ξ" if p[0].typed.lower() == "xi" else p[0].text
    if is_spelled_out and "_" not in letter and is_whole(p[1]) and p[1].text != "0" and is_no_value:
        return [p[0].turned("symbol", f"{letter}_{p[1].text}")], 2
    return None


def numbered_item(p: Place) -> Replacement:
    """`Punkt 2`, `points 2 and 3`, `i = 1, 3`"""
    by_letter = p[0].text in ("i", "j") and p[1].text == "=" and p.question.sort is not Sort.INDICES
    if "step" in p[0] and is_whole(p[1]) and p[2].type in ("colon", "stop"):
        return [p[0]], 2
    is_number_sign = p[0].text == "no" and p[1].at > p[0].at + 2 and p.question.sort is Sort.INDICES and is_whole(p[1])
    if is_number_sign:
        return [p[0].meaning(item="")], 1
    if not (by_letter or "item" in p[0] or "items" in p[0]):
        return None
    at, numbers = 1 + by_letter, list[Token]()
    while is_whole(p[at]) and p[at + 1].text not in ("/", "*", "^"):
        numbers.append(p[at])
        end = at + 1
        joint = list(takewhile(lambda t: t.text in (",", "&") or "and" in t, (p[end], p[end + 1])))
        at = end + len(joint) if joint else len(p.tokens)
    rising = all(int(a.text) < int(b.text) for a, b in pairwise(numbers))
    if not numbers or not rising or numbers[0].text == "0" or p.question.sort is Sort.INDICES:
        return None
    if numbers[1:] and "item" in p[0] and p[end].type not in ("word", "colon", "relation"):
        end = 2  # `Punkt 2, 3` gives the value 3
    if p[end].text == "," and p[end + 1].type == "number" and not p[end + 1].spaced:
        return None  # a decimal
    between = (p[i] for i in range(1 + by_letter, end))
    return [point(token, token.text) if token.type == "number" else token for token in between], end


def ordinal(p: Place) -> Replacement:
    """`the first entry`, `the last`, and `second` in a list of such"""
    number = _position(p[0], p.question)
    is_named = "item" in p[1]
    if number and (is_named or _is_listed(p) or "article" in p[-1] or p[0].text[0].isdigit() or _count(p) == 1):
        return [point(p[0], str(number))], 1 + (is_named or p[1].text == "one")
    return None


def dotted_ordinal(p: Place) -> Replacement:
    """`der 3. Punkt`"""
    if p.question.sort not in _LISTS or not (is_whole(p[0]) and p[1].text == "."):
        return None
    is_named = "item" in p[2] and p[-1].type != "relation" and p[3].type != "number"
    return ([point(p[0], p[0].text)], 2 + is_named) if is_named or _is_listed(p) or "article" in p[-1] else None


def first_or_last_few(p: Place) -> Replacement:
    """`the last two`, `die ersten beiden`"""
    end, count = _position(p[0], p.question), _count(p)
    if not (end == 1 or (end and "last" in p[0])) or not 1 < count < 100:
        return None
    first = 1 if end == 1 else end - count + 1
    points = [point(p[0], str(i)) for i in range(first, first + count)]
    return [token for each in points for token in (each, Token("separator", "&"))][:-1], 2


def _is_listed(p: Place) -> bool:
    return any(t.text.startswith(f"{POINT}_") for t in (p[-2], p[-3])) and (p[-1].text == "," or "and" in p[-1])


def _position(word: Token, question: Question) -> int | None:
    if question.sort not in _LISTS:
        return None
    return question.size if "last" in word else int(word.senses.get("ordinal", 0))


def _count(p: Place) -> int:
    """How many the next token says there are, or 0."""
    is_last = p[2] is EDGE and p.question.sort is Sort.INDICES
    if is_whole(p[1]) and (is_last or (p[2].type == "word" and "and" not in p[2])):
        return int(p[1].text)
    return 2 if p[1].text == "beiden" else int(p[1].senses.get("number", 0))


def ellipsis(p: Place) -> Replacement:
    """`α1, ..., α5` is the whole of α."""
    texts = [p[i].text for i in range(5)]
    length = 5 if texts[1:4] == [",", "...", ","] else 3 if texts[1] in ("..", "...") else 0
    whole = stem(texts[0])
    spans_all = length and (texts[0], texts[length - 1]) == (f"{whole}_1", f"{whole}_{p.question.size}")
    return ([p[0].turned("symbol", whole)], length) if spans_all and p.question.sort is Sort.VECTOR else None


def copula(p: Place) -> Replacement:
    """`w1 ist 2a1` and `{w1: 2a1}` are equations, and `a2 is 1/4` assigns."""
    is_equation = p.question.sort is Sort.EQUATIONS
    rest = takewhile(lambda t: t.type in MATHS, p.tokens[p.at + 1 :])
    is_link = "is" in p[0] or (is_equation and p[0].type in ("colon", "arrow"))
    is_link &= not is_equation or all(t.type != "relation" for t in (*p.item, *rest))
    has_subject = ends_value(p[-1]) if is_equation else p[-1].type == "symbol" and p.question.sort is Sort.VECTOR
    return ([p[0].turned("relation", "=")], 1) if is_link and has_subject and starts_value(p[1]) else None


def within_list(p: Place) -> Replacement:
    """`1, about 2.5, ~3 then 4`"""
    if p.question.sort not in ARRAYS or not starts_value(p[1]):
        return None
    if p[-1].type in ("separator", "open") and (
        "about" in p[0] or "then" in p[0] or (p[0].text == "=" and p[-1].text != "\n")
    ):
        return [], 1
    return ([p[0].turned("separator", "&")], 1) if "then" in p[0] and ends_value(p[-1]) else None


def conjunction(p: Place) -> Replacement:
    """`1, 2, and 4` is one list."""
    length = 1 + (p[0].text == ",")
    joins = "and" in p[length - 1] and ends_value(p[-1]) and starts_value(p[length])
    return ([p[0].turned("separator", "&")], length) if joins else None


def labelled_entry(p: Place) -> Replacement:
    """`z1: -1`, `a1 → 1/4` and `x2 1/4` assign."""
    item = p.item
    is_name = p[-1].type in ("symbol", "close") and all(t.type != "operator" for t in _last_label(item))
    if p.question.sort not in ARRAYS or not is_name or not any("_" in t.text for t in _last_label(item)):
        return None
    link = p[0].type in ("colon", "arrow")
    value = [p[link], p[link + 1]]
    signed = value[0].text in ("+", "-") and value[1].type in ("number", "operator") and (link or not value[1].spaced)
    if not (signed or value[0].type == "number" or (link and value[0].text in ("√", "⊘", "("))):
        return None
    if link:
        return [p[0].turned("relation", "=")], 1
    alone = p[0].spaced and p[-1].type == "symbol" and (len(item) == 1 or stem(item[0].text) == stem(p[-1].text))
    return ([p[0].turned("relation", "="), p[0]], 1) if alone else None


def bracketed_value(p: Place) -> Replacement:
    """`x2 (2/3)` assigns."""
    is_point = p[0].type == "symbol" and "_" in p[0].text and p[-1].type not in MATHS
    if p.question.sort is not Sort.VECTOR or not (is_point and p[1].text == "(" and p[1].spaced):
        return None
    inside = list(takewhile(lambda t: t.type in ("number", "operator"), p.tokens[p.at + 2 :]))
    is_closed = inside and p[len(inside) + 2].text == ")" and p[len(inside) + 3].type not in MATHS
    is_coordinate = p.question.points and len(p.question.points[0]) == 1
    return ([p[0], Token("relation", "=")], 1) if is_closed and not is_coordinate else None


def unlinked_value(p: Place) -> Replacement:
    """`b 2.8`, where b is asked for"""
    is_own = p[0].type == "symbol" and p[-1] is EDGE and p[0].text in p.question.names
    stands_apart = p[1].type == "number" and p[1].spaced
    return ([p[0], Token("relation", "=")], 1) if is_own and stands_apart and p.question.sort is Sort.SCALAR else None


def _last_label(item: Sequence[Token]) -> list[Token]:
    return list(takewhile(lambda t: t.type in ("symbol", "open", "close"), reversed(item)))


def next_assignment(p: Place) -> Replacement:
    """`a2=5/8 a3=29/16` are two statements, since the second name is like the first."""
    if not (p[0].type == "symbol" and p[0].spaced and ends_value(p[-1])):
        return None
    item, ahead = p.item, [p[i] for i in range(12)]
    labels = [list(takewhile(lambda t: t.type != "relation", each)) for each in (item, ahead)]
    first, second = ("".join(t.text for t in label) for label in labels)
    if labels[0] == item or first == second or stem(signature(first)) != stem(signature(second)):
        return None
    if p.question.sort in FORMULAS and p[-1].type == "number" and p[-1].text != "0":
        return None  # a coefficient
    return [Token("separator", "&", at=p[0].at), p[0]], 1
