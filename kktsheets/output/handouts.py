"""The files that `build` makes, kept up to date."""

import shutil
from collections.abc import Iterable, Iterator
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
    variants = (Variant(style, issued.person(s), issued.students[s], totals, issued.issue) for s in due)
    sheets = console.progress(_sheets(sheet, wanted, due, variants), "Typesetting", len(wanted))
    whole = {"print.pdf": digest(list(wanted.values()))}
    if printed.stale(whole, lambda name: (sheet.out / name).exists()) or due:
        with replacing(sheet.out / "print.pdf") as stream:
            join_for_print(sheets, stream)  # each sheet as it comes, while the workers go on
        printed.save(whole)
    stamps.save(wanted)
    for student in issued.students.keys() - wanted.keys():
        _remove(sheet, student)
    return len(due)


def _sheets(sheet: Sheet, students: Iterable[str], due: list[str], variants: Iterable[Variant]) -> Iterator[Path]:
    """Each student's sheet.pdf, after writing their files if they are due."""
    made, waiting = computed(handout_files, variants, len(due)), set(due)
    for student in students:
        paths = handout_paths(sheet, student)
        if student in waiting:
            for path, content in zip(paths, next(made), strict=True):
                write(path, content)
        yield paths[0]


def _remove(sheet: Sheet, student: str) -> None:
    pdf, _, *staff = handout_paths(sheet, student)
    shutil.rmtree(pdf.parent, ignore_errors=True)
    for path in staff:
        path.unlink(missing_ok=True)
