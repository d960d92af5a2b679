"""The gradebook as tables, and one row of it in words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from kktsheets.course.folder import Course
from kktsheets.output.spreadsheets import csv_bytes, xlsx_bytes
from kktsheets.store.term import Cell, Column, Row
from kktsheets.system.files import write


def write_gradebook(course: Course, rows: Sequence[Row]) -> None:
    names, has_threshold = [column.name for column in rows[0].columns], rows[0].share is not None
    header = ["id", "name", "email", "group", *names, "total", "max_marks", "percent", "status"]
    table: list[Sequence[object]] = [
        [*header, *(["admitted", "needed"] if has_threshold else []), "note"],
        *map(_cells, rows),
    ]
    write(course.private_folder("out") / "gradebook.csv", csv_bytes(table))
    write(course.root / "out" / "gradebook.xlsx", xlsx_bytes("Gradebook", table))


def _cells(row: Row) -> list[object]:
    student, cells = row.student, [column.of(row.student) for column in row.columns]
    notes = (f"{column.name}: {note}" for column, cell in zip(row.columns, cells, strict=True) if (note := _note(cell)))
    return [
        *(student.id, student.name, student.email, student.group),
        *(None if cell.marks is None else float(cell.marks) for cell in cells),
        *(float(row.total), float(row.possible), _percent(row), row.status),
        *([] if row.share is None else [row.admitted, float(row.needed)]),
        "; ".join(notes),
    ]


def _percent(row: Row) -> float | None:
    """Cut off, so that 49.96 does not show as the 50 that would admit."""
    return int(1000 * row.total / row.possible) / 10 if row.possible else None


def _note(cell: Cell) -> str:
    return ", ".join(filter(None, (cell.left_out, "" if cell.status == "final" else cell.status, cell.remark)))


def explained(row: Row) -> Iterator[str]:
    yield f"{row.student.id} {row.student.name}".strip()
    yield from (f"  {column.name}: {_line(column, column.of(row.student))}" for column in row.columns)
    yield f"  In all: {_shown(row.total)} of {_shown(row.possible)}" + (
        f", or {_percent(row):g}%" if row.possible else ""
    )
    if row.share is not None:
        yield f"  Needed: {_shown(100 * row.share)}%, or {_shown(row.needed)}. Admitted: {row.admitted}"


def _line(column: Column, cell: Cell) -> str:
    if cell.left_out:
        return f"left out ({_note(cell)})"
    marks = "nothing handed in, so 0" if cell.marks is None else _shown(cell.marks)
    further = [
        "with bonus marks" if (cell.marks or 0) > column.total else "",
        _note(cell),
        f"may yet be up to {_shown(cell.most)}" if cell.most > (cell.marks or 0) else "",
    ]
    return "; ".join([f"{marks} of {_shown(column.total)}", *filter(None, further)])


def _shown(number: Fraction) -> str:
    return f"{float(round(number, 3)):g}"
