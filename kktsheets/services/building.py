"""The files that `build` makes, kept up to date."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from kktsheets.course.folder import Sheet
from kktsheets.course.paper import Layout
from kktsheets.output.documents import Handout, handout_files, handout_paths
from kktsheets.output.exports import prune
from kktsheets.output.print_pdf import print_file
from kktsheets.output.stamps import Stamps, look
from kktsheets.services.drawing import shared_datasets
from kktsheets.services.issuing import Leave, issue
from kktsheets.services.safeguards import given_away, on_deadline
from kktsheets.services.samples import make_tutorial_sample
from kktsheets.store import layouts
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.opening import issued_so_far, records_of
from kktsheets.store.records import Locked
from kktsheets.system.files import digest, write
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, warning
from kktsheets.system.workers import in_batches


@dataclass(frozen=True)
class Built:
    students: int
    made: int  # in this run
    notices: tuple[Notice, ...]


def build(sheet: Sheet, leave: Leave, watcher: Watcher = UNWATCHED) -> Built:
    with records_of(sheet).locked("issuing", watcher) as locked:
        before = {*old.people} if (old := issued_so_far(sheet, locked.records)) else set()
        issued, notices = issue(sheet, locked, watcher, leave)
        notices += prune(issued)
        made = make_handouts(issued, locked, watcher)
        make_tutorial_sample(issued)
    sharing = (
        warning(
            f"Exercise {number}: {count} students share their points with another. "
            "A larger `size`, `dimension` or `max_coordinate` gives more variants."
        )
        for number, count in shared_datasets(issued)
    )
    notices += (*sharing, *given_away(issued), *on_deadline(issued, made, before))
    return Built(len(issued.issued.roster), made, tuple(notices))


def make_handouts(sheet: IssuedSheet, locked: Locked, watcher: Watcher) -> int:
    """Make what is missing or out of date, and return for how many students."""
    issued = sheet.issued
    shared = digest(look(sheet.style), [(item.request.as_set, item.marks) for item in sheet.items])
    assignments = {student: issued.assignment_of(student) for student in issued.roster}
    wanted = {s: digest(shared, sheet.holder(a), issued.codes[a], issued.variant(a)) for s, a in assignments.items()}
    stamps, printed = Stamps(sheet.out, "handouts"), Stamps(sheet.out, "print")
    due = stamps.stale(wanted, lambda student: all(path.exists() for path in handout_paths(sheet, student)))
    for student in issued.people.keys() - wanted.keys():
        remove_handout(sheet, student)
    whole = {"print.pdf": digest(list(wanted.values()))}
    if not (printed.stale(whole, lambda name: (sheet.out / name).exists()) or due):
        return 0
    waiting, variants = set(due), dict.fromkeys(assignments[student] for student in due)
    made, laid_out = in_batches(handout_files, map(sheet.variant, variants), len(variants)), dict[str, Layout]()
    try:
        # One pass does both, so that the workers go on while a sheet is copied for printing.
        with print_file(sheet.out / "print.pdf") as printer:
            for student in watcher.progress(wanted, "Typesetting", len(wanted)):
                if student in waiting:
                    contents, laid_out[issued.codes[assignments[student]]] = next(made)
                    for member in waiting.intersection(issued.members(assignments[student])):
                        _write(handout_paths(sheet, member), contents)
                        waiting.remove(member)
                printer.add(handout_paths(sheet, student).sheet)
        printed.save(whole)
    finally:  # what is done stays done, also after Ctrl-C
        layouts.add(locked, laid_out.items())
        stamps.save({student: stamp for student, stamp in wanted.items() if student not in waiting})
    return len(due)


def _write(paths: Handout[Path], contents: Handout[bytes | str]) -> None:
    for path, content in zip(paths, contents, strict=True):
        write(path, content)


def remove_handout(sheet: Sheet, student: str) -> None:
    paths = handout_paths(sheet, student)
    shutil.rmtree(paths.sheet.parent, ignore_errors=True)
    paths.solution.unlink(missing_ok=True)
    paths.key.unlink(missing_ok=True)
