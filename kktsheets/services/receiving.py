"""Take in a batch of files. One bad file never stops it, and none is dropped without a line."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from generator.errors import InputError
from graders.answer_file import AnswerFile
from graders.keys import Slots
from kktsheets.course.folder import Sheet
from kktsheets.intake import class_table
from kktsheets.intake.documents import Document, read_document
from kktsheets.intake.history import Piece, updated
from kktsheets.intake.identity import Owner, owner_of_file, owner_of_row
from kktsheets.intake.uploads import Upload, uploads
from kktsheets.lms.accounts import Accounts
from kktsheets.store.records import LockedRecords, Submissions
from kktsheets.store.submission import Source, Submission
from kktsheets.store.view import View
from kktsheets.system.files import digest
from kktsheets.system.notices import Notice, Watcher, counted, some, warning
from kktsheets.system.tables import TEXT_TABLES, WORKBOOKS, squeezed

_DOUBTS = {
    "twice": "is given twice with different values",
    "date": "has become a date",
    "stray": "may stand in a place without its key",
}


def receive(
    view: View, records: LockedRecords, paths: Sequence[Path], student: str | None, watcher: Watcher
) -> list[Notice]:
    """Record the submissions in `paths`: as `student`'s, if one is named."""
    record, slots = view.submissions, view.slots
    batch = _Batch(view.sheet, records, slots, Accounts.recorded(records, record, view.directory), record, student)
    for upload in watcher.progress(uploads(paths), "Reading files", None):
        batch.take(upload)
    batch.assign()
    fresh, notices = 0, batch.notices
    for owner, pieces in batch.pieces.items():
        history = list(map(Submission.from_json, record.students.get(owner, ())))
        submission = updated(history, pieces, slots, view.issued, insist=bool(student))
        notices += _announce(owner, pieces, history, submission)
        if submission:
            record.students.setdefault(owner, []).append(submission.to_json())
            fresh += 1
    records.save(record)
    known = f"; {len(batch.pieces) - fresh} had been recorded before" if len(batch.pieces) > fresh else ""
    return [*notices, Notice(f"Recorded {counted(fresh, 'new submission')}{known}.")]


def _announce(
    student: str, pieces: Sequence[Piece], history: Sequence[Submission], new: Submission | None
) -> Iterator[Notice]:
    def named(sources: Sequence[Source]) -> str:
        return some(list(map(str, sources)), 4)

    arrived = [piece.source for piece in pieces]
    if new and new.conflicting:
        yield warning(f"{named(new.sources)}: different submissions for {student}; where they differ, a tutor decides.")
    elif new and (open_parts := [key for key, doubt in new.doubts.items() if doubt.reason == "addendum"]):
        yield warning(f"{named(arrived)}: may be a mere addendum of {student}; to review: {some(open_parts)}.")
    elif new and history:
        yield Notice(f"{named(arrived)}: replaces the earlier submission of {student}, which stays in the records.")
    elif not new and not {s.content for s in arrived} & {s.content for s in history[-1].sources}:
        yield Notice(f"{named(arrived)}: already in the records, and since replaced by {named(history[-1].sources)}.")


