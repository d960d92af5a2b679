"""What goes back into the LMS: marks, and a zip of personal sheets or of feedback."""

import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from generator.errors import InputError
from kktsheets.course.folder import Sheet
from kktsheets.intake.hindsight import news
from kktsheets.intake.receipts import Receipts
from kktsheets.lms.accounts import Accounts, lms_list
from kktsheets.lms.canvas import Canvas
from kktsheets.lms.destination import Destination
from kktsheets.lms.ilias import Ilias
from kktsheets.lms.moodle import Moodle
from kktsheets.output.documents import handout_paths, solution_pdf
from kktsheets.output.exports import export_folder
from kktsheets.output.spreadsheets import csv_bytes
from kktsheets.services.building import make_handouts
from kktsheets.services.cases import case_of
from kktsheets.services.grading import publish
from kktsheets.services.issuing import issue
from kktsheets.services.releasing import on_extensions
from kktsheets.store.facts import Release
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.opening import open_issued, records_of
from kktsheets.store.records import Locked
from kktsheets.store.view import View
from kktsheets.system.files import read_limited, replacing, write
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, some, warning
from kktsheets.system.tables import MAX_BYTES
from kktsheets.system.workers import in_parallel

_SIMULATED = "These marks are of simulated hand-ins. They are not for a real course."
_DESTINATIONS: dict[str, type[Destination]] = {"moodle": Moodle, "canvas": Canvas, "ilias": Ilias}


def export_to_lms(
    sheet: Sheet, lms: str, lms_file: Path | None, sheets: bool, watcher: Watcher = UNWATCHED
) -> tuple[Notice, ...]:
    records = records_of(sheet)
    if sheets or not records.issued_path().exists() or not View(open_issued(sheet)).graded:
        with records.locked("issuing", watcher) as locked:
            issued, notices = issue(sheet, locked, watcher)
            return *notices, *_sheets(_destination(issued, lms, lms_file), locked, watcher)
    issued = open_issued(sheet)
    with records.locked("marking", watcher) as locked:
        return tuple(_marks_and_feedback(_destination(issued, lms, lms_file), locked, watcher))


def export_solutions(sheet: Sheet, lms: str, lms_file: Path | None, watcher: Watcher = UNWATCHED) -> tuple[Notice, ...]:
    issued = open_issued(sheet)
    with issued.records.locked("marking", watcher):
        return tuple(_solutions(_destination(issued, lms, lms_file), watcher))


def _solutions(to: Destination, watcher: Watcher) -> Iterator[Notice]:
    """Each gets that of the variant that they have answered."""
    view, sheet = to.view, to.view.sheet
    absent = {*view.absent, *view.missing, *view.excused} if sheet.issued.is_exam else view.absent
    students = [student for student in sheet.issued.roster if student not in absent]
    assignments = list(dict.fromkeys(map(sheet.issued.assignment_of, students)))
    working = [each for each in assignments if view.is_still_working(each)]
    if not (due := [each for each in assignments if view.is_released(each) and each not in working]):
        raise InputError(f"the solutions go out only once the sheet is released: kktsheets release {sheet.path}")
    is_early = sheet.deadline.due and sheet.deadline.due > datetime.now(UTC)
    exposed = working + [each for each in assignments if is_early and not (view.released(each) or each in working)]
    if exposed and any(item.request.has_own_data for item in sheet.items):
        who = some(list(map(sheet.issued.called, exposed)))
        raise InputError(
            f"{who} may still hand in, and would find their exercises solved. Export when their time is up"
        )
    if rest := [sheet.issued.called(each) for each in assignments if each not in due]:
        yield warning(
            f"Left out, as not released or still to be handed in on an extension ({len(rest)}): {some(rest)}."
        )
    variants = (case_of(sheet, each, view.standing(each)).variant for each in due)
    pdfs = dict(
        zip(due, watcher.progress(in_parallel(solution_pdf, variants, len(due)), "Typesetting", len(due)), strict=True)
    )
    sheet.records.journal.append(Release(view.last, tuple(due), "the export of the solutions", has_solutions=True))
    files = {
        student: to.solution(student, pdf) for student, pdf in view.by_student(pdfs).items() if student in students
    }
    yield from _zip(to, export_folder(sheet, to.lms) / "solutions.zip", files)


