"""Letters and signs that are prose: the article `a`, a dash, `# a comment`."""

from generator.part import LETTERS
from graders.reading.idioms.place import (
    EDGE,
    Place,
    Replacement,
    ends_value,
    is_whole,
    point,
    starts_value,
    will_start_value,
)
from graders.reading.question import Sort
from graders.reading.tokens import MATHS


def letter_as_word(p: Place) -> Replacement:
    """`a slack`, `I get`, and in German `1 u. 6` and `s. oben`"""
    is_article = p[0].typed in ("a", "A") and p[-1].type not in MATHS
    is_pronoun = p[0].typed in ("I", "i") and p[-1].type != "operator" and p[0].spaced == (p[-1] is not EDGE)
    if (is_article or is_pronoun) and p[1].type == "word" and p[1].spaced:
        return [p[0].meaning(article="")], 1
    if p[0].typed == "u" and p.question.sort is not Sort.POLYNOMIAL and not p.question.naming.curve:
        return [p[0].meaning(**{"and": ""})], 1 + (p[1].text == ".")
    return ([p[0].meaning(same="")], 2) if p[0].typed == "s" and p[1].text == "." and p[2] is not EDGE else None


def part_reference(p: Place) -> Replacement:
    """`same as (a)`, `wie b)`, `siehe Teil 2a`"""
    if p.question.sort is Sort.CONDITIONS or p[-1].type in ("number", "symbol", "operator", "close", "sum"):
        return None
    opened = int(p[0].text == "(")
    at = opened + (is_whole(p[opened]) and not p[opened + 1].spaced)
    letter, closed = p[at].typed.lower(), p[at + 1].text == ")"
    if p[at].type != "symbol" or letter not in tuple(LETTERS):
        return None
    unclosed = sum((t.type == "open") - (t.type == "close") for t in p.done)
    own_bracket = closed and (opened or not unclosed or p[at + 2].text == ")")
    announced = "part" in p[-1] or (any("same" in p[i] for i in (-1, -2)) and p[-1].type == "word")
    if own_bracket or (announced and not opened and (closed or p[at + 1].type not in MATHS)):
        return [p[0].meaning(reference=letter)], at + 1 + bool(own_bracket)
    return None


def reason_word(p: Place) -> Replacement:
    """`8, as the gap is 0` gives a reason; `da kommt 8 raus` does not; `wegen C = 1 ist …` gives only a short one."""
    if p[0].text == "as" and p[-1].type not in ("word", "edge"):
        return [p[0].meaning(because="")], 1
    if p[0].text == "da" and any(kind in p[1] for kind in ("yields", "is")) | (p[1].text in ("steht", "kam", "hab")):
        return [p[0].meaning(filler="")], 1
    starts_sentence = p[-1].type in ("edge", "stop") or p[-1].text == "\n"
    if p[0].text in ("if", "unless", "wenn", "falls") and ends_value(p[-1 - (p[-1].text == ",")]):
        return [p[0].meaning(because="")], 1
    is_preposition = p[0].text in ("wegen", "wg", "aufgrund", "because of", "due to")
    return ([p[0].meaning(given="")], 1) if is_preposition and starts_sentence else None


def but(p: Place) -> Replacement:
    """`all but z4` makes an exception, and `nicht aber B` is one denial."""
    if "but" not in p[0] or p[-1].type != "word":
        return None
    if p[0].text == "aber" and ("not" in p[-1] or "not" in p[1]):
        return [], 1
    is_whole_group = any(kind in p[-1] for kind in ("all", "noun", "items")) or p[-1].text in ("one", "anything")
    goes_on = p[1].type in MATHS or ("all" in p[-1] and "not" not in p[1])
    return ([p[0].meaning(**{"except": ""})], 1) if p[0].text == "but" and is_whole_group and goes_on else None


def comment(p: Place) -> Replacement:
    """`#4` is a point, `#SV` a count, and `# sure` a remark."""
    if p[0].type != "hash":
        return None
    if is_whole(p[1]) and not p[1].spaced:
        return [point(p[0], p[1].text)], 2
    return [p[0].meaning(which="")] if p[1].spaced else [], 1


def dash(p: Place) -> Replacement:
    """`x3 - on the margin`, and `Ergebnis - -2`"""
    if p[0].text == "-" and p[1].text in ("+", "-") and p[1].spaced and p[-1].type not in MATHS:
        return ([], 1) if starts_value(p[2]) and not p[2].spaced else None
    if p[0].text == "-" and "about" in p[1] and p[-1].type in ("edge", "colon", "relation"):
        return [p[0]], 2  # `- ca. 0,5`
    is_dash = p[0].text == "-" and p[1].type == "word" and p[1].spaced and not will_start_value(p[1])
    may_be_sign = p[-1].type in ("edge", "colon", "relation") and "filler" in p[1] and p[2].type == "number"
    return ([p[0].turned("separator", ";")], 1) if is_dash and not may_be_sign else None  # not `- knapp 3`


def arrow(p: Place) -> Replacement:
    return ([p[0].meaning(so="")], 1) if p[0].type == "arrow" else None


def equation_number(p: Place) -> Replacement:
    """`(1) w1 = a1` and `II: w2 = a2`. After an equation, `(2)` may as well be a factor."""
    if p.question.sort is not Sort.EQUATIONS:
        return None
    opened = int(p[0].text == "(")
    numbers = p[opened].typed in ("I", "II", "III") or (opened and p[1].typed in tuple("123"))
    if not (numbers and p[opened + 1].text in (")", ":")):
        return None
    if p[-1].type not in MATHS and p[opened + 2].spaced and p[opened + 2].type != "relation":
        return [p[0].meaning(filler="")], opened + 2
    if p[0].spaced and p[opened + 2].type not in MATHS:
        return [p[0].turned("junk", "?")], opened + 2
    return None
