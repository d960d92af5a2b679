"""Numbers, vectors, matrices and formulas: from clauses, through each spelling of their spans, to the readings."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from graders.reading import formulas
from graders.reading.claims import Parsed, Walk
from graders.reading.clauses import Clause
from graders.reading.commas import BREAK, spellings
from graders.reading.curves import curves
from graders.reading.evaluate import Evaluator
from graders.reading.labels import SOMETHING
from graders.reading.numbers import number_readings
from graders.reading.question import FORMULAS, Question, Sort
from graders.reading.results import mentions
from graders.reading.syntax import parse
from graders.reading.values import Reading, Refusal

_GLOSS = re.compile(rf"(?<=[\d)\]}}]) \(((?!√)[^()]*)\)(?=[,;&\n{BREAK}]|$)")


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
    if evaluator.question.naming.curve:
        found = curves
    return [Reading(value, (), evaluator.rounded, mentions(walk.claims)) for value in found(walk, clauses)]


def _parsed(spelling: str, evaluator: Evaluator) -> Iterator[Parsed]:
    for span in spelling.split(BREAK):
        try:
            yield evaluator.statements(parse(re.sub(r"^(?=[=<>≤≥≠])", f"{SOMETHING} ", span), "list"))
        except Refusal as refusal:
            yield refusal
