"""What the clauses say: each value, with what it is said of and whether it is put forward as a result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

from graders.reading.arithmetic import Symbolic
from graders.reading.clauses import Clause
from graders.reading.evaluate import Side, Statement
from graders.reading.idioms.place import EDGE
from graders.reading.labels import (
    SOMETHING,
    Standing,
    hides_value,
    indices_of,
    is_label,
    standing_of,
    standing_of_chain,
)
from graders.reading.question import FORMULAS, Question, Sort, indices, stem
from graders.reading.tokens import Token
from graders.reading.values import Refusal

Chain = tuple[Side, ...]  # sides that are said to be equal
# How a value is used, if it is not simply stated. An operand has a word such as "half" beside it.
Use = Literal["stated", "given", "denied", "required", "counted", "operand", "compared"]
Parsed = Sequence[Statement] | Refusal
_AT = ("at", "bei", "in", "im", "an", "am")


@dataclass(frozen=True, eq=False)
class Claim:
    clause: Clause
    values: tuple[Chain, ...]  # several where they are listed: `α = 1, 2, 3`
    separators: str = ""
    label: str = ""
    attached: bool = False  # the label stands in the chain, and not in the words before it
    standing: Standing = "bare"
    indices: tuple[int, ...] = ()
    rest: bool = False  # it is said of all other entries
    use: Use = "stated"
    concluded: bool = False
    doubt: Refusal | None = None  # why it cannot be taken as it stands: an unknown word, or mathematics that fails


@dataclass
class Walk:
    """Goes through the clauses from left to right, and gives each value the names that stand before it."""

    question: Question
    claims: list[Claim] = field(default_factory=list)
    unvalued: set[int] = field(default_factory=set)  # entries that were named, and may still want their value
    _first: int = 0  # of this clause's claims
    _names: list[str] = field(default_factory=list)
    _rest: bool = False
    _use: Use = "stated"
    _concluded: bool = False
    _unknown: Token | None = None
    _backwards: bool = False  # names now belong to the value before them: `1/4 for x2`
    _of: bool = False
    _where: bool = False  # a bracket now says where the value before it is taken: `5/2 at (1, 2)`

    def read(self, clause: Clause, parsed: Iterator[Parsed]) -> None:
        carried = [name for name in self._names if self._is_about_answer(name)] if clause.role == "conclusion" else []
        self._first, self._names, self._rest, self._use = len(self.claims), carried, False, "stated"
        self._concluded, self._unknown, self._backwards, self._of = clause.role == "conclusion", None, False, False
        pieces, self._where = clause.pieces, False
        for at, (before, piece) in enumerate(zip([EDGE, *pieces], pieces, strict=False)):
            if piece.type == "span":
                self._span(clause, piece, next(parsed), pieces[at + 1 :])
            else:
                self._word(clause, piece, before.type == "span" and len(self.claims) > self._first)
        self._close(clause)

    def _word(self, clause: Clause, word: Token, after_value: bool) -> None:
        if self._use == "given" and not any(kind in word for kind in ("article", "noun", "item", "items", "of")):
            self._use = "stated"
        if word.type == "colon" or "yields" in word:
            self._use = "stated" if self._use == "operand" else self._use
        if "is" in word and self._use == "operand" and self._names and not self._is_about_answer(self._names[-1]):
            self._use = "stated"  # `half of the sum is 4`
        if "yields" in word:
            self._concluded, self._names = True, [name for name in self._names if self._is_about_answer(name)]
        # An unknown word may act on a value that it touches: `thrice 3`, `a tithe of 3`, `3 gross`.
        if word.type == "word" and not word.senses:
            self._unknown = word
            if after_value:
                self._amend(doubt=Refusal("word", word=word.typed))
        elif "of" not in word and "article" not in word:
            self._unknown = None
        if "noun" in word or "answer" in word:
            self._name(word.senses.get("noun") or next(iter(self.question.names), "answer"))
        elif after_value and ("changes" in word or word.senses.get("infix") in ("*", "/", "^")):
            self._amend(use="operand")
        elif (use := _use_after(word)) and not ("except" in word and self.claims and self.claims[-1].rest):
            self._use = use if self._use in ("stated", "given") else self._use
        if "and" in word:
            self._pass_over(clause)
            self._names = [name for name in self._names if standing_of(name, self.question) == "point"]
        self._rest |= "rest" in word or "all" in word
        self._backwards |= ("for" in word or word.type == "colon") and self._awaits_names
        self._backwards &= "and" not in word
        self._where = (after_value and word.text in _AT) or (self._where and ("article" in word or "item" in word))
        self._of = "of" in word or (self._of and "article" in word)

    @property
    def _awaits_names(self) -> bool:
        return len(self.claims) > self._first and not (self.claims[-1].indices or self.claims[-1].rest)

    def _is_about_answer(self, name: str) -> bool:
        return bool(indices(name)) or standing_of(name, self.question) == "own"

    def _name(self, name: str) -> None:
        """`the sum of α` speaks of the sum, and `with w` of nothing."""
        if self._backwards and indices(name):
            self._amend(indices=self.claims[-1].indices + indices_of(name, self.question))
        elif self._is_about_answer(name) if self._use == "given" else indices(name) or not (self._of and self._names):
            self._names.append(name)

    def _amend(self, **changes: object) -> None:
        self.claims[-1] = replace(self.claims[-1], **changes)  # type: ignore[arg-type]

    def _span(self, clause: Clause, span: Token, statements: Parsed, after: Sequence[Token]) -> None:
        if isinstance(statements, Refusal):
            self.claims.append(Claim(clause, (), label=span.text, doubt=statements))
            return
        listing, adjacent, before = False, list[str](), len(self.claims)
        for statement in statements:
            chain, compared = _chain(statement, self.question)
            is_all_there_is = len(clause.pieces) == len(statements) == 1
            labels = [side for side in chain if is_label(side, len(chain) + is_all_there_is, self.question)]
            values = tuple(side for side in chain if side not in labels)
            if not values:
                names = [name for side in labels[:1] for name in side.listed or [side.spelled]]
                if hidden := next(filter(hides_value, names), None) if self.question.sort not in FORMULAS else None:
                    self.claims.append(Claim(clause, (), label=hidden, doubt=Refusal("symbol")))
                for name in names if len(statement.sides) == len(chain) else ():
                    self._name(name)
                is_waiting = len(statement.sides) == 1 and not self._backwards
                is_bounded = len(chain) < len(statement.sides)  # `α1, α2 ≥ 0` says all there is of both
                listing, adjacent = False, [] if is_bounded else adjacent + (names if is_waiting else [])
            elif listing and not labels and self._extends_list(values, statement.separator):
                last = self.claims[-1]
                self._amend(values=(*last.values, values), separators=last.separators + statement.separator)
            else:
                self._claim(clause, chain, values, adjacent, "compared" if compared else self._use)
                if not labels and any(indices_of(name, self.question) for name in adjacent):
                    self._amend(doubt=Refusal("shape"))  # `α1 und 2`
                listing, adjacent = True, []
        has_value = len(self.claims) > before
        if adjacent and has_value and not after and clause.role == "plain":
            self._amend(doubt=Refusal("symbol"))  # `3, 4x`
        if listing and span.text.isdigit() and _names_things(after):
            self._amend(use="counted" if not self.question.naming.signs and not self.claims[-1].indices else "stated")
        if self._use == "given":
            self._use = "stated"

    def _extends_list(self, values: Chain, separator: str) -> bool:
        """`4 + 1 = 5; 2/√5` are two steps towards one number, and formulas are no entries."""
        calculations = len(values) > 1 or len(self.claims[-1].values[-1]) > 1
        return self.question.sort not in FORMULAS and not (self.question.sort is Sort.SCALAR and calculations)

    def _claim(self, clause: Clause, chain: Chain, values: Chain, adjacent: list[str], use: Use) -> None:
        label, standing = standing_of_chain(chain, values, self.question)
        subjects = [name for name in self._names if standing_of(name, self.question) != "point"]
        if standing in ("bare", "neutral") and subjects:
            said_of = standing_of(subjects[-1], self.question)
            if standing == "bare" or said_of == "own":
                label, standing = subjects[-1], said_of
        if self._where and standing == "bare" and self.question.sort is Sort.SCALAR and _is_place(values):
            standing = "point"
        attached = [
            name
            for side in chain
            if side not in values and (side is chain[0] or stem(side.spelled) == stem(chain[0].spelled))
            for name in (side.listed or [side.spelled])
        ]
        named = [*(name for name in adjacent if attached and stem(name) == stem(attached[0])), *attached]
        found = [i for name in named for i in indices_of(name, self.question)]
        found = found or [i for name in self._names for i in indices_of(name, self.question)]
        self._pass_over(clause)
        unknown = self._unknown
        self.claims.append(
            Claim(
                clause,
                (values,),
                label=label,
                attached=len(values) < len(chain) and chain[0].spelled != SOMETHING,
                standing=standing,
                indices=tuple(dict.fromkeys(found)),
                rest=self._rest and not found,
                use=use,
                concluded=self._concluded,
                doubt=Refusal("word", word=unknown.typed) if unknown else None,
            )
        )
        if chain[0].listed[1:] and chain[0] not in values and len(values[-1].listed) == 1:
            self._amend(doubt=Refusal("shape"))  # `(x1,x2) = (1,2)` has no decimal comma
        self._names, self._rest, self._unknown, self._backwards = [], False, None, False
        self._use = self._use if self._use in ("given", "required") else "stated"

    def _close(self, clause: Clause) -> None:
        """What is left over after a clause's last value speaks of that value."""
        own = self.claims[self._first :]
        if own and self._use in ("denied", "operand", "required") and not self._names:
            self.claims[self._first :] = [replace(c, use=self._use) if c.use == "stated" else c for c in own]
        if own and self._rest and clause.has("rest") and own[-1].values:
            self._give_to_rest(own[-1])
        if not own and clause.has("rest") and not (clause.nouns or clause.supports):
            self.unvalued.update(range(1, (self.question.size or 0) + 1))  # `den Rest weiß ich nicht`
        if own and own[-1].standing == "bare" and self._is_called_otherwise(clause):
            self._amend(standing="foreign")
        self._pass_over(clause)

    def _is_called_otherwise(self, clause: Clause) -> bool:
        """`1,47 ist die Norm`"""
        after = clause.pieces[clause.pieces.index(clause.spans[-1]) + 1 :]
        is_identified = len(after) > 1 and "is" in after[0] and "article" in after[1]
        return is_identified and any(standing_of(name, self.question) == "foreign" for name in self._names[:1])

    def _pass_over(self, clause: Clause) -> None:
        if not (clause.supports or clause.has("not")):
            wanting = (n for n in self._names if standing_of(n, self.question) == "own" or clause.has("same", "too"))
            self.unvalued.update(i for name in wanting for i in indices_of(name, self.question))

    def _give_to_rest(self, last: Claim) -> None:
        """`a1 = 1, 0 otherwise`"""
        if not last.indices and len(last.values) == 1:
            self._amend(rest=True)
        elif len(last.values) == len(last.indices) + 1:
            self._amend(values=last.values[:-1], separators=last.separators[:-1])
            self.claims.append(Claim(last.clause, last.values[-1:], rest=True))


