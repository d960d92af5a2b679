"""Feedback is out: from now on, a hand-in waits for a tutor."""

from dataclasses import replace

from kktsheets.services.grading import Graded, regrade
from kktsheets.store.facts import Release
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.system.notices import UNWATCHED, Notice, Watcher


def release(sheet: IssuedSheet, watcher: Watcher = UNWATCHED) -> Graded:
    graded = regrade(sheet, watcher)
    if earlier := next((event for event in graded.view.releases if event.fact.to is None), None):
        said = f"{sheet.name} was released already, in event {earlier.number}."
    else:
        number = sheet.records.journal.append(Release(graded.view.last))
        said = f"{sheet.name} is released, as event {number}. From now on, a hand-in waits for a tutor."
    return replace(graded, notices=(*graded.notices, Notice(said)))
