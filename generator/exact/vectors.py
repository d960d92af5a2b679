"""Vectors of exact numbers."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import TypeAlias, TypeVar, cast

from generator.exact.interval import Span
from generator.exact.rational import ZERO, denominator
from generator.exact.surd import Real, as_fraction

Vector: TypeAlias = tuple[Fraction, ...]
Matrix: TypeAlias = tuple[Vector, ...]
Reals: TypeAlias = tuple[Real, ...]
Spans: TypeAlias = tuple[Span, ...]
# The same formulas serve an exercise's rationals, a student's roots, and the ranges that decimals stand for.
N = TypeVar("N", Fraction, Real, Span)
T = TypeVar("T")


def dot(u: Sequence[N], v: Sequence[N | Fraction | int]) -> N:
    """The inner product. Rationals are summed as integers, five times faster than as Fractions."""
    top, bottom = 0, 1
    try:
        for a, b in zip(cast("Vector", u), cast("Vector", v), strict=True):
            (p, q), (r, s) = a.as_integer_ratio(), b.as_integer_ratio()
            if p and r:
                common = lcm(bottom, q * s)
                top, bottom = top * (common // bottom) + p * r * (common // (q * s)), common
    except AttributeError:
        return sum((a * b for a, b in zip(u, v, strict=True)), ZERO)
    return Fraction(top, bottom)


def total(values: Sequence[N]) -> N:
    return dot(values, [1] * len(values))


def times(factor: Fraction | int, vector: Iterable[N]) -> tuple[N, ...]:
    return tuple(factor * entry for entry in vector)


def replaced(vector: Sequence[T], position: int, entry: T) -> tuple[T, ...]:
    return (*vector[:position], entry, *vector[position + 1 :])


def as_fractions(vector: Iterable[Real]) -> Vector:
    return tuple(map(as_fraction, vector))


def whole(vector: Sequence[Fraction]) -> Vector:
    """The shortest integer vector of the same direction."""
    scale = Fraction(denominator(vector), gcd(*(entry.numerator for entry in vector)) or 1)
    return times(scale, vector)


def numbered(flags: Iterable[object]) -> frozenset[int]:
    """The numbers, from 1, of the flags that are set."""
    return frozenset(number for number, flag in enumerate(flags, 1) if flag)
