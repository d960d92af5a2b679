"""Marks and feedback for the whole class, on all cores. Only what has changed is marked again."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from graders.copies import Suspicion, suspicions
from graders.marks import Marked
from kktsheets.output.feedback import feedback_path, feedback_pdf, result
from kktsheets.output.own_pages import with_own_pages
from kktsheets.output.stamps import Stamps, look
from kktsheets.services.cases import Case, case_of
from kktsheets.store.records import Locked
from kktsheets.store.results import Result
from kktsheets.store.view import View
from kktsheets.system.files import digest, write
from kktsheets.system.notices import Watcher
from kktsheets.system.workers import in_parallel


def assess(view: View, watcher: Watcher) -> dict[str, Result]:
    """The result of each student who has handed in. Nothing is written."""
    cases, stamps = _cases(view)
    results = _kept(view, stamps)
    due = {assignment: case for assignment, case in cases.items() if assignment not in results}
    results |= {assignment: entry for assignment, entry, _ in _assessed(view, due, False, watcher)}
    return view.by_student(results)


def assess_with_feedback(view: View, locked: Locked, watcher: Watcher) -> dict[str, Result]:
    sheet, (cases, stamps) = view.sheet, _cases(view)
    results, pdfs = _kept(view, stamps), Stamps(sheet.out, "feedback")

    def paths(assignment: str) -> list[Path]:
        return [feedback_path(sheet, student) for student in sheet.issued.members(assignment)]

    undrawn = set(pdfs.stale(stamps, lambda assignment: all(map(Path.exists, paths(assignment)))))
    due = {assignment: case for assignment, case in cases.items() if assignment not in results or assignment in undrawn}
    for assignment, entry, pdf in _assessed(view, due, True, watcher):
        results[assignment] = entry
        for path in paths(assignment):
            write(path, pdf)
    if due:
        write(sheet.out / ".marked.json", json.dumps({stamps[each]: results[each].to_json() for each in stamps}))
    pdfs.save(stamps)
    for path in set(sheet.out.glob("feedback/*.pdf")) - {path for assignment in stamps for path in paths(assignment)}:
        path.unlink()
    return view.by_student(results)


def _cases(view: View) -> tuple[dict[str, Case], dict[str, str]]:
    """Each with a digest of all that its result depends on."""
    sheet = view.sheet
    cases = {assignment: case_of(sheet, assignment, view.standing(assignment)) for assignment in view.graded}
    items = [(item.request.as_set, item.marks) for item in sheet.items]
    shared = digest(look(sheet.style), items, digest(sheet.records.issued_path().read_bytes()))
    return cases, {
        assignment: digest(shared, vars(case) | {"variant": (case.variant.student, case.variant.code)})
        for assignment, case in cases.items()
    }


def _kept(view: View, stamps: Mapping[str, str]) -> dict[str, Result]:
    kept = {}
    with suppress(OSError, ValueError):
        kept = json.loads((view.sheet.out / ".marked.json").read_bytes())
    return {assignment: Result.from_json(kept[stamp]) for assignment, stamp in stamps.items() if stamp in kept}


def _assessed(
    view: View, cases: Mapping[str, Case], with_pdf: bool, watcher: Watcher
) -> Iterator[tuple[str, Result, bytes]]:
    records = view.sheet.records.folder if with_pdf else None
    jobs, finder = ((case, records) for case in cases.values()), view.sheet.finder
    done = watcher.progress(in_parallel(_assess_one, jobs, len(cases), 0.5 if with_pdf else 0.1), "Marking", len(cases))
    for (assignment, case), (entry, pdf, suspect) in zip(cases.items(), done, strict=True):
        # Only this process knows the whole class, which the search for copies needs.
        if case.copy_within and finder(case.copy_within).find(suspect):
            entry, pdf = _written(case, case.marked(finder), records)
        yield assignment, entry, pdf


def _written(case: Case, marked: list[list[Marked]], records: Path | None) -> tuple[Result, bytes]:
    """With the folder of the `records`, the feedback is set too."""

    def write_up(rows: list[list[Marked]]) -> tuple[Result, bytes]:
        entry = result(case.variant, rows, case.waiting, case.is_simulated, case.share)
        if not records:
            return entry, b""
        pdf = feedback_pdf(case.variant, rows, entry)
        return entry, with_own_pages(pdf, case.sources, records, case.variant.style.language)

    try:
        return write_up(marked)
    except Exception as fault:  # One answer that cannot be put into words must not stop the class.
        return write_up([[each.at_fault(fault) for each in row] for row in marked])


def _assess_one(job: tuple[Case, Path | None]) -> tuple[Result, bytes, dict[int, Suspicion]]:
    case, records = job
    # On a copy, so that the exercises that it restores are not kept for the whole class.
    case = replace(case, variant=replace(case.variant, tasks=[replace(task) for task in case.variant.tasks]))
    marked = case.marked()
    suspect = suspicions([[each.verdict for each in row] for row in marked])
    return *_written(case, marked, records), suspect
