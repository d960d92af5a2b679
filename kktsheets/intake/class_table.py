"""One table for the whole class: typed by tutors from paper, or exported from a form."""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from io import BytesIO
from zipfile import is_zipfile

from generator.errors import InputError
from graders.answer_file import AnswerFile, Doubt, issue_number, settle
from graders.continuation import UNREAD
from graders.keys import EXERCISE, Slot, Slots
from graders.reading.question import ARRAYS
from kktsheets.course.roster import EMAIL, FIRST, ID, LAST, LOGIN, NAME, PARTICIPANT, TEAM, is_canvas
from kktsheets.course.times import readings
from kktsheets.intake.documents import Document, from_text
from kktsheets.intake.formats.cells import with_such_cells_marked
from kktsheets.intake.formats.webpage import html_text
from kktsheets.intake.own_files import holds_marks
from kktsheets.system.tables import DateCell, Table, cell, counts_rows, find_tables, squeezed

_TIME = ("completiontime", "fertigstellungszeit", "timestamp", "zeitstempel")
_RECEIVED = (
    "received",
    "submitted",
    "lastsubmission",
    "submissiontime",
    "abgabezeit",
    "datumderletztenabgabe",
    "letzteabgabe",
)
_TEXT = ("text", "textsubmission", "textabgabe", "texteingabe")
_LONGEST_TIME = 60  # characters
_DATE_SERIALS = range(36526, 55000)  # the years 2000 to 2050, as a spreadsheet counts days


class HoldsMarks(Exception):
    """The table has marks in place of answers, as a copy of our own grades has."""


@dataclass(frozen=True)
class Entry:
    position: tuple[int, int]  # its worksheet and row
    account: str  # the address or login in the row, if the table has one
    signed_in: bool  # a form or an LMS recorded that account, so it is more than a claim
    time: str | None  # when a form or an LMS received it, in ISO 8601; empty if that cannot be told
    file: AnswerFile
    hints: tuple[str, ...] = ()  # its further ids and addresses; one that nobody has says nothing
    name: str = ""
    unread: str | None = None
    time_as_typed: str = ""
    is_time_told: bool = False  # by the instructor, in a column `received`
    other_times: tuple[tuple[str, str], ...] = ()  # where that time is unknown: headings, each with a time in ISO 8601

    @property
    def is_just_a_name(self) -> bool:
        """On a list of the class, of someone who has handed in nothing."""
        return self.file.is_empty and not self.unread and not self.time


def entries(name: str, data: bytes, slots: Slots, columns_only: bool) -> tuple[list[Entry], list[str]]:
    """The rows, and remarks on the table as a whole. Nothing, if it is not a table of answers."""
    identifying = {*ID, *EMAIL, *LOGIN, *TEAM, "student", "code", "maxmarks"}

    def score(cells: list[str]) -> int:
        if len(cells) < 2:
            return 0
        return sum(squeezed(text) in identifying for text in cells) + len(slots.for_header(_unmarked(cells)))

    rows, remarks = list[Entry](), []
    for found in find_tables(name, with_such_cells_marked(data) if is_zipfile(BytesIO(data)) else data, score):
        table = replace(found, header=_unmarked(found.header))
        if holds_marks(table):
            raise HoldsMarks("remove its columns `marks`, `status` and `max_marks`")
        if is_canvas(table):  # its columns are those of assignments, whatever these are called
            table = replace(table, header=["–" if re.search(r" \(\d+\)$", each) else each for each in table.header])
        columns = slots.for_header(table.header)
        if _has_only_numbers(table, columns):
            raise HoldsMarks("add a column `code` with the sheets' codes")
        unknown = [h for c, h in enumerate(table.header) if c not in columns and re.fullmatch(r"\d+\.[^\W\d]\w*", h)]
        if unknown:
            raise InputError(
                f"its column {unknown[0]} is no part of this sheet; the keys are {', '.join(slots.by_key)}"
            )
        if columns and (absent := [key for key, slot in slots.by_key.items() if slot not in columns.values()]):
            remarks.append(
                f"it has no column for {', '.join(absent)}; those parts keep what they have, or go to review"
            )
        text_column = None if columns or columns_only else _text_column(table, slots)
        if columns or text_column is not None:
            rows += _rows(table, columns, text_column, slots)
    return rows, remarks


