"""From files to what may be hand-ins, each read by the keys of the issue that it answers."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from generator.errors import InputError
from graders.answer_file import AnswerFile
from kktsheets.intake import class_table
from kktsheets.intake.class_table import Entry, HoldsMarks
from kktsheets.intake.documents import A_PICTURE, NO_FIELDS, read_document
from kktsheets.intake.formats.pdf import TOO_LONG
from kktsheets.intake.own_files import is_own_output
from kktsheets.intake.scans.paging import Pager, with_neighbours
from kktsheets.intake.sheet_signs import issue_told, origins
from kktsheets.intake.uploads import TOO_LARGE, Upload
from kktsheets.lms.accounts import PEER_REVIEW, Accounts, lms_list
from kktsheets.output.documents import sheet_pdf
from kktsheets.store.facts import Listed
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.submission import Piece, Source
from kktsheets.system.files import digest
from kktsheets.system.notices import Notice, warning
from kktsheets.system.tables import TEXT_TABLES, WORKBOOKS, Table


@dataclass(frozen=True)
class Found:
    piece: Piece
    issue: int | None  # None if it does not say; it is then read as the latest
    row: Entry | None = None  # of a class table, which says itself whose it is
    given: Path = Path()


@dataclass
class Finder:
    sheet: IssuedSheet
    accounts: Accounts
    pager: Pager
    issue: int | None = None  # of the files that do not say
    found: list[Found] = field(default_factory=list)
    lists: list[tuple[Listed, Table]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    litter: list[str] = field(default_factory=list)
    ours: list[str] = field(default_factory=list)
    reviews: list[str] = field(default_factory=list)  # by ILIAS's peers

    def take(self, upload: Upload) -> None:
        if upload.is_litter:
            self.litter.append(upload.name)
            return
        if PEER_REVIEW.search(upload.name):
            self.reviews.append(upload.name)
            return
        folder = upload.file.parent.name if upload.file == upload.given else ""
        place = digest(upload.file, upload.name if upload.clock == "zip" else upload.name.rpartition("/")[2])
        source = Source(upload.name, None, upload.clock, upload.time, place=place, folder=folder)
        try:
            data = upload.read()
        except InputError as refusal:
            self._add(_unread(source, f"refused: {refusal}", self.issue), upload)
            return
        is_uploaded = bool(self.accounts.uploader(upload.name))
        if is_own_output(upload.name, data) and not is_uploaded:
            self.ours.append(upload.name)
            return
        # Kept before it is read, so that nothing is lost. A full disk stops the run here.
        source = replace(source, stored=self.sheet.records.store(upload.name, data))
        try:
            is_table = upload.suffix in (*TEXT_TABLES, *WORKBOOKS) and self._take_table(source, data, upload)
            if not is_table:
                self._add(_document(self.sheet, source, data, self.issue), upload)
        except HoldsMarks as remedy:
            if is_uploaded:
                self._add(_unread(source, "it is a table of marks", self.issue), upload)
            else:
                said = f"Not taken for answers, as a table of marks: {upload.name}. If it has answers, {remedy}."
                self.notices.append(warning(said))
        except Exception as error:  # whatever a damaged file sets off in a library
            self._add(_unread(source, _reason(error), self.issue), upload)

    def _add(self, found: Found, upload: Upload) -> None:
        pages = self._pages(found.piece, upload) if _may_be_scan(found.piece) else []
        each_found = [Found(piece, issue_told(self.sheet, piece.file)) for piece in pages] or [found]
        self.found += [replace(each, given=upload.given) for each in each_found]

    def _pages(self, piece: Piece, upload: Upload) -> list[Piece]:
        """What an LMS has from one student is theirs as a whole."""
        is_on_disk = upload.clock == "file"
        if self.accounts.uploader(upload.name) or not (is_on_disk or piece.source.stored):
            return []
        try:
            return self.pager.pieces(piece.source, upload.file if is_on_disk else upload.read())
        except InputError as refusal:
            self.notices.append(warning(f"{upload.name}: not sorted as a scan: {refusal}."))
        except OSError as error:
            if error.errno:  # of the disk, not of a picture
                raise
        except Exception:  # whatever a damaged file sets off in a library; it goes to a tutor whole
            return []
        return []

    def in_order(self) -> list[Found]:
        """With what each page lay between. Among photos with codes, one without is a page too."""
        is_stack = any(each.piece.source.page for each in self.found)
        places = [
            n
            for n, (piece, name) in enumerate((each.piece, each.piece.source.name) for each in self.found)
            if piece.source.page or (is_stack and piece.unread == A_PICTURE and not self.accounts.uploader(name))
        ]
        pages = dict(zip(places, with_neighbours([self.found[n].piece for n in places]), strict=True))
        return [replace(each, piece=pages.get(n, each.piece)) for n, each in enumerate(self.found)]

    def _take_table(self, source: Source, data: bytes, upload: Upload) -> bool:
        """False if it is neither a table of answers nor an LMS's list."""
        # A table that a student uploaded speaks for that student alone.
        is_personal = bool(self.accounts.uploader(source.name))
        lms = None if is_personal else lms_list(source.name, data)
        if lms:
            self.lists.append((Listed(lms[0], source.name, source.stored), lms[1]))
        rows, remarks = _rows(self.sheet, source, data, self.issue, columns_only=bool(lms))
        self.notices += [warning(f"{source.name}: {remark}.") for remark in remarks]
        for each in rows:
            if is_personal:
                self._add(replace(each, row=None), upload)
            elif each.row and not each.row.is_just_a_name:
                self._add(each, upload)
        return bool(rows or lms)


