"""kktsheets extend, excuse and move"""

from pathlib import Path

from generator.errors import InputError
from kktsheets.cli import console
from kktsheets.cli.grade import bring_up_to_date
from kktsheets.course.folder import Sheet
from kktsheets.services import arranging
from kktsheets.store.opening import open_issued


def extend(path: Path, who: str, until: str) -> None:
    console.tell(arranging.extend(sheet := open_issued(Sheet.open(path)), who, until))
    bring_up_to_date(sheet)


def excuse(path: Path, who: str, reason: str) -> None:
    console.tell(arranging.excuse(sheet := open_issued(Sheet.open(path)), who, reason))
    bring_up_to_date(sheet)


def move(path: Path, who: str, team: str | None, alone: bool) -> None:
    if bool(team) == alone:
        raise InputError("name the team to move to, or give --alone")
    console.tell(arranging.move(open_issued(Sheet.open(path)), who, team, console.WATCHER))
    bring_up_to_date(open_issued(Sheet.open(path)))
