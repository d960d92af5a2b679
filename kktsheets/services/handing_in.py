"""Handing in through the portal: a draft is shown as it is read, and then recorded as it was shown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from fractions import Fraction
from itertools import count
from pathlib import PurePosixPath
from typing import Literal

from generator.errors import InputError
from graders.answer_file import AnswerFile
from graders.forms import form_of
from graders.judge import read_all
from graders.keys import Slots
from graders.reading import Reading
from kktsheets.course.codes import code_for
from kktsheets.course.variant import Variant
from kktsheets.intake.documents import Document, read_document
from kktsheets.intake.sheet_signs import foreign, origins
from kktsheets.output.documents import sheet_pdf, whose
from kktsheets.services.receiving import withdraw_simulated
from kktsheets.store.facts import HandIn, Ruling, of_kind
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.portal.drafts import Attachment, Draft
from kktsheets.store.submission import Piece, Source
from kktsheets.store.view import View
from kktsheets.system.files import MEGABYTE, digest

MAX_FILES, MAX_UPLOADED, MAX_HAND_INS = 20, 200 * MEGABYTE, 100  # for one student or team on one sheet
Outlook = Literal["counts", "deduction", "late", "released", "shown"]
TYPED = "portal/answers.txt"


class Refused(InputError):
    """Its text names the section `refused.…` of the portal's pages."""


def read_upload(variant: Variant, name: str, data: bytes) -> Document:
    """For a worker, since a file can be slow or hostile."""
    try:
        return read_document(name, data, Slots(variant.exercises), lambda file: sheet_pdf(variant))
    except Exception as error:  # whatever a damaged file sets off in a library
        return Document(AnswerFile(), str(error) if isinstance(error, InputError) else "it cannot be read")


def check_room(draft: Draft, size: int) -> None:
    if len(draft.attachments()) >= MAX_FILES or draft.bytes_uploaded() + size > MAX_UPLOADED:
        raise Refused("full")


def attach(draft: Draft, name: str, data: bytes, document: Document) -> None:
    sheet, file = draft.sheet, document.file
    source = Source(f"portal/{_apart(name, draft)}", None, "portal", "")
    piece = Piece(source, replace(file, is_simulated=False), document.unread)
    answered = origins(sheet, file)
    if any(each.assignment != draft.origin.assignment for each in answered):
        raise Refused("not-yours")
    if file.codes and not answered and foreign(sheet, piece):
        raise Refused("other-sheet")
    claimed = {sheet.directory.find(student) for student in file.students} - {None}
    is_anothers = claimed and claimed.isdisjoint(sheet.issued.members(draft.origin.assignment))
    is_earlier = any(each != draft.origin for each in answered) or (not answered and sheet.issued.issue > 1)
    if not file.is_empty and (is_anothers or is_earlier or foreign(sheet, piece)):
        piece = _as_unread(piece)
    stored = sheet.records.store(name, data)
    if stored in [each.piece.source.stored for each in draft.attachments()]:
        raise Refused("twice")
    draft.attach(replace(piece, source=replace(piece.source, stored=stored, content=digest(stored))), len(data))


def _apart(name: str, draft: Draft) -> str:
    """Phones give all photos one name."""
    taken, path = {_name(each.piece) for each in draft.attachments()}, PurePosixPath(name)
    return next(each for n in count(1) if (each := f"{path.stem} ({n}){path.suffix}" if n > 1 else name) not in taken)


def _as_unread(piece: Piece) -> Piece:
    return replace(piece, file=AnswerFile(), unread="it may answer another sheet or an earlier issue")


@dataclass(frozen=True)
class Line:
    """One part of a draft, as it would be handed in."""

    text: str
    read: Reading | Exception | None  # None for a blank
    state: Literal["read", "unreadable", "blank", "by-hand", "in-doubt"]
    file: str = ""  # that it stands in, unless it was typed into its box
    overrules: Sequence[str] = ()  # the files that say something else


@dataclass(frozen=True)
class Preview:
    variant: Variant
    lines: Mapping[str, Line]
    typed: Mapping[str, str]
    pieces: Sequence[Piece]  # the attachments, without the answers that a box overrules

    @property
    def version(self) -> str:
        """It changes with anything that the student is shown."""
        return digest(self.variant.code, self.typed, [piece.source.stored for piece in self.pieces])

    @property
    def has_unread(self) -> bool:
        return any(piece.unread for piece in self.pieces)

    @property
    def is_empty(self) -> bool:
        return not self.has_unread and all(line.state == "blank" for line in self.lines.values())


def preview(draft: Draft) -> Preview:
    variant = draft.sheet.variant(draft.origin.assignment)
    typed = {key: each.text.strip() for key, each in draft.typed().items() if each.text.strip()}
    attachments = draft.attachments()
    pieces = [_beside(typed, variant, attachment) for attachment in attachments]
    lines = dict(_lines(variant, typed, pieces))
    for key, text in typed.items():
        others = (each.piece for each in attachments if each.code == variant.code)
        lines[key] = replace(lines[key], overrules=[_name(p) for p in others if p.file.answers.get(key, text) != text])
    return Preview(variant, lines, typed, pieces)


