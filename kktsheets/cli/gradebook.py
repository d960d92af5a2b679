"""kktsheets gradebook"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kktsheets.cli import console
from kktsheets.course.folder import Course
from kktsheets.output.gradebook import explained
from kktsheets.services.gradebook import gradebook as make_gradebook
from kktsheets.system.notices import counted


def gradebook(folder: Path, threshold: str | None, added: Sequence[Path], student: str | None) -> None:
    course = Course.around(folder)
    book = make_gradebook(course, threshold, added, console.WATCHER)
    console.tell(book.notices)
    console.say(f"{counted(len(book.rows), 'student')}, {float(book.possible):g} marks from {', '.join(book.sheets)}.")
    if book.needed is not None:
        admitted = Counter(row.admitted for row in book.rows)
        had_fewer = any(row.possible < book.possible for row in book.rows)
        fewer = " (less in proportion for those who had fewer sheets)" if had_fewer else ""
        console.say(
            f"With {float(book.needed):g} marks needed{fewer}: {admitted['yes']} admitted, "
            f"{admitted['no']} not, {admitted['open']} open."
        )
    console.say(f"In {course.root / 'out'}: gradebook.csv, gradebook.xlsx")
    if student:
        console.say("\n".join(explained(book.row_of(student))))
