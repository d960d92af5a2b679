"""Commands that need no real class."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from generator.errors import InputError
from kktsheets.cli.commands.arguments import (
    AsJson,
    Coordinates,
    Cost,
    DataFile,
    Header,
    InLanguage,
    Kernel,
    Label,
    Language,
    SheetFile,
)
from kktsheets.cli.commands.help import Command

app = typer.Typer()
command = partial(app.command, cls=Command, rich_help_panel="Trying out, practising and solving")


@command()
def demo(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("kktsheets-demo"), language: InLanguage = Language.en
) -> None:
    """Run a whole week for a simulated class."""
    from kktsheets.cli.start import demo

    demo(folder, language.value)


@command()
def simulate(sheet: SheetFile, folder: Annotated[Path, Argument(metavar="DIR")], seed: int = 0) -> None:
    """Write the answer files of a made-up class."""
    from kktsheets.cli.start import simulate

    simulate(sheet, folder, seed)


@command()
def kinds() -> None:
    """List the exercise kinds, their parts and their options."""
    from kktsheets.cli.kinds import kinds

    kinds()


@command()
def serve(
    sheet: SheetFile,
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, Option(help="0.0.0.0 opens the page to other machines.")] = "127.0.0.1",
) -> None:
    """Start a practice page with fresh variants and instant diagnosis."""
    from kktsheets.cli import console
    from kktsheets.course.folder import Sheet
    from kktsheets.web.practice_server import serve

    serve(Sheet.open(sheet), host, port, lambda address: console.say(f"Practice page at {address} (Ctrl-C stops it)"))


@command(context_settings={"allow_extra_args": True})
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
    """Solve a table of points, or a convex program, exactly."""
    from kktsheets.cli import solve_program
    from kktsheets.cli.solve import solve
    from kktsheets.solver.columns import Choice
    from kktsheets.solver.programs import load_program

    if len(context.args) > (1 if pdf else 0) or not all(name.lower().endswith(".pdf") for name in context.args):
        raise InputError(
            f"unexpected argument {context.args[-1]}; only --pdf takes a further one, a name ending in .pdf"
        )
    target = Path(context.args[0]) if context.args else data.with_suffix(".pdf")
    if program := load_program(data):
        _refuse("points", C=cost, kernel=kernel, label=label, columns=columns, header=header)
        solve_program.solve(data, program, as_json, target if pdf else None, language.value)
    else:
        solve(data, Choice(label, columns, header), cost, kernel, as_json, target if pdf else None, language.value)


def _refuse(subject: str, **options: object) -> None:
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError(f"--{given[0]} is for {subject}, which this file does not hold")


@command()
def check(
    data: DataFile,
    b: Annotated[str | None, Option("--b")] = None,
    alpha: Annotated[str | None, Option(help="Such as '(1/4, 1/4, 0)'.")] = None,
    w: Annotated[str | None, Option("--w", help="Without it, w is taken from α.")] = None,
    x: Annotated[str | None, Option("--x", help="A program's point: '(3/2, 1/2)' or 'x = 3/2, y = 1/2'.")] = None,
    multipliers: Annotated[str | None, Option(help="A program's, in the order of its constraints.")] = None,
    lambdas: Annotated[str | None, Option("--lambda", help="Or those of its inequalities,")] = None,
    mu: Annotated[str | None, Option(help="and those of its equalities.")] = None,
    cost: Cost = None,
    kernel: Kernel = None,
    label: Label = None,
    columns: Coordinates = None,
    header: Header = None,
    as_json: AsJson = False,
) -> None:
    """Name the KKT conditions that a proposed solution breaks."""
    from kktsheets.cli import solve_program
    from kktsheets.cli.solve import check
    from kktsheets.solver.columns import Choice
    from kktsheets.solver.programs import load_program

    if program := load_program(data):
        _refuse("points", w=w, b=b, alpha=alpha, C=cost, kernel=kernel, label=label, columns=columns, header=header)
        solve_program.check(program, solve_program.Typed(x, multipliers, lambdas, mu), as_json)
        return
    _refuse("a program", x=x, multipliers=multipliers, mu=mu, **{"lambda": lambdas})
    if b is None or alpha is None:
        raise InputError(f"the option {'--b' if b is None else '--alpha'} is missing")
    check(data, Choice(label, columns, header), w, b, alpha, cost, kernel, as_json)
