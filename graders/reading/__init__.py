"""From what a student typed to an exact value. The text is parsed, never executed.

Find the mathematics in the prose:  rewrites → own_names → tokens → idioms → clauses
Parse each span of it:              commas (which are decimal?) → answer.lark → evaluate
Account for every value:            claims → results → numbers, formulas; or points, conditions; or lines, inequalities
Say how sure that is:               certainty
"""

import re
from collections.abc import Callable
from dataclasses import replace

from graders.reading.blanks import is_blank
from graders.reading.certainty import is_loose, may_have_bullets
from graders.reading.clauses import Clause, clauses
from graders.reading.conditions import read_conditions
from graders.reading.expressions import read_expression
from graders.reading.inequalities import read_inequalities
from graders.reading.infinity import read_infinity, speaks_of_infinity
from graders.reading.letters import read_letters
from graders.reading.limits import MAX_LENGTH, check_limits, check_traps
from graders.reading.lines import read_line
from graders.reading.numbers import reading_of
from graders.reading.own_names import copied, with_usual_names
from graders.reading.points import read_points
from graders.reading.question import SETS, WRITTEN, Earlier, Question, Sort
from graders.reading.references import references, says_unchanged
from graders.reading.results import check_not_retracted
from graders.reading.rewrites import respelled
from graders.reading.short_cut import as_recommended, outright
from graders.reading.values import Number, OverLimit, Reading, Refusal, UnreadableAnswer
from graders.reading.yes_no import read_yes_no

__all__ = ["Earlier", "Question", "Reading", "Sort", "UnreadableAnswer", "is_blank", "read"]

_PARTS_LETTER = re.compile(r"^\(?[a-h]\) (?=[^\W\d]{4})(?!.*\b[a-h]\))")  # which is not the b of stationarity


def read(text: str, question: Question, earlier: Callable[[], tuple[Earlier, ...]] | None = None) -> Reading:
    """The one reading of `text`, or UnreadableAnswer. Few texts need the `earlier` answers, so those come on demand."""
    size = question.size
    if len(text) < MAX_LENGTH and (plain := as_recommended(text, question)):
        return plain
    try:
        check_limits(text, size)
        if is_blank(text, question.sort):
            raise Refusal("empty")
        found = _readings(text, replace(question, earlier=earlier()) if earlier else question)
    except OverLimit:
        raise UnreadableAnswer(text, size, "limit") from None
    except Refusal as refusal:
        raise UnreadableAnswer(text, size, refusal.reason, refusal.column_in(text), word=refusal.word) from None
    distinct = tuple({reading.value: reading for reading in found}.values()) if len(found) > 1 else found
    if len(distinct) > 1:
        raise UnreadableAnswer(text, size, "ambiguous", readings=tuple(distinct))
    return distinct[0]


def _readings(typed: str, question: Question) -> list[Reading]:
    if question.sort in WRITTEN:
        return [Reading(typed if question.sort is Sort.TEXT else read_letters(typed, question.size or 26))]
    if question.naming.unbounded and speaks_of_infinity(typed):
        return [Reading(read_infinity(typed, question.naming.unbounded))]
    if question.before and says_unchanged(typed):
        return [reading_of(tuple(map(Number, question.before)), question)]
    if numbers := outright(typed, question):
        return [reading_of(numbers, question)]
    text = typed
    for pattern, meaning in question.naming.respellings:
        is_taken = any(re.fullmatch(pattern, name) for name, _ in question.renamed)  # by the instructor
        text = text if is_taken else re.sub(pattern, meaning, text)
    text = with_usual_names(respelled(text), question)
    text = _PARTS_LETTER.sub("", text) if question.sort is Sort.CONDITIONS else text
    if question.sort is Sort.YES_NO:
        return [Reading(read_yes_no(text))]
    check_traps(text)
    if question.sort in (Sort.LINE, Sort.INEQUALITIES):
        found = (read_line if question.sort is Sort.LINE else read_inequalities)(text, question)
        return [replace(reading, is_loose=True) for reading in found] if may_have_bullets(typed) else found
    if constraints := copied(text, question):
        return [Reading(constraints)]
    said = clauses(text, question)
    check_not_retracted(said)
    found = _of_clauses(said, question)
    return [replace(reading, is_loose=True) for reading in found] if is_loose(typed, said, question) else found


def _of_clauses(said: list[Clause], question: Question) -> list[Reading]:
    if question.sort in SETS:
        return list(map(Reading, (read_points if question.sort is Sort.INDICES else read_conditions)(said, question)))
    found = _with_references(said, question)
    if len({reading.value for reading in found}) > 1 and any(clause.has("or") for clause in said):
        raise Refusal("hedge")
    return found


def _with_references(said: list[Clause], question: Question) -> list[Reading]:
    try:
        found = read_expression(said, question)
    except Refusal as refusal:
        if refusal.reason not in ("no-value", "other"):
            raise
        try:
            return references(said, question, alone=True)
        except Refusal as unresolved:
            raise (unresolved if unresolved.reason == "reference" else refusal) from None
    return found + references(said, question, alone=False)
