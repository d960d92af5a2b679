"""How a student's file would be read. Their exercises are not at hand, so nothing can be judged."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from markupsafe import Markup

from generator.errors import InputError
from generator.exact.vectors import Matrix
from generator.exercise import AnyExercise
from generator.render.writer import Writer
from graders.answer_file import AnswerFile
from graders.explain import read_as, why_unreadable
from graders.forms import form_of
from graders.keys import Slot, Slots, earlier_answers
from graders.reading import Question, Reading, UnreadableAnswer, read
from graders.reading.question import Sort
from kktsheets.course.style import Style
from kktsheets.intake.documents import read_document
from kktsheets.intake.sheet_signs import means_sheet
from kktsheets.intake.uploads import Upload, in_memory

_MOST_FILES = 5  # of a zip
_MOST_POINTS = 30
_MOST_SHOWN = 300  # characters of an answer
Line = tuple[str, str, Markup | None]  # a key, what was typed, and how it is read


@dataclass(frozen=True)
class Trial:
    style: Style
    samples: Sequence[AnyExercise]
    slots: Slots

    def of(self, name: str, data: bytes) -> str:
        """In Typst: of one file, or of each in a zip."""
        writer = self.style.writer("html")
        said: list[str] = []
        for upload in (each for each in in_memory(name, data) if not each.is_litter):
            if len(said) == _MOST_FILES:
                said.append(writer.say("practice.more-files", count=_MOST_FILES))
                break
            said.append(self._of_file(writer.given(name=upload.name), upload))
        return "\n\n".join(said) or writer.say("practice.file-refused", name=name, why="")

    def _of_file(self, writer: Writer, upload: Upload) -> Markup:
        try:
            document = read_document(upload.name, upload.read(), self.slots)
        except Exception as error:  # whatever a damaged file sets off in a library
            return writer.say("practice.file-refused", why=str(error) if isinstance(error, InputError) else "")
        file = document.file
        if not means_sheet(file.sheet, self.style.sheet, self.style.title):
            return writer.say("practice.other-sheet", file=file)
        found = [line for number in self.slots.by_exercise for line in self._lines(writer, number, file)]
        return writer.say("practice.file", found=found, file=file, unread=bool(document.unread))

    def _lines(self, writer: Writer, number: int, file: AnswerFile) -> Iterator[Line]:
        sample, readings = self.samples[number - 1], dict[str, Reading]()
        writer = writer.within(sample.family)
        for slot in self.slots.by_exercise[number]:
            text, outcome = file.answers.get(slot.key, ""), None
            if doubt := file.doubts.get(slot.key):
                text, outcome = " / ".join(doubt.texts), writer.say(f"marks.{doubt.reason}")
            elif slot.is_by_hand and not slot.is_blank(text):
                outcome = writer.say("practice.by-hand")
            elif not slot.is_blank(text):
                question = replace(slot.question, earlier=earlier_answers(sample, slot.part, readings))
                try:
                    readings[slot.name] = read(text, question)
                    outcome = read_as(writer, slot.part, readings[slot.name])
                except UnreadableAnswer as unreadable:
                    outcome = _refusal(writer, sample, slot, text, unreadable)
            yield slot.key, text[:_MOST_SHOWN], outcome


def _refusal(writer: Writer, sample: AnyExercise, slot: Slot, text: str, unreadable: UnreadableAnswer) -> Markup:
    """Unless the answer is readable on a sheet that has the points which it names by their coordinates."""
    places = (slot.part.places or sample.family.places)(sample.instance)
    if places and (points := _points_in(text, Question(Sort.VECTOR, slot.question.vocabulary, len(places[0])))):
        with suppress(UnreadableAnswer):
            read(text, replace(slot.question, points=points))
            return writer.say("practice.by-coordinates")
    return why_unreadable(writer, form_of(slot.part), unreadable, slot.part.letter)


def _points_in(text: str, point: Question) -> Matrix:
    points = []
    for each in re.findall(r"[-−]?\d+" if point.size == 1 else r"[(\[][^()\[\]]+[)\]]", text)[:_MOST_POINTS]:
        with suppress(UnreadableAnswer):
            points.append(read(each, point).value)
    return cast("Matrix", tuple(dict.fromkeys(points)))
