"""Users' text in Typst source."""

import re

from markupsafe import Markup


def string(text: str) -> Markup:
    """A Typst string literal. Whatever `text` holds, it stays text."""
    return Markup('"' + re.sub(r'[\\"$\x00-\x1f\x7f-\x9f\ud800-\udfff]', _escaped, text) + '"')


def _escaped(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\u{{{code:x}}}" if found[0] in '\n\\"$' else " "
