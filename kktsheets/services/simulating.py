"""A made-up class, and its tutor."""

from pathlib import Path
from random import Random

from generator.errors import InputError
from graders.answer_file import SIMULATED
from graders.simulation import attempts
from kktsheets.course.folder import Sheet
from kktsheets.intake.own_files import is_in_course
from kktsheets.output.documents import whose
from kktsheets.services.deciding import Dossier, decide, open_work
from kktsheets.services.issuing import issue
from kktsheets.store.opening import open_issued, records_of
from kktsheets.store.view import View
from kktsheets.system.files import safe_name, write
from kktsheets.system.notices import UNWATCHED, Watcher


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
