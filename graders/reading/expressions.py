"""Numbers, vectors, matrices and formulas: from clauses, through each spelling of their spans, to the readings."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from graders.reading import formulas
from graders.reading.claims import Parsed, Walk
from graders.reading.clauses import Clause
from graders.reading.commas import BREAK, spellings
from graders.reading.evaluate import Evaluator
from graders.reading.labels import SOMETHING
from graders.reading.numbers import number_readings
from graders.reading.question import FORMULAS, Question, Sort
from graders.reading.results import mentions
from graders.reading.syntax import parse
from graders.reading.values import Number, OverLimit, Reading, Refusal

_FRACTION = re.compile(r"(-?)(?:([0-9]{1,9})(?:/([1-9][0-9]{0,8}))?|⊘\{([0-9]{1,9})\}\{([1-9][0-9]{0,8})\})")
_GLOSS = re.compile(rf"(?<=[\d)\]}}]) \(((?!√)[^()]*)\)(?=[,;&\n{BREAK}]|$)")


def as_recommended(text: str, question: Question) -> list[Reading]:
    """A short cut for `-7/13` and `(1/7, 0, -2)`, as most answers are. The grammar reads them the same, but slower."""
    is_vector = question.sort is Sort.VECTOR and text[:1] + text[-1:] == "()"
    items = text[1:-1].split("; " if ";" in text else ", ") if is_vector else [text]
    matches = [match for item in items if (match := _FRACTION.fullmatch(item))]
    if len(matches) < len(items) or not (len(items) == question.size if is_vector else question.sort is Sort.SCALAR):
        return []
    values = tuple(Fraction(int(m[1] + (m[2] or m[4])), int(m[3] or m[5] or 1)) for m in matches)
    return [Reading(values if is_vector else values[0], tuple(map(Number, values)))]


def read_expression(clauses: Sequence[Clause], question: Question) -> list[Reading]:
    """A bracket after a value may be a factor, or the same value once more: `5/4 (1.25)`."""
    text = BREAK.join(span.text for clause in clauses for span in clause.spans)
    glosses = [] if question.sort in FORMULAS else _GLOSS.findall(text)
    glossed: list[Reading] = []
    with suppress(Refusal):
        glossed = _readings(_GLOSS.sub(r" = (\1)", text), clauses, question) if glosses else []
    if _is_settled(glossed) and not any(f"{gloss} ({gloss})" in text for gloss in glosses):
        return glossed
    is_plain = all(re.fullmatch(r"-?[\d.,/ %]+", gloss) for gloss in glosses)
    return _readings(text, clauses, question) + (glossed if is_plain else [])


def _is_settled(readings: Sequence[Reading]) -> bool:
    return len({reading.value for reading in readings}) == 1


def _readings(text: str, clauses: Sequence[Clause], question: Question) -> list[Reading]:
    """The readings of the first group of spellings in which any has the right shape."""
    refusals = []
    for group in spellings(text, question.sort):
        found: list[list[Reading]] = []
        for spelling in group:
            evaluators = [Evaluator(question)]
            for evaluator in evaluators:
                try:
                    found.append(_read(spelling, clauses, evaluator))
                except OverLimit:
                    raise
                except Refusal as refusal:
                    refusals.append(refusal)
                if evaluator.style == "strict":
                    evaluators += [Evaluator(question, style) for style in sorted(evaluator.doubts)]
        if found:
            # `6/5√5 = 2.68` shows how it is meant.
            return [reading for readings in list(filter(_is_settled, found)) or found for reading in readings]
    raise next((refusal for refusal in refusals if refusal.reason not in ("shape", "juxtaposed")), refusals[0])


def _read(spelling: str, clauses: Sequence[Clause], evaluator: Evaluator) -> list[Reading]:
    walk, parsed = Walk(evaluator.question), _parsed(spelling, evaluator)
    for clause in clauses:
        walk.read(clause, parsed)
    if evaluator.question.sort not in FORMULAS:
        return number_readings(walk, clauses)
    found = formulas.polynomials if evaluator.question.sort is Sort.POLYNOMIAL else formulas.systems
    return [Reading(value, (), evaluator.rounded, mentions(walk.claims)) for value in found(walk, clauses)]


def _parsed(spelling: str, evaluator: Evaluator) -> Iterator[Parsed]:
    for span in spelling.split(BREAK):
        try:
            yield evaluator.statements(parse(re.sub(r"^(?=[=<>≤≥≠])", f"{SOMETHING} ", span), "list"))
        except OverLimit:
            raise
        except Refusal as refusal:
            yield refusal
