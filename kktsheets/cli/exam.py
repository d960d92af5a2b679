"""kktsheets exam"""

from pathlib import Path

from kktsheets.cli import console
from kktsheets.course.folder import Sheet
from kktsheets.services import examining


def exam(path: Path, versions: int | None, copies: int | None, redrawn: list[str]) -> None:
    console.tell(examining.set_exam(Sheet.open(path), versions, copies, redrawn, console.WATCHER))
