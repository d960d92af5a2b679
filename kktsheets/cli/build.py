"""kktsheets build"""

from pathlib import Path

from kktsheets.cli import console
from kktsheets.course.folder import Sheet
from kktsheets.services import building
from kktsheets.system.notices import counted


def build(path: Path, reissue: bool = False) -> None:
    sheet = Sheet.open(path)
    built = building.build(sheet, reissue, console.WATCHER)
    if built.earlier:
        console.say(f"Reissued. The earlier record is kept as {built.earlier}.")
    console.say(f"{sheet.name}: sheets for {counted(built.students, 'student')}, {built.made} of them made now.")
    console.tell(built.notices)
    console.say(f"  Hand out:  {sheet.out / 'handout'}")
    console.say(f"  Or print:  {sheet.out / 'print.pdf'}")
    console.say(f"  Keep back: {sheet.out / 'staff'}")
