"""The command line. Each command imports its work only when it runs, so that --help is quick."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from generator.errors import InputError
from kktsheets.cli.spelling import SPELLED_OUT
from kktsheets.system.process import tune_process

app = typer.Typer(
    help="Exercise sheets on SVM duality and the KKT conditions, with a grader that names the broken condition.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


class Language(StrEnum):
    en = "en"
    de = "de"


class ExportTarget(StrEnum):
    moodle = "moodle"
    canvas = "canvas"
    ilias = "ilias"
    moodle_quiz = "moodle-quiz"
    latex = "latex"
    html = "html"


SheetFile = Annotated[Path, Argument(metavar="SHEET.yaml", help="The sheet's file, in a course folder.")]
DataFile = Annotated[Path, Argument(metavar="DATA", help="Points and labels: CSV, text, LIBSVM, xlsx, ods or YAML.")]
InLanguage = Annotated[Language, Option(case_sensitive=False, help="The language of the documents.")]
Cost = Annotated[str | None, Option("--C", metavar="NUMBER", help="Solve the soft-margin problem with this C.")]
Kernel = Annotated[
    str | None, Option(metavar="poly:DEGREE,COEF0,GAMMA", help="A polynomial kernel; `poly` is poly:2,1,1.")
]
Who = Annotated[str, Argument(metavar="STUDENT", help="A student's id, or a team's name.")]
Label = Annotated[str | None, Option(metavar="COLUMN", help="The label's column: its heading, or its number from 1.")]
Coordinates = Annotated[
    str | None, Option("--columns", metavar="COLUMNS", help="The coordinates' columns, such as x1,x2 or 2-5.")
]
Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether a first row of numbers, such as 0,1,2, is the headings.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


@app.command()
def demo(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("kktsheets-demo"), language: InLanguage = Language.en
) -> None:
    """Run a whole week for a simulated class."""
    from kktsheets.cli.start import demo

    demo(folder, language.value)


@app.command()
def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    language: InLanguage = Language.en,
    last_year: Annotated[
        Path | None, Option("--from", metavar="OLD", help="Take over this course's sheets, templates and settings.")
    ] = None,
) -> None:
    """Make a course folder that builds as it is."""
    from kktsheets.cli.start import init

    init(folder, language.value, last_year)


@app.command()
def build(
    sheet: SheetFile,
    reissue: Annotated[
        bool, Option("--reissue", help="Issue changed exercises anew; the earlier record is kept.")
    ] = False,
    anyway: Annotated[bool, Option("--anyway", help="Go on, though the roster or the name looks like a slip.")] = False,
    new_teams: Annotated[bool, Option("--new-teams", help="Take the teams from today's roster.")] = False,
    preview: Annotated[bool, Option("--preview", help="Make a few samples with solutions, and issue nothing.")] = False,
) -> None:
    """Make each student's sheet, answer file, worked solution and key."""
    from kktsheets.cli import build
    from kktsheets.services.issuing import Leave

    if preview:
        build.preview(sheet)
    else:
        build.build(sheet, Leave(reissue, anyway, new_teams))


@app.command()
def grade(
    sheet: SheetFile,
    paths: Annotated[list[Path] | None, Argument(metavar="[PATH...]", help="Files, folders, zips, tables.")] = None,
    student: Annotated[
        str | None, Option(metavar="ID", help="The files are this student's, whatever id they give.")
    ] = None,
    issue: Annotated[int | None, Option(min=1, metavar="N", help="Files that do not say answer this issue.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would happen, and record nothing.")] = False,
    received: Annotated[str | None, Option(metavar="TIME", help="When the files came, if no LMS says so.")] = None,
) -> None:
    """Take in submissions and mark them. With no path, regrade the records."""
    from kktsheets.cli.grade import grade
    from kktsheets.services.receiving import Told

    grade(sheet, paths or [], Told(student, issue, received), dry_run)


