"""What goes back into the LMS: marks, and a zip of personal sheets or of feedback."""

import io
import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from generator.errors import InputError
from generator.exact.vectors import rational
from graders.marks import hundredths
from kktsheets import console
from kktsheets.course.issuing import issue
from kktsheets.course.roster import PARTICIPANT
from kktsheets.files import read_limited, replacing, safe_name, write
from kktsheets.lms.accounts import WORKSHEET_GRADE, Accounts
from kktsheets.marking import Marker
from kktsheets.output.handouts import handout_paths, make_handouts
from kktsheets.output.results import publish
from kktsheets.tables import MAX_BYTES, Table, cell, csv_bytes

Rows = Iterator[list[object]]
_ZIP_TARGETS = {
    "moodle": "in the assignment: Upload multiple feedback files in a zip",
    "canvas": "on the assignment's page: Re-Upload Submissions",
    "ilias": "under Submissions and Grades: Multi-Feedback",
}


def export_upload(marker: Marker, lms: str, lms_file: Path | None, sheets: bool) -> None:
    accounts = Accounts.recorded(marker.sheet.records, marker.submissions, marker.directory)
    if lms_file:
        _learn(marker, accounts, lms, lms_file)
    upload = _Upload(marker, accounts, lms, marker.sheet.out / "export" / lms)
    if sheets or not marker.graded:
        upload.sheets()
    else:
        upload.marks_and_feedback()


def _learn(marker: Marker, accounts: Accounts, lms: str, path: Path) -> None:
    data, record = read_limited(path, MAX_BYTES), marker.submissions
    if lms == "ilias":
        if not zipfile.is_zipfile(io.BytesIO(data)):
            raise InputError(f"{path} is not ILIAS's multi-feedback zip")
        for name in zipfile.ZipFile(io.BytesIO(data)).namelist():
            if (account := accounts.uploader(name)) and (student := accounts.student(account)):
                record.accounts.setdefault(lms, {})[student] = account.place
                record.ilias_folder = name.split("/")[0]
    elif accounts.learn(path.name, data) == lms:
        record.add_list(lms, marker.sheet.records.store(path.name, data))
    else:
        raise InputError(
            f"{path} is not {'a Moodle grading worksheet' if lms == 'moodle' else 'a Canvas gradebook export'}"
        )
    marker.sheet.records.save(record)


