"""Take in a batch of files. One bad file never stops it, and none is dropped without a line."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from generator.errors import InputError
from graders.answer_file import AnswerFile
from graders.keys import Slots
from kktsheets import console
from kktsheets.course.folder import Sheet
from kktsheets.course.records import Issued, Submissions
from kktsheets.course.roster import Directory
from kktsheets.intake import class_table
from kktsheets.intake.documents import Document, read_document
from kktsheets.intake.history import Piece, updated
from kktsheets.intake.identity import Owner, claimed_by, owner_of, vouched_for
from kktsheets.intake.uploads import Upload, uploads
from kktsheets.lms.accounts import Account, Accounts
from kktsheets.tables import TEXT_TABLES, WORKBOOKS, squeezed


@dataclass(frozen=True)
class _File:
    name: str
    stamp: str
    stored: str | None
    document: Document


@dataclass
class _Batch:
    sheet: Sheet
    slots: Slots
    accounts: Accounts
    record: Submissions
    student: str | None  # the instructor says that every file is this student's
    files: list[_File] = field(default_factory=list)
    pieces: dict[str, list[Piece]] = field(default_factory=lambda: defaultdict(list))
    litter: list[str] = field(default_factory=list)

    def take(self, upload: Upload) -> None:
        if upload.is_litter:
            self.litter.append(upload.name)
            return
        stored, data = None, b""
        try:
            data = upload.read()
        except InputError as refusal:
            document = Document(AnswerFile(), f"refused: {refusal}")
        else:
            # Kept before it is read, so that nothing is lost. A full disk stops the run here.
            stored = self.sheet.records.store(upload.name, data)
            try:
                if self._as_table(upload, data, stored):
                    return
                document = read_document(upload.name, data, self.slots)
            except Exception as error:  # whatever a damaged file sets off in a library
                reason = str(error) if isinstance(error, InputError) else f"it cannot be read ({error!r:.200})"
                document = Document(AnswerFile(), reason)
        self.files.append(_File(upload.name, upload.stamp, stored, document))

    def _as_table(self, upload: Upload, data: bytes, stored: str) -> bool:
        if upload.suffix not in (*TEXT_TABLES, *WORKBOOKS):
            return False
        # A table that a student uploaded speaks for that student alone.
        account = self.accounts.uploader(upload.name)
        if not account and (lms := self.accounts.learn(upload.name, data)):
            self.record.lists[lms] = stored
            console.say(f"{upload.name}: taken as {lms.title()}'s list of participants.")
            return True
        found = list(class_table.entries(upload.name, data, self.slots))
        rows = [entry for entry in found if isinstance(entry, class_table.Entry)]
        for remark in found:
            if isinstance(remark, str):
                console.say(f"{upload.name}: {remark}.")
        if account or self.student:
            self.files += [_File(upload.name, upload.stamp, stored, Document(row.file)) for row in rows]
        else:
            self._take_rows(upload.name, stored, rows)
        return bool(rows)

    def _take_rows(self, name: str, stored: str, rows: Sequence[class_table.Entry]) -> None:
        directory = self.accounts.directory
        theirs: dict[str, list[tuple[str, Piece]]] = defaultdict(list)
        for row in rows:
            if not (row.file.answers or row.file.doubts or row.time):
                continue  # a name on the list, and nothing handed in
            sender = directory.find(row.account) or directory.by("mailbox", row.account)
            if sender and (row.signed_in or not row.file.students):
                owner = vouched_for(sender, row.file.students, directory)
            else:
                owner = claimed_by(row.file.students or ([row.account] if row.account else []), directory)
            file = _File(f"{name}, row {row.row}", f"sent {row.time}" if row.time else "", stored, Document(row.file))
            if piece := self._piece(file, owner):
                theirs[owner.student or ""].append((row.time, replace(piece, row=True)))
        for student, timed in theirs.items():
            last = class_table.latest([time for time, _ in timed]) if len(timed) > 1 else None
            if last is not None:
                console.say(f"{timed[last][1].source}: the latest of {len(timed)} rows from {student} counts.")
            self.pieces[student] += [piece for _, piece in (timed if last is None else timed[last : last + 1])]

    def assign(self) -> None:
        """After all files are in, since the LMS's list may come last."""
        for file in self.files:
            account, claims = self.accounts.uploader(file.name), file.document.file.students
            owner = (
                Owner(self.student, certain=True)
                if self.student
                else owner_of(file.name, claims, account, self.accounts)
            )
            if (piece := self._piece(file, owner)) and owner.student:
                self.pieces[owner.student].append(piece)
                self._remember(owner.student, account)

    def _remember(self, student: str, account: Account | None) -> None:
        places = self.record.accounts.setdefault(account.lms, {}) if account else {}
        if account and (account.place or student not in places):
            places[student] = account.place

    def _piece(self, file: _File, owner: Owner) -> Piece | None:
        answers, unread = file.document.file, file.document.unread
        elsewhere = (
            None
            if self.student or _is_this(answers.sheet, self.sheet)
            else f"it is for the sheet {answers.sheet!s:.40}"
        )
        if not owner.student or (elsewhere and not owner.certain):
            reason = "; ".join(filter(None, (unread, elsewhere or owner.problem)))
            console.warn(f"{file.name}: not graded: {reason}.")
            self.record.unassigned[file.name] = {"stored": file.stored, "reason": reason}
            return None
        self.record.unassigned = {
            name: entry
            for name, entry in self.record.unassigned.items()
            if name != file.name and (entry["stored"] != file.stored or ", row " in name)
        }
        doubted = [f"{key} {_DOUBTS[doubt.reason]}" for key, doubt in answers.doubts.items()]
        if reasons := "; ".join(filter(None, (unread, elsewhere, owner.problem, *doubted))):
            console.warn(f"{file.name}: to review for {owner.student}: {reasons}.")
        elif answers.strays:
            console.say(f"{file.name}: this line belongs to no key: {answers.strays[0][:60]}")
        return Piece(file.name, file.stored, file.stamp, answers, bool(unread), bool(elsewhere or owner.problem))


