"""Typst source to PDF, PNG or HTML, with one compiler for each process."""

from functools import cache
from pathlib import Path
from typing import Literal

import typst

import templates
from generator.errors import InputError


@cache
def _compiler(root: Path | None) -> typst.Compiler:
    # The root is all that a template can read: never the course folder with its secret.
    return typst.Compiler(root=root or templates.FOLDER)


def typeset(source: str, root: Path | None = None, form: Literal["pdf", "png", "html"] = "pdf") -> bytes:
    """The same source gives the same bytes. `root` is a course's templates folder, for logos and the like."""
    try:
        # The built-in fonts lack Arabic and CJK, so names fall back on the system's.
        result = _compiler(root).compile(source.encode(), format=form, ppi=192.0, timestamp=0, pdf_tags=False)
    except typst.TypstError as error:
        raise InputError(f"a template gives Typst source that does not compile:\n{error.diagnostic}") from None
    assert result is not None
    return result[0] if isinstance(result, list) else result
