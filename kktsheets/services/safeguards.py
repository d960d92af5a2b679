"""Slips that `build` stops at, before they give a class wrong marks."""

import re
import secrets
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import permutations

from generator.errors import InputError
from generator.registry import KINDS
from kktsheets.course.directory import Directory, canonical, name_key
from kktsheets.course.folder import Course, Sheet
from kktsheets.course.student import Student
from kktsheets.store.facts import Issue, of_kind
from kktsheets.store.issued import Issued
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.matching import removed_twin
from kktsheets.store.opening import file_of
from kktsheets.store.people import check_people
from kktsheets.store.records import Records
from kktsheets.store.view import View
from kktsheets.system.files import decode
from kktsheets.system.notices import Notice, some, warning

_KNOWN_SECRET = "demo"  # every demo of the first release has it


def new_secret() -> str:
    return secrets.token_hex(24)


def with_new_secret(course: Course) -> str:
    """The text of its course.yaml."""
    path = course.root / "course.yaml"
    line = rf"""(?im)^(secret\s*:\s*)["']?{re.escape(course.settings.secret)}["']?"""
    text, count = re.subn(line, rf'\1"{new_secret()}"', decode(path.read_bytes()))
    if count != 1:
        raise InputError(f"{path}: the secret must stand on one line, as `secret: ...`")
    return text


def with_private_secret(sheet: Sheet) -> tuple[Sheet, list[Notice]]:
    if sheet.course.settings.secret != _KNOWN_SECRET:
        return sheet, []
    (sheet.course.root / "course.yaml").write_bytes(with_new_secret(sheet.course).encode())
    return Sheet.open(sheet.path), [Notice("The secret was the demo's, and is now a new one. What was issued stays.")]


def check_course(sheet: Sheet, roster: Sequence[Student], is_new: bool) -> None:
    everything = Records.all(sheet.course)
    check_class(sheet.course, roster)
    names = {path.stem for path in sheet.course.sheet_files}
    for records in (each for each in everything if is_new and each.name not in names):
        _check_not_renamed(sheet, records.name, Issued.load(records.issued_path()))


def check_class(course: Course, roster: Sequence[Student]) -> None:
    """Of those who have handed in and were on the roster at the last build, most must still be on it."""
    everything = Records.all(course)
    if not (handed_in := {each.name: each.journal.with_real_hand_ins() for each in everything}):
        return
    enrolled = {canonical(student.id) for student in roster}
    gone = {
        student for assignments in handed_in.values() for student in assignments if canonical(student) not in enrolled
    }
    if not gone:
        return
    issues = {each.name: Issued.load(each.issued_path()) for each in everything if handed_in[each.name]}
    last = last_built(course)[0]
    members = (each for name, issued in issues.items() for a in handed_in[name] for each in issued.members(a))
    active = set(map(canonical, members)) & set(map(canonical, last.roster))
    if 2 * len(active - enrolled) > len(active):
        raise InputError(
            f"{len(active - enrolled)} of the {len(active)} students who have handed in are no longer on the roster.\n"
            f"For a new year, start a new course: kktsheets init NEW --from {course.root}\n"
            "If this is still the same class, mend the roster's ids, or build with --anyway."
        )


def last_built(course: Course) -> list[Issued]:
    """The sheet that has the latest roster, if there is any."""
    events = ((event, each) for each in Records.all(course) for event in of_kind(Issue, each.journal.events(about="")))
    built = sorted(events, key=lambda pair: (pair[0].time, pair[1].name))
    return [Issued.load(records.issued_path()) for _, records in built[-1:]]


def new_ids(roster: Sequence[Student], issued: Issued, is_latest: bool = True) -> dict[str, str]:
    """Of those who are off the roster, where someone is on it with their address or login.

    A name tells only if the one has just left and the other has just come.
    """
    enrolled = {canonical(student.id) for student in roster}
    if not (gone := [issued.person(student) for student in issued.people if canonical(student) not in enrolled]):
        return {}
    today, known = Directory(roster), set(map(canonical, issued.people))
    newcomers = Directory(student for student in roster if canonical(student.id) not in known)

    def likeness(old: Student) -> str | None:
        same = today.by("email", old.email) or today.by("login", old.login) or today.by("canvas", old.canvas)
        namesake = newcomers.by("name", name_key(old.name)) if is_latest and old.id in issued.roster else None
        return same or today.find(old.id) or namesake

    return {old.id: new for old in gone if (new := likeness(old))}


def check_ids(course: Course, roster: Sequence[Student], own: Issued | None = None) -> None:
    """Under a corrected id, a student would lose their sheets and marks; under another's, they would get those."""
    check_people(course, roster)
    sheets = [*last_built(course), *filter(None, [own])]
    found = ((old, new) for each in sheets for old, new in new_ids(roster, each).items() if old in each.roster)
    if pairs := [f"{old} → {new}" for old, new in dict.fromkeys(found)]:
        raise InputError(
            f"The roster seems to have new ids for students it had before: {some(pairs)}.\n"
            "If they are the same people, build any sheet with --new-ids: they keep their exercises and marks on all.\n"
            "If they are not, build with --anyway."
        )


def _check_not_renamed(sheet: Sheet, name: str, issued: Issued) -> None:
    requests = sheet.settings.exercises
    shared = sum(any(entry.is_for(request) for request in requests) for entry in issued.exercises)
    if not file_of(sheet.course, name, issued) and 2 * shared > max(len(requests), len(issued.exercises)) - 1:
        raise InputError(
            f"{sheet.path} looks like {name}, which has been issued and whose file is gone. Under a new name, "
            "everyone would get other exercises.\n"
            f"Rename it back to {name}.yaml; what students see is its `title`, which you may change. "
            "If it is meant to be a new sheet, build with --anyway."
        )


def check_removal(sheet: Sheet, issued: Issued) -> None:
    if twins := removed_twin(issued.exercises, sheet.settings.exercises):
        raise InputError(
            f"{sheet.path}: exercises {twins[0]} and {twins[1]} are alike, so it is not clear which one you removed.\n"
            "Put it back, give each an `id` and build; then remove it. With --anyway, the first one stays."
        )


def given_away(sheet: IssuedSheet) -> Iterator[Notice]:
    """With the instructor's own data, one exercise may print what another asks for."""
    tasks = [(n, task) for n, task in enumerate(sheet.any_variant.tasks, 1) if task.item.request.has_own_data]
    for (n, telling), (m, asking) in permutations(tasks, 2):
        kind, other = KINDS[telling.stored["kind"]], KINDS[asking.stored["kind"]]
        if kind.family is other.family and kind.family.dataset(telling.stored) == other.family.dataset(asking.stored):
            printed = {*telling.exercise.known} - {*telling.item.marks} | {*kind.discloses} - {*other.discloses}
            for name in sorted(printed & set(asking.item.marks)):
                yield warning(f"Exercise {n} prints the answer to {m}.{name}, since the two have the same data.")


def on_deadline(sheet: IssuedSheet, made: int, issued_before: set[str]) -> Iterator[Notice]:
    due = sheet.deadline.due
    day = f"{sheet.course.local(due):%Y-%m-%d}" if due and due < datetime.now(UTC) else None
    new = [student for student in sheet.issued.roster if issued_before and student not in issued_before]
    if new and (day or View(sheet, about="").releases):
        yield warning(
            f"{sheet.name} was {f'due on {day}' if day else 'released'}, and is new to {some(new)}. "
            "It counts towards their total, unless you `excuse` them; `extend` gives them more time."
        )
    elif day and made == len(sheet.issued.roster):
        yield warning(f"These sheets say that they were due on {day}, which is past.")
