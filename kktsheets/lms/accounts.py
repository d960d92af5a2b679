"""Who uploaded a file, by the names in an LMS's zip and its list of participants."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

from kktsheets.course.directory import Directory
from kktsheets.course.roster import EMAIL, ID, LOGIN, PARTICIPANT, is_canvas, people
from kktsheets.store.view import View
from kktsheets.system.tables import Table, cell, find_tables, squeezed

_MOODLE = re.compile(
    r"(?:^|/)(?P<place>(?P<name>[^/_]*)_(?P<number>\d+))_assignsubmission_(?:file|onlinetext)_?/?(?P<file>.*)"
)
_CANVAS = re.compile(
    r"(?:^|/)(?P<name>[^/\W_A-Z]*[^/\W\d_A-Z][^/\W_A-Z]*(?:_[^/\W\d_A-Z]+)*?)_(?:(?i:late)_)?(?P<number>\d+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)$"
)
_ILIAS = re.compile(r"(?P<name>[^_]+_.+_.+)_(?P<number>\d+)")
WORKSHEET_GRADE = ("grade", "bewertung")
WORKSHEET_MODIFIED = ("lastmodifiedgrade", "zuletztgeändertbewertung")


@dataclass(frozen=True)
class Account:
    lms: str
    number: str
    name: str
    place: str  # how a file for this person is named in a zip that goes back
    file: str = ""
    logins: tuple[str, ...] = ()


def _accounts_in(path: str) -> Iterator[Account]:
    if found := _MOODLE.search(path):
        yield Account("moodle", found["number"], found["name"], found["place"], found["file"])
    *folders, file = path.split("/")
    for found in filter(None, map(_ILIAS.fullmatch, folders)):
        # Names and logins may hold `_` themselves, so every split is tried.
        words = found["name"].split("_")
        logins = tuple("_".join(words[i:]) for i in range(2, len(words)))
        yield Account("ilias", found["number"], " ".join(words[:-1]), found[0], file, logins)
    if found := _CANVAS.search(path):
        place = f"{found['name']}_{found['number']}_{found['upload']}" if found["upload"] else ""
        yield Account("canvas", found["number"], found["name"], place, found["file"] or "")


def lms_list(name: str, data: bytes) -> tuple[str, Table] | None:
    """Moodle's grading worksheet or Canvas's gradebook, if this is one."""
    known = {"identifier", "id", "student", "section", *WORKSHEET_GRADE, *WORKSHEET_MODIFIED}
    for table in find_tables(name, data, lambda cells: len(known.intersection(map(squeezed, cells)))):
        if any(PARTICIPANT.fullmatch(cell(row, table.column("identifier", "id"))) for _, row in table.rows):
            return "moodle", table
        if is_canvas(table) and not any(re.match(r"\d+\.[^\W\d]", heading) for heading in table.header):
            return "canvas", table
    return None


@dataclass
class Accounts:
    directory: Directory
    tables: dict[str, Table] = field(default_factory=dict)
    numbers: dict[str, dict[str, str | None]] = field(default_factory=dict)  # LMS → its number → student
    places: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))  # LMS → student → in its zips
    ilias_folder: str | None = None

    @classmethod
    def recorded(cls, view: View) -> Self:
        accounts = cls(view.sheet.directory)
        for listed in view.lists():
            if listed.stored:
                accounts.learn(listed.stored, view.sheet.records.read(listed.stored))
            accounts.places[listed.lms] |= listed.places
            accounts.ilias_folder = listed.folder or accounts.ilias_folder
        return accounts

    def learn(self, name: str, data: bytes) -> str | None:
        """Take in an LMS's list, and return the LMS; None if the file is no such list."""
        if not (found := lms_list(name, data)):
            return None
        lms, table = found
        # Lists may come one for each group. A later row for the same person wins.
        if (earlier := self.tables.get(lms)) and earlier.header == table.header:
            number = table.column("identifier", "id")
            table = Table(
                table.header, list({cell(row[1], number): row for row in (*earlier.rows, *table.rows)}.values())
            )
        self.tables[lms] = table
        self.numbers.setdefault(lms, {}).update(self._worksheet(table) if lms == "moodle" else self._gradebook(table))
        return lms

    def _first_known(self, *values: str) -> str | None:
        return next(filter(None, map(self.directory.find, values)), None)

    def _worksheet(self, table: Table) -> dict[str, str | None]:
        columns = [table.column(*names) for names in (ID[:-1], EMAIL, LOGIN)]
        return {
            found[1]: self._first_known(*(cell(row, column) for column in columns))
            for _, row in table.rows
            if (found := PARTICIPANT.fullmatch(cell(row, table.column("identifier", "id"))))
        }

    def _gradebook(self, table: Table) -> dict[str, str | None]:
        def student(canvas: str, identity: str, login: str) -> str | None:
            return (
                self.directory.by("canvas", canvas)
                or self._first_known(identity, login)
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
            ordinary = self.directory.find(account.number) and account.lms not in self.tables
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
        on_roster = self.directory.by("canvas", account.number) if account.lms == "canvas" else None
        return on_roster or self.numbers.get(account.lms, {}).get(account.number)

    def remedy(self, account: Account) -> str:
        if account.lms == "ilias":
            return "has a login that is not on the roster; add a `login` column, or grade the file with --student ID"
        if account.lms in self.tables:
            return "matches nobody on the roster by e-mail, login or id; mend the roster, or use --student ID"
        what = "grading worksheet" if account.lms == "moodle" else "gradebook export"
        return f"is unknown; pass the {what} along with the zip"
