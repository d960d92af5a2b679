"""A sheet as HTML, as LaTeX, and as a Moodle quiz."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from generator.errors import InputError
from generator.registry import KINDS
from kktsheets.course.folder import Sheet
from kktsheets.course.variant import Variant
from kktsheets.lms.quiz import drawn_variant, question_of, written_question
from kktsheets.lms.quiz_xml import QuizQuestion, quiz_xml
from kktsheets.lms.weights import SAMPLE
from kktsheets.output.exports import export_folder
from kktsheets.output.html import sheet_page
from kktsheets.output.latex import latex_files, require_pandoc
from kktsheets.services.drawing import seed
from kktsheets.services.issuing import issue
from kktsheets.services.proofreading import check_texts
from kktsheets.store.opening import open_issued, records_of
from kktsheets.store.view import View
from kktsheets.system.files import digest, safe_name, write
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, counted, warning
from kktsheets.system.workers import in_parallel


def _variants(sheet: Sheet, student: str | None, to: str, watcher: Watcher) -> tuple[dict[str, Variant], Path]:
    """By student. The sheet is issued first to those who do not have it yet."""
    with records_of(sheet).locked("issuing", watcher) as locked:
        issued, _ = issue(sheet, locked, watcher)
    students = [issued.directory.require(student)] if student else issued.issued.roster
    return {each: issued.variant(issued.issued.assignment_of(each)) for each in students}, export_folder(issued, to)


def export_html(sheet: Sheet, student: str | None, watcher: Watcher = UNWATCHED) -> tuple[Notice, ...]:
    variants, folder = _variants(sheet, student, "html", watcher)
    pages = watcher.progress(in_parallel(sheet_page, variants.values(), len(variants)), "Typesetting", len(variants))
    for each, page in zip(variants, pages, strict=True):
        write(folder / f"{safe_name(each)}.html", page)
    return (Notice(f"Wrote {counted(len(variants), 'sheet')} without solutions to {folder}"),)


def export_latex(sheet: Sheet, student: str | None, watcher: Watcher = UNWATCHED) -> tuple[Notice, ...]:
    require_pandoc()
    variants, folder = _variants(sheet, student, "latex", watcher)
    made = watcher.progress(
        in_parallel(latex_files, variants.values(), len(variants), weight=8), "Converting", len(variants)
    )
    for each, files in zip(variants, made, strict=True):
        for name, content in files.items():
            write(folder / safe_name(each) / name, content)
    return (
        Notice(f"Wrote LaTeX for {counted(len(variants), 'student')} to {folder}. It holds the solutions."),
        Notice(
            "Run pdflatex on sheet.tex or solutions.tex, "
            "or \\input exercise-1.tex, solution-1.tex, … into your own class."
        ),
    )


def export_quiz(sheet: Sheet, variants: int, watcher: Watcher = UNWATCHED) -> tuple[Notice, ...]:
    if _is_secret_exam(sheet):
        raise InputError(f"{sheet.name} is an exam, whose questions a quiz would give away before it is released")
    check_texts(sheet)
    exercises = [_questions(sheet, n, variants, watcher) for n in range(1, len(sheet.settings.exercises) + 1)]
    if not any(exercises):
        raise InputError(f"nothing of {sheet.name} can be posed in a quiz, or not before it is released")
    path = export_folder(sheet, "moodle-quiz") / f"{sheet.name}.xml"
    write(path, quiz_xml(sheet.name, sheet.style.title, exercises))
    done = Notice(
        f"Import {path} ({sum(map(len, exercises))} questions) under Question bank: Import, Moodle XML; "
        "then add a random question from each category."
    )
    return *_caveats(sheet, exercises), done


def _questions(sheet: Sheet, number: int, variants: int, watcher: Watcher) -> list[QuizQuestion]:
    request = sheet.settings.exercises[number - 1]
    if not KINDS[request.kind].is_sampled:
        question = written_question(sheet.style, request)
        return [] if question.choices and _is_running(sheet) else [question]
    own = [each for each in sheet.settings.exercises if each.has_own_data]
    seeds = [seed(sheet, number, request.as_issued, f"\0quiz {n}") for n in range(max(variants, SAMPLE))]
    try:
        draws = in_parallel(drawn_variant, [(sheet.style, request, own, each) for each in seeds], len(seeds), 0.2)
        drawn = list(watcher.progress(draws, f"Exercise {number}: variants", len(seeds)))
        sample = [keys for _, keys in drawn]
        distinct = {digest(stored): stored for stored, _ in drawn[:variants]}
        jobs = [(sheet.style, request, stored, sample) for stored in distinct.values()]
        made = watcher.progress(in_parallel(question_of, jobs, len(jobs)), f"Exercise {number}", len(jobs))
        return [question for question in made if question.fields]
    except InputError as error:
        raise InputError(f"{sheet.path}, exercise {number} ({request.kind}): {error}") from None


def _is_secret_exam(sheet: Sheet) -> bool:
    if not records_of(sheet).issued_path().exists():
        return bool(sheet.settings.minutes)
    return open_issued(sheet).issued.is_exam and _is_running(sheet)


def _is_running(sheet: Sheet) -> bool:
    """It has been issued, and its feedback is not out."""
    return records_of(sheet).issued_path().exists() and not View(open_issued(sheet)).releases


def _caveats(sheet: Sheet, exercises: Sequence[Sequence[QuizQuestion]]) -> Iterator[Notice]:
    for number, (request, questions) in enumerate(zip(sheet.settings.exercises, exercises, strict=True), 1):
        for part, why in {part: why for question in questions for part, why in question.left_out.items()}.items():
            yield warning(f"Exercise {number}: {part} is left out, since {why}.")
        if not questions:
            yield warning(
                f"Exercise {number} is left out: a quiz cannot mark it, or would show its answer before `release`."
            )
        elif request.has_own_data and KINDS[request.kind].is_sampled:
            yield Notice(f"Exercise {number} has sampled data in the quiz, whose solutions would give your own away.")
