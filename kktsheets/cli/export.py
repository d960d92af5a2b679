"""kktsheets export"""

from pathlib import Path

from generator.errors import InputError
from kktsheets.cli import console
from kktsheets.course.folder import Sheet
from kktsheets.services.exporting import export_html, export_latex, export_quiz
from kktsheets.services.uploading import export_solutions, export_to_lms


def export(
    path: Path, to: str, lms_file: Path | None, sheets: bool, solutions: bool, variants: int, student: str | None
) -> None:
    sheet, watcher = Sheet.open(path), console.WATCHER
    if solutions and (sheets or to not in ("moodle", "canvas", "ilias")):
        raise InputError(f"--solutions goes with moodle, canvas or ilias. As files, they are in {sheet.out / 'staff'}")
    if solutions:
        notices = export_solutions(sheet, to, lms_file, watcher)
    elif to == "moodle-quiz":
        notices = export_quiz(sheet, variants, watcher)
    elif to == "latex":
        notices = export_latex(sheet, student, watcher)
    elif to == "html":
        notices = export_html(sheet, student, watcher)
    else:
        notices = export_to_lms(sheet, to, lms_file, sheets, watcher)
    console.tell(notices)
