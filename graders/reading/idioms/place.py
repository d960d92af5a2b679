"""What an idiom sees, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from graders.reading.question import Question
from graders.reading.tokens import MATHS, Token

EDGE = Token("edge", "")
POINT = "i"  # the letter of a point or entry that is named by its number alone


@dataclass(slots=True)
class Place:
    """A token with those before it, which are final, and those after it."""

    done: Sequence[Token]
    tokens: Sequence[Token]
    at: int
    question: Question

    def __getitem__(self, offset: int) -> Token:
        if offset < 0:
            return self.done[offset] if len(self.done) >= -offset else EDGE
        return self.tokens[self.at + offset] if self.at + offset < len(self.tokens) else EDGE

    @property
    def item(self) -> list[Token]:
        """The mathematics since the last separator or word."""
        return list(takewhile(lambda token: token.type in MATHS, reversed(self.done)))[::-1]


Replacement = tuple[Sequence[Token], int] | None  # the tokens that take the place of so many


def is_whole(token: Token) -> bool:
    return token.type == "number" and token.text.isdigit() and len(token.text) < 5


def ends_value(token: Token) -> bool:
    return token.type in ("number", "symbol", "close") or token.text == "%"


def starts_value(token: Token) -> bool:
    return token.type in ("number", "symbol", "open", "sum") or token.text in ("√", "⊘", "-", "+")


def will_start_value(token: Token) -> bool:
    return starts_value(token) or "number" in token or token.senses.get("prefix") in ("√", "-")


def point(token: Token, number: str) -> Token:
    return token.turned("symbol", f"{POINT}_{number}")
