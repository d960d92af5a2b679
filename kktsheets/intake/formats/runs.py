"""What the formats have in common: runs of text that are set in some way, lists and tables."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, TypeAlias

from graders.continuation import UNREAD
from kktsheets.system.mathml import UnknownMathml, latex_of
from kktsheets.system.xml import Element

# What Adobe's font Symbol shows for each code.
_SYMBOL = str.maketrans(
    "abcdefghiklmnpqrstuwxyzDFGLPQSW-*@^\xa3\xb3\xb9\xbb\xd6\xd7\xb4\xb8\xb1\xe5\xae\xde\xe1\xf1\xc6\xa5\xb6\xb7\xce\xa2\xa4",
    "αβχδεφγηικλμνπθρστυωξψζΔΦΓΛΠΘΣΩ−∗≅⊥≤≥≠≈√⋅×÷±∑→⇒⟨⟩∅∞∂•∈′⁄",
)
_SAME_IN_SYMBOL = re.compile(r"[\d\s!#%&()+,./:;<=>?\[\]_{|}]")
_PICTURE_FONT = re.compile(r"(?i)dings|dingbat|mt extra|marlett|bookshelf|euclid|specialty")
_WHITE = re.compile(r"(?i)white|transparent|#?(f\w){3}|#fff|rgba?\((\s*2[45]\d[, ]*){3}.*|rgba\(.*,\s*0\)")
_PRIVATE = re.compile("[\ue000-\uf8ff\ufffc\ufffd]")


@dataclass(frozen=True)
class Look:
    shift: int = 0  # 1 if raised, -1 if lowered
    is_struck: bool = False
    is_hidden: bool = False
    is_unknown: bool = False  # something is done to it that may change its meaning
    font: str = ""


class Run(NamedTuple):
    text: str
    look: Look = Look()


Runs: TypeAlias = Iterable[Run]
BREAK, SPACE, UNKNOWN = Run("\n"), Run(" "), Run(UNREAD)


def is_hard_to_see(key: str, value: str) -> bool:
    """White or tiny. The key and the value are as in CSS."""
    if key == "font-size" and (size := re.fullmatch(r"(\d*\.?\d+)(pt|px|%|em|)", value)):
        return float(size[1]) < {"%": 30, "em": 0.3}.get(size[2], 4)
    return key == "color" and bool(_WHITE.fullmatch(value))


def joined(runs: Runs) -> str:
    seen = (run for run in runs if run.text and not (run.look.is_struck or run.look.is_hidden))
    return "".join(
        _shifted("".join(map(_shown, group)), shift) for shift, group in groupby(seen, lambda run: run.look.shift)
    )


def _shown(run: Run) -> str:
    text, font = run.text, run.look.font.strip("\"' ").casefold()
    if font == "symbol":
        text = "".join(_in_symbol(chr(ord(c) - 0xF000) if "\uf020" <= c <= "\uf0ff" else c) for c in text)
    elif _PICTURE_FONT.search(font) and text.strip():
        return UNREAD
    return _PRIVATE.sub(UNREAD, text) + (UNREAD if run.look.is_unknown and text.strip() else "")


def _in_symbol(character: str) -> str:
    if character > "\xff" or _SAME_IN_SYMBOL.match(character):
        return character
    return character.translate(_SYMBOL) if ord(character) in _SYMBOL else UNREAD


def _shifted(text: str, shift: int) -> str:
    """A word processor raises the end of `2nd` by itself."""
    core = text.strip()
    if not shift or core in ("", "st", "nd", "rd", "th"):
        return text
    if "=" in core and len(core) > 4:  # a whole answer stands high or low, and no base is beside it
        return text if re.match(r"\d+\.[^\W\d]", core) else text + UNREAD
    return text.replace(core, f"{'^' if shift > 0 else '_'}{{{core}}}")


def formula(math: Element | None, look: Look) -> Run:
    """From MathML."""
    try:
        text = UNREAD if math is None else latex_of(math)
    except UnknownMathml:
        text = UNREAD
    return Run(text, replace(look, font=""))


def table(rows: Sequence[Sequence[str]]) -> Run:
    """As Markdown. Cells that stand alone are just paragraphs."""
    cells = [["<br>".join(filter(str.strip, cell.splitlines())).replace("|", "∣") for cell in row] for row in rows]
    if all(len(row) < 2 for row in rows):
        return Run("\n" + "\n".join(cell for row in rows for cell in row) + "\n")
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return Run("\n".join(["", lines[0], "|" + "---|" * len(cells[0]), *lines[1:], ""]))


def numeral(count: int, style: str) -> str:
    """`style` is 1, a or A, or anything else for numerals that are no key."""
    if style in ("a", "A") and 0 < count < 27:
        return chr(ord(style) + count - 1)
    return str(count) if style == "1" else "•"


def bullet(sign: str) -> Run:
    """A dash that the program has made into a bullet may have been typed as a minus."""
    return Run("- " if sign.strip() in ("-", "–", "−", "\uf02d") else "• ")
