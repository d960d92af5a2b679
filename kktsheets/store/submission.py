"""What was handed in: its pieces as they were read, and what they come to together."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from graders.answer_file import AnswerFile, Doubt
from kktsheets.course.paper import PageCode


class Origin(NamedTuple):
    """A variant: that of an assignment, in one issue."""

    issue: int
    assignment: str


@dataclass(frozen=True)
class Page:
    """Of paper, scanned or photographed."""

    codes: tuple[PageCode, ...] = ()
    turns: int = 0  # quarters anticlockwise, that put it upright
    parts: tuple[str, ...] | None = None  # the names of those whose boxes are on it, if they are known
    of: str | None = None  # its file's name, unless that holds the pages of many
    between: tuple[str | None, str | None] = (None, None)  # its neighbours in the stack, as they are stored

    @property
    def is_of_several(self) -> bool:
        """Two students' pages lie side by side on it."""
        return len({code.booklet for code in self.codes}) > 1


@dataclass(frozen=True)
class Source:
    """A file, or a row of a table."""

    name: str
    stored: str | None  # its place in the records; None if it was refused unread
    clock: str  # where `time` is from: "file", "zip", "form" or "portal". Times of different clocks do not compare.
    time: str  # ISO 8601, or empty
    row: int | None = None
    content: str = ""  # a digest, equal for the same hand-in wherever it turns up again
    place: str = ""  # a digest of where it lay
    folder: str = ""  # the one around it, if it was passed by itself
    is_unread: bool = False  # in part or as a whole
    page: Page | None = None
    worksheet: int = 1  # that its row is on

    @property
    def position(self) -> tuple[int, int | None]:
        """Within its file."""
        return self.worksheet, self.row

    @property
    def codes(self) -> tuple[PageCode, ...]:
        return self.page.codes if self.page else ()

    def may_show(self, key: str) -> bool:
        return not self.page or self.page.parts is None or key.partition(".")[2] in self.page.parts

    def __str__(self) -> str:
        worksheet = f", worksheet {self.worksheet}" if self.worksheet > 1 else ""
        return self.name if self.row is None else f"{self.name}{worksheet}, row {self.row}"

    def later_than(self, other: "Source", by: timedelta = timedelta()) -> bool:
        if self.clock != other.clock or not (self.time and other.time):
            return False
        mine, theirs = (datetime.fromisoformat(each.time).timestamp() for each in (self, other))
        return mine - theirs > by.total_seconds()


@dataclass(frozen=True)
class Piece:
    """One source, as it was read."""

    source: Source
    file: AnswerFile
    unread: str | None = None  # why it may hold answers that were not read


@dataclass(frozen=True)
class Submission:
    """Its keys are those of the variant that it answers."""

    origin: Origin
    sources: tuple[Source, ...] = ()
    answers: Mapping[str, str] = field(default_factory=dict)
    doubts: Mapping[str, Doubt] = field(default_factory=dict)

    @property
    def conflicting(self) -> bool:
        return any(doubt.reason == "two-files" for doubt in self.doubts.values())

    @property
    def has_content(self) -> bool:
        return bool(self.answers) or any(doubt.reason != "untouched" for doubt in self.doubts.values())

    def texts(self, key: str) -> tuple[str, ...]:
        """All that was written for a part."""
        if key in self.doubts:
            return self.doubts[key].texts
        return (self.answers[key],) if key in self.answers else ()
