"""Typst source to PDF, PNG or HTML, with one compiler for each process."""

from functools import cache
from pathlib import Path
from typing import Literal

import typst

import templates
from generator.errors import InputError

Format = Literal["pdf", "png", "html"]


def typeset(source: str, root: Path | None = None, form: Format = "pdf") -> bytes:
    """The same source gives the same bytes. `root` is a course's templates folder, for logos and the like."""
    try:
        return _compiled(_without_positions(source), root, form)
    except InputError:
        return _compiled(source, root, form)  # once more, for a message that shows the faulty line


def _without_positions(source: str) -> str:
    """Typst remembers what it has laid out, but by its position in the source, which moves from student to student.

    All that comes from one string has one position. So what the sheets have in common is laid out only once.
    """
    literal = str(source).replace("\\", "\\\\").replace('"', '\\"')
    return f'#eval("{literal}", mode: "markup")'


def _compiled(source: str, root: Path | None, form: Format) -> bytes:
    try:
        # The built-in fonts lack Arabic and CJK, so names fall back on the system's.
        result = _compiler(root).compile(source.encode(), format=form, ppi=192.0, timestamp=0)
    except typst.TypstError as error:
        raise InputError(f"a template gives Typst source that does not compile:\n{error.diagnostic}") from None
    assert result is not None
    return result[0] if isinstance(result, list) else result


@cache
def _compiler(root: Path | None) -> typst.Compiler:
    # The root is all that a template can read: never the course folder with its secret.
    return typst.Compiler(root=root or templates.FOLDER)
