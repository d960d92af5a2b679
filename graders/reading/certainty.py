"""Whether an answer is so plain that it can lose marks without a person having seen it.

Prose can turn a value round in more ways than a program knows: `all but z4`, `Breite – 1,36`, `each over 25`. A
reading that passes over such words is loose. It is seldom right by accident, but if it is wrong the fault may be ours.
"""

import re
from collections.abc import Sequence

from graders.reading.clauses import Clause
from graders.reading.question import FORMULAS, NUMERIC, SETS, Question, Sort, signatures
from graders.reading.tokens import Token

_WEIGHTY = ("topic", "changes", "except", "but", "not", "or", "regret", "rest")
_DASH = re.compile(r"(?:\n\s*|[^\W\d]{3} +)[-–—] +(?![^\W\d]{3})")  # or a bullet, or a minus
_PYTHON_INDEX = re.compile(r"[^\W\d]\[\d")  # which may count from 0
_PASTED_INDICES = re.compile(r"array\(|tensor\(|\[\d+(?: +\d+)+\]")  # likewise
_ENDS_IN_DIFFERENCE = re.compile(r" - [\d.,%]+$")  # `5/3 - 3 points agree`
# Arithmetic that is left undone may be a range, a label and its value, or a longer root: `1 - 0.5`, `(1) -3`.
_UNDONE = re.compile(
    r"(?:^|, |[;\n] ?)(?:-?[\d.,/]*\d(?:[-–]| [-–] )|\(\d\) [-+])[\d.,/%]+(?:$|, |[;\n])"
    r"|^-?\d·\d+$"  # or a British decimal
    r"|(?i:wurzel(?: aus)?|root(?: of)?|sqrt) [\d.,/]+ ?[-+][^=]*$"
)
# Without brackets, a factor at either end may be meant for all entries: `1, 2 / 3`, `1/3 * 1, 2`.
_OUTER_FACTOR = re.compile(r"[^(\[/]*[,;][^(\[/]* / ?\d+|(?:\w+ ?= ?)?[\d/]+ ?[*·][^(\[*·,;]*[,;][^(\[*·]*")
_TICKED = re.compile(r"\[ \] *\w|☐|(?:^|\n)\+ |\+(?:,|$)")  # a list of all, with signs for what holds
_DECIMAL = re.compile(r"(?<![_\d])\d+,\d")
_RELATION = re.compile("[=<>≤≥≠]")
_INDEXED_RELATION = re.compile(r"_\d.*[=<>≤≥≠] ?[^ (\[]")  # a statement about points, which may put them in or out


def may_have_bullets(typed: str) -> bool:
    """A dash that begins a line, and stands apart, may as well be a minus."""
    return bool(re.search(r"(?m)^ *[-–—] ", typed))


def is_loose(typed: str, clauses: Sequence[Clause], question: Question) -> bool:
    said = [clause for clause in clauses if not clause.supports]
    if _PYTHON_INDEX.search(typed) or (question.sort is not Sort.POLYNOMIAL and _DASH.search(typed)):
        return True
    if question.sort not in FORMULAS and (_UNDONE if question.sort in NUMERIC else _TICKED).search(typed.strip()):
        return True
    if question.sort is Sort.INDICES and _PASTED_INDICES.search(typed):
        return True
    if question.sort is Sort.VECTOR and _OUTER_FACTOR.fullmatch(typed.strip()):
        return True
    return any(_has_loose_word(clause, question) for clause in said) or _has_loose_span(said, question)


def _has_loose_word(clause: Clause, question: Question) -> bool:
    pieces = clause.pieces
    if any(_ENDS_IN_DIFFERENCE.search(before.text) for before in pieces[:-1] if before.type == "span"):
        return True
    # `Halbiert: 5/9` tells how the value was found.
    colons = [at for at, piece in enumerate(pieces) if piece.type == "colon" and question.sort not in SETS]
    start = colons[0] if colons and clause.spans and pieces.index(clause.spans[0]) > colons[0] else 0
    return any(_is_weighty(word, clause, question) for word in pieces[start:] if word.type == "word")


def _is_weighty(word: Token, clause: Clause, question: Question) -> bool:
    if "noun" in word:
        return word.senses["noun"] not in _expected_nouns(question)
    if "rest" in word and any(span.text.endswith("0") for span in clause.spans):
        return False  # `sonst 0`
    if "none" in word and word is clause.pieces[0] and not clause.spans:
        return False
    is_operator = word.senses.get("infix") in ("+", "-", "*", "/", "^") or word.senses.get("prefix") in ("<", ">")
    compares = bool(clause.spans) and ("same" in word or "reference" in word) and "is" not in word
    return not word.senses or is_operator or compares or any(kind in word for kind in _WEIGHTY)


def _is_described(clause: Clause, question: Question) -> bool:
    """In other words than the question's, which may set some of the points aside: `g2, g1 and g3 hold strictly`."""
    return clause.pieces[-1].type == "word" and clause.nouns.isdisjoint(question.names)


def _expected_nouns(question: Question) -> set[str]:
    conditions = question.vocabulary.conditions.values() if question.sort is Sort.CONDITIONS else ()
    return {*question.names, *(noun for nouns in conditions for noun in nouns)}


def _has_loose_span(said: Sequence[Clause], question: Question) -> bool:
    """Several stretches of mathematics may be meant to be put together."""
    spans = [(clause, span.text) for clause in said for span in clause.spans]
    if question.sort is Sort.CONDITIONS:
        return any(len(text) > 5 for _, text in spans)
    if question.sort is Sort.EQUATIONS:
        return not all(_RELATION.search(item) for _, text in spans for item in re.split(r"[;&|\n]", text))
    if question.sort in FORMULAS:
        open_names = {name for earlier in question.earlier for name in signatures(earlier.naming.names)[:1]}
        is_unfinished = any(set(re.findall(r"\b\w\b", text)) & open_names - set(question.names) for _, text in spans)
        return is_unfinished or len(spans) > 1 or any(re.search("[,;&\n]", _DECIMAL.sub("", text)) for _, text in spans)
    if question.sort is Sort.INDICES:
        return len(spans) > 1 or any(_INDEXED_RELATION.search(t) or _is_described(c, question) for c, t in spans)
    values = [(clause, text) for clause, text in spans if re.search(r"(?<![_\d])\d", text)]
    if len(values) < 2 or question.sort is Sort.VECTOR:
        return False
    clause, last = values[-1]
    return not (clause.role == "conclusion" or clause.has("yields") or "=" in last)
