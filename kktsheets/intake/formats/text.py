"""The text that a reader would see in a plain, HTML, RTF, Word or LibreOffice file."""

import io
import re
import zipfile

from lxml import etree

from generator.errors import InputError
from kktsheets.intake.formats.opendocument import opendocument_text
from kktsheets.intake.formats.rtf import rtf_text
from kktsheets.intake.formats.webpage import html_text
from kktsheets.intake.formats.word import word_text
from kktsheets.intake.uploads import read_member
from kktsheets.system.files import MEGABYTE, decode
from kktsheets.system.xml import Element

MAX_TEXT = 2 * MEGABYTE  # with its markup
_MOST_PARSED = 4 * MAX_TEXT  # of all the parts of one document


def visible_text(name: str, data: bytes) -> str:
    if data.startswith(b"PK"):
        return _office(data)
    if len(data) > MAX_TEXT:
        raise InputError(f"it is over the limit of {MAX_TEXT // MEGABYTE} MB for text")
    text = decode(data)
    if text.startswith("{\\rtf"):
        return rtf_text(text)
    if name.lower().endswith((".html", ".htm", ".xhtml")) or re.match(r"(?i)\s*<(!doctype|html|body|p|div)\b", text):
        from_canvas = name.endswith("_text.html")  # which puts a title of its own on top
        return html_text(re.sub("<h1>.*?</h1>", "", text, count=1) if from_canvas else text)
    return text


def _office(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members, sizes = {member.filename: member for member in archive.infolist()}, list[int]()

            def part(name: str) -> Element | None:
                if name not in members:
                    return None
                sizes.append(members[name].file_size)
                if sizes[-1] > MAX_TEXT or sum(sizes) > _MOST_PARSED:
                    raise InputError(f"it is over the limit of {MAX_TEXT // MEGABYTE} MB for text")
                parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
                return etree.fromstring(read_member(archive, members[name]), parser)

            for name in members:
                if re.fullmatch(r"word/document\d*\.xml", name) and (body := part(name)) is not None:
                    return word_text(body, part, list(members))
            if (content := part("content.xml")) is not None:
                return opendocument_text(content, part)
    except (zipfile.BadZipFile, etree.XMLSyntaxError) as error:
        raise InputError(f"it is a damaged document ({error})") from None
    raise InputError("it is not a Word or LibreOffice text")
