"""What the three LMSs have in common as places to upload to."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import ClassVar

from generator.errors import InputError
from generator.exact.rational import rational
from generator.marks import hundredths
from kktsheets.lms.accounts import Accounts, lms_list
from kktsheets.lms.vetting import objection, uploaders, with_absentees
from kktsheets.output.feedback import feedback_path
from kktsheets.store.facts import Listed
from kktsheets.store.results import Result
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, some, warning

_IN_POINTS = re.compile(r"[\d.,]+")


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
        lms, table = lms_list(path.name, data) or (None, None)
        if lms != self.lms or not table:
            raise InputError(f"{path} is not {self.lms_file}")
        listed = Listed(self.lms, path.name)
        if why := objection(self.view, self.accounts, listed, table, uploaders(self.view, self.accounts)):
            raise InputError(
                f"{path} is the worksheet of another assignment: {why}. If that was the wrong one, undo it"
            )
        return with_absentees(self.view, replace(listed, stored=self.view.sheet.records.store(path.name, data)), table)

    @property
    def places(self) -> dict[str, str]:
        """Each student's place in the zips that were downloaded."""
        return {student: place for student, place in self.accounts.places[self.lms].items() if place}

    @property
    def numbers(self) -> dict[str, str]:
        """Each student's number in the LMS's list."""
        return {student: number for number, student in self.accounts.numbers.get(self.lms, {}).items() if student}

    def why_unaddressed(self) -> str:
        """Why a student has no prefix."""
        if self.prefixes():
            return f"they are not in {self.lms_file} as it was passed, or match nobody there by login, e-mail or id"
        return f"to address the students, pass {self.lms_file} with --lms-file"

    def scaled(self, marks: float, maximum: Fraction, total: float | None = None) -> float:
        """`total` is one that the sheet had earlier."""
        sheet = self.view.sheet
        return float(
            hundredths(rational(marks) * maximum / (rational(total or 0) or sheet.total or sheet.attainable or 1))
        )

    def on_scaling(self, maximum: Fraction) -> tuple[Notice, ...]:
        total = self.view.sheet.total
        said = f"{self.lms.title()}'s maximum is {float(maximum):g}, so the marks are scaled from {float(total):g}."
        return () if maximum == total else (warning(said),)

    def is_a_tutors(self, student: str, grade: str, maximum: Fraction) -> bool:
        """Whether the LMS has a grade that never came from here. Canvas has EX for the excused."""
        if not _IN_POINTS.fullmatch(grade):
            return grade.upper() == "EX"
        ours = {
            self.scaled(marks, maximum, each)
            for *_, marks, total in self.view.sheet.totals_of(student, only_final=True)
            if marks is not None
            for each in (total, None)
        }
        return float(rational(grade)) not in {*ours, *(min(each, float(maximum)) for each in ours)}

    def on_keeping(self, students: Sequence[str]) -> tuple[Notice, ...]:
        said = f"Left alone, as someone has entered another grade in {self.lms.title()}: {some(students)}."
        return (warning(said),) if students else ()

    def on_replacing(self, grades: Mapping[str, tuple[str, float]]) -> tuple[Notice, ...]:
        """By student, the LMS's grade and the new one. A tutor may have set it back to an earlier total on purpose."""
        changes = [
            f"{student} ({old} → {new:g})"
            for student, (old, new) in grades.items()
            if _IN_POINTS.fullmatch(old) and float(rational(old)) != new
        ]
        said = f"The upload replaces grades in {self.lms.title()} that were earlier totals here: {some(changes)}."
        return (warning(said),) if changes else ()

    @abstractmethod
    def prefixes(self) -> dict[str, str]:
        """How each student's file must be named in a zip that goes back, up to the file's own name."""

    def feedback(self, student: str, result: Result) -> dict[str, Path | str]:
        """The files for them, by the rest of their names."""
        return {"feedback.pdf": feedback_path(self.view.sheet, student)}

    def solution(self, student: str, pdf: bytes) -> dict[str, bytes]:
        return {"solution.pdf": pdf}

    @abstractmethod
    def marks(self, final: Mapping[str, float]) -> MarksFile: ...
