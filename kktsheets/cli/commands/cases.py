"""Commands for single students and events."""

from functools import partial
from typing import Annotated

import typer
from typer import Argument, Option

from kktsheets.cli.commands.arguments import SheetFile, Who
from kktsheets.cli.commands.help import Command

app = typer.Typer()
command = partial(app.command, cls=Command, rich_help_panel="Single cases")


@command(context_settings={"ignore_unknown_options": True})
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


@command()
def accept(
    sheet: SheetFile,
    number: Annotated[int, Argument(metavar="N", help="Its number in the log.")],
    student: Annotated[str | None, Option(metavar="ID", help="It is this student's.")] = None,
    issue: Annotated[int | None, Option(min=1, metavar="N", help="It answers this issue.")] = None,
    sheet_of: Annotated[
        str | None, Option(metavar="ID", help="It answers this other student's sheet, or this version.")
    ] = None,
    share: Annotated[
        str | None, Option(help="Of its marks, such as 1/2. By default all, unless you only say whose it is.")
    ] = None,
) -> None:
    """Let a hand-in count that waits for a tutor."""
    from kktsheets.cli.review import accept

    accept(sheet, number, student, issue, sheet_of, share)


@command()
def extend(
    sheet: SheetFile, student: Who, date: Annotated[list[str], Argument(help="Such as 2027-01-20 10:00.")]
) -> None:
    """Give a student or team more time."""
    from kktsheets.cli.arrange import extend

    extend(sheet, student, " ".join(date))


@command()
def excuse(
    sheet: SheetFile, student: Who, reason: Annotated[str, Option(help="For the log and the gradebook.")]
) -> None:
    """Leave the sheet out of a student's or team's total."""
    from kktsheets.cli.arrange import excuse

    excuse(sheet, student, reason)


@command()
def move(
    sheet: SheetFile,
    student: str,
    team: Annotated[str | None, Argument(metavar="[TEAM]", help="Its name, or a member's id.")] = None,
    alone: Annotated[bool, Option("--alone", help="They get a sheet of their own.")] = False,
) -> None:
    """Move one student to another team, for this sheet."""
    from kktsheets.cli.arrange import move

    move(sheet, student, team, alone)


@command()
def log(
    sheet: SheetFile,
    student: Annotated[str | None, Option(metavar="ID", help="Only theirs, with each change of their marks.")] = None,
) -> None:
    """List the sheet's events: who did what, and when."""
    from kktsheets.cli.review import log

    log(sheet, student)


@command()
def undo(
    sheet: SheetFile, number: Annotated[int | None, Argument(metavar="[N]", help="By default, the last.")] = None
) -> None:
    """Withdraw an event of the log, and regrade."""
    from kktsheets.cli.review import undo

    undo(sheet, number)
