"""A student's pages up to the receipt."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PureWindowsPath

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from generator.errors import InputError
from graders.answer_file import AnswerFile
from graders.reading.limits import MAX_LENGTH
from kktsheets.intake.documents import Document
from kktsheets.intake.uploads import MAX_FILE, in_memory
from kktsheets.output.documents import sheet_pdf
from kktsheets.services import handing_in, querying
from kktsheets.services.handing_in import Refused
from kktsheets.services.querying import Progress
from kktsheets.store.portal.drafts import Draft, Edit, Typed
from kktsheets.store.view import View
from kktsheets.web.portal import pieces
from kktsheets.web.portal.guard import MAX_FORM, MAX_UPLOAD, Visit, download

MAX_TEXT = 20_000  # characters of a written answer


def _progress(visit: Visit, name: str) -> Progress | None:
    """Of an exam there is nothing to see until their own is released."""
    if not (student := visit.state.student_on(name, visit.person)):
        return None
    sheet = visit.state.sheets[name]
    progress = Progress(View(sheet, sheet.issued.assignment_of(student)), student)
    return None if sheet.issued.is_exam and not (progress.is_released and progress.has_marks) else progress


def progress_on(visit: Visit, name: str) -> Progress:
    if not (progress := _progress(visit, name)):
        raise HTTPException(404)
    return progress


def _open(visit: Visit) -> tuple[Progress, Draft]:
    if (progress := progress_on(visit, visit.given("sheet"))).sheet.issued.is_exam:
        raise HTTPException(404)
    return progress, _draft(progress)


def _draft(progress: Progress) -> Draft:
    return Draft(progress.sheet, progress.sheet.latest(progress.assignment))


def home(visit: Visit) -> Response:
    sheets = [each for name in visit.state.sheets if (each := _progress(visit, name))]
    marks = {each.sheet.name: visit.state.totals.of(each) for each in sheets}
    for each in (each for each in sheets if marks[each.sheet.name]):  # a mark tells which answers to change
        querying.reveal(each.view, each.assignment, each.student)
    counted = [each.sheet for each in sheets if each.is_released and not (each.is_excused or each.sheet.issued.is_exam)]
    return visit.page(
        visit.state.course.style().writer("html"),
        "portal.home",
        sheets=sheets,
        marks=marks,
        unsent=[
            each.sheet.name for each in sheets if not each.is_released and handing_in.is_unsent(_draft(each), each.view)
        ],
        earned=sum(got.marks for sheet in counted if (got := marks[sheet.name])),
        is_provisional=any(got.provisional for sheet in counted if (got := marks[sheet.name])),
        possible=sum(sheet.total for sheet in counted),
    )


@dataclass(frozen=True)
class _Trouble:
    conflicts: Mapping[str, Typed]
    refusals: Mapping[str, str]  # for each file, why


def sheet(visit: Visit, trouble: _Trouble | None = None) -> Response:
    progress, draft = _open(visit)
    shown, typed = handing_in.preview(draft), draft.typed()
    variant, conflicts = shown.variant, trouble.conflicts if trouble else {}
    return visit.page(
        variant.writer("html"),
        "portal.sheet",
        409 if conflicts else 422 if trouble else 200,
        progress=progress,
        slots=progress.sheet.slots,
        html=pieces.typeset(visit.site, variant, dict(pieces.questions(variant))),
        readings=pieces.typeset(visit.site, variant, dict(pieces.readings(variant, shown.lines, list(shown.typed)))),
        stored={key: each.text for key, each in typed.items()},
        mine={key: visit.given(key) for key in conflicts},
        conflicts={key: _conflict(progress, each) for key, each in conflicts.items()},
        refusals=trouble.refusals if trouble else {},
        attachments=draft.attachments(),
        outlook=handing_in.outlook(progress.view, progress.assignment),
        limits={"text": MAX_TEXT, "answer": MAX_LENGTH, "file": MAX_FILE, "upload": MAX_UPLOAD - MAX_FORM},
    )


def _conflict(progress: Progress, theirs: Typed) -> dict[str, str]:
    author = progress.sheet.directory.students.get(theirs.author)
    return {"text": theirs.text, "author": (author and author.name) or theirs.author}


def _save(visit: Visit, progress: Progress) -> dict[str, Typed]:
    """The page may be of an earlier issue, or of a team that they have left."""
    origin = progress.sheet.origins.get(visit.given("code"))
    if not origin or origin.assignment != progress.assignment:
        raise Refused("changed")
    slots = progress.sheet.slots_of(origin.issue).by_key
    edits = {key: Edit(visit.given(f"was {key}"), visit.given(key)) for key in slots if key in visit.form}
    if any(len(edit.text) > MAX_TEXT for edit in edits.values()):
        raise HTTPException(413)
    return Draft(progress.sheet, origin).save(progress.student, edits)


def save(visit: Visit) -> Response:
    """For the page's script, as they type."""
    progress, draft = _open(visit)
    conflicts, shown = _save(visit, progress), handing_in.preview(draft)
    if visit.given("code") != shown.variant.code:
        raise Refused("changed")
    exercises = {key.partition(".")[0] for key in visit.form}
    keys = [key for key in shown.lines if key.partition(".")[0] in exercises]
    read = pieces.typeset(visit.site, shown.variant, dict(pieces.readings(shown.variant, shown.lines, keys)))
    return JSONResponse(
        {
            "readings": {key: read.get(key, "") if key in shown.typed else "" for key in keys if key not in conflicts},
            "conflicts": {key: _conflict(progress, each) for key, each in conflicts.items()},
            "stored": {key: each.text for key, each in draft.typed().items()},
        }
    )


