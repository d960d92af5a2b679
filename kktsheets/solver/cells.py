"""What the cells of a table of points hold."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from generator.errors import InputError
from generator.exact.rational import rational
from kktsheets.system.tables import squeezed

LABEL_HEADINGS = ("label", "labels", "class", "klasse", "target", "species", "yi", "y")
_NUMBERING = re.compile(
    r"|i|id|idx|nr|no|index|name|point|punkt|nummer|lfdnr|zeile|obs|row(id|names?|number)?|level0|unnamed\d+"
)
_MISSING = re.compile(r"(?i)na|n/a|<na>|[-+]?(nan|inf)|null|\?|#[a-z/0]+[!?]|#n/a|#nv")
_DOUBLE_DIGITS = 17


@lru_cache(maxsize=4096)
def number(text: str) -> Fraction | None:
    try:
        return rational(text)
    except InputError:
        return None


def is_number(text: str) -> bool:
    return number(text) is not None


def is_missing(text: str) -> bool:
    """Whether it is what R, pandas or a spreadsheet writes for no value."""
    return bool(_MISSING.fullmatch(text))


def heads_row_numbers(heading: str) -> bool:
    """`...1` is what R's readr calls a column without a heading."""
    return heading == "...1" or bool(_NUMBERING.fullmatch(squeezed(heading)))


def classes(cells: Iterable[str]) -> set[Fraction | str]:
    return {text.casefold() if (value := number(text)) is None else value for text in cells if text}


def shortest(text: str) -> str:
    """A float that was printed in full stands for its shortest decimal: NumPy saves 0.1 as 1.000000000000000056e-01."""
    if not re.fullmatch(r"[-+]?\d+\.\d+([eE][-+]?\d\d?)?", text):
        return text
    digits = len(Decimal(text).as_tuple().digits)
    if not float(text) or (digits >= _DOUBLE_DIGITS and Decimal(f"{float(text):.{digits - 1}e}") == Decimal(text)):
        return repr(float(text)).removesuffix(".0")
    return text
