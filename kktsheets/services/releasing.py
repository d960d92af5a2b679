"""Feedback is out: from now on, a hand-in waits for a tutor."""

from collections.abc import Iterator
from dataclasses import replace

from kktsheets.services.grading import Graded, regrade
from kktsheets.store.facts import Release
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.view import View
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, some


def release(sheet: IssuedSheet, watcher: Watcher = UNWATCHED) -> Graded:
    graded = regrade(sheet, watcher)
    view = graded.view
    earlier = next((event for event in view.releases if event.fact.to is None), None)
    if earlier and all(view.standing(assignment).is_closed for assignment in view.graded):
        said = f"{sheet.name} was released already, in event {earlier.number}."
    else:
        number = sheet.records.journal.append(Release(graded.view.last))
        said = f"{sheet.name} is released, as event {number}. From now on, a hand-in waits for a tutor."
    return replace(graded, notices=(*graded.notices, Notice(said), *on_extensions(view)))


def on_extensions(view: View) -> Iterator[Notice]:
    if working := [
        each for each in view.sheet.issued.assignments if view.is_still_working(each) and each not in view.graded
    ]:
        shared = any(item.request.has_own_data for item in view.sheet.items)
        fate = (
            "so their hand-ins will wait for a tutor" if view.sheet.has_shared_answers else "so still free to hand in"
        )
        caveat = " The others' feedback has the answers to exercises that are the same for all." if shared else ""
        yield Notice(f"On an extension, and {fate}: {some(working)}.{caveat}", is_warning=shared)
