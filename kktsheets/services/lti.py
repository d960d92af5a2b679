"""Whose an LMS's account is, and the released marks that go back to it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import httpx

from generator.errors import InputError
from kktsheets.course.directory import Directory, canonical, folded, name_key
from kktsheets.course.folder import Course
from kktsheets.lms.lti.gradebook import Gradebook
from kktsheets.lms.lti.launch import User
from kktsheets.lms.lti.registration import own_key
from kktsheets.services.access import Person
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.portal import platforms
from kktsheets.store.portal.platforms import LineItem, Score
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, counted, some, warning

Scores = dict[str, Score | None]  # by a person's key; None leaves what the LMS has, until the marks are final


@dataclass(frozen=True)
class Enrolment:
    course: Course
    people: Mapping[str, Person]  # by their keys
    directory: Directory

    def person_for(self, issuer: str, user: User) -> Person:
        """An account stays whose it first was, since a user may be able to change their own ID number."""
        found = {
            self.people[f"student {canonical(s)}"]
            for s in map(self.directory.find, user.signs)
            if s and user.is_learner
        }
        if user.is_staff:
            found = {each for each in self.people.values() if each.role == "tutor" and _is_tutor(each, user)} or found
        if len(found) != 1:
            raise InputError(
                "its ID number, login and e-mail address are those of different people here"
                if found
                else "its user is neither a student on the roster nor one of the `tutors` in course.yaml"
            )
        if not platforms.bind(self.course, issuer, user.id, (person := found.pop()).key):
            raise InputError(
                "its user was signed in as someone else before, or another user as them; see `links --revoke`"
            )
        return person


def _is_tutor(tutor: Person, user: User) -> bool:
    return (
        folded(tutor.email) in map(folded, user.signs)
        if tutor.email
        else name_key(tutor.name) == name_key(user.name) != ""
    )


def _released(sheet: IssuedSheet) -> Scores:
    view, issued = View(sheet), sheet.issued
    return {
        f"student {canonical(student)}": None
        if marks.provisional
        else Score(marks.marks, float(sheet.total or sheet.attainable))
        for student, marks in sheet.records.journal.marks().items()
        if view.is_released(assignment := issued.assignment_of(student))
        and not (view.standing(assignment).is_simulated or student in view.excused)
    }


def _totals(sheets: Sequence[IssuedSheet]) -> Scores:
    """Over the sheets that are released to a student, and that they were not excused from."""
    rows: dict[str, list[Score | None]] = {}
    for sheet in sheets:
        view, scores = View(sheet), _released(sheet)
        for student in sheet.issued.people:
            if view.is_released(sheet.issued.assignment_of(student)) and student not in view.excused:
                score = scores.get(key := f"student {canonical(student)}", Score(0, 0))
                rows.setdefault(key, []).append(score and Score(score.marks, float(sheet.total)))
    sums = {key: [round(sum(each[i] for each in row if each), 2) for i in (0, 1)] for key, row in rows.items()}
    return {key: Score(*sums[key]) if all(row) and sums[key][1] else None for key, row in rows.items()}


def send_marks(enrolment: Enrolment, sheets: Mapping[str, IssuedSheet]) -> Iterator[Notice]:
    """All that differs from what the LMSs have taken. After a warning, there is more to be sent."""
    course = enrolment.course
    known = {(each.issuer, each.client): each for each in platforms.platforms(course)}
    for item in platforms.line_items(course):
        if (item.issuer, item.client) in known and item.sheet in ("", *sheets):
            scores = _released(sheets[item.sheet]) if item.sheet else _totals(list(sheets.values()))
            with httpx.Client(timeout=20) as client:
                try:
                    yield from _send(
                        enrolment, Gradebook(known[item.issuer, item.client], own_key(course), client), item, scores
                    )
                except (httpx.HTTPError, ValueError, KeyError, TypeError) as error:
                    yield warning(
                        f"{item.issuer} has not taken the marks of {item.sheet or 'the term'} ({_short(error)})."
                    )


def _short(error: Exception) -> str:
    return f"status {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else repr(error)[:200]


def _send(enrolment: Enrolment, gradebook: Gradebook, item: LineItem, scores: Scores) -> Iterator[Notice]:
    course, name = enrolment.course, item.sheet or "the term"
    users, taken = platforms.users(course, item.issuer), platforms.scores_taken(course, item)
    if item.members_url and any(score and key not in users for key, score in scores.items()):
        yield from _learn_members(enrolment, gradebook, item)
        users = platforms.users(course, item.issuer)
    due = {
        key: scores.get(key)
        for key, user in users.items()
        if scores.get(key, user in taken) and taken.get(user) != scores.get(key)
    }
    refused = []
    for key, score in due.items():
        try:
            gradebook.send(item, users[key], score)
        except httpx.HTTPStatusError as error:
            if error.response.status_code not in (400, 403, 404, 409, 422):  # else it is about this user alone
                raise
            refused.append(f"{key} ({_short(error)})")
        else:
            platforms.note_taken(course, item, users[key], score)
    if len(due) > len(refused):
        yield Notice(f"Sent {counted(len(due) - len(refused), 'mark')} for {name} to {item.issuer}.")
    if refused:
        yield warning(f"{item.issuer} has refused the marks for {name} of {some(refused, 5)}.")
    if unknown := [key.partition(" ")[2] for key, score in scores.items() if score and key not in users]:
        yield warning(f"{item.issuer} does not know these yet, so their marks for {name} wait: {some(unknown)}.")


def _learn_members(enrolment: Enrolment, gradebook: Gradebook, item: LineItem) -> Iterator[Notice]:
    """For those who have never launched, as a team's other members may not have."""
    try:
        members = [user for user in gradebook.members(item) if user.is_learner]
    except (httpx.HTTPError, ValueError, KeyError, TypeError) as error:
        yield warning(f"{item.issuer} has not given its list of members ({_short(error)}).")
        return
    bound = set(platforms.users(enrolment.course, item.issuer).values())
    claimed = [{*map(enrolment.directory.find, user.signs)} - {None} for user in members]
    counts = Counter(student for each in claimed for student in each)
    for user, students in zip(members, claimed, strict=True):
        if user.id not in bound and all(counts[student] == 1 for student in students):
            with suppress(InputError):
                enrolment.person_for(item.issuer, user)