def submit(visit: Visit) -> Response:
    """The sheet's form: each of its buttons saves the boxes and takes the files first."""
    progress, draft = _open(visit)
    conflicts, refusals = _save(visit, progress), dict[str, str]()
    for file in visit.form.getlist("files"):
        if isinstance(file, UploadFile) and file.filename:
            _take(visit, draft, PureWindowsPath(file.filename).name[-100:], file.file.read(), refusals)
    if visit.number("remove"):
        draft.detach(visit.number("remove"))
    if conflicts or refusals:
        return sheet(visit, _Trouble(conflicts, refusals))
    return visit.go("sheets", progress.sheet.name, "check" if visit.given("do") == "check" else "")


def _take(visit: Visit, draft: Draft, name: str, data: bytes, refusals: dict[str, str]) -> None:
    variant = draft.sheet.variant(draft.origin.assignment)
    for upload in (each for each in in_memory(name, data) if not each.is_litter):
        try:
            if not 0 < len(content := upload.read()) <= MAX_FILE:
                raise Refused("size")
            handing_in.check_room(draft, len(content))
            try:
                document = visit.site.readers.do(handing_in.read_upload, variant, upload.name, content)
            except InputError as error:
                document = Document(AnswerFile(), str(error))
            handing_in.attach(draft, upload.name, content, document)
        except InputError as error:
            refusals[upload.name] = str(error) if isinstance(error, Refused) else "size"
        if len(refusals) > handing_in.MAX_FILES:
            return


def check(visit: Visit, refusal: str = "") -> Response:
    progress, draft = _open(visit)
    shown = handing_in.preview(draft)
    variant = shown.variant
    return visit.page(
        variant.writer("html"),
        "portal.check",
        409 if refusal else 200,
        progress=progress,
        slots=progress.sheet.slots,
        shown=shown,
        html=pieces.typeset(visit.site, variant, dict(pieces.headings(variant))),
        readings=pieces.typeset(visit.site, variant, dict(pieces.readings(variant, shown.lines, list(shown.lines)))),
        outlook=handing_in.outlook(progress.view, progress.assignment),
        refusal=refusal,
    )


def hand_in(visit: Visit) -> Response:
    progress, draft = _open(visit)
    try:
        number = handing_in.hand_in(draft, progress.student, visit.given("version"), visit.time)
    except Refused as refusal:
        return check(visit, str(refusal))
    return visit.go("sheets", progress.sheet.name, "receipt", n=number)


def receipt(visit: Visit) -> Response:
    progress, number = _open(visit)[0], visit.number("n")
    sheet, standing = progress.sheet, progress.view.standing(progress.assignment)
    event, fate = next((each for each in progress.hand_ins if each[0].number == number), (None, None))
    if not event or event.fact.objection or event.fact.others:
        raise HTTPException(404)
    return visit.page(
        sheet.variant(progress.assignment).writer("html"),
        "portal.receipt",
        progress=progress,
        event=event,
        slots=sheet.slots_of(event.fact.issue),
        typed_name=handing_in.TYPED,
        receipt=handing_in.receipt_of(sheet, number, event.fact),
        fate=fate,
        share=standing.share,
    )


def sheet_file(visit: Visit) -> Response:
    progress = _open(visit)[0]
    pdf = visit.site.typesetters.do(sheet_pdf, progress.sheet.variant(progress.assignment))
    return download(pdf, f"{progress.sheet.name}.pdf", "application/pdf")


def own_file(visit: Visit) -> Response:
    progress, draft = _open(visit)
    source = next((each.piece.source for each in draft.attachments() if each.id == visit.number("n")), None)
    if not (source and source.stored):
        raise HTTPException(404)
    return download(progress.sheet.records.read(source.stored), source.name.rpartition("/")[2])
