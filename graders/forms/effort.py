"""Marking rules 4 and 5: how much work numbers are, and which are mere guesses."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from generator.exact.rational import denominator
from generator.exact.surd import Real, Surd
from generator.exact.vectors import as_fractions
from generator.values import Value, entries

_AS_HARD = Fraction(55, 100)  # of the digits that the right answer has


def is_as_long(numbers: Iterable[Real], right: Iterable[Real]) -> bool:
    return sum(map(_digits, numbers)) >= _AS_HARD * sum(map(_digits, right))


def _digits(number: Real) -> int:
    """How much there is to calculate with, in binary digits."""
    if isinstance(number, Surd):
        return sum(_digits(c * n) for n, c in number.terms)
    return number.numerator.bit_length() + number.denominator.bit_length() - 1


def is_rounder(numbers: Sequence[Real], right: Sequence[Real]) -> bool:
    """Round numbers in place of fractions, or mere noughts and ones."""
    if all(number in (0, 1, -1) for number in numbers):
        return True
    if any(isinstance(number, Surd) for number in (*numbers, *right)):
        return False
    own, wanted = as_fractions(numbers), as_fractions(right)
    is_slip = len(own) == 1 and abs(own[0] - wanted[0]) * wanted[0].denominator <= 1
    is_simpler = denominator(own) < denominator(wanted) or not all(map(_is_round, wanted))
    return all(map(_is_round, own)) and is_simpler and not is_slip


def _is_round(number: Fraction) -> bool:
    """What first comes to mind: 2, 10, 1/2, 2/3, 0.1."""
    numerator, denominator = abs(number.numerator), number.denominator
    if denominator <= 2:
        return numerator <= 5 or numerator % 10 == 0
    return denominator in (3, 4, 5, 10) and numerator <= 2


def is_unit(value: Value) -> bool:
    """A unit vector along an axis, or a matrix with such rows."""
    if not isinstance(value, tuple) or len(value) < 2:
        return False
    if isinstance(value[0], tuple):
        return all(map(is_unit, value))
    return [entry for entry in entries(value) if entry] in ([1], [-1])


def is_constant(value: Value) -> bool:
    numbers = [entry for entry in entries(value) if isinstance(entry, Fraction)]
    return len(numbers) > 2 and len(set(numbers)) == 1
