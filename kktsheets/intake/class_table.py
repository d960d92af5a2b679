"""One table for the whole class: typed by tutors from paper, or exported from a form."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from generator.errors import InputError
from graders.answer_file import AnswerFile, Doubt, issue_number, parse_answer_file, settle
from graders.keys import EXERCISE, Slot, Slots
from kktsheets.course.roster import EMAIL, ID, LOGIN, PARTICIPANT
from kktsheets.intake.own_files import holds_marks
from kktsheets.intake.text import html_text
from kktsheets.system.tables import DateCell, Table, cell, find_tables, squeezed

_TIME = ("completiontime", "fertigstellungszeit", "timestamp", "zeitstempel")
_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%m/%d/%y", "%d/%m/%Y", "%d/%m/%y")
_CLOCKS = (" %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p", "")
_DATE_SERIALS = range(36526, 55000)  # the years 2000 to 2050, as a spreadsheet counts days


class HoldsMarks(Exception):
    """The table is a copy of our own grades."""


@dataclass(frozen=True)
class Entry:
    number: int  # of the row
    account: str  # the address or login in the row, if the table has one
    signed_in: bool  # a form or an LMS recorded that account, so it is more than a claim
    time: str | None  # when a form received it, in ISO 8601; empty if that cannot be told
    file: AnswerFile


def entries(name: str, data: bytes, slots: Slots, columns_only: bool) -> tuple[list[Entry], list[str]]:
    """The rows, and remarks on the table as a whole. Nothing, if it is not a table of answers."""
    identifying = {*ID, *EMAIL, *LOGIN, "student", "code", "maxmarks"}

    def score(cells: list[str]) -> int:
        return (sum(squeezed(text) in identifying for text in cells) + len(slots.for_header(cells))) * (len(cells) > 1)

    rows, remarks = list[Entry](), []
    for table in find_tables(name, data, score):
        if holds_marks(table):
            raise HoldsMarks
        columns = slots.for_header(table.header)
        unknown = [h for c, h in enumerate(table.header) if c not in columns and re.fullmatch(r"\d+\.[^\W\d]\w*", h)]
        if unknown:
            raise InputError(
                f"its column {unknown[0]} is no part of this sheet; the keys are {', '.join(slots.by_key)}"
            )
        if columns and (absent := [key for key, slot in slots.by_key.items() if slot not in columns.values()]):
            remarks.append(f"it has no column for {', '.join(absent)}; add an empty one to count a part as blank")
        text_column = None if columns or columns_only else _text_column(table, slots)
        if columns or text_column is not None:
            rows += _rows(table, columns, text_column, slots)
    return rows, remarks


def _text_column(table: Table, slots: Slots) -> int | None:
    """A column whose cells are whole answer files, as from a single text box."""
    key = re.compile("|".join(map(re.escape, slots.by_key)), re.IGNORECASE)
    return next((c for _, row in table.rows for c, text in enumerate(row) if key.search(text) and "=" in text), None)


def _rows(table: Table, columns: dict[int, Slot], text_column: int | None, slots: Slots) -> Iterator[Entry]:
    time, sheet, issue = table.column(*_TIME), table.column("sheet", "blatt"), table.column("issue")
    headings, code = list(map(squeezed, table.header)), table.column("code")
    if time is not None and headings[0] == "id":
        headings[0] = ""  # Microsoft Forms merely counts its rows there
    asks_for_id = [c for c, text in enumerate(headings) if re.search("matrikel|student(id|n[uo])", text)]
    claim = next(
        (headings.index(name) for name in (*ID, "student") if name in headings), min(asks_for_id, default=None)
    )
    account = table.column(*EMAIL, *LOGIN)
    if claim is None and account is None and code is None:
        raise InputError("it has answers, but no column such as id, Matrikelnummer or Email that says whose")
    times = _times([cell(row, time) for _, row in table.rows]) if time is not None else None
    for i, (number, row) in enumerate(table.rows):
        if columns:
            file = _answers(table, row, columns, slots)
        else:
            text = cell(row, text_column)
            file = parse_answer_file(html_text(text) if re.search("<(p|br|div)\\b", text) else text, slots)
        claimed = "" if PARTICIPANT.fullmatch(cell(row, claim)) else cell(row, claim)
        file = replace(
            file,
            students=(claimed,) if claimed else file.students,
            sheet=cell(row, sheet) or file.sheet,
            issue=issue_number(cell(row, issue)) or file.issue,
            codes=(cell(row, code),) if cell(row, code) else file.codes,
        )
        sender = "" if cell(row, account).lower() in ("anonymous", "anonym") else cell(row, account)
        yield Entry(number, sender, bool(times) or not columns, times[i] if times else None, file)


def _answers(table: Table, row: list[str], columns: dict[int, Slot], slots: Slots) -> AnswerFile:
    covers = frozenset(slot.key for slot in columns.values())
    if any(row[len(table.header) :]):  # an unquoted separator has shifted the cells
        return AnswerFile({}, {slot.key: Doubt("stray", (", ".join(row),)) for slot in columns.values()}, covers=covers)
    texts, doubts = defaultdict(list), {}
    for c, text in enumerate(row):
        if c in columns and (
            isinstance(text, DateCell) or (re.fullmatch("[0-9]{5}", text) and int(text) in _DATE_SERIALS)
        ):
            doubts[columns[c].key] = Doubt("date", (str(text),))
        elif c in columns and text:
            texts[columns[c].key].append(text)
        elif text and (heading := re.match(rf"(?i){EXERCISE}? ?(\d{{1,2}})\b[^\[]*$", table.header[c])):
            # The heading names an exercise but no part: it may be meant for one that has no column.
            open_parts = (slot for slot in slots.by_exercise.get(int(heading[1]), ()) if slot.key not in covers)
            doubts |= {slot.key: Doubt("stray", (text,)) for slot in open_parts}
    answers, twice = settle(texts, slots)
    return AnswerFile(answers, twice | doubts, covers=covers)


def _times(texts: list[str]) -> list[str]:
    """A form's time stamps in ISO 8601. Whether 12/2 is in December shows from the order of the rows."""
    readings = [moments for day in _DAYS if all(moments := [_moment(text, day) for text in texts])]
    in_order = [moments for moments in readings if moments == sorted(moments)]
    orders = {tuple(sorted(range(len(texts)), key=moments.__getitem__)) for moments in readings}
    return in_order[0] if in_order else readings[0] if len(orders) == 1 else [""] * len(texts)


def _moment(text: str, day: str) -> str:
    text = re.sub(r"\.\d{3,}$| (?![AP]M)[A-Z]{3}.*", "", " ".join(text.split()))
    for clock in _CLOCKS:
        with suppress(ValueError):
            return datetime.strptime(text, day + clock).isoformat()
    return ""
