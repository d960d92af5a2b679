"""Marks and files for a Canvas assignment."""

import re
from collections.abc import Mapping

from generator.errors import InputError
from kktsheets.lms.destination import Destination, MarksFile


class Canvas(Destination):
    lms = "canvas"
    lms_file = "a Canvas gradebook export"
    where_zip = "on the assignment's page: Re-Upload Submissions"
    why_no_sheets = (
        "Canvas takes files back only for students who have uploaded one, so it cannot hand out personal sheets. "
        "Send out the files in handout/, or print.pdf; export the marks after grading"
    )

    def prefixes(self) -> dict[str, str]:
        return {student: f"{place}_" for student, place in self.places.items()}

    def marks(self, final: Mapping[str, float]) -> MarksFile:
        people, title = self.view.sheet.directory.students, self.view.sheet.style.title
        numbers = {student.id: student.canvas for student in people.values() if student.canvas} | self.numbers
        if not numbers:
            raise InputError("Canvas's user ids are unknown: pass its gradebook export with --lms-file")
        table = self.accounts.tables.get(self.lms)
        existing = [h for h in table.header if re.fullmatch(re.escape(title) + r" \(\d+\)", h)] if table else []
        rows: list[list[object]] = [["Student", "ID", "SIS Login ID", "Section", (existing or [title])[0]]]
        rows.append(["    Points Possible", "", "", "", float(self.view.sheet.total)])
        rows += [
            [people[s].name, numbers[s], people[s].login, people[s].group, final[s]] for s in final if s in numbers
        ]
        return MarksFile("grades.csv", rows, "under Grades: Import", set(numbers))
