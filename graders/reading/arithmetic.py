"""Arithmetic on what an expression can stand for, within the limits."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from generator.exact.polynomial import Poly, lift
from generator.exact.rational import HALF, ONE, ZERO
from generator.exact.surd import Real, Surd, as_fraction, sqrt
from graders.reading.values import Number, OverLimit, Refusal

MAX_DIGITS = 400  # of any number, typed or computed
MAX_EXPONENT = 400
MAX_ROOTS = 6  # different roots in one sum
MAX_DEGREE = 12
MAX_TERMS = 150
_MAX_BITS = MAX_DIGITS * 10 // 3


@dataclass(frozen=True)
class Row:
    """A bracketed list. `separators` are the characters between its items."""

    items: tuple["Thing", ...]
    separators: str = ""


@dataclass(frozen=True)
class Symbolic:
    """A label or a formula with names in it, such as `α2` or `2/‖w‖`. It has no value."""

    names: tuple[str, ...]


Thing: TypeAlias = Number | Poly | Row | Symbolic


def literal(text: str) -> Number:
    if len(text) > MAX_DIGITS:
        raise OverLimit
    if text.isdigit():
        return Number(Fraction(int(text)))
    mantissa, _, exponent = text.lower().partition("e")
    if abs(int(exponent or 0)) > MAX_EXPONENT:
        raise OverLimit
    shift = int(exponent or 0) - len(mantissa.partition(".")[2])
    step = Fraction(10**shift) if shift >= 0 else Fraction(1, 10**-shift)
    return Number(int(mantissa.replace(".", "")) * step, step if shift < 0 else None)


def negate(a: Thing) -> Thing:
    if isinstance(a, Number):
        return Number(-a.value, a.step)
    if isinstance(a, Row):
        return Row(tuple(map(negate, a.items)), a.separators)
    return -a if isinstance(a, Poly) else Symbolic(a.names)


def add(a: Thing, b: Thing) -> Thing:
    if isinstance(a, Number) and isinstance(b, Number):
        return _number(a.value + b.value, a, b)
    if symbolic := _symbolic(a, b):
        return symbolic
    if isinstance(a, Row) and isinstance(b, Row) and len(a.items) == len(b.items):
        return Row(tuple(map(add, a.items, b.items)), a.separators)
    return _small(as_poly(a) + as_poly(b))


def multiply(a: Thing, b: Thing) -> Thing:
    if isinstance(a, Number) and isinstance(b, Number):
        if a.step and b.step is None and re.fullmatch(r"(1/)?10+", str(b.value)):  # 2.78·10⁻¹ keeps its places
            return Number(_number(a.value * b.value).value, a.step * as_fraction(b.value))
        return _number(a.value * b.value, a, b)
    if symbolic := _symbolic(a, b):
        return symbolic
    if isinstance(a, Row) and isinstance(b, Row):
        if len(a.items) != len(b.items):
            raise Refusal("shape")
        return reduce(add, map(multiply, a.items, b.items))
    if isinstance(a, Row):
        return _each(a, lambda item: multiply(item, b))
    if isinstance(b, Row):
        return _each(b, lambda item: multiply(a, item))
    p, q = as_poly(a), as_poly(b)
    if len(p.terms) * len(q.terms) > 4 * MAX_TERMS or p.degree + q.degree > MAX_DEGREE:
        raise OverLimit
    return _small(p * q)


def divide(a: Thing, b: Thing) -> Thing:
    if symbolic := _symbolic(a, b):
        return symbolic
    if not isinstance(b, Number):
        raise Refusal("shape")
    if isinstance(a, Number):
        return _number(_defined(lambda: a.value / b.value), a, b)
    return multiply(a, _number(_defined(lambda: ONE / b.value), b))


def root(a: Thing) -> Thing:
    if symbolic := _symbolic(a):
        return symbolic
    if not isinstance(a, Number):
        raise Refusal("shape")
    return _number(_defined(lambda: sqrt(a.value)), a)


def power(base: Thing, exponent: Thing) -> Thing:
    if symbolic := _symbolic(base, exponent):
        return symbolic
    if not isinstance(exponent, Number) or isinstance(exponent.value, Surd) or exponent.value % HALF:
        raise Refusal("undefined")
    if abs(exponent.value) > MAX_EXPONENT:
        raise OverLimit
    if exponent.value.denominator == 2:
        base = root(base)
    count = abs(exponent.value.numerator)
    if isinstance(base, Row) and count != 2:
        raise Refusal("shape")
    result: Thing = Number(ONE)
    for bit in f"{count:b}":
        result = multiply(result, result)
        if bit == "1":
            result = multiply(result, base)
    return divide(Number(ONE), result) if exponent.value < 0 else result


def as_poly(a: Thing) -> Poly:
    if isinstance(a, Poly):
        return a
    if isinstance(a, Number) and not isinstance(a.value, Surd):
        return lift(a.value)
    raise Refusal("symbol" if isinstance(a, Symbolic) else "shape")


def _each(row: Row, function: Callable[[Thing], Thing]) -> Row:
    return Row(tuple(map(function, row.items)), row.separators)


def _symbolic(*things: Thing) -> Symbolic | None:
    names = tuple(name for thing in things if isinstance(thing, Symbolic) for name in thing.names)
    return Symbolic(names) if names else None


def _defined(calculate: Callable[[], Real]) -> Real:
    try:
        return calculate()
    except ArithmeticError:
        raise Refusal("undefined") from None


def _too_long(value: Fraction | int) -> bool:
    return value.numerator.bit_length() > _MAX_BITS or value.denominator.bit_length() > _MAX_BITS


def _number(value: Real, *sources: Number) -> Number:
    if isinstance(value, Surd):
        if len(value.terms) > MAX_ROOTS or any(_too_long(x) for term in value.terms for x in term):
            raise OverLimit
    elif _too_long(value):
        raise OverLimit
    return Number(value, None if all(source.step is None for source in sources) else ZERO)


def _small(polynomial: Poly) -> Poly:
    if len(polynomial.terms) > MAX_TERMS or any(map(_too_long, polynomial.terms.values())):
        raise OverLimit
    return polynomial
