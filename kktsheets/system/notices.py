"""How silent code keeps a person informed: notices that it returns, and a watcher of long work."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Notice:
    text: str
    is_warning: bool = False  # it calls for the instructor's attention


def warning(text: str) -> Notice:
    return Notice(text, is_warning=True)


class Watcher:
    """This one shows nothing."""

    def progress(self, items: Iterable[T], what: str, total: int | None) -> Iterator[T]:
        return iter(items)

    def waiting(self, what: str) -> None:
        pass


UNWATCHED = Watcher()


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def some(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
