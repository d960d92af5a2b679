"""A student's marks, with the fields of results.json."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from generator.values import Json
from graders.verdict import Basis, Status


@dataclass(frozen=True)
class Broken:
    condition: str
    points: list[int]


@dataclass(frozen=True)
class PartResult:
    status: Status
    marks: float
    max_marks: float
    typed: str
    read_as: str | None
    violated: list[Broken]
    misjudged: list[str]
    mistake: str | None
    possible_mistakes: list[str]
    basis: Basis
    evidence: str | None
    feedback: str


@dataclass(frozen=True)
class Result:
    marks: float
    max_marks: float
    provisional: bool
    parts: Mapping[str, PartResult]
    waiting: list[str] = field(default_factory=list)  # why a hand-in does not count yet
    simulated: bool = False
    deduction: float = 0  # for lateness; `marks` is what is left, while the parts have what they earned

    @property
    def to_mark(self) -> list[str]:
        """The parts that wait for a tutor as a matter of course."""
        return [key for key, part in self.parts.items() if part.basis == "by-hand"]

    @property
    def in_doubt(self) -> list[str]:
        return [key for key, part in self.parts.items() if part.status == "review" and part.basis != "by-hand"]

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.waiting or self.in_doubt)

    def to_json(self) -> Json:
        parts = {key: vars(part) | {"violated": list(map(vars, part.violated))} for key, part in self.parts.items()}
        return vars(self) | {"parts": parts}

    @staticmethod
    def from_json(stored: Json) -> "Result":
        parts = {
            key: PartResult(**part | {"violated": [Broken(**each) for each in part["violated"]]})
            for key, part in stored["parts"].items()
        }
        return replace(Result(**stored), parts=parts)
