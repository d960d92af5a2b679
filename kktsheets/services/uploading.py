"""What goes back into the LMS: marks, and a zip of personal sheets or of feedback."""

import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from generator.errors import InputError
from kktsheets.course.folder import Sheet
from kktsheets.lms.accounts import Accounts
from kktsheets.lms.canvas import Canvas
from kktsheets.lms.destination import Destination
from kktsheets.lms.ilias import Ilias
from kktsheets.lms.moodle import Moodle
from kktsheets.output.documents import handout_paths
from kktsheets.output.feedback import feedback_path
from kktsheets.output.spreadsheets import csv_bytes
from kktsheets.services.building import make_handouts
from kktsheets.services.grading import publish
from kktsheets.services.issuing import issue, issued_view
from kktsheets.store.records import LockedRecords, Records
from kktsheets.system.files import read_limited, replacing, write
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, some, warning
from kktsheets.system.tables import MAX_BYTES

_DESTINATIONS: dict[str, type[Destination]] = {"moodle": Moodle, "canvas": Canvas, "ilias": Ilias}


def export_to_lms(
    sheet: Sheet, lms: str, lms_file: Path | None, sheets: bool, watcher: Watcher = UNWATCHED
) -> tuple[Notice, ...]:
    with Records.of(sheet).locked(watcher) as records:
        view, folder = issued_view(sheet, records, watcher), sheet.out / "export" / lms
        to = _DESTINATIONS[lms](view, Accounts.recorded(records, view.submissions, view.directory))
        if lms_file:
            to.learn(lms_file, read_limited(lms_file, MAX_BYTES), records)
            records.save(view.submissions)
        export = _sheets if sheets or not view.graded else _marks_and_feedback
        return tuple(export(to, folder, records, watcher))


def _sheets(to: Destination, folder: Path, records: LockedRecords, watcher: Watcher) -> Iterator[Notice]:
    if to.why_no_sheets:
        raise InputError(to.why_no_sheets)
    if not to.prefixes():
        raise InputError(f"to address the students, pass {to.lms_file} with --lms-file")
    sheet = to.view.sheet
    issued = issue(sheet, records, watcher)
    make_handouts(sheet, issued, watcher)
    paths = {student: handout_paths(sheet, student) for student in issued.roster}
    files = {student: {path.name: path for path in (each.sheet, each.answers)} for student, each in paths.items()}
    return _zip(to, folder / "sheets.zip", files)


def _marks_and_feedback(to: Destination, folder: Path, records: LockedRecords, watcher: Watcher) -> Iterator[Notice]:
    graded = publish(to.view, records, watcher)
    yield from graded.notices
    final = {student: result.marks for student, result in graded.results.items() if not result.provisional}
    shutil.rmtree(folder, ignore_errors=True)  # no earlier marks may linger
    if held := graded.provisional:
        yield warning(f"Left out as provisional ({len(held)}): {some(held)}. Review, then export again.")
    marks = to.marks(final)
    yield from marks.notices
    # Moodle's parser takes a backslash before a quote for an escape.
    rows = ([re.sub(r'\\(?="|$)', "&#92;", c) if isinstance(c, str) else c for c in row] for row in marks.rows)
    write(folder / marks.name, csv_bytes(rows))
    yield Notice(f"Upload {folder / marks.name} {marks.where}.")
    if marks.listed is not None and (absent := [student for student in final if student not in marks.listed]):
        yield warning(f"Graded, but not in the LMS's list ({len(absent)}): {some(absent)}")
    yield from _zip(to, folder / "feedback.zip", {s: {"feedback.pdf": feedback_path(to.view.sheet, s)} for s in final})


def _zip(to: Destination, path: Path, files: Mapping[str, Mapping[str, Path]]) -> Iterator[Notice]:
    prefixes = to.prefixes()
    if unknown := [student for student in files if student not in prefixes]:
        why = f"since their {to.lms.title()} account is unknown"
        yield warning(f"Not in {path.name}, {why} ({len(unknown)}): {some(unknown)}")
    if len(unknown) == len(files):
        return
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for student in (student for student in files if student in prefixes):
            for name, file in files[student].items():
                archive.writestr(zipfile.ZipInfo(prefixes[student] + name), file.read_bytes())
    yield Notice(f"Upload {path} {to.where_zip}.")
