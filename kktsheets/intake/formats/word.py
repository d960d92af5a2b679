"""The text of a docx file."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from kktsheets.intake.formats.omml import Equations
from kktsheets.intake.formats.runs import (
    BREAK,
    SPACE,
    UNKNOWN,
    Look,
    Run,
    bullet,
    is_hard_to_see,
    joined,
    numeral,
    table,
)
from kktsheets.system.xml import Element, attribute, name_of, own_descendants, text_of

_WRAPPERS = """document body hyperlink ins moveTo smartTag customXml sdtContent fldSimple tc hdr ftr""".split()  # noqa: SIM905
_WITHOUT_TEXT = """pPr rPr tcPr sectPr sdtPr sdtEndPr smartTagPr customXmlPr background del moveFrom proofErr
    bookmarkStart bookmarkEnd permStart permEnd moveFromRangeStart moveFromRangeEnd moveToRangeStart moveToRangeEnd
    commentRangeStart commentRangeEnd lastRenderedPageBreak softHyphen fldChar delText delInstrText""".split()  # noqa: SIM905
_SIGNS = {"tab": SPACE, "ptab": SPACE, "br": BREAK, "cr": BREAK}
_HARMLESS_LOOKS = """rStyle b bCs i iCs u caps smallCaps color sz szCs highlight shd lang noProof kern spacing w bdr
    webHidden snapToGrid cs rtl em outline shadow emboss imprint oMath ligatures numForm numSpacing cntxtAlts textFill
    textOutline glow rPrChange ins eastAsianLayout specVanish sty scr nor lit aln brk""".split()  # noqa: SIM905
_HARMLESS_FIELDS = re.compile(
    r"(?i)\s*($|\\|(hyperlink|page|numpages|pageref|ref|seq|toc|date|time|author|formtext)\b)"
)
_NUMERALS = {"decimal": "1", "lowerLetter": "a", "upperLetter": "A"}


def word_text(document: Element, part: Callable[[str], Element | None], names: Sequence[str]) -> str:
    """Of a header or footer, the lines that name something, such as the student's id."""
    reader = _Reader(part("word/styles.xml"), part("word/numbering.xml"))
    margins = (part(name) for name in names if re.fullmatch(r"word/(header|footer)\d*\.xml", name))
    lines = (
        line for margin in margins if margin is not None for line in joined(reader.runs(margin, Look())).splitlines()
    )
    return "\n".join([*(line for line in lines if re.search("[:=]", line)), "", joined(reader.runs(document, Look()))])


def _is_on(switch: Element) -> bool:
    return attribute(switch, "val") not in ("0", "false", "off")


