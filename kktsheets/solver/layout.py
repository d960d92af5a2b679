"""Where a file's points begin, and which heading stands over which column."""

import csv
import re
from dataclasses import dataclass

from generator.errors import InputError
from generator.families.svm.problem import MAX_POINTS
from kktsheets.solver import libsvm
from kktsheets.solver.cells import LABEL_HEADINGS, classes, heads_row_numbers, is_missing, is_number
from kktsheets.system.files import decode
from kktsheets.system.tables import WORKBOOKS, Row, cell, counts_rows, grids, squeezed

_COMMENT = re.compile(r"\s*(#+|%+)(\s|$|(?=[a-z]))")  # but #N/A is a cell
_ABOVE = 30  # rows that may be titles and headings
_SAMPLE = 200  # rows that decide on the separator


@dataclass(frozen=True)
class PointTable:
    header: list[str]  # empty if there is none
    rows: list[Row]
    has_row_names: bool | None = False  # None: the line above the points is one cell short, but it may be a title

    @property
    def columns(self) -> list[int]:
        """Those that are not empty, and the label's even if it is."""
        width = max(len(self.header), *(len(cells) for _, cells in self.rows))
        return [c for c in range(width) if _names_label([self.heading(c)]) or any(cell(r, c) for _, r in self.rows)]

    def values(self, column: int) -> list[str]:
        return [cell(cells, column) for _, cells in self.rows]

    def heading(self, column: int) -> str:
        return cell(self.header, column)


def read_table(name: str, data: bytes, has_header: bool | None) -> PointTable:
    """`has_header` is about the first row that looks like a point; with None, the rows decide."""
    if name.lower().endswith(WORKBOOKS):
        sheets = [_split(rows) if all(len(cells) == 1 for _, cells in rows) else rows for rows in grids(name, data)]
        return _table(max(sheets, key=lambda rows: _score(rows)[0], default=[]), [], has_header)
    lines = re.split(r"\r\n|\r|\n", decode(data))
    kept = ["" if _COMMENT.match(line) else line for line in lines]
    filled: list[Row] = [(number, [line]) for number, line in enumerate(kept, 1) if line.strip()]
    if len(filled) > MAX_POINTS + _ABOVE:
        raise InputError(f"it has {len(filled)} rows: the limit is {MAX_POINTS} points")
    text = "\n".join(kept)
    if libsvm.is_sparse(text):
        return PointTable(*libsvm.dense(lines))
    # Ties go to `;`, which leaves decimal commas whole.
    rows = max([*grids(name, text.encode()), _split(filled)], key=_score)
    return _table(rows, lines, has_header)


def _split(lines: list[Row]) -> list[Row]:
    """At white space, with R's quotes."""
    try:
        spaced = ((number, " ".join(cells[0].split())) for number, cells in lines)
        return [(number, next(csv.reader([line], delimiter=" "))) for number, line in spaced if line.strip('`" ')]
    except csv.Error as error:
        raise InputError(f"it is not a well-formed table ({error})") from None


def _words(cells: list[str]) -> int:
    return sum(1 for text in cells if text and not is_number(text) and not is_missing(text))


def _is_point(cells: list[str]) -> bool:
    filled = sum(map(bool, cells))
    return filled > 1 and 2 * _words(cells) <= filled


def _score(rows: list[Row]) -> tuple[int, int]:
    """Under the right separator the most rows look like points, and the fewest of their cells like words."""
    points = [cells for _, cells in rows[:_SAMPLE] if _is_point(cells)]
    return len(points), -sum(map(_words, points))


