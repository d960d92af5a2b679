"""Marks and files for a Canvas assignment."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from generator.errors import InputError
from generator.exact.rational import rational
from kktsheets.course.directory import name_key
from kktsheets.course.roster import roster_path
from kktsheets.lms.accounts import Account, Accounts, lms_list
from kktsheets.lms.destination import Destination, MarksFile
from kktsheets.output.feedback import feedback_text
from kktsheets.store.results import Result
from kktsheets.store.submission import Source
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, warning
from kktsheets.system.tables import Table, cell, squeezed

_SUFFIXES = (".pdf", ".txt")


class Canvas(Destination):
    lms = "canvas"
    lms_file = "a Canvas gradebook export"
    where_zip = "on the assignment's page: Re-Upload Submissions"
    why_no_sheets = (
        "Canvas takes files back only for students who have uploaded one, so it cannot hand out personal sheets. "
        "Send out the files in handout/, or print.pdf; export the marks after grading"
    )

    @cached_property
    def _uploads(self) -> dict[str, Account]:
        """For each student, the upload that feedback can answer. Canvas shows that under the upload's own name."""
        found = dict[str, Account]()
        for assignment in self.view.graded:
            standing, members = self.view.standing(assignment), self.view.sheet.issued.members(assignment)
            counting = (source for each in standing.history[-1:] for source in each.sources)
            others = (
                piece.source for event in (*standing.aside, *standing.counted)[::-1] for piece in event.fact.pieces
            )
            if upload := self._fitting(counting, members) or self._fitting(others, members):
                found |= dict.fromkeys(members, upload)
        return found

    def _fitting(self, sources: Iterable[Source], members: Sequence[str]) -> Account | None:
        """Not one that somebody else has uploaded, since they would get the feedback."""
        accounts = (each for each in (self.accounts.uploader(s.name) for s in sources) if each and each.lms == self.lms)
        own = [each for each in accounts if self._uploader(each) in (None, *members)]
        return next((each for suffix in _SUFFIXES for each in own if each.file.lower().endswith(suffix)), None)

    def _uploader(self, account: Account) -> str | None:
        return self.accounts.student(account) or self.accounts.directory.by("name", name_key(account.name))

    def prefixes(self) -> dict[str, str]:
        return {student: f"{upload.place}_" for student, upload in self._uploads.items()}

    def why_unaddressed(self) -> str:
        return "Canvas takes back only a PDF for a PDF, or a text file for a text file, that they uploaded themselves"

    def feedback(self, student: str, result: Result) -> dict[str, Path | str]:
        if student in self._uploads and self._uploads[student].file.lower().endswith(".txt"):
            sheet = self.view.sheet
            return {"feedback.txt": feedback_text(sheet.variant(sheet.issued.assignment_of(student)), result)}
        return super().feedback(student, result)

    def solution(self, student: str, pdf: bytes) -> dict[str, bytes]:
        is_pdf = student in self._uploads and self._uploads[student].file.lower().endswith(".pdf")
        return super().solution(student, pdf) if is_pdf else {}

    def marks(self, final: Mapping[str, float]) -> MarksFile:
        people = self.view.sheet.directory.students
        numbers = {student.id: student.canvas for student in people.values() if student.canvas} | self.numbers
        if not numbers:
            raise InputError("Canvas's user ids are unknown: pass its gradebook export with --lms-file")
        heading, maximum, grades, notices = self._assignment()
        kept = [s for s in final if s in numbers and self.is_a_tutors(s, grades.get(numbers[s], ""), maximum)]
        new = {s: self.scaled(marks, maximum) for s, marks in final.items() if s in numbers and s not in kept}
        rows: list[list[object]] = [["Student", "ID", "SIS Login ID", "Section", heading]]
        rows.append(["    Points Possible", "", "", "", float(maximum)])
        rows += [[people[s].name, numbers[s], people[s].login, people[s].group, grade] for s, grade in new.items()]
        replaced = self.on_replacing({s: (grades.get(numbers[s], ""), grade) for s, grade in new.items()})
        notices += (*self.on_keeping(kept), *replaced)
        return MarksFile("grades.csv", rows, "under Grades: Import", set(numbers), notices)

    def _assignment(self) -> tuple[str, Fraction, dict[str, str], tuple[Notice, ...]]:
        """Its column, its maximum and its grades. Canvas keeps the maximum, whatever the import says."""
        sheet = self.view.sheet
        roster = roster_path(sheet.course)
        on_roster = lms_list(roster.name, roster.read_bytes()) if roster.is_file() else None
        for table in filter(None, (self.accounts.tables.get(self.lms), on_roster and on_roster[1])):
            if column := _column(table, sheet.style.title):
                heading, maximum, grades = column
                return heading, maximum, grades, self.on_scaling(maximum)
        said = (
            f"No gradebook export here has an assignment `{sheet.style.title}`. If Canvas has one, pass a new "
            f"export with --lms-file, to scale the marks to its maximum; they are out of {float(sheet.total):g}."
        )
        return sheet.style.title, sheet.total, {}, (warning(said),)


def _column(table: Table, title: str) -> tuple[str, Fraction, dict[str, str]] | None:
    """Of the assignment with this title: its heading, its maximum, and its grades by Canvas's numbers."""
    possible = next((row for _, row in table.rows if "pointspossible" in map(squeezed, row[:2])), [])
    for c, heading in enumerate(table.header):
        found = re.fullmatch(r"(.*) \(\d+\)", heading)
        if found and squeezed(found[1]) == squeezed(title) and cell(possible, c):
            grades = {cell(row, table.column("id")): cell(row, c) for _, row in table.rows}
            return heading, rational(cell(possible, c)), grades
    return None


def excused_in_canvas(view: View, accounts: Accounts) -> list[str]:
    """Those who have EX in its gradebook, and are not yet excused here."""
    table = accounts.tables.get("canvas")
    column = table and _column(table, view.sheet.style.title)
    numbers = (number for number, grade in (column[2] if column else {}).items() if grade.upper() == "EX")
    return [each for number in numbers if (each := accounts.numbers["canvas"].get(number)) and each not in view.excused]
