"""Take in a batch of files. One bad file never stops it, and none is dropped without a line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from generator.errors import InputError
from kktsheets.course.times import in_utc, is_day, written_time
from kktsheets.intake.exam_copies import without_clashes
from kktsheets.intake.finding import Finder, Found
from kktsheets.intake.hindsight import news, on_gaps
from kktsheets.intake.identity import Owner, Owners
from kktsheets.intake.novelty import doubted_by, is_news, settled_by, unknown_pieces, with_its_past
from kktsheets.intake.other_issues import with_issue_doubted
from kktsheets.intake.other_sheets import with_misplaced_held
from kktsheets.intake.own_files import is_in_course
from kktsheets.intake.receipts import Receipts
from kktsheets.intake.retiming import retimed, with_known_time
from kktsheets.intake.scans.paging import Pager
from kktsheets.intake.sorting import check_one_owner, hand_ins, only_rows_of, with_known_uploader, without_other_sheets
from kktsheets.intake.strangers import with_keys_held, with_strangers_held
from kktsheets.intake.uploads import uploads
from kktsheets.lms.accounts import Accounts
from kktsheets.lms.canvas import excused_in_canvas
from kktsheets.lms.vetting import objection, uploaders, with_absentees
from kktsheets.services.announcing import about_known, about_new
from kktsheets.services.booklets import about_pages, with_holders
from kktsheets.store.facts import Batch, Decided, Excuse, Fact, HandIn, Listed, Release, Ruling, Undo
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, Watcher, counted, some, warning


@dataclass(frozen=True)
class Told:
    """What the instructor says of the files."""

    student: str | None = None
    issue: int | None = None  # unless they say so themselves
    received: str | None = None  # unless an LMS says


def receive(sheet: IssuedSheet, paths: Sequence[Path], told: Told, watcher: Watcher) -> list[Notice]:
    student, issue = told.student and sheet.directory.require(told.student), told.issue
    if issue and issue > sheet.issued.issue:
        raise InputError(f"{sheet.name} has no issue {issue}; the latest is {sheet.issued.issue}")
    view = View(sheet)
    received = _received(view, told.received) if told.received else None
    finder = _search(view, paths, issue, watcher)
    found, notices = without_other_sheets(sheet, finder.in_order())
    is_outdated = any(finder.accounts.is_outdated(listed.lms, table) for listed, table in finder.lists)
    lists = _lists(view, finder, found, notices) if found or not notices else []
    is_fresh = any(each.lms == "moodle" for each in lists)
    receipts = Receipts(view, finder.accounts, is_fresh, received, is_outdated and not is_fresh)
    if lists and not (student or received):
        found += with_known_uploader(view, finder.accounts, found)
    lists = [each for each in lists if _is_new_list(view, each)]
    owners = Owners(sheet, finder.accounts, found)
    if student:
        check_one_owner(found, owners)
        found, about_rows = only_rows_of(sheet.issued.assignment_of(student), found, owners)
        notices += about_rows
    owned = [(each, owners.named(student, each) if student else owners.of(each)) for each in found]
    owned = owned if student else with_keys_held(view, list(with_strangers_held(view, owned)))
    owned, clashes = without_clashes(view, owned)
    arrived = with_misplaced_held(view, hand_ins(view, owned, receipts, insists=bool(student)))
    arrived = [with_issue_doubted(sheet, each) for each in arrived]
    timed_rows = {each.piece.source.content for each in found if each.row and each.row.is_time_told}
    new_times = retimed(view, arrived, received, timed_rows)
    arrived, simulated = _apart_from_simulated(view, arrived)
    lists += _new_places(view, finder.accounts, owned)
    further = *lists, *news(receipts, arrived), *new_times, *_excuses(view, finder.accounts, lists, notices)
    recorded = record(View(sheet), arrived, further, [path.name or str(path) for path in paths])
    if new_times:
        whose = some([each.assignment or f"hand-in {each.on}" for each in new_times])
        notices.append(Notice(f"Changed the time of what was recorded before: {whose}."))
    return [
        *finder.notices,
        *finder.pager.notices,
        *notices,
        *clashes,
        *simulated,
        *recorded,
        *on_gaps(receipts, View(sheet)),
    ]


def _received(view: View, text: str) -> datetime:
    moment = in_utc(written_time(text), view.sheet.course.settings.timezone)
    for deadline in {view.sheet.deadline, *map(view.deadline, view.sheet.issued.assignments)}:
        if doubt := deadline.doubt(moment, is_day(text)):
            raise InputError(f"`{text:.50}` {doubt}; write it like 2027-01-18 10:00")
    return moment


def _search(view: View, paths: Sequence[Path], issue: int | None, watcher: Watcher) -> Finder:
    finder = Finder(view.sheet, Accounts.recorded(view), Pager(view.sheet, watcher), issue)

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
    if finder.reviews:
        finder.notices.append(Notice(f"Skipped as peer reviews: {some(finder.reviews, 5)}"))
    return finder


def _lists(view: View, finder: Finder, found: Sequence[Found], notices: list[Notice]) -> list[Listed]:
    """Those that belong to this sheet. The finder's accounts learn them."""
    accounts, taken, has_newer = finder.accounts, [], False
    zipped = [*filter(None, (accounts.uploader(each.piece.source.name) for each in found))]
    for listed, table in finder.lists:
        if why := objection(view, accounts, listed, table, zipped or uploaders(view, accounts)):
            notices.append(warning(f"{listed.name}: not used, as the worksheet of another assignment: {why}."))
            continue
        if accounts.is_outdated(listed.lms, table):
            notices.append(warning(f"{listed.name}: not used, as a newer worksheet has been passed."))
            has_newer = True
            continue
        accounts.learn(listed.lms, table)
        taken.append(with_absentees(view, listed, table))
        notices.append(Notice(f"{listed.name}: taken as {listed.lms.title()}'s list of participants."))
        if absent := taken[-1].absent:
            notices.append(Notice(f"Not in it, and so not counted as missing: {some(absent)}."))
    if any(each.lms == "moodle" for each in zipped) and not (has_newer or any(each.lms == "moodle" for each in taken)):
        notices.append(warning("Pass today's grading worksheet too: only that tells drafts and late hand-ins."))
    return taken


