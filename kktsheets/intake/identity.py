"""Whose a file is. What the LMS says wins; a contradiction goes to a tutor."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

from kktsheets.course.roster import Directory, name_key
from kktsheets.lms.accounts import Account, Accounts


@dataclass(frozen=True)
class Owner:
    student: str | None
    problem: str | None = None  # with a student: why a tutor must look; without: why there is none
    certain: bool = False  # an LMS or the instructor says so


def owner_of(name: str, claims: Sequence[str], account: Account | None, accounts: Accounts) -> Owner:
    directory = accounts.directory
    if account is None:
        return _by_name_and_claim(name, claims, directory)
    if student := accounts.student(account):
        return vouched_for(student, claims, directory)
    # The uploader's number is unknown. The file's own claim will do only if the uploader's name bears it out.
    claimed = {directory.find(claim) for claim in claims} or _in_name(account.file, directory)
    student = claimed.pop() if len(claimed) == 1 else None
    if student and name_key(directory.students[student].name) == name_key(account.name) != "":
        return Owner(student, certain=True)
    return Owner(None, f"its uploader, {account.lms.title()} number {account.number}, {accounts.remedy(account)}")


def vouched_for(student: str, claims: Sequence[str], directory: Directory) -> Owner:
    others = sorted({other for claim in claims if (other := directory.find(claim))} - {student})
    return Owner(student, f"it comes from {student} but claims the id {others[0]}" if others else None, certain=True)


def claimed_by(claims: Sequence[str], directory: Directory) -> Owner:
    found = {directory.find(claim) or directory.find(claim.split()[0].rstrip(",;")) for claim in claims}
    if not claims:
        return Owner(None, "it names no student")
    if len(found) > 1:
        return Owner(None, f"it names several students: {', '.join(claim[:40] for claim in claims[:5])}")
    student = found.pop()
    return Owner(student, None if student else f"the id {claims[0][:40]} is unknown: no sheet was issued to it")


def _by_name_and_claim(name: str, claims: Sequence[str], directory: Directory) -> Owner:
    named, claimed = _in_name(name, directory), claimed_by(claims, directory)
    if len(named) != 1 or claimed.student in named:
        return (
            claimed if claims or not named else Owner(None, f"its name holds several ids: {', '.join(sorted(named))}")
        )
    student = named.pop()
    return Owner(student, f"its name says {student}, but it claims the id {claims[0][:40]}" if claims else None)


def _in_name(name: str, directory: Directory) -> set[str]:
    """The ids in a file's name or, failing that, in the nearest folder's."""
    path = PurePosixPath(name)
    for piece in map(unquote, (path.stem, *reversed(path.parent.parts))):
        if student := directory.find(piece):
            return {student}
        # A short number in a longer name is more likely the sheet's or a copy's.
        words = re.split(r"([\W_]+)", piece[:200])
        runs = (
            "".join(words[i : j + 1]) for i in range(0, len(words), 2) for j in range(i, min(i + 12, len(words)), 2)
        )
        candidates = {*runs, *re.findall(r"\d{4,}", piece)}
        if found := {student for text in candidates if len(text.lstrip("0")) > 2 and (student := directory.find(text))}:
            return found
    return set()
