"""One student's file, in whatever format it was saved, as an answer file."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

from generator.errors import InputError
from graders.answer_file import AnswerFile, Doubt, issue_number, parse_answer_file, settle
from graders.continuation import UNREAD
from graders.keys import EXERCISE, Slots
from kktsheets.course.codes import IN_TEXT, is_intact
from kktsheets.intake.formats import pdf_pages
from kktsheets.intake.formats.pdf import FilledForm, Spot, read_form
from kktsheets.intake.formats.text import visible_text
from kktsheets.output.form_fields import CARRIED

PICTURE = re.compile(rb"(?s)\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyp")
A_PICTURE = "it is a photo or picture, which cannot be read"
NO_FIELDS = "its form fields are gone, as after scanning, printing or flattening"
_MARGIN = 25  # points below an exercise's last box that still belong to it
Handouts = Callable[[AnswerFile], bytes | None]  # the sheet that a file answers, as it is handed out


@dataclass(frozen=True)
class Document:
    file: AnswerFile
    unread: str | None = None  # why there may be answers in it that were not read


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def read_document(name: str, data: bytes, slots: Slots, handouts: Handouts = lambda file: None) -> Document:
    if is_pdf(data):
        return _form(data, slots, handouts)
    if PICTURE.match(data):
        raise InputError(A_PICTURE)
    return from_text(visible_text(name, data), slots)


def from_text(text: str, slots: Slots) -> Document:
    file = parse_answer_file(text, slots)
    if UNREAD in text:
        return Document(file, "it holds a picture, a formula or a kind of formatting that cannot be read")
    # A greeting holds no answer. With more than one number, a sign or an exercise named, it may.
    has_sign = re.search(rf"(?i)[=/]|\b{EXERCISE} ?\d\d?\b", text)
    if not file.keys and (len(re.findall(r"\d+", text)) > 1 or has_sign or len(text) > 300):
        return Document(file, f"no answer key such as `{next(iter(slots.by_key))} =` was found in it")
    by_hand = {key: doubt for key, doubt in file.doubts.items() if key in slots.by_hand}
    return Document(replace(file, doubts=by_hand) if not file.keys else file)


def _form(data: bytes, slots: Slots, handouts: Handouts) -> Document:
    form = read_form(data)
    students, codes = (tuple(dict.fromkeys(form.values.get(name, ()))) for name in ("student", "code"))
    typed = {key: texts for key, texts in form.values.items() if key in slots.by_key}
    if len(form.fingerprints) != len(form.carried("pages").split()) and (codes or not typed):  # as when two are merged
        codes = tuple(dict.fromkeys((*codes, *filter(is_intact, IN_TEXT.findall(pdf_pages.text_on(data))))))
    answers, doubts = settle(typed, slots)
    file = AnswerFile(
        answers, doubts, students, form.carried("sheet") or None, issue_number(form.carried("issue")), codes=codes
    )
    if not typed:
        return Document(file, NO_FIELDS)
    others = [name for name, texts in form.values.items() if texts and name not in (*slots.by_key, *CARRIED)]
    spots = [
        *form.annotations,
        *(form.boxes[name] for name in others if name in form.boxes),
        *_on_pages(data, form, file, handouts),
    ]
    concerned = _concerned(spots, form, slots) | (typed.keys() - form.boxes.keys())  # or their page has been removed
    doubts = {key: Doubt("beside") for key in concerned if key in answers} | doubts
    if spots or concerned:
        return Document(
            replace(file, doubts=doubts), "its pages differ from the sheet's, as by notes, drawings or pages added"
        )
    return Document(file, None if typed.keys() >= slots.by_key.keys() else "some of its form fields are missing")


def _on_pages(data: bytes, form: FilledForm, file: AnswerFile, handouts: Handouts) -> Iterator[Spot]:
    if not (originals := form.carried("pages").split()):
        yield from pdf_pages.additions(data)
        return
    changed = [page for page, fingerprint in enumerate(form.fingerprints) if fingerprint not in originals]
    handout = handouts(file) if changed else None
    ours = read_form(handout) if handout else None
    for page in changed:
        on_it = (
            ours.boxes[key].page for key, box in form.boxes.items() if ours and box.page == page and key in ours.boxes
        )
        original = next(on_it, page if len(form.fingerprints) == len(originals) else None)
        if handout and ours and ours.carried("pages").split() == originals and original is not None:
            yield from pdf_pages.differences(data, page, handout, original)
        else:
            yield pdf_pages.whole(page)


def _concerned(spots: Sequence[Spot], form: FilledForm, slots: Slots) -> set[str]:
    """The parts of the exercises in which the spots lie. One that lies in none may concern them all."""
    pages, bands = {box.page for box in form.boxes.values()}, _bands(form.boxes, slots)
    concerned: set[str] = set()
    if form.has_attachments or any(spot.page not in pages for spot in spots):
        # Where a tutor is to read a text, further pages are for that.
        concerned.update(slots.by_hand or slots.by_key)
    for spot in (spot for spot in spots if spot.page in pages):
        touched = {
            number
            for (number, page), band in bands.items()
            if page == spot.page and spot.top >= band.bottom - _MARGIN and spot.bottom <= band.top
        }
        concerned.update(key for key, slot in slots.by_key.items() if slot.number in touched or not touched)
    return concerned


def _bands(boxes: Mapping[str, Spot], slots: Slots) -> dict[tuple[int, int], Spot]:
    """By exercise and page: from the last box of the exercise before, or the page's top, down to its own last box."""
    bands, above = dict[tuple[int, int], Spot](), Spot(-1, 0, 0)
    for number, row in slots.by_exercise.items():
        for box in (boxes[slot.key] for slot in row if slot.key in boxes):
            if (number, box.page) in bands:
                top = bands[number, box.page].top
            else:
                top = above.bottom if above.page == box.page else inf
            above = Spot(box.page, box.bottom, top)
            bands[number, box.page] = above
    return bands
