"""A question in the instructor's words, which a tutor marks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Annotated, Any, Self, cast

from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from generator.exact.rational import ZERO, rational
from generator.exercise import Pool
from generator.families.written.family import ANSWER, WrittenKind, WrittenRequest
from generator.options import Difficulty, Notation, Request, Worth
from generator.part import AnyPart, Criterion, Part
from generator.values import Json
from generator.wording import Wording, in_language, is_by_language, wording_from

MAX_CRITERIA = 20
_FORMS = "write a line `criterion: marks` for each, or items such as `- {en: …, de: …, marks: 1}`"


def _pairs(given: Any) -> Iterator[tuple[object, object]]:
    """Each criterion with its marks."""
    if is_by_language(given) and all(isinstance(each, Mapping) for each in given.values()):
        if len({tuple(map(rational, each.values())) for each in given.values()}) > 1:
            raise ValueError("its languages differ in their marks")
        names = (dict(zip(given, texts, strict=True)) for texts in zip(*given.values(), strict=True))
        yield from zip(names, next(iter(given.values())).values(), strict=True)
        return
    for item in given if isinstance(given, list) else [given]:
        if not isinstance(item, Mapping):
            raise ValueError(_FORMS)
        rest = {key: value for key, value in item.items() if key != "marks"}
        yield from [(rest.get("text", rest), item["marks"])] if "marks" in item and rest else item.items()


def _rubric(given: object) -> tuple[Criterion, ...]:
    pairs = list(_pairs(given))
    if any(marks is None or rational(marks) * 100 % 1 or abs(rational(marks)) > 1000 for _, marks in pairs):
        raise ValueError(f"marks have at most two places, and a decimal point; {_FORMS}")
    criteria = tuple(Criterion(wording_from(wording), rational(marks)) for wording, marks in pairs)
    if not any(each.marks > 0 for each in criteria) or len(criteria) > MAX_CRITERIA:
        raise ValueError(f"it needs 1 to {MAX_CRITERIA} criteria, and one of them must earn marks")
    if len({each.name for each in criteria}) < len(criteria):
        raise ValueError("two criteria have the same words")
    return criteria


def _rubric_as_set(criteria: Sequence[Criterion]) -> list[Json]:
    return [{"text": each.wording, "marks": str(each.marks)} for each in criteria]


class TextRequest(WrittenRequest):
    adjustable = (*Request.adjustable, "solution", "rubric")

    text: Wording = Field(description="the question, in Markdown with LaTeX formulas")
    solution: Wording = Field(default="", description="likewise")
    rubric: Annotated[tuple[Criterion, ...], PlainValidator(_rubric), PlainSerializer(_rubric_as_set)] = Field(
        default=(), description="criteria with their marks, for tutors to tick"
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.rubric and self.marks not in (None, self.worth, {"answer": self.worth}):
            raise ValueError(f"the rubric adds up to {self.worth}, which `marks` contradicts; leave `marks` out")
        if self.worth is None:
            raise ValueError("it needs `marks` or a `rubric`")
        return self

    @property
    def worth(self) -> Worth | None:
        return sum((max(each.marks, ZERO) for each in self.rubric), Fraction(0)) if self.rubric else self.marks

    def corrected_by(self, successor: Request) -> Request:
        is_text = successor.kind == self.kind
        return self.with_options(successor, *self.adjustable) if is_text else super().corrected_by(successor)

    def texts(self) -> Iterator[tuple[str, Wording]]:
        yield from super().texts()
        yield from (("text", self.text), ("solution", self.solution))
        yield from (("rubric", each.wording) for each in self.rubric)


@dataclass(frozen=True)
class Text:
    text: Wording
    solution: Wording = ""
    rubric: Sequence[Criterion] = ()


_PART = Part[Text, str](
    "answer", "text", 1, ANSWER, lambda ex: in_language(ex.solution, "en"), rubric=lambda ex: ex.rubric
)


class TextKind(WrittenKind[Text]):
    def options(self) -> type[Request]:
        return TextRequest

    def parts(self, difficulty: Difficulty) -> tuple[AnyPart, ...]:
        return (cast("AnyPart", _PART),)

    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> Text:
        assert isinstance(request, TextRequest)
        return Text(request.text, request.solution, request.rubric)

    def adjusted(self, instance: Text, request: Request) -> Text:
        assert isinstance(request, TextRequest)
        return Text(instance.text, request.solution, request.rubric)

    def stored(self, instance: Text) -> Json:
        return {"text": instance.text}

    def restored(self, stored: Json, notation: Notation) -> Text:
        return Text(stored["text"])


KIND = TextKind("text", "your own question, answered in words or on an attached page, and marked by a tutor")
