"""Marking rule 4: whether a wrong answer is an attempt that one can go on from, or an invention that saves the work."""

from fractions import Fraction

from generator.exact.polynomial import Poly
from generator.exact.surd import Surd
from generator.exact.vectors import HALF, ONE, ZERO, Real, denominator
from generator.exercise import NUMERIC, SETS, Exercise, Value, entries
from graders.verdict import Verdict

_AS_HARD = Fraction(55, 100)  # of the digits that the right answer has


def footing(exercise: Exercise, verdict: Verdict, inherited: Fraction) -> Fraction:
    """The share that a part earns by following from this answer. `inherited` is that of the answers that it follows."""
    part, reading = verdict.part, verdict.reading
    if reading is None or verdict.status == "correct":
        return ONE
    is_attempt = bool(verdict.follows) or verdict.basis in ("coarse", "carried") or _is_attempt(exercise, verdict)
    if not is_attempt or is_trivial(reading.value):
        return ZERO
    return min(inherited, HALF if part.forbidden(exercise, reading.value) else ONE)


def _is_attempt(exercise: Exercise, verdict: Verdict) -> bool:
    assert verdict.reading
    part, value, key = verdict.part, verdict.reading.value, verdict.part.key(exercise)
    if is_unit(value):
        return False
    if verdict.mistakes or verdict.basis == "one-slip":
        return True
    if (eases := part.eases(exercise, value)) is not None:
        return not eases
    if part.form in SETS:
        is_everything = part.form == "indices" and len(value) == len(part.among(exercise)) > len(key) + 1
        return len(value) >= len(key) and 2 * len(value & key) >= len(key) > 0 and not is_everything
    if part.form in NUMERIC and (is_constant(value) or _is_rounder(entries(value), entries(key))):
        return False
    if part.form == "polynomial" and _has_only_ones(value) and not _has_only_ones(key):
        return False
    return _digits(value) >= _AS_HARD * _digits(key) or part.form == "scalar"


def _is_rounder(numbers: list[Real], right: list[Real]) -> bool:
    """Round numbers in place of fractions, or mere noughts and ones."""
    if all(number in (0, 1, -1) for number in numbers):
        return True
    if not all(isinstance(number, Fraction) for number in (*numbers, *right)):
        return False
    is_slip = len(numbers) == 1 and abs(numbers[0] - right[0]) * right[0].denominator <= 1
    is_simpler = denominator(numbers) < denominator(right) or not all(map(_is_round, right))
    return all(map(_is_round, numbers)) and is_simpler and not is_slip


def _is_round(number: Fraction) -> bool:
    """What first comes to mind: 2, 10, 1/2, 2/3, 0.1."""
    numerator, denominator = abs(number.numerator), number.denominator
    if denominator <= 2:
        return numerator <= 5 or numerator % 10 == 0
    return denominator in (3, 4, 5, 10) and numerator <= 2


def _has_only_ones(polynomial: Poly) -> bool:
    return all(abs(coefficient) in (1, HALF) for coefficient in polynomial.terms.values())


def _digits(value: Value) -> int:
    """How much there is to calculate with, in binary digits."""
    if isinstance(value, tuple):
        return sum(map(_digits, value))
    if isinstance(value, Poly):
        return _digits(tuple(value.terms.values()))
    if isinstance(value, Surd):
        return _digits(tuple(c * n for n, c in value.terms))
    return int(value.numerator.bit_length() + value.denominator.bit_length() - 1)


def is_trivial(value: Value) -> bool:
    """Zero throughout, or an empty set. A single number 0 is an ordinary answer."""
    if isinstance(value, Poly):
        return not value.degree
    if isinstance(value, frozenset):
        return not value
    return isinstance(value, tuple) and not any(entries(value))


def is_unit(value: Value) -> bool:
    """A unit vector along an axis, or a matrix with such rows."""
    if not isinstance(value, tuple) or len(value) < 2:
        return False
    if isinstance(value[0], tuple):
        return all(map(is_unit, value))
    return [entry for entry in value if entry] in ([1], [-1])


def is_constant(value: Value) -> bool:
    numbers = [entry for entry in entries(value) if isinstance(entry, Fraction)]
    return len(numbers) > 2 and len(set(numbers)) == 1
