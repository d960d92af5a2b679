"""Marks and feedback for the whole class, on all cores. Only what has changed is marked again."""

import json
from collections.abc import Iterator
from contextlib import suppress

from generator.values import Json
from graders.copies import Suspicion, suspicions
from graders.marks import Marked
from kktsheets.course.variant import Variant
from kktsheets.output.feedback import feedback_path, feedback_pdf, result
from kktsheets.output.stamps import Stamps, look
from kktsheets.services.cases import Case, case_of
from kktsheets.store.records import Issued
from kktsheets.store.results import Result
from kktsheets.store.view import View
from kktsheets.system.files import digest, write
from kktsheets.system.notices import Watcher
from kktsheets.system.workers import in_parallel


def assess(view: View, watcher: Watcher, with_feedback: bool = False) -> dict[str, Result]:
    """The result of each student who has handed in."""
    sheet, stamps = view.sheet, _stamps(view)
    kept: dict[str, Json] = {}
    with suppress(OSError, ValueError):
        kept = json.loads((sheet.out / ".marked.json").read_bytes())
    entries = {student: Result.from_json(kept[stamp]) for student, stamp in stamps.items() if stamp in kept}
    pdfs = Stamps(sheet.out, "feedback")
    undrawn = set(pdfs.stale(stamps, lambda s: feedback_path(sheet, s).exists()) if with_feedback else ())
    due = [student for student in stamps if student not in entries or student in undrawn]
    for student, (entry, pdf) in zip(
        due, watcher.progress(_assessed(view, due, with_feedback), "Marking", len(due)), strict=True
    ):
        entries[student] = entry
        if pdf:
            write(feedback_path(sheet, student), pdf)
    if due:
        write(
            sheet.out / ".marked.json", json.dumps({stamps[student]: entries[student].to_json() for student in stamps})
        )
    if with_feedback:
        pdfs.save(stamps)
    return {student: entries[student] for student in stamps}


def _stamps(view: View) -> dict[str, str]:
    """For each graded student, a digest of all that their result depends on."""
    shared = digest(look(view.style), view.totals, digest(view.records.path(Issued).read_bytes()))
    people, handed_in, decided = view.directory.students, view.submissions.students, view.overrides.students
    return {s: digest(shared, people[s], handed_in.get(s, [])[-1:], decided.get(s)) for s in view.graded}


def _assessed(view: View, students: list[str], with_pdf: bool) -> Iterator[tuple[Result, bytes | None]]:
    jobs = ((case_of(view, student), with_pdf) for student in students)
    done = in_parallel(_assess_one, jobs, len(students), weight=0.5 if with_pdf else 0.1)
    for student, (entry, pdf, suspect) in zip(students, done, strict=True):
        if view.finder.find(suspect):  # Only this process knows the whole class, which the search for copies needs.
            case = case_of(view, student)
            entry, pdf = _written(case.variant, case.marked(view.finder), with_pdf)
        yield entry, pdf


def _written(variant: Variant, marked: list[list[Marked]], with_pdf: bool) -> tuple[Result, bytes | None]:
    def write_up(rows: list[list[Marked]]) -> tuple[Result, bytes | None]:
        return result(variant, rows), feedback_pdf(variant, rows) if with_pdf else None

    try:
        return write_up(marked)
    except Exception as fault:  # One answer that cannot be put into words must not stop the class.
        return write_up([[each.at_fault(fault) for each in row] for row in marked])


def _assess_one(job: tuple[Case, bool]) -> tuple[Result, bytes | None, dict[int, Suspicion]]:
    case, with_pdf = job
    marked = case.marked()
    suspect = suspicions([[each.verdict for each in row] for row in marked])
    return *_written(case.variant, marked, with_pdf), suspect