def _table(rows: list[Row], lines: list[str], has_header: bool | None) -> PointTable:
    if len(rows) > MAX_POINTS + _ABOVE:
        raise InputError(f"it has {len(rows)} rows: the limit is {MAX_POINTS} points")
    start = _first_point(rows)
    body, above = rows[start:], [cells for _, cells in reversed(rows[:start])]
    table = PointTable([], body)
    width = table.columns[-1] + 1
    is_headed = any(len(_trimmed(cells)) >= (2 if _names_label(cells) else max(2, width - 1)) for cells in above)
    if not is_headed and len(body) > 1 and (_is_numbered_header(body) if has_header is None else has_header):
        return PointTable(body[0][1], body[1:])
    # The header names the label, or is the full row right above the points. A row of units may stand between.
    full = [cells for cells in above if cell(cells, width - 1)]
    if header := next((cells for cells in full if _names_label(cells)), full[0] if full else None):
        return PointTable(header, body)
    is_quoted = bool(re.match(r'"[^"]*"[\s,;]', cell(lines, body[0][0] - 1)))
    if above and len(short := _trimmed(above[0])) == width - 1 and _fits_row_names(table, short):
        is_certain = is_quoted or _names_label(short) or _is_numbered(short)
        return PointTable(["", *short], body, True) if is_certain else PointTable([], body, None)
    if is_quoted and cell(lines, body[0][0] - 1).count('"') < 2 * width and counts_rows(body, 0):
        return PointTable([], body, True)
    partial = [_trimmed(cells) for cells in above if len(_trimmed(cells)) > 1 and _names_label(cells)]
    return PointTable(partial[0] if partial else _commented_header(lines[: body[0][0]], width), body)


def _first_point(rows: list[Row]) -> int:
    starts = [i for i, (_, cells) in enumerate(rows[:_SAMPLE]) if _is_point(cells)]
    starts = starts or [i for i, (_, cells) in enumerate(rows) if len(cells) > 1 and any(map(is_number, cells))]
    if not starts:
        raise InputError("no points found; each row needs the coordinates and a label")
    start = starts[0]
    if _is_numbered(rows[start][1]) and {len(cells) - 1 for _, cells in rows[start + 1 :]} == {len(rows[start][1])}:
        return start + 1
    # A row with gaps is no title if it ends in a label.
    labels = {cells[-1] for _, cells in rows[start:] if cells[-1]}
    while start and len(rows[start - 1][1]) > 1 and rows[start - 1][1][-1] in labels:
        start -= 1
    return start


def _names_label(cells: list[str]) -> bool:
    return any(squeezed(text) in LABEL_HEADINGS for text in cells)


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max(c for c, text in enumerate(cells) if text) + 1]


def _is_numbered(cells: list[str]) -> bool:
    numbers = [text for text in cells if is_number(text)]
    return bool(numbers) and any(numbers == [str(first + n) for n in range(len(numbers))] for first in (0, 1))


def _is_numbered_header(rows: list[Row]) -> bool:
    """pandas heads its columns 0, 1, 2. Such a row is no point if it would add a third class."""
    (line, first), rest = rows[0], PointTable([], rows[1:])
    if not rest.rows or not _is_numbered(first) or any(map(is_missing, first)):
        return False
    if heads_row_numbers(first[0]) and all(map(str.isdecimal, rest.values(0))):
        return True
    for c in (0,) if _names_label(first[:1]) else (rest.columns[-1], rest.columns[0]):
        if len(classes([cell(first, c), *rest.values(c)])) == 2:
            break
        if len(classes(rest.values(c))) == 2:
            return True
    if first[0] == "0" and all(map(is_number, first)):
        shown = ", ".join(first[:4]) + (", …" if len(first) > 4 else "")
        raise InputError(f"row {line} ({shown}) may be a point or the headings: add --no-header or --header")
    return False


def _fits_row_names(table: PointTable, short: list[str]) -> bool:
    """R gives its row names no heading. They differ from each other, and are counts or words."""
    names, headings = table.values(0), list(map(squeezed, short))
    label = next((headings.index(name) + 1 for name in LABEL_HEADINGS if name in headings), None)
    return (
        len(set(names)) == len(names)
        and all(name.isdecimal() or not is_number(name) for name in names)
        and all(table.values(len(short)))
        and any(len(classes(table.values(c))) == 2 for c in (label or 1, len(short)))
    )


def _commented_header(lines: list[str], width: int) -> list[str]:
    """numpy.savetxt writes its header as a comment."""
    for line in reversed(lines):
        if mark := _COMMENT.match(line):
            for separator in (r"\s*[,;\t]\s*", r"\s+"):
                cells = re.split(separator, line[mark.end() :].strip())
                if len(cells) == width and (_names_label([cells[0], cells[-1]]) or heads_row_numbers(cells[0])):
                    return cells
    return []
