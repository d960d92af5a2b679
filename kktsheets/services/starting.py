"""A new course, and a made-up class."""

import secrets
from pathlib import Path
from random import Random

from generator.errors import InputError
from generator.render.writer import Writer
from graders.simulation import attempts
from kktsheets.course.folder import Course, Sheet
from kktsheets.services.issuing import issue
from kktsheets.store.records import Records
from kktsheets.system.files import safe_name, write
from kktsheets.system.notices import UNWATCHED, Watcher
from templates import Language

_FILES = ("roster.csv", "sheets/week01.yaml", "sheets/week02.yaml", "sheets/week03.yaml", "course.yaml")
_DEMO_SECRET, _DEMO_STUDENTS = "demo", 24
_SIMULATED = "# Simulated by kktsheets."


def start_course(folder: Path, language: Language) -> None:
    if (folder / "course.yaml").exists():
        raise InputError(f"{folder} is a course already")
    _scaffold(folder, language, secrets.token_hex(24), students=3)


def start_demo(folder: Path, language: Language) -> None:
    again = (folder / "course.yaml").exists() and Course.around(folder).settings.secret == _DEMO_SECRET
    if folder.is_dir() and any(folder.iterdir()) and not again:
        raise InputError(f"{folder} is not empty: name a new folder for the demo")
    _scaffold(folder, language, _DEMO_SECRET, _DEMO_STUDENTS)


def _scaffold(folder: Path, language: Language, secret: str, students: int) -> None:
    for name in _FILES:
        if not (folder / name).exists():
            write(
                folder / name,
                Writer(language).page(f"scaffold.{name}", secret=secret, students=students).strip() + "\n",
            )


def simulate(sheet: Sheet, folder: Path, seed: int, watcher: Watcher = UNWATCHED) -> int:
    """Write each student's made-up answer file, and return how many."""
    with Records.of(sheet).locked(watcher) as records:
        issued = issue(sheet, records, watcher)
    writer, paths = sheet.style.writer(), {student: folder / f"{safe_name(student)}.txt" for student in issued.roster}
    for path in paths.values():
        if path.exists() and not path.read_bytes().startswith(_SIMULATED.encode()):
            raise InputError(f"{path} exists and was not simulated: choose another folder")
    for student, path in watcher.progress(paths.items(), "Simulating", len(paths)):
        rng = Random(f"{seed} {student}")
        error_rate = rng.uniform(0.05, 0.8)
        lines = [_SIMULATED, f"student: {student}", f"sheet: {sheet.name}"]
        for number, exercise in enumerate(issued.variant(student), 1):
            lines += [
                f"{number}.{name} = {each.text}" for name, each in attempts(exercise, writer, rng, error_rate).items()
            ]
        write(path, "\n".join([*lines, ""]))
    return len(paths)
