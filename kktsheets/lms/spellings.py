"""The ways to type a number, as alternatives of a short-answer gap. Moodle compares text, and `*` stands for any."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from math import ceil, floor

from generator.exact.interval import contains
from generator.exact.surd import Real, Surd, approximation
from generator.values import MINUS_INFINITY, Extended
from graders.forms.spelling import exact
from graders.reading import rounding
from graders.reading.values import Number

WIDTH = 10  # of every box, in characters; a box is as wide as its longest alternative
_INFINITY = ("inf", "∞", "unendlich", "infinity", "infty", "oo")
_PERCENT = Fraction(1, 100)
_ANY_PLACE = Fraction(1, 10**30)


def spellings(number: Extended) -> list[str]:
    """Those that are right on a sheet. The first is the one that Moodle shows as the right answer."""
    if isinstance(number, str):
        signs = ("-", "−", "–", "- ") if number == MINUS_INFINITY else ("", "+")
        return _fitting([sign + word for sign in signs for word in _INFINITY])
    if number == 0:
        zeros = [f"0{mark}{'0' * places}" for mark in ".," for places in range(1, 5)]
        return ["0", "+0", "-0", "−0", *zeros, "-0.0", "-0,0"]
    sizes = list(_sizes(abs(number)))
    sizes += [text[1:] for text in sizes if text.startswith("0.")]
    usual, *rare = ("-", "−", "–", "- ") if number < 0 else ("", "+")
    return _fitting([sign + text for sign in (usual, rare[0]) for text in sizes] + [sign + sizes[0] for sign in rare])


def usual_spellings(number: Extended) -> list[str]:
    """Fewer, for a known mistake: each of them has to repeat its feedback."""
    if isinstance(number, str):
        return [number.replace("∞", word) for word in _INFINITY[:3]]
    return _fitting([("-" if number < 0 else "") + text for text in _sizes(abs(number)) if " " not in text])


def is_open(spelling: str) -> bool:
    """Whether anything may follow it."""
    return spelling.endswith("*")


def _fitting(texts: list[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if len(text) <= WIDTH]


def _sizes(size: Real) -> Iterator[str]:
    if isinstance(size, Surd):
        yield f"{float(size):.{_last_place(approximation(size))}f}"
        yield from _roots(size)
    else:
        yield from (str(size).replace("/", slash) for slash in ("/", " / ", "/ ", " /"))
    for text in _decimals(size):
        yield from (text, text.replace(".", ","))


def _roots(size: Surd) -> Iterator[str]:
    """3√10/5, 6/√10 and √(18/5). There is no end to such forms, so a quiz asks for a decimal."""
    if len(size.terms) > 1:
        return
    ((radicand, factor),) = size.terms
    forms = [exact(size), f"sqrt({factor * factor * radicand})"]
    if (top := factor * radicand).denominator == 1:
        forms.append(f"{top}/sqrt({radicand})")
    for form in forms:
        short = form.replace("*", "")
        yield from (form.replace("*", r"\*"), short, short.replace(f"sqrt({radicand})", f"√{radicand}"))


def _last_place(size: Fraction) -> int:
    """From this place on, no digit can make it wrong."""
    return next(places for places in count(1) if Fraction(2, 10**places) <= size * _PERCENT)


def _decimals(size: Real) -> Iterator[str]:
    """Rounded or cut. A root is taken of rounded numbers, so it gets more of the 1% that a sheet allows."""
    near = approximation(size) if isinstance(size, Surd) else size
    last, covered = _last_place(near), list[str]()
    for places in range(1, last + 1):
        unit = Fraction(1, 10**places)
        reach = near * _PERCENT if isinstance(size, Surd) and places < last else 0
        for digits in range(floor((near - reach) / unit), ceil((near + reach) / unit) + 1):
            text = f"{digits // 10**places}.{digits % 10**places:0{places}}"
            if text.startswith(tuple(covered)):
                continue
            if all(_is_right(end * unit, _ANY_PLACE, size) for end in (digits, digits + 1)):
                covered.append(text)
                yield f"{text}*"
            elif digits and _is_right(digits * unit, unit, size):
                yield text


def _is_right(typed: Fraction, step: Fraction, size: Real) -> bool:
    return contains(rounding.fine(Number(typed, step)), size)
