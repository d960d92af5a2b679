"""What kktsheets itself has written is never taken for answers, wherever it lies."""

import re
from pathlib import Path

from kktsheets.course.folder import Course
from kktsheets.system.tables import Table, squeezed

_COURSE_FILES = re.compile(r"course\.yaml|roster\.\w+|\.gitignore|(sheets|templates|records|\.git)/.*")
_IN_OUT = re.compile(r"(^|/)(staff/(key|solutions)/|\.(handouts|print|feedback|marked|export-[\w-]+)\.json$)")
_RESULTS = re.compile(
    rb'\{\s*"format": \d+,\s*"sheet": |<!DOCTYPE html>.{,200}<meta name="generator" content="kktsheets"', re.DOTALL
)


def is_in_course(course: Course, file: Path, given: Path) -> bool:
    """Anything under an out/ or a copy of one, and the course's own files if its whole folder is passed."""
    if any(folder.name == "out" and (folder.parent / "course.yaml").is_file() for folder in file.parents):
        return True
    if file.is_relative_to((course.root / "out").resolve()) or any(_is_out(each) for each in file.parents[:3]):
        return True
    if file.parent.name == "key" and (file.parents[1] / "solutions" / f"{file.stem}.pdf").exists():
        return True  # in a copy of staff/
    is_within = course.root.is_relative_to(given) and file.is_relative_to(course.root)
    return is_within and bool(_COURSE_FILES.fullmatch(file.relative_to(course.root).as_posix()))


def _is_out(folder: Path) -> bool:
    try:
        return (folder / ".handouts.json").exists()
    except PermissionError:  # its files are refused one by one
        return False


def is_own_output(name: str, data: bytes) -> bool:
    """Feedback, a solution, results.json, one of our pages, or what lies in a zip of out/."""
    if _IN_OUT.search(name):
        return True
    return bool(_RESULTS.match(data)) or (
        data.startswith(b"%PDF") and b"/Keywords(kktsheets staff" in data.replace(b" (", b"(")
    )


def holds_marks(table: Table) -> bool:
    headings = set(map(squeezed, table.header))
    return "maxmarks" in headings or {"status", "marks"} <= headings
