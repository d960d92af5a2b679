"""Values as Typst mathematics, written as by hand: no "+ -3", no "1·", no "3/1"."""

from collections.abc import Collection, Iterable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from itertools import groupby
from typing import cast

from generator.exact.polynomial import Monomial, Poly, Variable, lift
from generator.exact.surd import Real, Surd, approximation
from generator.exact.vectors import Reals
from generator.values import Numeric

_TOO_LONG = 10**23  # a longer fraction is shown as a decimal


def decimal(number: Real | int, digits: int = 4) -> str:
    exact = approximation(number) if isinstance(number, Surd) else number
    context = Context(prec=max(digits, min(15, len(f"{Decimal(int(exact)):f}"))))
    rounded = context.divide(Decimal(exact.numerator), Decimal(exact.denominator)).normalize(context)
    if -9 < rounded.adjusted() < 15:
        return f"{rounded:f}"
    return f"{rounded.scaleb(-rounded.adjusted()):.3f} ⋅ 10^({rounded.adjusted()})"


def number(value: Real | int, decimals: bool = False) -> str:
    """Exactly. With `decimals`, as a decimal where that is exact too."""
    if isinstance(value, Surd):
        return signed_sum((c < 0, _root(n, abs(c))) for n, c in value.terms) if _is_exact(value) else decimal(value)
    top, bottom = value.as_integer_ratio()
    if decimals and bottom > 1 and _terminates(value):
        return decimal(value, 30)
    if abs(top) * bottom >= _TOO_LONG:
        return decimal(value, 8)
    return f"{top}/{bottom}" if bottom > 1 else str(top)


def rounded(value: Real | int) -> str:
    """As a student who rounds would write it."""
    return number(value, decimals=True) if _terminates(value) else decimal(value)


def _terminates(value: Real | int) -> bool:
    if isinstance(value, Surd) or 10**18 % value.denominator:
        return False
    return not value or 1e-8 < abs(Fraction(value)) < 10**11


def _is_exact(value: Real) -> bool:
    """Whether it is short enough to be shown in full."""
    return all(_is_short(n * c) for n, c in value.terms) if isinstance(value, Surd) else _is_short(value)


def _is_short(value: Fraction | int) -> bool:
    top, bottom = value.as_integer_ratio()
    return abs(top) * bottom < _TOO_LONG


def _root(radicand: int, coefficient: Fraction) -> str:
    if radicand == 1:
        return number(coefficient)
    top = f"sqrt({radicand})" if coefficient.numerator == 1 else f"{coefficient.numerator} sqrt({radicand})"
    if coefficient.denominator == 1:
        return top
    return f"({top})/{coefficient.denominator}" if " " in top else f"{top}/{coefficient.denominator}"


def approximately(value: Real) -> str:
    """The exact value, and a decimal beside it if it is irrational."""
    return number(value) + (f" ≈ {decimal(value)}" if isinstance(value, Surd) else "")


def equals(value: Real, decimals: bool = False) -> str:
    """`= 2/3`; for a student who rounds `= 2/3 ≈ 0.6667`; and `≈ 0.66666667` where the fraction is too long to read."""
    if decimals and _terminates(value):
        return f"= {number(value, decimals)}"
    if not _is_exact(value):
        return f"≈ {number(value)}"
    return f"= {number(value)}" + (f" ≈ {decimal(value)}" if decimals else "")


def upright(value: Fraction) -> str:
    """A fraction at full size, for tables."""
    return number(value) if value.denominator == 1 else f"display({number(value)})"


def factor(value: Real | int, decimals: bool = False) -> str:
    text = number(value, decimals)
    return f"({text})" if text[0] == "-" or (isinstance(value, Surd) and len(value.terms) > 1) else text


def _apart(value: Real | int, decimals: bool) -> tuple[bool, str]:
    """Whether it is negative, and its size as a factor."""
    if isinstance(value, Surd):
        return value < 0, factor(abs(value), decimals)
    text = number(value, decimals)  # whose sign is read faster than a Fraction is compared
    return text[0] == "-", text.removeprefix("-")


def vector(values: Sequence[Real], decimals: bool = False, separator: str = ",") -> str:
    if len(values) == 1:
        return number(values[0], decimals)
    return "(" + ("; " if decimals else f"{separator} ").join(number(value, decimals) for value in values) + ")"


