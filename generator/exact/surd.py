"""Sums of square roots, compared exactly and without factoring.

Roots whose radicands differ by no square factor are linearly independent over the rationals. So a sum
with such terms merged is zero only if it is empty, and its sign shows at some finite precision.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import total_ordering
from math import isqrt

from generator.exact.vectors import ONE, ZERO, Real

Term = tuple[int, Fraction]  # (n, c) is c·√n
_SQUARES = [(p, p * p) for p in range(2, 100) if all(p % q for q in range(2, p))]


@total_ordering
@dataclass(frozen=True, eq=False)
class Surd:
    """An irrational Σ c·√n. Arithmetic gives a plain Fraction whenever the result is rational."""

    terms: tuple[Term, ...]

    def __add__(self, other: Real) -> Real:
        return _collect([*self.terms, *_terms(other)]) if _exact(other) else NotImplemented

    def __mul__(self, other: Real) -> Real:
        if not _exact(other):
            return NotImplemented
        return _collect((m * n, c * d) for m, c in self.terms for n, d in _terms(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Surd:
        return Surd(tuple((n, -c) for n, c in self.terms))

    def __sub__(self, other: Real) -> Real:
        return self + -other

    def __rsub__(self, other: Real) -> Real:
        return -self + other

    def __truediv__(self, other: Real) -> Real:
        return self * (ONE / other)

    def __rtruediv__(self, other: Real) -> Real:
        if len(self.terms) > 2:
            raise ArithmeticError("a divisor may have two terms at most")
        conjugate = Surd((self.terms[0], *((n, -c) for n, c in self.terms[1:])))
        return other * conjugate / (self * conjugate)

    def __abs__(self) -> Surd:
        return -self if self < 0 else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Surd) and not self - other

    def __hash__(self) -> int:
        return hash(frozenset(n * c * abs(c) for n, c in self.terms))

    def __lt__(self, other: Real) -> bool:
        if not _exact(other):
            return NotImplemented
        difference = self - other
        return bool((difference.approximation() if isinstance(difference, Surd) else difference) < 0)

    def __float__(self) -> float:
        return float(self.approximation())

    def approximation(self) -> Fraction:
        """A rational of the right sign, correct to 18 digits."""
        bits = 80
        while True:
            near = sum((c * isqrt(n << 2 * bits) for n, c in self.terms), ZERO)
            if abs(near) > sum(abs(c) for _, c in self.terms) * 2**64:
                return near / (1 << bits)
            bits *= 2


def sqrt(value: Real) -> Real:
    if isinstance(value, Surd) or value < 0:
        raise ArithmeticError("a root needs a rational number that is not negative")
    return _collect([(value.numerator * value.denominator, Fraction(1, value.denominator))] if value else [])


def _exact(value: object) -> bool:
    return isinstance(value, Surd | int | Fraction)


def _terms(value: Real) -> tuple[Term, ...]:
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
