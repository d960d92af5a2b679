"""The commands of an ordinary week."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from kktsheets.cli.commands.arguments import ExportTarget, InLanguage, Language, SheetFile
from kktsheets.cli.commands.help import Command

app = typer.Typer()
first = partial(app.command, cls=Command, rich_help_panel="Start here")
command = partial(app.command, cls=Command, rich_help_panel="Then")


@first()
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


@first()
def build(
    sheet: SheetFile,
    reissue: Annotated[
        bool, Option("--reissue", help="Issue changed exercises anew; the earlier record is kept.")
    ] = False,
    anyway: Annotated[bool, Option("--anyway", help="Go on, though the roster or the name looks like a slip.")] = False,
    new_teams: Annotated[bool, Option("--new-teams", help="Take the teams from today's roster.")] = False,
    new_ids: Annotated[bool, Option("--new-ids", help="Take corrected ids from the roster, on all sheets.")] = False,
    preview: Annotated[bool, Option("--preview", help="Make a few samples with solutions, and issue nothing.")] = False,
) -> None:
    """Make each student's sheet, answer file, worked solution and key."""
    from kktsheets.system.workers import head_start

    head_start("kktsheets.output.documents")
    from kktsheets.cli import build
    from kktsheets.services.issuing import Leave

    if preview:
        build.preview(sheet)
    else:
        build.build(sheet, Leave(reissue, anyway, new_teams), new_ids)


@first()
def grade(
    sheet: SheetFile,
    paths: Annotated[list[Path] | None, Argument(metavar="[PATH...]", help="Files, folders, zips, tables.")] = None,
    student: Annotated[
        str | None, Option(metavar="ID", help="The files are this student's, whatever id they give.")
    ] = None,
    issue: Annotated[int | None, Option(min=1, metavar="N", help="Files that do not say answer this issue.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would happen, and record nothing.")] = False,
    received: Annotated[str | None, Option(metavar="TIME", help="When the files came, if no LMS says so.")] = None,
    anyway: Annotated[bool, Option("--anyway", help="Go on, though the roster looks like a slip.")] = False,
) -> None:
    """Take in submissions and mark them. With no path, regrade the records."""
    from kktsheets.cli.grade import grade
    from kktsheets.services.receiving import Told

    grade(sheet, paths or [], Told(student, issue, received), dry_run, anyway)


@command()
def review(
    sheet: SheetFile,
    group: Annotated[str | None, Option(help="Only this tutorial group.")] = None,
    exercise: Annotated[int | None, Option(min=1, metavar="N", help="Only this exercise.")] = None,
    web: Annotated[bool, Option("--web", help="In the browser, on this machine.")] = False,
    port: Annotated[int, Option(min=0, max=65535, help="For --web; 0 picks a free one.")] = 0,
) -> None:
    """Decide what is in doubt, and mark written answers."""
    if web:
        from kktsheets.cli.portal import desk

        desk(sheet, group, port)
    else:
        from kktsheets.cli.review import review

        review(sheet, group, exercise)


@command()
def release(sheet: SheetFile) -> None:
    """Say that the feedback is out. A later hand-in then waits for a tutor."""
    from kktsheets.cli.grade import release

    release(sheet)


@command()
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


@command()
def exam(
    sheet: SheetFile,
    versions: Annotated[int | None, Option(min=1, max=26, metavar="N", help="By default as before, or 2.")] = None,
    copies: Annotated[int | None, Option(min=1, max=3000, metavar="N", help="Numbered, in print.pdf.")] = None,
    redraw: Annotated[list[str] | None, Option(metavar="LETTER", help="Give this version new numbers.")] = None,
) -> None:
    """Make a paper exam in versions, with marking schemes. It needs no roster."""
    from kktsheets.cli.exam import exam

    exam(sheet, versions, copies, redraw or [])


@command()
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
