"""The lists of points in a clause, and what it says of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from generator.values import Points
from graders.reading.clauses import Clause
from graders.reading.idioms.place import EDGE
from graders.reading.point_lists import Statement, listed, statements_in
from graders.reading.question import Question, signatures
from graders.reading.references import points_referred_to
from graders.reading.tokens import Token
from graders.reading.values import Refusal

Stance = Literal[
    "in",  # x1 is free, where the free points are asked for
    "out",  # x1 is not, or x1 is at the bound
    "bare",  # x1
    "other",  # x1 is a support vector
    "described",  # x1 gives 1/2
]
_DETERMINERS = ("item", "items", "article")
_VALUE_CUES = ("exactly", "genau", "exakt", "value", "wert", "equal", "equals", "gleich", "abstand", "distance", "of")


@dataclass(frozen=True, eq=False)
class Mention:
    points: Points
    clause: Clause
    stance: Stance
    said: frozenset[str] = frozenset()  # the nouns and comparisons that go with them
    sums_up: bool = False  # `so 1 and 3`, `the free points are 1 and 3`
    is_exception: bool = False  # `but not 6`, `ohne Punkt 5`
    is_joined: bool = False  # to the list before it, by "and" or "too" or nothing but a separator
    refusal: Refusal | None = None  # it should be a list of points, but is none

    def goes_on(self, first: "Mention") -> bool:
        return self.is_joined and (self.stance == "bare" or (self.stance, self.said) == (first.stance, first.said))


def mentions(clause: Clause, question: Question) -> Iterator[list[Mention]]:
    """Each list of points in a clause, in each of its readings."""
    pieces, nouns = clause.pieces, list(map(_noun, clause.pieces))
    lists, statements = _lists_and_statements(clause, question)
    said = frozenset(filter(None, nouns)).union(*(each.said for each in statements if not each.is_one_of_several))
    exceptions = {at for at in lists if _is_exception(pieces, at)}
    is_negated = clause.has("not") and not exceptions
    stance = _stance(clause, said, is_negated, question)
    previous = None
    for at, readings in lists.items():
        is_named = bool(question.names) and question.names[0] in nouns[:at]
        sums_up = _sums_up(clause, is_named) and len(lists) - len(exceptions) == 1
        is_joined = _is_joined(pieces if previous is None else pieces[previous:at], previous is None, clause, question)
        mention = Mention(frozenset(), clause, stance, said, sums_up, is_joined=is_joined)
        if at in exceptions:
            mention = replace(mention, stance="out", is_exception=True)
        elif not (previous is None or is_joined or clause.is_remark or stance == "out"):
            mention = replace(mention, refusal=Refusal("which-points"))
        if isinstance(readings, Refusal):
            yield [replace(mention, refusal=readings)]
        else:
            yield [replace(mention, points=points) for points in readings]
        previous = at
    in_lists = frozenset().union(*(readings[0] for readings in lists.values() if isinstance(readings, list)))
    for statement in statements:
        if not statement.points <= in_lists:
            own = statement.said if statement.is_one_of_several else said
            yield [Mention(statement.points, clause, _stance(clause, own, is_negated, question), own, is_joined=True)]


def _lists_and_statements(
    clause: Clause, question: Question
) -> tuple[dict[int, list[Points] | Refusal], list[Statement]]:
    """The lists come with their places in the clause."""
    lists: dict[int, list[Points] | Refusal] = {}
    statements = []
    for at, piece in enumerate(clause.pieces):
        if "reference" in piece and not (clause.is_remark or clause.has("given")):
            lists[at] = [points_referred_to(piece.senses["reference"], question)]
        elif piece.type == "span" and not _is_count(clause.pieces, at):
            try:
                if found := statements_in(piece.text, question, _may_be_value(clause, at)):
                    statements += found
                else:
                    lists[at] = listed(piece.text, question)
            except Refusal as refusal:
                lists[at] = refusal
    return lists, statements


def _sums_up(clause: Clause, is_named: bool) -> bool:
    is_announced = is_named or clause.has("answer", "only", "yields")
    return clause.role == "conclusion" or (is_announced and not clause.has("too"))


def _stance(clause: Clause, said: frozenset[str], negated: bool, question: Question) -> Stance:
    last = clause.pieces[-1]
    marks = [word for word in clause.pieces if "yes" in word or ("no" in word and (word is last or "not" not in word))]
    # Where the points that break a condition are asked for, a tick may mean either.
    if marks and ("fails" not in question.names or marks[0].text.isalpha()):
        return "in" if all("yes" in mark for mark in marks) else "out"
    denials = said & set(signatures(question.naming.denials))
    if said & set(question.names):
        return "described" if denials - set(question.naming.tolerated) else "out" if negated else "in"
    if denials:
        return "described" if negated else "out"
    if negated:
        return "out"
    return (
        "other" if any(not re.search("[=<>≤≥≠]", each) for each in said) else "described" if said or marks else "bare"
    )


def _noun(word: Token) -> str | None:
    verdicts = (kind for kind in ("fails", "holds") if kind in word and "yes" not in word and "no" not in word)
    return next(verdicts, None) or word.senses.get("noun")


def _is_count(pieces: Sequence[Token], at: int) -> bool:
    """`the 2 support vectors`, `3 Punkte`"""
    after = pieces[at + 1] if at + 1 < len(pieces) else EDGE
    is_plural = "items" in after or (
        "noun" in after and after.text.endswith(("vectors", "vektoren", "svs", "punkte", "points"))
    )
    return pieces[at].text.isdigit() and is_plural and not (at and "item" in pieces[at - 1])


def _may_be_value(clause: Clause, at: int) -> bool:
    """In `2 and 4 give exactly 1`, the number at the end is no point."""
    before = clause.pieces[at - 1] if at else EDGE
    is_later = clause.pieces[at] is not clause.spans[0]
    is_cued = (
        before.text in _VALUE_CUES or "yields" in before or "noun" in before or (before.type == "colon" and is_later)
    )
    goes_on = any("and" in piece for piece in clause.pieces[at + 1 : at + 2])
    is_small = clause.pieces[at].text.lstrip("= ") in ("0", "1") or before.text in _VALUE_CUES
    return is_cued and is_small and (clause.is_remark or (len(clause.spans) > 1 and not goes_on))


def _is_exception(pieces: Sequence[Token], at: int) -> bool:
    skipped = ("for", "article", "item", "items")
    before = next((piece for piece in reversed(pieces[:at]) if not any(kind in piece for kind in skipped)), EDGE)
    return "not" in before or "except" in before


def _is_joined(between: Sequence[Token], is_first: bool, clause: Clause, question: Question) -> bool:
    """`removing x1 or x7 changes it` names both, while `x1 or x7` does not settle on one."""
    if any("or" in piece for piece in between):
        offers_choice = len(clause.spans) > 1 or (clause.spans and "or" in clause.pieces[0])
        if offers_choice and not clause.is_remark and clause.nouns.isdisjoint(question.naming.tolerated):
            raise Refusal("hedge")
        return True
    words = [each for each in between if each.type == "word" and each.senses.keys().isdisjoint(_DETERMINERS)]
    return any("and" in word or "too" in word for word in words) or (is_first and bool(clause.nouns or not words))
