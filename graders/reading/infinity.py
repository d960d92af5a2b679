"""±∞ as an answer, alone or with its reason. A text that speaks of ∞ in any other way has no reading."""

import re
import unicodedata

from generator.values import INFINITY, MINUS_INFINITY
from graders.reading.values import Refusal

# `inf` before L, a subscript or `=` is the infimum.
_SPELLINGS = re.compile(
    r"(?<![^\W_])(?:(?:np|numpy|math)\.inf|infty|infinity|infinite|infinit|unendlich(?: gross)?|unendl\.?|oo"
    r"|inf(?! ?(?:[_=:]|\(?l\b|\(w,|over\b|über\b|von\b|of\b|ist?\b)))(?![^\W_])|♾️?"
)
_UNBOUNDED = r"unbounded|not bounded|unbeschränkt|nicht beschränkt|unbegrenzt"
_ABOVE, _BELOW = r"(?:from )?above|nach oben", r"(?:from )?below|nach unten"
_SIGNS = {"+": "plus|positive?", "-": "minus|negative?"}
_OPERATOR = r"(?:sup|inf|max|min)(?:remum|imum)?(?:_? ?(?:α|alpha|a|λ|lambda|w, ?b)(?: ?(?:>=|≥|geq?) ?0)?)?"
_FILLER = (
    rf"{_OPERATOR}|l|w|the|das|der|value|wert|it|es|is|ist|wird|becomes|goes|tends|grows|to|geht|wächst|gegen|gleich"
    r"|equals|=|->|→"
)
_VALUE = re.compile(rf"(?:(?:{_FILLER}) ?){{0,8}}([-+]?) ?([∞↕↑↓])(?: ist)?")
_OF_L = re.compile(r"\b([lw]) ?\((?:w, ?\w+, ?)?\w+\)")
_BECAUSE, _SO = "because|since|as|da|weil|denn|wegen", "so|thus|hence|therefore|also|daher|somit|deshalb|folglich"
_BREAK = re.compile(rf"(\b(?:{_BECAUSE}|{_SO})\b|=>|⇒|(?<!w),(?!\d)|[;:\n]|\.(?!\d)|(?<=[∞↕↑↓]) ?\()")
_LIMIT = re.compile(r"\b(?:α|alpha|a|λ|lambda|b|w_?0)_? ?\w? ?(?:->|→|to|gegen) ?[-+±]? ?∞")
_HEDGE = re.compile(
    r"\?|\b(?:or|oder|if|falls|wenn|sonst|else|otherwise|unless|but|aber|doch|nein|no|maybe|vielleicht|bzw)\b"
)
# What makes L unbounded: a broken constraint, or multipliers that are out of balance.
_GROUND = re.compile(r"verletzt|violat|infeasible|not feasible|unzulässig|nicht zulässig|< ?1\b|(?:≠|!=|neq?) ?0")


def speaks_of_infinity(typed: str) -> bool:
    return bool(re.search("[∞↕↑↓]", _in_signs(typed)))


def read_infinity(typed: str, direction: int) -> str:
    """`direction` is that in which the quantity can be unbounded, and so what this word means by itself."""
    text = _LIMIT.sub("…", _in_signs(typed))
    if _HEDGE.search(text):
        raise Refusal("hedge")
    pieces = ["", *(piece.strip(" ()!") for piece in _BREAK.split(text)), ""]
    values, is_reason = set(), False
    for before, clause, after in zip(pieces[:-1:2], pieces[1::2], pieces[2::2], strict=True):
        is_reason = bool(re.fullmatch(_BECAUSE, before)) or (
            is_reason and not re.fullmatch(f"{_SO}|[=>⇒;.\n]+", before)
        )
        if found := _VALUE.fullmatch(clause):
            if direction > 0 and found[1] == "-" and "- " in clause:
                raise Refusal("operation")  # it may be a dash
            sign = {"↕": direction, "↓": -1}.get(found[2], 1)
            values.add(MINUS_INFINITY if found[1] == "-" or sign < 0 else INFINITY)
        elif re.search(r"[∞↕↑↓]|^[-\d/., ]+$", clause):
            raise Refusal("operation")
        elif clause and not (is_reason or _GROUND.search(clause) or re.fullmatch(f"{_FILLER}|…|[a-z ]*…", clause)):
            raise Refusal("operation" if after else "syntax")
    if len(values) != 1:
        raise Refusal("hedge" if values else "no-value")
    return values.pop()


def _in_signs(typed: str) -> str:
    """With ∞ for each of its spellings, and an arrow for `unbounded`: above, below or either."""
    text = unicodedata.normalize("NFKC", typed).casefold().replace("−", "-").replace("–", "-")
    text = re.sub(r"[^\S\n]+", " ", re.sub(r"[$`{}*\"]|\\[()\[\]]", "", text).replace("\\", " "))
    text = _OF_L.sub(r"\1", _SPELLINGS.sub("∞", text))
    for side, arrow in ((_ABOVE, "↑"), (_BELOW, "↓")):
        text = re.sub(rf"(?:{side}) (?:{_UNBOUNDED})|(?:{_UNBOUNDED}) (?:{side})", arrow, text)
    for sign, words in _SIGNS.items():
        text = re.sub(rf"\b(?:{words}) ?∞", f"{sign}∞", text)
    return re.sub(_UNBOUNDED, "↕", text)