def _may_be_scan(piece: Piece) -> bool:
    """A flattened form is none: it still says whose it is."""
    is_flattened = piece.file.students and not piece.file.codes[1:]
    return piece.unread in (A_PICTURE, NO_FIELDS, TOO_LONG, f"refused: {TOO_LARGE}") and not is_flattened


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"it cannot be read ({error!r:.200})"


def _known_by_content(piece: Piece) -> Piece:
    """A row is known by its answers, since the table around it changes. The digest is as in records of format 1."""
    source, file = piece.source, piece.file
    if source.row:
        content = digest(None, dict(file.answers), dict(file.doubts), False)
    else:
        content = digest(source.stored or source.name)
    return replace(piece, source=replace(source, content=content))


def _unread(source: Source, reason: str, issue: int | None) -> Found:
    return Found(_known_by_content(Piece(source, AnswerFile(), reason)), issue)


def _handout(sheet: IssuedSheet, file: AnswerFile) -> bytes | None:
    latest = [origin for origin in origins(sheet, file) if origin.issue == sheet.issued.issue]
    return sheet_pdf(sheet.variant(latest[0].assignment)) if latest else None


def _document(sheet: IssuedSheet, source: Source, data: bytes, issue: int | None) -> Found:
    document = read_document(source.name, data, sheet.slots, partial(_handout, sheet))
    issue = issue_told(sheet, document.file) or issue
    if issue and issue != sheet.issued.issue:
        document = read_document(source.name, data, sheet.slots_of(issue), partial(_handout, sheet))
    return Found(_known_by_content(Piece(source, document.file, document.unread)), issue)


def _rows(
    sheet: IssuedSheet, source: Source, data: bytes, issue: int | None, columns_only: bool
) -> tuple[list[Found], list[str]]:
    """A table whose columns fit only one issue answers that one."""
    readings: dict[int, tuple[list[Entry], list[str]]] = {}
    refusals = []
    for number in range(sheet.issued.issue, 0, -1):
        try:
            readings[number] = class_table.entries(source.name, data, sheet.slots_of(number), columns_only)
        except InputError as refusal:
            refusals.append(refusal)
    if not readings or (issue and issue not in readings):
        raise refusals[0]
    first = issue or next(iter(readings))
    default = issue or (first if first < sheet.issued.issue or (refusals and len(readings) == 1) else None)
    by_row = {
        number: {(row.position, row.file.students): row for row in rows} for number, (rows, _) in readings.items()
    }
    found = []
    for row in readings[first][0]:
        told = issue_told(sheet, row.file) or default
        own = by_row.get(told or first, {}).get((row.position, row.file.students))
        worksheet, number = row.position
        place = replace(source, worksheet=worksheet, row=number)
        place = place if row.time is None else replace(place, clock="form", time=row.time)
        file = own.file if own else replace(row.file, answers={}, doubts={}, covers=None)
        unread = own.unread if own else f"its columns are not those of issue {told}"
        found.append(Found(_known_by_content(Piece(place, file, unread)), told, own or row))
    return found, readings[first][1]


def read_again(sheet: IssuedSheet, piece: Piece, issue: int) -> Piece:
    """A recorded piece by the keys of that issue, whatever it says itself."""
    source, slots = piece.source, sheet.slots_of(issue)
    if not source.stored or source.page:
        return piece
    data = sheet.records.read(source.stored)
    try:
        if not source.row:
            document = read_document(source.name, data, slots, partial(_handout, sheet))
            return Piece(source, document.file, document.unread)
        rows = class_table.entries(source.name, data, slots, columns_only=False)[0]
        return next(Piece(source, row.file, row.unread) for row in rows if row.position == source.position)
    except Exception as error:  # whatever a damaged file sets off in a library
        return Piece(source, AnswerFile(), _reason(error))
