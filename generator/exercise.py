"""An exercise is a family's instance plus parts. A kind says how to make one."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Generic, Literal, TypeAlias, TypeVar

from generator.conditions import Claim
from generator.exact.vectors import Matrix
from generator.marks import Split, worth_split
from generator.options import Difficulty, Notation, Request, nearest
from generator.part import AnyPart
from generator.values import Json, Own, Value
from generator.vocabulary import Vocabulary

Instance = TypeVar("Instance")
# Instances fall into two pools by a public hash. Practice pages and quizzes, which show solutions, draw from the open
# one, so they cannot meet an issued variant and need not know the secret.
Pool = Literal["issued", "open"]


class Family(ABC, Generic[Instance]):
    """What the kinds of one body of mathematics share: options, words, conditions and pictures."""

    name: ClassVar[str]  # of its folders in generator/families and templates/families
    options: ClassVar[type[Request]]
    usual_conditions: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def vocabulary(self, instance: Instance) -> Vocabulary: ...

    def places(self, instance: Instance) -> Matrix:
        """The coordinates of its points, by which an answer may name them."""
        return ()

    def dimension(self, instance: Instance) -> int:
        """Of the vectors in its formulas."""
        return 1

    def symbols(self, notation: Notation) -> Mapping[str, str]:
        """The letters of its templates that the course writes otherwise."""
        return {}

    def setting(self, notation: Notation) -> Mapping[str, object]:
        """What its templates know without an exercise."""
        return {}

    @abstractmethod
    def variables(self, instance: Instance) -> Mapping[str, object]:
        """What its templates know of an exercise."""

    @abstractmethod
    def brief(self, instance: Instance) -> Mapping[str, str]:
        """A few lines of plain text for a tutor."""

    @abstractmethod
    def dataset(self, stored: Json) -> Hashable:
        """Equal for two students who have the same data."""

    def conditions(self, instance: Instance) -> tuple[str, ...]:
        return self.usual_conditions

    @abstractmethod
    def claim(
        self, instance: Instance, own: Own, conditions: Collection[str], given: Collection[str], faulty: Collection[str]
    ) -> Claim:
        """A student's answers, with optimal values for the rest. `faulty` are the parts that have lost marks."""

    def proposal(self, instance: Instance) -> Claim | None:
        """The candidate that the exercise gives to be checked."""
        return None

    def scene(self, instance: Instance, flagged: frozenset[int], claim: Claim | None) -> object:
        """What the feedback's plot shows: the optimum, the student's claim, and where something fails."""
        return None

    def practice_scene(self, instance: Instance, flagged: frozenset[int], own: Own, missing: Collection[str]) -> object:
        """The same without the optimum, which comes with the solution. `missing` are asked for, and not yet given."""
        return None

    def with_lines(self, scene: object, lines: Sequence[Value], right: Sequence[Value] = ()) -> object:
        """Either scene, with the lines that a student gave as answers: those at fault, and the `right` ones."""
        return scene


@dataclass(frozen=True, eq=False)
class Kind(ABC, Generic[Instance]):
    family: ClassVar[Family[Any]]
    version: ClassVar[int] = 1  # it rises when an earlier release would misread what `stored` gives
    is_sampled: ClassVar[bool] = True  # if not, its solution is that of every sheet
    discloses: ClassVar[tuple[str, ...]] = ()  # the parts of other kinds on the same data that its task prints
    name: str
    summary: str

    @abstractmethod
    def parts(self, difficulty: Difficulty) -> tuple[AnyPart, ...]: ...

    def weights(self, difficulty: Difficulty) -> Split:
        return {part.name: Fraction(part.marks) for part in self.parts(difficulty)}

    def offered(self, request: Request) -> Split:
        """The weights of the parts that there are with these options."""
        return self.weights(request.difficulty)

    def asked(self, request: Request) -> Split:
        """The weights of the parts that it asks for."""
        weights = self.offered(request)
        return {name: weight for name, weight in weights.items() if not request.parts or name in request.parts}

    def options(self) -> type[Request]:
        return self.family.options

    def check(self, request: Request) -> None:
        for name in request.parts or ():
            if name not in (known := self.offered(request)):
                raise ValueError(
                    f"parts: {self.name} has no part `{name[:50]}` at {request.difficulty}; {nearest(name, known)}"
                )
        for name in request.marks if isinstance(request.marks, dict) else ():
            if name not in (asked := self.asked(request)):
                raise ValueError(f"marks: no part `{name[:50]}` is asked for; {nearest(name, asked)}")

    def adjusted(self, instance: Instance, request: Request) -> Instance:
        """With today's values of the options that need no reissue."""
        return instance

    @abstractmethod
    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> Instance: ...

    @abstractmethod
    def stored(self, instance: Instance) -> Json: ...

    @abstractmethod
    def restored(self, stored: Json, notation: Notation) -> Instance: ...

    def vocabulary(self, instance: Instance) -> Vocabulary:
        return self.family.vocabulary(instance)

    def known(self) -> Collection[str]:
        """The quantities of the conditions that the sheet shows, or all but shows."""
        return ()

    def worked(self, instance: Instance) -> Mapping[str, object]:
        """Further values for its template, such as the method that the solution takes."""
        return {}

    def outline(self) -> Sequence[str]:
        """Lines about its difficulties, for the list of kinds."""
        return ()


@dataclass(frozen=True)
class Exercise(Generic[Instance]):
    kind: Kind[Instance]
    difficulty: Difficulty
    instance: Instance
    issued: Split | None = field(default=None, hash=False)  # the parts that a sheet asks for, with their marks
    request: Request | None = field(default=None, compare=False)

    @property
    def family(self) -> Family[Instance]:
        return self.kind.family

    @cached_property
    def parts(self) -> tuple[AnyPart, ...]:
        return tuple(part for part in self.kind.parts(self.difficulty) if part.name in self.marks)

    @cached_property
    def marks(self) -> Split:
        if self.issued or not self.request:
            return self.issued or self.kind.weights(self.difficulty)
        return worth_split(self.request.worth, self.kind.asked(self.request))

    @cached_property
    def given(self) -> tuple[AnyPart, ...]:
        """The parts that are left out though a later one needs them, unless they would give an asked one away."""
        if not (self.request and self.request.parts):
            return ()
        parts, telling = self.kind.parts(self.difficulty), set(self.marks)
        for part in parts:
            telling |= {part.name} if telling.intersection(part.needs) else set()
        needed = {name for part in self.parts for name in part.needs} & set(self.kind.offered(self.request))
        return tuple(part for part in parts if part.name in needed - telling)

    @property
    def known(self) -> Collection[str]:
        return [*self.kind.known(), *(part.name for part in self.given)]

    def key(self, part: AnyPart) -> Value:
        if part.name not in self._keys:
            self._keys[part.name] = part.key(self.instance)
        return self._keys[part.name]

    @cached_property
    def _keys(self) -> dict[str, Value]:
        return {}


AnyExercise: TypeAlias = Exercise[Any]
