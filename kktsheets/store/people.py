"""An id stands for one person. Today's roster must not give it, and with it their marks, to another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator.errors import InputError
from kktsheets.course.directory import Directory, canonical, folded, name_key
from kktsheets.course.folder import Course
from kktsheets.course.student import Student
from kktsheets.store.issued import Issued
from kktsheets.store.records import Records
from kktsheets.system.notices import some


def check_people(course: Course, roster: Sequence[Student], only: Issued | None = None) -> None:
    """Of all on the roster, or `only` of those who have that sheet."""
    if only:
        before = {canonical(student): only.person(student) for student in only.people}
        roster = [new for new in roster if (old := before.get(canonical(new.id))) and _who(old) != _who(new)]
    if taken := list(_taken_over(course, roster)):
        raise InputError(
            f"The roster seems to give these ids to other people, who would get their marks: {some(taken)}.\n"
            "Mend the roster. If it is right, build or grade any sheet of theirs with --anyway."
        )


def as_on(roster: Sequence[Student], issued: Issued) -> Issued:
    """With today's names and addresses, which then hold as confirmed."""
    today = {canonical(student.id): student.record() for student in roster}
    return replace(issued, people={s: today.get(canonical(s), was) for s, was in issued.people.items()})


def _taken_over(course: Course, roster: Sequence[Student]) -> Iterator[str]:
    """Ids under which no sheet knows today's student, if they have a hand-in or the rows have got mixed up."""
    unconfirmed, earlier = {canonical(student.id): student for student in roster}, dict[str, Student]()
    for records in reversed(Records.all(course)):
        if not unconfirmed:
            return
        issued = Issued.load(records.issued_path())
        known, handed_in = Directory(map(issued.person, issued.people)), set(records.journal.with_real_hand_ins())
        for key, old in ((canonical(student), old) for student, old in known.students.items()):
            if not (new := unconfirmed.get(key)):
                continue
            is_mixed_up = _has_anothers(old, new, known)
            if _may_be_same(old, new) and not is_mixed_up:
                del unconfirmed[key]
            elif is_mixed_up or issued.assignment_of(old.id) in handed_in:
                earlier[key] = old
    yield from (_change(earlier[key], new) for key, new in unconfirmed.items() if key in earlier)


def _who(student: Student) -> dict[str, str]:
    """What an LMS knows them by."""
    return {"name": student.name, "email": student.email, "login": student.login, "canvas": student.canvas}


def _has_anothers(old: Student, new: Student, known: Directory) -> bool:
    """As after one column of the roster has been sorted by itself."""
    changed = {way: now for way, now in _who(new).items() if folded(now) != folded(_who(old)[way])}
    owners = (known.by(way, name_key(now) if way == "name" else now) for way, now in changed.items())
    return any(owner not in (None, old.id) for owner in owners)


def _may_be_same(old: Student, new: Student) -> bool:
    """Whoever changes their name keeps a part of it, or their address."""
    if old.name == new.name or any(
        a and folded(a) == folded(b) for a, b in ((old.email, new.email), (old.login, new.login))
    ):
        return True
    was, now = ({name_key(word) for word in re.findall(r"\w{2,}", each.name)} for each in (old, new))
    return not (was and now) or bool(was & now) or name_key(old.name) == name_key(new.name)


def _change(old: Student, new: Student) -> str:
    was, now = next(pair for pair in zip(_who(old).values(), _who(new).values(), strict=True) if pair[0] != pair[1])
    return f"{new.id} ({was} → {now})"
