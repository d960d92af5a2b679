"""records/<sheet>/: what was issued, and the files that were handed in. What happened to them is in the journal."""

import getpass
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Literal

from filelock import FileLock, Timeout

from generator.errors import InputError
from kktsheets.course.folder import Course
from kktsheets.store import database
from kktsheets.store.issued import Issued
from kktsheets.store.journal import Journal
from kktsheets.system.files import digest, write
from kktsheets.system.notices import Watcher


class Busy(Exception):
    """Another kktsheets holds the lock."""


def _user() -> str:
    with suppress(KeyError, OSError):
        return os.environ.get("KKTSHEETS_AUTHOR") or getpass.getuser()
    return "unknown"


@dataclass(frozen=True)
class Records:
    course: Course
    name: str
    journal: Journal
    is_scratch: bool = False  # nothing that is done to them lasts

    @staticmethod
    def of(course: Course, name: str) -> "Records":
        return Records(course, name, Journal(course.root / "records" / "course.sqlite", name, _user()))

    @staticmethod
    def all(course: Course) -> list["Records"]:
        return [Records.of(course, path.parent.name) for path in sorted(course.root.glob("records/*/issued.json"))]

    def by(self, author: str) -> "Records":
        return replace(self, journal=replace(self.journal, author=author))

    @contextmanager
    def scratch(self) -> Iterator["Records"]:
        with TemporaryDirectory() as folder:
            database.copy(self.journal.path, Path(folder, "copy"))
            yield replace(self, journal=replace(self.journal, path=Path(folder, "copy")), is_scratch=True)

    @property
    def folder(self) -> Path:
        return self.course.root / "records" / self.name

    def issued_path(self, earlier: int | None = None) -> Path:
        return self.folder / ("issued.json" if earlier is None else f"issued-{earlier}.json")

    @contextmanager
    def locked(self, job: Literal["issuing", "marking"], watcher: Watcher, wait: bool = True) -> Iterator["Locked"]:
        """Hand-ins and decisions need neither lock. The system drops one when its process dies."""
        self.course.private_folder("out")
        lock = FileLock(self.course.private_folder("records") / f".{self.name}.{job}.lock", mode=0o666)
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            if not wait:
                raise Busy from None
            watcher.waiting(f"another kktsheets that is {job} {self.name}")
            lock.acquire()
        try:
            yield Locked(self)
        finally:
            lock.release()

    def store(self, name: str, data: bytes) -> str:
        """Keep a file as it was handed in. Returns its path within the records."""
        suffix = re.sub(r"[^a-z0-9.]", "", PurePosixPath(name).suffix.lower())[:8].rstrip(".")
        stored = f"submissions/{digest(data)}{suffix}"
        if not (self.is_scratch or (self.folder / stored).exists()):
            write(self.folder / stored, data, durable=True)
        return stored

    def read(self, stored: str) -> bytes:
        if not (self.folder / stored).is_file():
            raise InputError(f"{self.folder / stored} is missing; restore it from a backup")
        return (self.folder / stored).read_bytes()


@dataclass(frozen=True)
class Locked:
    """What may be done only under a lock takes one of these, and only `Records.locked` gives them."""

    records: Records

    def save(self, issued: Issued, is_earlier: bool = False) -> None:
        path, content = self.records.issued_path(issued.issue if is_earlier else None), issued.to_bytes()
        if not path.exists() or path.read_bytes() != content:
            write(path, content, durable=True)
