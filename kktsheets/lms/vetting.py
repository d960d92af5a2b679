"""Whether an LMS's list belongs to this sheet, and whom it leaves out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kktsheets.course.directory import Directory, name_key
from kktsheets.lms import worksheet
from kktsheets.lms.accounts import Account, Accounts, lms_list
from kktsheets.store.facts import Listed, of_kind
from kktsheets.store.records import Records
from kktsheets.store.view import View
from kktsheets.system.tables import Table, squeezed


def uploaders(view: View, accounts: Accounts) -> Iterator[Account]:
    """Of the hand-ins in the records."""
    return filter(
        None, (accounts.uploader(piece.source.name) for event in view.hand_ins for piece in event.fact.pieces)
    )


def objection(view: View, accounts: Accounts, listed: Listed, table: Table, uploaders: Iterable[Account]) -> str | None:
    """Moodle gives each participant a new number in each assignment, so no two assignments share one."""
    if listed.lms != "moodle":
        return None
    return next(_objections(view, accounts, listed, table, uploaders), None)


def _objections(
    view: View, accounts: Accounts, listed: Listed, table: Table, uploaders: Iterable[Account]
) -> Iterator[str]:
    own, module = worksheet.participants(table, accounts.directory), worksheet.module_of(listed.name)
    students, names = {each.student for each in own.values()} - {None}, {name_key(each.name) for each in own.values()}
    if own.keys().isdisjoint(accounts.participants):
        earlier = [each for each in view.lists("moodle") if each.stored]
        is_other = module and {worksheet.module_of(each.name) for each in earlier} - {None, module}
        if is_other or any(each.student in students for each in accounts.participants.values()):
            yield f"its participants' numbers are not those of {earlier[-1].name if earlier else 'the other worksheet'}"
    zipped = [each for each in uploaders if each.lms == "moodle" and accounts.members(each) is None]
    is_individual = table.column(*worksheet.GROUP) is None
    if (
        is_individual
        and not any(each.number in own for each in zipped)
        and any(name_key(each.name) in names for each in zipped)
    ):
        yield "its participants' numbers are not those in the zip"
    numbered = {(each.number, each.student) for each in own.values()}
    for records in (each for each in Records.all(view.sheet.course) if each.name != view.sheet.name):
        events = of_kind(Listed, records.journal.events(about=""))
        theirs = [event.fact for event in events if event.fact.lms == "moodle" and not event.is_withdrawn]
        has_its_name = module and any(worksheet.module_of(each.name) == module for each in theirs)
        if has_its_name or not numbered.isdisjoint(_numbered(records, theirs, accounts.directory)):
            yield f"it has been used for {records.name}"


def _numbered(records: Records, lists: Iterable[Listed], directory: Directory) -> Iterator[tuple[str, str | None]]:
    """Each participant's number in these worksheets, with the student."""
    for stored in {each.stored for each in lists if each.stored}:
        if found := lms_list(stored, records.read(stored)):
            yield from ((each.number, each.student) for each in worksheet.participants(found[1], directory).values())


def with_absentees(view: View, listed: Listed, table: Table) -> Listed:
    """Teachers are in Moodle's list of participants, but in no worksheet. One for a single group has its name."""
    directory = view.sheet.directory
    groups = {squeezed(group) for student in directory.students.values() for group in student.groups}
    stem = squeezed(listed.name.rpartition("-")[0])
    own = worksheet.participants(table, directory).values() if listed.lms == "moodle" else ()
    if not (own and all(each.student for each in own)) or any(map(stem.endswith, groups)):
        return listed
    absent = set(view.sheet.issued.roster) - {each.student for each in own}
    return (
        replace(listed, absent=tuple(sorted(map(view.sheet.issued.alone, absent))))
        if len(absent) < len(own)
        else listed
    )
