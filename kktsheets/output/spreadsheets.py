"""CSV and xlsx in which no text becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

import xlsxwriter


def _inert(value: object) -> str:
    """A cell that no spreadsheet runs."""
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    text = "" if value is None else str(value)
    return f"'{text}" if isinstance(value, str) and re.match(r"\s*(?:[=+@]|-.)|[\t\r]", text, re.DOTALL) else text


def csv_bytes(rows: Iterable[Sequence[object]], encoding: str = "utf-8-sig") -> bytes:
    """Excel takes a file for UTF-8 only if it starts with the byte order mark."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(value) for value in row] for row in rows)
    return text.getvalue().encode(encoding, errors="replace")


def xlsx_bytes(title: str, rows: Sequence[Sequence[object]]) -> bytes:
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that the bytes repeat
        page, bold = book.add_worksheet(title), book.add_format({"bold": True})
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                if isinstance(value, str):
                    page.write_string(r, c, value, None if r else bold)
                elif value is not None:
                    page.write_number(r, c, value)
        page.freeze_panes(1, 2)
        page.autofit()
    return stream.getvalue()
