"""kktsheets review and kktsheets override"""

from pathlib import Path

from generator.errors import InputError
from kktsheets import console
from kktsheets.commands.dialogue import Quit, review_student, share_of
from kktsheets.course.folder import Sheet
from kktsheets.marking import Marker
from kktsheets.output.assessment import assess
from kktsheets.output.results import publish


def override(path: Path, who: str, part: str, marks: str, reason: str) -> None:
    marker = Marker(Sheet.open(path))
    student, slot = marker.directory.require(who), marker.slots.for_heading(part)
    if not slot:
        raise InputError(f"there is no part {part!r}; the parts are {', '.join(marker.slots.by_key)}")
    if not reason.strip():
        raise InputError("--reason must not be empty")
    marked = marker.by_key(marker.case(student))[slot.key]
    marker.decide(student, slot.key, reason, share=share_of(marks, marked))
    console.say(f"{student}, {slot.key}: {marks} of {float(marked.max_marks):g} marks.")
    _regrade(marker.sheet)


def review(path: Path, group: str | None) -> None:
    sheet = Sheet.open(path)
    with sheet.records.locked():
        marker = Marker(sheet)
        results = assess(marker)
    groups = {
        s.id: {g.strip().casefold() for g in (s.group, *s.group.split(","))} for s in marker.directory.students.values()
    }
    if group is not None and not any(group.casefold() in names for names in groups.values()):
        known = sorted({student.group for student in marker.directory.students.values()} - {""})
        raise InputError(f"nobody is in the group {group!r}; the groups are: {console.some(known) or 'none'}")
    waiting = [
        s for s, entry in results.items() if entry["provisional"] and (group is None or group.casefold() in groups[s])
    ]
    if not waiting:
        console.say("Nothing awaits review.")
        return
    try:
        for count, student in enumerate(waiting, 1):
            review_student(Marker(sheet, marker.issued), student, f"{count}/{len(waiting)}")
    except (Quit, EOFError, KeyboardInterrupt):
        console.say("\nStopped. The decisions so far are kept.")
    _regrade(sheet)


def _regrade(sheet: Sheet) -> None:
    with sheet.records.locked():
        results = publish(Marker(sheet))
    console.say(
        f"Marks and feedback are up to date. Still provisional: {sum(e['provisional'] for e in results.values())}."
    )
