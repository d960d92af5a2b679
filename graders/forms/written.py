"""The answers to an instructor's own exercises: a text, and a choice among lettered options."""

from random import Random
from string import ascii_uppercase

from markupsafe import Markup

from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.render.writer import Writer
from generator.values import Points
from graders.forms.form import Answer, Essay, Form, Ticks
from graders.forms.sets import IndicesForm
from graders.reading.question import Sort


class TextForm(Form[str]):
    name, sort = "text", Sort.TEXT
    is_by_hand = True

    def shown(self, writer: Writer, value: str, decimals: bool = False, letter: str = "x") -> Markup:
        return writer.say("marks.by-hand")

    def spelled(self, writer: Writer, value: str, decimals: bool = False) -> str:
        return " ".join(value.split()) or writer.words("text.attached")

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Essay:
        return Essay()

    def in_any_notation(self, writer: Writer, part: AnyPart, value: str, rng: Random) -> str:
        return writer.words("text.simulated")

    def slipped(self, exercise: AnyExercise, part: AnyPart, value: str, rng: Random) -> str:
        return value


class ChoiceForm(IndicesForm):
    name, sort = "choice", Sort.CHOICE

    def off(self, answer: Answer[Points]) -> tuple[int, ...]:
        """Feedback goes through all the options anyway."""
        return ()

    def shown(self, writer: Writer, value: Points, decimals: bool = False, letter: str = "x") -> Markup:
        return Markup(self.spelled(writer, value))

    def spelled(self, writer: Writer, value: Points, decimals: bool = False) -> str:
        return ", ".join(ascii_uppercase[i - 1] for i in sorted(value)) or writer.words("none")

    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Ticks:
        return Ticks({i: writer.say("option", i=i) for i in part.members(exercise.instance)}, stacked=True)

    def in_any_notation(self, writer: Writer, part: AnyPart, value: Points, rng: Random) -> str:
        text = self.spelled(writer, value)
        return rng.choice([text, text.lower(), text.replace(", ", ""), text.replace(",", "")])
