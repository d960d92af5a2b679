"""The course as the portal has it: read again whenever one of its files has changed."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from markupsafe import Markup

from generator.errors import InputError
from kktsheets.course.directory import Directory, canonical
from kktsheets.course.folder import Course
from kktsheets.course.roster import load_roster
from kktsheets.intake.showing import Outline, outline
from kktsheets.output.html import body_of
from kktsheets.services.access import Person, handle_of, people_of
from kktsheets.services.desk import Queue
from kktsheets.services.lti import Enrolment
from kktsheets.services.querying import Totals
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.opening import all_issued
from kktsheets.store.people import check_people
from kktsheets.system.notices import Notice, warning
from kktsheets.system.workers import cores, pool

T = TypeVar("T")
Log = Callable[[Notice], None]
_WATCHED = ("course.yaml", "roster.*", "sheets/**/*.y*ml", "records/*/issued.json", "records/*/layouts.json")
_PATIENCE = 90  # seconds for one job of a worker


@dataclass(frozen=True)
class State:
    enrolment: Enrolment
    handles: Mapping[str, Person]
    sheets: Mapping[str, IssuedSheet]
    queues: Mapping[str, Queue]
    spellings: Mapping[str, Mapping[str, str]]  # on each sheet, of the ids
    totals: Totals = field(default_factory=Totals)
    read_at: float = field(default_factory=time.perf_counter)

    @staticmethod
    def read(root: Path) -> "State":
        course = Course.around(root)
        roster, sheets = load_roster(course), {sheet.name: sheet for sheet in all_issued(course)}
        check_people(course, roster)
        people = people_of(course, roster)
        return State(
            Enrolment(course, {person.key: person for person in people}, Directory(roster)),
            {handle_of(course, person): person for person in people},
            sheets,
            {name: Queue(sheet) for name, sheet in sheets.items()},
            {name: {canonical(student): student for student in sheet.issued.people} for name, sheet in sheets.items()},
        )

    @property
    def course(self) -> Course:
        return self.enrolment.course

    def student_on(self, name: str, person: Person) -> str | None:
        """Their id there, if the sheet was issued to them and is open."""
        opens = self.sheets[name].settings.opens if name in self.sheets else None
        if person.role != "student" or (opens and self.course.deadline_at(opens) > datetime.now(UTC)):
            return None
        return self.spellings.get(name, {}).get(canonical(person.id))


class Workers:
    """Typst and PDFium run in other processes. If one dies, only the jobs of that moment are lost."""

    def __init__(self, size: int) -> None:
        self._size, self._pool, self._lock = size, pool(size), threading.Lock()

    def do(self, function: Callable[..., T], *arguments: Any) -> T:
        executor = self._pool
        try:
            return executor.submit(function, *arguments).result(_PATIENCE)
        except (BrokenProcessPool, TimeoutError):
            with self._lock:
                if self._pool is executor:
                    self._pool = pool(self._size)
            executor.shutdown(wait=False)
            raise InputError("it took too long, or too much memory") from None

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _version(path: Path) -> tuple[int, int]:
    found = path.stat()
    return found.st_mtime_ns, found.st_size


class Site:
    def __init__(self, root: Path, address: str, log: Log, guest: tuple[str, Person] | None = None) -> None:
        """With a `guest`, it is a desk for that one ticket, and takes no link and no launch."""
        self.root, self.address, self.log, self.guest = root, address, log, guest
        self._lock, self._signature, self._state = threading.Lock(), self._versions(), State.read(root)
        # Apart, so that a slow upload holds up no page.
        self.typesetters, self.readers = Workers(cores()), Workers(max(1, cores() // 2))
        self.typeset = lru_cache(maxsize=2000)(self._typeset)
        self.outline = lru_cache(maxsize=500)(self._outline)

    def _outline(self, path: Path, name: str, may_be_scan: bool) -> Outline:
        try:
            return self.readers.do(outline, name, path, may_be_scan)
        except (InputError, OSError):
            return Outline()

    def _typeset(self, source: str, root: Path | None) -> Markup:
        return self.typesetters.do(body_of, source, root)

    def _versions(self) -> object:
        paths = (path for pattern in _WATCHED for path in self.root.glob(pattern))
        try:
            return {path: _version(path) for path in paths}
        except OSError:  # it is being replaced
            return None

    @property
    def state(self) -> State:
        """While a file has a fault, the last good one stands."""
        if self._versions() == self._signature:  # without the lock, so that requests do not queue for the disk
            return self._state
        with self._lock:
            if (signature := self._versions()) != self._signature:
                try:
                    self._state = State.read(self.root)
                except (InputError, OSError) as error:
                    self.log(warning(f"Going on with the course as it was: {error}"))
                self._signature = signature  # last, since it lets the others pass
            return self._state

    @property
    def url(self) -> str:
        return self.state.course.settings.url or self.address

    def close(self) -> None:
        self.typesetters.close()
        self.readers.close()
