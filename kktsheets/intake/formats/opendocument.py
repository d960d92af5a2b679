"""The text of an odt file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from kktsheets.intake.formats.runs import (
    BREAK,
    SPACE,
    UNKNOWN,
    Look,
    Run,
    bullet,
    formula,
    is_hard_to_see,
    joined,
    numeral,
    table,
)
from kktsheets.system.xml import Element, attribute, attributes, name_of, own_descendants

_BLOCKS = ("document-content", "body", "text", "section", "list-item", "list-header", "table-cell")
_INLINE = ("span", "a", "date", "time", "page-number", "page-count", "text-input", "bookmark-ref", "sequence", "meta")
_WITHOUT_TEXT = re.compile(
    r"scripts|font-face-decls|automatic-styles|[a-z-]+-decls|tracked-changes|change(-start|-end)?|soft-page-break"
    r"|(bookmark|reference-mark)(-start|-end)?|annotation-end|number|covered-table-cell"
)
_HARMLESS_LOOKS = re.compile(
    r"font-.*|.*color.*|(language|country|script|rfc-language-tag)(-.*)?|text-(underline|line-through|overline)-.*"
    r"|text-(transform|shadow|outline|blinking|scale|emphasize|combine)|letter-.*|hyphenat.*|.*rsid|opacity"
    r"|(border|padding|shadow|shading)(-.*)?|char-shading-value|text-rotation-scale"
)


def opendocument_text(content: Element, part: Callable[[str], Element | None]) -> str:
    return joined(_Reader(content, part).runs(content, Look()))


class _Reader:
    def __init__(self, content: Element, part: Callable[[str], Element | None]) -> None:
        roots = [root for root in (part("styles.xml"), content) if root is not None]
        self._styles = {
            attribute(each, "name"): each for root in roots for each in root.iter("{*}style", "{*}list-style")
        }
        self._part = part

    def runs(self, element: Element, look: Look) -> Iterator[Run]:
        name = name_of(element)
        if name in _BLOCKS:
            for child in element:
                yield from self.runs(child, look)
        elif name in ("p", "h", *_INLINE):
            yield from self._inline(element, self._styled(look, attribute(element, "style-name")))
            if name in ("p", "h"):
                yield BREAK
        elif name == "list":
            yield from self._list(element, look)
        elif name == "table":
            rows = own_descendants(element, "table-row")
            yield table([[joined(self.runs(cell, look)) for cell in row] for row in rows])
        elif name == "frame":
            yield formula(self._math_in(element), look)
        elif not (_WITHOUT_TEXT.fullmatch(name) or (name == "forms" and not len(element))):
            yield {"s": SPACE, "tab": SPACE, "line-break": BREAK}.get(name, UNKNOWN)

    def _inline(self, element: Element, look: Look) -> Iterator[Run]:
        yield Run(re.sub(r"\s+", " ", element.text or ""), look)
        for child in element:
            yield from self.runs(child, look)
            yield Run(re.sub(r"\s+", " ", child.tail or ""), look)

    def _list(self, element: Element, look: Look) -> Iterator[Run]:
        lists = [element, *element.iterancestors("{*}list")]
        style = self._styles.get(next(filter(None, (attribute(each, "style-name") for each in lists)), ""))
        levels = (
            [] if style is None else [attributes(each) for each in style if attribute(each, "level") == str(len(lists))]
        )
        level = levels[0] if levels else {}
        # Where a list goes on from an earlier one, its numbers are not worked out.
        is_continued = attribute(element, "continue-numbering") == "true" or attribute(element, "continue-list")
        for count, item in enumerate(element, int(level.get("start-value", 1))):
            if level.get("num-format") and not is_continued and len(item) and name_of(item[0]) != "list":
                yield Run(
                    f"{level.get('num-prefix', '')}{numeral(count, level['num-format'])}{level.get('num-suffix', '')} "
                )
            elif len(item) and name_of(item[0]) != "list":
                yield bullet(level.get("bullet-char", ""))
            yield from self.runs(item, look)

    def _math_in(self, frame: Element) -> Element | None:
        """A frame that floats may stand beside any answer."""
        embedded = frame.find("{*}object")
        if (
            embedded is None
            or attribute(frame, "anchor-type") not in ("as-char", "paragraph")
            or self._has_text_beside(frame)
        ):
            return None
        folder = attribute(embedded, "href").removeprefix("./").rstrip("/")
        return embedded[0] if len(embedded) else self._part(f"{folder}/content.xml")

    def _has_text_beside(self, frame: Element) -> bool:
        paragraph = frame.getparent()
        is_floating = attribute(frame, "anchor-type") != "as-char"
        return (
            is_floating and paragraph is not None and bool((paragraph.text or "").strip() or (frame.tail or "").strip())
        )

    def _styled(self, look: Look, name: str) -> Look:
        ancestry: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in ancestry:
            ancestry.insert(0, style)
            name = attribute(style, "parent-style-name")
        for properties in (each for style in ancestry for each in style.iterfind("{*}text-properties")):
            for key, value in attributes(properties).items():
                look = _with(look, key, value)
        return look


def _with(look: Look, key: str, value: str) -> Look:
    match key:
        case "text-line-through-style" | "text-line-through-type":
            return replace(look, is_struck=value != "none")
        case "text-position":
            return replace(look, shift=1 if re.match(r"super|[1-9]", value) else -1 if re.match("sub|-", value) else 0)
        case "display":
            return replace(look, is_hidden=value == "none")
        case "font-name" | "font-family":
            return replace(look, font=value.rstrip("0123456789"))
        case "text-overline-style" | "text-rotation-angle":
            return replace(look, is_unknown=look.is_unknown or value not in ("none", "0"))
    return look if _HARMLESS_LOOKS.fullmatch(key) and not is_hard_to_see(key, value) else replace(look, is_unknown=True)
