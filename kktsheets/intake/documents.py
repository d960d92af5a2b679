"""One student's file, in whatever format it was saved, as an answer file."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from lxml import etree
from striprtf.striprtf import rtf_to_text

from generator.errors import InputError
from graders.answer_file import AnswerFile, issue_number, parse_answer_file, settle
from graders.keys import Slots
from kktsheets.files import MEGABYTE, decode
from kktsheets.intake.uploads import read_member
from kktsheets.output.pdf_form import read_form

MAX_TEXT = 2 * MEGABYTE  # with its markup
_PICTURE = re.compile(rb"(?s)\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyp")
_LINES = {
    "p",
    "h",
    "div",
    "li",
    "tr",
    "pre",
    "br",
    "cr",
    "line-break",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "blockquote",
}
_SPACES = {"tab", "s", "td", "th"}
_UNSEEN = {
    "head",
    "style",
    "script",
    "del",
    "strike",
    "instrText",
    "tracked-changes",
    "annotation",
    "Fallback",
    "moveFrom",
}
_PICTURES = {"img", "drawing", "pict", "object", "frame"}
# Word's equations: the element, and what stands before and after its content.
_WORD_MATH = {
    "num": ("(", ")/"),
    "den": ("(", ")"),
    "f": ("(", ")"),
    "rad": ("√(", ")"),
    "sup": ("^(", ")"),
    "sub": ("_", ""),
}
_UNREAD = "▯"  # stands for a picture or formula, so that the answer around it goes to review


@dataclass(frozen=True)
class Document:
    file: AnswerFile
    unread: str | None = None  # why there may be answers in it that were not read


def read_document(name: str, data: bytes, slots: Slots) -> Document:
    if b"%PDF-" in data[:1024]:
        return _form(data, slots)
    if _PICTURE.match(data):
        raise InputError("it is a photo or picture, which cannot be read")
    text = _text(name, data)
    file = parse_answer_file(text, slots)
    if not file.has_keys:
        return Document(file, f"no answer key such as `{next(iter(slots.by_key))} =` was found in it")
    return Document(file, "it holds a picture or formula that cannot be read" if _UNREAD in text else None)


def _form(data: bytes, slots: Slots) -> Document:
    form = read_form(data)
    typed = {
        key: [text.replace("\r\n", "\n").replace("\r", "\n").strip()]
        for key, text in form.values.items()
        if key in slots.by_key
    }
    answers, _ = settle(typed, slots)
    student, issue = form.values.get("student", "").strip(), issue_number(form.values.get("issue", ""))
    file = AnswerFile(answers, {}, (student,) if student else (), form.values.get("sheet"), issue)
    if not typed:
        return Document(file, "it is a scanned or flattened PDF, without form fields")
    if form.annotated:
        return Document(file, "it has notes or drawings outside its form fields")
    return Document(file, None if answers else "all its form fields are empty")


def _text(name: str, data: bytes) -> str:
    if data.startswith(b"PK"):
        return _office(data)
    if len(data) > MAX_TEXT:
        raise InputError(f"it is over the limit of {MAX_TEXT // MEGABYTE} MB for text")
    text = decode(data)
    if text.startswith("{\\rtf"):
        # Raised and struck-out text would otherwise run into its neighbours: 2² as 22.
        text = re.sub(
            r"\\super(?![a-z]) ?", "^", re.sub(r"\\strike(?![a-z0])\d* ?|(?=\{\\pict|\{\\mmath)", _UNREAD, text)
        )
        return str(rtf_to_text(text, errors="replace"))
    if PurePosixPath(name).suffix.lower() in (".html", ".htm") or re.match(
        r"(?i)\s*<(!doctype|html|body|p|div)\b", text
    ):
        return html_text(
            re.sub("<h1>.*?</h1>", "", text, count=1) if name.endswith("_text.html") else text
        )  # Canvas's title
    return text


def html_text(markup: str) -> str:
    # In HTML only tags end a line, unless the text is preformatted or has no such tags at all.
    if re.search(r"(?i)<(br|p|li)\b", markup) and "<pre" not in markup.lower():
        markup = re.sub(r"[\r\n]", " ", markup)
    markup = re.sub(r"(?i)<(/?)s>", r"<\1del>", re.sub(r"^\s*<\?xml[^>]*>", "", markup))
    root = etree.fromstring(markup.encode(), etree.HTMLParser(encoding="utf-8"))
    return "" if root is None else "".join(_flattened(root, {}))


def _office(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            body = next((m for m in archive.infolist() if m.filename in ("word/document.xml", "content.xml")), None)
            if not body or body.file_size > MAX_TEXT:
                raise InputError(f"it is not a Word or LibreOffice text within the limit of {MAX_TEXT // MEGABYTE} MB")
            root = etree.fromstring(read_member(archive, body), etree.XMLParser(resolve_entities=False))
    except (zipfile.BadZipFile, etree.XMLSyntaxError) as error:
        raise InputError(f"it is a damaged document ({error})") from None
    styles = {_attribute(s, "name"): _odt_effect(s) for s in root.iter("{*}style")}
    return "".join(_flattened(root, styles))


def _attribute(element: Any, name: str) -> str:
    return next((str(value) for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _odt_effect(style: Any) -> str:
    for properties in style:
        if _attribute(properties, "text-line-through-style") not in ("", "none"):
            return "del"
        if re.match("super|[1-9]", _attribute(properties, "text-position")):
            return "sup"
    return ""


def _effect(element: Any, tag: str, styles: dict[str, str]) -> str:
    """The tag, or `sup` or `del` where only formatting says that text is raised or struck out."""
    if tag == "r":
        if any(_attribute(mark, "val") not in ("0", "false") for mark in element.iterfind("{*}rPr/{*}strike")):
            return "del"
        if any(_attribute(mark, "val") == "superscript" for mark in element.iterfind("{*}rPr/{*}vertAlign")):
            return "sup"
    return styles.get(_attribute(element, "style-name")) or tag if styles and tag == "span" else tag


def _flattened(element: Any, styles: dict[str, str]) -> Iterator[str]:
    """The visible text of HTML, Word's XML or OpenDocument, with a line for each paragraph."""
    tag = _effect(element, element.tag.rpartition("}")[2], styles) if isinstance(element.tag, str) else "style"
    if tag in _PICTURES or tag == "math" or (tag in ("m", "d", "nary", "eqArr", "deg") and len(element)):
        yield _UNREAD
    elif tag not in _UNSEEN:
        before, after = _WORD_MATH.get(tag, ("", ""))
        yield "\n" if tag in _LINES else " " if tag in _SPACES else before
        yield element.text or ""
        for child in element:
            yield from _flattened(child, styles)
        yield "\n" if tag in _LINES and (len(element) or element.text) else after
    yield element.tail or ""
