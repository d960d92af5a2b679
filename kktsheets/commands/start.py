"""kktsheets init, simulate and demo"""

import secrets
from pathlib import Path
from random import Random

from generator.errors import InputError
from generator.render.writer import Writer
from kktsheets import console
from kktsheets.commands.build import build
from kktsheets.commands.grade import grade
from kktsheets.course.folder import Course, Sheet
from kktsheets.course.issuing import issue
from kktsheets.course.records import Totals
from kktsheets.files import safe_name, write
from kktsheets.output.assessment import feedback_path
from kktsheets.output.handouts import handout_paths
from kktsheets.simulation import attempts
from templates import Language

_FILES = ("roster.csv", "sheets/week01.yaml", "sheets/week02.yaml", "sheets/week03.yaml", "course.yaml")
_DEMO_SECRET, _DEMO_STUDENTS = "demo", 24
_SIMULATED = "# Simulated by kktsheets."


def init(folder: Path, language: Language) -> None:
    if (folder / "course.yaml").exists():
        raise InputError(f"{folder} is a course already")
    _scaffold(folder, language, secrets.token_hex(24), students=3)
    console.say(f"Made the course {folder}. Put your students into {folder / 'roster.csv'}, then run:")
    console.say(f"  kktsheets build {folder / 'sheets' / 'week01.yaml'}")


def _scaffold(folder: Path, language: Language, secret: str, students: int) -> None:
    for name in _FILES:
        if not (folder / name).exists():
            write(
                folder / name,
                Writer(language).page(f"scaffold.{name}", secret=secret, students=students).strip() + "\n",
            )


def simulate(path: Path, folder: Path, seed: int) -> None:
    count = _simulate(Sheet.open(path), folder, seed)
    console.say(f"Wrote {console.counted(count, 'made-up answer file')} to {folder}.")
    console.say("Grading records them as submissions, so do that in a copy of the course, not in the real one.")


def _simulate(sheet: Sheet, folder: Path, seed: int) -> int:
    with sheet.records.locked():
        issued = issue(sheet)
    writer, paths = sheet.style.writer(), {student: folder / f"{safe_name(student)}.txt" for student in issued.roster}
    for path in paths.values():
        if path.exists() and not path.read_bytes().startswith(_SIMULATED.encode()):
            raise InputError(f"{path} exists and was not simulated: choose another folder")
    for student, path in console.progress(paths.items(), "Simulating", len(paths)):
        rng = Random(f"{seed} {student}")
        error_rate = rng.uniform(0.05, 0.8)
        lines = [_SIMULATED, f"student: {student}", f"sheet: {sheet.name}"]
        for number, exercise in enumerate(issued.variant(student), 1):
            lines += [
                f"{number}.{name} = {each.text}" for name, each in attempts(exercise, writer, rng, error_rate).items()
            ]
        write(path, "\n".join([*lines, ""]))
    return len(paths)


def demo(folder: Path, language: Language) -> None:
    again = (folder / "course.yaml").exists() and Course.around(folder).settings.secret == _DEMO_SECRET
    if folder.is_dir() and any(folder.iterdir()) and not again:
        raise InputError(f"{folder} is not empty: name a new folder for the demo")
    _scaffold(folder, language, _DEMO_SECRET, _DEMO_STUDENTS)
    path, inbox = folder / "sheets" / "week01.yaml", folder / "inbox"
    console.say(f"$ kktsheets build {path}", "bold cyan")
    build(path)
    sheet = Sheet.open(path)
    console.say(f"\n$ kktsheets simulate {path} {inbox}", "bold cyan")
    console.say(f"{_simulate(sheet, inbox, 0)} made-up students hand in their answers.")
    console.say(f"\n$ kktsheets grade {path} {inbox}", "bold cyan")
    grade(path, [inbox])
    totals = sheet.records.load(Totals).students
    student = sorted(totals, key=lambda s: totals[s])[len(totals) // 5]  # one with something to learn
    handout, _, solution, _ = handout_paths(sheet, student)
    console.say("\nOpen these:", "bold")
    console.say(f"  A sheet:              {handout}")
    console.say(f"  Its worked solution:  {solution}")
    console.say(f"  Its feedback:         {feedback_path(sheet, student)}")
    console.say(f"  The class report:     {sheet.out / 'report.html'}")
