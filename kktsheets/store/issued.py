"""issued.json: who was given which exercises."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from generator.errors import InputError
from generator.marks import Split, worth_split
from generator.options import Request
from generator.registry import KINDS, request_from
from generator.values import Json
from kktsheets.course.folder import FORMAT
from kktsheets.course.student import Student
from kktsheets.course.variant import Item
from kktsheets.system.files import json_lines


@dataclass(frozen=True)
class Entry:
    """An exercise of the sheet. Its id stays when it is moved or changed."""

    id: str
    kind: str
    version: int  # of its kind
    options: Json  # those that the sheet's file set
    drawn_with: Json  # those that decide its data, with the defaults of the day
    draw: int  # goes into each student's seed
    weights: Mapping[str, str]
    marks: Mapping[str, str]

    @cached_property
    def request(self) -> Request:
        return request_from(self.options)

    @property
    def drawing(self) -> Request:
        """With the defaults of the day on which it was issued."""
        known = type(self.request).model_fields
        return request_from(self.options | {name: value for name, value in self.drawn_with.items() if name in known})

    def is_for(self, request: Request) -> bool:
        return request.as_issued in (self.request.as_issued, self.drawn_with)

    def item(self, request: Request | None = None) -> Item:
        """With the marks that `request` asks for today. An unchanged total keeps the split that was issued."""
        request, issued = request or self.request, _numbers(self.marks)
        is_unchanged = request.worth in (self.request.worth, sum(issued.values()))
        return Item(self.id, request, issued if is_unchanged else worth_split(request.worth, _numbers(self.weights)))


def _numbers(texts: Mapping[str, str]) -> Split:
    return {name: Fraction(text) for name, text in texts.items()}


def as_texts(marks: Split) -> dict[str, str]:
    return {name: str(value) for name, value in marks.items()}


@dataclass(frozen=True)
class Issued:
    """An assignment is who works a variant: a student, known by their id, or a team."""

    issue: int  # counts the reissues, from 1
    file: str  # the sheet's, within the course
    conventions: Mapping[str, int]
    exercises: Sequence[Entry]
    roster: Sequence[str] = ()  # who was enrolled at the last build
    people: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    codes: Mapping[str, str] = field(default_factory=dict)  # of each assignment's variant
    variants: Mapping[str, Sequence[Json]] = field(default_factory=dict)  # also those that nobody has now
    teams: Mapping[str, str] = field(default_factory=dict)  # of each student who is in one
    former: Mapping[str, Sequence[str]] = field(default_factory=dict)  # who has left each team
    team_names: Mapping[str, str] = field(default_factory=dict)  # where that is no longer the assignment's
    versions: Mapping[str, str] = field(default_factory=dict)  # of an exam, each with its letter; the last is today's
    copies: int = 0  # of an exam, as last asked for
    # Of each student whose id was corrected, the earlier ones. The first names their assignment when they work alone.
    earlier_ids: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @cached_property
    def is_exam(self) -> bool:
        """Nobody has a variant of their own."""
        return bool(self.versions) and self.codes.keys() == self.versions.keys()

    @property
    def todays_versions(self) -> dict[str, str]:
        """By their letters."""
        return {letter: name for name, letter in self.versions.items()}

    def stand_in(self, assignment: str) -> str:
        """Whose variant is theirs as long as they have handed in nothing."""
        return next(iter(self.versions)) if self.is_exam and assignment not in self.codes else assignment

    def variant(self, assignment: str) -> Sequence[Json]:
        return self.variants[assignment]

    def assignment_of(self, student: str) -> str:
        return self.teams.get(student) or self.alone(student)

    def alone(self, student: str) -> str:
        """Their assignment if they are in no team."""
        return self.earlier_ids.get(student, [student])[0]

    def ids_of(self, student: str) -> list[str]:
        """All under which the records may know them."""
        return [*dict.fromkeys((*self.earlier_ids.get(student, ()), student))]

    @cached_property
    def todays_ids(self) -> Mapping[str, str]:
        """By the earlier ones that nobody has now."""
        return {old: new for new, earlier in self.earlier_ids.items() for old in earlier if old not in self.people}

    def today(self, student: str) -> str:
        return self.todays_ids.get(student, student)

    def bearer(self, recorded: str) -> str:
        """Facts name a student as `alone` does, since an id that was corrected may pass to somebody else."""
        return self.loners.get(recorded) or self.today(recorded)

    @cached_property
    def loners(self) -> Mapping[str, str]:
        """Each student, by the assignment that they have if they are in no team."""
        return {self.alone(student): student for student in self.people}

    @cached_property
    def assignments(self) -> Mapping[str, Sequence[str]]:
        """Those that somebody works, each with its members."""
        found: dict[str, list[str]] = {}
        for student in self.people:
            found.setdefault(self.assignment_of(student), []).append(student)
        return found

    def members(self, assignment: str) -> Sequence[str]:
        return self.assignments.get(assignment, ())

    def workers(self, assignment: str) -> Sequence[str]:
        """Of one that nobody has now, those who had it."""
        return self.members(assignment) or self.former.get(assignment) or [self.bearer(assignment)]

    def called(self, assignment: str) -> str:
        return self.team_names.get(assignment) or self.loners.get(assignment, assignment)

    def is_team(self, assignment: str) -> bool:
        return assignment not in self.loners

    def person(self, student: str) -> Student:
        return Student(student, **self.people[student])

    def to_bytes(self) -> bytes:
        exercises = [{name: getattr(entry, name) for name in Entry.__annotations__} for entry in self.exercises]
        content = {name: getattr(self, name) for name in Issued.__annotations__} | {"exercises": exercises}
        # Scripts find a student's exercises under their id, be they a team's or not.
        having = () if self.is_exam else self.people
        content["students"] = {student: self.variant(self.assignment_of(student)) for student in having}
        content["variants"] = {
            a: each for a, each in self.variants.items() if a not in self.people or self.assignment_of(a) != a
        }
        return json_lines({"format": FORMAT, **content}).encode(errors="replace")

    @staticmethod
    def load(path: Path) -> "Issued":
        content = read_record(path)
        try:
            del content["format"]
            content["exercises"] = [Entry(**entry) for entry in content["exercises"]]
            content["variants"] = content.pop("students") | content.get("variants", {})
            content["variants"] = {assignment: content["variants"][assignment] for assignment in content["codes"]}
            issued = Issued(**content)
        except (KeyError, TypeError) as error:
            raise damaged(path, error) from None
        if any(entry.kind not in KINDS or entry.version > KINDS[entry.kind].version for entry in issued.exercises):
            raise newer(path)
        return issued


def read_record(path: Path) -> Json:
    try:
        content: Json = json.loads(path.read_bytes())
        is_newer = content["format"] > FORMAT
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path, error) from None
    if is_newer:
        raise newer(path)
    return content


def damaged(path: Path, error: object) -> InputError:
    return InputError(f"{path} is damaged ({error}); restore it from a backup")


def newer(path: Path) -> InputError:
    return InputError(f"{path} is from a newer kktsheets: upgrade to open it")