_DOUBTS = {
    "twice": "is given twice with different values",
    "date": "has become a date",
    "stray": "may stand in a line without its key",
}


def _is_this(claimed: str | None, sheet: Sheet) -> bool:
    """Whether a file's `sheet:` line means this sheet: `week01`, `Week 1`, `1` or its title."""

    def key(text: str) -> str:
        return re.sub(r"(?<!\d)0+(?=\d)", "", squeezed(text.removesuffix(".yaml")))

    return not claimed or key(claimed) in (
        key(sheet.name),
        key(sheet.settings.title),
        re.sub(r"\D", "", key(sheet.name)),
    )


def receive(sheet: Sheet, issued: Issued, directory: Directory, paths: Sequence[Path], student: str | None) -> None:
    """Record the submissions in `paths`. The caller holds the lock."""
    record, slots = sheet.records.load(Submissions), Slots(issued.variant(next(iter(issued.students))))
    batch = _Batch(sheet, slots, Accounts.recorded(sheet.records, record, directory), record, student)
    for upload in console.progress(uploads(paths), "Reading files", None):
        batch.take(upload)
    batch.assign()
    if batch.litter:
        console.say(f"Skipped as system files: {console.some(batch.litter, 5)}")
    fresh = 0
    for owner, pieces in batch.pieces.items():
        history, sources = (record.students.setdefault(owner, []), console.some([piece.source for piece in pieces], 4))
        submission = updated(history, pieces, slots, issued.issue)
        if submission is None:
            if not {piece.identity for piece in pieces} & {file["identity"] for file in history[-1]["files"]}:
                console.say(
                    f"{sources}: already in the records, and since replaced by {history[-1]['files'][0]['source']}."
                )
            continue
        if any(doubt["reason"] == "two-files" for doubt in submission["doubts"].values()):
            names = console.some([file["source"] for file in submission["files"]], 4)
            console.warn(f"{names}: different submissions for {owner}; where they differ, a tutor decides.")
        elif history:
            console.say(f"{sources}: replaces the earlier submission of {owner}, which stays in the records.")
        history.append(submission)
        fresh += 1
    sheet.records.save(record)
    known = len(batch.pieces) - fresh
    console.say(
        f"Recorded {console.counted(fresh, 'new submission')}"
        + (f"; {known} had been recorded before." if known else ".")
    )
