"""Numbers, vectors, matrices and formulas: from a text, through each of its spellings, to its readings."""

import re
from contextlib import suppress
from fractions import Fraction

from generator.exercise import NUMERIC, Form
from graders.reading import shapes
from graders.reading.commas import spellings
from graders.reading.evaluate import evaluations
from graders.reading.normalise import ARROW, normalise
from graders.reading.syntax import parse
from graders.reading.values import Number, OverLimit, Reading, Refusal

_MOST_PREMISES = 4
_FRACTION = re.compile(r"(-?)(?:([0-9]{1,9})(?:/([1-9][0-9]{0,8}))?|⊘\{([0-9]{1,9})\}\{([1-9][0-9]{0,8})\})")


def read_expression(text: str, form: Form, size: int | None) -> list[Reading]:
    *premises, conclusion = re.split(ARROW, text) if form in NUMERIC else [text]
    normal = normalise(conclusion, form)
    found = _as_recommended(normal, form, size) or _readings(normal, form, size)
    # What stands before an arrow may be working, or the answer with a remark after it.
    for premise in premises[:_MOST_PREMISES]:
        with suppress(Refusal):
            found += _readings(normalise(premise, form), form, size)
    return found


def _as_recommended(text: str, form: Form, size: int | None) -> list[Reading]:
    """A short cut for `-7/13` and `(1/7, 0, -2)`, as most answers are. The grammar reads them the same, but slower."""
    is_vector = form == "vector" and text[:1] + text[-1:] == "()"
    items = text[1:-1].split("; " if ";" in text else ", ") if is_vector else [text]
    matches = [match for item in items if (match := _FRACTION.fullmatch(item))]
    if len(matches) < len(items) or not (len(items) == size if is_vector else form == "scalar"):
        return []
    values = tuple(Fraction(int(m[1] + (m[2] or m[4])), int(m[3] or m[5] or 1)) for m in matches)
    return [Reading(values if is_vector else values[0], tuple(map(Number, values)))]


def _readings(text: str, form: Form, size: int | None) -> list[Reading]:
    """The readings of the first group of spellings in which any has the right shape."""
    refusals = []
    for group in spellings(text, form):
        found: list[Reading] = []
        for spelling in group:
            try:
                for statements, rounded in evaluations(parse(spelling, "list"), form, size):
                    found += shapes.readings(statements, form, size, rounded)
            except OverLimit:
                raise
            except Refusal as refusal:
                refusals.append(refusal)
        if found:
            return found
    raise refusals[0]
