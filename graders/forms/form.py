"""What every form of answer can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Generic, TypeAlias, TypeVar, cast

from markupsafe import Markup

from generator.exact.interval import Span
from generator.exact.vectors import Spans
from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.render.writer import Writer
from generator.values import Extended, Value
from graders.reading.question import Sort
from graders.reading.values import Number, Reading

V = TypeVar("V", bound=Value)
Tolerance: TypeAlias = Callable[[Number], Span]


class Answer(Generic[V]):
    """One reading of one part."""

    def __init__(self, exercise: AnyExercise, part: AnyPart, reading: Reading, aim: V | None = None) -> None:
        """`aim` stands in for the key."""
        self.exercise, self.part, self.reading, self._aim = exercise, part, reading, aim
        self.value = cast("V", reading.value)
        self._spans: dict[Tolerance, Spans] = {}

    @property
    def key(self) -> V:
        return cast("V", self.exercise.key(self.part)) if self._aim is None else self._aim

    def spans(self, tolerance: Tolerance) -> Spans:
        """For each of its numbers, the true values that it may stand for."""
        if tolerance not in self._spans:
            self._spans[tolerance] = tuple(map(tolerance, self.reading.numbers))
        return self._spans[tolerance]


@dataclass(frozen=True)
class Blanks(Generic[V]):
    """A part in a quiz, as numbers to be filled in."""

    layout: Markup  # with the section `quiz.gap` for each number
    numbers: Callable[[V], Sequence[Extended]]  # of a value, in that order; none if it does not fit these blanks


@dataclass(frozen=True)
class Ticks:
    """A part in a quiz, as boxes to be ticked."""

    labels: Mapping[int | str, Markup]
    stacked: bool
    is_single: bool = False  # exactly one is to be chosen

    def ticked(self, value: Value) -> Collection[object]:
        return value if isinstance(value, frozenset) else {value}


@dataclass(frozen=True)
class Essay:
    """A part in a quiz that a tutor marks."""


class Form(ABC, Generic[V]):
    name: ClassVar[str]
    sort: ClassVar[Sort]  # what the reader looks for
    is_set: ClassVar[bool] = False  # it may fit by luck, and rounding is no ground for it
    has_terms: ClassVar[bool] = False  # so many that the right ones are a student's own work
    is_by_hand: ClassVar[bool] = False  # it is not read, but marked by a tutor
    # For the templates:
    is_tall: ClassVar[bool] = False  # its box on the sheet
    is_short: ClassVar[bool] = False  # it is never broken across lines
    is_displayed: ClassVar[bool] = False  # it has a line of its own among the results

    # Reading

    def size(self, exercise: AnyExercise, part: AnyPart) -> int | None:
        """What the reader may know of the expected answer."""
        return None

    # Comparing

    def is_near(self, answer: Answer[V], value: V, tolerance: Tolerance) -> bool:
        """Whether it stands for the value, though it is not that very value."""
        return False

    def off(self, answer: Answer[V]) -> tuple[object, ...]:
        """The pieces that differ from the key: positions from 1, members of a set, or terms."""
        return ()

    def is_one_slip(self, answer: Answer[V], off: Sequence[object]) -> bool:
        """Whether all but one piece is right, and enough is right to rule out a guess."""
        return False

    def is_trivial(self, value: V) -> bool:
        """Zero throughout, or empty."""
        return False

    def is_attempt(self, answer: Answer[V]) -> bool:
        """Marking rule 4: whether it is as hard to go on from as the key."""
        return False

    def signature(self, part: AnyPart, value: V) -> list[float]:
        """Floats that are near each other for equal answers; none where there are many spellings."""
        return []

    # Writing

    @abstractmethod
    def shown(self, writer: Writer, value: V, decimals: bool = False, letter: str = "x") -> Markup:
        """As it is typeset: the key, or how an answer was read."""

    @abstractmethod
    def spelled(self, writer: Writer, value: V, decimals: bool = False) -> str:
        """As the sheet recommends to type it."""

    def said_off(self, writer: Writer, part: AnyPart, piece: object) -> Markup:
        return writer.say(f"off.{part.name}", i=piece)

    @abstractmethod
    def posed(self, writer: Writer, exercise: AnyExercise, part: AnyPart) -> Blanks[V] | Ticks | Essay:
        """For a quiz. Its shape must tell nothing of the key."""

    # Simulating

    def in_any_notation(self, writer: Writer, part: AnyPart, value: V, rng: Random) -> str:
        return self.spelled(writer, value)

    @abstractmethod
    def slipped(self, exercise: AnyExercise, part: AnyPart, value: V, rng: Random) -> V:
        """With one piece off."""
