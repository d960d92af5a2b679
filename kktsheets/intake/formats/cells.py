"""The cells of a workbook that show more than their values: struck or raised text, or a comment."""

import re
from collections.abc import Mapping
from posixpath import basename

from lxml import etree

from graders.continuation import UNREAD
from kktsheets.system.tables import packed, unpacked
from kktsheets.system.xml import Element, attribute, attributes, name_of, text_of

_TELLING = re.compile(
    rb"<(\w+:)?(strike|vertAlign|comment|annotation)\b|text-line-through-(style|type)=.[^n]|text-position=.[-s1-9]"
)


def with_such_cells_marked(data: bytes) -> bytes:
    """The same workbook, with the sign of what is unread in them."""
    members = unpacked(data)
    if not any(map(_TELLING.search, members.values())):
        return data
    parser = etree.XMLParser(resolve_entities=False)
    names = (name for name in members if re.search(r"^(content|styles)\.xml|^xl/.*\.(xml|rels)$", name))
    parts = {name: etree.fromstring(members[name], parser) for name in names}
    (_mark_ods if "content.xml" in parts else _mark_xlsx)(parts)
    return packed(members | {name: etree.tostring(part) for name, part in parts.items()})


def _is_styled(element: Element) -> bool:
    looks = element.iter("{*}strike", "{*}vertAlign")
    return any(attribute(each, "val") not in ("0", "false", "baseline") for each in looks)


def _mark_xlsx(parts: Mapping[str, Element]) -> None:
    def found(name: str, path: str) -> list[Element]:
        return parts[name].findall(path) if name in parts else []

    strings, fonts = found("xl/sharedStrings.xml", "{*}si"), found("xl/styles.xml", "{*}fonts/{*}font")
    formats = enumerate(found("xl/styles.xml", "{*}cellXfs/{*}xf"))
    styled = {str(n) for n, each in formats if _is_styled(fonts[int(each.get("fontId", "0"))])}
    for name in (name for name in parts if re.fullmatch(r"xl/worksheets/[^/]+", name)):
        linked = (basename(each.get("Target", "")) for each in found(f"xl/worksheets/_rels/{basename(name)}.rels", "*"))
        commented = {each.get("ref") for other in linked for each in found(f"xl/{other}", ".//{*}comment")}
        for cell in parts[name].iter("{*}c"):
            value = cell.findtext("{*}v") or ""
            content = strings[int(value)] if cell.get("t") == "s" and value else cell
            text = "".join(map(text_of, content.iter("{*}t"))) or value
            if cell.get("r") in commented or _is_styled(content) or (text and cell.get("s", "0") in styled):
                cell[:] = []
                cell.set("t", "str")
                etree.SubElement(cell, cell.tag.removesuffix("c") + "v").text = text + UNREAD


def _mark_ods(parts: Mapping[str, Element]) -> None:
    def is_telling(look: Mapping[str, str]) -> bool:
        is_struck = any(look.get(f"text-line-through-{each}", "none") != "none" for each in ("style", "type"))
        return is_struck or bool(re.match("[-s1-9]", look.get("text-position", "")))

    looks = (each for part in parts.values() for each in part.iter("{*}text-properties"))
    styled = {attribute(each.getparent(), "name") for each in looks if is_telling(attributes(each))} - {""}
    content = parts["content.xml"]
    for cell in content.iter("{*}table-cell"):
        text = "\n".join(map(text_of, cell.iterfind("{*}p")))
        if any(
            name_of(each) == "annotation" or (text and attribute(each, "style-name") in styled) for each in cell.iter()
        ):
            kept = {key: value for key, value in cell.items() if "number-" in str(key)}
            cell.clear()
            cell.attrib.update({**kept, f"{{{content.nsmap['office']}}}value-type": "string"})
            etree.SubElement(cell, f"{{{content.nsmap['text']}}}p").text = text + UNREAD
