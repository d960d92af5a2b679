"""The lists of points in a clause, and what it says of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from graders.reading.clauses import Clause
from graders.reading.idioms.place import EDGE
from graders.reading.point_lists import Points, Statement, listed, statement_in
from graders.reading.question import Question, signatures
from graders.reading.references import referred_to
from graders.reading.tokens import Token
from graders.reading.values import OverLimit, Refusal

Stance = Literal[
    "in",  # x1 is free, where the free points are asked for
    "out",  # x1 is not, or x1 is at the bound
    "bare",  # x1
    "other",  # x1 is a support vector
    "described",  # x1 gives 1/2
]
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
    said, stated = set(filter(None, nouns)), list[Points]()
    lists: dict[int, list[Points] | Refusal] = {}
    for at, piece in enumerate(pieces):
        if "reference" in piece and not (clause.is_remark or clause.has("given")):
            lists[at] = [referred_to(piece.senses["reference"], question).value]
        elif piece.type == "span" and not _is_count(pieces, at):
            found = _in_span(piece.text, question, _may_be_value(clause, at))
            if isinstance(found, Statement):
                said, stated = said | found.said, [*stated, found.points]
            else:
                lists[at] = found
    exceptions = {at for at in lists if _is_exception(pieces, at)}
    stance = _stance(clause, said, clause.has("not") and not exceptions, question)
    for previous, (at, readings) in zip([0, *lists], lists.items(), strict=False):
        is_named = bool(question.names) and question.names[0] in nouns[:at]
        sums_up = (
            is_named or clause.role == "conclusion" or clause.has("answer", "only", "yields")
        ) and not clause.has("too")
        is_first = at == next(iter(lists))
        mention = Mention(
            frozenset(),
            clause,
            "out" if at in exceptions else stance,
            frozenset(said),
            (sums_up or clause.role == "conclusion") and len(lists) - len(exceptions) == 1,
            at in exceptions,
            _is_joined(pieces if is_first else pieces[previous:at], is_first, clause, question),
        )
        if not (is_first or mention.is_joined or mention.is_exception or clause.is_remark) and stance != "out":
            mention = replace(mention, refusal=Refusal("which-points"))
        yield (
            [replace(mention, refusal=readings)]
            if isinstance(readings, Refusal)
            else [replace(mention, points=p) for p in readings]
        )
    in_lists = frozenset().union(*(readings[0] for readings in lists.values() if isinstance(readings, list)))
    for points in stated:
        if not points <= in_lists:
            yield [Mention(points, clause, stance, frozenset(said), is_joined=True)]


def _in_span(span: str, question: Question, may_be_value: bool) -> Statement | list[Points] | Refusal:
    try:
        return statement_in(span, question, may_be_value) or listed(span, question)
    except OverLimit:
        raise
    except Refusal as refusal:
        return refusal


def _stance(clause: Clause, said: set[str], negated: bool, question: Question) -> Stance:
    marks = [
        piece
        for piece in clause.pieces
        if "yes" in piece or ("no" in piece and piece is clause.pieces[-1]) or ("no" in piece and "not" not in piece)
    ]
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
    return "other" if any(each[0].isalpha() for each in said) else "described" if said or marks else "bare"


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
    has_or = any("or" in piece for piece in between)
    if (
        has_or
        and clause.nouns.isdisjoint(question.naming.tolerated)
        and not clause.is_remark
        and len(clause.spans) > 1 - ("or" in clause.pieces[0])
    ):
        raise Refusal("hedge")
    words = [
        piece for piece in between if piece.type == "word" and not {"item", "items", "article"} & piece.senses.keys()
    ]
    return (
        has_or
        or any("and" in word or "too" in word for word in words)
        or (is_first and not words)
        or (is_first and bool(clause.nouns))
    )
