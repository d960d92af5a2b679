"""records/<sheet>/: what was issued, handed in and decided. Each file is replaced whole, under one lock."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from generator.errors import InputError
from generator.exercise import AnyExercise
from generator.options import Notation
from generator.values import Json
from generator.variants import from_json
from kktsheets.course.folder import FORMAT, Sheet
from kktsheets.course.student import Student
from kktsheets.system.files import digest, json_lines, write
from kktsheets.system.notices import Watcher


@dataclass
class Issued:
    issue: int  # counts the reissues, from 1
    conventions: dict[str, Any]
    exercises: list[Json]  # the sheet file's options
    since: list[int]  # for each exercise, the issue in which it last changed
    marks: list[str]
    roster: list[str]  # who was enrolled at the last build
    people: dict[str, dict[str, str]]
    students: dict[str, list[Json]]

    def exercise(self, student: str, position: int) -> AnyExercise:
        return from_json(self.students[student][position], Notation(tuple(self.conventions.items())))

    def variant(self, student: str) -> list[AnyExercise]:
        return [self.exercise(student, position) for position in range(len(self.exercises))]

    def person(self, student: str) -> Student:
        return Student(student, **self.people[student])


@dataclass
class Submissions:
    """For each student, every submission in the order of arrival. The last one counts."""

    students: dict[str, list[Json]] = field(default_factory=dict)
    unassigned: dict[str, Json] = field(default_factory=dict)  # files that belong to no known student
    accounts: dict[str, dict[str, str]] = field(default_factory=dict)  # LMS → student → their place in its zips
    lists: dict[str, list[str]] = field(default_factory=dict)  # LMS → its stored worksheets or gradebooks
    ilias_folder: str | None = None  # the top folder of ILIAS's multi-feedback zip

    def add_list(self, lms: str, stored: str) -> None:
        self.lists[lms] = [*(other for other in self.lists.get(lms, ()) if other != stored), stored]


@dataclass
class Overrides:
    """For each student, every decision of a tutor in order. The last one on a part counts."""

    students: dict[str, list[Json]] = field(default_factory=dict)


@dataclass
class Totals:
    """The marks of the last run, so that a regrade can say what moved."""

    students: dict[str, float] = field(default_factory=dict)


Record = TypeVar("Record", Issued, Submissions, Overrides, Totals)


@dataclass(frozen=True)
class Records:
    folder: Path

    @staticmethod
    def of(sheet: Sheet) -> "Records":
        return Records(sheet.course.root / "records" / sheet.name)

    @contextmanager
    def locked(self, watcher: Watcher) -> Iterator["LockedRecords"]:
        """The system drops the lock when a process dies, so none is ever left behind."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder.parent / f".{self.folder.name}.lock")
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            watcher.waiting(f"another kktsheets that is working on {self.folder.name}")
            lock.acquire()
        try:
            yield LockedRecords(self.folder)
        finally:
            lock.release()

    def earlier(self, issue: int) -> Path:
        return self.folder / f"issued-{issue}.json"

    def path(self, kind: type) -> Path:
        return self.folder / f"{kind.__name__.lower()}.json"

    def load(self, kind: type[Record], path: Path | None = None) -> Record:
        path = path or self.path(kind)
        if not path.exists() and kind is Issued:
            raise InputError(f"{self.folder.name} has not been issued yet: run `kktsheets build` first")
        try:
            content = json.loads(path.read_bytes()) if path.exists() else {"format": FORMAT}
            version = content.pop("format")
            if version <= FORMAT:
                return kind(**content)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path} is damaged ({error}); restore it from a backup") from None
        raise InputError(
            f"{path} has format {version}, from a newer kktsheets; this one reads {FORMAT}. Please upgrade"
        )


class LockedRecords(Records):
    """Only these can be written to, and only `Records.locked` gives them."""

    def save(self, record: Record) -> None:
        path = self.path(type(record))
        content = json_lines({"format": FORMAT, **vars(record)}).encode(errors="replace")
        if not path.exists() or path.read_bytes() != content:
            write(path, content, durable=True)

    def keep_earlier(self, issued: Issued) -> Path:
        path = self.earlier(issued.issue)
        write(path, self.path(Issued).read_bytes(), durable=True)
        return path

    def store(self, name: str, data: bytes) -> str:
        """Keep a file as it was handed in. Returns its path within the records."""
        suffix = re.sub(r"[^a-z0-9.]", "", PurePosixPath(name).suffix.lower())[:8].rstrip(".")
        stored = f"submissions/{digest(data)}{suffix}"
        if not (self.folder / stored).exists():
            write(self.folder / stored, data, durable=True)
        return stored
