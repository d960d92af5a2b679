"""The files that `build` makes, kept up to date."""

import shutil
from pathlib import Path

from kktsheets import console
from kktsheets.course.folder import Sheet
from kktsheets.course.records import Issued
from kktsheets.files import digest, replacing, safe_name, write
from kktsheets.output.documents import Variant, handout_files
from kktsheets.output.print_pdf import join_for_print
from kktsheets.output.stamps import Stamps, look
from kktsheets.workers import computed


def handout_paths(sheet: Sheet, student: str) -> tuple[Path, ...]:
    name = safe_name(student)
    handout, staff = sheet.out / "handout" / name, sheet.out / "staff"
    return (
        handout / "sheet.pdf",
        handout / "answers.txt",
        staff / "solutions" / f"{name}.pdf",
        staff / "key" / f"{name}.txt",
    )


def make_handouts(sheet: Sheet, issued: Issued) -> int:
    """Make what is missing or out of date, and return for how many students. The caller holds the lock."""
    style, totals = sheet.style, [exercise.total for exercise in sheet.settings.exercises]
    shared = digest(look(style), totals, issued.issue)
    wanted = {s: digest(shared, s, issued.people[s], issued.students[s]) for s in issued.roster}
    stamps, printed = Stamps(sheet.out, "handouts"), Stamps(sheet.out, "print")
    due = stamps.stale(wanted, lambda student: all(path.exists() for path in handout_paths(sheet, student)))
    for student in issued.students.keys() - wanted.keys():
        _remove(sheet, student)
    variants = (Variant(style, issued.person(s), issued.students[s], totals, issued.issue) for s in due)
    made, waiting = computed(handout_files, variants, len(due)), set(due)

    def sheet_of(student: str) -> Path:
        paths = handout_paths(sheet, student)
        if student in waiting:
            for path, content in zip(paths, next(made), strict=True):
                write(path, content)
            waiting.remove(student)
        return paths[0]

    whole = {"print.pdf": digest(list(wanted.values()))}
    try:
        if printed.stale(whole, lambda name: (sheet.out / name).exists()) or due:
            with replacing(sheet.out / "print.pdf") as stream:  # each sheet as it comes, while the workers go on
                join_for_print(console.progress(map(sheet_of, wanted), "Typesetting", len(wanted)), stream)
            printed.save(whole)
    finally:  # what is done stays done, also after Ctrl-C
        stamps.save({student: stamp for student, stamp in wanted.items() if student not in waiting})
    return len(due)


def _remove(sheet: Sheet, student: str) -> None:
    pdf, _, *staff = handout_paths(sheet, student)
    shutil.rmtree(pdf.parent, ignore_errors=True)
    for path in staff:
        path.unlink(missing_ok=True)
