"""Parts as Moodle's cloze gaps.

Moodle's numerical gap reads 1/2 as 1, and 0,5 as 5. So a number gets a text gap that lists its spellings.
Moodle sees one gap at a time, and one entry proves no mistake: a gap names one only if it holds the whole answer.
"""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import filterfalse, islice
from typing import Any, TypeAlias

from markupsafe import Markup

from generator.exercise import AnyExercise
from generator.part import AnyPart, Mistake
from generator.render.plain import plain
from generator.render.writer import Writer
from generator.values import Extended, Value
from graders.forms import form_of
from graders.forms.form import Blanks, Essay, Ticks
from kktsheets.lms.spellings import WIDTH, is_open, spellings, usual_spellings
from kktsheets.lms.weights import Key

Wrong: TypeAlias = Sequence[tuple[Mistake[Any, Value], Value]]
_NO_DECIMALS = ("*/*", "*e*", r"*\**", "*√*", "*(*")  # these go on after a decimal's digits, as in 1.00/3
# An editor turns an entity for `~` or `\` back into the character, which would then break the gap.
_ESCAPES = str.maketrans({"&": "&amp;", "}": "\\}", "#": "\\#", "~": "∼", "\\": "∖"})


class NotPosable(Exception):
    """Moodle could not mark this part faithfully."""


@dataclass(frozen=True)
class Gap:
    style: str
    choices: Sequence[str]

    def code(self, weight: int) -> str:
        return f"{{{weight}:{self.style}:{'~'.join(self.choices)}}}"


@dataclass(frozen=True)
class Posed:
    """A part in a question."""

    writer: Writer
    exercise: AnyExercise
    part: AnyPart
    shape: Blanks[Value] | Ticks

    @property
    def layout(self) -> Markup:
        return self.shape.layout if isinstance(self.shape, Blanks) else self.writer.say("quiz.boxes", shape=self.shape)

    @property
    def is_typed(self) -> bool:
        return isinstance(self.shape, Blanks)

    def keys(self) -> list[Key]:
        key = self.exercise.key(self.part)
        if isinstance(self.shape, Ticks):
            return [frozenset(self.shape.ticked(key) or {None})]
        return [frozenset({number}) for number in self.shape.numbers(key)]

    def gaps(self) -> list[Gap]:
        key, wrong = self.exercise.key(self.part), self._wrong(3) if self._is_one_answer else []
        if isinstance(self.shape, Ticks):
            if self.shape.is_single:
                return [_one_of(self.writer, self.shape, key, wrong)]
            return [_any_of(self.writer, self.part, self.shape, key)]
        return [_text_gap(self.writer, self.shape, number, wrong) for number in self.shape.numbers(key)]

    def unnamed_mistakes(self) -> Wrong:
        """Those that no gap can tell. The solution lists them."""
        return [] if self._is_one_answer else self._wrong(1)

    @property
    def _is_one_answer(self) -> bool:
        return self.shape.is_single if isinstance(self.shape, Ticks) else len(self.keys()) == 1

    def _wrong(self, most: int) -> Wrong:
        instance, key = self.exercise.instance, self.exercise.key(self.part)
        yielded = ((each, value) for each in self.part.mistakes for value in islice(each.yields(instance), most))
        return [(mistake, value) for mistake, value in yielded if value != key]


def pose(writer: Writer, exercise: AnyExercise, part: AnyPart) -> Posed:
    if not part.is_unique(exercise.instance):
        raise NotPosable("many answers are right and Moodle can compare with only one")
    writer = writer.given(part=part)
    shape = form_of(part).posed(writer, exercise, part)
    if isinstance(shape, Essay):
        raise NotPosable("a cloze question has no gap for a text")
    numbers = shape.numbers(exercise.key(part)) if isinstance(shape, Blanks) else ()
    if any(isinstance(number, Fraction) and len(str(number)) > WIDTH for number in numbers):
        raise NotPosable("its numbers are too long for the boxes")
    return Posed(writer, exercise, part, shape)


def _text_gap(writer: Writer, blanks: Blanks[Value], right: Extended, wrong: Wrong) -> Gap:
    causes: dict[Extended, list[tuple[Mistake[Any, Value], Value]]] = {}
    for mistake, value in wrong:
        for number in filterfalse(_is_a_usual_guess, blanks.numbers(value)):
            causes.setdefault(number, []).append((mistake, value))
    choices = {text: f"%100%{text}" for text in spellings(right)}
    for number, found in causes.items():
        percent, why = _diagnosis(writer, found)
        for text in usual_spellings(number):
            if not any(text.startswith(taken[:-1]) for taken in choices if is_open(taken)):
                choices.setdefault(text, f"%{percent}%{text}#{why}")
    closed, opened = ([code for text, code in choices.items() if is_open(text) == wanted] for wanted in (False, True))
    guards = [f"%0%{text}" for text in _NO_DECIMALS if opened]
    # The first that fits counts. The last makes all boxes equally wide.
    return Gap("SHORTANSWER", [*closed, *guards, *opened, f"%0%{'?' * WIDTH}"])


def _is_a_usual_guess(number: Extended) -> bool:
    """0, 1, 2, 3, 1/2 and 1/3 are typed for many reasons, so they prove no mistake and earn nothing as one."""
    return isinstance(number, Fraction) and abs(number.numerator) * number.denominator <= 3


def _one_of(writer: Writer, ticks: Ticks, key: Value, wrong: Wrong) -> Gap:
    def choice(member: object, label: str) -> str:
        causes = [(mistake, value) for mistake, value in wrong if member in ticks.ticked(value)]
        if not causes:
            return f"%{100 if member in ticks.ticked(key) else 0}%{label}"
        percent, why = _diagnosis(writer, causes)
        return f"%{percent}%{label}#{why}"

    choices = [choice(member, _escaped(plain(label))) for member, label in ticks.labels.items()]
    return Gap("MULTICHOICE_V" if ticks.stacked else "MULTICHOICE_H", choices)


def _any_of(writer: Writer, part: AnyPart, ticks: Ticks, key: Value) -> Gap:
    """One wrong tick cancels all right ones, so that ticking everything does not pay."""
    right, choices = ticks.ticked(key), []
    for member, label in ticks.labels.items():
        if member in right:
            choices.append(f"%{100 / len(right):.5f}%{_escaped(plain(label))}")
        else:
            why = writer.words(f"off.{part.name}", i=member, answer={member})
            choices.append(f"%-100%{_escaped(plain(label))}#{_escaped(why)}")
    choices.append(f"%{-100 if right else 100}%{_escaped(writer.words('none'))}")
    return Gap("MULTIRESPONSE" if ticks.stacked else "MULTIRESPONSE_H", choices)


def _diagnosis(writer: Writer, causes: Wrong) -> tuple[str, str]:
    """The percentage that is left, and the feedback."""
    titles, checks = (
        list(dict.fromkeys(writer.say(f"mistake.{mistake.name}.{piece}", answer=value) for mistake, value in causes))
        for piece in ("title", "check")
    )
    credit = max(mistake.credit for mistake, _ in causes)
    return f"{float(credit * 100):g}", _escaped(writer.words("quiz.mistake", titles=titles, checks=checks))


def _escaped(text: str) -> str:
    """Text as HTML inside a gap. Moodle decodes entities once before it stores it."""
    return html.escape(text.strip(), quote=False).translate(_ESCAPES)
