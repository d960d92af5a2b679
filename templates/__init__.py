"""Jinja templates and the German and English wording. They display; they compute nothing.

A line `%% name` starts a section, which is a template of its own. A line that begins with `en:` or
`de:` counts in that language only. What stands before the first section goes by the file's name.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from jinja2 import BaseLoader, Environment, TemplateNotFound

Language = Literal["en", "de"]
FOLDER = Path(__file__).parent


def files(overrides: Path | None) -> list[Path]:
    """The built-in templates, then a course's own, which therefore win."""
    return [path for folder in (FOLDER, overrides) if folder for path in sorted(folder.rglob("*.j2"))]


class Sections(BaseLoader):
    def __init__(self, language: Language, overrides: Path | None) -> None:
        kinds = {path.name for path in (FOLDER / "kinds").iterdir()}
        self._sources: dict[str, str] = {}
        for path in files(overrides):
            prefix = path.name.removesuffix(".typ.j2") + "/" if path.name in kinds else ""
            for name, source in _sections(path, language):
                self._sources[prefix + name] = source
                # A kind's mistakes are also looked up without an exercise, for the class report.
                if prefix and name.startswith("mistake."):
                    self._sources[name] = source

    def __contains__(self, name: str) -> bool:
        return name in self._sources

    def get_source(self, environment: Environment, template: str) -> tuple[str, None, Callable[[], bool]]:
        if template not in self._sources:
            raise TemplateNotFound(template)
        return self._sources[template], None, lambda: True


def _sections(path: Path, language: Language) -> Iterator[tuple[str, str]]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    text = re.sub(rf"(?m)^{language}: ?", "", re.sub(rf"(?m)^(?!{language})(?:en|de):.*\n?", "", text))
    head, *rest = re.split(r"(?m)^%% +(\S+) *\n", text)
    if head.strip():
        yield path.name, head
    yield from zip(rest[::2], rest[1::2], strict=True)
