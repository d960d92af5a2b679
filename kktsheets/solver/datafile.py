"""A table of labelled points, for `solve` and `check`."""

import re
from pathlib import Path

from generator.errors import InputError
from generator.exact.rational import rational
from generator.families.svm.options import DataOptions, class_labels
from generator.families.svm.problem import MAX_POINTS, Polynomial, Problem, make_problem
from kktsheets.course.yaml_file import load
from kktsheets.system.files import MEGABYTE, read_limited
from kktsheets.system.tables import DateCell, Row, cell, grids, squeezed

_LABEL = ("label", "labels", "class", "klasse", "target", "species", "yi", "y")
_NUMBERING = ("", "i", "id", "nr", "no", "index", "name", "point", "punkt")


def load_problem(path: Path, cost: str | None, kernel: str | None) -> tuple[Problem, str | None]:
    """The problem, and which label became which class if that is not plain."""
    data = read_limited(path, 2 * MEGABYTE)
    settings = load(path, DataOptions) if path.suffix.lower() in (".yaml", ".yml", ".json") else None
    try:
        points, names = (settings.points, settings.labels) if settings else _from_table(path.name, data)
        labels, meaning = class_labels(names)
        return make_problem(points, labels, cost, parse_kernel(kernel)), meaning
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


def _is_number(text: str) -> bool:
    try:
        rational(text)
    except InputError:
        return False
    return True


def _is_point(cells: list[str]) -> bool:
    filled = [text for text in cells if text]
    return len(filled) > 1 and 2 * sum(map(_is_number, filled)) >= len(filled)


def _from_table(name: str, data: bytes) -> tuple[list[list[str]], list[str]]:
    # Under the right separator the most rows look like points; ties go to `;`, which leaves decimal commas whole.
    rows: list[Row] = max(grids(name, data), key=lambda grid: sum(_is_point(c) for _, c in grid[:200]), default=[])
    if len(rows) > MAX_POINTS + 30:
        raise InputError(f"it has {len(rows)} rows: the limit is {MAX_POINTS} points")
    if all(len(cells) == 1 for _, cells in rows):
        rows = [(number, cells[0].split()) for number, cells in rows]
    start = next((i for i, (_, cells) in enumerate(rows) if _is_point(cells)), None)
    if start is None:
        raise InputError("no points found; each row needs the coordinates and a label")
    body = rows[start:]
    columns = [c for c in range(max(len(cells) for _, cells in body)) if any(cell(cells, c) for _, cells in body)]
    # The header names the label, or is the full row right above the points. A row of units may stand between.
    above = [list(map(squeezed, cells)) for _, cells in reversed(rows[:start]) if cell(cells, columns[-1])]
    header = next((cells for cells in above if set(cells) & set(_LABEL)), above[0] if above else [])
    named = [header.index(name) for name in _LABEL if name in header]
    # Under the headings x, y, z the y is a coordinate.
    label = named[0] if named and (header[named[0]] != "y" or "x" not in header or len(columns) == 2) else columns[-1]
    numeric = [
        c
        for c in columns
        if any(_is_number(cell(cells, c)) or isinstance(cell(cells, c), DateCell) for _, cells in body)
    ]
    coordinates = [c for c in numeric if c != label and not (header and cell(header, c) in _NUMBERING)]
    if all(re.fullmatch(r"x\d", cell(header, c)) for c in coordinates):
        coordinates.sort(key=header.__getitem__)
    for number, cells in body:
        for c in coordinates:
            if isinstance(cell(cells, c), DateCell):
                raise InputError(f"row {number}: a spreadsheet has turned a number into the date {cells[c]}")
            if not _is_number(cell(cells, c)):
                raise InputError(f"row {number}, column {c + 1}: {cell(cells, c)[:30]!r} is not a number")
        if not cell(cells, label):
            raise InputError(f"row {number} has no label, or fewer cells than the others")
    return [[cells[c] for c in coordinates] for _, cells in body], [cells[label] for _, cells in body]
