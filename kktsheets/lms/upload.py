"""What goes back into the LMS: marks, and a zip of personal sheets or of feedback."""

import re
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path

from generator.errors import InputError
from kktsheets import console
from kktsheets.course.issuing import issue
from kktsheets.files import read_limited, replacing, write
from kktsheets.lms.accounts import Accounts
from kktsheets.lms.canvas import Canvas
from kktsheets.lms.destination import Destination
from kktsheets.lms.ilias import Ilias
from kktsheets.lms.moodle import Moodle
from kktsheets.marking import Marker
from kktsheets.output.assessment import feedback_path
from kktsheets.output.handouts import handout_paths, make_handouts
from kktsheets.output.results import publish
from kktsheets.output.spreadsheets import csv_bytes
from kktsheets.tables import MAX_BYTES

_DESTINATIONS: dict[str, type[Destination]] = {"moodle": Moodle, "canvas": Canvas, "ilias": Ilias}


def export_upload(marker: Marker, lms: str, lms_file: Path | None, sheets: bool) -> None:
    records, folder = marker.sheet.records, marker.sheet.out / "export" / lms
    to = _DESTINATIONS[lms](marker, Accounts.recorded(records, marker.submissions, marker.directory))
    if lms_file:
        to.learn(lms_file, read_limited(lms_file, MAX_BYTES))
        records.save(marker.submissions)
    if sheets or not marker.graded:
        _sheets(to, folder)
    else:
        _marks_and_feedback(to, folder)


def _sheets(to: Destination, folder: Path) -> None:
    if to.why_no_sheets:
        raise InputError(to.why_no_sheets)
    if not to.prefixes():
        raise InputError(f"to address the students, pass {to.lms_file} with --lms-file")
    sheet = to.marker.sheet
    issued = issue(sheet)
    make_handouts(sheet, issued)
    _zip(to, folder / "sheets.zip", {s: {p.name: p for p in handout_paths(sheet, s)[:2]} for s in issued.roster})


def _marks_and_feedback(to: Destination, folder: Path) -> None:
    results = publish(to.marker)
    final = {student: entry["marks"] for student, entry in results.items() if not entry["provisional"]}
    shutil.rmtree(folder, ignore_errors=True)  # no earlier marks may linger
    if held := [student for student in results if student not in final]:
        console.warn(f"Left out as provisional ({len(held)}): {console.some(held)}. Review, then export again.")
    marks = to.marks(final)
    # Moodle's parser takes a backslash before a quote for an escape.
    rows = ([re.sub(r'\\(?="|$)', "&#92;", c) if isinstance(c, str) else c for c in row] for row in marks.rows)
    write(folder / marks.name, csv_bytes(rows))
    console.say(f"Upload {folder / marks.name} {marks.where}.")
    if marks.listed is not None and (absent := [student for student in final if student not in marks.listed]):
        console.warn(f"Graded, but not in the LMS's list ({len(absent)}): {console.some(absent)}")
    _zip(to, folder / "feedback.zip", {s: {"feedback.pdf": feedback_path(to.marker.sheet, s)} for s in final})


def _zip(to: Destination, path: Path, files: Mapping[str, Mapping[str, Path]]) -> None:
    prefixes = to.prefixes()
    if unknown := [student for student in files if student not in prefixes]:
        why = f"since their {to.lms.title()} account is unknown"
        console.warn(f"Not in {path.name}, {why} ({len(unknown)}): {console.some(unknown)}")
    if len(unknown) == len(files):
        return
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for student in (student for student in files if student in prefixes):
            for name, file in files[student].items():
                archive.writestr(zipfile.ZipInfo(prefixes[student] + name), file.read_bytes())
    console.say(f"Upload {path} {to.where_zip}.")
