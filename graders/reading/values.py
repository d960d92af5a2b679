"""What reading yields: numbers with their precision, readings, and refusals."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from fractions import Fraction
from typing import NamedTuple

from generator.errors import InputError
from generator.exact.surd import Real
from generator.exact.vectors import Reals
from generator.values import Value


class Number(NamedTuple):
    """`step` is None for an exact number, a decimal's last place, or 0 if computed from decimals."""

    value: Real
    step: Fraction | None = None


@dataclass(frozen=True)
class Reading:
    value: Value
    numbers: tuple[Number, ...] = ()  # the entries of a scalar, vector or matrix, row by row
    rounded: bool = False  # a decimal went into it
    mentions: frozenset[str] = frozenset()  # the names of other things that were given a value beside it
    is_loose: bool = False  # words or signs beside the value were passed over: see certainty.py

    def with_entries(self, entries: Reals) -> Value:
        """Other numbers in the shape of a scalar or vector. Any other value stays as it is."""
        if not entries or (isinstance(self.value, tuple) and isinstance(self.value[0], tuple)):
            return self.value
        return entries if isinstance(self.value, tuple) else entries[0]


class Refusal(Exception):
    """Why a text has no reading. `reason` names a section of the wording; `at` is a place in `text`."""

    def __init__(self, reason: str, text: str = "", at: int | None = None, word: str = "") -> None:
        self.reason, self.text, self.at, self.word = reason, text, at, word

    def column_in(self, typed: str) -> int | None:
        """The same place in the text as it was typed, before it was normalised."""
        if self.at is None:
            return None
        column = 0
        for start, typed_start, length in SequenceMatcher(None, self.text, typed[:2000]).get_matching_blocks():
            if self.at < start + length:
                return typed_start + self.at - start if self.at >= start else column
            column = typed_start + length
        return len(typed)


class OverLimit(Exception):
    """The text is too large to be read in any way."""


class UnreadableAnswer(InputError):
    """A text with no reading, or with several, which `readings` then lists."""

    def __init__(
        self,
        text: str,
        size: int | None,
        reason: str,
        column: int | None = None,
        readings: tuple[Reading, ...] = (),
        word: str = "",
    ) -> None:
        super().__init__(text[:2000], size, reason, column, readings, word)
        self.text, self.size, self.reason = text[:2000], size, reason
        self.column, self.readings, self.word = column, readings, word[:40]
        self.message = reason  # until someone who knows the wording puts it into words

    def __str__(self) -> str:
        return self.message
