"""kktsheets gradebook"""

from pathlib import Path

from kktsheets.cli import console
from kktsheets.course.folder import Course
from kktsheets.services.gradebook import gradebook as make_gradebook
from kktsheets.system.notices import counted


def gradebook(folder: Path, threshold: str | None) -> None:
    course = Course.around(folder)
    book = make_gradebook(course, threshold, console.WATCHER)
    console.tell(book.notices)
    console.say(f"{counted(book.students, 'student')}, {float(book.possible):g} marks from {', '.join(book.sheets)}.")
    if book.needed is not None:
        console.say(
            f"With {float(book.needed):g} marks needed: {book.admitted['yes']} admitted, "
            f"{book.admitted['no']} not, {book.admitted['open']} open."
        )
    console.say(f"In {course.root / 'out'}: gradebook.csv, gradebook.xlsx")
