"""Whose an LMS's account is, and the released marks that go back to it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import httpx

from generator.errors import InputError
from kktsheets.course.directory import Directory, folded, name_key
from kktsheets.course.folder import Course
from kktsheets.lms.lti.gradebook import Failure, Gradebook, Refusal
from kktsheets.lms.lti.launch import User
from kktsheets.lms.lti.registration import own_key
from kktsheets.services.access import Person, key_for
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.portal import platforms
from kktsheets.store.portal.platforms import LineItem, Score
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, counted, some, warning
from kktsheets.system.tables import squeezed

_trusted = cache(httpx.create_ssl_context)  # reading the certificates is slow
Scores = dict[str, Score | None]  # by a person's key; None leaves what the LMS has, until the marks are final


@dataclass(frozen=True)
class Enrolment:
    course: Course
    people: Mapping[str, Person]  # by their keys
    directory: Directory

    def students_for(self, user: User) -> set[Person]:
        ids = map(self.directory.find, user.signs if user.is_learner else ())
        return {self.people[key_for("student", each)] for each in ids if each}

    def person_for(self, issuer: str, user: User) -> Person:
        """An account stays whose it first was, since a user may be able to change their own ID number."""
        found = self.students_for(user)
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
    if tutor.email:
        return folded(tutor.email) in map(folded, user.signs)
    return name_key(tutor.name) == name_key(user.name) != ""


def sheet_named(name: str, sheets: Collection[str]) -> str | None:
    """As an instructor has typed it into an activity."""
    return name if name in sheets else next((each for each in sheets if squeezed(each) == squeezed(name)), None)


def _released(sheet: IssuedSheet) -> Scores:
    view, issued = View(sheet), sheet.issued
    return {
        key_for("student", student): None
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
                score = scores.get(key := key_for("student", student), Score(0, 0))
                rows.setdefault(key, []).append(score and Score(score.marks, float(sheet.total)))
    return {key: _sum(row) for key, row in rows.items()}


def _sum(scores: Sequence[Score | None]) -> Score | None:
    """Once all are final."""
    final = [each for each in scores if each]
    marks, most = round(sum(marks for marks, _ in final), 2), round(sum(most for _, most in final), 2)
    return Score(marks, most) if most and len(final) == len(scores) else None


def send_marks(enrolment: Enrolment, sheets: Mapping[str, IssuedSheet]) -> Iterator[Notice]:
    """All that differs from what the LMSs have taken. After a warning, there is more to be sent."""
    course = enrolment.course
    known = {(each.issuer, each.client): each for each in platforms.platforms(course)}
    for item in platforms.line_items(course):
        platform, name = known.get((item.issuer, item.client)), sheet_named(item.sheet, sheets)
        if platform and (name or not item.sheet):
            scores = _released(sheets[name]) if name else _totals([s for s in sheets.values() if not s.issued.is_exam])
            with httpx.Client(timeout=20, verify=_trusted()) as client:
                try:
                    yield from _send(enrolment, Gradebook(platform, own_key(course), client), item, scores)
                except Failure as failure:
                    yield warning(f"{item.issuer} has not taken the marks for {name or 'the term'} ({failure}).")


def _send(enrolment: Enrolment, gradebook: Gradebook, item: LineItem, scores: Scores) -> Iterator[Notice]:
    course, name = enrolment.course, item.sheet or "the term"
    users, taken = platforms.users(course, item.issuer), platforms.scores_taken(course, item)
    final = {key: score for key, score in scores.items() if score}
    if item.members_url and (unbound := final.keys() - users.keys()):
        yield from _learn_members(enrolment, gradebook, item, unbound)
        users = platforms.users(course, item.issuer)
    changed = {key: score for key, score in final.items() if key in users and taken.get(users[key]) != score}
    withdrawn = [key for key, user in users.items() if user in taken and key not in scores]
    due: Scores = {**changed, **dict.fromkeys(withdrawn)}
    refused = []
    for key, score in due.items():
        try:
            gradebook.send(item, users[key], score)
        except Refusal as refusal:
            refused.append(f"{key} ({refusal})")
        else:
            platforms.note_taken(course, item, users[key], score)
    if len(due) > len(refused):
        yield Notice(f"Sent {counted(len(due) - len(refused), 'mark')} for {name} to {item.issuer}.")
    if refused:
        yield warning(f"{item.issuer} has refused the marks for {name} of {some(refused, 5)}.")
    if unknown := [key.partition(" ")[2] for key in final if key not in users]:
        yield warning(f"{item.issuer} does not know these yet, so their marks for {name} wait: {some(unknown)}.")


def _learn_members(enrolment: Enrolment, gradebook: Gradebook, item: LineItem, wanted: set[str]) -> Iterator[Notice]:
    """For those who have never launched, as a team's other members may not have.

    No others are bound: Moodle's list calls a non-editing teacher a learner, and a tutor may be on the roster.
    """
    try:
        members = [user for user in gradebook.members(item) if user.is_learner]
    except Failure as failure:
        yield warning(f"{item.issuer} has not said who its members are ({failure}).")
        return
    bound = set(platforms.users(enrolment.course, item.issuer).values())
    claimed = [enrolment.students_for(user) for user in members]
    counts = Counter(student for each in claimed for student in each)
    for user, students in zip(members, claimed, strict=True):
        if user.id not in bound and all(counts[each] == 1 and each.key in wanted for each in students):
            with suppress(InputError):
                enrolment.person_for(item.issuer, user)
