"""Giving each student on the roster their exercises, once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from generator.errors import InputError
from generator.marks import worth_split
from generator.registry import KINDS
from kktsheets.course.directory import canonical
from kktsheets.course.folder import Sheet
from kktsheets.course.roster import load_roster, on_worksheets
from kktsheets.course.student import Student
from kktsheets.services import teams
from kktsheets.services.drawing import drawn
from kktsheets.services.proofreading import check_texts
from kktsheets.services.safeguards import check_course, check_ids, check_removal, with_private_secret
from kktsheets.store.facts import Issue
from kktsheets.store.issued import Entry, Issued, as_texts
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.matching import differences, matched
from kktsheets.store.opening import issued_so_far
from kktsheets.store.records import Locked, Records
from kktsheets.system.notices import Notice, Watcher, counted, some, warning


@dataclass(frozen=True)
class Leave:
    """What the instructor has expressly allowed."""

    reissue: bool = False
    anyway: bool = False  # though it looks like a slip
    new_teams: bool = False


def changes(sheet: Sheet, issued: Issued) -> list[str]:
    """What in the sheet's file needs a reissue."""
    same_conventions = issued.conventions == dict(sheet.course.settings.conventions.numbers)
    conventions = (
        [] if same_conventions else ["the conventions in course.yaml (objective, margin or offset) have changed"]
    )
    return [*conventions, *differences(issued.exercises, sheet.settings.exercises)]


def issue(sheet: Sheet, locked: Locked, watcher: Watcher, leave: Leave = Leave()) -> tuple[IssuedSheet, list[Notice]]:
    """Bring issued.json up to the roster."""
    records, roster = locked.records, load_roster(sheet.course)
    old = issued_so_far(sheet, records)
    if (old.is_exam if old else sheet.settings.minutes) and not leave.anyway:
        raise InputError(
            f"{sheet.name} is an exam, which this would hand out to everyone. Print it with `kktsheets exam`; "
            "only `build --anyway` makes it a homework sheet"
        )
    changed = changes(sheet, old) if old else []
    if changed and not leave.reissue:
        raise InputError(
            "\n  ".join([f"{sheet.path} differs from what has been issued:", *changed])
            + "\nUndo this, or hand out new sheets with `kktsheets build --reissue`."
        )
    check_texts(sheet)
    if not leave.anyway:
        check_ids(sheet.course, roster, old)
        check_course(sheet, roster, is_new=old is None)
        if old:
            check_removal(sheet, old)
    sheet, notices = with_private_secret(sheet)
    issued = _in_teams(
        sheet, records, enrolled(following_issue(sheet, records, old, bool(changed)), roster), old, leave
    )
    issued = drawn(sheet, issued, old, watcher, issued.assignments)
    notices += on_worksheets(sheet.course)
    notices += teams.on_differences(sheet, issued, teams.on_roster(sheet, issued))
    if old and (regrouped := _regrouped(old, issued)):
        notices.append(warning(f"These have another sheet now, which they must be given: {some(regrouped)}."))
    record_issue(locked, old, issued, changed)
    if old and changed:
        said = f"Reissued. The earlier record is kept as {records.issued_path(old.issue)}."
        notices.append(Notice("\n  ".join([said, *changed])))
    return IssuedSheet(sheet.course, sheet.path, sheet.settings, records, issued), notices


def following_issue(sheet: Sheet, records: Records, old: Issued | None, is_reissue: bool) -> Issued:
    return _next(sheet, old, _deleted(records, old) if is_reissue else None)


def record_issue(locked: Locked, old: Issued | None, issued: Issued, changed: Sequence[str]) -> None:
    if old and changed:
        locked.save(old, is_earlier=True)
    locked.save(issued)
    if note := _note(old if locked.records.journal.last() else None, issued, changed):
        locked.records.journal.append(Issue(issued.issue, note))


def _deleted(records: Records, old: Issued | None) -> list[Entry]:
    """The exercises that only earlier issues have. One that is put back is the same again."""
    earlier = (Issued.load(records.issued_path(n)) for n in range(1, old.issue if old else 1))
    present = {entry.id for entry in old.exercises} if old else set()
    return list(
        {entry.id: entry for issued in earlier for entry in issued.exercises if entry.id not in present}.values()
    )


