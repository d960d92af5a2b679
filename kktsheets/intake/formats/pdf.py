"""What was typed into the fields of a PDF, and what else has been put on its pages."""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pypdf
from pypdf.errors import LimitReachedError, PyPdfError
from pypdf.generic import ByteStringObject, DictionaryObject, StreamObject

from generator.errors import InputError
from graders.continuation import UNREAD
from kktsheets.output.form_fields import CARRIED, fingerprint
from kktsheets.system.files import MEGABYTE, decode

MAX_PAGES = 100
TOO_LONG = f"it is over the limit of {MAX_PAGES} pages"
_MAX_OBJECTS = 2000  # fields and annotations that are looked at
_MAX_STREAM = 20 * MEGABYTE  # unpacked; and all pages together
_MAX_VALUE = 100_000  # bytes
_LIMITS = {
    f"{name}_maximum_output_length": _MAX_STREAM
    for name in ("zlib", "lzw", "run_length", "brotli", "array_based_stream")
}
_HIDDEN = 2
logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # of faults that it has overcome


class Spot(NamedTuple):
    """A band across a page, in points from its foot."""

    page: int
    bottom: float
    top: float


@dataclass(frozen=True)
class FilledForm:
    values: Mapping[str, Sequence[str]]  # all that is stored for each field, which as a rule is one text
    boxes: Mapping[str, Spot]
    annotations: Sequence[Spot]  # notes, ink and the like
    fingerprints: Sequence[str]  # of its pages as they are now
    has_attachments: bool

    def carried(self, name: str) -> str:
        return next(iter(self.values.get(name, ())), "").strip()


def read_form(data: bytes) -> FilledForm:
    try:
        with pypdf.apply_configuration(None, **_LIMITS):
            return _form(pypdf.PdfReader(io.BytesIO(data)))
    except LimitReachedError:
        raise InputError(
            f"it is over a limit: a part of it unpacks to more than {_MAX_STREAM // MEGABYTE} MB"
        ) from None
    except (PyPdfError, pypdf.errors.DependencyError):
        raise InputError("it is a damaged or locked PDF") from None


def check_stack(file: Path | bytes) -> None:
    """The limits on what its pages unpack to, for a PDF that is too long to be a form."""
    with (
        pypdf.apply_configuration(None, **_LIMITS),
        io.BytesIO(file) if isinstance(file, bytes) else file.open("rb") as stream,
    ):
        list(_fingerprints(pypdf.PdfReader(stream), 10 * _MAX_STREAM))


def _form(pdf: pypdf.PdfReader) -> FilledForm:
    if len(pdf.pages) > MAX_PAGES:
        raise InputError(TOO_LONG)
    values: dict[str, list[str]] = defaultdict(list)
    marks = [(n, mark) for n, page in enumerate(pdf.pages) for mark in _dictionaries(page.get("/Annots"))]
    if len(marks) > _MAX_OBJECTS:
        raise InputError(f"it is over the limit of {_MAX_OBJECTS} fields and notes")
    widgets = [(n, mark) for n, mark in marks if mark.get("/Subtype") == "/Widget"]
    # Viewers differ in whether they store a value with the field or with its box on the page.
    for field in (*_fields(_entry(_entry(pdf.root_object, "/AcroForm"), "/Fields")), *(mark for _, mark in widgets)):
        texts = values[_full_name(field)]
        if (text := _value(field)) and text not in texts:
            texts.append(text)
    for _, widget in widgets:
        if not values[name := _full_name(widget)] and _shows_text(widget):
            values[name].append(UNREAD)
    for name in CARRIED:  # flattening removes the fields, but often leaves these
        if text := _text(_entry(pdf.metadata, f"/kktsheets-{name}")):
            values[name].append(text)
    return FilledForm(
        values,
        {_full_name(widget): _spot(n, widget) for n, widget in widgets},
        [_spot(n, mark) for n, mark in marks if _is_foreign(mark)],
        list(_fingerprints(pdf)),
        _entry(_entry(pdf.root_object, "/Names"), "/EmbeddedFiles") is not None and bool(list(pdf.attachment_list)),
    )


def _entry(holder: Any, key: str) -> Any:
    return holder[key] if isinstance(holder, DictionaryObject) and key in holder else None


def _dictionaries(array: Any) -> list[DictionaryObject]:
    found = (each.get_object() for each in (array.get_object() if array else ()))
    return [each for each in found if isinstance(each, DictionaryObject)]


def _fields(roots: Any) -> Iterator[DictionaryObject]:
    waiting = _dictionaries(roots)
    for _ in range(_MAX_OBJECTS):
        if waiting:
            yield (field := waiting.pop())
            waiting += _dictionaries(field.get("/Kids"))[:_MAX_OBJECTS]


def _full_name(field: Any) -> str:
    if whole := _entry(field, "/TM"):
        return str(whole)
    names: list[str] = []
    for _ in range(5):
        if name := _entry(field, "/T"):
            names.append(name)
        field = _entry(field, "/Parent")
    return ".".join(map(str, reversed(names)))


def _text(value: Any) -> str:
    if not isinstance(value, StreamObject | ByteStringObject):
        return str(value) if isinstance(value, str) else ""
    if len(data := value.get_data() if isinstance(value, StreamObject) else bytes(value)) > _MAX_VALUE:
        raise InputError("one of its form fields holds far more than an answer")
    return decode(data)


def _value(field: DictionaryObject) -> str:
    """Raised or struck text shows only in the rich version of a value."""
    text = _text(_entry(field, "/V")).replace("\r\n", "\n").replace("\r", "\n").strip()
    is_styled = re.search(r"line-through|vertical-align: ?(?!base|0)|<su[bp]", _text(_entry(field, "/RV")))
    return text + UNREAD if is_styled else text


def _shows_text(widget: DictionaryObject) -> bool:
    appearance = _entry(_entry(widget, "/AP"), "/N")
    drawn = appearance.get_data() if isinstance(appearance, StreamObject) else b""
    return bool(re.search(rb"(\([^()\s][^()]*\)|<[0-9A-Fa-f]{2,}>)[-\d\s.\]]*T[jJ]|\bDo\b", drawn[:_MAX_VALUE]))


def _is_foreign(mark: DictionaryObject) -> bool:
    kind = mark.get("/Subtype")
    is_unseen = int(_entry(mark, "/F") or 0) & _HIDDEN or kind == "/Popup" or (kind == "/Link" and "/AP" not in mark)
    return not (is_unseen or kind == "/Widget")


def _spot(page: int, mark: DictionaryObject) -> Spot:
    heights = [float(y) for y in (_entry(mark, "/Rect") or ())[1::2]] or [0, float("inf")]
    return Spot(page, min(heights), max(heights))


def _fingerprints(pdf: pypdf.PdfReader, most: int = _MAX_STREAM) -> Iterator[str]:
    size = 0
    for page in pdf.pages:
        contents = page.get_contents()
        drawn = b"" if contents is None else contents.get_data()
        if (size := size + len(drawn)) > most:
            raise LimitReachedError
        yield fingerprint(drawn)
