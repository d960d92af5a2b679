"""records/portal.sqlite: drafts, who may enter, who works on what, and what an LMS has been told."""

import sqlite3
from contextlib import AbstractContextManager

from kktsheets.course.folder import Course
from kktsheets.store.database import transaction


def opened(course: Course, writing: bool = False) -> AbstractContextManager[sqlite3.Connection]:
    folder = course.private_folder("records") if writing else course.root / "records"
    return transaction(folder / "portal.sqlite", writing, "portal")