def _next(sheet: Sheet, old: Issued | None, deleted: list[Entry] | None) -> Issued:
    """With the exercises of the sheet's file, and as yet the old variants. `deleted` is None unless it is a reissue."""
    path, conventions = sheet.path.resolve(), dict(sheet.course.settings.conventions.numbers)
    file = path.relative_to(sheet.course.root).as_posix() if path.is_relative_to(sheet.course.root) else path.name
    old = old or Issued(1, file, conventions, ())
    number, requests = old.issue + (deleted is not None), sheet.settings.exercises
    entries: list[Entry] = []
    for position, (continued, request) in enumerate(zip(matched(old.exercises, requests), requests, strict=True), 1):
        back = (each for each in deleted or () if each.is_for(request) and each.id not in [e.id for e in entries])
        match = continued or next(back, None)
        if match and match.is_for(request):
            entries.append(replace(match, options=request.as_set, marks=as_texts(match.item(request).marks)))
            continue
        kind, weights = KINDS[request.kind], KINDS[request.kind].asked(request)
        # Two exercises with the same options must not get the same data.
        taken = {each.draw for each in (*old.exercises, *entries) if each.drawn_with == request.as_issued}
        draw, marks = next(n for n in count(position) if n not in taken), as_texts(worth_split(request.worth, weights))
        id_ = match.id if match else f"{number}.{position}"
        entries.append(
            Entry(id_, kind.name, kind.version, request.as_set, request.as_issued, draw, as_texts(weights), marks)
        )
    return replace(old, issue=number, file=file, conventions=conventions, exercises=entries)


def enrolled(issued: Issued, roster: Sequence[Student]) -> Issued:
    """A student keeps the spelling of their id under which they were first issued."""
    spellings = {canonical(student): student for student in issued.people}
    known = {s.id if s.id in issued.people else spellings.get(canonical(s.id), s.id): s.record() for s in roster}
    # An id that was a slip for one student may be the true one of another, who must not get the first one's work.
    apart = {
        student: [f"{student} (2)"] for student in known if student in issued.loners and student not in issued.people
    }
    people = {**issued.people, **known}
    return replace(issued, roster=list(known), people=people, earlier_ids={**issued.earlier_ids, **apart})


def _in_teams(sheet: Sheet, records: Records, issued: Issued, old: Issued | None, leave: Leave) -> Issued:
    listed, new = teams.on_roster(sheet, issued), issued.people.keys() - (old.people if old else ())
    if not (leave.anyway or (old and not leave.new_teams)):
        teams.check_names(issued, listed)
    if clash := set(map(issued.alone, new)) & {*issued.codes, *issued.teams.values()}:
        raise InputError(f"the id {min(clash)} is the name of a team on this sheet")
    journal = records.journal
    handed_in = [*journal.with_real_hand_ins(), *journal.with_marks_by_hand()] if listed or leave.new_teams else []
    if not leave.new_teams:
        return teams.with_newcomers(issued, listed, new, handed_in)
    regrouped = teams.regrouped(issued, listed)
    is_only_renamed = regrouped.teams == issued.teams and regrouped.team_names != issued.team_names
    if handed_in and not is_only_renamed:
        raise InputError(
            f"{sheet.name} has hand-ins or marks, so its teams stay. `kktsheets move` moves a single student"
        )
    return regrouped


def _regrouped(old: Issued, new: Issued) -> list[str]:
    return [student for student in old.people if old.assignment_of(student) != new.assignment_of(student)]


def _note(old: Issued | None, new: Issued, changed: Sequence[str]) -> str:
    if not old:
        return "as an exam" if new.is_exam else f"to {counted(len(new.roster), 'student')}"
    joined, left = (sorted(set(a.roster) - set(b.roster)) for a, b in ((new, old), (old, new)))
    pairs = enumerate(zip(old.exercises, new.exercises, strict=False), 1)
    reweighted = [] if changed else [f"exercise {n} has new marks" for n, (a, b) in pairs if a.marks != b.marks]
    renamed = [f"{old.called(a)} is now {new.called(a)}" for a in old.codes if old.called(a) != new.called(a)]
    moves = {
        "joined": joined,
        "left": left,
        "changed teams": _regrouped(old, new),
        "drawn": [each for each in new.versions if each not in old.versions],
    }
    return "; ".join(
        [*changed, *reweighted, *renamed, *(f"{some(students)} {verb}" for verb, students in moves.items() if students)]
    )
