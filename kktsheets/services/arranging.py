"""Arrangements for one student or team: another team, more time, or being excused."""

from collections.abc import Iterator
from dataclasses import replace

from generator.errors import InputError
from kktsheets.course.directory import team_key
from kktsheets.course.times import written_time
from kktsheets.output.documents import handout_paths
from kktsheets.output.exports import prune, remove_gradebook
from kktsheets.services import teams
from kktsheets.services.building import make_handouts
from kktsheets.services.drawing import drawn
from kktsheets.store.facts import Excuse, Extension, Move
from kktsheets.store.issued import Issued
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.view import View
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, some, warning


def extend(sheet: IssuedSheet, who: str, until: str) -> tuple[Notice, ...]:
    assignment, time = sheet.assignment_for(who), sheet.course.deadline_at(written_time(until))
    if (due := sheet.deadline.due) and time <= due:
        raise InputError(f"that is no extension: the sheet is due on {sheet.course.stated(due)}")
    number = sheet.records.journal.append(
        Extension(time, tuple(map(sheet.issued.alone, sheet.issued.members(assignment))))
    )
    whose = (
        f"{sheet.issued.called(assignment)} ({sheet.holder(assignment).id})"
        if sheet.issued.is_team(assignment)
        else assignment
    )
    said = Notice(f"{whose} may hand in until {sheet.course.local(time):%Y-%m-%d %H:%M %Z}. This is event {number}.")
    if View(sheet, assignment).standing(assignment).is_closed:
        return said, warning("They may have seen their answers already, so a hand-in will still wait for a tutor.")
    return (said,)


def excuse(sheet: IssuedSheet, who: str, reason: str) -> tuple[Notice, ...]:
    """A student's id excuses them alone; a team's name all its members."""
    if not reason.strip():
        raise InputError("--reason must not be empty")
    student = sheet.directory.find(who)
    students = (student,) if student else tuple(sheet.issued.members(sheet.assignment_for(who)))
    number = sheet.records.journal.append(Excuse(tuple(map(sheet.issued.alone, students)), reason))
    said = f"Excused {some(students)}: the gradebook leaves {sheet.name} out for them. This is event {number}."
    return Notice(said), *remove_gradebook(sheet.course)


def move(sheet: IssuedSheet, who: str, to: str | None, watcher: Watcher = UNWATCHED) -> tuple[Notice, ...]:
    """`to` is a team, or a student whom they join. With None, they work alone."""
    if not (student := sheet.directory.find(who)):
        raise InputError(f"no sheet was issued to a student {who!r}")
    move = Move(student, sheet.issued.teams.get(student), _team_for(sheet, to) if to else None)
    if move.was == move.now:
        raise InputError(f"{student} is {f'in {sheet.issued.called(move.was)}' if move.was else 'alone'} already")
    if move.now:
        _check_lateness(View(sheet, move.now), student, move.now)
    after, alone = carry_out(sheet, move, watcher), sheet.issued.alone
    staying = tuple(map(alone, after.issued.members(move.was or "")))
    number = sheet.records.journal.append(replace(move, student=alone(student), staying=staying))
    return (
        *_on_moving(View(after), student, move.was or after.issued.alone(student)),
        *prune(after),
        Notice(f"This is event {number}."),
    )


def _check_lateness(view: View, student: str, team: str) -> None:
    """A newcomer's extension is the team's from then on, but must not excuse unseen what came late before."""
    sheet, standing = view.sheet, view.standing(team)
    joint = view.deadline_of([student, *sheet.issued.workers(team)])
    hand_ins = (event.fact for event in standing.counted_or_held)
    times = [(each.received, each.is_said_late) for each in hand_ins if not each.is_valued]
    if joint.due and any(joint.worth(*time) != standing.deadline.worth(*time) for time in times):
        member, until = sheet.issued.workers(team)[0], f"{sheet.course.local(joint.due):%Y-%m-%d %H:%M}"
        raise InputError(
            f"{sheet.issued.called(team)} has handed in late, and would now have the extension of {student}. "
            f"If that is meant, first run: kktsheets extend {sheet.path} {member} {until}\n"
            "If not, first settle what that hand-in is worth, with `accept --share`"
        )


def carry_out(sheet: IssuedSheet, move: Move, watcher: Watcher = UNWATCHED) -> IssuedSheet:
    with sheet.records.locked("issuing", watcher) as locked:
        old = Issued.load(sheet.records.issued_path())
        if old.teams.get(move.student) != move.was:
            raise InputError(f"{move.student} has been moved since")
        if old.is_exam:
            raise InputError("an exam has no teams")
        moved = teams.moved(old, [move.student], move.now)
        locked.save(issued := drawn(sheet, moved, old, watcher, moved.assignments))
        make_handouts(after := replace(sheet, issued=issued), locked, watcher)
    return after


def _team_for(sheet: IssuedSheet, name: str) -> str:
    issued = sheet.issued
    named = [each for each in issued.codes if issued.is_team(each) and team_key(issued.called(each)) == team_key(name)]
    team = named[0] if named and not sheet.directory.find_any(name) else sheet.assignment_for(name)
    if not issued.is_team(team):
        raise InputError(f"{team} is in no team on this sheet; a hand-in of theirs can count for another by `accept`")
    return team


def _on_moving(view: View, student: str, was: str) -> Iterator[Notice]:
    sheet, issued = view.sheet, view.sheet.issued
    now, handout = issued.assignment_of(student), handout_paths(sheet, student).sheet.parent
    company = f"in {issued.called(now)} ({sheet.holder(now).id})" if issued.is_team(now) else "alone"
    marks = (
        "and gets the marks for what has been handed in for it" if now in view.graded else "which is not handed in yet"
    )
    yield Notice(f"{student} now works {company}, on the sheet in {handout}, {marks}.")
    if (deadline := view.deadline(now)).is_extended and deadline.due:
        yield Notice(f"With an extension, they may hand in until {sheet.course.local(deadline.due):%Y-%m-%d %H:%M %Z}.")
    if (left := view.standing(was)).history or left.held or left.decisions:
        stays = f"still counts for {some(issued.members(was))}" if issued.members(was) else "counts for nobody now"
        yield warning(f"The hand-in of {issued.called(was)} {stays}.")
