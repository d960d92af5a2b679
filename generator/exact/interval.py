"""A rounded number, as the range of true values that it may stand for."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias, overload

from generator.exact.rational import ZERO
from generator.exact.surd import Real


@dataclass(frozen=True, slots=True)
class Interval:
    """`<` and `>` hold only if they hold for the whole range. `value` is the number as it was given."""

    value: Real
    low: Real
    high: Real

    def __add__(self, other: Span | int) -> Interval:
        low, high = ends(other)
        return Interval(self.value + nominal(other), self.low + low, self.high + high)

    def __mul__(self, other: Span | int) -> Interval:
        if isinstance(other, Interval):
            corners = [a * b for a in ends(self) for b in ends(other)]
            return Interval(self.value * other.value, min(corners), max(corners))
        low, high = (self.high, self.low) if other < 0 else (self.low, self.high)
        return Interval(self.value * other, low * other, high * other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Interval:
        return Interval(-self.value, -self.high, -self.low)

    def __sub__(self, other: Span | int) -> Interval:
        return self.__add__(-other)

    def __rsub__(self, other: Span | int) -> Interval:
        return (-self).__add__(other)

    def __lt__(self, other: Span | int) -> bool:
        return self.high < ends(other)[0]

    def __gt__(self, other: Span | int) -> bool:
        return self.low > ends(other)[1]


Span: TypeAlias = Real | Interval


def ends(number: Span | int) -> tuple[Real, Real]:
    if isinstance(number, Interval):
        return number.low, number.high
    return nominal(number), nominal(number)


def nominal(number: Span | int) -> Real:
    if isinstance(number, Interval):
        return number.value
    return Fraction(number) if isinstance(number, int) else number


def differs(a: Span, b: Span | int) -> bool:
    """Whether a ≠ b, beyond what rounding explains."""
    if isinstance(a, Interval):
        return a < b or a > b
    return differs(b, a) if isinstance(b, Interval) else a != b


def contains(span: Span, value: Real) -> bool:
    return span.low <= value <= span.high if isinstance(span, Interval) else span == value


@overload
def positive_part(number: Fraction) -> Fraction: ...
@overload
def positive_part(number: Real) -> Real: ...
@overload
def positive_part(number: Span) -> Span: ...
def positive_part(number: Span) -> Span:
    if isinstance(number, Interval):
        return Interval(positive_part(number.value), positive_part(number.low), positive_part(number.high))
    return number if number > 0 else ZERO
