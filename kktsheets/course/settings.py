"""What course.yaml and a sheet's file may say."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from generator.exact.vectors import rational
from generator.exercise import Difficulty
from generator.families.svm.kinds import KINDS
from generator.families.svm.problem import Conventions, Polynomial, Problem, make_problem
from generator.variants import Request
from kktsheets.course.yaml_file import Model, nearest
from templates import Language

MAX_EXERCISES = 30


def _one_of(*values: str, also: Mapping[str, str] | None = None) -> BeforeValidator:
    def chosen(given: object) -> str:
        word = re.sub(r"[ _]", "-", str(given).strip().lower())
        word = (also or {}).get(word, word)
        if word not in values:
            raise ValueError(f"`{word[:50]}` is not known; {nearest(word, values)}")
        return word

    return BeforeValidator(chosen)


def _positive(given: object) -> Fraction:
    if (value := rational(given)) <= 0:
        raise ValueError("must be greater than 0")
    return value


def _marks(given: object) -> Fraction:
    if (value := rational(given)) * 100 % 1 or not 0 <= value <= 1000:
        raise ValueError("must be from 0 to 1000, with at most two decimal places")
    return value


def class_labels(given: list[Any]) -> tuple[list[Any], str | None]:
    """±1 from labels given as ±1, as 0/1 or as two names; and which is which, unless that is plain."""
    names = [str(label).strip() for label in given]
    try:
        keys: list[Any] = [rational(name) for name in names]
    except ValueError:
        keys = [name.casefold() for name in names]
        if any(re.fullmatch("[-+]?[01]", name) for name in names):
            raise ValueError(f"the labels mix numbers and names: {', '.join(sorted(set(names))[:6]):.80}") from None
    classes = sorted(set(keys))
    if set(classes) <= {1, -1}:
        return keys, None
    if len(classes) != 2:
        found = ", ".join(str(name)[:20] for name in classes[:6])
        raise ValueError(f"the labels must name two classes, such as +1 and -1, but they are: {found}")
    if classes == ["+", "-"] or classes == ["ja", "nein"]:
        classes.reverse()
    negative, positive = (names[keys.index(key)] for key in classes)
    return [1 if key == classes[1] else -1 for key in keys], f"{negative} is class -1, {positive} is class +1"


Rational = Annotated[Fraction, PlainValidator(rational), PlainSerializer(str)]
Positive = Annotated[Fraction, PlainValidator(_positive), PlainSerializer(str)]
Text = Annotated[str, Field(max_length=300)]


class ConventionSettings(Model):
    objective: Annotated[str, _one_of("half", "plain")] = "half"
    margin: Annotated[str, _one_of("full", "half")] = "full"
    offset: Annotated[str, _one_of("plus", "minus", also={"+b": "plus", "-b": "minus"})] = "plus"
    multiplier: Annotated[str, _one_of("alpha", "lambda", also={"α": "alpha", "λ": "lambda"})] = "alpha"
    bias: Annotated[str, _one_of("b", "w0", also={"w-0": "w0", "w₀": "w0"})] = "b"

    @property
    def numeric(self) -> Conventions:
        return Conventions(self.objective == "half", self.margin == "full", 1 if self.offset == "plus" else -1)

    @property
    def symbols(self) -> tuple[str, str]:
        return "α" if self.multiplier == "alpha" else "λ", "b" if self.bias == "b" else "w_0"


class CourseSettings(Model):
    format: int = 1
    title: Text = ""
    language: Annotated[Language, _one_of("en", "de", also={"english": "en", "german": "de", "deutsch": "de"})] = "en"
    conventions: ConventionSettings = ConventionSettings()
    secret: Annotated[str, Field(min_length=1, repr=False)]


class KernelSettings(Model):
    degree: int = 2
    coef0: Rational = Fraction(1)
    gamma: Positive = Fraction(1)

    @property
    def kernel(self) -> Polynomial:
        return Polynomial(self.degree, self.coef0, self.gamma)


class DataSettings(Model):
    points: list[Annotated[list[Rational], BeforeValidator(lambda x: x if isinstance(x, list) else [x])]]
    labels: list[str]

    @property
    def problem(self) -> Problem:
        return make_problem(self.points, class_labels(self.labels)[0])


class ExerciseSettings(Model):
    kind: Annotated[str, _one_of(*KINDS)]
    marks: Annotated[Fraction, PlainValidator(_marks), PlainSerializer(str)] | None = None
    difficulty: Annotated[Difficulty, _one_of("easy", "medium", "hard")] = "medium"
    size: Annotated[int, Field(ge=2)] | None = None
    dimension: Annotated[int, Field(ge=1, le=3)] | None = None
    max_coordinate: Annotated[int, Field(ge=1, le=20)] | None = None
    max_denominator: Annotated[int, Field(ge=1, le=200)] | None = None
    C: Positive | None = None
    kernel: KernelSettings | None = None
    data: DataSettings | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        data = self.request.data
        if data and (self.size not in (None, data.size) or self.dimension not in (None, data.dimension)):
            raise ValueError("`size` or `dimension` contradicts `data`; leave them out")
        return self

    @cached_property
    def request(self) -> Request:
        options = self.size, self.dimension, self.max_coordinate, self.max_denominator, self.C
        kernel, data = self.kernel.kernel if self.kernel else None, self.data.problem if self.data else None
        return Request(self.kind, self.difficulty, *options, kernel, data)

    @property
    def total(self) -> Fraction:
        default = sum(Fraction(part.marks) for part in KINDS[self.kind].levels[self.difficulty].parts)
        return Fraction(default) if self.marks is None else self.marks

    @cached_property
    def as_issued(self) -> dict[str, Any]:
        """All that decides the exercise itself."""
        options = self.model_dump(mode="json", exclude={"marks", "data"}, exclude_none=True)
        if data := self.request.data:
            options["data"] = {"points": [list(map(str, x)) for x in data.points], "labels": list(data.labels)}
        return options


class SheetSettings(Model):
    title: Text = ""
    exercises: Annotated[list[ExerciseSettings], Field(min_length=1, max_length=MAX_EXERCISES)]
