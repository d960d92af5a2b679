"""An id that is corrected in the roster. The student keeps their exercises, team, hand-ins and marks on every sheet."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from generator.errors import InputError
from kktsheets.course.directory import canonical
from kktsheets.course.folder import Sheet
from kktsheets.course.roster import load_roster
from kktsheets.output.exports import prune
from kktsheets.services.building import make_handouts, remove_handout
from kktsheets.services.grading import regrade
from kktsheets.services.safeguards import last_built, new_ids
from kktsheets.store.facts import Issue
from kktsheets.store.issued import Issued
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.opening import all_issued, open_issued, records_of
from kktsheets.store.people import as_on, check_people
from kktsheets.store.view import View
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, some

T = TypeVar("T")


def take_new_ids(built: Sheet, watcher: Watcher = UNWATCHED) -> list[Notice]:
    course = built.course
    roster, sheets = load_roster(course), list(all_issued(course))
    check_people(course, roster)
    pairs = {old: new for each in sheets for old, new in new_ids(roster, each.issued, each.name == built.name).items()}
    pairs |= {old: new for each in last_built(course) for old, new in new_ids(roster, each).items()}
    by_key = {canonical(old): new for old, new in pairs.items()}
    # All are planned before any is changed, so that a refusal leaves the course whole.
    plans = [(sheet, dict(_plan(sheet, by_key))) for sheet in sheets]
    notices = [notice for sheet, plan in plans if plan for notice in _carry_out(sheet, plan, watcher)]
    return notices or [Notice("No student has a new id.")]


def confirm_people(sheet: Sheet, watcher: Watcher = UNWATCHED) -> None:
    """The roster has the right people under this sheet's ids, however unlike those that it had."""
    with records_of(sheet).locked("issuing", watcher) as locked:
        locked.save(as_on(load_roster(sheet.course), open_issued(sheet, anyway=True).issued))


def _plan(sheet: IssuedSheet, pairs: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Where a sheet was issued under both ids, the one with work on it stays."""
    issued, view = sheet.issued, View(sheet)
    spellings = {canonical(student): student for student in issued.people}
    for old, new in ((old, pairs[key]) for key, old in spellings.items() if key in pairs):
        twin = spellings.get(canonical(new))
        if twin and len({issued.assignment_of(old), issued.assignment_of(twin)}.intersection(view.graded)) > 1:
            raise InputError(
                f"{sheet.name} has hand-ins of both {old} and {twin}. Withdraw those of one, with `log` and `undo`"
            )
        yield old, twin or new


def _carry_out(sheet: IssuedSheet, plan: Mapping[str, str], watcher: Watcher) -> Iterator[Notice]:
    said = some([f"{old} is now {new}" for old, new in plan.items()])
    with sheet.records.locked("issuing", watcher) as locked:
        issued = Issued.load(sheet.records.issued_path())
        graded = View(sheet).graded
        for old, new in plan.items():
            is_new_at_work = new in issued.people and issued.assignment_of(new) in graded
            is_apart = issued.assignment_of(old) != issued.assignment_of(new)
            issued = _renamed(issued, old, new, stays=new if is_new_at_work and is_apart else old)
            remove_handout(sheet, old)
        locked.save(issued)
        sheet = IssuedSheet(sheet.course, sheet.path, sheet.settings, sheet.records, issued)
        sheet.records.journal.append(Issue(issued.issue, said))
        if sheet.path.exists() and not issued.is_exam:
            make_handouts(sheet, locked, watcher)
    yield Notice(f"{sheet.name}: {said}.")
    yield from prune(sheet)
    if View(sheet).graded:
        yield from regrade(sheet, watcher).notices


def _renamed(issued: Issued, old: str, new: str, stays: str) -> Issued:
    """They have the sheet and the team of the id that `stays`, and all that was arranged under either."""

    def moved(by_student: Mapping[str, T]) -> dict[str, T]:
        return {new if s == stays else s: each for s, each in by_student.items() if s == stays or s not in (old, new)}

    def listed(students: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(new if student == old else student for student in students))

    return replace(
        issued,
        roster=listed(issued.roster),
        people=moved(issued.people),
        teams=moved(issued.teams),
        former={team: listed(students) for team, students in issued.former.items()},
        earlier_ids=moved(issued.earlier_ids) | {new: [*dict.fromkeys((*issued.ids_of(stays), *issued.ids_of(old)))]},
    )
