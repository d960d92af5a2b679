"""Whose a file or a row is. What the LMS or the form says wins; a contradiction goes to a tutor."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

from kktsheets.course.directory import Directory, name_key
from kktsheets.intake.class_table import Entry
from kktsheets.lms.accounts import Account, Accounts


@dataclass(frozen=True)
class Owner:
    student: str | None
    problem: str | None = None  # with a student: why a tutor must look; without: why there is none
    certain: bool = False  # an LMS or the instructor says so


def owner_of_file(name: str, claims: Sequence[str], account: Account | None, accounts: Accounts) -> Owner:
    directory = accounts.directory
    if account is None:
        return _by_name_and_claim(PurePosixPath(name), claims, directory)
    if student := accounts.student(account):
        return _vouched_for(student, claims, directory)
    # The uploader's number is unknown. The file's own claim will do only if the uploader's name bears it out.
    student = _by_name_and_claim(PurePosixPath(account.file), claims, directory).student
    if student and name_key(directory.students[student].name) == name_key(account.name) != "":
        return _vouched_for(student, claims, directory)
    return Owner(None, f"its uploader, {account.lms.title()} number {account.number}, {accounts.remedy(account)}")


def owner_of_row(row: Entry, directory: Directory) -> Owner:
    sender = directory.find(row.account) or directory.by("mailbox", row.account)
    if sender and (row.signed_in or not row.file.students):
        return _vouched_for(sender, row.file.students, directory)
    return _claimed_by(row.file.students or ([row.account] if row.account else []), directory)


def _vouched_for(student: str, claims: Sequence[str], directory: Directory) -> Owner:
    others = sorted({other for claim in claims if (other := directory.find(claim))} - {student})
    return Owner(student, f"it comes from {student} but claims the id {others[0]}" if others else None, certain=True)


def _claimed_by(claims: Sequence[str], directory: Directory) -> Owner:
    found = {directory.find(claim) or directory.find(re.split(r"[\s,;]", claim)[0]) for claim in claims}
    if not claims:
        return Owner(None, "it names no student")
    if len(found) > 1:
        return Owner(None, f"it names several students: {', '.join(claim[:40] for claim in claims[:5])}")
    student = found.pop()
    return Owner(student, None if student else f"the id {claims[0][:40]} is unknown: no sheet was issued to it")


def _by_name_and_claim(path: PurePosixPath, claims: Sequence[str], directory: Directory) -> Owner:
    named, claimed = _ids_in(path.stem, directory), _claimed_by(claims, directory)
    if not named and not claims:  # a folder's name counts only where nothing else does
        folders = (_ids_in(folder, directory) for folder in reversed(path.parent.parts) if len(folder.lstrip("0")) > 2)
        named = next(filter(None, folders), set())
    if len(named) != 1 or claimed.student in named:
        return (
            claimed if claims or not named else Owner(None, f"its name holds several ids: {', '.join(sorted(named))}")
        )
    student = named.pop()
    return Owner(student, f"its name says {student}, but it claims the id {claims[0][:40]}" if claims else None)


def _ids_in(name: str, directory: Directory) -> set[str]:
    if student := directory.find(name := unquote(name)):
        return {student}
    words = re.split(r"([\W_]+)", name[:200])
    runs = ("".join(words[i : j + 1]) for i in range(0, len(words), 2) for j in range(i, min(i + 12, len(words)), 2))
    # A short number in a longer name is more likely the sheet's or a copy's.
    candidates = {text for text in (*runs, *re.findall(r"\d{4,}", name)) if len(text.lstrip("0")) > 2}
    return {student for text in candidates if (student := directory.find(text))}
