"""One student's file, in whatever format it was saved, as an answer file."""

import re
from dataclasses import dataclass

from generator.errors import InputError
from graders.answer_file import AnswerFile, issue_number, parse_answer_file, settle
from graders.keys import Slots
from kktsheets.intake.pdf import read_form
from kktsheets.intake.text import UNREAD, visible_text

_PICTURE = re.compile(rb"(?s)\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyp")


@dataclass(frozen=True)
class Document:
    file: AnswerFile
    unread: str | None = None  # why there may be answers in it that were not read


def read_document(name: str, data: bytes, slots: Slots) -> Document:
    if b"%PDF-" in data[:1024]:
        return _form(data, slots)
    if _PICTURE.match(data):
        raise InputError("it is a photo or picture, which cannot be read")
    text = visible_text(name, data)
    file = parse_answer_file(text, slots)
    if not file.keys:
        return Document(file, f"no answer key such as `{next(iter(slots.by_key))} =` was found in it")
    return Document(file, "it holds a picture or formula that cannot be read" if UNREAD in text else None)


def _form(data: bytes, slots: Slots) -> Document:
    form = read_form(data)
    typed = {
        key: [text.replace("\r\n", "\n").replace("\r", "\n").strip()]
        for key, text in form.values.items()
        if key in slots.by_key
    }
    answers, _ = settle(typed, slots)
    student, issue = form.values.get("student", "").strip(), issue_number(form.values.get("issue", ""))
    codes = tuple(filter(None, [form.values.get("code")]))
    file = AnswerFile(answers, {}, (student,) if student else (), form.values.get("sheet"), issue, codes=codes)
    if not typed:
        return Document(file, "it is a scanned or flattened PDF, without form fields")
    if form.annotated:
        return Document(file, "it has notes or drawings outside its form fields")
    return Document(file, None if answers else "all its form fields are empty")
