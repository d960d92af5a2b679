"""A comma between digits is a decimal point or a separator, and a space may separate too.

Each choice is a spelling. The shape that is asked for then rules out all but one, or the answer is ambiguous.
"""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

from generator.exercise import FORMULAS, Form

BREAK = "¦"  # between the spans of one answer, which are spelled alike
_BUDGET = 12_000  # characters parsed for one answer
_RUN = re.compile(r"(?<![\w.])[0-9.]*[0-9](?:,[0-9][0-9.]*)+")
_MIXED = re.compile(r"(?<![\w./^√])([0-9]{1,9}) ([0-9]{1,9})/([0-9]{1,9})(?![0-9.])")
_ROWS = re.compile(r"[(\[][-\d,]+[)\]] ?[,;] ?[(\[][-\d,]+[)\]]")
_NEGATED = re.compile(r"(^|[(\[,;/=¦]) ?-$")
_SLASHED = re.compile(r"\([^();]*/[^();]*\)(?:$|¦)")
_GLUED_EQUATION = re.compile(r"=0,\d[^;&\n¦]*=")
_ADJACENT = re.compile(r"(?<=[)\]]) ?(?=[(\[])")
_AFTER_FRACTION = re.compile(r"(\d/\d+) (?=[(√])")
_GAP = re.compile(r"(?<=[\w)\]}]) (?=[-+]?[\w.(\[√⊘])")


def spellings(text: str, form: Form) -> Iterator[list[str]]:
    """Groups of spellings, the likeliest first. Within a group, none is likelier than another."""
    if _ROWS.search(text) and form in ("scalar", "vector") and "=" not in text:
        yield [text]  # [[1,2],[3,4]] is a matrix, not the vector (1.2, 3.4)
        return
    spaced = ", " in text or "_" in text
    runs = list(_RUN.finditer(text))
    options = [
        # Nobody means a separator in `-0,8`, nor four numbers by `0,25, 0,5`.
        _options(run[0], _NEGATED.search(text[: run.start()]) is not None or (spaced and text[run.end() :][:1] != "/"))
        for run in runs
    ]

    def spelled(choice: tuple[str, ...]) -> str:
        chosen = iter(choice)
        return _RUN.sub(lambda _: next(chosen), text)

    # The spelling with the most entries and the one with the fewest have no rival of the same length.
    separated = spelled(tuple(each[0] for each in options))
    decimal = spelled(tuple(each[-1] for each in options))
    pairs_only = all(run[0].count(",") == 1 for run in runs)
    unseparated = form in ("vector", "matrix") and pairs_only and "," not in decimal
    by_spaces = [_GAP.sub(",", decimal)] * (unseparated and bool(_GAP.search(decimal)))
    # Schools write the point (2, 1) as (2/1).
    by_slashes = [decimal.replace("/", ";")] * (unseparated and form == "vector" and bool(_SLASHED.search(decimal)))
    rivals = (
        by_spaces + by_slashes * bool(re.search("/-| / ", text)) if decimal != separated and form == "vector" else []
    )
    groups = [[_mixed(separated), *rivals]]
    if decimal != separated and pairs_only:
        is_open = ("_" in text and form == "vector") or (form == "equations" and _GLUED_EQUATION.search(text))
        is_first = form in ("scalar", *FORMULAS) or (form == "vector" and ";" in text)
        groups = (
            [[*groups[0], _mixed(decimal)]]
            if is_open
            else [[_mixed(decimal)], *groups]
            if is_first
            else [*groups, [_mixed(decimal)]]
        )
    yield from (*groups, by_spaces, by_slashes)
    if form == "matrix" and " / " in text:
        yield [separated.replace(" / ", ";")]
        yield [_GAP.sub(",", text.replace(" / ", ";"))] * ("," not in text)
    if form == "matrix":
        rows = _ADJACENT.sub(";", text)
        yield [rows, _GAP.sub(",", rows.replace(", ", ";"))]
    if runs and prod(map(len, options)) * len(text) <= _BUDGET:
        yield [_mixed(spelled(choice)) for choice in product(*options)]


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