def _unmarked(header: list[str]) -> list[str]:
    return [heading.removesuffix(UNREAD) for heading in header]


def _has_only_numbers(table: Table, columns: dict[int, Slot]) -> bool:
    """Even where vectors or texts are asked for; or more round ones than answers would be."""
    cells = [(slot, cell(row, c)) for _, row in table.rows for c, slot in columns.items() if cell(row, c)]
    vectors = sum(slot.question.sort in ARRAYS and (slot.question.size or 0) > 1 for slot, _ in cells)
    are_round = len(cells) > 3 and all(re.fullmatch(r"\d\d?([.,](0|25|5|75)0?)?", text) for _, text in cells)
    is_likely = (are_round or any(slot.is_by_hand for slot, _ in cells)) and table.column("code") is None
    return (vectors > 1 or is_likely) and all(
        re.fullmatch(r"\d\d?(\.\d\d?|,(0|25|5|75)0?)?", text) for _, text in cells
    )


def _text_column(table: Table, slots: Slots) -> int | None:
    """A column whose cells are whole answer files, as from a single text box."""
    key = re.compile("|".join(map(re.escape, slots.by_key)), re.IGNORECASE)
    keyed = (c for _, row in table.rows for c, text in enumerate(row) if key.search(text) and "=" in text)
    return next(keyed, table.column(*_TEXT))


def _rows(table: Table, columns: dict[int, Slot], text_column: int | None, slots: Slots) -> Iterator[Entry]:
    when, sheet, issue = table.column(*_TIME, *_RECEIVED), table.column("sheet", "blatt"), table.column("issue")
    headings, code = list(map(squeezed, table.header)), table.column("code")
    if table.column(*_TIME) is not None and table.column(*EMAIL) is not None and headings[0] == "id":
        headings[0] = ""  # Microsoft Forms merely counts its rows there
    asks_for_id = [c for c, text in enumerate(headings) if re.search("matrikel|student(id|n[uo])", text)]
    claim = next(
        (headings.index(name) for name in (*ID, "student") if name in headings), min(asks_for_id, default=None)
    )
    account = table.column(*EMAIL, *LOGIN)
    claim = table.column(*TEAM) if claim is None and account is None else claim
    if claim is None and account is None and code is None:
        raise InputError("it has answers, but no column such as id, Matrikelnummer or Email that says whose")
    further = [c for c, text in enumerate(headings) if text in (*ID, *EMAIL, *LOGIN) and c not in (claim, account)]
    further = [c for c in further if not counts_rows(table.rows, c)]
    times = _times([cell(row, when) for _, row in table.rows]) if when is not None else None
    unknown = dict(_time_columns(table, columns)) if when is None else {}
    for i, (number, row) in enumerate(table.rows):
        document = (
            Document(_answers(table, row, columns, slots)) if columns else _in_one_cell(cell(row, text_column), slots)
        )
        file = document.file
        claimed = "" if PARTICIPANT.fullmatch(cell(row, claim)) else cell(row, claim)
        file = replace(
            file,
            students=(claimed,) if claimed else file.students,
            sheet=cell(row, sheet) or file.sheet,
            issue=issue_number(cell(row, issue)) or file.issue,
            codes=(cell(row, code),) if cell(row, code) else file.codes,
        )
        sender = "" if cell(row, account).lower() in ("anonymous", "anonym") else cell(row, account)
        hints = tuple(filter(None, (cell(row, c) for c in further)))
        name = " ".join(cell(row, table.column(*names)) for names in (FIRST, (*LAST, *NAME))).strip()
        signed_in, received = bool(times) or not columns, times[i] if times else None
        entry = Entry((table.worksheet, number), sender, signed_in, received, file, hints, name, document.unread)
        others = tuple((heading, each[i]) for heading, each in unknown.items() if each[i])
        is_told = cell(headings, when) == "received"
        yield replace(entry, time_as_typed=cell(row, when), is_time_told=is_told, other_times=others)


