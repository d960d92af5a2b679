"""Rational numbers, as an instructor writes them."""

import re
from collections.abc import Iterable
from fractions import Fraction
from math import lcm

from generator.errors import InputError

ZERO, QUARTER, HALF, ONE = Fraction(0), Fraction(1, 4), Fraction(1, 2), Fraction(1)
_RATIONAL = re.compile(r"[-+]?(\d{1,60}/\d{1,60}|(\d{1,60}\.?\d{0,60}|\.\d{1,60})([eE][-+]?\d{1,2})?)")


def rational(value: object) -> Fraction:
    """An instructor's number, exactly. A float stands for its shortest decimal."""
    if isinstance(value, Fraction):
        return value
    text = re.sub(r"\s*/\s*", "/", str(value).strip()).replace("−", "-").replace("–", "-").replace(",", ".")
    if not _RATIONAL.fullmatch(text) or re.search(r"/0+$", text):
        raise InputError(f"{str(value)[:40]!r} is not a number; write it like 3, -0.5 or 2/3")
    return Fraction(text)


def denominator(values: Iterable[Fraction]) -> int:
    """The least common denominator."""
    return lcm(*(value.denominator for value in values))
