"""The built-in sections, and how a file is cut into sections."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from templates import FOLDER, Language


class Scope(NamedTuple):
    family: str = ""
    kind: str = ""

    @property
    def outward(self) -> list["Scope"]:
        """Where a section is looked for, in turn."""
        return list(dict.fromkeys((self, Scope(self.family), Scope())))


Key = tuple[Scope, str]


@cache
def built_in_files() -> Mapping[Path, Scope]:
    def scope(path: Path) -> Scope:
        match path.relative_to(FOLDER).parts:
            case "families", family, "kinds", name:
                return Scope(family, name.removesuffix(".typ.j2"))
            case "families", family, _:
                return Scope(family)
        return Scope()

    return {path: scope(path) for path in sorted(FOLDER.rglob("*.j2"))}


@cache
def built_in() -> Mapping[Key, str]:
    return {(scope, name): text for path, scope in built_in_files().items() for name, text in sections_of(path)}


def sections_of(path: Path) -> Iterator[tuple[str, str]]:
    text = re.sub(
        r"(?m)^(EN|En|DE|De):", lambda found: found[0].lower(), dedent(path.read_text("utf-8-sig", "replace"))
    )
    head, *rest = re.split(r"(?m)^[ \t]*%% *(\S+) *$\n?", text)
    if re.sub(r"(?s)\{#.*?#\}", "", head).strip():
        yield path.name, head
    yield from zip(rest[::2], rest[1::2], strict=True)


def languages_of(text: str) -> set[str]:
    return set(re.findall(r"(?m)^(en|de):", text))


def in_language(text: str, language: Language) -> str:
    return re.sub(rf"(?m)^{language}: ?", "", re.sub(rf"(?m)^(?!{language})(?:en|de):.*\n?", "", text))
