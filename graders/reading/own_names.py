"""An exercise's own names for its variables and its constraints."""

import re
from collections.abc import Sequence
from dataclasses import replace

from generator.exact.polynomial import Poly
from generator.exact.vectors import numbered
from generator.values import Points
from graders.reading.arithmetic import as_poly
from graders.reading.evaluate import Evaluator
from graders.reading.question import FORMULAS, Question, Sort
from graders.reading.syntax import parse
from graders.reading.tokens import MATHS, Token, spelled, tokens
from graders.reading.values import Refusal

_HARMLESS = ("is", "only", "article", "item", "items", "and")


def with_usual_names(text: str, question: Question) -> str:
    """`x = 1, y = 2` becomes `x_1 = 1, x_2 = 2`. Alone, a name that the whole answer has too keeps that meaning."""
    if not question.renamed:
        return text
    pairs = sorted(question.renamed, key=lambda pair: -len(pair[0]))
    patterns = [_spellings(name, any_case=name.lower() not in question.names or name == "x") for name, _ in pairs]
    one = re.compile("|".join(f"({pattern})" for pattern in patterns))
    # In a formula, names may stand side by side as a product.
    edge, most = ("[^\\W\\d_λμ]", 2) if question.sort in (*FORMULAS, Sort.INDICES) else ("[^\\W\\d_]", 1)
    run = re.compile(rf"(?<!{edge})(?<![_'])(?:{'|'.join(patterns)}){{1,{most}}}(?!{edge}|[\d_])")
    if all(found.lower() in question.names for found in run.findall(text)):
        return text
    return run.sub(lambda found: " ".join(pairs[(m.lastindex or 1) - 1][1] for m in one.finditer(found[0])), text)


def _spellings(name: str, any_case: bool) -> str:
    pattern = re.sub(r"(?<=[^\W\d_])_?(?=\d)", "_?", re.escape(name))
    return f"(?i:{pattern})" if any_case else pattern


def copied(text: str, question: Question) -> Points | None:
    """The constraints that the whole answer consists of: `x1 + x2 ≥ 2 and x1 ≤ 3`, or the same with `=`."""
    if not question.formulas:
        return None
    runs: list[list[Token]] = [[]]
    for token in tokens(re.sub(r"(?s)^\{(.*)\}$", r"\1", text), question.vocabulary):
        if token.type in MATHS:
            runs[-1].append(token)
        elif token.type in ("separator", "colon", "stop") or _is_harmless(token, question):
            runs.append([])
        else:
            return None
    try:
        found = [_constraint(run, question) for run in runs if run]
    except Refusal:
        return None
    # In `x1 + x2 = 2, x1 ≤ 3`, the second may be said merely to hold.
    if len({is_equation for _, is_equation in found}) != 1 or any(len(points) != 1 for points, _ in found):
        return None
    return frozenset().union(*(points for points, _ in found))


def _is_harmless(word: Token, question: Question) -> bool:
    return word.senses.get("noun") in question.names[:1] or any(kind in word for kind in _HARMLESS)


def _constraint(run: Sequence[Token], question: Question) -> tuple[Points, bool]:
    """Those that it is a multiple of, and whether it is written as an equation."""
    evaluator = Evaluator(replace(question, sort=Sort.EQUATIONS, size=len(question.vocabulary.vectors["x"])))
    (statement,) = evaluator.statements(parse(spelled(run), "list"))
    if statement.relations not in ("=", "≤", "≥") or evaluator.doubts:
        raise Refusal("which-points")
    left, right = (as_poly(side.thing) for side in statement.sides)
    typed, is_equation = right - left if statement.relations == "≥" else left - right, statement.relations == "="
    return numbered(_is_multiple(typed, each, is_equation) for each in question.formulas), is_equation


def _is_multiple(typed: Poly, function: Poly, any_sign: bool) -> bool:
    monomial, coefficient = next(iter(function.terms.items()))
    factor = typed.coefficient(*monomial) / coefficient
    return typed == function * factor and (factor > 0 or (any_sign and factor < 0))
