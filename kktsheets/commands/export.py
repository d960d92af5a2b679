"""kktsheets export"""

from pathlib import Path

from kktsheets.course.folder import Sheet
from kktsheets.course.issuing import issue
from kktsheets.course.records import Issued
from kktsheets.lms.quiz import export_quiz
from kktsheets.lms.upload import export_upload
from kktsheets.marking import Marker
from kktsheets.output.html import export_html
from kktsheets.output.latex import export_latex


def export(path: Path, to: str, lms_file: Path | None, sheets: bool, variants: int, student: str | None) -> None:
    sheet = Sheet.open(path)
    with sheet.records.locked():
        if to == "moodle-quiz":
            export_quiz(sheet, variants)
            return
        marker = Marker(sheet, None if sheet.records.path(Issued).exists() else issue(sheet))
        if to in ("latex", "html"):
            chosen = [marker.directory.require(student)] if student else marker.issued.roster
            export_to = export_latex if to == "latex" else export_html
            export_to(sheet.out / "export" / to, list(map(marker.variant, chosen)))
        else:
            export_upload(marker, to, lms_file, sheets)
