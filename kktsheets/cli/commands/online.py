"""The commands of the portal."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from kktsheets.cli.commands.help import Command

app = typer.Typer()
command = partial(app.command, cls=Command, rich_help_panel="The portal")
CourseFolder = Annotated[Path, Argument(metavar="[COURSE]")]
Address = Annotated[str | None, Option(metavar="URL", help="Where the LMS does not have it in the usual place.")]


class Lms(StrEnum):
    moodle = "moodle"
    canvas = "canvas"
    ilias = "ilias"


@command()
def portal(
    course: CourseFolder = Path(),
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, Option(help="0.0.0.0 opens it to other machines.")] = "127.0.0.1",
) -> None:
    """Serve the course: students hand in and get their feedback, and tutors mark."""
    from kktsheets.cli.portal import portal

    portal(course, host, port)


@command()
def links(
    course: CourseFolder = Path(),
    revoke: Annotated[
        list[str] | None, Option(metavar="WHO", help="A student's id or a tutor's name. They get a new link.")
    ] = None,
    url: Annotated[str | None, Option(help="The portal's address, in place of `url` in course.yaml.")] = None,
) -> None:
    """Write a personal link for each student and tutor."""
    from kktsheets.cli.portal import links

    links(course, revoke or [], url)


@command()
def lti(
    course: CourseFolder = Path(),
    issuer: Annotated[str | None, Option(metavar="URL", help="The platform ID: as a rule the LMS's address.")] = None,
    client_id: Annotated[str | None, Option(metavar="ID")] = None,
    deployment_id: Annotated[str, Option(metavar="ID", help="By default, that of the first launch.")] = "",
    lms: Annotated[Lms, Option(case_sensitive=False)] = Lms.moodle,
    auth_url: Address = None,
    token_url: Address = None,
    keys_url: Address = None,
    remove: Annotated[bool, Option("--remove", help="Forget the LMS of that --issuer.")] = False,
) -> None:
    """Say what to enter in an LMS for LTI 1.3, and store what it gives."""
    from kktsheets.cli.portal import lti

    lti(course, lms.value, issuer, client_id, deployment_id, (auth_url, token_url, keys_url), remove)
