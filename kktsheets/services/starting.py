"""A new course, and a made-up class."""

import re
import shutil
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path
from random import Random

from generator.errors import InputError
from generator.render.writer import Writer
from graders.answer_file import SIMULATED
from graders.simulation import attempts
from kktsheets.course.folder import Course, Sheet
from kktsheets.intake.own_files import is_in_course
from kktsheets.output.documents import whose
from kktsheets.services.deciding import Dossier, decide, open_work
from kktsheets.services.issuing import issue
from kktsheets.services.safeguards import new_secret, with_new_secret
from kktsheets.store.opening import open_issued, records_of
from kktsheets.store.records import Records
from kktsheets.store.view import View
from kktsheets.system.files import decode, safe_name, write
from kktsheets.system.notices import UNWATCHED, Watcher
from templates import Language

_EXAMPLES = [
    f"sheets/{name}.yaml" for name in ("prelude1", "prelude2", *(f"week0{n}" for n in range(1, 7)), "exams/final")
]
_DATES = re.compile(r"(?im)^(opens|due|late) *:.*\n?([ \t]+\S.*\n?)*")
_DEMO_STUDENTS, _DEMO_MARK = 24, ".demo"


def start_course(folder: Path, language: Language) -> None:
    _check_free(folder)
    _scaffold(folder, language, (*_EXAMPLES, "roster.csv", ".gitignore", "course.yaml"))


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
        if (
            undated := _DATES.sub(lambda found: re.sub("(?m)^(?=.)", "# ", found[0]), text := decode(path.read_bytes()))
        ) != text:
            write(path, undated)
    return sheets


def start_demo(folder: Path, language: Language) -> None:
    if folder.is_dir() and any(folder.iterdir()) and not _is_still_demo(folder):
        raise InputError(f"{folder} is not empty: name a new folder for the demo")
    write(folder / _DEMO_MARK, "")
    _scaffold(folder, language, (*_EXAMPLES, "roster.csv", ".gitignore", "course.yaml"), _DEMO_STUDENTS)


def _is_still_demo(folder: Path) -> bool:
    if not (folder / _DEMO_MARK).exists():
        return False
    has_course = (folder / "course.yaml").exists()
    return not (has_course and any(each.journal.with_real_hand_ins() for each in Records.all(Course.around(folder))))


def _check_free(folder: Path) -> None:
    if (folder / "course.yaml").exists():
        raise InputError(f"{folder} is a course already")


def _scaffold(folder: Path, language: Language, names: Sequence[str], students: int = 5) -> None:
    values = {
        "students": students,
        "is_demo": students == _DEMO_STUDENTS,
        "due": f"{date.today() + timedelta(weeks=4)} 10:00",
    }
    for name in names:
        path, text = folder / name, Writer(language).page(f"scaffold.{name}", secret=new_secret(), **values)
        if not path.exists():
            (_write_privately if name == "course.yaml" else write)(path, text.strip() + "\n")
        elif name == ".gitignore" and text.strip() not in (there := decode(path.read_bytes())):
            write(path, f"{there}\n{text.strip()}\n")


def _write_privately(path: Path, text: str) -> None:
    path.touch(0o600)
    path.write_text(text, encoding="utf-8")


def simulate(sheet: Sheet, folder: Path, seed: int, watcher: Watcher = UNWATCHED) -> int:
    """Write a made-up answer file for each assignment, and return how many."""
    if is_in_course(sheet.course, folder.resolve() / "any", folder.resolve()):
        raise InputError(f"nothing under {folder} is taken for answers: choose another folder")
    with records_of(sheet).locked("issuing", watcher) as locked:
        issued, _ = issue(sheet, locked, watcher)
    first = {issued.issued.assignment_of(student): student for student in reversed(issued.issued.roster)}
    paths = {assignment: folder / f"{safe_name(student)}.txt" for assignment, student in first.items()}
    for path in paths.values():
        if path.exists() and not path.read_bytes().startswith(SIMULATED.encode()):
            raise InputError(f"{path} exists and was not simulated: choose another folder")
    for assignment, path in watcher.progress(paths.items(), "Simulating", len(paths)):
        rng, variant = Random(f"{seed} {assignment}"), issued.variant(assignment)
        error_rate = rng.uniform(0.05, 0.8)
        lines = [SIMULATED, *(f"{name}: {value}" for name, value in whose(variant).items())]
        for number, exercise in enumerate(variant.exercises, 1):
            tried = attempts(exercise, sheet.style.writer(), rng, error_rate)
            lines += [f"{number}.{name} = {each.text}" for name, each in tried.items()]
        write(path, "\n".join([*lines, ""]))
    return len(paths)


def simulate_tutor(sheet: Sheet, left: int) -> int:
    """Tick criteria at random for all written answers but a few, and return for how many."""
    issued, rng = open_issued(sheet).by("simulated tutor"), Random(0)
    work = open_work(View(issued), None).to_mark[left:]
    for key, assignment in work:
        dossier = Dossier.of(issued, assignment)
        decide(dossier, key, "", ticks=[each.name for each in dossier.case.rubric(key) if rng.random() < 0.75])
    return len(work)
