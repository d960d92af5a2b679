"""Which columns of a table are the coordinates, and which is the label."""

import re
from dataclasses import dataclass

from generator.errors import InputError
from kktsheets.solver.cells import LABEL_HEADINGS, classes, heads_row_numbers, is_number, number
from kktsheets.solver.layout import PointTable
from kktsheets.system.notices import some
from kktsheets.system.tables import DateCell, squeezed

_NO_ACCIDENT = 10  # rows, from which a column that counts them does not do so by chance
_COORDINATE = re.compile(r"(x|f|feature|merkmal)?\d+|x")


@dataclass(frozen=True)
class Choice:
    """What the user said about the table."""

    label: str | None = None
    columns: str | None = None
    has_header: bool | None = None


@dataclass(frozen=True)
class Column:
    number: int  # from 1
    heading: str | None

    def __str__(self) -> str:
        return f'"{self.heading}"' if self.heading else str(self.number)


@dataclass(frozen=True)
class Columns:
    coordinates: tuple[Column, ...]
    label: Column
    passed_over: tuple[Column, ...]
    other_label: Column | None  # one that could be the label as well


def choose(table: PointTable, choice: Choice) -> Columns:
    columns = table.columns
    given = None if choice.columns is None else _listed(table, choice.columns)
    unnumbered = [c for c in columns if c == columns[-1] or not _is_numbering(table, c)]
    if choice.label is not None:
        label, rival = _find(table, choice.label, "--label"), None
    else:
        label, rival = _label(table, [c for c in unnumbered if c not in (given or ())])
    if given and label in given:
        raise InputError(f"column {_column(table, label)} cannot be both the label and a coordinate")
    coordinates = given or _coordinates(table, [c for c in columns if c != label])
    return Columns(
        tuple(_column(table, c) for c in coordinates),
        _column(table, label),
        tuple(_column(table, c) for c in columns if c != label and c not in coordinates),
        None if rival is None else _column(table, rival),
    )


def _column(table: PointTable, c: int) -> Column:
    return Column(c + 1, table.heading(c)[:40] or None)


def _is_numbering(table: PointTable, c: int) -> bool:
    if not table.header:
        return c == 0 and bool(table.has_row_names)
    is_measured = any(x is not None and (x < 0 or x.denominator > 1) for x in map(number, table.values(c)))
    return heads_row_numbers(table.heading(c)) and not (c == 0 and is_measured and not table.heading(c))


def _find(table: PointTable, word: str, option: str) -> int:
    """By its heading, or else by its number."""
    word, columns = word.strip(), table.columns
    for form in (str, squeezed):
        found = [c for c in columns if form(word) and form(table.heading(c)) == form(word)]
        if len(found) > 1:
            raise InputError(f"{option}: {len(found)} columns are headed {word!r}; give the number of one")
        if found:
            return found[0]
    if re.fullmatch("[0-9]{1,9}", word) and int(word) - 1 in columns:
        return int(word) - 1
    known = some([str(_column(table, c)) for c in columns])
    raise InputError(f"{option}: there is no column {word[:40]!r}; the columns are {known}")


def _listed(table: PointTable, text: str) -> list[int]:
    """`x1,x2`, `2,3` or `2-5`"""
    found: list[int] = []
    for word in map(str.strip, text.split(",")):
        if word not in table.header and (ends := re.fullmatch(r"(\w+)\s*-\s*(\w+)", word)):
            first, last = (_find(table, end, "--columns") for end in ends.groups())
            found += range(first, last + 1) if first <= last else range(first, last - 1, -1)
        else:
            found.append(_find(table, word, "--columns"))
    if len(set(found)) < len(found):
        raise InputError("--columns names a column twice")
    return found


def _label(table: PointTable, columns: list[int]) -> tuple[int, int | None]:
    """The column that is headed so; or else the last, unless only the first looks like labels. And its rival."""
    if not columns:
        raise InputError("no column is left for the label")
    headings = {squeezed(table.heading(c)): c for c in reversed(columns)}
    # Under the headings x, y, z the y is a coordinate.
    if "x" in headings and len(columns) > 2:
        headings.pop("y", None)
    if named := [headings[name] for name in LABEL_HEADINGS if name in headings]:
        return named[0], None
    first, last = columns[0], columns[-1]
    if first == last or not _holds_labels(table.values(first)) or re.fullmatch(r"x\d*", table.heading(first)):
        return last, None
    if _holds_labels(table.values(last)):
        return last, first
    return first, last if len(classes(table.values(last))) == 2 else None


def _holds_labels(cells: list[str]) -> bool:
    found = classes(cells)
    return found in ({-1, 1}, {0, 1}, {1, 2}) or (len(found) == 2 and all(isinstance(name, str) for name in found))


def _coordinates(table: PointTable, columns: list[int]) -> list[int]:
    numeric = [c for c in columns if any(is_number(text) or isinstance(text, DateCell) for text in table.values(c))]
    if unheaded := [c for c in numeric if table.header and c >= len(table.header)]:
        row = next(line for (line, _), text in zip(table.rows, table.values(unheaded[0]), strict=True) if text)
        raise InputError(f"row {row} has more cells than there are headings; mend it, or give --label and --columns")
    found = [c for c in numeric if not _is_numbering(table, c)]
    if not found:
        raise InputError("no column holds coordinates; name them with --columns")
    if len(found) > 1 and _numbers_the_rows(table, found, is_numbered=found[0] != numeric[0]):
        found = found[1:]
    if all(re.fullmatch(r"x\d", squeezed(table.heading(c))) for c in found):
        found.sort(key=lambda c: squeezed(table.heading(c)))
    return found


def _numbers_the_rows(table: PointTable, columns: list[int], is_numbered: bool) -> bool:
    """Whether the first of `columns` does. `is_numbered` says that an earlier column was found to."""
    first, size = columns[0], len(table.rows)
    # R calls a column X that it has read without a heading.
    is_from_r = table.heading(first) == "X" and table.heading(columns[1]) != "Y"
    if _COORDINATE.fullmatch(squeezed(table.heading(first))) and not is_from_r:
        return False
    values = [int(x) for x in map(number, table.values(first)) if x is not None and x.denominator == 1 and x >= 0]
    count = list(range(min(values, default=0), min(values, default=0) + size))
    if values == count and size >= _NO_ACCIDENT and len(columns) > 2:
        return True
    if size >= _NO_ACCIDENT:
        in_doubt = sorted(values) == count or (is_from_r and len(set(values)) == size)
    else:
        in_doubt = values == count and count[0] <= 1 and size > 2 and (is_from_r or not is_numbered)
    lacks_heading = bool(table.header) and not table.heading(first)
    if in_doubt or lacks_heading or (table.has_row_names is None and first == 0):
        raise InputError(
            f"column {_column(table, first)} may be row numbers or a coordinate: "
            f"add --columns {_spelled(table, columns[1:])} to leave it out, or --columns {_spelled(table, columns)}"
        )
    return False


def _spelled(table: PointTable, columns: list[int]) -> str:
    if len(columns) > 3 and columns == list(range(columns[0], columns[-1] + 1)):
        return f"{_spelled(table, columns[:1])}-{_spelled(table, columns[-1:])}"
    return ",".join(table.heading(c) if re.fullmatch(r"\w+", table.heading(c)) else str(c + 1) for c in columns)