def _excuses(view: View, accounts: Accounts, lists: Sequence[Listed], notices: list[Notice]) -> list[Excuse]:
    if not (any(each.lms == "canvas" for each in lists) and (students := excused_in_canvas(view, accounts))):
        return []
    notices.append(Notice(f"Excused, as in Canvas: {some(students)}. Run `gradebook` again."))
    return [Excuse(tuple(map(view.sheet.issued.alone, students)), "EX in Canvas")]


def _is_new_list(view: View, listed: Listed) -> bool:
    return [each.stored for each in view.lists(listed.lms) if each.stored][-1:] != [listed.stored]


def _new_places(view: View, accounts: Accounts, owned: Sequence[tuple[Found, Owner]]) -> Iterator[Listed]:
    places: dict[str, dict[str, str]] = defaultdict(dict)
    for found, owner in owned:
        account = accounts.uploader(found.piece.source.name)
        uploader = account and accounts.student(account)
        # Canvas's places go by the upload. A place that several share must be that of one assignment.
        if account and account.lms != "canvas" and (uploader or (owner.is_vouched and not owner.problem)):
            for student in [uploader] if uploader else view.sheet.issued.members(owner.assignments[0]):
                if accounts.places[account.lms].get(student) != account.place:
                    places[account.lms][view.sheet.issued.alone(student)] = account.place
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


def record(view: View, arrived: Sequence[HandIn], further: Sequence[Fact], names: Sequence[str]) -> list[Notice]:
    sheet = view.sheet
    settled = settled_by(view, arrived)
    new, notices = list[HandIn](), list[Notice]()
    for hand_in in arrived:
        unknown = replace(hand_in, pieces=unknown_pieces(view, hand_in, settled))
        if unknown.pieces and is_news(view, unknown, settled):
            new.append(with_its_past(view, with_known_time(view, unknown, settled), settled))
        else:
            notices += about_known(view, hand_in)
    new = list(with_holders(view, new))
    known = f"; {len(arrived) - len(new)} had been recorded before" if len(arrived) > len(new) else ""
    summary = f"Recorded {counted(sum(bool(each.assignment) for each in new), 'new submission')}{known}"
    if not (new or further or settled):
        return [*notices, Notice(f"{summary}.")]
    rulings = [Ruling(event.number, "it was passed again", assignment=event.fact.assignment) for event in settled]
    number = sheet.records.journal.append(
        Batch(tuple(names)), *further, *rulings, *doubted_by(view, new, arrived), *new
    )
    after = View(sheet)
    return [
        *notices,
        *about_new(view, after, number),
        *about_pages(after, new),
        Notice(f"{summary}. This is event {number}."),
    ]