@dataclass
class _Upload:
    marker: Marker
    accounts: Accounts
    lms: str
    folder: Path

    def sheets(self) -> None:
        if self.lms == "canvas":
            raise InputError(
                "Canvas takes files back only for students who have uploaded one, "
                "so it cannot hand out personal sheets. "
                "Send out the files in handout/, or print.pdf; export the marks after grading"
            )
        if not self._places():
            needed = (
                "the assignment's grading worksheet"
                if self.lms == "moodle"
                else "the exercise's empty multi-feedback zip"
            )
            raise InputError(f"to address the students, pass {needed} with --lms-file")
        sheet = self.marker.sheet
        issued = issue(sheet)
        make_handouts(sheet, issued)
        self._zip("sheets.zip", {s: {p.name: p for p in handout_paths(sheet, s)[:2]} for s in issued.roster})

    def marks_and_feedback(self) -> None:
        results = publish(self.marker)
        final = {student: entry["marks"] for student, entry in results.items() if not entry["provisional"]}
        shutil.rmtree(self.folder, ignore_errors=True)  # no earlier marks may linger
        if held := [student for student in results if student not in final]:
            console.warn(f"Left out as provisional ({len(held)}): {console.some(held)}. Review, then export again.")
        {"moodle": self._moodle, "canvas": self._canvas, "ilias": self._ilias}[self.lms](final)
        feedback = self.marker.sheet.out / "feedback"
        self._zip("feedback.zip", {s: {"feedback.pdf": feedback / f"{safe_name(s)}.pdf"} for s in final})

    def _places(self) -> dict[str, str]:
        """How each student's file must be named in the zip, up to the file's own name."""
        known = {
            student: place for student, place in self.marker.submissions.accounts.get(self.lms, {}).items() if place
        }
        if self.lms == "moodle":
            listed = {
                student: f"Participant_{number}"
                for number, student in self.accounts.numbers.get("moodle", {}).items()
                if student
            }
            # The worksheet's number counts; the name before it is never checked.
            known |= {
                s: place
                for s, place in listed.items()
                if not known.get(s, "").endswith(place.removeprefix("Participant"))
            }
            return {student: f"{place}_assignsubmission_file_" for student, place in known.items()}
        if self.lms == "canvas":
            return {student: f"{place}_" for student, place in known.items()}
        default = "multi_feedback_" + re.sub(r"\W+", "_", self.marker.style.title, flags=re.ASCII)
        root = self.marker.submissions.ilias_folder or default
        return {student: f"{root}/{place}/" for student, place in known.items()}

    def _zip(self, name: str, files: Mapping[str, Mapping[str, Path]]) -> None:
        places = self._places()
        if unknown := [student for student in files if student not in places]:
            console.warn(
                f"Not in {name}, "
                f"since their {self.lms.title()} account is unknown ({len(unknown)}): {console.some(unknown)}"
            )
        if len(unknown) == len(files):
            return
        with replacing(self.folder / name) as stream, zipfile.ZipFile(stream, "w") as archive:
            for student in (student for student in files if student in places):
                for file, path in files[student].items():
                    archive.writestr(zipfile.ZipInfo(places[student] + file), path.read_bytes())
        console.say(f"Upload {self.folder / name} {_ZIP_TARGETS[self.lms]}.")

    def _table(self, name: str, rows: Rows, where: str) -> None:
        # Moodle's parser takes a backslash before a quote for an escape.
        safe = ([re.sub(r'\\(?="|$)', "&#92;", c) if isinstance(c, str) else c for c in row] for row in rows)
        write(self.folder / name, csv_bytes(safe))
        console.say(f"Upload {self.folder / name} {where}.")

    def _moodle(self, final: Mapping[str, float]) -> None:
        if table := self.accounts.tables.get("moodle"):
            where = "in the assignment: Upload grading worksheet; tick the box that allows updating newer records"
            self._table("grades.csv", self._worksheet(table, final), where)
            self._unlisted(final, set(self.accounts.numbers["moodle"].values()))
            return
        people = self.marker.directory.students
        rows: list[list[object]] = [["ID number", "Email address", self.marker.style.title]]
        rows += [[student, people[student].email, marks] for student, marks in final.items()]
        self._table(
            "gradebook.csv",
            iter(rows),
            "under Grades: Import, CSV file (or pass the grading worksheet with --lms-file)",
        )

    def _worksheet(self, table: Table, final: Mapping[str, float]) -> Rows:
        grade, maximum = table.column(*WORKSHEET_GRADE), table.column("maximumgrade", "bestwertung")
        if grade is None or table.column("scale", "skala") is not None:
            raise InputError("the worksheet needs a Grade column in points, not a scale")
        total, limits = sum(self.marker.totals), {cell(row, maximum) for _, row in table.rows} - {""}
        limit = rational(limits.pop()) if limits else total
        if limit != total:
            console.warn(
                f"Moodle's maximum is {float(limit):g} and the sheet's {float(total):g}, so the marks are scaled."
            )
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

    def _canvas(self, final: Mapping[str, float]) -> None:
        numbers = {s.id: s.canvas for s in self.marker.directory.students.values() if s.canvas}
        numbers |= {student: number for number, student in self.accounts.numbers.get("canvas", {}).items() if student}
        if not numbers:
            raise InputError("Canvas's user ids are unknown: pass its gradebook export with --lms-file")
        table, title, people = (
            self.accounts.tables.get("canvas"),
            self.marker.style.title,
            self.marker.directory.students,
        )
        existing = [h for h in table.header if re.fullmatch(re.escape(title) + r" \(\d+\)", h)] if table else []
        rows: list[list[object]] = [["Student", "ID", "SIS Login ID", "Section", (existing or [title])[0]]]
        rows.append(["    Points Possible", "", "", "", float(sum(self.marker.totals))])
        rows += [
            [people[s].name, numbers[s], people[s].login, people[s].group, marks]
            for s, marks in final.items()
            if s in numbers
        ]
        self._table("grades.csv", iter(rows), "under Grades: Import")
        self._unlisted(final, set(numbers))

    def _ilias(self, final: Mapping[str, float]) -> None:
        places = self.marker.submissions.accounts.get("ilias", {})
        if not places:
            raise InputError(
                "ILIAS's user ids are unknown: pass the exercise's empty multi-feedback zip with --lms-file"
            )
        header = "update,usr_id,login,lastname,firstname,status,mark,notice,comment,plagiarism,plag_comment"
        rows: list[list[object]] = [list(header.split(","))]
        for student in (student for student in final if student in places):
            last, first, *login, number = places[student].split("_")
            rows.append(
                [
                    1,
                    number,
                    self.marker.directory.students[student].login or login[-1],
                    last,
                    first,
                    "notgraded",
                    final[student],
                    *[""] * 4,
                ]
            )
        self._table(
            "status.csv",
            iter(rows),
            "within the downloaded zip, if your ILIAS has the status-file add-on; plain ILIAS imports no marks",
        )

    @staticmethod
    def _unlisted(final: Mapping[str, float], listed: set[str | None] | set[str]) -> None:
        if absent := [student for student in final if student not in listed]:
            console.warn(f"Graded, but not in the LMS's list ({len(absent)}): {console.some(absent)}")
