"""Who uploaded a file, by the names in an LMS's zip and its list of participants."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

from kktsheets.course.directory import Directory, name_key
from kktsheets.course.roster import is_canvas, people
from kktsheets.lms import worksheet
from kktsheets.lms.worksheet import Participant
from kktsheets.store.view import View
from kktsheets.system.tables import Table, cell, find_tables, squeezed

_MOODLE = re.compile(
    r"(?:^|/)(?P<place>(?P<name>[^/_]*)(?:_(?P<number>\d+))?)_assignsubmission_(?:file|onlinetext)_?/?(?P<file>.*)"
)
_LETTER = r"[^\x00-\x60\x7b-\x7f]"  # in lower case, of any script, with its combining marks
_CANVAS = re.compile(
    rf"(?:^|/)(?P<name>\d*{_LETTER}(?:{_LETTER}|\d)*(?:_{_LETTER}+)*?)_(?P<late>(?i:late)_)?(?P<number>\d+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)$"
)
_ILIAS = re.compile(r"(?P<name>.+_.+_.+)_(?P<number>\d+)")  # letters beyond ASCII become `_`, also the first
_ILIAS_LATE = re.compile(r"(?i)(late|verspätet|verspaetet)[^-]* - ")
PEER_REVIEW = re.compile(r"/to_[^/]+/from_[^/]+/")


@dataclass(frozen=True)
class Account:
    lms: str
    number: str
    name: str
    place: str  # how a file for this person is named in a zip that goes back
    file: str = ""
    logins: tuple[str, ...] = ()
    is_late: bool = False
    team: str = ""  # ILIAS's number for it

    @property
    def is_anonymous(self) -> bool:
        return self.lms == "moodle" and self.name in worksheet.ANONYMOUS


def _accounts_in(path: str) -> Iterator[Account]:
    if found := _MOODLE.search(path):
        yield Account("moodle", found["number"] or "", found["name"], found["place"], found["file"])
    *folders, file = path.split("/")
    team = re.search(r"/Team (\d+)/", path)
    for found in filter(None, map(_ILIAS.fullmatch, folders)):
        # Names and logins may hold `_` themselves, so every split is tried.
        words = found["name"].split("_")
        logins = tuple("_".join(words[i:]) for i in range(2, len(words)))
        yield Account(
            "ilias",
            found["number"],
            " ".join(words[:-1]),
            found[0],
            file,
            logins,
            bool(_ILIAS_LATE.match(file)),
            team[1] if team else "",
        )
    if found := _CANVAS.search(path):
        place = f"{found['name']}_{found['number']}_{found['upload']}" if found["upload"] else ""
        yield Account("canvas", found["number"], found["name"], place, found["file"] or "", is_late=bool(found["late"]))


def lms_list(name: str, data: bytes) -> tuple[str, Table] | None:
    """Moodle's grading worksheet or Canvas's gradebook, if this is one."""
    known = {"student", "section", *worksheet.NUMBER, *worksheet.GRADE, *worksheet.MODIFIED}
    for table in find_tables(name, data, lambda cells: len(known.intersection(map(squeezed, cells)))):
        if any(worksheet.number_in(table, row) for _, row in table.rows[:50]):
            return "moodle", table
        if is_canvas(table) and not any(re.fullmatch(r"\d+\.[^\W\d]\w*", heading) for heading in table.header):
            return "canvas", table
    return None


@dataclass
class Accounts:
    directory: Directory
    tables: dict[str, Table] = field(default_factory=dict)
    numbers: dict[str, dict[str, str | None]] = field(default_factory=dict)  # LMS → its number → student
    places: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))  # LMS → student → in its zips
    ilias_folder: str | None = None
    participants: dict[str, Participant] = field(default_factory=dict)  # Moodle's, by their numbers

    @classmethod
    def recorded(cls, view: View) -> Self:
        accounts = cls(view.sheet.directory)
        for listed in view.lists():
            if listed.stored and (found := lms_list(listed.stored, view.sheet.records.read(listed.stored))):
                accounts.learn(*found)
            accounts.places[listed.lms] |= {view.sheet.issued.bearer(s): place for s, place in listed.places.items()}
            accounts.ilias_folder = listed.folder or accounts.ilias_folder
        return accounts

    def is_outdated(self, lms: str, table: Table) -> bool:
        return lms == "moodle" and lms in self.tables and worksheet.is_older(table, self.tables[lms])

    def learn(self, lms: str, table: Table) -> None:
        # Lists may come one for each group. A later row for the same person wins.
        if (earlier := self.tables.get(lms)) and earlier.header == table.header:
            number = table.column(*worksheet.NUMBER)
            table = Table(
                table.header, list({cell(row[1], number): row for row in (*earlier.rows, *table.rows)}.values())
            )
        self.tables[lms] = table
        if lms == "moodle":
            self.participants |= worksheet.participants(table, self.directory)
            students = {number: each.student for number, each in self.participants.items()}
        else:
            students = self._gradebook(table)
        self.numbers.setdefault(lms, {}).update(students)

    def _gradebook(self, table: Table) -> dict[str, str | None]:
        def student(canvas: str, identity: str, login: str) -> str | None:
            return (
                self.directory.by("canvas", canvas)
                or self.directory.find(identity)
                or self.directory.find(login)
                or self.directory.by("mailbox", login)
            )

        return {s.canvas: student(s.canvas, s.id, s.login) for _, s in people(table)}

    def uploader(self, path: str) -> Account | None:
        """The account in a path. An ordinary name can look like Canvas's or ILIAS's, so those need more proof."""
        found = list(_accounts_in(path))
        for account in found:
            if account.lms == "moodle" or self.student(account):
                return account
        for account in found:
            ordinary = self.directory.find(account.number) and not (account.lms in self.tables or account.is_late)
            download = (
                r"\.zip/"
                if account.lms == "canvas"
                else rf"/(Abgaben|Submissions)/(Team \d+/)?{re.escape(account.place)}/"
            )
            if re.search(download, path) and not ordinary:
                return account
        return None

    def student(self, account: Account) -> str | None:
        if account.lms == "ilias":
            ways = (self.directory.find(login) or self.directory.by("mailbox", login) for login in account.logins)
            return next(filter(None, ways), None)
        if self.members(account) is not None:
            return None
        on_roster = self.directory.by("canvas", account.number) if account.lms == "canvas" else None
        return on_roster or self.numbers.get(account.lms, {}).get(account.number)

    @property
    def has_groups(self) -> bool:
        """Whether Moodle's groups hand in together. The numbers in its zips are then theirs, not participants'."""
        return "moodle" in self.tables and self.tables["moodle"].column(*worksheet.GROUP) is not None

    def members(self, account: Account) -> list[str] | None:
        """Of the group that it is; None if it is a person."""
        if account.lms != "moodle":
            return None
        name = name_key(account.name)
        if self.has_groups:
            in_it = (each for each in self.participants.values() if squeezed(each.group) == squeezed(account.name))
            return [each.student for each in in_it if each.student]
        on_roster = self.directory.in_group(account.name)
        return on_roster if not account.number or (on_roster and not self.directory.by("name", name)) else None

    def remedy(self, account: Account) -> str:
        if account.lms == "ilias":
            return "has a login that is not on the roster; add a `login` column, or grade the file with --student ID"
        if account.lms in self.tables:
            return "matches nobody on the roster by e-mail, login or id; mend the roster, or use --student ID"
        what = "grading worksheet" if account.lms == "moodle" else "gradebook export"
        return f"is unknown; pass the {what} along with the zip"
