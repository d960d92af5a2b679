"""Answers typed as the sheet recommends, or in the plainest LaTeX. The grammar reads them the same, but slower."""

import re
from fractions import Fraction

from generator.exact.surd import sqrt
from graders.reading.question import Question, Sort
from graders.reading.values import Number, Reading

_WHOLE, _DIVISOR = "[0-9]{1,9}", "[1-9][0-9]{0,8}"
_PLAIN = re.compile(rf"(-?)(?:({_WHOLE})|(?:({_WHOLE})\*)?sqrt\(({_WHOLE})\))(?:/({_DIVISOR}))?")
_LATEX = re.compile(rf"(-?)\\frac\{{(?:({_WHOLE})|({_WHOLE})?\\sqrt\{{({_WHOLE})\}})\}}\{{({_DIVISOR})\}}")


def as_recommended(text: str, question: Question) -> Reading | None:
    """`-7/13`, `(1/7, 0, -2)`, `6*sqrt(5)/5`, `$\\frac{1}{2}$`"""
    text = text.strip("$ ")
    is_vector = question.sort is Sort.VECTOR and text[:1] + text[-1:] == "()"
    items = text[1:-1].split("; " if ";" in text else ", ") if is_vector else [text]
    if not (len(items) == question.size if is_vector else question.sort is Sort.SCALAR):
        return None
    values = []
    for item in items:
        if not (found := _PLAIN.fullmatch(item) or _LATEX.fullmatch(item)):
            return None
        sign, top, factor, radicand, bottom = found.groups()
        value = Fraction(int(sign + (top or factor or "1")), int(bottom or 1))
        values.append(value * sqrt(Fraction(int(radicand))) if radicand else value)
    return Reading(tuple(values) if is_vector else values[0], tuple(map(Number, values)))
