"""An answer file as people type it: whose it is, and what stands at each key. Nothing is guessed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from generator.errors import InputError
from graders.continuation import UNREAD, bears_on, continued
from graders.keyed_tables import without_tables
from graders.keys import EXERCISE, Slot, Slots
from graders.reading.question import WRITTEN, Sort
from graders.verdict import Basis

MAX_CHARACTERS = 100_000
MAX_LINES = 3000
_LONGEST_GREETING = 8  # words, beside the answers
_MOST_MENTIONS = 50
SIMULATED = "# Simulated by kktsheets."  # the first line of a made-up file

_HEADERS = {
    "student": r"student(?:[ _-]?(?:id|number|no\.?))?|id|matrikel(?:nummer|[ -]?nr\.?)?|matr\.?[ -]?nr\.?|kennung"
    r"|students|ids|matrikelnummern",
    "sheet": r"sheet|blatt",
    "issue": r"issue",
    "code": r"code(?= ?[:=] ?[\"']?(?=\w+[ –-]?\w*\W*$)(?:\w{7,9}|\w{3,5}[ –-]\w{3,5})\b)",
    "name": r"name",
}
_HEADER = re.compile("(?i)(?:" + "|".join(f"(?P<{k}>{v})" for k, v in _HEADERS.items()) + r") ?[:=] ?(?P<value>.*)")
_HEADING = re.compile(rf"(?i)[#*=\- ]*(?:{EXERCISE} ?(\d{{1,2}})(?!\d)|(\d{{1,2}})\)(?= |$))[.:*)]* ?(.*)")
_ITEM = re.compile(rf"(?i)(\d{{1,2}})\.(?: {EXERCISE} ?(\d{{1,2}}))?[.:]?(?: [^\d=]*)?")
_KEYED = re.compile(r"(\d{1,2})[ .:_,)-]{0,2}([^\d\s=:(\[/*+.,;√-][^=:]{0,40}?) ?(?::=|[=:≈]) ?(.*)")
_LETTERED = re.compile(r"(?:(\d{1,2})[. ]{0,2})?\(?([a-h])\) ?[=:]? ?(.*)")
_BARE = re.compile(r"([^=:]{1,30}?) ?(?::=|[=:≈]) ?(.*)")
_NO_SIGN = re.compile(r"(\d{1,2})\.(\w+) (.+)")
_COMMENT = re.compile(r"#(?!\d)|//|%")
_LIKE_AN_ID = re.compile(r"(?<![\w/.^*-])(?=[^\W\d]{0,9}\d{3})\w{4,20}(?![\w/^*]|[.,]\d)")
_NOTE = re.compile(r"\(?[^\W\d]|[-=_*]{3}|[-*•] [^\W\d]{3}")
# Markdown, brackets and arrows around a key: ``- `4.width` = 2``, `(4.width) = 2`, `=> width = 2`, `| 4.width | 2 |`.
_LEAD = re.compile(r"(?:[-*•>]+ |=+> ?|-+> ?|[→⇒] ?)+")
_WRAPPED = re.compile(r"[*_`\"\[(]+(\d{0,2}\.?[^\W\d][\w.]*)(?: ?([=:]))?[*_`\"\])]+")
_EMPHASISED = re.compile(r"(\*\*|`)(.+?)\1")
_ROW = re.compile(r"\| ?([^|]+?) ?\| ?([^|]*?) ?\|")


@dataclass(frozen=True)
class Doubt:
    """Why a person has to look at a part: the section `marks.<reason>`, and the texts in question."""

    reason: Basis
    texts: tuple[str, ...] = ()


@dataclass(frozen=True)
class AnswerFile:
    answers: Mapping[str, str] = field(default_factory=dict)  # by key; blank ones left out
    doubts: Mapping[str, Doubt] = field(default_factory=dict)
    students: tuple[str, ...] = ()  # every id that the file claims
    sheet: str | None = None
    issue: int | None = None
    strays: tuple[str, ...] = ()  # lines that belong to no key, and are not prose
    keys: frozenset[str] | None = None  # those that a text names, with an answer or not
    covers: frozenset[str] | None = None  # the keys that a table has columns for; None for all
    codes: tuple[str, ...] = ()  # of the variants that it says it answers
    is_simulated: bool = False
    mentions: tuple[str, ...] = ()  # the words beside its answers that may be someone's id

    @property
    def is_empty(self) -> bool:
        return not (self.answers or self.doubts)


@dataclass
class _Entry:
    slot: Slot
    lines: list[str]
    keyed: bool  # written with its exercise's number or letter, so surely an answer and not a note


def parse_answer_file(text: str, slots: Slots) -> AnswerFile:
    lines = text.splitlines()
    if len(text) > MAX_CHARACTERS or len(lines) > MAX_LINES:
        raise InputError(f"it is over the limit of {MAX_CHARACTERS:,} characters or {MAX_LINES:,} lines")
    has_names = any(re.search(rf"(?i)\b{re.escape(s.key)}", text) for s in slots.by_key.values() if len(s.name) > 1)
    scan = _Scan(slots, by_letters=bool(re.search(r"(?im)^\s*\d+\.?a ?[=:]", text)) and not has_names)
    for line in _with_headings(list(_tidied(list(without_tables(lines, slots)), slots))):
        scan.line(line)
    if scan.comment:
        scan.note(*scan.comment)
    if len(scan.entries) > 10 * len(slots.by_key) + 20:
        raise InputError("it is over the limit of ten answers for each key")
    texts: dict[str, list[str]] = defaultdict(list)
    for entry in sorted(scan.entries, key=lambda entry: not entry.keyed):
        value, spare = continued(entry.lines, entry.slot)
        scan.strays += [(entry.slot.number, line) for line in spare]
        is_working = (
            not (entry.keyed or entry.slot.is_by_hand)
            and texts[entry.slot.key]
            and entry.slot.refusal(value) == "no-value"
        )
        if value and not is_working:
            texts[entry.slot.key].append(value)
    answers, doubts = settle(texts, slots)
    keys = frozenset(entry.slot.key for entry in scan.entries)
    for slot in slots.by_key.values():
        # Where its key is nowhere in the file, a line in any place may be meant for a part.
        strays = tuple(line for number, line in scan.strays if number in (None, slot.number) or slot.key not in keys)
        if slot.is_by_hand and len(" ".join(scan.loose).split()) > (_LONGEST_GREETING if keys else 0):
            strays = ("\n".join(scan.loose), *(line for line in strays if line not in scan.loose))
        if slot.key not in keys:
            strays += tuple(scan.in_texts)
            strays += tuple(text for doubt in doubts.values() if doubt.reason == "twice" for text in doubt.texts)
        if strays and slot.is_blank(answers.get(slot.key, "")) and slot.key not in doubts:
            doubts[slot.key] = Doubt("stray", strays[:5])
    sheets, issues = scan.headers["sheet"], scan.headers["issue"]
    beside = (*scan.headers["name"], *scan.loose, *filter(_COMMENT.match, lines))
    return AnswerFile(
        answers,
        doubts,
        tuple(dict.fromkeys(scan.headers["student"])),
        sheets[0] if sheets else None,
        issue_number(issues[0]) if issues else None,
        tuple(line for _, line in scan.strays if not _NOTE.match(line)),
        keys,
        codes=tuple(dict.fromkeys(scan.headers["code"])),
        is_simulated=text.lstrip().startswith(SIMULATED),
        mentions=tuple(dict.fromkeys(_LIKE_AN_ID.findall("\n".join(beside))))[:_MOST_MENTIONS],
    )


def issue_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,4}", text) else None


def settle(
    texts: Mapping[str, Sequence[str]], slots: Slots, reason: Basis = "twice"
) -> tuple[dict[str, str], dict[str, Doubt]]:
    """One answer for each key, or a doubt where its texts have different values."""
    answers, doubts = dict[str, str](), {}
    for key, given in texts.items():
        slot = slots.by_key[key]
        distinct = [text for text in dict.fromkeys(given) if not slot.is_blank(text)]
        if slot.is_by_hand:
            answers |= {key: "\n\n".join(distinct)} if distinct else {}
        elif len(distinct) > 1 and len({r.value if (r := slot.reading(t)) else t for t in distinct}) > 1:
            doubts[key] = Doubt(reason, tuple(distinct))
        elif distinct or any(given):
            answers[key] = (distinct or given)[0]
    return answers, doubts


def _tidied(lines: list[str], slots: Slots) -> Iterator[str]:
    """Lines without stray white space, and with keys that share a line set apart."""
    glued = re.compile(rf"(?i)(?<=\S)[;,]? (?=(?:{'|'.join(map(re.escape, slots.by_key))}|sheet|issue|code) ?[=:])")
    for raw in lines:
        visible = "".join(c for c in raw if unicodedata.category(c) != "Cf") if not raw.isascii() else raw
        line = " ".join(visible.replace("：", ":").replace("＝", "=").split())
        if _COMMENT.match(line) or not (pieces := glued.split(line))[1:]:
            yield line
        else:
            yield from pieces[bool(_LEAD.fullmatch(f"{pieces[0]} ")) :]


def _with_headings(lines: list[str]) -> Iterator[str]:
    """In a nested list, an item `2.` is a heading if `a)` comes below it."""
    filled = [i for i, line in enumerate(lines) if line]
    above_letters = {i for i, below in pairwise(filled) if re.match(r"\(?a[.)]( |$)", lines[below])}
    items = {i: found for i in above_letters if (found := _ITEM.fullmatch(lines[i]))}
    for i, line in enumerate(lines):
        yield (
            f"# Exercise {items[i][2] or items[i][1]}"
            if i in items
            else re.sub(r"^([a-h])\.(?= |$)", r"\1)", line)
            if items
            else line
        )


def _undecorated(line: str) -> str:
    line = line[lead.end() :] if (lead := _LEAD.match(line)) else line
    if row := _ROW.fullmatch(line):
        line = f"{row[1]} = {row[2]}"
    line = f"{found[2]}{line[found.end() :]}" if (found := _EMPHASISED.match(line)) else line
    wrapped = None if _LETTERED.fullmatch(line) else _WRAPPED.match(line)
    return f"{wrapped[1]}{wrapped[2] or ''}{line[wrapped.end() :]}" if wrapped else line


@dataclass
class _Scan:
    slots: Slots
    by_letters: bool  # the file has `1a = …`, so `1b` is part (b) and not the quantity b
    entries: list[_Entry] = field(default_factory=list)
    headers: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    strays: list[tuple[int | None, str]] = field(default_factory=list)
    loose: list[str] = field(default_factory=list)  # all lines without a key, be they notes or working
    in_texts: list[str] = field(default_factory=list)  # lines of a text that may yet answer another exercise
    number: int | None = None  # of the exercise that we are in
    open: _Entry | None = None  # the entry that the next line may continue
    comment: tuple[int, str] | None = None  # the last line, if it is one; above a key it may be our question

    def line(self, line: str) -> None:
        above, entries = self.comment, len(self.entries)
        self.comment = None if line else above
        self._line(line)
        if above and line and not (self.entries[entries:] and self.slots.may_ask(above[1], self.entries[-1].slot)):
            self.note(*above)

    def note(self, number: int, comment: str) -> None:
        """It is the student's own."""
        self.loose.append(comment)
        if re.search(r"\d", comment) and (number, comment) not in self.strays:
            self.strays.append((number, comment))

    def _line(self, line: str) -> None:
        if self.open and self.open.slot.is_by_hand and not self._ends_text(line):
            self.open.lines.append(line)
            self.in_texts += [line] if re.search(r"\d", line) else []
            return
        unfinished = self.open and self.open.lines[-1].endswith((",", ";", "(", "[", "+", "/"))
        if (heading := _HEADING.fullmatch(line)) and not (unfinished and heading[2]):
            self.number, self.open = int(heading[1] or heading[2]), None
            self._heading(line, heading[3])
        elif _COMMENT.match(line):
            self._comment(line)
        elif header := _HEADER.fullmatch(line.partition(" # ")[0]):
            self.open = None
            if value := header["value"].strip(f"\"' {UNREAD}"):
                self.headers[next(name for name in _HEADERS if header[name])].append(value)
        elif not (self._entry(line) or self._entry(_undecorated(line))):
            self._without_key(line)

    def _heading(self, line: str, rest: str) -> None:
        if self._entry(rest) or line.startswith("#"):
            return
        if slot := self._written():
            self._start(slot, rest, keyed=False)
        elif re.search(r"[=:] ?\S*\d", rest):
            self.strays.append((self.number, line))

    def _written(self) -> Slot | None:
        """The one part of the instructor's own exercise, if we are in such a one."""
        slots = self.slots.by_exercise.get(self.number or 0, ())
        return slots[0] if len(slots) == 1 and slots[0].question.sort in WRITTEN else None

    def _ends_text(self, line: str) -> bool:
        """A proof has lines like `b = 0` and `2) …` too, so only a whole key or a plain heading ends it."""
        if heading := _HEADING.fullmatch(line):
            is_other = heading[1] and int(heading[1]) != self.number and int(heading[1]) in self.slots.by_exercise
            return bool(is_other and (line.startswith("#") or not re.match(r"[a-zäöü]{2,} ", heading[3])))
        keyed = _KEYED.fullmatch(bare := _undecorated(line))
        if keyed and re.match(r"\d+\.[^\W\d]", bare) and self.slots.named(int(keyed[1]), keyed[2]):
            return True
        header, lettered = _HEADER.fullmatch(line), _LETTERED.fullmatch(line)
        return bool((header and not header["name"]) or (lettered and lettered[1] and int(lettered[1]) != self.number))

    def _comment(self, line: str) -> None:
        """Our own comments are sentences. One that ends in a value may be an answer in the wrong place."""
        if re.search(r"[=:?.] ?[^\w=]*\d\S*$", line) and not line.endswith((".", "?")):
            self.strays.append((self.number, line))
        text = line.lstrip("#/% ")
        if self.open and not text.endswith((".", "?")) and bears_on(text, self.open.slot):
            self.open.lines.append(text)
            return
        self.comment = (self.number, line) if self.number and text else None
        # A comment between a key and its value must not cut them apart.
        self.open = None if self.open and any(self.open.lines) else self.open

    def _without_key(self, line: str) -> None:
        if line and not self.open and (slot := self._written()) and slot.is_by_hand:
            self._start(slot, line, keyed=False)
            return
        is_row = self.open and not any(map(str.isalpha, line))  # of a matrix, and no part of a proof
        self.loose += [line] if line and not is_row else []
        if (keyed := _KEYED.fullmatch(bare := _undecorated(line))) and re.match(r"\d+\.[^\W\d]", bare):
            number = int(keyed[1])
            self.strays.append((number if number in self.slots.by_exercise else None, line))
            self.open = None
        elif self.open:
            self.open.lines.append(line)
        elif line and ("=" in line.strip("=") or not _NOTE.match(line) or (self.number and re.search(r"\d", line))):
            self.strays.append((self.number, line))

    def _entry(self, text: str) -> bool:
        """Start an entry, if the line begins with a key."""
        if self.by_letters:
            text = re.sub(r"^(\d+)\.?([a-h]) ?(?=[=:])", r"\1(\2) ", text)
        if (found := _LETTERED.fullmatch(text)) and (
            slot := self.slots.lettered(int(found[1] or self.number or 0), found[2])
        ):
            named = _BARE.fullmatch(found[3])
            return self._start(
                slot, named[2] if named and self.slots.named(slot.number, named[1]) is slot else found[3], True
            )
        for found in (_KEYED.fullmatch(text), _NO_SIGN.fullmatch(text)):
            if found and self._named(int(found[1]), found[2], found[3], keyed=True):
                return True
        found = _BARE.fullmatch(text)
        return bool(found and self._named(self.number, found[1], found[2], keyed=False))

    def _named(self, number: int | None, name: str, value: str, keyed: bool) -> bool:
        within_equations = self.open and self.open.slot.question.sort is Sort.EQUATIONS
        slot = self.slots.named(number, name)
        if not slot and not keyed and len(name) > 1 and not within_equations:
            slot = self.slots.named(None, name)
            slot = None if slot and slot.question.sort in WRITTEN else slot  # `Answer:` may stand before any
        if slot:
            ends_working = not keyed and self.open and self.open.slot is slot and any(self.open.lines)
            return not ends_working and self._start(slot, value, keyed)
        # One entry of a vector on a line of its own: `alpha_2 = 1/6`.
        indexed = re.fullmatch(r"(.+?)_?\{?([0-9]{1,2})\}?", unicodedata.normalize("NFKC", name))
        slot = self.slots.named(number, indexed[1]) if indexed else None
        if not indexed or not slot or slot.question.sort is not Sort.VECTOR:
            return False
        symbol = next((name for name in slot.part.naming.names if len(name) == 1), slot.name[0])
        labelled = f"{symbol}{indexed[2]} = {value}"
        if self.open and self.open.slot is slot and all("=" in line for line in self.open.lines if line):
            self.open.lines.append(labelled)
            return True
        return self._start(slot, labelled, keyed)

    def _start(self, slot: Slot, value: str, keyed: bool) -> bool:
        self.number, self.open = slot.number if keyed else self.number or slot.number, _Entry(slot, [value], keyed)
        self.entries.append(self.open)
        return True