def _name(piece: Piece) -> str:
    return piece.source.name.removeprefix("portal/")


def _beside(typed: Mapping[str, str], variant: Variant, attachment: Attachment) -> Piece:
    piece, file = attachment.piece, attachment.piece.file
    if attachment.code != variant.code and not file.is_empty:
        return _as_unread(piece)
    answers = {key: text for key, text in file.answers.items() if key not in typed}
    doubts = {key: doubt for key, doubt in file.doubts.items() if key not in typed}
    return replace(piece, file=replace(file, answers=answers, doubts=doubts))


def _lines(variant: Variant, typed: Mapping[str, str], pieces: Sequence[Piece]) -> Iterator[tuple[str, Line]]:
    found = [(key, text, _name(piece)) for piece in pieces for key, text in piece.file.answers.items()]
    texts, files = {key: text for key, text, _ in found} | dict(typed), {key: name for key, _, name in found}
    doubted = {key for piece in pieces for key in piece.file.doubts} | {
        key for key, text, _ in found if text != texts[key]
    }
    for number, exercise in enumerate(variant.exercises, 1):
        read = read_all(exercise, {part.name: texts.get(f"{number}.{part.name}", "") for part in exercise.parts})
        for part in exercise.parts:
            key, reading = f"{number}.{part.name}", read[part.name]
            line = Line(texts.get(key, ""), reading, "read" if isinstance(reading, Reading) else "unreadable")
            if reading is None and key not in doubted:
                line = replace(line, state="blank")
            elif form_of(part).is_by_hand or key in doubted:
                line = replace(line, state="by-hand" if form_of(part).is_by_hand else "in-doubt")
            line = replace(line, file=files.get(key, ""))
            if form_of(part).is_by_hand and (written := {text: name for each, text, name in found if each == key}):
                line = replace(line, text="\n\n".join(written), file=", ".join(written.values()))  # all of them count
            yield key, line


def is_unsent(draft: Draft, view: View) -> bool:
    """Whether the draft has something other than what was last handed in from it."""
    if not (draft.typed() or draft.attachments()) or (shown := preview(draft)).is_empty:
        return False
    sent = [event.fact.pieces for event in view.hand_ins if event.fact.pieces[0].source.name == TYPED]
    return not sent or sent[-1][0].source.content != digest(sent[-1][0].source.stored, shown.version)


def outlook(view: View, assignment: str) -> tuple[Outlook, Fraction | None]:
    """What would become of a hand-in now, and the share of its marks that it would keep."""
    standing = view.standing(assignment)
    worth = standing.deadline.worth(datetime.now(UTC), said_late=False)
    if view.is_released(assignment) or (standing.is_closed and standing.is_spared):
        return "released", None
    if standing.is_closed:
        return "shown", None
    if worth is None or (worth < standing.share and standing.history):
        return "late", None
    return "counts" if worth == 1 else "deduction", worth


def hand_in(draft: Draft, author: str, version: str, received: datetime) -> int:
    """Returns its number in the log, once it is on the disk."""
    sheet, shown = draft.sheet.by(author), preview(draft)
    if shown.version != version:
        raise Refused("changed")
    if shown.is_empty:
        raise Refused("empty")
    view = View(sheet, draft.origin.assignment)
    lines = [*(f"{name}: {value}" for name, value in whose(shown.variant).items()), ""]
    stored = sheet.records.store(
        TYPED, "\n".join([*lines, *(f"{k} = {text}" for k, text in shown.typed.items()), ""]).encode()
    )
    own = Piece(Source(TYPED, stored, "portal", "", content=digest(stored, version)), AnswerFile(shown.typed))
    pieces = tuple(
        replace(each, source=replace(each.source, time=received.isoformat())) for each in (own, *shown.pieces)
    )
    earlier = [event for event in view.hand_ins if event.fact.assignment]
    ruled = {event.fact.on for event in of_kind(Ruling, view.events)}
    if (
        earlier
        and earlier[-1].number not in ruled
        and earlier[-1].fact.contents == {piece.source.content for piece in pieces}
    ):
        return earlier[-1].number  # sent twice
    if len(earlier) >= MAX_HAND_INS:
        raise Refused("full")
    if sheet.records.journal.has_simulated():
        withdraw_simulated(View(sheet))
    settled = ("read",) if shown.has_unread else ("read", "blank")
    confirmed = tuple((key.partition(".")[2], line.text) for key, line in shown.lines.items() if line.state in settled)
    fact = HandIn(draft.origin.issue, pieces, insists=True, received=received, confirmed=confirmed)
    return sheet.records.journal.append(replace(fact, assignment=draft.origin.assignment))


def receipt_of(sheet: IssuedSheet, number: int, hand_in: HandIn) -> str:
    """With a code that only this course can have made. It stays the same when a tutor accepts the hand-in."""
    first = hand_in.first_seen or number
    return f"{first}-{code_for(sheet.course.settings.secret, 'receipt', sheet.name, first, sorted(hand_in.contents))}"
