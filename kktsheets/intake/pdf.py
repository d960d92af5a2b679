"""What was typed into the fields of a PDF."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import pikepdf
from pikepdf import Array, Dictionary, Name, Object

from generator.errors import InputError

_MAX_OBJECTS = 2000  # fields and annotations that are looked at
_MAX_STREAM = 20_000_000  # bytes, unpacked


@dataclass(frozen=True)
class FilledForm:
    values: dict[str, str]
    annotated: bool  # someone wrote or drew on the pages


def read_form(data: bytes) -> FilledForm:
    pikepdf.settings.set_qpdf_limits(
        flate_max_memory=_MAX_STREAM, run_length_max_memory=_MAX_STREAM, doc_max_warnings=200
    )
    try:
        with pikepdf.open(io.BytesIO(data)) as pdf:
            values = {
                name: str(text)
                for name in ("student", "sheet", "issue", "code")
                if (text := pdf.docinfo.get(f"/kktsheets-{name}"))
            }
            marks = [
                mark
                for page in pdf.pages[:100]
                for mark in page.obj.get("/Annots", Array())
                if isinstance(mark, Dictionary)
            ]
            # Viewers differ in whether they store a value with the field or with its box on the page.
            for field in (
                *_fields(pdf.Root.get("/AcroForm", Dictionary()).get("/Fields", Array())),
                *marks[:_MAX_OBJECTS],
            ):
                name, value = _full_name(field), field.get("/V")
                if isinstance(value, pikepdf.Stream):
                    raise InputError("one of its form fields holds far more than an answer")
                values[name] = (str(value) if isinstance(value, pikepdf.String) else "") or values.get(name, "")
            return FilledForm(
                values, any(mark.get("/Subtype") in (Name.Ink, Name.FreeText, Name.Stamp, Name.Text) for mark in marks)
            )
    except (pikepdf.PdfError, pikepdf.PasswordError):
        raise InputError("it is a damaged or locked PDF") from None


def _fields(roots: Object) -> Iterator[Object]:
    waiting = list(roots)
    for _ in range(_MAX_OBJECTS):
        if waiting and isinstance(field := waiting.pop(), Dictionary):
            waiting += list(field.get("/Kids", Array()))[:_MAX_OBJECTS]
            yield field


def _full_name(field: Object) -> str:
    names: list[str] = []
    for _ in range(5):
        names += [str(field.T)] if "/T" in field else []
        field = field.get("/Parent", Dictionary())
    return ".".join(reversed(names))
