"""Whose a file or a row is. All its signs are asked, and where two disagree, a person decides."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote

from kktsheets.course.directory import Directory, name_key
from kktsheets.intake.finding import Found
from kktsheets.intake.sheet_signs import origins
from kktsheets.lms.accounts import Account, Accounts
from kktsheets.store.facts import Move, of_kind
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.submission import Page

_BY_A_CAMERA = re.compile(
    r"(?i)(?<![a-z])(img|dscn?|pxl|scan|scn|skm|doc|image|photo|foto|bild|screenshot)[\W_]*\d[\d_-]*"
)
NO_STUDENT = "it is of an exam, and has not been given a student"
NO_VERSION = "it is not clear which version of the exam it answers; give its `code`, or use `accept --sheet-of`"
NO_NAME = "it names no student"
NO_CODE = "its code cannot be read"
_MOST_IN_OWN_FOLDER = 2  # students; a folder with the files of more is the class's, whatever it is called


@dataclass(frozen=True)
class Sign:
    says: str  # such as `its name says`
    assignments: tuple[str, ...]
    unknown: str = ""  # an id in it to which no sheet was issued

    def __str__(self) -> str:
        return f"{self.says} {', '.join(filter(None, (*self.assignments[:5], self.unknown[:40])))}"


@dataclass(frozen=True)
class Owner:
    assignments: tuple[str, ...] = ()  # for whom it is recorded: as a rule one, and none if that is unknown
    problem: str = ""  # with an owner: why a tutor must look; without: why there is none
    others: tuple[str, ...] = ()  # whose it may be instead
    is_vouched: bool = False  # by an LMS, a form or the instructor


class Owners:
    def __init__(self, sheet: IssuedSheet, accounts: Accounts, batch: Iterable[Found]) -> None:
        self._sheet, self._accounts, self._directory = sheet, accounts, sheet.directory
        within: dict[str, set[str]] = defaultdict(set)
        # Whose sheets each uploader has handed in.
        self._sheets: dict[str, set[str]] = defaultdict(set)
        for student, place in accounts.places["moodle"].items():
            self._sheets[place].add(sheet.issued.assignment_of(student))
        for found in batch:
            if account := accounts.uploader(found.piece.source.name):
                self._sheets[account.place].update(self._code(found).assignments or self._claim(found).assignments)
            for folder in _folders(found):
                within[folder].update(self._claim(found).assignments or self._code(found).assignments)
        self._common = {folder for folder, students in within.items() if len(students) > _MOST_IN_OWN_FOLDER}

    def of(self, found: Found) -> Owner:
        claim, code = self._claim(found), self._code(found)
        if found.row:
            return self._of_row(found, claim, code)
        if account := self._accounts.uploader(found.piece.source.name):
            return self._of_upload(account, claim, code)
        if page := found.piece.source.page:
            return self._of_page(found, page, code)
        return _agreed([self._name(found.piece.source.name), self._folder(found)], claim, code)

    def _of_page(self, found: Found, page: Page, code: Sign) -> Owner:
        """A stack's name says nothing of its pages."""
        if page.is_of_several:
            return Owner(code.assignments) if code.assignments else Owner(problem="it shows pages of several copies")
        whole = replace(found, piece=replace(found.piece, source=replace(found.piece.source, name=page.of or "")))
        owner = _agreed([self._name(page.of), self._folder(whole)] if page.of else [], Sign("", ()), code)
        return owner if owner.assignments else Owner(problem=NO_STUDENT if page.codes else NO_CODE)

    def named(self, student: str, found: Found) -> Owner:
        """The instructor's word overrules all but the code, which says what the answers are to."""
        return _vouched(self._sign("you gave it to", [student]), [self._code(found)])

    def _of_row(self, found: Found, claim: Sign, code: Sign) -> Owner:
        assert found.row
        address = found.row.account
        sender = self._sign("it comes from", [self._directory.find(address) or self._directory.by("mailbox", address)])
        known = [
            *map(self._directory.find, found.row.hints),
            self._namesake(found.row.name, {*claim.assignments, *sender.assignments}),
        ]
        further = self._sign("another column says", known)
        if sender.assignments and found.row.signed_in:
            return _vouched(sender, [claim, code, further])
        if (
            claim.unknown
            and not claim.assignments
            and (sender.assignments or further.assignments)
            and not re.search(r"\d{3}", claim.unknown)
        ):
            claim = Sign("", ())  # some other kind of id
        if (
            not (claim.assignments or claim.unknown or code.assignments or sender.assignments or further.assignments)
            and address
        ):
            claim = Sign("it claims the id", (), address)
        return _agreed([], claim, code, [replace(sender, says="its address is that of"), further])

    def _namesake(self, name: str, stated: Collection[str]) -> str | None:
        """A name is no id, but it can show that the id beside it is a slip."""
        key, issued = name_key(name), self._sheet.issued
        fits = any(name_key(self._directory.students[s].name) == key for each in stated for s in issued.members(each))
        return None if fits or not stated else self._directory.by("name", key)

    def _of_group(self, account: Account, members: Sequence[str], claim: Sign, code: Sign) -> Owner:
        group = self._sign(f"it comes from the group {account.name:.40}, with", members)
        if len(group.assignments) > 1:
            return Owner(group.assignments, f"{group}, who are no team on this sheet", is_vouched=True)
        if group.assignments:
            return _vouched(group, [claim, code])
        return Owner(
            problem=f"it comes from the group {account.name:.40}, whose members are unknown; pass the worksheet",
            others=_others([claim, code], ()),
        )

    def _of_anonymous(self, account: Account, claim: Sign, code: Sign) -> Owner:
        """In blind marking the sheet says whose it is, if participants and sheets match one to one."""
        sheets = self._sheets[account.place]
        owner = _agreed([], claim, code, [Sign("its uploader has handed in the sheet of", tuple(sorted(sheets)))])
        rivals = [place for place, theirs in self._sheets.items() if place != account.place and theirs & sheets]
        problem = owner.problem or (f"{account.place} and {rivals[0]} have both handed in this sheet" if rivals else "")
        return replace(owner, problem=problem, is_vouched=bool(owner.assignments))

    def _of_upload(self, account: Account, claim: Sign, code: Sign) -> Owner:
        if (members := self._accounts.members(account)) is not None:
            return self._of_group(account, members, claim, code)
        if account.is_anonymous and not self._accounts.student(account):
            return self._of_anonymous(account, claim, code)
        if student := self._accounts.student(account):
            return _vouched(self._sign("it comes from", [student]), [claim, code])
        # The uploader's number is unknown. The file's own word will do only if the uploader's name bears it out.
        beside = Sign("its uploader has handed in the sheet of", tuple(sorted(self._sheets[account.place])))
        owner = _agreed([self._name(account.file)], claim, code, [beside] if account.place else [])
        people = [each for assignment in owner.assignments for each in self._sheet.issued.members(assignment)]
        if any(name_key(self._directory.students[each].name) == name_key(account.name) != "" for each in people):
            return Owner(owner.assignments, owner.problem, owner.others, is_vouched=True)
        uploader = f"its uploader, {account.lms.title()} number {account.number}"
        return Owner(problem=f"{uploader}, {self._accounts.remedy(account)}", others=owner.assignments)

    def _sign(self, says: str, students: Iterable[str | None], unknown: str = "") -> Sign:
        return Sign(says, tuple(dict.fromkeys(map(self._sheet.issued.assignment_of, filter(None, students)))), unknown)

    def _claim(self, found: Found) -> Sign:
        students, unknown = list[str | None](), list[str]()
        for claim in found.piece.file.students:
            words = [claim] if self._directory.find_any(claim) else re.split(r"[\s,;/&()]+", claim)
            known = {word: (self._directory.find if words[1:] else self._directory.find_any)(word) for word in words}
            students += known.values()
            ids = [word for word, student in known.items() if not student and re.search(r"\d{3}", word)]
            unknown += ids if any(known.values()) else [claim]
        if any(students) and self._sheet.issued.teams:  # a note such as "with 4711" then names a further author
            students += map(self._directory.find, found.piece.file.mentions)
        named = self._without_former(list(filter(None, students)), found)
        sign = self._sign("it claims the id", named, next(iter(unknown), ""))
        return sign if set(sign.assignments) <= set(named) else replace(sign, says="by its id it belongs to")

    def _without_former(self, students: list[str], found: Found) -> list[str]:
        """A team's handout goes on naming one who was moved by name. One who was merely regrouped may have helped."""
        issued = self._sheet.issued
        teams = {issued.assignment_of(student) for student in students} & {*self._code(found).assignments}
        left = {each for team in teams for each in issued.former.get(team, ()) if issued.assignment_of(each) != team}
        return [student for student in students if student not in left or student not in self._moved]

    @cached_property
    def _moved(self) -> set[str]:
        moves = of_kind(Move, self._sheet.records.journal.events())
        return {self._sheet.issued.bearer(event.fact.student) for event in moves}

    def _code(self, found: Found) -> Sign:
        coded = (origin.assignment for origin in origins(self._sheet, found.piece.file))
        return Sign("its code is that of", tuple(each for each in coded if each not in self._sheet.issued.versions))

    def _name(self, name: str) -> Sign:
        stem = unquote(PurePosixPath(name).stem)
        students = _ids_in(stem if self._directory.find(stem) else _BY_A_CAMERA.sub("", stem), self._directory)
        return self._sign("its name says", students)

    def _folder(self, found: Found) -> Sign:
        folders = (each for each in reversed(_folders(found)) if each not in self._common and len(each.lstrip("0")) > 2)
        students = next(filter(None, (_ids_in(unquote(folder), self._directory) for folder in folders)), ())
        return self._sign("its folder says", students)


