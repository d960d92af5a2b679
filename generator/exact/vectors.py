"""Rational numbers and vectors of them."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import Any, TypeAlias

from generator.errors import InputError

Vector: TypeAlias = tuple[Fraction, ...]
Matrix: TypeAlias = tuple[Vector, ...]
# A Fraction, a Surd or an Interval: the same formulas serve exact values and students' rounded ones.
Real: TypeAlias = Any

ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)
_RATIONAL = re.compile(r"[-+]?(\d{1,60}/\d{1,60}|(\d{1,60}\.?\d{0,60}|\.\d{1,60})([eE][-+]?\d{1,2})?)")


def rational(value: object) -> Fraction:
    """An instructor's number, exactly. A float stands for its shortest decimal."""
    if isinstance(value, Fraction):
        return value
    text = re.sub(r"\s*/\s*", "/", str(value).strip()).replace("−", "-").replace("–", "-").replace(",", ".")
    if not _RATIONAL.fullmatch(text) or re.search(r"/0+$", text):
        raise InputError(f"{str(value)[:40]!r} is not a number; write it like 3, -0.5 or 2/3")
    return Fraction(text)


def dot(u: Sequence[Real], v: Sequence[Real]) -> Real:
    """The inner product. Rationals are summed as integers, five times faster than as Fractions."""
    top, bottom = 0, 1
    try:
        for a, b in zip(u, v, strict=True):
            if product := a.numerator * b.numerator:
                below = a.denominator * b.denominator
                common = lcm(bottom, below)
                top, bottom = top * (common // bottom) + product * (common // below), common
    except AttributeError:
        return sum((a * b for a, b in zip(u, v, strict=True)), ZERO)
    return Fraction(top, bottom)


def total(values: Sequence[Real]) -> Real:
    return dot(values, [1] * len(values))


def times(factor: Real, vector: Iterable[Real]) -> tuple[Real, ...]:
    return tuple(factor * entry for entry in vector)


def replaced(vector: Sequence[Real], position: int, entry: Real) -> tuple[Real, ...]:
    return (*vector[:position], entry, *vector[position + 1 :])


def denominator(values: Iterable[Fraction]) -> int:
    """The least common denominator."""
    return lcm(*(value.denominator for value in values))


def whole(vector: Sequence[Fraction]) -> Vector:
    """The shortest integer vector of the same direction."""
    scale = Fraction(denominator(vector), gcd(*(entry.numerator for entry in vector)) or 1)
    return times(scale, vector)


def as_float(number: Real) -> float:
    """For plots and screening. A student's number may be too large for a float."""
    return float(max(-(10**9), min(10**9, number)))


def numbered(flags: Iterable[object]) -> frozenset[int]:
    """The numbers, from 1, of the points whose flag is set."""
    return frozenset(number for number, flag in enumerate(flags, 1) if flag)
