"""Take in a batch of files. One bad file never stops it, and none is dropped without a line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from generator.errors import InputError
from kktsheets.intake.finding import Finder, Found
from kktsheets.intake.identity import Owner, Owners
from kktsheets.intake.novelty import is_news, settled_by, unknown_pieces
from kktsheets.intake.own_files import is_in_course
from kktsheets.intake.sorting import hand_ins, only_rows_of, without_other_sheets
from kktsheets.intake.uploads import uploads
from kktsheets.lms.accounts import Accounts
from kktsheets.services.announcing import about_known, about_new
from kktsheets.store.facts import Batch, Decided, HandIn, Listed, Release, Ruling, Undo
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.submission import Source
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, Watcher, counted, some, warning


def receive(
    sheet: IssuedSheet, paths: Sequence[Path], student: str | None, issue: int | None, watcher: Watcher
) -> list[Notice]:
    """Record the hand-ins in `paths`: as `student`'s if one is named, and as answers to `issue` unless they say."""
    if issue and issue > sheet.issued.issue:
        raise InputError(f"{sheet.name} has no issue {issue}; the latest is {sheet.issued.issue}")
    view = View(sheet)
    finder = _search(view, paths, issue, watcher)
    found, notices = without_other_sheets(sheet, finder.found)
    lists = [each for each in finder.lists if (found or not notices) and _is_new_list(view, each)]
    owners = Owners(sheet, finder.accounts, found)
    if student:
        found, about_rows = only_rows_of(sheet.issued.assignment_of(student), found, owners)
        notices += about_rows
    owned = [(each, owners.named(student, each) if student else owners.of(each)) for each in found]
    owned, replaced = _latest_rows(owned)
    arrived, simulated = _apart_from_simulated(view, hand_ins(sheet, owned, insists=bool(student)))
    lists += _new_places(view, finder.accounts, owned)
    recorded = record(View(sheet), arrived, lists, tuple(path.name or str(path) for path in paths))
    return [*finder.notices, *notices, *replaced, *simulated, *recorded]


def _search(view: View, paths: Sequence[Path], issue: int | None, watcher: Watcher) -> Finder:
    finder = Finder(view.sheet, Accounts.recorded(view), issue)

    def is_ours(file: Path, given: Path) -> bool:
        if found := is_in_course(view.sheet.course, file, given):
            finder.ours.append(file.name)
        return found

    for upload in watcher.progress(uploads(paths, is_ours), "Reading files", None):
        finder.take(upload)
    if finder.litter:
        finder.notices.append(Notice(f"Skipped as system files: {some(finder.litter, 5)}"))
    if finder.ours:
        finder.notices.append(
            warning(f"Not taken for answers, as the course's own files or kktsheets' output: {some(finder.ours, 5)}")
        )
    finder.notices += [
        Notice(f"{each.name}: taken as {each.lms.title()}'s list of participants.") for each in finder.lists
    ]
    return finder


def _is_new_list(view: View, listed: Listed) -> bool:
    return [each.stored for each in view.lists(listed.lms) if each.stored][-1:] != [listed.stored]


def _latest_rows(owned: Sequence[tuple[Found, Owner]]) -> tuple[list[tuple[Found, Owner]], list[Notice]]:
    """Of the rows that a form has from one sender, the last counts."""
    sent: dict[Owner, list[Source]] = defaultdict(list)
    for found, owner in owned:
        sent[owner] += [found.piece.source] if owner.assignments and found.piece.source.clock == "form" else []
    kept, notices = [], []
    for found, owner in owned:
        if any(other.later_than(found.piece.source) for other in sent[owner]):
            notices.append(Notice(f"{found.piece.source}: a later row from {owner.assignments[0]} counts instead."))
        else:
            kept.append((found, owner))
    return kept, notices


def _new_places(view: View, accounts: Accounts, owned: Sequence[tuple[Found, Owner]]) -> Iterator[Listed]:
    places: dict[str, dict[str, str]] = defaultdict(dict)
    for found, owner in owned:
        account = accounts.uploader(found.piece.source.name)
        if account and account.place and owner.is_vouched:
            student = accounts.student(account) or owner.assignments[0]
            if accounts.places[account.lms].get(student) != account.place:
                places[account.lms][student] = account.place
    return (Listed(lms, places=new) for lms, new in places.items())


def _apart_from_simulated(view: View, arrived: Sequence[HandIn]) -> tuple[list[HandIn], list[Notice]]:
    """Made-up hand-ins never stand beside real ones."""
    real = [each for each in (*arrived, *(e.fact for e in view.hand_ins)) if each.assignment and not each.is_simulated]
    if not real:
        return list(arrived), []
    taken = [
        replace(each, pieces=pieces)
        for each in arrived
        if (pieces := tuple(piece for piece in each.pieces if not piece.file.is_simulated))
    ]
    count = sum(piece.file.is_simulated for each in arrived for piece in each.pieces)
    left_out = (
        [warning(f"Left out {counted(count, 'simulated file')}, since there are real hand-ins.")] if count else []
    )
    return taken, [*left_out, *withdraw_simulated(view)]


def withdraw_simulated(view: View) -> list[Notice]:
    if not (made_up := {event.number for event in view.hand_ins if event.fact.is_simulated}):
        return []
    upon_them = [
        event.number
        for event in view.events
        if (isinstance(event.fact, Decided) and event.fact.on in made_up)
        or (isinstance(event.fact, Release) and len(made_up) == len(view.hand_ins))
    ]
    view.sheet.records.journal.append(Undo((*sorted(made_up), *upon_them), why="they were simulated"))
    return [Notice(f"Withdrew {counted(len(made_up), 'simulated hand-in')}, since there is a real one now.")]


def record(view: View, arrived: Sequence[HandIn], lists: Sequence[Listed], names: tuple[str, ...]) -> list[Notice]:
    sheet = view.sheet
    settled = settled_by(view, arrived)
    new, notices = list[HandIn](), list[Notice]()
    for hand_in in arrived:
        unknown = replace(hand_in, pieces=unknown_pieces(view, hand_in, settled))
        if unknown.pieces and is_news(view, unknown, settled):
            new.append(unknown)
        else:
            notices += about_known(view, hand_in)
    known = f"; {len(arrived) - len(new)} had been recorded before" if len(arrived) > len(new) else ""
    summary = f"Recorded {counted(sum(bool(each.assignment) for each in new), 'new submission')}{known}"
    if not (new or lists or settled):
        return [*notices, Notice(f"{summary}.")]
    rulings = [Ruling(event.number, "it was passed again", assignment=event.fact.assignment) for event in settled]
    number = sheet.records.journal.append(Batch(names), *lists, *rulings, *new)
    return [*notices, *about_new(view, View(sheet), number), Notice(f"{summary}. This is event {number}.")]