def _folders(found: Found) -> list[str]:
    source = found.piece.source
    return [each.removesuffix(".zip") for each in (source.folder, *PurePosixPath(source.name).parent.parts) if each]


def _vouched(voucher: Sign, signs: Sequence[Sign]) -> Owner:
    """An id that nobody has is then a mere slip."""
    against = [sign for sign in signs if set(sign.assignments) - set(voucher.assignments)]
    problem = f"{voucher} but {str(against[0]).removeprefix('it ')}" if against else ""
    return Owner(voucher.assignments, problem, _others(against, voucher.assignments), is_vouched=True)


def _agreed(outer: Sequence[Sign], claim: Sign, code: Sign, inner: Sequence[Sign] = ()) -> Owner:
    """The `outer` signs are how the instructor filed it. Where signs disagree, the first says whose case it is."""
    stated = {*claim.assignments, *code.assignments}
    # A name with several ids in it says nothing against the one that the file states.
    outer = [
        sign
        for sign in outer
        if len(sign.assignments) == 1 or (sign.assignments and not stated & set(sign.assignments))
    ]
    if claim.unknown and not (outer or claim.assignments):
        problem = f"the id {claim.unknown[:40]} is unknown: no sheet was issued to it"
        hints = [sign for sign in (code, *inner) if sign.assignments]
        return Owner((), "; ".join([problem, *map(str, hints)]), _others(hints, ()))
    signs = [sign for sign in (*outer, claim, *inner, code) if sign.assignments or sign.unknown]
    if not signs:
        return Owner(problem=NO_NAME)
    first = signs[0]
    if against := [sign for sign in signs[1:] if sign.assignments != first.assignments or sign.unknown]:
        owners = next((sign.assignments for sign in (claim, code) if sign.assignments[1:]), first.assignments)
        return Owner(owners, f"{first}, but {against[0]}", _others(signs, owners))
    is_plain = len(first.assignments) == 1 and not first.unknown
    return Owner(first.assignments, "" if is_plain else f"{first}, who are no team")


def _others(signs: Iterable[Sign], owners: Collection[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for sign in signs for each in sign.assignments if each not in owners))


def _ids_in(name: str, directory: Directory) -> list[str]:
    if student := directory.find(name):
        return [student]
    words = re.split(r"([\W_]+)", name[:200])
    runs = ("".join(words[i : j + 1]) for i in range(0, len(words), 2) for j in range(i, min(i + 12, len(words)), 2))
    # A short number in a longer name is more likely the sheet's or a copy's.
    candidates = {text for text in (*runs, *re.findall(r"\d{4,}", name)) if len(text.lstrip("0")) > 2}
    return sorted({student for text in candidates if (student := directory.find(text))})
