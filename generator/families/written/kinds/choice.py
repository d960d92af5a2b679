"""Statements of the instructor's, in an order of each student's own, of which the right ones are to be named."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property
from random import Random
from string import ascii_uppercase
from typing import Annotated, Any, Self, cast

from pydantic import BeforeValidator, Field, model_validator

from generator.exact.rational import ZERO
from generator.exact.vectors import numbered
from generator.exercise import Pool
from generator.families.written.family import ANSWER, WrittenKind, WrittenRequest
from generator.options import Difficulty, Model, Notation, Request, spelled_key
from generator.part import AnyPart, Part
from generator.values import Json, Points
from generator.wording import Wording, in_language, is_by_language

MAX_OPTIONS = 11  # Moodle knows no share smaller than a tenth


class Option(Model):
    text: Wording
    reason: Wording = ""

    @property
    def name(self) -> str:
        return in_language(self.text, "en")


def _options(given: Any) -> list[object]:
    """An option is a text, `text:` with `reason:`, or the line `option: reason`."""
    found: list[object] = []
    for item in given if isinstance(given, list) else [given]:
        if not isinstance(item, Mapping) or is_by_language(item):
            found.append({"text": item})
        elif {"text", "reason", "why"} & set(map(spelled_key, item)):
            rest = {key: value for key, value in item.items() if spelled_key(key) not in ("reason", "why")}
            reason = next((value for key, value in item.items() if key not in rest), None)
            found.append(({"text": rest} if is_by_language(rest) else rest) | {"reason": reason})
        elif isinstance(given, list):
            raise ValueError(
                "an option with `: ` in it needs single quotes; with a reason, write `text:` and `reason:`"
            )
        else:
            found += [{"text": text, "reason": reason} for text, reason in item.items()]
    return found


Options = Annotated[tuple[Option, ...], BeforeValidator(_options), Field(min_length=1)]


class ChoiceRequest(WrittenRequest):
    adjustable = (*Request.adjustable, "right", "wrong", "negative")

    text: Wording = Field(description="the question, in Markdown with LaTeX formulas")
    right: Options = Field(description="the options that hold, each a text, or `text` with `reason`")
    wrong: Options = Field(description="those that do not")
    negative: bool = Field(default=True, description="false: wrong ticks cost at most what the right ones earn")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.by_name) < len(self.right) + len(self.wrong):
            raise ValueError("an option is given twice")
        if len(self.by_name) > MAX_OPTIONS:
            raise ValueError(f"it is over the limit of {MAX_OPTIONS} options")
        return self

    @cached_property
    def by_name(self) -> dict[str, Option]:
        return {each.name: each for each in sorted((*self.right, *self.wrong), key=lambda each: each.name)}

    @cached_property
    def as_issued(self) -> Json:
        """Which of the options hold, and why, can be corrected with no reissue."""
        return super().as_issued | {"options": [each.text for each in self.by_name.values()]}

    def corrected_by(self, successor: Request) -> Request:
        """Each option in its own words, with the side and the reason that it has today."""
        if not isinstance(successor, ChoiceRequest):
            return super().corrected_by(successor)
        key = self._key_after(successor) or {}
        sides = {side: [each.model_dump() for each in options] for side, options in key.items()}
        return self.model_validate(self.with_options(successor, "bonus", "negative").as_set | sides)

    def is_at_odds_with(self, successor: Request) -> bool:
        return isinstance(successor, ChoiceRequest) and not self._key_after(successor)

    def _key_after(self, successor: "ChoiceRequest") -> dict[str, list[Option]] | None:
        """None where an option has changed sides along with its words or the question's: either may be the cause."""
        key: dict[str, list[Option]] = {"right": [], "wrong": []}
        for option in (*self.right, *self.wrong):
            same, sides = successor.by_name.get(option.name), self._sides_in(successor, option)
            if self._side(option) not in sides and not (same and successor.text == self.text):
                return None
            side = successor._side(same) if same else self._side(option)
            key[side].append(Option(text=option.text, reason=(same or option).reason))
        return key if all(key.values()) else None

    def _sides_in(self, successor: "ChoiceRequest", option: Option) -> set[str]:
        """Of the options that it may have become. One that has no heir keeps its own."""
        if same := successor.by_name.get(option.name):
            return {successor._side(same)}
        new = [name for name in successor.by_name if name not in self.by_name]
        is_related = len(new) < len(successor.by_name)
        heirs = get_close_matches(option.name, new, 1) or (new if is_related else [])
        return {successor._side(successor.by_name[name]) for name in heirs} or {self._side(option)}

    def _side(self, option: Option) -> str:
        return "right" if option in self.right else "wrong"

    def texts(self) -> Iterator[tuple[str, Wording]]:
        yield from (*super().texts(), ("text", self.text))
        for key, options in (("right", self.right), ("wrong", self.wrong)):
            yield from ((key, text) for each in options for text in (each.text, each.reason))


@dataclass(frozen=True)
class Choice:
    text: Wording
    options: Sequence[Option]
    right: Points
    negative: bool = True

    @property
    def letters(self) -> str:
        return ascii_uppercase[: len(self.options)]


def credit(ex: Choice, ticked: Points) -> Fraction:
    """The right options share the marks, and the wrong ones an equal loss. So any blind choice earns 0 on average."""
    wrong = len(ex.options) - len(ex.right)
    balance = Fraction(len(ticked & ex.right), len(ex.right)) - Fraction(len(ticked - ex.right), wrong)
    return balance if ex.negative else max(balance, ZERO)


_PART = Part[Choice, Points](
    "answer", "choice", 2, ANSWER, lambda ex: ex.right, credit=credit, members=lambda ex: range(1, len(ex.options) + 1)
)


def _in_order(request: ChoiceRequest, names: Sequence[str]) -> Choice:
    options = [request.by_name[name] for name in names]
    right = numbered(each in request.right for each in options)
    return Choice(request.text, options, right, request.negative and not request.bonus)


class ChoiceKind(WrittenKind[Choice]):
    def options(self) -> type[Request]:
        return ChoiceRequest

    def parts(self, difficulty: Difficulty) -> tuple[AnyPart, ...]:
        return (cast("AnyPart", _PART),)

    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> Choice:
        assert isinstance(request, ChoiceRequest)
        return _in_order(request, rng.sample(list(request.by_name), len(request.by_name)))

    def adjusted(self, instance: Choice, request: Request) -> Choice:
        assert isinstance(request, ChoiceRequest)
        return _in_order(request, [each.name for each in instance.options])

    def stored(self, instance: Choice) -> Json:
        return {
            "text": instance.text,
            "options": [each.text for each in instance.options],
            "right": sorted(instance.right),
        }

    def restored(self, stored: Json, notation: Notation) -> Choice:
        return Choice(stored["text"], [Option(text=text) for text in stored["options"]], frozenset(stored["right"]))


KIND = ChoiceKind("choice", "your own statements, shuffled for each student, of which the right ones are to be named")
