"""Sums of square roots, compared exactly and without factoring.

Roots whose radicands differ by no square factor are linearly independent over the rationals. So a sum
with such terms merged is zero only if it is empty, and its sign shows at some finite precision.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import isqrt
from typing import TypeAlias

from generator.exact.rational import ONE, ZERO

Term = tuple[int, Fraction]  # (n, c) is c·√n
_HUGE = Fraction(10**9)
_SQUARES = [(p, p * p) for p in range(2, 100) if all(p % q for q in range(2, p))]


@dataclass(frozen=True, eq=False)
class Surd:
    """An irrational Σ c·√n. Arithmetic gives a plain Fraction whenever the result is rational."""

    terms: tuple[Term, ...]

    def __add__(self, other: Real | int) -> Real:
        if not isinstance(other, _EXACT):
            return NotImplemented
        return _collect([*self.terms, *_terms(other)])

    def __mul__(self, other: Real | int) -> Real:
        if not isinstance(other, _EXACT):
            return NotImplemented
        if not isinstance(other, Surd):
            return Surd(tuple((n, c * other) for n, c in self.terms)) if other else ZERO
        return _collect((m * n, c * d) for m, c in self.terms for n, d in other.terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Surd:
        return Surd(tuple((n, -c) for n, c in self.terms))

    def __sub__(self, other: Real | int) -> Real:
        return self + -other

    def __rsub__(self, other: Real | int) -> Real:
        return -self + other

    def __truediv__(self, other: Real | int) -> Real:
        return self * (ONE / other)

    def __rtruediv__(self, other: Real | int) -> Real:
        if len(self.terms) > 2:
            raise ArithmeticError("a divisor may have two terms at most")
        conjugate = Surd((self.terms[0], *((n, -c) for n, c in self.terms[1:])))
        return other * conjugate / (self * conjugate)

    def __abs__(self) -> Real:
        return -self if self < 0 else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Surd) and (self.terms == other.terms or self._squares == other._squares)

    def __hash__(self) -> int:
        return hash(self._squares)

    @property
    def _squares(self) -> frozenset[tuple[int, int]]:
        """Of each term, with its sign: the same however much of it stands under the root."""
        squares = (Fraction(n * c.numerator * abs(c.numerator), c.denominator**2) for n, c in self.terms)
        return frozenset(each.as_integer_ratio() for each in squares)

    def __lt__(self, other: Real | int) -> bool:
        if not isinstance(other, _EXACT):
            return NotImplemented
        return approximation(self - other) < 0

    def __gt__(self, other: Real | int) -> bool:
        return -self < -other

    def __le__(self, other: Real | int) -> bool:
        return not self > other

    def __ge__(self, other: Real | int) -> bool:
        return not self < other

    def __float__(self) -> float:
        return float(approximation(self))


Real: TypeAlias = Fraction | Surd
_EXACT = (Surd, Fraction, int)


def approximation(number: Real) -> Fraction:
    """The number if it is rational, or else a rational of the right sign that is correct to 18 digits."""
    if not isinstance(number, Surd):
        return number
    bits = 80
    while True:
        near = sum((c * isqrt(n << 2 * bits) for n, c in number.terms), ZERO)
        if abs(near) > sum(abs(c) for _, c in number.terms) * 2**64:
            return near / (1 << bits)
        bits *= 2


def as_fraction(number: Real) -> Fraction:
    """For the steps that are defined for rationals only."""
    if isinstance(number, Surd):
        raise ArithmeticError("this step needs a rational number")
    return number


def as_float(number: Real) -> float:
    """For plots and screening. A student's number may be too large for a float."""
    return float(max(-_HUGE, min(_HUGE, approximation(number))))


def clip(value: Real, low: Real, high: Real) -> Real:
    return low if value < low else high if value > high else value


@lru_cache(4096)
def sqrt(value: Real) -> Real:
    if isinstance(value, Surd) or value < 0:
        raise ArithmeticError("a root needs a rational number that is not negative")
    return _collect([(value.numerator * value.denominator, Fraction(1, value.denominator))] if value else [])


def _terms(value: Real | int) -> tuple[Term, ...]:
    return value.terms if isinstance(value, Surd) else ((1, Fraction(value)),)


def _collect(terms: Iterable[Term]) -> Real:
    sums = {1: ZERO}
    for n, c in terms:
        for known in sums:
            root = isqrt(n * known)
            if root * root == n * known:
                sums[known] += c if n == known else c * Fraction(root, known)
                break
        else:
            for p, square in _SQUARES:
                while n % square == 0:
                    n, c = n // square, c * p
            sums[n] = c
    kept = tuple(sorted((n, c) for n, c in sums.items() if c))
    return Surd(kept) if any(n > 1 for n, _ in kept) else sums[1]
