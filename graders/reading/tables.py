"""A Markdown table, as the lines that a person would read from it."""

import re

TABLE = r"(?m)^ *\|.*\| *\n *\|[-:| ]+\| *(?:\n *\|.*\| *)+"
Rows = list[list[str]]
_NUMBERED = re.compile(r"(?:[^\W\d]+ ?)?\d+")
_VALUE = re.compile(r"[-+(\[]* ?[\d√⊘]")


def as_lines(table: re.Match[str]) -> str:
    header, _, *body = ([cell.strip() for cell in line.strip()[1:-1].split("|")] for line in table[0].splitlines())
    if any(len(row) != len(header) for row in body):
        return table[0]
    if _counts(header[1:]) and _counts([row[0] for row in body]):
        return "\n".join(f"({'; '.join(row[1:])})" for row in body)  # a matrix with its rows and columns numbered
    if len(body) == 1 and all(map(_NUMBERED.fullmatch, header)):
        header, body = ["", ""], list(map(list, zip(header, body[0], strict=True)))
    elif _counts(header[1:]):
        header, *body = map(list, zip(header, *body, strict=True))
    return "\n".join(_line(header, row) for row in body)


def _counts(cells: list[str]) -> bool:
    numbers = [re.sub(r"\D", "", cell) for cell in cells if _NUMBERED.fullmatch(cell)]
    return len(cells) > 1 and numbers == [str(i) for i in range(1, len(cells) + 1)]


def _line(header: list[str], row: list[str]) -> str:
    pairs = zip(header[1:], row[1:], strict=True)
    cells = (f"{heading} = {cell}" if heading and _VALUE.match(cell) else cell for heading, cell in pairs if cell)
    return f"{'#' if row[0].isdigit() else ''}{row[0]}: {', '.join(cells)}"
