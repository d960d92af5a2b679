"""The sheet as an answer form: its boxes become fields."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import pikepdf
from pikepdf import Name, Object

import templates
from kktsheets.course.paper import Layout, PageCode
from kktsheets.output.page_marks import MarkedBox, drawing, layout_of, marked_boxes
from kktsheets.output.pdf_objects import Update, reference, text
from kktsheets.system.files import digest

_MULTILINE, _READ_ONLY, _NO_SPELLCHECK = 1 << 12, 1, 1 << 22
_PRINTED, _HIDDEN = 4, 2
_ONE_LINE = 30  # points: a taller box takes several lines
_APPEARANCE = b"(/Answer 0 Tf 0 0 0.4 rg)"  # size 0: a long answer shrinks to fit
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
    with pikepdf.open(io.BytesIO(document), inherit_page_attributes=False) as pdf:
        update, pages, boxes = Update(document, pdf), [page.obj for page in pdf.pages], marked_boxes(pdf)
        layout = layout_of(pdf, boxes)
        hidden = {**hidden, "pages": " ".join(_mark_pages(update, pages, hidden["code"], layout))}
        carried = [
            update.add(b"<< %s >>" % _field(pages[0], name, value, b"[0 0 1 1]", _HIDDEN, _READ_ONLY))
            for name, value in hidden.items()
        ]
        fields = [*_answer_fields(pdf, update, boxes, descriptions), *carried]
        for page in pages:
            links = [link.objgen[0] for link in page.get("/Annots", ())]
            if links:
                del page["/Annots"]
            page["/Tabs"] = Name.S  # in the order of the tags
            update.extend(page, b"/Annots %s" % _array([*links, *(carried if page is pages[0] else ())]))
        font = reference(update.copy(_font().Root["/Font"], _font()))
        form = b"<< /Fields %s /DA %s /DR << /Font << /Answer %s >> >> >>" % (_array(fields), _APPEARANCE, font)
        update.extend(pdf.Root, b"/AcroForm %s" % reference(update.add(form)))
        # Flattening removes the fields, but often leaves these.
        update.extend(pdf.docinfo, b" ".join(b"/kktsheets-%s %s" % (k.encode(), text(v)) for k, v in hidden.items()))
        return update.to_bytes(), layout


def _mark_pages(update: Update, pages: Sequence[Object], code: str, layout: Layout) -> Iterator[str]:
    """Draw each page's code, and yield its fingerprint."""
    for number, page in enumerate(pages, 1):
        drawn = drawing(PageCode(code, layout.id, 0, number), layout) + page["/Contents"].read_bytes()
        update.replace_stream(page["/Contents"], drawn)
        yield fingerprint(drawn)


def _answer_fields(
    pdf: pikepdf.Pdf, update: Update, boxes: Sequence[MarkedBox], descriptions: Mapping[str, str]
) -> Iterator[int]:
    """Each link becomes a field, and its tag that of a field. Yields their parents, one for each exercise."""
    tags, kids = pikepdf.NumberTree(pdf.Root["/StructTreeRoot"]["/ParentTree"]), defaultdict[str, list[int]](list)
    parents = defaultdict[str, int](update.reserve)
    for page, key, link, (_, bottom, _, top) in boxes:
        (number, name), description = key.split("."), descriptions.get(key, key)
        flags = _NO_SPELLCHECK | (_MULTILINE if top - bottom > _ONE_LINE else 0)
        field = _field(pdf.pages[page - 1].obj, name, "", link["/Rect"].unparse(), _PRINTED, flags)
        # The mapping name stays where a program copies the page alone.
        field += b" /Parent %s /TU %s /TM %s" % (reference(parents[number]), text(description), text(key))
        if (place := link.get("/StructParent")) is not None:
            field += b" /StructParent %d" % int(place)
            tag = tags[int(place)]
            tag["/S"], tag["/Alt"] = Name.Form, description
            update.extend(tag, b"")
        kids[number].append(update.put(link.objgen[0], b"<< %s >>" % field))
    for number, parent in parents.items():
        yield update.put(parent, b"<< /T %s /Kids %s >>" % (text(number), _array(kids[number])))


def _field(page: Object, name: str, value: str, rectangle: bytes, shown: int, flags: int) -> bytes:
    widget = b"/Type /Annot /Subtype /Widget /P %s /Rect %s /F %d" % (page.unparse(), rectangle, shown)
    return widget + b" /FT /Tx /T %s /V %s /Ff %d /DA %s" % (text(name), text(value), flags, _APPEARANCE)


def _array(numbers: Iterable[int]) -> bytes:
    return b"[%s]" % b" ".join(map(reference, numbers))
