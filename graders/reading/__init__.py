"""From what a student typed to an exact value. The text is parsed, never executed.

normalise → commas (which are decimal?) → answer.lark → evaluate → shapes; sets.py for points and words.
"""

import re
from contextlib import suppress

from generator.exact.vectors import Matrix
from generator.exercise import Form
from graders.reading import sets, shapes
from graders.reading.commas import spellings
from graders.reading.evaluate import evaluations
from graders.reading.normalise import ARROW, check_limits, normalise
from graders.reading.syntax import parse
from graders.reading.values import OverLimit, Reading, Refusal, UnreadableAnswer

__all__ = ["Reading", "UnreadableAnswer", "is_blank", "read"]

_MOST_PREMISES = 4
_BLANK = re.compile(
    r"(\w+ ?=)?[\s?._…]*"
    r"(|k\.? ?a|n/?a|idk|todo|kein(e ahnung|e idee|e antwort| plan)|no (idea|answer|clue)"
    r"|(ich )?wei(ss|ß) (ich |es )?nicht|(i )?(don['’]?t|do not) know|nicht bearbeitet|skip(ped)?)[\s?.!]*"
)


def is_blank(text: str, form: Form) -> bool:
    """Whether the student gave no answer. For a set, a dash may mean "none", so it is not blank."""
    text = " ".join(text.split()).casefold()
    if text and not text.strip("-–—/ "):
        return form not in ("indices", "conditions")
    return len(text) < 60 and bool(_BLANK.fullmatch(text))


def read(text: str, form: Form, size: int | None = None, points: Matrix | None = None) -> Reading:
    """The one reading of `text`, or UnreadableAnswer. Only form and size narrow the readings.

    `size` is a vector's length, a matrix's order, the number of points, or the dimension of w and x.
    `points` lets points be named by their coordinates.
    """
    try:
        check_limits(text, size)
        if is_blank(text, form):
            raise Refusal("empty")
        if form in ("indices", "conditions", "yes-no"):
            found = [Reading(value) for value in sets.read_set(text, form, size, points)]
        else:
            *premises, conclusion = re.split(ARROW, text) if form in ("scalar", "vector", "matrix") else [text]
            found = _readings(normalise(conclusion, form), form, size)
            # What stands before an arrow may be working, or the answer with a remark after it.
            for premise in premises[:_MOST_PREMISES]:
                with suppress(Refusal):
                    found += _readings(normalise(premise, form), form, size)
    except Refusal as refusal:
        raise UnreadableAnswer(text, form, size, refusal.reason, refusal.column_in(text)) from None
    distinct = tuple({reading.value: reading for reading in found}.values()) if len(found) > 1 else found
    if len(distinct) > 1:
        raise UnreadableAnswer(text, form, size, "ambiguous", readings=tuple(distinct))
    return distinct[0]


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
