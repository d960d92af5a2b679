"""Marks and feedback for the whole class, on all cores. Only what has changed is marked again."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from generator.stored import Json
from graders.copies import suspect_exercises
from graders.marks import Marked
from kktsheets.course.folder import Sheet
from kktsheets.course.records import Issued
from kktsheets.files import digest, safe_name, write
from kktsheets.marking import Case, Marker
from kktsheets.output.documents import Variant
from kktsheets.output.feedback import feedback_pdf, result
from kktsheets.output.stamps import Stamps, look
from kktsheets.workers import in_parallel


def feedback_path(sheet: Sheet, student: str) -> Path:
    return sheet.out / "feedback" / f"{safe_name(student)}.pdf"


def assess(marker: Marker, with_feedback: bool = False) -> dict[str, Json]:
    """Each graded student's entry for results.json. The caller holds the lock."""
    sheet, stamps = marker.sheet, _stamps(marker)
    kept: dict[str, Json] = {}
    with suppress(OSError, ValueError):
        kept = json.loads((sheet.out / ".marked.json").read_bytes())
    entries = {student: kept[stamp] for student, stamp in stamps.items() if stamp in kept}
    pdfs = Stamps(sheet.out, "feedback")
    undrawn = set(pdfs.stale(stamps, lambda s: feedback_path(sheet, s).exists()) if with_feedback else ())
    due = [student for student in stamps if student not in entries or student in undrawn]
    for student, (entry, pdf) in zip(due, _assessed(marker, due, with_feedback), strict=True):
        entries[student] = entry
        if pdf:
            write(feedback_path(sheet, student), pdf)
    if due:
        write(sheet.out / ".marked.json", json.dumps({stamps[student]: entries[student] for student in stamps}))
    if with_feedback:
        pdfs.save(stamps)
    return {student: entries[student] for student in stamps}


def _stamps(marker: Marker) -> dict[str, str]:
    """For each graded student, a digest of all that their result depends on."""
    shared = digest(look(marker.style), marker.totals, digest(marker.sheet.records.path(Issued).read_bytes()))
    people, handed_in, decided = marker.directory.students, marker.submissions.students, marker.overrides.students
    return {s: digest(shared, people[s], handed_in.get(s, [])[-1:], decided.get(s)) for s in marker.graded}


def _assessed(marker: Marker, students: list[str], with_pdf: bool) -> Iterator[tuple[Json, bytes | None]]:
    jobs = ((marker.case(student), with_pdf) for student in students)
    done = in_parallel(_assess_one, jobs, len(students), "Marking", weight=0.5 if with_pdf else 0.1)
    for student, (entry, pdf, suspect) in zip(students, done, strict=True):
        if suspect:  # Only this process knows the whole class, which the search for copies needs.
            case = marker.case(student)
            marked = case.marked(marker.finder)
            if any(each.verdict.basis == "copy" for row in marked for each in row):
                entry, pdf = _written(case.variant, marked, with_pdf)
        yield entry, pdf


def _written(variant: Variant, marked: list[list[Marked]], with_pdf: bool) -> tuple[Json, bytes | None]:
    def write_up(rows: list[list[Marked]]) -> tuple[Json, bytes | None]:
        return result(variant, rows), feedback_pdf(variant, rows) if with_pdf else None

    try:
        return write_up(marked)
    except Exception as fault:  # One answer that cannot be put into words must not stop the class.
        return write_up([[each.at_fault(fault) for each in row] for row in marked])


def _assess_one(job: tuple[Case, bool]) -> tuple[Json, bytes | None, bool]:
    case, with_pdf = job
    marked = case.marked()
    suspect = bool(suspect_exercises([[each.verdict for each in row] for row in marked]))
    return *_written(case.variant, marked, with_pdf), suspect
