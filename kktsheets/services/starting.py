"""A new course: with examples, from last year's, or for the demo."""

import re
import shutil
import textwrap
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from generator.errors import InputError
from generator.render.writer import Writer
from kktsheets.course.folder import Course
from kktsheets.services.safeguards import new_secret, with_new_secret
from kktsheets.store.records import Records
from kktsheets.system.files import decode, write
from templates import Language

_EXAMPLES = [
    f"sheets/{name}.yaml" for name in ("prelude1", "prelude2", *(f"week0{n}" for n in range(1, 7)), "exams/final")
]
_NEW_COURSE = (*_EXAMPLES, "roster.csv", ".gitignore", "course.yaml")
_DATES = re.compile(r"(?im)^(opens|due|late) *:.*\n?([ \t]+\S.*\n?)*")
_DEMO_MARK = ".demo"


def start_course(folder: Path, language: Language) -> None:
    _check_free(folder)
    _scaffold(folder, language, _NEW_COURSE)


def continue_course(folder: Path, last_year: Path) -> list[Path]:
    """With its sheets, templates and settings, but a new secret, no records and no dates. Returns the sheets."""
    old = Course.around(last_year)
    _check_free(folder)
    settings = with_new_secret(old)
    for name in ("sheets", "templates"):
        if (old.root / name).is_dir():
            shutil.copytree(old.root / name, folder / name, dirs_exist_ok=True)
    _scaffold(folder, old.settings.language, ("roster.csv", ".gitignore"))
    _write_privately(folder / "course.yaml", settings)
    for path in (sheets := Course.around(folder).sheet_files):
        text = decode(path.read_bytes())
        if _DATES.search(text):
            write(path, _DATES.sub(lambda found: textwrap.indent(found[0], "# "), text))
    return sheets


def start_demo(folder: Path, language: Language) -> None:
    if folder.is_dir() and any(folder.iterdir()) and not _is_still_demo(folder):
        raise InputError(f"{folder} is not empty: name a new folder for the demo")
    write(folder / _DEMO_MARK, "")
    _scaffold(folder, language, _NEW_COURSE, is_demo=True)


def _is_still_demo(folder: Path) -> bool:
    if not (folder / _DEMO_MARK).exists():
        return False
    has_course = (folder / "course.yaml").exists()
    return not (has_course and any(each.journal.with_real_hand_ins() for each in Records.all(Course.around(folder))))


def _check_free(folder: Path) -> None:
    if (folder / "course.yaml").exists():
        raise InputError(f"{folder} is a course already")


def _scaffold(folder: Path, language: Language, names: Sequence[str], is_demo: bool = False) -> None:
    values = {"students": 24 if is_demo else 5, "is_demo": is_demo, "due": f"{date.today() + timedelta(weeks=4)} 10:00"}
    for name in names:
        path, text = folder / name, Writer(language).page(f"scaffold.{name}", secret=new_secret(), **values)
        if not path.exists():
            (_write_privately if name == "course.yaml" else write)(path, text.strip() + "\n")
        elif name == ".gitignore" and text.strip() not in (there := decode(path.read_bytes())):
            write(path, f"{there}\n{text.strip()}\n")


def _write_privately(path: Path, text: str) -> None:
    path.touch(0o600)
    path.write_text(text, encoding="utf-8")
