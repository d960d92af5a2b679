"""Variants that are issued to nobody: a preview for the instructor, and one for the tutorial."""

import shutil
from collections.abc import Callable
from pathlib import Path

from generator.errors import InputError
from generator.exercise import AnyExercise
from generator.options import Request
from generator.render.typeset import typeset
from generator.variants import make_exercise, open_exercise, to_json
from kktsheets.course.folder import Sheet
from kktsheets.course.student import Student
from kktsheets.course.variant import Item, Task, Variant
from kktsheets.output.documents import NO_HAND_IN, sheet_source, solution_source
from kktsheets.output.stamps import Stamps, look
from kktsheets.services.drawing import seed
from kktsheets.services.proofreading import check_texts
from kktsheets.system.files import digest, write

PREVIEWS = 3


def preview(sheet: Sheet) -> Path:
    """With the instructor's own data, as the students will have it."""
    check_texts(sheet)
    folder = sheet.course.private_folder("out") / sheet.name / "preview"
    notation = sheet.style.notation
    variants = [
        _sample(sheet, n, lambda request, drawn_by: make_exercise(request, notation, drawn_by, "open"))
        for n in range(1, PREVIEWS + 1)
    ]
    shutil.rmtree(folder, ignore_errors=True)
    for n, variant in enumerate(variants, 1):
        _write(variant, folder / f"sample-{n}.pdf", solution_source(variant))
    return folder


def make_tutorial_sample(sheet: Sheet) -> None:
    """Its solution may be shown while the sheet is running, so it solves nothing that the students have."""
    path, stamps, requests = sheet.out / "staff" / "sample.pdf", Stamps(sheet.out, "sample"), sheet.settings.exercises
    wanted = {"sample": digest(look(sheet.style), [request.as_set for request in requests])}
    if stamps.stale(wanted, lambda _: path.exists() and _solution_of(path).exists()):
        variant = _sample(
            sheet, 0, lambda each, drawn_by: open_exercise(each, sheet.style.notation, drawn_by, requests)
        )
        _write(variant, path, solution_source(variant, is_public=True))
        stamps.save(wanted)


def _sample(sheet: Sheet, n: int, draw: Callable[[Request, bytes], AnyExercise]) -> Variant:
    style, tasks = sheet.style, []
    for number, request in enumerate(sheet.settings.exercises, 1):
        try:
            exercise = draw(request, seed(sheet, number, request.as_issued, f"\0sample {n}"))
        except InputError as error:
            raise InputError(f"{sheet.path}, exercise {number} ({request.kind}): {error}") from None
        tasks.append(Task(Item("", request, exercise.marks), to_json(exercise), style.notation))
    return Variant(style, Student("", f"{style.writer().words('word.sample')} {n or ''}".strip()), tasks)


def _solution_of(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-solution")


def _write(variant: Variant, path: Path, solution: str) -> None:
    write(path, typeset(NO_HAND_IN + sheet_source(variant), variant.style.overrides))
    write(_solution_of(path), typeset(solution, variant.style.overrides))
