"""A comma between digits is a decimal point or a separator, and a space may separate too.

Each choice is a spelling. The shape that is asked for then rules out all but one, or the answer is ambiguous.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from math import prod

from graders.reading.question import FORMULAS, Sort

BREAK = "¦"  # between the spans of one answer, which are spelled alike
_BUDGET = 12_000  # characters parsed for one answer
_RUN = re.compile(r"(?<![\w.])[0-9.]*[0-9](?:,[0-9][0-9.]*)+")
_MIXED = re.compile(r"(?<![\w./^√])([0-9]{1,9}) ([0-9]{1,9})/([0-9]{1,9})(?![0-9.])")
_ROWS = re.compile(r"[(\[][-\d,]+[)\]] ?[,;] ?[(\[][-\d,]+[)\]]")
_NEGATED = re.compile(r"- ?$")
_SCALED = re.compile(r"\d ?\*? ?\($")
_SLASHED = re.compile(r"\([^();]*/[^();]*\)(?:$|¦)")
_GLUED_EQUATION = re.compile(r"=0,\d[^;&\n¦]*=")
_ADJACENT = re.compile(r"(?<=[)\]]) ?(?=[(\[])")
_AFTER_FRACTION = re.compile(r"(\d/\d+) (?=[(√])")
_GAP = re.compile(r"(?<=[\w)\]}]) (?=[-+]?[\w.(\[√⊘])")


def spellings(text: str, sort: Sort) -> Iterator[list[str]]:
    """Groups of spellings, the likeliest first. Within a group, none is likelier than another."""
    if _ROWS.search(text) and sort in (Sort.SCALAR, Sort.VECTOR) and "=" not in text:
        yield [text]  # [[1,2],[3,4]] is a matrix, not the vector (1.2, 3.4)
        return
    commas = _Commas(text)
    yield from _plain(commas, sort)
    if sort is Sort.VECTOR:
        yield commas.by_spaces
        yield commas.by_slashes
    if sort is Sort.MATRIX:
        yield commas.by_spaces
        yield from _as_rows(text, commas.separated)
    if commas.options and prod(map(len, commas.options)) * len(text) <= _BUDGET:
        yield [_mixed(commas.spelled(choice)) for choice in product(*commas.options)]


class _Commas:
    """A text with the ways to read each run of digits and commas in it."""

    def __init__(self, text: str) -> None:
        self.text, runs = text, list(_RUN.finditer(text))
        self.options = [_options(run[0], _is_leading_zero_decimal(run)) for run in runs]
        self.pairs_only = all(run[0].count(",") == 1 for run in runs)
        # The spelling with the most entries and the one with the fewest have no rival of the same length.
        self.separated = self.spelled([each[0] for each in self.options])
        self.decimal = self.spelled([each[-1] for each in self.options])

    def spelled(self, choice: Iterable[str]) -> str:
        chosen = iter(choice)
        return _RUN.sub(lambda _: next(chosen), self.text)

    @property
    def _needs_separator(self) -> bool:
        return self.pairs_only and "," not in self.decimal

    @property
    def by_spaces(self) -> list[str]:
        return [_GAP.sub(",", self.decimal)] if self._needs_separator and _GAP.search(self.decimal) else []

    @property
    def by_slashes(self) -> list[str]:
        """Schools write the point (2, 1) as (2/1)."""
        is_slashed = _SLASHED.search(self.decimal) or self.decimal.count(" / ") > 1
        is_sum = re.search(r"\d ?[-+]", self.decimal)  # `(1/2 - 3)` is not (1, 2 - 3)
        return [self.decimal.replace("/", ";")] if self._needs_separator and is_slashed and not is_sum else []


def _is_leading_zero_decimal(run: re.Match[str]) -> bool:
    """Nobody means a separator in `-0,8`, nor four numbers by `0,25, 0,5`. But `2·(0,3)` is a vector."""
    before, after = run.string[: run.start()], run.string[run.end() :]
    if _SCALED.search(before) and after.startswith(")"):
        return False
    return bool(_NEGATED.search(before)) or ((", " in run.string or "_" in run.string) and not after.startswith("/"))


def _plain(commas: _Commas, sort: Sort) -> list[list[str]]:
    """All commas separate, or all are decimal."""
    text, separated, decimal = commas.text, [_mixed(commas.separated)], [_mixed(commas.decimal)]
    if commas.decimal == commas.separated:
        return [separated]
    if sort is Sort.VECTOR:
        separated += commas.by_spaces + (commas.by_slashes if re.search("/-| / ", text) else [])
    if not commas.pairs_only:
        return [separated]
    if ("_" in text and sort is Sort.VECTOR) or (sort is Sort.EQUATIONS and _GLUED_EQUATION.search(text)):
        return [separated + decimal]
    is_decimal_likelier = sort in (Sort.SCALAR, *FORMULAS) or (sort is Sort.VECTOR and ";" in text)
    return [decimal, separated] if is_decimal_likelier else [separated, decimal]


def _as_rows(text: str, separated: str) -> Iterator[list[str]]:
    """`1 2 / 3 4` and `(1 2)(3 4)`"""
    if " / " in text:
        yield [separated.replace(" / ", ";")]
        yield [] if "," in text else [_GAP.sub(",", text.replace(" / ", ";"))]
    rows = _ADJACENT.sub(";", text)
    yield [rows, _GAP.sub(",", rows.replace(", ", ";"))]


def _options(run: str, zero_is_decimal: bool) -> list[str]:
    """The ways to read digits joined by commas, from all separators to the most decimal points."""
    pieces = run.split(",")
    if zero_is_decimal and len(pieces) == 2 and pieces[0] == "0" and pieces[1].isdigit() and int(pieces[1][:50]):
        return [run.replace(",", ".")]
    if len(pieces) > 14:
        return [run]
    found = [pieces[0]]
    for piece in pieces[1:]:
        apart = [] if re.match(r"0[0-9]", piece) else [f"{start},{piece}" for start in found]
        joined = [f"{start}.{piece}" for start in found if "." not in start.rsplit(",", 1)[-1] + piece]
        found = apart + joined
    return found or [run.replace(",", ",,")]


def _mixed(text: str) -> str:
    """1 1/2 is one and a half, and the space in `1/2 √5` ends the fraction."""
    text = _AFTER_FRACTION.sub(r"\1*", text)
    return _MIXED.sub(lambda m: f"({m[1]}+{m[2]}/{m[3]})" if int(m[2]) < int(m[3]) else m[0], text)
