"""Tables as people save them."""

import csv
import datetime
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from python_calamine import CalamineError, CalamineWorkbook

from generator.errors import InputError
from kktsheets.system.files import MEGABYTE, decode

TEXT_TABLES, WORKBOOKS = (".csv", ".tsv"), (".xlsx", ".xlsm", ".xls", ".ods")
MAX_BYTES = 20 * MEGABYTE
MAX_UNPACKED = 50 * MEGABYTE
MAX_CELLS = 2_000_000
_HEADER_WITHIN = 30  # rows
Row = tuple[int, list[str]]  # with its number in the file


class DateCell(str):
    """A cell that the spreadsheet holds as a date or time."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[Row]
    worksheet: int = 1

    def column(self, *names: str) -> int | None:
        """The first of these headings that is there, whatever its case, spacing and punctuation."""
        headings = list(map(squeezed, self.header))
        return next((headings.index(name) for name in names if name in headings), None)


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def cell(row: Sequence[str], column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""


def counts_rows(rows: Sequence[Row], column: int | None) -> bool:
    """Whether the column holds 0, 1, 2, … or 1, 2, 3, …"""
    cells = [cell(row, column) for _, row in rows]
    return any(cells == [str(n) for n in range(start, start + len(cells))] for start in (0, 1))


def find_tables(name: str, data: bytes, score: Callable[[list[str]], int]) -> list[Table]:
    """Each worksheet's table, under the row that scores best as a header. Rows above it are titles."""
    is_workbook, found = name.lower().endswith(WORKBOOKS), []
    for number, rows in enumerate(grids(name, data), 1):
        scores = [score(cells) for _, cells in rows[:_HEADER_WITHIN]]
        if scores and max(scores) > 0:
            start = scores.index(max(scores))
            header = rows[start][1]
            body = [row for row in rows[start + 1 :] if row[1] != header]
            found.append(Table(header, body, number if is_workbook else 1))
    return found if is_workbook or not found else [max(found, key=lambda table: score(table.header))]


def grids(name: str, data: bytes) -> Iterator[list[Row]]:
    """The non-empty rows of each worksheet or, for text, under each separator."""
    if len(data) > MAX_BYTES:
        raise InputError(f"it is over the limit of {MAX_BYTES // MEGABYTE} MB for a table")
    for grid in _worksheets(data) if name.lower().endswith(WORKBOOKS) else _separated(decode(data)):
        rows = ((number, list(map(_text, row))) for number, row in enumerate(grid, 1))
        yield [(number, cells) for number, cells in rows if any(cells) and not _is_remark(cells)]


def _is_remark(cells: list[str]) -> bool:
    return cells[0].startswith(("# ", "```")) and not any(cells[1:])


def _separated(text: str) -> Iterator[Iterable[Sequence[object]]]:
    if text.count("\n") > MAX_CELLS // 20:
        raise InputError(f"it is over the limit of {MAX_CELLS // 20:,} rows")
    for separator in [s for s in ";\t,|" if s in text[:20_000]] or [","]:
        try:
            yield list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"it is not a well-formed table ({error})") from None


def _worksheets(data: bytes) -> Iterator[Iterable[Sequence[object]]]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(_vetted(data) if data.startswith(b"PK") else data))
        for name in workbook.sheet_names:
            yield workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"it is not a spreadsheet that can be read ({error})") from None


def unpacked(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED // MEGABYTE} MB")
        return {member.filename: archive.open(member).read(member.file_size) for member in archive.infolist()}


def packed(members: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def _vetted(data: bytes) -> bytes:
    """A workbook within the limits, with errors and formulas never worked out as text: they would be read as empty."""
    members = unpacked(data)
    for content in members.values():
        places = re.findall(rb'<c r="([A-Z]+)(\d{1,9})"[^>]*(?<!/)>', content)
        columns = max((int(letters, 36) - 9 for letters, _ in places), default=0)  # at least as many as there are
        if columns * max((int(row) for _, row in places), default=0) > 10 * MAX_CELLS:
            raise InputError("its cells are spread over an area beyond the limit")
    return packed({name: _with_errors_as_text(content) for name, content in members.items()})


def _with_errors_as_text(content: bytes) -> bytes:
    content = re.sub(rb'<c (r="\w+")[^>]*><f\b[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>', _uncomputed, content)
    content = re.sub(rb' office:string-value=""(?=[^<>]* calcext:value-type="error")', b"", content)
    return content.replace(b' t="e"', b' t="str"')


def _uncomputed(found: re.Match[bytes]) -> bytes:
    """A formula whose result is the empty text has been worked out."""
    return found[0] if b' t="str"' in found[0] else b'<c %s t="str"><v>#FORMULA!</v></c>' % found[1]


def _text(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e17:
        return str(int(value))
    text = str(value).replace("\xa0", " ").strip().strip("\ufeff\u200b")
    if literal := re.fullmatch(r'="(.*)"', text):
        return literal[1]
    return text[1:] if re.match(r"'[-=+@\d]", text) else text  # the guard against formulas
