"""A file of labelled points, for `solve` and `check`."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from generator.errors import InputError
from generator.families.svm.options import DataOptions, class_labels
from generator.families.svm.problem import Polynomial, Problem, check_size, make_problem
from kktsheets.course.yaml_file import load
from kktsheets.solver.cells import classes, is_missing, is_number, shortest
from kktsheets.solver.columns import Choice, Columns, choose
from kktsheets.solver.layout import PointTable, read_table
from kktsheets.system.files import MEGABYTE, read_limited
from kktsheets.system.tables import DateCell, cell, squeezed

YAML = (".yaml", ".yml", ".json")
_TOTALS = ("total", "totals", "sum", "summe", "gesamt", "mean", "average", "mittelwert")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Data:
    problem: Problem
    meaning: str | None  # which label became which class, if that is not plain
    columns: Columns | None  # None if the file is no table


def load_data(path: Path, cost: str | None, kernel: str | None, choice: Choice) -> Data:
    data = read_limited(path, 2 * MEGABYTE)
    settings = load(path, DataOptions) if path.suffix.lower() in YAML else None
    try:
        polynomial = parse_kernel(kernel)
        if settings:
            if choice != Choice():
                raise InputError("--label, --columns and --header are for tables")
            labels, meaning = class_labels(settings.labels)
            return Data(make_problem(settings.points, labels, cost, polynomial), meaning, None)
        table = read_table(path.name, data, choice.has_header)
        columns = choose(table, choice)
        check_size(len(table.rows), len(columns.coordinates), polynomial)
        points = _points(table, columns)
        labels, meaning = class_labels(_labels(table, columns))
        return Data(make_problem(points, labels, cost, polynomial), meaning, columns)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def parse_kernel(text: str | None) -> Polynomial | None:
    """`poly`, `poly:3`, `2,1,1` or `degree=2,coef0=0`."""
    if text is None or text.lower() == "linear":
        return None
    pieces = re.sub(r"(?i)^poly(nomial)?[:(]?|\)$", "", text.replace(" ", "")).replace(":", ",").split(",")
    try:
        return Polynomial(*(p for p in pieces if p and "=" not in p), **dict(p.split("=") for p in pieces if "=" in p))
    except (TypeError, ValueError) as error:
        raise InputError(f"--kernel takes poly or poly:DEGREE,COEF0,GAMMA, such as poly:2,1,1 ({error})") from None


def _points(table: PointTable, columns: Columns) -> list[list[str]]:
    points = [[cell(cells, column.number - 1) for column in columns.coordinates] for _, cells in table.rows]
    marks = {mark for point in points for text in point for mark in ".," if mark in text}
    for row, cells in table.rows:
        if any(squeezed(cell(cells, column.number - 1)) in _TOTALS for column in columns.passed_over[:1]):
            raise InputError(f"row {row} holds a total or a mean, not a point: delete it")
        for column in columns.coordinates:
            text = cell(cells, column.number - 1)
            if isinstance(text, DateCell):
                raise InputError(f"row {row}: a spreadsheet has turned a number into the date {text}")
            if not is_number(text):
                fault = f"{text[:30]!r} is not a number" if text else "the cell is empty"
                raise InputError(f"row {row}, column {column}: {fault}")
            if len(marks) > 1 and _GROUPED.fullmatch(text):
                raise InputError(
                    f"row {row}, column {column}: {text!r} may be a decimal or thousands, since the file has both "
                    "points and commas in its numbers. Write them without separators of thousands"
                )
    return [list(map(shortest, point)) for point in points]


def _labels(table: PointTable, columns: Columns) -> list[str]:
    names = table.values(columns.label.number - 1)
    for (row, _), name in zip(table.rows, names, strict=True):
        if not name or is_missing(name):
            raise InputError(f"row {row} has no label in column {columns.label}, or fewer cells than the others")
    names = [unicodedata.normalize("NFKC", shortest(name)) for name in names]
    if (count := len(classes(names))) > 2:
        found = ", ".join(name[:20] for name in list(dict.fromkeys(names))[:6])
        raise InputError(
            f"the labels must name two classes, such as +1 and -1, but column {columns.label} has {count}: {found}. "
            "If another column holds the labels, name it with --label"
        )
    return names