class _Reader:
    def __init__(self, styles: Element | None, numbering: Element | None) -> None:
        self._styles = {
            attribute(each, "styleId"): each for each in ([] if styles is None else styles.iterfind("{*}style"))
        }
        self._numbering = numbering
        self._counts: dict[str, dict[int, int]] = {}  # of each list's items so far, by their depth

    def runs(self, element: Element, look: Look) -> Iterator[Run]:
        name = name_of(element)
        if name in _WITHOUT_TEXT:
            return
        if name in ("instrText", "fldSimple") and not _HARMLESS_FIELDS.match(
            attribute(element, "instr") or text_of(element)
        ):
            yield UNKNOWN
        elif name in _WRAPPERS:
            yield from self._within(element, look)
        elif name == "r":
            yield from self._within(element, self._styled(look, element, "rStyle", "rPr"))
        elif name == "p":
            yield from self._label(element)
            yield from self._within(element, self._styled(look, element, "pStyle", "pPr"))
            yield BREAK
        elif name == "sdt":
            if element.find("{*}sdtPr/{*}showingPlcHdr") is None:
                yield from self._within(element, look)
        elif name == "tbl":
            rows = own_descendants(element, "tr")
            yield table([[joined(self.runs(cell, look)) for cell in _cells(row)] for row in rows])
        elif name in ("oMath", "oMathPara"):
            yield Run(Equations(lambda run: joined(self.runs(run, look))).latex(element), replace(look, font=""))
        elif name != "instrText":
            yield _character(element, look)

    def _within(self, element: Element, look: Look) -> Iterator[Run]:
        for child in element:
            yield from self.runs(child, look)

    def _ancestry(self, name: str) -> list[Element]:
        """A style, after those on which it is based."""
        found: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in found:
            found.insert(0, style)
            name = attribute(style.find("{*}basedOn"), "val")
        return found

    def _styled(self, look: Look, element: Element, style: str, properties: str) -> Look:
        styles = self._ancestry(attribute(element.find(f"{{*}}{properties}/{{*}}{style}"), "val"))
        for each in (setting for holder in (*styles, element) for setting in holder.iterfind("{*}rPr/*")):
            look = _with(look, each)
        return look

    def _count(self, which: str, depth: int, start: int) -> dict[int, int]:
        """One more item of a list. The levels below it begin anew."""
        counts = {at: count for at, count in self._counts.get(which, {}).items() if at <= depth}
        self._counts[which] = counts | {depth: counts.get(depth, start - 1) + 1}
        return self._counts[which]

    def _label(self, paragraph: Element) -> Iterator[Run]:
        """What Word puts before an item of a list. It may be part of a key: `1.`, `b)`."""
        styles = self._ancestry(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"))
        marks = [mark for holder in (*styles, paragraph) for mark in holder.iterfind("{*}pPr/{*}numPr")]
        if not marks or self._numbering is None:
            return
        which, depth = (attribute(marks[-1].find(f"{{*}}{name}"), "val") or "0" for name in ("numId", "ilvl"))
        lists = {
            attribute(each, "numId"): attribute(each.find("{*}abstractNumId"), "val")
            for each in self._numbering.iterfind("{*}num")
        }
        kinds = (
            each
            for each in self._numbering.iterfind("{*}abstractNum")
            if attribute(each, "abstractNumId") == lists.get(which)
        )
        levels = {
            int(attribute(each, "ilvl")): {name_of(option): attribute(option, "val") for option in each}
            for kind in kinds
            for each in kind.iterfind("{*}lvl")
        }
        if (level := levels.get(int(depth))) and level.get("numFmt") == "bullet":
            yield bullet(level.get("lvlText", ""))
        elif level:
            counts = self._count(which, int(depth), int(level.get("start") or 1))

            def numbered(place: re.Match[str]) -> str:
                at = int(place[1]) - 1
                return numeral(counts.get(at, 1), _NUMERALS.get(levels.get(at, {}).get("numFmt", ""), ""))

            yield Run(re.sub(r"%(\d)", numbered, level.get("lvlText", "")) + " ")


def _cells(row: Element) -> list[Element]:
    is_deleted = row.find("{*}trPr/{*}del") is not None
    return [] if is_deleted else own_descendants(row, "tc")


def _character(element: Element, look: Look) -> Run:
    match name_of(element):
        case "t":
            return Run(text_of(element), look)
        case "noBreakHyphen":
            return Run("-", look)
        case "sym" if re.fullmatch("[0-9A-Fa-f]{2,4}", code := attribute(element, "char")):
            return Run(chr(int(code, 16)), replace(look, font=attribute(element, "font")))
        case name:
            return _SIGNS.get(name) or Run(UNKNOWN.text, replace(look, shift=0))


def _with(look: Look, setting: Element) -> Look:
    value = attribute(setting, "val")
    match name_of(setting):
        case "strike" | "dstrike" if _is_on(setting):
            return replace(look, is_struck=True)
        case "strike" | "dstrike":
            is_other_on = any(map(_is_on, setting.itersiblings("{*}strike", "{*}dstrike", preceding=True)))
            return replace(look, is_struck=is_other_on)
        case "vanish":
            return replace(look, is_hidden=_is_on(setting))
        case "vertAlign":
            return replace(look, shift={"superscript": 1, "subscript": -1}.get(value, 0))
        case "position" if re.fullmatch(r"-?\d+", value):  # in half points; a little is only an adjustment
            return replace(look, shift=1 if int(value) > 2 else -1 if int(value) < -2 else look.shift)
        case "color" if is_hard_to_see("color", value):
            return replace(look, is_unknown=True)
        case "sz" if value.isdecimal() and is_hard_to_see("font-size", str(int(value) / 2)):
            return replace(look, is_unknown=True)
        case "rFonts":
            return replace(look, font=attribute(setting, "ascii") or look.font)
        case name:
            return look if name in _HARMLESS_LOOKS else replace(look, is_unknown=True)
