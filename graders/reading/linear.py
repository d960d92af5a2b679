"""What lines and inequalities share: the statements in a text, and how precise their coefficients are.

Few words are let through. Whatever is passed over makes the reading loose, so it can earn marks but not lose them.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from generator.exact.rational import ZERO
from graders.reading.arithmetic import literal
from graders.reading.clauses import Clause, clauses
from graders.reading.commas import BREAK, spellings
from graders.reading.evaluate import Evaluator, Statement
from graders.reading.question import Question, Sort
from graders.reading.results import check_not_retracted
from graders.reading.syntax import parse
from graders.reading.tokens import Token
from graders.reading.values import Number, Reading, Refusal

_HARMLESS = ("article", "so", "yields", "and", "is", "for", "answer", "item", "items", "about")
# The fillers that leave no doubt. Others may: `between (0, 0) and (2, 2)`.
_PLAIN = re.compile(
    r"line|gerade|equation|gleichung|constraints?|through|durch|goes|passes|geht|verläuft|it|sie|lautet|i|ich|we|wir"
)
_WEIGHTY = ("changes", "except", "but", "not", "none", "or", "regret", "rest", "reference", "before")


@dataclass(frozen=True)
class LinearReading(Reading):
    steps: Mapping[Fraction, Fraction] = field(default_factory=dict, compare=False)  # of the decimals, by their size
    points: tuple[tuple[Number, ...], ...] = ()  # through which a line was said to go

    def number(self, coefficient: Fraction) -> Number:
        """A decimal that was typed has its places. Another fraction may have been computed from decimals."""
        is_computed = self.rounded and coefficient.denominator > 1
        return Number(coefficient, self.steps.get(abs(coefficient), ZERO if is_computed else None))


def spans_of(text: str, question: Question, like: Sort) -> tuple[list[str], bool]:
    """The stretches of mathematics that state the answer, and whether anything beside them may matter."""
    said = clauses(text, replace(question, sort=like))
    check_not_retracted(said)
    stating = [clause for clause in said if not clause.supports]
    words = [word for clause in stating for word in clause.pieces if word.type == "word"]
    for word in words:
        _check(word, question)
    if any(map(_is_only_parallel, stating)):
        raise Refusal("operation")
    is_plain = len(stating) == len(said) and all("noun" in word or _is_harmless(word) for word in words)
    spans = [span for clause in stating for span in _without_labels(clause)]
    if not spans:
        raise Refusal("no-value")
    return spans, not is_plain


def _is_only_parallel(clause: Clause) -> bool:
    """`parallel to v = 2u` names another line, unlike `parallel through x4: v = 2u + 1`."""
    texts = [piece.text for piece in clause.pieces]
    return "parallel" in texts and ":" not in texts and any("=" in text for text in texts)


def _is_harmless(word: Token) -> bool:
    return any(kind in word for kind in _HARMLESS) or bool(_PLAIN.fullmatch(word.text))


def _check(word: Token, question: Question) -> None:
    if not word.senses:
        raise Refusal("word", word=word.typed)
    if word.senses.get("noun") in question.names or (word.text == "bzw" and question.sort is Sort.LINE):
        return  # two lines that differ are two readings
    if "noun" in word and word.senses["noun"] not in question.naming.tolerated:
        raise Refusal("other")
    if any(kind in word for kind in _WEIGHTY):
        raise Refusal("hedge" if "or" in word else "operation")


def _without_labels(clause: Clause) -> list[str]:
    """A name before a colon says what follows: `g:`, `x2:`, `i = 2:`, `f = 0:`."""
    after = [*clause.pieces[1:], None]
    label = r"(?:^|[,;\n] ?)(?:[^\W\d](?:_\d+)?|[if] ?(?:\(x\) ?)?= ?[-+]?\d+)$"
    texts = (
        re.sub(label, "", piece.text) if following and following.type == "colon" else piece.text
        for piece, following in zip(clause.pieces, after, strict=True)
        if piece.type == "span"
    )
    return list(filter(None, texts))


def readings_of(
    spans: Sequence[str], question: Question, interpret: Callable[[list[Statement]], list[LinearReading]]
) -> list[LinearReading]:
    """With the commas taken in the likeliest way that makes sense."""
    refusals = []
    for group in spellings(BREAK.join(spans), Sort.POLYNOMIAL):
        found = []
        for spelling in group:
            try:
                found += _readings(spelling, question, interpret)
            except Refusal as refusal:
                refusals.append(refusal)
        if found:
            return found
    raise refusals[0]


def _readings(
    spelling: str, question: Question, interpret: Callable[[list[Statement]], list[LinearReading]]
) -> list[LinearReading]:
    evaluator = Evaluator(replace(question, sort=Sort.POLYNOMIAL))
    statements = [each for span in spelling.split(BREAK) for each in evaluator.statements(parse(span, "list"))]
    if evaluator.doubts:
        raise Refusal("precedence")
    decimals = map(literal, re.findall(r"\d*\.\d+", spelling))
    steps = {number.value: number.step for number in decimals if number.step and isinstance(number.value, Fraction)}
    return [replace(each, rounded=evaluator.rounded, steps=steps) for each in interpret(statements)]
