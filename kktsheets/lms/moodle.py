"""Marks and files for a Moodle assignment."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from generator.errors import InputError
from generator.exact.rational import rational
from kktsheets.lms.destination import Destination, MarksFile
from kktsheets.lms.worksheet import ANONYMOUS, GRADE, number_in
from kktsheets.system.notices import Notice, some, warning
from kktsheets.system.tables import Table, cell


class Moodle(Destination):
    lms = "moodle"
    lms_file = "a Moodle grading worksheet"
    where_zip = "in the assignment: Upload multiple feedback files in a zip"

    @property
    def numbers(self) -> dict[str, str]:
        """While marking is blind, they are known only from the zip."""
        listed, anonymous = self.accounts.numbers.get(self.lms, {}), {}
        for student, place in self.places.items():
            name, _, number = place.rpartition("_")
            if name in ANONYMOUS and not listed.get(number):
                anonymous[student] = number
        return anonymous | super().numbers

    def prefixes(self) -> dict[str, str]:
        places = self.places
        # Where groups hand in together, Moodle would take a participant's number for a group's.
        for student, number in () if self.accounts.has_groups else self.numbers.items():
            # The worksheet's number counts; the name before it is never checked.
            if not places.get(student, "").endswith(f"_{number}"):
                places[student] = f"Participant_{number}"
        return {student: f"{place}_assignsubmission_file_" for student, place in places.items() if "_" in place}

    def why_unaddressed(self) -> str:
        if self.accounts.has_groups:
            return "a group's number is known only once it has handed in; hand out sheets in an individual assignment"
        if self.accounts.participants and not any(each.name for each in self.accounts.participants.values()):
            return (
                "the worksheet does not say who is who, as in blind marking; hand out the sheets in another assignment"
            )
        return super().why_unaddressed()

    def marks(self, final: Mapping[str, float]) -> MarksFile:
        if table := self.accounts.tables.get(self.lms):
            return self._worksheet(table, final)
        people = self.view.sheet.directory.students
        rows: list[list[object]] = [["ID number", "Email address", self.view.sheet.style.title]]
        maximum = self.view.sheet.total or self.view.sheet.attainable
        rows += [[student, people[student].email, self._capped(marks, maximum)] for student, marks in final.items()]
        where = "under Grades: Import, CSV file (or pass the grading worksheet with --lms-file)"
        return MarksFile("gradebook.csv", rows, where, notices=tuple(self._on_capping(final, maximum)))

    def _worksheet(self, table: Table, final: Mapping[str, float]) -> MarksFile:
        """Without the column of comments: whatever stood in it would replace those that tutors have written since."""
        grade, comment = table.column(*GRADE), table.column("feedbackcomments", "feedbackalskommentar")
        if grade is None or table.column("scale", "skala") is not None:
            raise InputError("the worksheet needs a Grade column in points, not a scale")
        limits = {cell(row, table.column("maximumgrade", "bestwertung")) for _, row in table.rows} - {""}
        maximum = rational(limits.pop()) if limits else self.view.sheet.total
        students, kept = {number: student for student, number in self.numbers.items()}, []
        grades: dict[str, tuple[str, float]] = {}
        rows: list[list[object]] = [[*table.header]]
        for row in (row for _, row in table.rows if number_in(table, row)):
            student = students.get(number_in(table, row) or "", "")
            rows.append([None if c == grade else cell(row, c) for c in range(len(table.header))])
            if student in final and self.is_a_tutors(student, cell(row, grade), maximum):
                kept.append(student)
            elif student in final:
                grades[student] = cell(row, grade), self._capped(final[student], maximum)
                rows[-1][grade] = grades[student][1]
        return MarksFile(
            "grades.csv",
            [[each for c, each in enumerate(row) if c != comment] for row in rows],
            "in the assignment: Upload grading worksheet. Use the language in which you downloaded it, "
            "and tick the box that allows updating newer records",
            set(self.numbers),
            (
                *self.on_scaling(maximum),
                *self.on_keeping(kept),
                *self.on_replacing(grades),
                *self._on_capping(final, maximum),
            ),
        )

    def _capped(self, marks: float, maximum: Fraction) -> float:
        """Moodle would skip a grade above its maximum, in silence."""
        return min(self.scaled(marks, maximum), float(maximum))

    def _on_capping(self, final: Mapping[str, float], maximum: Fraction) -> Iterator[Notice]:
        if over := [student for student, marks in final.items() if self.scaled(marks, maximum) > maximum]:
            yield warning(
                f"Moodle takes no more than its maximum, so it lacks bonus marks of {some(over)}. `gradebook` has them."
            )
