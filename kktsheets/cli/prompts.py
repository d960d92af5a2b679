"""What the tutors' dialogues have in common."""

from collections.abc import Iterable, Mapping

from kktsheets.cli import console
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.submission import Source


class Quit(Exception):
    """The tutor stops for now."""


def files(sheet: IssuedSheet, sources: Iterable[Source]) -> str:
    return ", ".join(f"{each} ({sheet.stored_path(each.stored) if each.stored else 'not stored'})" for each in sources)


def show(lines: Mapping[str, str | None]) -> None:
    for label, text in lines.items():
        if text:
            console.say(f"  {label + ':':<10}{text[:2000]}".replace("\n", " ⏎ "))
