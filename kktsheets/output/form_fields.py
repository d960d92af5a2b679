"""The sheet as an answer form: its boxes become fields."""

import io
from collections.abc import Mapping
from functools import cache

import pikepdf
from pikepdf import Array, Dictionary, Name, Object

import templates
from kktsheets.course.paper import Layout, PageCode
from kktsheets.output.page_marks import drawing, layout_of, marked_boxes
from kktsheets.output.pdf_objects import Update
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
        update, layout, fingerprints = Update(document, pdf), layout_of(pdf), []
        pages = [page.obj for page in pdf.pages]
        for number, page in enumerate(pages, 1):
            drawn = drawing(PageCode(hidden["code"], layout.id, 0, number), layout) + page.Contents.read_bytes()
            update.replace_stream(page.Contents, drawn)
            fingerprints.append(fingerprint(drawn))
            page.Tabs = Name.S  # in the order of the tags
        hidden = {**hidden, "pages": " ".join(fingerprints)}
        carried = [
            update.add(_field(pages[0], name, value, Array([0, 0, 1, 1]), _HIDDEN, _READ_ONLY))
            for name, value in hidden.items()
        ]
        fields = _answer_fields(pdf, update, descriptions)
        pages[0].Annots = Array([*pages[0].get("/Annots", Array()), *carried])
        resources = Dictionary(Font=Dictionary(Answer=update.copy(_font().Root.Font, _font())))
        pdf.Root.AcroForm = update.add(Dictionary(Fields=Array([*fields, *carried]), DA=_APPEARANCE, DR=resources))
        # Flattening removes the fields, but often leaves these.
        for name, text in hidden.items():
            pdf.docinfo[f"/kktsheets-{name}"] = text
        update.keep(*pages, pdf.Root, pdf.docinfo)
        return update.to_bytes(), layout


def _answer_fields(pdf: pikepdf.Pdf, update: Update, descriptions: Mapping[str, str]) -> list[Name]:
    """Each link becomes a field, and its tag that of a field. Returns their parents, one for each exercise."""
    tags, exercises = pikepdf.NumberTree(pdf.Root.StructTreeRoot.ParentTree), dict[str, tuple[Object, Name]]()
    for page, key, link in list(marked_boxes(pdf)):
        number, name = key.split(".")
        if number not in exercises:
            exercises[number] = (parent := Dictionary(T=number, Kids=Array())), update.add(parent)
        tall = pikepdf.Rectangle(Array(link.Rect)).height > 30
        field = _field(pdf.pages[page - 1].obj, name, "", link.Rect, _PRINTED, _NO_SPELLCHECK | _MULTILINE * tall)
        field.Parent, field.TU = exercises[number][1], pikepdf.String(descriptions.get(key, key))
        field.TM = pikepdf.String(key)  # which stays where a program copies the page alone
        for entry in link.keys() - {"/StructParent"}:
            del link[entry]
        for entry, value in field.items():
            link[entry] = value
        exercises[number][0].Kids.append(link)
        update.keep(link)
        if "/StructParent" in link:
            (tag := tags[int(link.StructParent)]).S, tag.Alt = Name.Form, field.TU
            update.keep(tag)
    return [name for _, name in exercises.values()]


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
