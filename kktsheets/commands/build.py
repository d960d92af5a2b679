"""kktsheets build"""

from pathlib import Path

from kktsheets import console
from kktsheets.course.folder import Sheet
from kktsheets.course.issuing import issue, shared_datasets
from kktsheets.output.handouts import make_handouts


def build(path: Path, reissue: bool = False) -> None:
    sheet = Sheet.open(path)
    with sheet.records.locked():
        issued = issue(sheet, reissue)
        made = make_handouts(sheet, issued)
    console.say(f"{sheet.name}: sheets for {console.counted(len(issued.roster), 'student')}, {made} of them made now.")
    for number, count in shared_datasets(issued):
        console.warn(
            f"Exercise {number}: {count} students share their points with another. "
            "A larger `size`, `dimension` or `max_coordinate` gives more variants."
        )
    console.say(f"  Hand out:  {sheet.out / 'handout'}")
    console.say(f"  Or print:  {sheet.out / 'print.pdf'}")
    console.say(f"  Keep back: {sheet.out / 'staff'}")
