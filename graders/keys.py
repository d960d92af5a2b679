"""The keys of an answer file, such as `1.alpha`, and the ways in which people write them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from generator.exercise import FORMULAS, PART_LETTERS, Exercise, Form, Part
from generator.families.svm.kinds import parts_of
from generator.vocabulary import Naming
from graders.reading import Earlier, Question, Reading, UnreadableAnswer, read

_ALIASES = {
    "alpha": "α λ lambda alphas",
    "b": "w0 bias",
    "width": "breite streifenbreite marginwidth 2/‖w‖ 2/||w|| 2/|w|",
    "margin_points": "randpunkte marginpunkte",
    "violated": "verletzt",
    "norm_w_squared": "‖w‖2 ‖w‖^2 ||w||2 ||w||^2 |w|2 |w|^2",
    "sum_alpha_y": "sumαy σαy σαiyi",
    "sum_alpha_y_x": "sumαyx σαyx σαiyixi",
    "slacks": "ξ xi slack",
    "support_vectors": "supportvektoren",
}
EXERCISE = r"(?:aufgabe|aufg\.?|exercise|ex\.?|problem|task|question|frage|übung|nr\.?)"


@dataclass(frozen=True)
class Slot:
    """A place for one answer."""

    number: int
    name: str
    form: Form
    size: int | None
    naming: Naming

    @property
    def key(self) -> str:
        return f"{self.number}.{self.name}"

    @property
    def question(self) -> Question:
        return Question(self.form, self.size, self.naming)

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

    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self.by_exercise = {
            number: [
                Slot(number, part.name, part.form, size_of(exercise, part), part.naming) for part in parts_of(exercise)
            ]
            for number, exercise in enumerate(exercises, 1)
        }
        self.by_key: Mapping[str, Slot] = {slot.key: slot for row in self.by_exercise.values() for slot in row}
        self._names = {
            (slot.number, _spelling(name)): slot
            for slot in self.by_key.values()
            for name in (slot.name, *_ALIASES.get(slot.name, "").split())
        }

    def named(self, number: int | None, name: str) -> Slot | None:
        """The part `name` of that exercise or, with no number, the only such part on the sheet."""
        numbers = self.by_exercise if number is None else [number]
        found = [slot for n in numbers if (slot := self._names.get((n, _spelling(name))))]
        return found[0] if len(found) == 1 else None

    def lettered(self, number: int | None, letter: str) -> Slot | None:
        """The part that the sheet calls (a), (b), …"""
        return dict(zip(PART_LETTERS, self.by_exercise.get(number or 0, ()), strict=False)).get(letter.lower())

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


def size_of(exercise: Exercise, part: Part) -> int | None:
    """What the reader may know of the expected answer."""
    if part.form in ("vector", "matrix"):
        return len(part.key(exercise))
    if part.form == "indices":
        return len(part.among(exercise))
    return exercise.problem.dimension if part.form in FORMULAS else None


def read_part(
    exercise: Exercise, part: Part, typed: str, readings: Mapping[str, Reading | None] | None = None
) -> Reading | UnreadableAnswer:
    """`readings` are those of the student's answers to the earlier parts, to which this one may refer."""
    size, parts = size_of(exercise, part), parts_of(exercise)
    position = next(i for i, each in enumerate(parts) if each.name == part.name)
    earlier = tuple(
        Earlier(
            PART_LETTERS[i],
            other.naming,
            (readings or {}).get(other.name)
            if (other.form, other.letter) == (part.form, part.letter) and size_of(exercise, other) == size
            else None,
            i == position - 1 and (other.name in part.needs or part.form == "indices"),
        )
        for i, other in enumerate(parts[:position])
    )
    try:
        return read(typed, Question(part.form, size, part.naming, part.among(exercise), part.entry(exercise), earlier))
    except UnreadableAnswer as unreadable:
        return unreadable.with_traceback(None)
