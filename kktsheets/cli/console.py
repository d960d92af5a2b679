"""Results go to standard output, progress and errors to standard error. Users' text is never markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table

from kktsheets.system.notices import Notice, Watcher

T = TypeVar("T")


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


class _Terminal(Watcher):
    def progress(self, items: Iterable[T], what: str, total: int | None) -> Iterator[T]:
        console = _console(stderr=True)
        yield from track(items, what, total=total, console=console, transient=True, disable=not console.is_terminal)

    def waiting(self, what: str) -> None:
        say(f"Waiting for {what} …", stderr=True)


WATCHER = _Terminal()
