"""A rounded number, as the range of true values that it may stand for."""

from __future__ import annotations

from dataclasses import dataclass

from generator.exact.vectors import Real


@dataclass(frozen=True, slots=True)
class Interval:
    """`<` and `>` hold only if they hold for the whole range. `value` is the number as it was given."""

    value: Real
    low: Real
    high: Real

    def __add__(self, other: Real) -> Interval:
        low, high = ends(other)
        return Interval(self.value + nominal(other), self.low + low, self.high + high)

    def __mul__(self, other: Real) -> Interval:
        if isinstance(other, Interval):
            corners = [a * b for a in ends(self) for b in ends(other)]
            return Interval(self.value * other.value, min(corners), max(corners))
        low, high = (self.high, self.low) if other < 0 else (self.low, self.high)
        return Interval(self.value * other, low * other, high * other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Interval:
        return Interval(-self.value, -self.high, -self.low)

    def __sub__(self, other: Real) -> Interval:
        return self.__add__(-other)

    def __rsub__(self, other: Real) -> Interval:
        return (-self).__add__(other)

    def __lt__(self, other: Real) -> bool:
        return bool(self.high < ends(other)[0])

    def __gt__(self, other: Real) -> bool:
        return bool(self.low > ends(other)[1])


def ends(number: Real) -> tuple[Real, Real]:
    return (number.low, number.high) if isinstance(number, Interval) else (number, number)


def nominal(number: Real) -> Real:
    return number.value if isinstance(number, Interval) else number


def differs(a: Real, b: Real) -> bool:
    """Whether a ≠ b, beyond what rounding explains."""
    if isinstance(a, Interval) or isinstance(b, Interval):
        return bool(a < b or a > b)
    return bool(a != b)


def positive_part(number: Real) -> Real:
    if isinstance(number, Interval):
        return Interval(*map(positive_part, (number.value, number.low, number.high)))
    return number if number > 0 else 0 * number
