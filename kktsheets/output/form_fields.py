"""The sheet as an answer form: its boxes become fields."""

import io
from collections.abc import Mapping
from functools import cache

import pikepdf
from pikepdf import Array, Dictionary, Name, Object

import templates
from kktsheets.course.paper import Layout, PageCode
from kktsheets.output.page_marks import drawing, layout_of, marked_boxes
from kktsheets.system.files import digest

_MULTILINE, _READ_ONLY, _NO_SPELLCHECK = 1 << 12, 1, 1 << 22
_PRINTED, _HIDDEN = 4, 2
_APPEARANCE = "/Answer 0 Tf 0 0 0.4 rg"  # size 0: a long answer shrinks to fit
_FONT = templates.FOLDER / "fonts" / "answer.pdf"
CARRIED = ("student", "sheet", "issue", "code", "pages")  # the hidden fields


def fingerprint(drawn: bytes) -> str:
    """Of a page's content stream, so that it shows whether anything has been put on the page."""
    return digest(drawn.strip())[:10]


@cache
def _font() -> pikepdf.Pdf:
    """Helvetica, which every viewer has, lacks √, − and α."""
    return pikepdf.open(_FONT)


def with_fields(document: bytes, hidden: Mapping[str, str], descriptions: Mapping[str, str]) -> tuple[bytes, Layout]:
    """Turn the marked boxes into text fields named by their keys, and add hidden ones that say whose it is."""
    with pikepdf.open(io.BytesIO(document)) as pdf:
        layout, fingerprints = layout_of(pdf), []
        for number, page in enumerate(pdf.pages, 1):
            marks = drawing(PageCode(hidden["code"], layout.id, 0, number), layout)
            page.obj.Contents.write(drawn := marks + page.obj.Contents.read_bytes())
            fingerprints.append(fingerprint(drawn))
        hidden, exercises = {**hidden, "pages": " ".join(fingerprints)}, dict[str, Object]()
        for on, key, link in list(marked_boxes(pdf)):
            exercise, name = key.split(".")
            if exercise not in exercises:
                exercises[exercise] = pdf.make_indirect(Dictionary(T=exercise, Kids=Array()))
            tall = pikepdf.Rectangle(Array(link.Rect)).height > 30
            field = _field(pdf.pages[on - 1].obj, name, "", link.Rect, _PRINTED, _NO_SPELLCHECK | _MULTILINE * tall)
            field.Parent, field.TU = exercises[exercise], pikepdf.String(descriptions.get(key, key))
            field.TM = pikepdf.String(key)  # which stays where a program copies the page alone
            link.emplace(pdf.make_indirect(field), [Name.StructParent])
            exercises[exercise].Kids.append(link)
        _retag(pdf)
        first = pdf.pages[0].obj
        carried = [
            pdf.make_indirect(_field(first, name, value, Array([0, 0, 1, 1]), _HIDDEN, _READ_ONLY))
            for name, value in hidden.items()
        ]
        first.Annots = Array([*first.get("/Annots", Array()), *carried])
        resources = Dictionary(Font=Dictionary(Answer=pdf.copy_foreign(_font().Root.Font)))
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
        return saved.getvalue(), layout


def _retag(pdf: pikepdf.Pdf) -> None:
    """What was tagged as a link is a field now. A reader goes through them in the order of the tags."""
    parents = pikepdf.NumberTree(pdf.Root.StructTreeRoot.ParentTree)
    for page in (each.obj for each in pdf.pages):
        page.Tabs = Name.S
        for field in (each for each in page.get("/Annots", Array()) if "/TU" in each and "/StructParent" in each):
            tag = parents[int(field.StructParent)]
            tag.S, tag.Alt = Name.Form, field.TU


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
