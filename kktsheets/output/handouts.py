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
from kktsheets.workers import in_parallel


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
    for student, files in zip(due, in_parallel(handout_files, variants, len(due), "Typesetting"), strict=True):
        for path, content in zip(handout_paths(sheet, student), files, strict=True):
            write(path, content)
    stamps.save(wanted)
    for student in issued.students.keys() - wanted.keys():
        pdf, _, *staff = handout_paths(sheet, student)
        shutil.rmtree(pdf.parent, ignore_errors=True)
        for path in staff:
            path.unlink(missing_ok=True)
    whole = {"print.pdf": digest(list(wanted.values()))}
    if printed.stale(whole, lambda name: (sheet.out / name).exists()):
        with replacing(sheet.out / "print.pdf") as stream:
            join_for_print(
                console.progress([handout_paths(sheet, s)[0] for s in wanted], "Joining", len(wanted)), stream
            )
        printed.save(whole)
    return len(due)
