"""Many ways of typing a thing become one. A rewrite only respells: words and structure are left to the reader."""

import re
from collections.abc import Sequence

from graders.reading.rewrites.characters import CHARACTERS, RAISED, flat
from graders.reading.rewrites.latex import LATEX, UMLAUT
from graders.reading.rewrites.pasted import CODE, MARKUP, STRUCK
from graders.reading.rewrites.rule import Rewrite
from graders.reading.rewrites.symbols import SYMBOLS

_ONLY_NUMBERS = re.compile(r"(?! *\[1\] )[-+\d ,;/()\[\]{}⊘√]*")


def respelled(text: str) -> str:
    text = STRUCK(text) if "~~" in text else text
    text = UMLAUT(text) if '\\"' in text else text
    if not text.isascii():
        text = flat(_applied(RAISED, text))
    text = text.translate(CHARACTERS)
    if "\\" in text or "{," in text:
        text = _applied(LATEX, text)
    if not _ONLY_NUMBERS.fullmatch(text):
        text = _applied((*MARKUP, *CODE, *SYMBOLS), text)
    return text.strip()


def _applied(rewrites: Sequence[Rewrite], text: str) -> str:
    for rewrite in rewrites:
        text = rewrite(text)
    return text
