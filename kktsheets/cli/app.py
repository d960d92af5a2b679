"""The command line."""

import io
import sys
from typing import Annotated

import typer

from generator.errors import InputError
from kktsheets.cli.commands import cases, online, tools, week
from kktsheets.cli.commands.help import Group
from kktsheets.cli.spelling import SPELLED_OUT
from kktsheets.system.process import tune_process

app = typer.Typer(
    help="Exercise sheets on SVM duality and the KKT conditions, with a grader that names the broken condition.",
    cls=Group,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for group in (week, cases, online, tools):
    app.add_typer(group.app)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"kktsheets {version('kktsheets')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")] = False,
) -> None:
    pass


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