def _time_columns(table: Table, answers: Collection[int]) -> Iterator[tuple[str, list[str]]]:
    """Those in which some cell is a time or a day, whatever their headings say."""
    for c, heading in enumerate(table.header):
        texts = [cell(row, c) for _, row in table.rows]
        if c not in answers and any(readings(text) for text in texts if len(text) < _LONGEST_TIME):
            yield heading, _times([text[:_LONGEST_TIME] for text in texts])


def _in_one_cell(text: str, slots: Slots) -> Document:
    """ILIAS removes the line breaks. Before a key they can be put back, but one within an answer is lost."""
    if re.search("<(p|br|div)\\b", text):
        return from_text(html_text(text), slots)
    starts = "|".join(
        [*map(re.escape, sorted(slots.by_key, key=len, reverse=True)), "student", "sheet", "issue", "code"]
    )
    apart = re.sub(rf"((?:{starts}) ?[=:]|# )", r"\n\1", text)
    if "\n" in text or not re.search(rf"\S(?:{starts}) ?[=:]", text):
        return from_text(text, slots)
    return replace(from_text(apart, slots), unread="its lines were run together")


def _answers(table: Table, row: list[str], columns: dict[int, Slot], slots: Slots) -> AnswerFile:
    covers = frozenset(slot.key for slot in columns.values())
    width = max(c for c, heading in enumerate(table.header, 1) if heading)
    if any(row[width:]):  # the cells have shifted, as by an unquoted separator
        return AnswerFile({}, {slot.key: Doubt("stray", (", ".join(row),)) for slot in columns.values()}, covers=covers)
    texts, doubts = defaultdict(list), {}
    for c, text in enumerate(row):
        if c in columns and (
            isinstance(text, DateCell) or (re.fullmatch("[0-9]{5}", text) and int(text) in _DATE_SERIALS)
        ):
            doubts[columns[c].key] = Doubt("date", (str(text),))
        elif c in columns and text:
            texts[columns[c].key].append(text)
        elif text and c > min(columns) and not table.header[c]:
            doubts |= {slot.key: Doubt("stray", (text,)) for at, slot in columns.items() if not cell(row, at)}
        elif text and (heading := re.match(rf"(?i){EXERCISE}? ?(\d{{1,2}})\b[^\[]*$", table.header[c])):
            # The heading names an exercise but no part: it may be meant for one that has no column.
            open_parts = (slot for slot in slots.by_exercise.get(int(heading[1]), ()) if slot.key not in covers)
            doubts |= {slot.key: Doubt("stray", (text,)) for slot in open_parts}
    answers, twice = settle(texts, slots)
    return AnswerFile(answers, twice | doubts, covers=covers)


def _times(texts: list[str]) -> list[str]:
    """In ISO 8601. Whether 12/2 is in December shows from the order of the rows, or else from which lies nearer."""
    found = list(map(readings, texts))
    whole = [[each[order] for each in found] for order in ("mdy", "dmy") if all(order in each for each in found)]

    def oddity(moments: list[datetime]) -> tuple[bool, float]:
        seconds = [moment.timestamp() for moment in moments]
        return seconds != sorted(seconds), sum(abs(each - time.time()) for each in seconds)

    if whole:
        return [moment.isoformat() for moment in min(whole, key=oddity)]
    return [next(iter(each.values())).isoformat() if len(set(each.values())) == 1 else "" for each in found]