def _destination(sheet: IssuedSheet, lms: str, lms_file: Path | None) -> Destination:
    view = View(sheet)
    to = _DESTINATIONS[lms](view, Accounts.recorded(view))
    if lms_file and (listed := to.listed(lms_file, read_limited(lms_file, MAX_BYTES))) not in view.lists(lms)[-1:]:
        accounts = Accounts.recorded(view)
        if listed.stored and (found := lms_list(listed.stored, sheet.records.read(listed.stored))):
            if accounts.is_outdated(*found):
                return to
            accounts.learn(*found)
        sheet.records.journal.append(listed, *news(Receipts(view, accounts, is_fresh=lms == "moodle"), ()))
        return _destination(sheet, lms, None)
    return to


def _sheets(to: Destination, locked: Locked, watcher: Watcher) -> Iterator[Notice]:
    if to.why_no_sheets:
        raise InputError(to.why_no_sheets)
    if not to.prefixes():
        raise InputError(to.why_unaddressed())
    sheet = to.view.sheet
    make_handouts(sheet, locked, watcher)
    paths = {student: handout_paths(sheet, student) for student in sheet.issued.roster if student not in to.view.absent}
    files = {student: {path.name: path for path in (each.sheet, each.answers)} for student, each in paths.items()}
    return _zip(to, export_folder(sheet, to.lms) / "sheets.zip", files)


def _marks_and_feedback(to: Destination, locked: Locked, watcher: Watcher) -> Iterator[Notice]:
    graded, sheet = publish(to.view, locked, watcher), to.view.sheet
    yield from graded.notices
    final = {student: result.marks for student, result in graded.results.items() if not result.provisional}
    shutil.rmtree(sheet.out / "export" / to.lms, ignore_errors=True)  # the marks may go under another name now
    folder = export_folder(sheet, to.lms, graded.results)
    if held := graded.provisional:
        yield warning(f"Left out as provisional ({len(held)}): {some(held)}. Review, then export again.")
    if unowned := list(to.view.not_graded):
        yield warning(f"Of unknown owner, and so in nobody's marks: {some(unowned, 5)}. Review, then export again.")
    yield from _on_vanished(to)
    if any(result.simulated for result in graded.results.values()):
        write(folder / "SIMULATED.txt", _SIMULATED + "\n")
        yield warning(_SIMULATED)
    marks = to.marks(final)
    yield from marks.notices
    # Moodle's parser takes a backslash before a quote for an escape.
    rows = ([re.sub(r'\\(?="|$)', "&#92;", c) if isinstance(c, str) else c for c in row] for row in marks.rows)
    write(folder / marks.name, csv_bytes(rows, "utf-8"))
    yield Notice(f"Upload {folder / marks.name} {marks.where}.")
    if marks.listed is not None and (absent := [student for student in final if student not in marks.listed]):
        yield warning(f"Graded, but not in the LMS's list ({len(absent)}): {some(absent)}")
    yield from _release(to, sorted(final.keys() & to.prefixes().keys()))
    yield from on_extensions(sheet)
    yield from _zip(to, folder / "feedback.zip", {s: to.feedback(s, graded.results[s]) for s in final})


def _on_vanished(to: Destination) -> Iterator[Notice]:
    """An upload sets grades, but clears none."""
    view = to.view
    exported = max((event.number for event in view.releases if event.fact.how), default=0)

    def had_marks(student: str) -> bool:
        totals = view.sheet.totals_of(student, only_final=True)
        return any(marks is not None and after < exported for after, _, marks, _ in totals)

    if gone := list(filter(had_marks, view.missing if exported else ())):
        yield warning(
            f"These had marks before an earlier export, and have none now: {some(gone)}. Clear their grades by hand."
        )


def _release(to: Destination, students: Sequence[str]) -> Iterator[Notice]:
    view = to.view
    if due := [
        a
        for a in dict.fromkeys(map(view.sheet.issued.assignment_of, students))
        if not (view.standing(a).is_closed and view.is_released(a))
    ]:
        number = view.sheet.records.journal.append(Release(view.last, tuple(due), f"the export to {to.lms.title()}"))
        yield Notice(f"The exported feedback counts as released (event {number}): a later hand-in waits for a tutor.")


def _zip(to: Destination, path: Path, files: Mapping[str, Mapping[str, Path | str | bytes]]) -> Iterator[Notice]:
    prefixes = to.prefixes()
    if unknown := [student for student in files if student not in prefixes or not files[student]]:
        yield warning(f"Not in {path.name} ({len(unknown)}): {some(unknown)}; {to.why_unaddressed()}.")
    if len(unknown) == len(files):
        return
    # A team that has one place there gets its files once.
    named = {prefixes[s] + name: file for s, own in files.items() if s in prefixes for name, file in own.items()}
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, file in named.items():
            archive.writestr(zipfile.ZipInfo(name), file.read_bytes() if isinstance(file, Path) else file)
    yield Notice(f"Upload {path} {to.where_zip}.")