@dataclass
class _Batch:
    sheet: Sheet
    records: LockedRecords
    slots: Slots
    accounts: Accounts
    record: Submissions
    student: str | None
    files: list[tuple[Source, Document]] = field(default_factory=list)
    rows: list[tuple[Source, class_table.Entry]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    litter: list[str] = field(default_factory=list)
    pieces: dict[str, list[Piece]] = field(default_factory=lambda: defaultdict(list))

    def take(self, upload: Upload) -> None:
        if upload.is_litter:
            self.litter.append(upload.name)
            return
        source = Source(upload.name, None, upload.clock, upload.time)
        try:
            data = upload.read()
        except InputError as refusal:
            self.files.append((source, Document(AnswerFile(), f"refused: {refusal}")))
            return
        # Kept before it is read, so that nothing is lost. A full disk stops the run here.
        source = replace(source, stored=self.records.store(upload.name, data))
        try:
            if not (upload.suffix in (*TEXT_TABLES, *WORKBOOKS) and self._take_table(source, data)):
                self.files.append((source, read_document(upload.name, data, self.slots)))
        except Exception as error:  # whatever a damaged file sets off in a library
            reason = str(error) if isinstance(error, InputError) else f"it cannot be read ({error!r:.200})"
            self.files.append((source, Document(AnswerFile(), reason)))

    def _take_table(self, source: Source, data: bytes) -> bool:
        """False if it is neither a table of answers nor an LMS's list."""
        # A table that a student uploaded speaks for that student alone.
        personal = self.student or self.accounts.uploader(source.name)
        lms = None if personal else self.accounts.learn(source.name, data)
        if lms and source.stored:
            self.record.add_list(lms, source.stored)
            self.notices.append(Notice(f"{source.name}: taken as {lms.title()}'s list of participants."))
        rows, remarks = class_table.entries(source.name, data, self.slots, columns_only=bool(lms))
        for remark in remarks:
            self.notices.append(warning(f"{source.name}: {remark}."))
        for row in self._own_rows(source, rows) if self.student and len(rows) > 1 else rows:
            place = replace(source, row=row.number)
            place = place if row.time is None else replace(place, clock="form", time=row.time)
            if personal:
                self.files.append((place, Document(row.file)))
            elif not row.file.is_empty or row.time is not None:  # else just a name on the list
                self.rows.append((place, row))
        return bool(rows or lms)

    def _own_rows(self, source: Source, rows: list[class_table.Entry]) -> list[class_table.Entry]:
        """In a class table, --student means either that student's rows or those of the one unknown id."""
        owned = [(row, owner_of_row(row, self.accounts.directory).student) for row in rows if not row.file.is_empty]
        own = [row for row, owner in owned if owner == self.student]
        unknown = [row for row, owner in owned if owner is None]
        if len({(row.file.students, row.account) for row in own + unknown}) != 1:
            self.notices.append(
                warning(f"{source.name}: not graded: no single row can be told to be {self.student}'s. Mend the ids.")
            )
            return []
        self.notices.append(
            Notice(f"{source.name}: only row {', '.join(str(row.number) for row in own + unknown)} is taken.")
        )
        return own + unknown

    def assign(self) -> None:
        """After all files are in, since the LMS's list may come last."""
        if self.litter:
            self.notices.append(Notice(f"Skipped as system files: {some(self.litter, 5)}"))
        for source, row in self.rows:
            self._add(source, Document(row.file), owner_of_row(row, self.accounts.directory))
        for student, pieces in self.pieces.items():
            replaced = [
                p for p in pieces if p.source.clock == "form" and any(q.source.later_than(p.source) for q in pieces)
            ]
            for piece in replaced:
                self.notices.append(Notice(f"{piece.source}: a later row from {student} counts instead."))
                pieces.remove(piece)
        for source, document in self.files:
            account = self.accounts.uploader(source.name)
            owner = owner_of_file(source.name, document.file.students, account, self.accounts)
            owner = Owner(self.student, certain=True) if self.student else owner
            self._add(source, document, owner)
            if account and account.place and owner.student:
                self.record.accounts.setdefault(account.lms, {})[owner.student] = account.place

    def _add(self, source: Source, document: Document, owner: Owner) -> None:
        file, unassigned = document.file, self.record.unassigned
        for_this_sheet = self.student or _is_this(file.sheet, self.sheet)
        objection = owner.problem if for_this_sheet else f"it is for the sheet {file.sheet!s:.40}"
        if not owner.student or not (for_this_sheet or owner.certain):
            reason = "; ".join(filter(None, (document.unread, objection)))
            self.notices.append(warning(f"{source}: not graded: {reason}."))
            unassigned[str(source)] = {"stored": source.stored, "reason": reason}
            return
        for name, entry in list(unassigned.items()):
            if name == str(source) or (source.stored and not source.row and entry["stored"] == source.stored):
                del unassigned[name]
        if document.unread:
            self.notices.append(
                warning(f"{source}: {document.unread}. Parts that {owner.student} leaves open go to review.")
            )
        if doubts := [*filter(None, [objection]), *(f"{key} {_DOUBTS[d.reason]}" for key, d in file.doubts.items())]:
            self.notices.append(warning(f"{source}: to review for {owner.student}: {'; '.join(doubts)}."))
        elif file.strays:
            self.notices.append(Notice(f"{source}: this line belongs to no key: {file.strays[0][:60]}"))
        # A row is known by its answers, since the table around it changes.
        what = None if source.row else source.stored or source.name
        content = digest(what, dict(file.answers), dict(file.doubts), bool(objection))
        self.pieces[owner.student].append(
            Piece(replace(source, content=content), file, bool(document.unread), bool(objection))
        )


def _is_this(claimed: str | None, sheet: Sheet) -> bool:
    """Whether a file's `sheet:` line means this sheet: `week01`, `Week 1`, `1` or its title."""

    def key(text: str) -> str:
        return re.sub(r"(?<!\d)0+(?=\d)", "", squeezed(text.removesuffix(".yaml")))

    name = key(sheet.name)
    return not claimed or key(claimed) in (name, re.sub(r"\D", "", name), key(sheet.settings.title))
