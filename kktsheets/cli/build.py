"""kktsheets build"""

from pathlib import Path

from kktsheets.cli import console
from kktsheets.course.folder import Sheet
from kktsheets.services import building, samples
from kktsheets.services.issuing import Leave
from kktsheets.system.notices import counted


def build(path: Path, leave: Leave, new_ids: bool = False) -> None:
    sheet = Sheet.open(path)
    if new_ids:
        from kktsheets.services import renaming  # it regrades, and so loads the readers of all formats

        console.tell(renaming.take_new_ids(sheet, console.WATCHER))
    built = building.build(sheet, leave, console.WATCHER)
    console.say(f"{sheet.name}: sheets for {counted(built.students, 'student')}, {built.made} of them made now.")
    console.tell(built.notices)
    console.say(f"  Hand out:  {sheet.out / 'handout'}")
    console.say(f"  Or print:  {sheet.out / 'print.pdf'}")
    console.say(f"  Keep back: {sheet.out / 'staff'}")


def preview(path: Path) -> None:
    folder = samples.preview(Sheet.open(path))
    console.say(f"Wrote {samples.PREVIEWS} samples with their solutions to {folder}. Nothing was issued.")
