"""One student's hand-in, as it stands in submissions.json."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Self

from generator.values import Json
from graders.answer_file import Doubt


@dataclass(frozen=True)
class Source:
    """A file, or a row of a table."""

    name: str
    stored: str | None  # its place in the records; None if it was refused unread
    clock: str  # where `time` is from: "file", "zip" or "form". Times of different clocks do not compare.
    time: str  # ISO 8601, or empty
    row: int | None = None
    content: str = ""  # a digest, equal for the same hand-in wherever it turns up again

    def __str__(self) -> str:
        return self.name if self.row is None else f"{self.name}, row {self.row}"

    def later_than(self, other: "Source", by: timedelta = timedelta()) -> bool:
        if self.clock != other.clock or not (self.time and other.time):
            return False
        return datetime.fromisoformat(self.time) - datetime.fromisoformat(other.time) > by


@dataclass(frozen=True)
class Submission:
    issue: int  # which issue of the sheet it answers
    sources: tuple[Source, ...] = ()
    answers: Mapping[str, str] = field(default_factory=dict)
    doubts: Mapping[str, Doubt] = field(default_factory=dict)

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        sources = tuple(Source(**source) for source in stored["sources"])
        doubts = {key: Doubt(doubt["reason"], tuple(doubt["texts"])) for key, doubt in stored["doubts"].items()}
        return cls(stored["issue"], sources, stored["answers"], doubts)

    def to_json(self) -> Json:
        return asdict(self)

    @property
    def conflicting(self) -> bool:
        return any(doubt.reason == "two-files" for doubt in self.doubts.values())

    def texts(self, key: str) -> tuple[str, ...]:
        """All that was written for a part."""
        return self.doubts[key].texts if key in self.doubts else (self.answers[key],) if key in self.answers else ()
