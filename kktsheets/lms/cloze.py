"""Parts as Moodle's cloze gaps, posed so that Moodle marks them faithfully.

Moodle's numerical gap reads 1/2 as 1, and 0,5 as 5. So every gap here is a text gap for a whole number,
the numerator over a stated denominator, or a list of boxes to tick.
"""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

from markupsafe import Markup

from generator.exact.rational import ZERO, denominator
from generator.exercise import AnyExercise
from generator.part import AnyPart, Mistake
from generator.render.plain import plain
from generator.render.writer import Writer
from generator.values import Value
from graders.forms import form_of
from graders.forms.form import Blanks, Ticks

_WEIGHT_PER_MARK = 24
_MAX_DENOMINATOR = 1000


@dataclass(frozen=True)
class Gap:
    before: Markup  # Typst
    code: str  # Moodle's
    after: Markup = Markup()  # noqa: RUF009 - immutable


class NotPosable(Exception):
    """Moodle could not mark this part faithfully."""


Wrong = Sequence[tuple[Mistake[Any, Value], Value]]


def gaps(writer: Writer, exercise: AnyExercise, part: AnyPart) -> list[Gap]:
    if not part.is_unique(exercise.instance):
        raise NotPosable("many answers are right")
    key, writer = exercise.key(part), writer.given(part=part)
    yielded = ((mistake, value) for mistake in part.mistakes for value in islice(mistake.yields(exercise.instance), 3))
    wrong = [(mistake, value) for mistake, value in yielded if value != key]
    posed = form_of(part).posed(writer, exercise, part, [key, *(value for _, value in wrong)])
    if isinstance(posed, Ticks):
        return [_boxes(writer, part, posed, key, wrong)]
    return _blanks(writer, part, posed, key, wrong)


def _blanks(writer: Writer, part: AnyPart, posed: Blanks[Value], key: Value, wrong: Wrong) -> list[Gap]:
    right = posed.numbers(key)
    assert right is not None
    known = [(mistake, value, found) for mistake, value in wrong if (found := posed.numbers(value))]
    unit = denominator(right)
    if unit > 100 * _MAX_DENOMINATOR:
        raise NotPosable("its denominator is too large to work with")
    for _, _, found in known:  # a common denominator lets the known mistakes be typed, too
        if (common := denominator([Fraction(1, unit), *found])) <= min(_MAX_DENOMINATOR, 4 * denominator(right)):
            unit = common
    weight = max(1, round(part.marks * _WEIGHT_PER_MARK / len(right)))
    after = writer.math(f"slash {unit}") if unit > 1 else Markup()
    return [
        Gap(label, _whole_number(weight, right[i] * unit, _by_value(writer, known, i, unit)), after)
        for i, label in enumerate(posed.labels)
    ]


def _by_value(
    writer: Writer, known: Sequence[tuple[Mistake[Any, Value], Value, Sequence[Fraction]]], i: int, unit: int
) -> dict[Fraction, tuple[Fraction, str]]:
    """For each wrong number in gap i, its share of the marks and its feedback."""
    causes: dict[Fraction, dict[str, tuple[Mistake[Any, Value], Value]]] = {}
    for mistake, value, numbers in known:
        causes.setdefault(numbers[i] * unit, {})[mistake.name] = mistake, value
    alone = all(len(numbers) == 1 for _, _, numbers in known)  # one entry of a vector does not prove a mistake
    return {
        number: (max(m.credit for m, _ in found.values()) if alone else ZERO, _feedback(writer, list(found.values())))
        for number, found in causes.items()
        if number.denominator == 1 and number
    }


def _feedback(writer: Writer, causes: Wrong) -> str:
    titles, checks = (
        [writer.say(f"mistake.{mistake.name}.{piece}", answer=value) for mistake, value in causes]
        for piece in ("title", "check")
    )
    return writer.words("quiz.mistake", titles=titles, checks=list(dict.fromkeys(checks)))


def _spellings(number: Fraction) -> Iterator[str]:
    for sign in ("-", "−", "–", "- ") if number < 0 else ("", "+") if number else ("", "+", "-"):
        for ending in ("", ".0", ",0", ".00", ",00"):
            yield f"{sign}{abs(number)}{ending}"


def _whole_number(weight: int, right: Fraction, wrong: Mapping[Fraction, tuple[Fraction, str]]) -> str:
    choices = [f"%100%{text}" for text in _spellings(right)]
    for number, (credit, feedback) in wrong.items():
        if number != right:
            texts = dict.fromkeys((str(number), str(number).replace("-", "−")))
            choices += [f"%{credit * 100}%{text}#{_escaped(feedback)}" for text in texts]
    # A box is as wide as its longest choice, which would hint at the answer.
    return f"{{{weight}:SHORTANSWER:{'~'.join(choices)}~%0%{'?' * 10}}}"


def _boxes(writer: Writer, part: AnyPart, posed: Ticks, key: Value, wrong: Wrong) -> Gap:
    """One wrong tick cancels all right ones, so that ticking everything does not pay."""
    right, choices = posed.ticked(key), []
    for member, label in posed.labels.items():
        if member in right:
            choices.append(f"%{100 / len(right):.5f}%{_escaped(plain(label))}")
            continue
        causes = [(mistake, value) for mistake, value in wrong if member in posed.ticked(value)]
        why = writer.words(f"off.{part.name}", i=member, answer={member})
        feedback = f"{why} {_feedback(writer, causes)}" if causes else why
        choices.append(f"%-100%{_escaped(plain(label))}#{_escaped(feedback)}")
    missed = [(mistake, value) for mistake, value in wrong if not posed.ticked(value)]
    none = f"%{-100 if right else 100}%{writer.words('none')}"
    choices.append(f"{none}#{_escaped(_feedback(writer, missed))}" if missed else none)
    style = "MULTIRESPONSE" if posed.stacked else "MULTIRESPONSE_H"
    return Gap(Markup(), f"{{{round(part.marks * _WEIGHT_PER_MARK)}:{style}:{'~'.join(choices)}}}")


def _escaped(text: str) -> str:
    """Text as HTML inside a gap. Moodle decodes entities once before it stores it."""
    replacements = {"&": "&#38;", "}": "\\}", "#": "\\#", "~": "&#126;"}
    stored = html.escape(text.strip(), quote=False).replace("\\", "&#92;")
    return "".join(replacements.get(character, character) for character in stored)
