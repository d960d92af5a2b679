"""Which outputs are up to date, so that one more student or one late file costs only its own work."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path

import generator
import graders
import templates
from kktsheets.course.style import Style
from kktsheets.system.files import digest, write


@cache
def _program() -> str:
    folders = [Path(str(package.__file__)).parent for package in (generator, graders, templates)]
    folders.append(Path(__file__).parents[1])
    return _contents(
        path for folder in folders for path in sorted(folder.rglob("*")) if path.suffix in (".py", ".j2", ".lark")
    )


def _contents(paths: Iterable[Path]) -> str:
    return digest([digest(path.read_bytes()) for path in paths if path.is_file()])


def look(style: Style) -> str:
    """Changes whenever anything but a student's own data could change their documents."""
    own = sorted(style.overrides.rglob("*")) if style.overrides else []
    return digest(_program(), _contents(own), [path.name for path in own], vars(style) | {"overrides": None})


class Stamps:
    def __init__(self, out: Path, name: str) -> None:
        self._path = out / f".{name}.json"
        try:
            self._made: dict[str, str] = json.loads(self._path.read_bytes())
        except (OSError, ValueError):
            self._made = {}

    def stale(self, wanted: Mapping[str, str], exists: Callable[[str], bool]) -> list[str]:
        """What has to be made. Its stamps are dropped first, so a killed run leaves none that lies."""
        due = [name for name, stamp in wanted.items() if self._made.get(name) != stamp or not exists(name)]
        if due:
            self.save({name: wanted[name] for name in wanted.keys() - set(due)})
        return due

    def save(self, made: Mapping[str, str]) -> None:
        write(self._path, json.dumps(made, sort_keys=True))
