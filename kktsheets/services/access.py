"""Who may enter the portal, and by which link. A link is worked out from the course's secret, so none is stored."""

import hmac
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from generator.errors import InputError
from kktsheets.course.directory import Directory, canonical, folded
from kktsheets.course.folder import Course
from kktsheets.course.roster import load_roster
from kktsheets.course.student import Student
from kktsheets.output.spreadsheets import csv_bytes
from kktsheets.store.people import check_people
from kktsheets.store.portal import access
from kktsheets.system.files import write
from kktsheets.system.notices import Notice, counted, warning

Role = Literal["student", "tutor"]
LOCAL = "http://127.0.0.1:8000"


def key_for(role: Role, id_: str) -> str:
    return f"{role} {canonical(id_)}"


@dataclass(frozen=True)
class Person:
    role: Role
    id: str  # of a tutor, their name
    name: str
    email: str = ""
    groups: tuple[str, ...] = ()  # of a tutor; none for all

    @property
    def key(self) -> str:
        return key_for(self.role, self.id)

    def tutors(self, students: Iterable[Student]) -> bool:
        return self.role == "tutor" and (
            not self.groups or any(s.is_in(group) for s in students for group in self.groups)
        )


def people_of(course: Course, roster: Sequence[Student]) -> list[Person]:
    tutors = [Person("tutor", each.name, each.name, each.email, each.groups) for each in course.settings.tutors]
    if len({each.key for each in tutors}) < len(tutors):
        raise InputError(f"{course.root / 'course.yaml'}: two tutors have the same name")
    return [*(Person("student", each.id, each.name, each.email) for each in roster), *tutors]


def signed(secret: str, *what: object) -> str:
    return urlsafe_b64encode(hmac.digest(secret.encode(), repr(what).encode(), "sha256")[:24]).decode()


def handle_of(course: Course, person: Person) -> str:
    """It stands in the address of their pages, and opens nothing by itself."""
    return signed(course.settings.secret, "handle", person.key)[:12]


def password_of(course: Course, person: Person, revocations: int) -> str:
    return signed(course.settings.secret, "link", person.key, revocations)


def write_links(course: Course, revoked: Sequence[str] = (), url: str | None = None) -> list[Notice]:
    check_people(course, roster := load_roster(course))
    people, directory = people_of(course, roster), Directory(roster)
    chosen = [_named(who, people, directory) for who in revoked]
    for person in chosen:
        access.revoke(course, person.key)
    counts, base = access.revocations(course), url or course.settings.url or LOCAL

    def link(person: Person) -> str:
        return f"{base}/in/{handle_of(course, person)}.{password_of(course, person, counts[person.key])}"

    rows = (
        [each.id if each.role == "student" else "", each.name, each.email, each.role, link(each)] for each in people
    )
    path = course.private_folder("out") / "links.csv"
    write(path, csv_bytes([["id", "name", "email", "role", "link"], *rows]))
    path.chmod((course.root / "course.yaml").stat().st_mode & 0o666)
    notices = [Notice(f"Revoked the link of {each.id}; the list has a new one.") for each in chosen]
    notices.append(
        Notice(f"Wrote {counted(len(people), 'link')} to {path}. Each signs its owner in, so send it to them alone.")
    )
    if base == LOCAL:
        notices.append(Notice(f"They begin with {LOCAL}. For other machines, set `url` in course.yaml."))
    return [*notices, *_on_tutors(people, roster)]


def _on_tutors(people: Sequence[Person], roster: Sequence[Student]) -> list[Notice]:
    empty = [(each, group) for each in people for group in each.groups if not any(s.is_in(group) for s in roster)]
    return [warning(f"{tutor.name} tutors the group {group}, in which nobody is.") for tutor, group in empty]


def _named(who: str, people: Sequence[Person], directory: Directory) -> Person:
    student = directory.find(who)
    for person in people:
        if person.role == "student" and person.id == student:
            return person
        if person.role == "tutor" and folded(who) in (folded(person.name), folded(person.email)):
            return person
    raise InputError(f"{who!r} is neither on the roster nor among the tutors")
