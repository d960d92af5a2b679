"""Whether a name or formula beside a value speaks of the answer, of something else, or of neither."""

import re
from collections.abc import Sequence
from typing import Literal

from graders.reading.arithmetic import Symbolic
from graders.reading.evaluate import Side
from graders.reading.idioms.place import POINT
from graders.reading.question import ARRAYS, FORMULAS, Question, Sort, indices, signatures, stem
from graders.reading.tokens import dictionary

Standing = Literal[
    "own",  # b = 3, where b is asked for
    "bare",  # 3
    "neutral",  # y - w·x = 3: a formula or a free name, which may well mean the answer
    "foreign",  # w = 3
    "equation",  # 2b = 6
    "point",  # x2, which only says where
    "unknown",  # 3x = 3: something that cannot be accounted for
]
SOMETHING = "it"  # stands before a span that begins with a relation
_SYMBOL = re.compile(r"‖w‖|[^\W\d]'?")
_SCALED = re.compile(r"(?<![_\d])\d+[^\W\d_Σ](?![^\W\d]|')")  # a number times a plain letter


def is_label(side: Side, among: int, question: Question) -> bool:
    """In a formula, too, a lone letter names something."""
    if isinstance(side.thing, Symbolic):
        return True
    lone = among == 1 and re.fullmatch(r"[^\W\d](_\d+)?", side.spelled)
    return question.sort in FORMULAS and bool(lone or side.spelled in question.names)


def hides_value(name: str) -> bool:
    """`17/9 α3` is no name. It is a value that has run into the next one."""
    return bool(re.fullmatch(r"[-+/.√\d]*\d[^\W\d](_\d+)?", name))


def indices_of(name: str, question: Question) -> tuple[int, ...]:
    """The one entry that a name speaks of."""
    found = indices(name)
    return found if len(found) == 1 and question.sort in ARRAYS else ()


def standing_of(name: str, question: Question) -> Standing:
    vocabulary, general = question.vocabulary, stem(name)
    if _is_own(name, question):
        return "own"
    if name == SOMETHING or general in (POINT, *vocabulary.points):
        return "point"
    if general in signatures(question.naming.tolerated):
        return "neutral"
    if question.names and general in signatures(vocabulary.quantities):
        return "foreign"
    return "equation" if _is_equation(general, question) else "neutral"


def _is_own(name: str, question: Question) -> bool:
    if question.sort is not Sort.SCALAR or not indices(name):
        return stem(name) in question.names
    return (stem(name),) == question.names[:1] and question.entry in (None, *indices(name))


def _is_equation(formula: str, question: Question) -> bool:
    """`2b = 6` holds the answer, but its right side is not the answer."""
    if formula.isalpha() and (len(formula) == 1 or formula in question.vocabulary.nouns or len(formula) > 3):
        return False
    symbols = set(_SYMBOL.findall(formula))
    if not question.names:
        return question.sort not in FORMULAS and symbols <= question.vocabulary.unknowns and not formula.endswith("'")
    first = question.names[0]
    return first in formula if len(first) > 3 and first.isalpha() else symbols >= set(_SYMBOL.findall(first))


def standing_of_chain(chain: Sequence[Side], values: Sequence[Side], question: Question) -> tuple[str, Standing]:
    """The label that decides what a chain is about, and its standing. No side of it is passed over unjudged."""
    labels = [side for side in chain if side not in values]
    judged = [
        (
            side.spelled,
            standing_of((side.listed or [side.spelled])[0] if _lists_names(side) else side.spelled, question),
        )
        for side in labels
    ]
    for side, (name, standing) in zip(labels, judged, strict=True):
        trails = side is chain[-1] or judged[0][1] != "own" or stem(name).lstrip("-0123456789./") == stem(judged[0][0])
        if standing != "own" and _is_unaccounted(side, trails, len(chain), values, question):
            return name, "equation" if side is chain[0] and len(chain) == 2 else "unknown"
    leading = judged[: list(chain).index(values[0])]
    for wanted, among in (("own", judged), ("equation", judged), ("foreign", leading), ("neutral", leading)):
        for name, standing in among:
            if standing == wanted:
                return name, standing
    return "", "bare"


def _lists_names(side: Side) -> bool:
    return len(set(map(stem, side.listed))) == 1


def _is_unaccounted(side: Side, trails: bool, length: int, values: Sequence[Side], question: Question) -> bool:
    """A side may hide a value or a term: `5/8 a3` in `a2 = 5/8 a3 = 1`, or a formula with an unknown word in it."""
    names = side.thing.names if isinstance(side.thing, Symbolic) else ()
    words = [stem(name) for name in names if len(stem(name).strip("∂'")) > 1 and name != "‖w‖"]
    known = dictionary(question.vocabulary)
    is_plain_name = names == (side.spelled,)
    if not is_plain_name and any(
        known.senses(word) is None and word not in question.vocabulary.nouns for word in words
    ):
        return True
    if question.sort in FORMULAS:
        return False
    is_number = not any(value.listed[1:] for value in values)
    scaled_name = hides_value(side.spelled)
    return is_number and not words and bool(scaled_name or (trails and _SCALED.search(side.spelled)))
