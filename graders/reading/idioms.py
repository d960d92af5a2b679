"""Words and signs whose part depends on their neighbours: `2 von 65`, `Punkt 3`, `8:√58`, `wie (a)`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from generator.exercise import FORMULAS, NUMERIC, PART_LETTERS
from graders.reading.question import Question, signature, stem
from graders.reading.tokens import MATHS, Token

EDGE = Token("edge", "")
POINT = "i"  # the letter of a point or entry that is named by its number alone


@dataclass(frozen=True)
class Place:
    """A token with those before it, which are final, and those after it."""

    done: Sequence[Token]
    tokens: Sequence[Token]
    at: int
    question: Question

    def __getitem__(self, offset: int) -> Token:
        if offset < 0:
            return self.done[offset] if len(self.done) >= -offset else EDGE
        return self.tokens[self.at + offset] if self.at + offset < len(self.tokens) else EDGE

    @property
    def item(self) -> list[Token]:
        """The mathematics since the last separator or word."""
        return list(takewhile(lambda token: token.type in MATHS, reversed(self.done)))[::-1]


Replacement = tuple[Sequence[Token], int] | None  # the tokens that take the place of so many


def _is_whole(token: Token) -> bool:
    return token.type == "number" and token.text.isdigit() and len(token.text) < 5


def ends_value(token: Token) -> bool:
    return token.type in ("number", "symbol", "close") or token.text == "%"


def _starts_value(token: Token) -> bool:
    return token.type in ("number", "symbol", "open", "sum") or token.text in ("√", "⊘", "-", "+")


def _will_start_value(token: Token) -> bool:
    return _starts_value(token) or "number" in token or token.senses.get("prefix") in ("√", "-")


def _point(token: Token, number: str) -> Token:
    return token.turned("symbol", f"{POINT}_{number}")


def letter_as_word(p: Place) -> Replacement:
    """`a slack`, `I get`, and in German `1 u. 6` and `s. oben`"""
    is_article = p[0].typed in ("a", "A") and p[-1].type not in MATHS
    is_pronoun = p[0].typed in ("I", "i") and p[-1].type != "operator" and p[0].spaced == (p[-1] is not EDGE)
    if (is_article or is_pronoun) and p[1].type == "word" and p[1].spaced:
        return [p[0].meaning(article="")], 1
    if p[0].typed == "u" and p.question.form != "polynomial":
        return [p[0].meaning(**{"and": ""})], 1 + (p[1].text == ".")
    return ([p[0].meaning(same="")], 2) if p[0].typed == "s" and p[1].text == "." and p[2] is not EDGE else None


def spaced_index(p: Place) -> Replacement:
    """A phone makes `Alpha 2` of `alpha2`."""
    is_spelled_out = p[0].type == "symbol" and p[0].typed.isalpha() and len(p[0].typed) > 1 and p[0].text != "‖w‖"
    is_index = (
        _is_whole(p[1])
        and p[1].text != "0"
        and (p[2].type in ("relation", "word", "colon") or p.question.form in FORMULAS)
    )
    letter = "ξ" if p[0].typed.lower() == "xi" else p[0].text
    return (
        ([p[0].turned("symbol", f"{letter}_{p[1].text}")], 2)
        if is_spelled_out and is_index and "_" not in letter
        else None
    )


def part_reference(p: Place) -> Replacement:
    """`same as (a)`, `wie b)`, `siehe Teil 2a`"""
    if p.question.form == "conditions" or p[-1].type in ("number", "symbol", "operator", "close", "sum"):
        return None
    opened = int(p[0].text == "(")
    at = opened + (_is_whole(p[opened]) and not p[opened + 1].spaced)
    letter, closed = p[at].typed.lower(), p[at + 1].text == ")"
    if p[at].type != "symbol" or letter not in tuple(PART_LETTERS):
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


def comment(p: Place) -> Replacement:
    """`#4` is a point, `#SV` a count, and `# sure` a remark."""
    if p[0].type != "hash":
        return None
    if _is_whole(p[1]) and not p[1].spaced:
        return [_point(p[0], p[1].text)], 2
    return [p[0].meaning(which="")] if p[1].spaced else [], 1


def dash(p: Place) -> Replacement:
    """`x3 - on the margin`"""
    is_dash = p[0].text == "-" and p[1].type == "word" and p[1].spaced and not _will_start_value(p[1])
    return ([p[0].turned("separator", ";")], 1) if is_dash else None


def numbered_item(p: Place) -> Replacement:
    """`Punkt 2`, `points 2 and 3`, `i = 1, 3`"""
    by_letter = p[0].text in ("i", "j") and p[1].text == "=" and p.question.form != "indices"
    if "step" in p[0] and _is_whole(p[1]) and p[2].type in ("colon", "stop"):
        return [p[0]], 2
    is_number_sign = p[0].text == "no" and p[1].at > p[0].at + 2 and p.question.form == "indices" and _is_whole(p[1])
    if is_number_sign:
        return [p[0].meaning(item="")], 1
    if not (by_letter or "item" in p[0] or "items" in p[0]):
        return None
    at, numbers = 1 + by_letter, list[Token]()
    while _is_whole(p[at]) and p[at + 1].text not in ("/", "*", "^"):
        numbers.append(p[at])
        end = at + 1
        joint = list(takewhile(lambda t: t.text in (",", "&") or "and" in t, (p[end], p[end + 1])))
        at = end + len(joint) if joint else len(p.tokens)
    rising = all(int(a.text) < int(b.text) for a, b in pairwise(numbers))
    if not numbers or not rising or numbers[0].text == "0" or p.question.form == "indices":
        return None
    if numbers[1:] and "item" in p[0] and p[end].type not in ("word", "colon", "relation"):
        end = 2  # `Punkt 2, 3` gives the value 3
    if p[end].text == "," and p[end + 1].type == "number" and not p[end + 1].spaced:
        return None  # a decimal
    between = (p[i] for i in range(1 + by_letter, end))
    return [_point(token, token.text) if token.type == "number" else token for token in between], end


def ordinal(p: Place) -> Replacement:
    """`the first entry`, `der 3. Punkt`, `the last two`"""
    size = p.question.size
    if p.question.form not in ("indices", "vector", "matrix"):
        return None
    length = 2 if _is_whole(p[0]) and p[1].text == "." else 1
    number = p[0].text if length == 2 else p[0].senses.get("ordinal") or ("last" in p[0] and size and str(size))
    named = "item" in p[length] and (length == 1 or (p[-1].type != "relation" and p[3].type != "number"))
    listed = any(t.text.startswith(f"{POINT}_") for t in (p[-2], p[-3])) and (p[-1].text == "," or "and" in p[-1])
    several = (
        "2"
        if p[1].text == "beiden"
        else p[1].text
        if _is_whole(p[1]) and p[2].type == "word"
        else p[1].senses.get("number")
    )
    if not number or not (named or listed or several or "article" in p[-1] or p[0].text[0].isdigit() > (length == 2)):
        return None
    if length == 2 or several in (None, "0", "1"):
        return [_point(p[0], number)], length + (named or p[1].text == "one")
    first = 1 if number == "1" else int(number) - int(several) + 1
    points = [_point(p[0], str(i)) for i in range(first, first + min(int(several), 99))]
    return [token for point in points for token in (point, Token("separator", "&"))][:-1], 2


def ellipsis(p: Place) -> Replacement:
    """`α1, ..., α5` is the whole of α."""
    texts = [p[i].text for i in range(5)]
    length = 5 if texts[1:4] == [",", "...", ","] else 3 if texts[1] in ("..", "...") else 0
    whole = stem(texts[0])
    if (
        length
        and p.question.form == "vector"
        and (texts[0], texts[length - 1]) == (f"{whole}_1", f"{whole}_{p.question.size}")
    ):
        return [p[0].turned("symbol", whole)], length
    return None


def colon(p: Place) -> Replacement:
    """`8:√58` divides, and `1: 1/4, 3: 1/2` numbers the entries."""
    if p[1].type not in ("colon", "arrow") or not _starts_value(p[2]) or p.question.form not in NUMERIC:
        return None
    if p[1].type == "arrow":
        is_index = _is_whole(p[0]) and p[-1].type not in MATHS and p.question.form == "vector"
        return ([_point(p[0], p[0].text)], 1) if is_index and not p.question.naming.signs else None
    heads_item = _is_whole(p[0]) and p[-1].type not in ("operator", "relation", "close") and not p[1].spaced
    if heads_item and p.question.form != "scalar" and (p[2].spaced or "." in p[2].text or p[3].text == "/"):
        return ([_point(p[0], p[0].text)], 1) if p[2].type != "symbol" or p[-1].type != "word" else None
    numeric = p[0].type == "number" or (p[0].type == "close" and p[-1].type == "number")
    if numeric and (p[2].type != "symbol" or p[2].text == "‖w‖"):
        return [p[0], p[1].turned(*(("operator", "/") if p[1].spaced == p[2].spaced else ("junk", ":")))], 2
    return None


def ratio(p: Place) -> Replacement:
    """`2 von 65`, `2 x 1/3`"""
    sign = {"von": "/", "of": "/", "x": "*"}.get(p[0].text)
    between = p[-1].type == p[1].type == "number" and p[0].spaced and p[1].spaced
    return ([p[0].turned("operator", sign)], 1) if sign and between and p.question.form in NUMERIC else None


def operator_word(p: Place) -> Replacement:
    """`2 durch Wurzel aus 5`, `at most 1`, `5 percent`"""
    infix, prefix, postfix = (p[0].senses.get(kind) for kind in ("infix", "prefix", "postfix"))
    if (
        infix
        and ends_value(p[-1])
        and _will_start_value(p[1])
        and (infix in "..+" if p.question.form == "indices" else infix != "..")
    ):
        return [p[0].turned("operator", infix)], 1
    if postfix and ends_value(p[-1]):
        return [p[0].turned("operator", "^"), Token("number", "2")] if postfix == "^2" else [
            p[0].turned("operator", postfix)
        ], 1
    if not prefix or not _will_start_value(p[1]):
        return None
    if prefix == "-" and p.question.form == "indices" and p[-1].type != "open":
        return [p[0].meaning(**{"except": ""})], 1
    if prefix == "Σ":
        return ([p[0].turned("sum", prefix)], 1) if p[1].type == "symbol" or not p[1].spaced else None
    if prefix in "≤≥<>≠":
        return None if "filler" in p[0] and not p.question.naming.bound else ([p[0].turned("relation", prefix)], 1)
    return [p[0].turned("operator", prefix)], 1


def sign_as_class(p: Place) -> Replacement:
    """`negative, positive` and `-, +`"""
    naming = p.question.naming
    if p.question.form != "vector" or (naming.names and not naming.signs):
        return None
    alone = p[0].text in ("+", "-") and (not _starts_value(p[1]) or (p[1].text in "+-" and p[1].spaced))
    sign = p[0].text if alone else p[0].senses.get("sign", "")[:1]
    return ([p[0].turned("operator", sign), Token("number", "1")], 1) if sign else None


def number_word(p: Place) -> Replacement:
    """`are zero` and `minus eins` give values, and `the other three` counts. Anywhere else it is not understood."""
    if "number" not in p[0]:
        return None
    led = "is" in p[-1] or p[-1].type != "word" or "item" in p[-1] or ("and" in p[-1] and p[-2].type == "number")
    is_zero = p[0].senses["number"] == "0"
    if (
        is_zero
        and p[0].text not in ("zero", "null")
        and (p.question.form != "vector" or "article" in p[-1] or "mostly" in p[-1].text)
    ):
        return [p[0].meaning(filler="")], 1  # `the zeros stay`, `the sum does not vanish`
    if is_zero or (led and (p[1].type != "word" or "and" in p[1] or "or" in p[1])):
        return [p[0].turned("number", p[0].senses["number"])], 1
    counts = any(kind in t for t in (p[1], p[2]) for kind in ("noun", "item", "items", "of"))
    is_determined = any(kind in t for t in (p[-1], p[-2]) for kind in ("article", "all", "rest"))
    return [p[0].meaning(filler="") if counts or is_determined or p[0].text == "one" else p[0].meaning(changes="")], 1


def copula(p: Place) -> Replacement:
    """`w1 ist 2a1` and `{w1: 2a1}` are equations, and `a2 is 1/4` assigns."""
    is_equation = p.question.form == "equations"
    rest = takewhile(lambda t: t.type in MATHS, p.tokens[p.at + 1 :])
    is_link = "is" in p[0] or (is_equation and p[0].type in ("colon", "arrow"))
    is_link &= not is_equation or all(t.type != "relation" for t in (*p.item, *rest))
    if (
        is_link
        and _starts_value(p[1])
        and (ends_value(p[-1]) if is_equation else p[-1].type == "symbol" and p.question.form == "vector")
    ):
        return [p[0].turned("relation", "=")], 1
    return None


def within_list(p: Place) -> Replacement:
    """`1, about 2.5, ~3 then 4`"""
    if p.question.form not in ("vector", "matrix") or not _starts_value(p[1]):
        return None
    if p[-1].type in ("separator", "open") and (
        "about" in p[0] or "then" in p[0] or (p[0].text == "=" and p[-1].text != "\n")
    ):
        return [], 1
    return ([p[0].turned("separator", "&")], 1) if "then" in p[0] and ends_value(p[-1]) else None


def word_as_symbol(p: Place) -> Replacement:
    """`2/width`, `max(0, 1)`, and a name of the student's own before `=`"""
    if p[0].type != "word" or p.question.form not in (*NUMERIC, "polynomial"):
        return None
    in_formula = any(t.text in ("/", "*", "^") for t in (p[-1], p[1])) or (p[1].text == "(" and not p[1].spaced)
    in_formula |= (p[-1].text, p[1].text) == ("{", "}") and p[-2].text in ("⊘", "}")
    labels = not p[0].senses and p[1].text == "=" and p[-1].type not in MATHS
    if labels or (in_formula and p[0].senses and p.question.form in NUMERIC):
        name = p[0].senses.get("noun") or "".join(filter(str.isalpha, p[0].text))
        return [p[0].turned("symbol", name or "?")], 1
    return None


