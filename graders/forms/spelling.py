"""Numbers in the notations that students use."""

from collections.abc import Callable
from fractions import Fraction

from generator.exact.surd import Real, Surd
from generator.values import Numeric


def nested(value: Numeric, spell: Callable[[Real], str], brackets: str, separator: str) -> str:
    if not isinstance(value, tuple):
        return spell(value)
    return brackets.format(separator.join(nested(entry, spell, brackets, separator) for entry in value))


def exact(number: Real) -> str:
    return " + ".join(_root(n, c) for n, c in number.terms) if isinstance(number, Surd) else str(number)


def _root(radicand: int, factor: Fraction) -> str:
    top = f"sqrt({radicand})" if factor.numerator == 1 else f"{factor.numerator}*sqrt({radicand})"
    return top if factor.denominator == 1 else f"{top}/{factor.denominator}"


def in_unicode(number: Real) -> str:
    text = exact(number).replace("-", "−").replace("*sqrt", "√").replace("sqrt", "√")
    return {"1/2": "½", "1/4": "¼", "1/3": "⅓", "−1/2": "−½"}.get(text, text)


def latex(number: Real) -> str:
    top, _, bottom = exact(abs(number)).replace("*", "").replace("sqrt(", "\\sqrt{").replace(")", "}").partition("/")
    size = f"\\frac{{{top}}}{{{bottom}}}" if bottom else top
    return f"-{size}" if number < 0 else size


def with_point(number: Real) -> str:
    return str(number) if isinstance(number, Fraction) and number.denominator == 1 else f"{float(number):#.4g}"


def with_comma(number: Real) -> str:
    return with_point(number).replace(".", ",")
