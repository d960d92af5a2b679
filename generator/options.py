"""What an instructor may ask for. Errors name the key and the nearest valid spelling."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, PlainValidator, model_validator

from generator.exact.rational import rational
from generator.values import Json
from generator.wording import Wording

Difficulty = Literal["easy", "medium", "hard"]


def nearest(word: str, valid: Iterable[str]) -> str:
    choices = list(valid)
    close = get_close_matches(word[:50].lower(), choices, 1, 0.5)
    return (f"did you mean `{close[0]}`? " if close else "") + f"Valid: {', '.join(choices)}"


def chosen(given: object, values: Iterable[str], also: Mapping[str, str] | None = None) -> str:
    word = re.sub(r"[ _]", "-", str(given).strip().lower())
    word = (also or {}).get(word, word)
    if word not in values:
        raise ValueError(f"`{word[:50]}` is not known; {nearest(word, values)}")
    return word


def one_of(*values: str, also: Mapping[str, str] | None = None) -> BeforeValidator:
    return BeforeValidator(lambda given: chosen(given, values, also))


def _positive(given: object) -> Fraction:
    if (value := rational(given)) <= 0:
        raise ValueError("must be greater than 0")
    return value


def _marks(given: object) -> Fraction:
    if (value := rational(given)) * 100 % 1 or not 0 <= value <= 1000:
        raise ValueError("must be from 0 to 1000, with at most two decimal places")
    return value


Rational = Annotated[Fraction, PlainValidator(rational), PlainSerializer(str)]
Positive = Annotated[Fraction, PlainValidator(_positive), PlainSerializer(str)]
Marks = Annotated[Fraction, PlainValidator(_marks), PlainSerializer(str)]
Worth: TypeAlias = Fraction | dict[str, Fraction]  # of a whole exercise, or of its parts
Text = Annotated[str, Field(max_length=300)]


def spelled_key(key: object) -> str:
    return re.sub(r"[ -]", "_", str(key).strip().lower())


def _worth(given: object) -> Worth:
    return {spelled_key(k): _marks(v) for k, v in given.items()} if isinstance(given, Mapping) else _marks(given)


def _worth_as_text(worth: Worth) -> object:
    return {name: str(marks) for name, marks in worth.items()} if isinstance(worth, dict) else str(worth)


def _part_names(given: object) -> list[str]:
    return sorted({spelled_key(name) for name in (given if isinstance(given, list) else str(given).split(","))})


class Model(BaseModel):
    """Keys in any letter case; an empty value is the default."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        names = {name.lower(): name for name in cls.model_fields}
        for key in given:
            if spelled_key(key) not in names:
                raise ValueError(f"unknown key `{str(key)[:50]}`; {nearest(spelled_key(key), names.values())}")
        return {names[spelled_key(key)]: value for key, value in given.items() if value is not None}


class Request(Model):
    """One entry of a sheet's `exercises`. A family adds its own options."""

    adjustable: ClassVar[tuple[str, ...]] = ("id", "marks", "title", "bonus")  # these can change with no reissue

    kind: str
    id: Text | None = Field(default=None, description="any name, by which the exercise is known through all edits")
    title: Wording | None = Field(default=None, description="in place of the kind's")
    parts: Annotated[tuple[str, ...], BeforeValidator(_part_names), Field(min_length=1)] | None = Field(
        default=None, description="those to ask for; by default all"
    )
    marks: Annotated[Worth, PlainValidator(_worth), PlainSerializer(_worth_as_text)] | None = Field(
        default=None, description="for the whole exercise, split among its parts as above; or for each part"
    )
    bonus: bool = Field(default=False, description="its marks count, but not towards the maximum")
    difficulty: Annotated[Difficulty, one_of("easy", "medium", "hard")] = Field(
        default="medium", description="easy, medium (the default) or hard"
    )

    @property
    def has_own_data(self) -> bool:
        """Whether all students get the same."""
        return False

    @property
    def as_sampled(self) -> Json:
        """The options of an exercise that stands in for one on own data, where its solution is shown."""
        return {name: value for name, value in self.as_set.items() if name in Request.model_fields}

    @property
    def worth(self) -> Worth | None:
        return self.marks

    def corrected_by(self, successor: "Request") -> "Request":
        """With those adjustable options of the exercise that has replaced it that hold for answers to this one too."""
        return self.with_options(successor, "bonus")

    def is_at_odds_with(self, successor: "Request") -> bool:
        """Whether the key of the exercise that has replaced it may or may not be a correction of its own."""
        return False

    def with_options(self, other: "Request", *names: str) -> "Request":
        own = {name: value for name, value in self.as_set.items() if name not in names}
        return self.model_validate(own | {name: value for name, value in other.as_set.items() if name in names})

    def texts(self) -> Iterator[tuple[str, Wording]]:
        """All that the instructor has written in Markdown, each with its key."""
        yield from [("title", self.title)] if self.title else []

    @cached_property
    def as_issued(self) -> Json:
        """All that decides the exercise itself."""
        return self.model_dump(mode="json", exclude=set(self.adjustable), exclude_none=True)

    @cached_property
    def as_set(self) -> Json:
        return self.model_dump(mode="json", exclude_unset=True, exclude_none=True)


@dataclass(frozen=True)
class Notation:
    """A course's conventions."""

    numbers: tuple[tuple[str, int], ...] = ()  # those that change the numbers, as they are issued
    letters: tuple[tuple[str, str], ...] = ()  # those that change only what is printed


class ConventionOptions(Model):
    """A family's keys under `conventions` in course.yaml."""

    def notation(self) -> Notation:
        return Notation()
