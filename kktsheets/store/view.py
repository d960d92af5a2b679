"""A sheet's records at one moment."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache

from generator.errors import InputError
from generator.part import AnyPart
from generator.registry import KINDS
from generator.values import Json
from generator.variants import total_marks
from graders.copies import CopyFinder
from graders.keys import Slots
from kktsheets.course.directory import Directory
from kktsheets.course.folder import Sheet
from kktsheets.course.roster import load_roster
from kktsheets.course.variant import Variant
from kktsheets.store.records import Issued, Overrides, Records, Submissions
from kktsheets.store.submission import Submission


class View:
    def __init__(self, sheet: Sheet, issued: Issued | None = None) -> None:
        self.sheet, self.records = sheet, Records.of(sheet)
        self.issued = issued or self.records.load(Issued)
        self.submissions, self.overrides = self.records.load(Submissions), self.records.load(Overrides)
        notation = replace(sheet.style.notation, numbers=tuple(self.issued.conventions.items()))
        self.style = replace(sheet.style, notation=notation)
        self._earlier = cache(self.records.load)
        # New marks in the sheet's file count, as long as they belong to the exercise that was issued.
        current = dict(enumerate(sheet.settings.exercises))
        self.totals = [
            total_marks(current[i]) if i in current and current[i].as_issued == options else Fraction(marks)
            for i, (options, marks) in enumerate(zip(self.issued.exercises, self.issued.marks, strict=True))
        ]

    @cached_property
    def directory(self) -> Directory:
        """Everyone who was issued a sheet, with today's name and address where the roster can be read."""
        people = {student: self.issued.person(student) for student in self.issued.students}
        with suppress(InputError):
            people |= {student.id: student for student in load_roster(self.sheet.course.root) if student.id in people}
        return Directory(people.values())

    @cached_property
    def slots(self) -> Slots:
        return Slots(self.any_variant.exercises)

    @cached_property
    def any_variant(self) -> Variant:
        return self.variant(next(iter(self.issued.students)))

    @cached_property
    def finder(self) -> CopyFinder:
        return CopyFinder(list(self.issued.students), lru_cache(maxsize=2000)(self.issued.exercise))

    @property
    def graded(self) -> list[str]:
        return [s for s in self.issued.students if self.submissions.students.get(s) or self.overrides.students.get(s)]

    @property
    def missing(self) -> list[str]:
        graded = set(self.graded)
        return [student for student in self.issued.roster if student not in graded]

    def variant(self, student: str) -> Variant:
        stored = self.issued.students[student]
        return Variant(self.style, self.directory.students[student], stored, self.totals, self.issued.issue)

    def submission(self, student: str) -> Submission:
        history = self.submissions.students.get(student)
        return Submission.from_json(history[-1]) if history else Submission(self.issued.issue)

    def variant_as_of(self, student: str, issue: int) -> Variant:
        """The exercises as the student saw them, as far as an earlier issue asked for the same parts."""
        variant, path = self.variant(student), self.records.earlier(issue)
        if issue >= self.issued.issue or not path.exists():
            return variant
        earlier = self._earlier(Issued, path)
        seen = (
            dict(enumerate(earlier.students.get(student, ()))) if earlier.conventions == self.issued.conventions else {}
        )
        now = enumerate(variant.stored)
        return replace(variant, stored=[seen[i] if i in seen and _parts(seen[i]) == _parts(e) else e for i, e in now])


def _parts(stored: Json) -> tuple[AnyPart, ...]:
    return KINDS[stored["kind"]].parts(stored["difficulty"])
