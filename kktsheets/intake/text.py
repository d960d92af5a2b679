"""The text that a reader would see in a plain, HTML, RTF, Word or LibreOffice file."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from lxml import etree
from striprtf.striprtf import rtf_to_text

from generator.errors import InputError
from kktsheets.intake.uploads import read_member
from kktsheets.system.files import MEGABYTE, decode

MAX_TEXT = 2 * MEGABYTE  # with its markup
_LINES = {"p", "h", "div", "li", "tr", "pre", "br", "cr", "line-break", "blockquote", *(f"h{n}" for n in range(1, 7))}
_SPACES = {"tab", "s", "td", "th"}
_STRUCK_OUT = {"del", "strike", "moveFrom", "tracked-changes"}
_UNSEEN = {"head", "style", "script", "instrText", "annotation", "Fallback", *_STRUCK_OUT}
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
UNREAD = "▯"  # stands for a picture or formula, so that the answer around it goes to review


def visible_text(name: str, data: bytes) -> str:
    if data.startswith(b"PK"):
        return _office(data)
    if len(data) > MAX_TEXT:
        raise InputError(f"it is over the limit of {MAX_TEXT // MEGABYTE} MB for text")
    text = decode(data)
    if text.startswith("{\\rtf"):
        # Raised and struck-out text would otherwise run into its neighbours: 2² as 22.
        text = re.sub(
            r"\\super(?![a-z]) ?", "^", re.sub(r"\\strike(?![a-z0])\d* ?|(?=\{\\pict|\{\\mmath)", UNREAD, text)
        )
        try:
            return str(rtf_to_text(text, errors="replace"))
        except (ValueError, OverflowError, LookupError) as error:
            raise InputError(f"it is a damaged document ({error})") from None
    if name.lower().endswith((".html", ".htm")) or re.match(r"(?i)\s*<(!doctype|html|body|p|div)\b", text):
        from_canvas = name.endswith("_text.html")  # which puts a title of its own on top
        return html_text(re.sub("<h1>.*?</h1>", "", text, count=1) if from_canvas else text)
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
        yield UNREAD
    elif tag not in _UNSEEN:
        before, after = _WORD_MATH.get(tag, ("", ""))
        yield "\n" if tag in _LINES else " " if tag in _SPACES else before
        yield element.text or ""
        for child in element:
            yield from _flattened(child, styles)
        yield "\n" if tag in _LINES and (len(element) or element.text) else after
    yield element.tail or ""
