"""One table for the whole class: typed by tutors from paper, or exported from a form."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from generator.errors import InputError
from graders.answer_file import AnswerFile, Doubt, parse_answer_file, settle
from graders.keys import Slot, Slots
from kktsheets.course.roster import EMAIL, ID, LOGIN
from kktsheets.intake.documents import html_text
from kktsheets.tables import DateCell, Table, cell, find_tables, squeezed

_TIME = ("completiontime", "fertigstellungszeit", "timestamp", "zeitstempel")
_TIME_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%m/%d/%y", "%d/%m/%Y", "%d/%m/%y")
_DATE_SERIALS = range(36526, 55000)  # the years 2000 to 2050, as a spreadsheet counts days


@dataclass(frozen=True)
class Entry:
    row: int
    account: str  # the address or login under which the row was sent, if the table has one
    signed_in: bool  # a form recorded that account, so it is more than a claim
    time: str
    file: AnswerFile


def entries(name: str, data: bytes, slots: Slots) -> Iterator[Entry | str]:
    """The rows, and remarks on the table as a whole. Nothing, if it is not a table of answers."""
    identifying = {*ID, *EMAIL, *LOGIN, "student"}

    def score(cells: list[str]) -> int:
        return sum(squeezed(text) in identifying or bool(slots.for_heading(text)) for text in cells) * (len(cells) > 1)

    for table in find_tables(name, data, score):
        columns = {c: slot for c, heading in enumerate(table.header) if (slot := slots.for_heading(heading))}
        unknown = [h for c, h in enumerate(table.header) if c not in columns and re.fullmatch(r"\d+\.[^\W\d]\w*", h)]
        absent = [key for key, slot in slots.by_key.items() if slot not in columns.values()]
        if unknown:
            raise InputError(
                f"its column {unknown[0]} is no part of this sheet, whose keys are {', '.join(slots.by_key)}"
            )
        if columns and absent:
            yield f"it has no column for {', '.join(absent)}"
        if columns or _text_column(table, slots) is not None:
            yield from _rows(table, columns, slots)


def _text_column(table: Table, slots: Slots) -> int | None:
    """A column whose cells are whole answer files, as from a single text box."""
    key = re.compile("|".join(map(re.escape, slots.by_key)), re.IGNORECASE)
    return next((c for _, row in table.rows for c, text in enumerate(row) if key.search(text) and "=" in text), None)


def _rows(table: Table, columns: dict[int, Slot], slots: Slots) -> Iterator[Entry]:
    time, sheet = table.column(*_TIME), table.column("sheet", "blatt")
    headings = list(map(squeezed, table.header))
    if time is not None and headings[0] == "id":
        headings[0] = ""  # Microsoft Forms merely counts its rows there
    asks_for_id = [c for c, text in enumerate(headings) if re.search("matrikel|student(id|n[uo])", text)]
    claim = next(
        (headings.index(name) for name in (*ID, "student") if name in headings), min(asks_for_id, default=None)
    )
    account, text_column = table.column(*EMAIL, *LOGIN), None if columns else _text_column(table, slots)
    if claim is None and account is None:
        raise InputError("it has answers, but no column such as id, Matrikelnummer or Email that says whose")
    for number, row in table.rows:
        if columns:
            file = _answers(row, columns, slots, overflowing=any(row[len(table.header) :]))
        else:
            text = cell(row, text_column)
            file = parse_answer_file(html_text(text) if re.search("<(p|br|div)\\b", text) else text, slots)
        claims = (cell(row, claim),) if cell(row, claim) else file.students
        sender = "" if cell(row, account).lower() in ("anonymous", "anonym") else cell(row, account)
        file = replace(file, students=claims, sheet=cell(row, sheet) or file.sheet)
        yield Entry(number, sender, time is not None or not columns, cell(row, time), file)


def _answers(row: list[str], columns: dict[int, Slot], slots: Slots, overflowing: bool) -> AnswerFile:
    if overflowing:  # an unquoted separator has shifted the cells
        return AnswerFile({}, {slot.key: Doubt("stray", (", ".join(row),)) for slot in columns.values()})
    texts, dates = defaultdict(list), {}
    for c, slot in columns.items():
        text = cell(row, c)
        if isinstance(text, DateCell) or (re.fullmatch("[0-9]{5}", text) and int(text) in _DATE_SERIALS):
            dates[slot.key] = Doubt("date", (str(text),))
        elif text:
            texts[slot.key].append(text)
    answers, doubts = settle(texts, slots)
    return AnswerFile(answers, doubts | dates)


def latest(times: list[str]) -> int | None:
    """The position of the last of a form's time stamps, if every way of reading the dates agrees."""
    verdicts = set()
    for day in _TIME_FORMATS:
        moments = [_moment(time, day) for time in times]
        if all(moments):
            verdicts.add(max(range(len(times)), key=lambda i: (moments[i], i)))
    return verdicts.pop() if len(verdicts) == 1 else None


def _moment(text: str, day: str) -> datetime | None:
    text = re.sub(r"\.\d{3,}$| (?![AP]M)[A-Z]{3}.*", "", " ".join(text.split()))
    for clock in (" %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p", ""):
        with suppress(ValueError):
            return datetime.strptime(text, day + clock)
    return None