def _is_place(values: Chain) -> bool:
    """`(1, 2)`, which may have been taken for a decimal."""
    return len(values) == 1 and bool(values[0].listed) and (bool(values[0].listed[1:]) or "." in values[0].spelled)


def _names_things(words: Sequence[Token]) -> bool:
    """`2 support vectors`, `60 new points`"""
    heads = words[: 2 if words and words[0].senses.keys() in ({"filler"}, {"topic"}) else 1]
    return any(kind in word for word in heads for kind in ("noun", "item", "items"))


def _use_after(word: Token) -> Use | None:
    uses: dict[str, Use] = {
        "not": "denied",
        "instead": "denied",
        "except": "operand",
        "changes": "operand",
        "must": "required",
        "given": "given",
    }
    return next((use for kind, use in uses.items() if kind in word), None)


def _chain(statement: Statement, question: Question) -> tuple[Chain, bool]:
    """The equal sides that a statement is about, and whether their value is merely compared with something."""
    relations = statement.relations
    if question.naming.bound or not question.names:
        first_value = next((i for i, side in enumerate(statement.sides) if not isinstance(side.thing, Symbolic)), 0)
        relations = relations[:first_value].replace("≤", "=") + relations[first_value:]
    group_of = [len(relations[:i].replace("=", "")) for i in range(len(statement.sides))]
    groups = [
        tuple(s for _, s in run) for _, run in groupby(zip(group_of, statement.sides, strict=True), lambda p: p[0])
    ]
    for group in groups:
        is_labelled = is_label(group[0], len(group), question) and len(group) > 1
        if len(groups) == 1 or (
            is_labelled and (group is groups[0] or standing_of(group[0].spelled, question) == "own")
        ):
            return group, False
    # `3/5 ≠ 0` and `1/4 < C` state their left side, but `0 < α < C` does not.
    against = groups[1][0]
    is_bound = against.spelled in ("0", "1") or isinstance(against.thing, Symbolic)
    return groups[0], question.sort in FORMULAS or not is_bound or groups[0][-1].spelled in ("0", "1")