def conjunction(p: Place) -> Replacement:
    """`1, 2, and 4` is one list."""
    length = 1 + (p[0].text == ",")
    joins = "and" in p[length - 1] and ends_value(p[-1]) and _starts_value(p[length])
    return ([p[0].turned("separator", "&")], length) if joins else None


def labelled_entry(p: Place) -> Replacement:
    """`z1: -1`, `a1 → 1/4` and `x2 1/4` assign."""
    item = p.item
    is_name = p[-1].type in ("symbol", "close") and all(t.type != "operator" for t in _last_label(item))
    if p.question.form not in ("vector", "matrix") or not is_name or not any("_" in t.text for t in _last_label(item)):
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
    if p.question.form in FORMULAS and p[-1].type == "number" and p[-1].text != "0":
        return None  # a coefficient
    return [Token("separator", "&", at=p[0].at), p[0]], 1


def arrow(p: Place) -> Replacement:
    return ([p[0].meaning(so="")], 1) if p[0].type == "arrow" else None


def equation_number(p: Place) -> Replacement:
    """`(1) w1 = a1` and `II: w2 = a2`. After an equation, `(2)` may as well be a factor."""
    if p.question.form != "equations":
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


IDIOMS: tuple[Callable[[Place], Replacement], ...] = (
    part_reference, letter_as_word, spaced_index, reason_word, comment, dash, ordinal, numbered_item, ellipsis, ratio,
    operator_word, sign_as_class, number_word, colon, word_as_symbol, conjunction, equation_number, copula, within_list,
    labelled_entry, next_assignment, arrow,
)  # fmt: skip


def with_idioms(tokens: list[Token], question: Question) -> list[Token]:
    if all(token.type in ("number", "open", "close", "separator") or token.text in "/√⊘*" for token in tokens):
        return tokens
    for idiom in IDIOMS:
        done: list[Token] = []
        at = 0
        while at < len(tokens):
            replacement, count = idiom(Place(done, tokens, at, question)) or ([tokens[at]], 1)
            if replacement and replacement[0] is not tokens[at] and tokens[at].spaced:
                replacement = [replace(replacement[0], spaced=True), *replacement[1:]]
            done += replacement
            at += count
        tokens = done
    return tokens