@app.command()
def release(sheet: SheetFile) -> None:
    """Say that the feedback is out. A later hand-in then waits for a tutor."""
    from kktsheets.cli.grade import release

    release(sheet)


@app.command()
def extend(
    sheet: SheetFile, student: Who, date: Annotated[list[str], Argument(help="Such as 2027-01-20 10:00.")]
) -> None:
    """Give a student or team more time."""
    from kktsheets.cli.arrange import extend

    extend(sheet, student, " ".join(date))


@app.command()
def excuse(
    sheet: SheetFile, student: Who, reason: Annotated[str, Option(help="For the log and the gradebook.")]
) -> None:
    """Leave the sheet out of a student's or team's total."""
    from kktsheets.cli.arrange import excuse

    excuse(sheet, student, reason)


@app.command()
def move(
    sheet: SheetFile,
    student: str,
    team: Annotated[str | None, Argument(metavar="[TEAM]", help="Its name, or a member's id.")] = None,
    alone: Annotated[bool, Option("--alone", help="They get a sheet of their own.")] = False,
) -> None:
    """Move one student to another team, for this sheet."""
    from kktsheets.cli.arrange import move

    move(sheet, student, team, alone)


@app.command()
def log(
    sheet: SheetFile,
    student: Annotated[str | None, Option(metavar="ID", help="Only theirs, with each change of their marks.")] = None,
) -> None:
    """List the sheet's events: who did what, and when."""
    from kktsheets.cli.review import log

    log(sheet, student)


@app.command()
def undo(
    sheet: SheetFile, number: Annotated[int | None, Argument(metavar="[N]", help="By default, the last.")] = None
) -> None:
    """Withdraw an event of the log, and regrade."""
    from kktsheets.cli.review import undo

    undo(sheet, number)


@app.command()
def accept(
    sheet: SheetFile,
    number: Annotated[int, Argument(metavar="N", help="Its number in the log.")],
    student: Annotated[str | None, Option(metavar="ID", help="It is this student's.")] = None,
    issue: Annotated[int | None, Option(min=1, metavar="N", help="It answers this issue.")] = None,
    sheet_of: Annotated[str | None, Option(metavar="ID", help="It answers this other student's sheet.")] = None,
    share: Annotated[str | None, Option(help="Of its marks, such as 1/2. By default, all.")] = None,
) -> None:
    """Let a hand-in count that waits for a tutor."""
    from kktsheets.cli.review import accept

    accept(sheet, number, student, issue, sheet_of, share)


@app.command()
def review(
    sheet: SheetFile,
    group: Annotated[str | None, Option(help="Only this tutorial group.")] = None,
    exercise: Annotated[int | None, Option(min=1, metavar="N", help="Only this exercise.")] = None,
) -> None:
    """Decide what is in doubt, and mark written answers."""
    from kktsheets.cli.review import review

    review(sheet, group, exercise)


@app.command(context_settings={"ignore_unknown_options": True})
def override(
    sheet: SheetFile,
    student: str,
    part: Annotated[str, Argument(help="Such as 1.alpha.")],
    marks: str,
    reason: Annotated[str, Option(help="The student sees this in the feedback.")],
) -> None:
    """Set the marks of one part."""
    from kktsheets.cli.review import override

    override(sheet, student, part, marks, reason)


@app.command()
def export(
    sheet: SheetFile,
    to: Annotated[ExportTarget, Option(case_sensitive=False)],
    lms_file: Annotated[
        Path | None, Option(help="Moodle's grading worksheet, Canvas's gradebook or ILIAS's multi-feedback zip.")
    ] = None,
    sheets: Annotated[bool, Option("--sheets", help="Pack the personal sheets, not marks and feedback.")] = False,
    solutions: Annotated[
        bool, Option("--solutions", help="Pack each student's worked solution, once released.")
    ] = False,
    variants: Annotated[int, Option(min=1, max=1000, help="For moodle-quiz: variants of each exercise.")] = 20,
    student: Annotated[str | None, Option(metavar="ID", help="For latex and html: only this student.")] = None,
) -> None:
    """Write files for an LMS, a Moodle quiz, LaTeX or HTML."""
    from kktsheets.cli.export import export

    export(sheet, to.value, lms_file, sheets, solutions, variants, student)


