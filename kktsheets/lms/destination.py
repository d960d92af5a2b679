"""What the three LMSs have in common as places to upload to."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from generator.errors import InputError
from kktsheets.lms.accounts import Accounts
from kktsheets.store.facts import Listed
from kktsheets.store.view import View
from kktsheets.system.notices import Notice


@dataclass(frozen=True)
class MarksFile:
    name: str
    rows: list[list[object]]
    where: str  # it is uploaded
    listed: set[str] | None = None  # the students whom the LMS's own list knows, if it goes by one
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Destination(ABC):
    view: View
    accounts: Accounts

    lms: ClassVar[str]
    lms_file: ClassVar[str]  # what --lms-file takes
    where_zip: ClassVar[str]
    why_no_sheets: ClassVar[str | None] = None

    def listed(self, path: Path, data: bytes) -> Listed:
        """What the file given with --lms-file says."""
        if self.accounts.learn(path.name, data) != self.lms:
            raise InputError(f"{path} is not {self.lms_file}")
        return Listed(self.lms, path.name, self.view.sheet.records.store(path.name, data))

    @property
    def places(self) -> dict[str, str]:
        """Each student's place in the zips that were downloaded."""
        return {student: place for student, place in self.accounts.places[self.lms].items() if place}

    @property
    def numbers(self) -> dict[str, str]:
        """Each student's number in the LMS's list."""
        return {student: number for number, student in self.accounts.numbers.get(self.lms, {}).items() if student}

    @abstractmethod
    def prefixes(self) -> dict[str, str]:
        """How each student's file must be named in a zip that goes back, up to the file's own name."""

    @abstractmethod
    def marks(self, final: Mapping[str, float]) -> MarksFile: ...
