"""Where the mathematics stands in the prose: clauses of words and spans, each with the part that it plays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from graders.reading.idioms import with_idioms
from graders.reading.idioms.place import EDGE, ends_value
from graders.reading.question import Question, Sort
from graders.reading.tokens import MATHS, Token, spelled, tokens

# A reason or a check supports the answer; an aside, in brackets or after "which", comments on it.
Role = Literal["plain", "conclusion", "reason", "check", "aside"]
_OPENERS: dict[str, Role] = {
    "so": "conclusion",
    "because": "reason",
    "check": "check",
    "which": "aside",
    "but": "plain",
}
_POSTPOSED = ("dagegen", "hingegen", "jedoch", "allerdings", "however")
_CLOSING = dict(zip("([{", ")]}", strict=True))


@dataclass(frozen=True, eq=False)
class Clause:
    role: Role
    sentence: int
    pieces: Sequence[Token]  # words, colons, and tokens of the type "span" with a whole stretch of mathematics
    follows_reason: bool = False  # within its sentence

    @property
    def supports(self) -> bool:
        return self.role in ("reason", "check")

    @property
    def is_remark(self) -> bool:
        return self.supports or self.role == "aside"

    @property
    def spans(self) -> list[Token]:
        return [piece for piece in self.pieces if piece.type == "span"]

    def has(self, *kinds: str) -> bool:
        return any(kind in piece for piece in self.pieces for kind in kinds)

    @property
    def nouns(self) -> set[str]:
        return {piece.senses["noun"] for piece in self.pieces if "noun" in piece}

    @property
    def unknown(self) -> Token | None:
        return next((piece for piece in self.pieces if piece.type == "word" and not piece.senses), None)


def clauses(text: str, question: Question) -> list[Clause]:
    splitter = _Splitter(question.sort is Sort.INDICES)
    splitter.read(with_idioms(list(tokens(text, question.vocabulary)), question))
    return splitter.found


@dataclass
class _Splitter:
    ends_lists: bool  # `1 and 7, 5 is not`: a change of separator ends a list
    base: Role = "plain"
    sentence: int = 0
    found: list[Clause] = field(default_factory=list)
    role: Role = "plain"
    follows_reason: bool = False
    pieces: list[Token] = field(default_factory=list)
    span: list[Token] = field(default_factory=list)
    asides: list[list[Token]] = field(default_factory=list)

    def read(self, tokens: list[Token]) -> None:
        self.role = self.base
        stream = list(_without_asides(tokens))
        plain = [token for token in stream if isinstance(token, Token)]
        ahead = iter([*plain[1:], EDGE])
        for token in stream:
            if isinstance(token, Token):
                self._take(token, next(ahead))
            else:
                self.asides.append(token)
        self._end_clause()

    def _take(self, token: Token, following: Token) -> None:
        if token.type in MATHS:
            self.span.append(token)
        elif token.type == "separator":
            self._separate(token, following)
        elif token.type == "stop":
            self._end_sentence()
        elif role := self._opened_by(token):
            # In German the marker may stand within its clause: `frei sind also x1`, `x3 dagegen nicht`.
            has_maths = self.span or any(piece.type == "span" for piece in self.pieces)
            is_within = (
                role == "conclusion"
                and self.role != "reason"
                and (not has_maths or ("not" in following and not self.span))
            )
            if not (is_within or token.text in _POSTPOSED):
                self._end_clause()
            self._end_span()
            self.role, self.pieces = role, [*self.pieces, token]
        elif token.type == "colon" and self.role == "reason" and not self.found and (self.span or self.pieces[1:]):
            self._end_clause()  # `Wegen Σαy = 0: 5/17`
        else:
            if "and" in token and self._has_said_what_they_are:
                self._end_clause()
            self._end_span(token)
            self.pieces.append(token)

    @property
    def _has_said_what_they_are(self) -> bool:
        """After `1, 2 are on the margin`, an "and" begins a clause of its own."""
        if not self.ends_lists or self.span or self.role == "reason":
            return False
        return any(piece.type == "span" for piece in self.pieces) and self.pieces[-1].type == "word"

    def _opened_by(self, word: Token) -> Role | None:
        role = next((role for kind, role in _OPENERS.items() if kind in word), None)
        if role == "check" and not (self.span or any(c.spans for c in self.found) or self.base == "aside"):
            return None  # nothing has been said that could be checked
        if role and (self.role == "check" or (self.base == "aside" and role in ("plain", "conclusion"))):
            return "check" if self.role == "check" else "aside"
        return role

    def _separate(self, separator: Token, following: Token) -> None:
        if self.span and separator.text == "\n" and _goes_on(self.span[-1], following):
            return
        inside = sum((t.type == "open") - (t.type == "close") for t in self.span) > 0
        if self.span and (inside or (following.type in MATHS and not self._ends_list(separator, following))):
            self.span.append(separator)
        elif separator.text == "\n" and not (self.pieces and self.pieces[-1].type == "colon" and not self.span):
            self._end_sentence()
        elif separator.text == "&":
            self._take(separator.meaning(**{"and": ""}), following)
        elif separator.text != "\n" and not (following.type == "separator" and self.span):
            self._end_clause()

    def _ends_list(self, separator: Token, following: Token) -> bool:
        used = {t.text for t in self.span if t.type == "separator"}
        changed = ("&" in used and separator.text == ",") or (separator.text in ";\n" and used - {separator.text})
        starts_line = separator.text == "\n" and any(t.type == "relation" for t in self.span)
        return self.ends_lists and bool(changed or starts_line)

    def _end_span(self, following: Token = EDGE) -> None:
        if self.span and self.span[-1].text == "=" and following.type == "word":
            self.span.pop()  # `b = ca. 3`
        if self.span:
            self.pieces.append(Token("span", spelled(self.span), at=self.span[0].at))
        self.span = []

    def _end_clause(self) -> None:
        self._end_span()
        if self.pieces:
            self.found.append(Clause(self.role, self.sentence, self.pieces, self.follows_reason))
        for aside in self.asides:
            inner = _Splitter(self.ends_lists, self.role if self.role in ("reason", "check") else "aside")
            inner.read(aside)
            self.found += [replace(clause, sentence=self.sentence) for clause in inner.found]
        self.follows_reason |= self.role == "reason"
        # `Also, 3` and `so, in the end, 3` still conclude.
        lasting = self.role == "check" or (self.role == "conclusion" and not any(p.type == "span" for p in self.pieces))
        self.role, self.pieces, self.asides = self.role if lasting else self.base, [], []

    def _end_sentence(self) -> None:
        self._end_clause()
        self.role, self.follows_reason = self.base, False
        self.sentence += 1


def _goes_on(last: Token, following: Token) -> bool:
    """Whether a line break lies within a value."""
    if last.type in ("relation", "open", "separator") or (last.type == "operator" and last.text != "%"):
        return True
    return following.type in ("relation", "close") or following.text in ("*", "/")


def _without_asides(tokens: list[Token]) -> Iterator[Token | list[Token]]:
    """Brackets with words or statements in them hold an aside, or merely wrap the answer."""
    at = 0
    while at < len(tokens):
        end = _closed_at(tokens, at)
        inside, before = tokens[at + 1 : end], tokens[at - 1] if at else EDGE
        after = tokens[end + 1] if end + 1 < len(tokens) else EDGE
        if not any(token.type in ("word", "relation", "colon") for token in inside):
            yield tokens[at]
            at += 1
            continue
        if before.type in ("edge", "relation", "colon") and after.type not in MATHS:
            yield from _without_asides(inside)
        elif (before.type not in MATHS or ends_value(before)) and (after.spaced or after.type not in MATHS):
            yield inside
        else:
            yield from tokens[at : end + 1]
        at = end + 1


def _closed_at(tokens: list[Token], start: int) -> int:
    """Where the bracket that opens at `start` closes; else `start`."""
    depth = 0
    for at in range(start, len(tokens) if tokens[start].text in _CLOSING else start):
        depth += (tokens[at].type == "open") - (tokens[at].type == "close")
        if not depth:
            return at
    return start
