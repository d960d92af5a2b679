"""A tutor's decisions."""

from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction

from generator.errors import InputError
from generator.exact.rational import rational
from graders.forms import form_of
from graders.keys import Slot, read_part
from graders.marks import Marked
from graders.reading.values import Reading
from kktsheets.course.folder import Sheet
from kktsheets.services.assessing import assess
from kktsheets.services.cases import Case, answer_at, marked_parts
from kktsheets.store.records import Overrides, Records
from kktsheets.store.view import View
from kktsheets.system.notices import UNWATCHED, Watcher, some


def share_of(marks: str, marked: Marked) -> Fraction:
    if not 0 <= (value := rational(marks)) <= marked.max_marks:
        raise InputError(f"the marks must be from 0 to {float(marked.max_marks):g}")
    return value / marked.max_marks if marked.max_marks else Fraction(1)


def decide(
    view: View,
    student: str,
    key: str,
    reason: str,
    share: Fraction | None = None,
    retyped: str | None = None,
    watcher: Watcher = UNWATCHED,
) -> None:
    """Store a decision on the answer that the view shows. The view then has it, too."""
    decision = {
        "part": key,
        "share": None if share is None else str(share),
        "retyped": retyped,
        "reason": reason,
        "answer": answer_at(view, student, key),
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    with view.records.locked(watcher) as records:
        view.overrides = records.load(Overrides)
        view.overrides.students.setdefault(student, []).append(decision)
        records.save(view.overrides)


@dataclass(frozen=True)
class Overridden:
    student: str
    key: str
    max_marks: Fraction


def override(sheet: Sheet, who: str, part: str, marks: str, reason: str, watcher: Watcher = UNWATCHED) -> Overridden:
    view = View(sheet)
    student, slot = view.directory.require(who), view.slots.for_heading(part)
    if not slot:
        raise InputError(f"there is no part {part!r}; the parts are {', '.join(view.slots.by_key)}")
    if not reason.strip():
        raise InputError("--reason must not be empty")
    marked = marked_parts(view, student)[slot.key]
    decide(view, student, slot.key, reason, share_of(marks, marked), watcher=watcher)
    return Overridden(student, slot.key, marked.max_marks)


def awaiting_review(sheet: Sheet, group: str | None, watcher: Watcher = UNWATCHED) -> list[str]:
    with Records.of(sheet).locked(watcher):
        view = View(sheet)
        results = assess(view, watcher)
    people = view.directory.students
    if group is not None and not any(student.is_in(group) for student in people.values()):
        known = sorted({student.group for student in people.values()} - {""})
        raise InputError(f"nobody is in the group {group!r}; the groups are: {some(known) or 'none'}")
    return [s for s, result in results.items() if result.provisional and (group is None or people[s].is_in(group))]


def likely_readings(case: Case, slot: Slot, typed: str) -> list[str]:
    """As texts that have exactly one."""
    exercise, writer = case.variant.exercises[slot.number - 1], case.variant.writers()[slot.number - 1]

    def readings(text: str) -> list[str]:
        read = read_part(exercise, slot.part, text)
        if isinstance(read, Reading):
            return [text]
        return [form_of(slot.part).spelled(writer, each.value, each.rounded) for each in read.readings]

    found = []
    for text in case.doubts[slot.key].texts if slot.key in case.doubts else [typed]:
        attempts = (text, f"{text}, otherwise 0", text.partition("=")[2].strip())
        found += next(filter(None, map(readings, attempts)), [])
    return list(dict.fromkeys(found))
