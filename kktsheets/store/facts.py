"""What can happen to a sheet. Each fact is stored once, as an event; all else is worked out from them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, TypeVar, cast

from generator.options import Rational
from graders.verdict import Basis
from kktsheets.store.submission import Origin, Piece, Source


@dataclass(frozen=True, kw_only=True)
class Fact:
    assignment: str | None = None  # whom it is about, unless that is the whole class or nobody known


@dataclass(frozen=True)
class Issue(Fact):
    issue: int
    note: str


@dataclass(frozen=True)
class Move(Fact):
    """issued.json has the outcome. None stands for working alone."""

    student: str
    was: str | None
    now: str | None
    staying: tuple[str, ...] = ()  # in the team that they leave


@dataclass(frozen=True)
class Batch(Fact):
    """A run of `grade`. What it brought are events of their own."""

    paths: tuple[str, ...]


@dataclass(frozen=True)
class HandIn(Fact):
    issue: int  # whose keys its pieces have
    pieces: tuple[Piece, ...]
    variant: str | None = None  # the assignment whose variant it answers, if that is not its own
    objection: Basis | None = None  # it does not count until a tutor says so
    why: str = ""  # for staff: the objection, or why it has no owner
    others: tuple[str, ...] = ()  # the assignments that it may belong to instead
    is_unsure: bool = False  # it is not clear which issue it answers
    insists: bool = False  # it replaces what there is, however the two are dated
    is_accepted: bool = False  # by a tutor
    is_only_placed: bool = False  # they have said whose it is or what it answers, but not what it is worth
    received: datetime | None = None  # in UTC, where an LMS, a form or the portal says
    is_said_late: bool = False  # by an LMS
    share: Rational | None = None  # of its marks, if a tutor has accepted it with a deduction
    was_late: bool = False  # when they accepted it
    was_told_issue: bool = False  # by the instructor, not by the file
    first_seen: int | None = None  # the event in which it came before, if that was withdrawn or left something open
    had_no_owner: bool = False  # so it is not known to be the later one, or even theirs, and replaces nothing
    in_place_of: int | None = None  # the hand-in that it records anew, as after a ruling
    is_whole: bool = False  # from format 1: its first piece has all that counted, merged already
    confirmed: tuple[tuple[str, str], ...] = ()  # parts and texts whose reading the student has seen and confirmed

    @property
    def origin(self) -> Origin:
        return Origin(self.issue, self.variant or self.assignment or "")

    @property
    def is_simulated(self) -> bool:
        return any(piece.file.is_simulated for piece in self.pieces)

    @property
    def is_of_any_issue(self) -> bool:
        """As a photo is that comes first and by itself: it has no answers, and nobody has said what it answers."""
        files = [piece.file for piece in self.pieces]
        is_told = self.was_told_issue or self.is_accepted or any(file.codes or file.issue for file in files)
        return not (is_told or any(file.answers for file in files))

    @property
    def is_valued(self) -> bool:
        """A tutor has said what it is worth, whenever it came."""
        return self.is_accepted and not self.is_only_placed

    @property
    def is_untimed(self) -> bool:
        """Nobody has said when it came, or whether that was in time."""
        return not (self.received or self.is_said_late or self.is_valued)

    @property
    def is_paper(self) -> bool:
        return all(piece.source.page for piece in self.pieces)

    @property
    def contents(self) -> set[str]:
        return {piece.source.content for piece in self.pieces}


@dataclass(frozen=True)
class Amendment(Fact):
    """What has become known of a hand-in since it was recorded."""

    on: int
    objection: Basis | None = None
    why: str = ""
    received: datetime | None = None
    is_said_late: bool = False
    row: Source | None = None  # that states this time


@dataclass(frozen=True)
class Extension(Fact):
    until: datetime
    students: tuple[str, ...] = ()  # who keep it in whatever team; without them, it is for those of its assignment


@dataclass(frozen=True)
class Excuse(Fact):
    students: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class Ruling(Fact):
    """A hand-in is set aside. If it is accepted, it is recorded anew along with this."""

    on: int
    why: str


@dataclass(frozen=True)
class Seen:
    """What a decision was made on. If this changes, the decision is raised again."""

    data: str  # a digest of the exercise
    texts: tuple[str, ...] = ()
    doubt: str | None = None
    files: tuple[str | None, ...] = ()


@dataclass(frozen=True)
class Decided(Fact):
    """How a tutor reads an answer, or the share of its marks that they set."""

    exercise: str  # its id
    key: str  # such as `1.alpha`, by the numbers of that day
    reason: str
    seen: Seen
    retyped: str | None = None
    share: Rational | None = None
    on: int | None = None  # the last hand-in at the time
    ticks: Mapping[str, bool] | None = None  # each criterion that the rubric had, and whether it is met

    @property
    def part(self) -> str:
        return self.key.partition(".")[2]


@dataclass(frozen=True)
class Query(Fact):
    """A student asks about a mark."""

    key: str  # by the numbers of that day; empty for the sheet as a whole
    text: str


@dataclass(frozen=True)
class Reply(Fact):
    on: int
    text: str


@dataclass(frozen=True)
class Release(Fact):
    after: int  # the last event that the feedback knew of
    to: tuple[str, ...] | None = None  # assignments; None for all
    how: str = ""
    has_solutions: bool = False


@dataclass(frozen=True)
class Shown(Fact):
    """The portal has shown them their marks, feedback or solution. This holds whatever becomes of the release."""


@dataclass(frozen=True)
class Listed(Fact):
    """Who is who in an LMS."""

    lms: str
    name: str = ""
    stored: str | None = None  # its worksheet or gradebook
    places: Mapping[str, str] = field(default_factory=dict)  # each student's place in its zips
    folder: str | None = None  # the top one of ILIAS's multi-feedback zip
    absent: tuple[str, ...] | None = None  # who is on the roster but takes no part, if the list is of the whole class


@dataclass(frozen=True)
class Undo(Fact):
    targets: tuple[int, ...]
    restores: bool = False
    why: str = ""


KINDS: Mapping[str, type[Fact]] = {
    "issue": Issue,
    "move": Move,
    "batch": Batch,
    "hand-in": HandIn,
    "amendment": Amendment,
    "extension": Extension,
    "excuse": Excuse,
    "ruling": Ruling,
    "decision": Decided,
    "query": Query,
    "reply": Reply,
    "release": Release,
    "shown": Shown,
    "list": Listed,
    "undo": Undo,
}
F = TypeVar("F", bound=Fact, covariant=True)


@dataclass(frozen=True)
class Event(Generic[F]):
    fact: F
    number: int = 0  # within its sheet, from 1
    time: str = ""  # ISO 8601, in UTC
    author: str = ""
    batch: int | None = None  # the event that it came with
    is_withdrawn: bool = False

    @property
    def moment(self) -> datetime:
        return datetime.fromisoformat(self.time)


def of_kind(kind: type[F], events: Iterable[Event[Fact]]) -> list[Event[F]]:
    return [cast("Event[F]", event) for event in events if isinstance(event.fact, kind)]
