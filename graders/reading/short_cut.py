"""Whole answers that need no grammar."""

import re
from fractions import Fraction
from functools import lru_cache

from generator.exact.rational import ONE, ZERO
from generator.exact.surd import sqrt
from graders.reading.question import Question, Sort
from graders.reading.values import Number, Reading

_WHOLE, _DIVISOR = "[0-9]{1,9}", "[1-9][0-9]{0,8}"
_PLAIN = re.compile(rf"(-?)(?:({_WHOLE})|(?:({_WHOLE})\*)?sqrt\(({_WHOLE})\))(?:/({_DIVISOR}))?")
_LATEX = re.compile(rf"(-?)\\frac\{{(?:({_WHOLE})|({_WHOLE})?\\sqrt\{{({_WHOLE})\}})\}}\{{({_DIVISOR})\}}")
_ZERO_VECTOR = re.compile(r"(?i)0|(the )?zero vector|(der )?nullvektor")
_ABOUT_WHOLE = re.compile(r"(?i)(?:≈|ca\.?|etwa|rund|about|approx\.?) ?(-?[1-9][0-9]{1,8})")


def as_recommended(text: str, question: Question) -> Reading | None:
    """The grammar reads these the same, but slower: `-7/13`, `(1/7, 0, -2)`, `6*sqrt(5)/5`, `$\\frac{1}{2}$`"""
    text = text.strip("$ ")
    is_vector = question.sort is Sort.VECTOR and text[:1] + text[-1:] == "()"
    items = text[1:-1].split("; " if ";" in text else ", ") if is_vector else [text]
    if not (len(items) == question.size if is_vector else question.sort is Sort.SCALAR):
        return None
    numbers = tuple(filter(None, map(_number, items)))
    if len(numbers) < len(items):
        return None
    return Reading(tuple(each.value for each in numbers) if is_vector else numbers[0].value, numbers)


@lru_cache(4096)  # a class types the same few numbers
def _number(text: str) -> Number | None:
    if not (found := _PLAIN.fullmatch(text) or _LATEX.fullmatch(text)):
        return None
    sign, top, factor, radicand, bottom = found.groups()
    value = Fraction(int(sign + (top or factor or "1")), int(bottom or 1))
    return Number(sqrt(Fraction(int(radicand))) * value if radicand else value)


def outright(text: str, question: Question) -> tuple[Number, ...]:
    """A lone `0` for a vector is the zero vector, and `≈ 27` is rounded though it is whole."""
    if question.sort is Sort.VECTOR and question.names and _ZERO_VECTOR.fullmatch(text.strip()):
        return (Number(ZERO),) * (question.size or 0)
    found = _ABOUT_WHOLE.fullmatch(text.strip()) if question.sort is Sort.SCALAR else None
    return (Number(Fraction(found[1]), ONE),) if found else ()
