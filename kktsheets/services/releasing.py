"""Feedback is out: from now on, a hand-in waits for a tutor."""

from collections.abc import Iterator
from dataclasses import replace

from kktsheets.services.grading import Graded, regrade
from kktsheets.store.facts import Release
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.view import View
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, some, warning


def release(sheet: IssuedSheet, watcher: Watcher = UNWATCHED) -> Graded:
    graded = regrade(sheet, watcher)
    view = graded.view
    earlier = next((event for event in view.releases if event.fact.to is None), None)
    if earlier and all(view.standing(assignment).is_closed for assignment in view.graded):
        said = f"{sheet.name} was released already, in event {earlier.number}."
    else:
        number = sheet.records.journal.append(Release(graded.view.last))
        said = f"{sheet.name} is released, as event {number}. From now on, a hand-in waits for a tutor."
    return replace(graded, notices=(*graded.notices, Notice(said), *on_extensions(sheet)))


def on_extensions(sheet: IssuedSheet) -> Iterator[Notice]:
    view = View(sheet)
    working = [each for each in sheet.issued.assignments if view.is_still_working(each)]
    if exposed := list(filter(view.is_exposed, working)):
        yield warning(
            f"On an extension, and so their hand-ins will wait for a tutor: {some(exposed)}. "
            "Others' feedback has answers to their sheets."
        )
    if free := [each for each in working if each not in exposed and each not in view.graded]:
        shared = any(item.request.has_own_data for item in sheet.items)
        caveat = (
            " The others' feedback has the rubrics and comments on texts that are the same for all." if shared else ""
        )
        yield Notice(f"On an extension, and so still free to hand in: {some(free)}.{caveat}", is_warning=shared)