@app.command()
def gradebook(
    course: Annotated[Path, Argument(metavar="[COURSE]")] = Path(),
    threshold: Annotated[str | None, Option(help="For admission: a share such as 50%, or a number of marks.")] = None,
    add: Annotated[
        list[Path] | None,
        Option(metavar="TABLE", help="Other sheets' marks: an id column, a column a sheet, a row `max`."),
    ] = None,
    student: Annotated[str | None, Option(metavar="ID", help="Explain this student's row.")] = None,
) -> None:
    """Total the term for each student, as CSV and xlsx."""
    from kktsheets.cli.gradebook import gradebook

    gradebook(course, threshold, add or [], student)


@app.command()
def simulate(sheet: SheetFile, folder: Annotated[Path, Argument(metavar="DIR")], seed: int = 0) -> None:
    """Write the answer files of a made-up class."""
    from kktsheets.cli.start import simulate

    simulate(sheet, folder, seed)


@app.command()
def serve(
    sheet: SheetFile,
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, Option(help="0.0.0.0 opens the page to other machines.")] = "127.0.0.1",
) -> None:
    """Start a practice page with fresh variants and instant diagnosis."""
    from kktsheets.cli import console
    from kktsheets.course.folder import Sheet
    from kktsheets.web.server import serve

    serve(Sheet.open(sheet), host, port, lambda address: console.say(f"Practice page at {address} (Ctrl-C stops it)"))


@app.command()
def kinds() -> None:
    """List the exercise kinds, their parts and their options."""
    from kktsheets.cli.kinds import kinds

    kinds()


@app.command(context_settings={"allow_extra_args": True})
def solve(
    context: typer.Context,
    data: DataFile,
    cost: Cost = None,
    kernel: Kernel = None,
    label: Label = None,
    columns: Coordinates = None,
    header: Header = None,
    as_json: AsJson = False,
    pdf: Annotated[
        bool, Option("--pdf", help="Write a worked solution: to the file named next, or beside DATA.")
    ] = False,
    language: InLanguage = Language.en,
) -> None:
    """Solve a table of points exactly."""
    from kktsheets.cli.solve import solve
    from kktsheets.solver.columns import Choice

    if len(context.args) > pdf or not all(name.lower().endswith(".pdf") for name in context.args):
        raise InputError(
            f"unexpected argument {context.args[-1]}; only --pdf takes a further one, a name ending in .pdf"
        )
    target = Path(context.args[0]) if context.args else data.with_suffix(".pdf")
    solve(data, Choice(label, columns, header), cost, kernel, as_json, target if pdf else None, language.value)


@app.command()
def check(
    data: DataFile,
    b: Annotated[str, Option("--b")],
    alpha: Annotated[str, Option(help="Such as '(1/4, 1/4, 0)'.")],
    w: Annotated[str | None, Option("--w", help="Without it, w is taken from α.")] = None,
    cost: Cost = None,
    kernel: Kernel = None,
    label: Label = None,
    columns: Coordinates = None,
    header: Header = None,
    as_json: AsJson = False,
) -> None:
    """Name the KKT conditions that a proposed solution breaks."""
    from kktsheets.cli.solve import check
    from kktsheets.solver.columns import Choice

    check(data, Choice(label, columns, header), w, b, alpha, cost, kernel, as_json)


def main() -> None:
    tune_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=SPELLED_OUT)
    try:
        app(prog_name="kktsheets")
    except (InputError, OSError) as error:
        from kktsheets.cli import console

        console.say(f"Error: {error}", "red", stderr=True)
        sys.exit(2)
