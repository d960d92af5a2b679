"""From what a student typed to an exact value. The text is parsed, never executed.

expressions.py: normalise → commas (which are decimal?) → answer.lark → evaluate → shapes.
sets.py: points, conditions, yes and no.
"""

import re

from generator.exact.vectors import Matrix
from generator.exercise import SETS, WORDED, Form
from graders.reading.expressions import read_expression
from graders.reading.normalise import check_limits
from graders.reading.sets import read_set
from graders.reading.values import Reading, Refusal, UnreadableAnswer

__all__ = ["Reading", "UnreadableAnswer", "is_blank", "read"]

_BLANK = re.compile(
    r"(\w+ ?=)?[\s?._…]*"
    r"(|k\.? ?a|n/?a|idk|todo|kein(e ahnung|e idee|e antwort| plan)|no (idea|answer|clue)"
    r"|(ich )?wei(ss|ß) (ich |es )?nicht|(i )?(don['’]?t|do not) know|nicht bearbeitet|skip(ped)?)[\s?.!]*"
)


def is_blank(text: str, form: Form) -> bool:
    """Whether the student gave no answer. For a set, a dash may mean "none", so it is not blank."""
    text = " ".join(text.split()).casefold()
    if text and not text.strip("-–—/ "):
        return form not in SETS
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
        if form in WORDED:
            found = [Reading(value) for value in read_set(text, form, size, points)]
        else:
            found = read_expression(text, form, size)
    except Refusal as refusal:
        raise UnreadableAnswer(text, form, size, refusal.reason, refusal.column_in(text)) from None
    distinct = tuple({reading.value: reading for reading in found}.values()) if len(found) > 1 else found
    if len(distinct) > 1:
        raise UnreadableAnswer(text, form, size, "ambiguous", readings=tuple(distinct))
    return distinct[0]
