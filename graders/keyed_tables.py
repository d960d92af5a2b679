"""Answers in a table: a key with its value beside it, or a row of keys with the values below."""

import re
from collections.abc import Iterator, Sequence

from graders.keys import EXERCISE, Slot, Slots

_ROW = re.compile(r"\s*\|(.*)\|\s*")
_RULE = re.compile(r"\s*\|[-:| ]+\|\s*")
_NUMBERED = re.compile(rf"(?i)({EXERCISE} ?)?\d+\W*[^\W\d]")


def without_tables(lines: Sequence[str], slots: Slots) -> Iterator[str]:
    """Rows of Markdown that hold keys become lines `key = value`. Any other table stays, since it may be a value."""
    rows = {
        i: [cell.strip() for cell in found[1].split("|")]
        for i, line in enumerate(lines)
        if (found := _ROW.fullmatch(line))
    }
    rules = {i for i in rows if _RULE.fullmatch(lines[i])}
    replaced: dict[int, list[str]] = {}
    for i, cells in rows.items():
        below = i + 2 if i + 1 in rules else i + 1
        keys = [_slot(cell, slots) for cell in cells]
        if i in replaced or i in rules:
            continue
        if sum(map(bool, keys)) > 1 and not any(keys[1::2]) and len(cells) % 2 == 0:
            replaced[i] = _pairs(keys[::2], cells[::2], cells[1::2])
        elif sum(map(bool, keys)) > 1 and len(rows.get(below, ())) == len(cells):
            replaced |= {i: _pairs(keys, cells, rows[below]), below: []}
        elif keyed := _keyed(cells, slots):
            replaced[i] = keyed
    for i in rules:
        if i - 1 in replaced or i + 1 in replaced:
            is_heading = i - 1 in rows and i - 1 not in replaced and not re.search(r"\d|=", lines[i - 1])
            replaced |= {i: [], i - 1: [""]} if is_heading else {i: []}
    for i, line in enumerate(lines):
        yield from replaced.get(i, [line])


def _slot(cell: str, slots: Slots) -> Slot | None:
    key = cell.strip("*_` ").rstrip("=: ")
    return (
        slots.for_heading(key)
        if _NUMBERED.match(key) and not re.search("[=+/]| - ", key) and len(key.split()) < 4
        else None
    )


def _pairs(keys: Sequence[Slot | None], headings: Sequence[str], values: Sequence[str]) -> list[str]:
    pairs = zip(keys, headings, values, strict=True)
    return [
        line
        for slot, heading, value in pairs
        if slot or value
        for line in f"{slot.key if slot else heading} = {value}".split("<br>")
    ]


def _keyed(cells: Sequence[str], slots: Slots) -> list[str]:
    filled = [cell for cell in cells if cell not in ("", "=", ":")]
    for count in (1, 2):
        if len(filled) >= count and (slot := _slot(" ".join(filled[:count]), slots)):
            return f"{slot.key} = {' | '.join(filled[count:])}".split("<br>")
    is_whole = filled and all(_slot(cell.partition("=")[0], slots) and "=" in cell for cell in filled)
    return [line for cell in filled for line in cell.split("<br>")] if is_whole else []
