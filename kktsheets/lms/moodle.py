"""Marks and files for a Moodle assignment."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

from generator.errors import InputError
from generator.exact.rational import rational
from generator.marks import hundredths
from kktsheets.course.roster import PARTICIPANT
from kktsheets.lms.accounts import WORKSHEET_GRADE
from kktsheets.lms.destination import Destination, MarksFile
from kktsheets.system.notices import warning
from kktsheets.system.tables import Table, cell


class Moodle(Destination):
    lms = "moodle"
    lms_file = "a Moodle grading worksheet"
    where_zip = "in the assignment: Upload multiple feedback files in a zip"

    def prefixes(self) -> dict[str, str]:
        places = self.places
        for student, number in self.numbers.items():
            # The worksheet's number counts; the name before it is never checked.
            if not places.get(student, "").endswith(f"_{number}"):
                places[student] = f"Participant_{number}"
        return {student: f"{place}_assignsubmission_file_" for student, place in places.items()}

    def marks(self, final: Mapping[str, float]) -> MarksFile:
        if table := self.accounts.tables.get(self.lms):
            where = "in the assignment: Upload grading worksheet; tick the box that allows updating newer records"
            total, limit = self.view.sheet.total, self._maximum(table)
            scaled = f"Moodle's maximum is {float(limit):g} and the sheet's {float(total):g}, so the marks are scaled."
            notices = () if limit == total else (warning(scaled),)
            return MarksFile("grades.csv", list(self._worksheet(table, final)), where, set(self.numbers), notices)
        people = self.view.sheet.directory.students
        rows: list[list[object]] = [["ID number", "Email address", self.view.sheet.style.title]]
        rows += [[student, people[student].email, marks] for student, marks in final.items()]
        where = "under Grades: Import, CSV file (or pass the grading worksheet with --lms-file)"
        return MarksFile("gradebook.csv", rows, where)

    def _maximum(self, table: Table) -> Fraction:
        limits = {cell(row, table.column("maximumgrade", "bestwertung")) for _, row in table.rows} - {""}
        return rational(limits.pop()) if limits else self.view.sheet.total

    def _worksheet(self, table: Table, final: Mapping[str, float]) -> Iterator[list[object]]:
        grade = table.column(*WORKSHEET_GRADE)
        if grade is None or table.column("scale", "skala") is not None:
            raise InputError("the worksheet needs a Grade column in points, not a scale")
        total, limit = self.view.sheet.total, self._maximum(table)
        comment = table.column("feedbackcomments", "feedbackalskommentar")
        yield list(table.header)
        for _, row in table.rows:
            cells: list[object] = [cell(row, c) for c in range(len(table.header))]
            if comment is not None:  # it is HTML, so it can be kept from being a formula without a visible guard
                cells[comment] = re.sub("^[-=+@]", lambda m: f"&#{ord(m[0])};", cell(row, comment))
            number = PARTICIPANT.fullmatch(cell(row, table.column("identifier", "id")))
            marks = final.get(self.accounts.numbers["moodle"].get(number[1] if number else "") or "")
            cells[grade] = None if marks is None else float(hundredths(rational(marks) * limit / (total or 1)))
            yield cells
