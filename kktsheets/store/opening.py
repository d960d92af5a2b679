"""The way into the records: old ones are migrated, and those that are not whole or not this sheet's are refused."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from generator.errors import InputError
from kktsheets.course.folder import Course, Sheet
from kktsheets.course.settings import SheetSettings
from kktsheets.store.facts import HandIn, of_kind
from kktsheets.store.format1 import migrate
from kktsheets.store.issued import Issued
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.people import check_people
from kktsheets.store.records import Records


def records_of(sheet: Sheet) -> Records:
    migrate(sheet.course)
    records = Records.of(sheet.course, sheet.name)
    if records.issued_path().exists():
        return records
    if any(not event.is_withdrawn for event in of_kind(HandIn, records.journal.events())):
        raise InputError(f"{records.issued_path()} is missing, though there are hand-ins; restore it from a backup")
    return records


def issued_so_far(sheet: Sheet, records: Records) -> Issued | None:
    if not records.issued_path().exists():
        return None
    issued = Issued.load(records.issued_path())
    owner = file_of(sheet.course, sheet.name, issued)
    if owner and sheet.path.exists() and not owner.samefile(sheet.path):
        raise InputError(f"{sheet.name} was issued from {owner}; give {sheet.path} a name of its own")
    return issued


def file_of(course: Course, name: str, issued: Issued) -> Path | None:
    """A sheet's file may move, as long as it keeps its name."""
    files = [course.root / issued.file, *(path for path in course.sheet_files if path.stem == name)]
    return next((path for path in files if path.is_file()), None)


def open_issued(sheet: Sheet, anyway: bool = False) -> IssuedSheet:
    """With `anyway`, whatever people the roster has under its ids."""
    records = records_of(sheet)
    if not (issued := issued_so_far(sheet, records)):
        raise InputError(
            f"{sheet.name} has not been issued yet: run `kktsheets build` or `exam` first, or give it its old name"
        )
    opened = IssuedSheet(sheet.course, sheet.path, sheet.settings, records, issued)
    if not anyway:
        check_people(sheet.course, opened.todays_roster, only=issued)
    return opened


def all_issued(course: Course) -> Iterator[IssuedSheet]:
    """A sheet whose file is gone is as it was issued."""
    migrate(course)
    for records in Records.all(course):
        issued = Issued.load(records.issued_path())
        path = file_of(course, records.name, issued)
        sheet = as_issued(records, issued)
        yield replace(sheet, path=path, settings=Sheet.open(path).settings) if path else sheet


def as_issued(records: Records, issued: Issued) -> IssuedSheet:
    """Whatever its file says today."""
    path, settings = (
        records.course.root / "sheets" / f"{records.name}.yaml",
        SheetSettings.model_construct(exercises=[]),
    )
    return IssuedSheet(records.course, path, settings, records, issued)
