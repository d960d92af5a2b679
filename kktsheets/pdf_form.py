"""The sheet as an answer form: adding its fields, and reading them back."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pikepdf
from pikepdf import Array, Dictionary, Name, Object

from generator.errors import InputError

_MARKER = "answer:"  # the target of the links with which the template marks the boxes
_MULTILINE, _READ_ONLY, _NO_SPELLCHECK = 1 << 12, 1, 1 << 22
_PRINTED, _HIDDEN = 4, 2
_MAX_OBJECTS = 2000  # fields and annotations that are looked at
_MAX_STREAM = 20_000_000  # bytes, unpacked
_APPEARANCE = "/Helv 10 Tf 0 0 0.4 rg"


@dataclass(frozen=True)
class Form:
    values: dict[str, str]
    annotated: bool  # someone wrote or drew on the pages


def with_fields(document: bytes, hidden: Mapping[str, str], descriptions: Mapping[str, str]) -> bytes:
    """Turn the marked boxes into text fields named by their keys, and add hidden ones that say whose it is."""
    with pikepdf.open(io.BytesIO(document)) as pdf:
        exercises: dict[str, Object] = {}
        for page in (page.obj for page in pdf.pages):
            annotations = list(page.get("/Annots", Array()))
            for i, link in enumerate(annotations):
                target = str(link.get("/A", Dictionary()).get("/URI", ""))
                if target.startswith(_MARKER):
                    key = target.removeprefix(_MARKER)
                    number, name = key.split(".")
                    if number not in exercises:
                        exercises[number] = pdf.make_indirect(Dictionary(T=number, Kids=Array()))
                    tall = pikepdf.Rectangle(Array(link.Rect)).height > 30
                    field = _field(page, name, "", link.Rect, _PRINTED, _NO_SPELLCHECK | _MULTILINE * tall)
                    field.Parent, field.TU = exercises[number], pikepdf.String(descriptions.get(key, key))
                    annotations[i] = pdf.make_indirect(field)
                    exercises[number].Kids.append(annotations[i])
            page.Annots = Array(annotations)
        first = pdf.pages[0].obj
        carried = [
            pdf.make_indirect(_field(first, name, value, Array([0, 0, 1, 1]), _HIDDEN, _READ_ONLY))
            for name, value in hidden.items()
        ]
        first.Annots = Array([*first.get("/Annots", Array()), *carried])
        font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica, Encoding=Name.WinAnsiEncoding)
        resources = Dictionary(Font=Dictionary(Helv=pdf.make_indirect(font)))
        pdf.Root.AcroForm = pdf.make_indirect(
            Dictionary(Fields=Array([*exercises.values(), *carried]), DA=_APPEARANCE, DR=resources)
        )
        # Flattening removes the fields, but often leaves these.
        for name, text in hidden.items():
            pdf.docinfo[f"/kktsheets-{name}"] = text
        saved = io.BytesIO()
        pdf.save(
            saved, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none, fix_metadata_version=False
        )
        return saved.getvalue()


def _field(page: Object, name: str, value: str, rectangle: Object, shown: int, flags: int) -> Dictionary:
    return Dictionary(
        Type=Name.Annot,
        Subtype=Name.Widget,
        FT=Name.Tx,
        T=name,
        V=value,
        Rect=rectangle,
        F=shown,
        Ff=flags,
        DA=_APPEARANCE,
        P=page,
    )


def read_form(data: bytes) -> Form:
    pikepdf.settings.set_qpdf_limits(
        flate_max_memory=_MAX_STREAM, run_length_max_memory=_MAX_STREAM, doc_max_warnings=200
    )
    try:
        with pikepdf.open(io.BytesIO(data)) as pdf:
            values = {
                name: str(text)
                for name in ("student", "sheet", "issue")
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
            return Form(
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
