"""Numbers, vectors, matrices and formulas: from a text, through each of its spellings, to its readings."""

import re
from contextlib import suppress

from generator.exercise import NUMERIC, Form
from graders.reading import shapes
from graders.reading.commas import spellings
from graders.reading.evaluate import evaluations
from graders.reading.normalise import ARROW, normalise
from graders.reading.syntax import parse
from graders.reading.values import OverLimit, Reading, Refusal

_MOST_PREMISES = 4


def read_expression(text: str, form: Form, size: int | None) -> list[Reading]:
    *premises, conclusion = re.split(ARROW, text) if form in NUMERIC else [text]
    found = _readings(normalise(conclusion, form), form, size)
    # What stands before an arrow may be working, or the answer with a remark after it.
    for premise in premises[:_MOST_PREMISES]:
        with suppress(Refusal):
            found += _readings(normalise(premise, form), form, size)
    return found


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