def column(values: Sequence[Real], decimals: bool = False) -> str:
    if len(values) == 1:
        return number(values[0], decimals)
    return "vec(" + ", ".join(number(value, decimals) for value in values) + ")"


def matrix(rows: Sequence[Sequence[Real]], decimals: bool = False) -> str:
    return "mat(" + "; ".join(", ".join(number(value, decimals) for value in row) for row in rows) + ")"


def value(thing: Numeric | Poly | int, decimals: bool = False, separator: str = ",") -> str:
    """With `decimals`, to the places that a student who rounds would give."""
    if isinstance(thing, Poly):
        return polynomial(thing, decimals)
    if not isinstance(thing, tuple):
        return rounded(thing) if decimals else number(thing)
    if rows := [row for row in thing if isinstance(row, tuple)]:
        return matrix(rows, decimals)
    numbers = cast("Reals", thing)
    if decimals and len(numbers) > 1:
        return f"({'; '.join(map(rounded, numbers))})"
    return vector(numbers, decimals, separator)


def signed_sum(terms: Iterable[tuple[bool, str]]) -> str:
    """Terms, each with whether it is subtracted."""
    text = "".join((" - " if negative else " + ") + term for negative, term in terms)
    return ("-" if text.startswith(" - ") else "") + text[3:] if text else "0"


def combination(terms: Iterable[tuple[Real | int, str]], decimals: bool = False) -> str:
    """Σ coefficient·symbol. An empty symbol stands for 1."""

    def term(coefficient: Real | int, symbol: str) -> tuple[bool, str]:
        is_negative, size = _apart(coefficient, decimals)
        return is_negative, symbol if symbol and coefficient in (1, -1) else f"{size} {symbol}".strip()

    return signed_sum(term(c, symbol) for c, symbol in terms if c != 0)


def products(pairs: Iterable[tuple[Real | int, Real | int]], decimals: bool = False) -> str:
    """Σ a·b with the numbers written out."""

    def term(a: Real | int, b: Real | int) -> tuple[bool, str]:
        is_negative, size = _apart(a, decimals)
        if b in (1, -1):
            return is_negative != (b == -1), size
        return term(b, a) if a in (1, -1) else (is_negative, f"{size} ⋅ {factor(b, decimals)}")

    return signed_sum(term(a, b) for a, b in pairs if a != 0 and b != 0)


def scaled(coefficient: Real | int, text: str) -> str:
    """coefficient·(text), without the brackets if the coefficient is 1."""
    return text if coefficient == 1 else combination([(coefficient, f"({text})")])


def chain(*sides: str) -> str:
    return " = ".join(side for side, _ in groupby(sides))


def calculation(*sides: str, result: Real, decimals: bool = False) -> str:
    """A chain that ends in its result."""
    working = [side for side in sides if side != number(result, decimals)]
    return f"{chain(*working)} {equals(result, decimals)}".strip().removeprefix("= ")


def variable(name: Variable) -> str:
    letter, index = name
    return f"{letter.symbol}_{index}" if index else letter.symbol


def monomial(factors: Monomial) -> str:
    powers = ((variable(name), len(list(run))) for name, run in groupby(factors))
    return " ".join(name if count == 1 else f"{name}^{count}" for name, count in powers)


def in_order(monomials: Collection[Monomial]) -> list[Monomial]:
    rising = all(letter.rising for factors in monomials for letter, _ in factors)

    def order(factors: Monomial) -> tuple[bool, int, int, Monomial]:
        return not factors, len(factors) if rising else -len(factors), len(set(factors)), factors

    return sorted(monomials, key=order)


def polynomial(poly: Poly, decimals: bool = False) -> str:
    return combination(((poly.terms[m], monomial(m)) for m in in_order(poly.terms)), decimals)


def equation(poly: Poly, sign: str = "=", solved: bool = True) -> str:
    """`poly = 0` with the constant on the right; if `solved`, as `w₁ = …` where it has that form."""
    leading = [name for name in poly.variables if name[0].subject]
    if solved and len(leading) == 1 and poly.coefficient(leading[0]) == 1:
        return f"{variable(leading[0])} {sign} {polynomial(poly.solved_for(leading[0]))}"
    constant = poly.coefficient()
    return f"{polynomial(poly - constant)} {sign} {polynomial(lift(-constant))}"
