"""The files that `build` makes, kept up to date."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from kktsheets.course.folder import Sheet
from kktsheets.course.variant import Variant
from kktsheets.output.documents import Handout, handout_files, handout_paths
from kktsheets.output.print_pdf import print_file
from kktsheets.output.stamps import Stamps, look
from kktsheets.services.issuing import issue, shared_datasets
from kktsheets.store.records import Issued, Records
from kktsheets.system.files import digest, write
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, warning
from kktsheets.system.workers import in_parallel


@dataclass(frozen=True)
class Built:
    students: int
    made: int  # in this run
    earlier: Path | None  # after a reissue, where the record before it is kept
    notices: tuple[Notice, ...]


def build(sheet: Sheet, reissue: bool = False, watcher: Watcher = UNWATCHED) -> Built:
    with Records.of(sheet).locked(watcher) as records:
        before = records.load(Issued).issue if reissue and records.path(Issued).exists() else None
        issued = issue(sheet, records, watcher, reissue)
        made = make_handouts(sheet, issued, watcher)
    sharing = (
        warning(
            f"Exercise {number}: {count} students share their points with another. "
            "A larger `size`, `dimension` or `max_coordinate` gives more variants."
        )
        for number, count in shared_datasets(issued)
    )
    earlier = records.earlier(before) if before and before < issued.issue else None
    return Built(len(issued.roster), made, earlier, tuple(sharing))


def make_handouts(sheet: Sheet, issued: Issued, watcher: Watcher) -> int:
    """Make what is missing or out of date, and return for how many students."""
    style, totals = sheet.style, sheet.totals
    shared = digest(look(style), totals, issued.issue)
    wanted = {s: digest(shared, s, issued.people[s], issued.students[s]) for s in issued.roster}
    stamps, printed = Stamps(sheet.out, "handouts"), Stamps(sheet.out, "print")
    due = stamps.stale(wanted, lambda student: all(path.exists() for path in handout_paths(sheet, student)))
    for student in issued.students.keys() - wanted.keys():
        _remove(sheet, student)
    whole = {"print.pdf": digest(list(wanted.values()))}
    if not (printed.stale(whole, lambda name: (sheet.out / name).exists()) or due):
        return 0
    variants = (Variant(style, issued.person(s), issued.students[s], totals, issued.issue) for s in due)
    made, waiting = in_parallel(handout_files, variants, len(due)), set(due)
    try:
        # One pass does both, so that the workers go on while a sheet is copied for printing.
        with print_file(sheet.out / "print.pdf") as printer:
            for student in watcher.progress(wanted, "Typesetting", len(wanted)):
                paths = handout_paths(sheet, student)
                if student in waiting:
                    _write(paths, next(made))
                    waiting.remove(student)
                printer.add(paths.sheet)
        printed.save(whole)
    finally:  # what is done stays done, also after Ctrl-C
        stamps.save({student: stamp for student, stamp in wanted.items() if student not in waiting})
    return len(due)


def _write(paths: Handout[Path], contents: Handout[bytes | str]) -> None:
    for path, content in zip(paths, contents, strict=True):
        write(path, content)


def _remove(sheet: Sheet, student: str) -> None:
    paths = handout_paths(sheet, student)
    shutil.rmtree(paths.sheet.parent, ignore_errors=True)
    paths.solution.unlink(missing_ok=True)
    paths.key.unlink(missing_ok=True)
