"""Results go to standard output, progress and errors to standard error. Users' text is never markup."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from time import monotonic
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn, track
from rich.table import Table

from kktsheets.system.notices import Notice, Watcher

T = TypeVar("T")
_SILENCE = 5  # seconds between two lines of progress, where there is no terminal


def printable(text: str) -> str:
    """Without the control characters through which a file name could command the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)


def _console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def say(text: str = "", style: str | None = None, stderr: bool = False) -> None:
    _console(stderr).print(printable(text), style=style, soft_wrap=True)


def warn(text: str) -> None:
    """A result that calls for the instructor's attention."""
    say(text, "yellow")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    shown = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings:
        shown.add_column(heading, overflow="fold")
    for row in rows:
        shown.add_row(*(printable(str(cell)) for cell in row))
    _console().print(shown)


def tell(notices: Iterable[Notice]) -> None:
    for notice in notices:
        say(notice.text, "yellow" if notice.is_warning else None)


@contextmanager
def steps(what: str) -> Iterator[Callable[[], None]]:
    """For work of unknown length. It calls what this yields after each step."""
    console, began = _console(stderr=True), monotonic()
    columns = SpinnerColumn("line"), "{task.description}: step {task.completed}", TimeElapsedColumn()
    shown = Progress(*columns, console=console, transient=True)
    task, said = shown.add_task(what, total=None), began

    def step() -> None:
        nonlocal said
        shown.advance(task)
        if not console.is_interactive and (now := monotonic()) - said >= _SILENCE:
            said = now
            say(f"{what}: step {shown.tasks[task].completed}, {now - began:.0f} s", stderr=True)

    with shown if console.is_interactive else nullcontext():
        yield step


class _Terminal(Watcher):
    def progress(self, items: Iterable[T], what: str, total: int | None) -> Iterator[T]:
        console = _console(stderr=True)
        yield from track(items, what, total=total, console=console, transient=True, disable=not console.is_terminal)

    def waiting(self, what: str) -> None:
        say(f"Waiting for {what} …", stderr=True)


WATCHER = _Terminal()
