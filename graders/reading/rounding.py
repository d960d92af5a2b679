"""Marking rule 3: which true values a typed number may stand for."""

from fractions import Fraction

from generator.exact.interval import Interval, Span, contains
from generator.exact.rational import ZERO
from generator.exact.surd import Real
from graders.reading.values import Number

_TINY = Fraction(1, 10**6)
TWO_PLACES = Fraction(1, 100)
_WITHIN_ONE_PERCENT = Fraction(100, 101), Fraction(100, 99)
_ALMOST = 1 - Fraction(1, 10**12)  # cutting 0.25 never gives 0.24


def fine(number: Number) -> Span:
    """The true values for which it is right: within 1%, or rounded or cut to two places and two digits."""
    precise = is_precise(number)
    return _range(number, rounded=precise, cut=precise)


def coarse(number: Number) -> Span:
    """The true values for which it is right or a correct rounding to fewer places."""
    return _range(number, rounded=True, cut=is_precise(number))


def nearest(number: Number) -> Span:
    """The true values that it is the very rounding of."""
    value, step = number
    return Interval(value, value - step / 2, value + step / 2) if step else fine(number)


def calculated(number: Number) -> Span:
    """The same, or one unit off in a last place from the second on, as rounded terms make a sum."""
    value, step = number
    return Interval(value, value - step, value + step) if step and _has_two_places(number) else nearest(number)


def nearly(number: Number) -> Span:
    """With just two places and two digits, the values whose rounding is at most one unit away."""
    value, step = number
    if step != TWO_PLACES or not is_precise(number):
        return nearest(number)
    reach = TWO_PLACES * Fraction(3, 2) * _ALMOST
    return Interval(value, value - reach, value + reach)


def widest(number: Number) -> Span:
    """All that rounding or cutting could explain."""
    return _range(number, rounded=True, cut=_has_two_places(number))


def explains(number: Number, value: Real) -> bool:
    return number.value == value or contains(widest(number), value)


def unrounded(number: Number) -> Real:
    """The simple fraction that a student probably rounded, and went on calculating with."""
    if _has_two_places(number) and isinstance(number.value, Fraction):
        for limit in (12, 36, 144):
            if contains(widest(number), guess := number.value.limit_denominator(limit)):
                return guess
    return number.value


def _has_two_places(number: Number) -> bool:
    return bool(number.step and number.step <= TWO_PLACES)


def is_precise(number: Number) -> bool:
    return _has_two_places(number) and abs(number.value) / 10 >= (number.step or ZERO)


def _range(number: Number, rounded: bool, cut: bool) -> Span:
    value, step = number
    if step is None:
        return value
    size = abs(value)
    low, high = size * _WITHIN_ONE_PERCENT[0], size * _WITHIN_ONE_PERCENT[1]
    if rounded:
        low, high = min(low, size - step / 2), max(high, size + (step * _ALMOST if cut else step / 2))
    if size < _TINY:
        low = min(low, ZERO)
    return Interval(value, low, high) if value >= 0 else Interval(value, -high, -low)
