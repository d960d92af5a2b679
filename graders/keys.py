"""The keys of an answer file, such as `1.alpha`, and the ways in which people write them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import get_args

from generator.exercise import AnyExercise
from generator.part import LETTERS, AnyPart
from generator.render.writer import Writer
from generator.values import entries
from graders.forms import form_of
from graders.reading import Earlier, Question, Reading, UnreadableAnswer, is_blank, read
from graders.reading.question import Sort
from templates import Language

EXERCISE = r"(?:aufgabe|aufg\.?|exercise|ex\.?|problem|task|question|frage|übung|nr\.?)"


@dataclass(frozen=True)
class Slot:
    """A place for one answer."""

    number: int
    part: AnyPart
    question: Question  # without what differs from student to student

    @property
    def name(self) -> str:
        return self.part.name

    @property
    def key(self) -> str:
        return f"{self.number}.{self.name}"

    @property
    def is_by_hand(self) -> bool:
        return form_of(self.part).is_by_hand

    def is_blank(self, text: str) -> bool:
        return is_blank(text, self.question.sort)

    def reading(self, text: str) -> Reading | None:
        try:
            return read(text, self.question)
        except UnreadableAnswer:
            return None

    def refusal(self, text: str) -> str | None:
        """Why the text has no one reading, if it has none."""
        try:
            read(text, self.question)
        except UnreadableAnswer as unreadable:
            return unreadable.reason
        return None


class Slots:
    """All the answers that a sheet asks for. They are the same for every student."""

    def __init__(self, exercises: Sequence[AnyExercise]) -> None:
        self.by_exercise = {
            number: [
                Slot(
                    number, part, replace(question_for(exercise, part), points=None, entry=None, formulas=(), before=())
                )
                for part in exercise.parts
            ]
            for number, exercise in enumerate(exercises, 1)
        }
        self._exercises = exercises
        self.by_key: Mapping[str, Slot] = {slot.key: slot for row in self.by_exercise.values() for slot in row}
        self.by_hand = frozenset(key for key, slot in self.by_key.items() if slot.is_by_hand)
        self._names = {
            (slot.number, _spelling(name)): slot
            for slot in self.by_key.values()
            for name in (slot.name, *slot.part.naming.aliases.split())
        }

    def named(self, number: int | None, name: str) -> Slot | None:
        """The part `name` of that exercise or, with no number, the only such part on the sheet."""
        numbers = self.by_exercise if number is None else [number]
        found = [slot for n in numbers if (slot := self._names.get((n, _spelling(name))))]
        return found[0] if len(found) == 1 else None

    def may_ask(self, text: str, slot: Slot) -> bool:
        """Whether it can be the question in the answer file. That for a text is known, and invites writing on."""
        if not slot.is_by_hand:
            return True
        writers = (Writer(language).about(self._exercises[slot.number - 1]) for language in get_args(Language))
        return any(text.lstrip("# ") == writer.words(f"ask.{slot.name}") for writer in writers)

    def lettered(self, number: int | None, letter: str) -> Slot | None:
        """The part that the sheet calls (a), (b), …"""
        return dict(zip(LETTERS, self.by_exercise.get(number or 0, ()), strict=False)).get(letter.lower())

    def for_header(self, headings: Sequence[str]) -> dict[int, Slot]:
        """The columns of a table that hold parts. Beside `1a`, the heading `1b` is part (b) and not the quantity b."""
        if any(re.fullmatch(r"(?i)\d+\.?a", heading) for heading in headings):
            headings = [re.sub(r"(?i)^(\d+)\.?([a-h])$", r"\1(\2)", heading) for heading in headings]
        return {c: slot for c, heading in enumerate(headings) if (slot := self.for_heading(heading))}

    def for_heading(self, heading: str) -> Slot | None:
        """The part that a table's column stands for: `1.alpha`, `1 Alpha`, `Aufgabe 1 (b)`, `1.alpha: text`."""
        found = re.match(rf"(?i)\s*(?:{EXERCISE}|a|q)?\s*(\d{{1,2}})[\s.:_-]*(.+)", heading[:300].split("\n")[0])
        if not found:
            return self.named(None, heading[:300])
        number, rest = int(found[1]), found[2].strip()
        if re.search(r"(?i)\[(score|feedback|punktzahl)\]$", rest):
            return None
        if letter := re.fullmatch(r"\(?([a-hA-H])\)", rest):
            return self.lettered(number, letter[1])
        first = re.split(r"[\s:=(–]", rest)[0]
        return self.named(number, rest) or self.named(number, first) or self.lettered(number, rest)


def _spelling(name: str) -> str:
    return re.sub(r"[\s_*\\$.-]", "", unicodedata.normalize("NFKC", name).casefold())


def question_for(exercise: AnyExercise, part: AnyPart) -> Question:
    form, family, instance = form_of(part), exercise.family, exercise.instance
    places, size = (part.places or family.places)(instance), form.size(exercise, part)
    vocabulary, renamed, formulas = exercise.kind.vocabulary(instance), part.renamed(instance), part.formulas(instance)
    before = () if (value := part.before(instance)) is None else tuple(entries(value))
    entry = part.entry(instance)
    return Question(form.sort, vocabulary, size, part.naming, places, entry, (), renamed, formulas, before)


def read_part(
    exercise: AnyExercise, part: AnyPart, typed: str, readings: Mapping[str, Reading] | None = None
) -> Reading | UnreadableAnswer:
    """`readings` are those of the student's answers to the earlier parts, to which this one may refer."""
    try:
        return read(typed, question_for(exercise, part), partial(earlier_answers, exercise, part, readings or {}))
    except UnreadableAnswer as unreadable:
        return unreadable.with_traceback(None)


def earlier_answers(exercise: AnyExercise, part: AnyPart, readings: Mapping[str, Reading]) -> tuple[Earlier, ...]:
    def shape(each: AnyPart) -> tuple[str, str, int | None]:
        return each.form, each.letter, form_of(each).size(exercise, each)

    before = list(takewhile(lambda other: other.name != part.name, exercise.parts))
    return tuple(
        Earlier(
            letter,
            other.naming,
            readings[other.name] if other.name in readings and shape(other) == shape(part) else None,
            other is before[-1] and (other.name in part.needs or form_of(part).sort is Sort.INDICES),
        )
        for letter, other in zip(LETTERS, before, strict=False)
    )
