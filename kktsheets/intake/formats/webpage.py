"""The text of an HTML page, with its own styles applied."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import cssselect2
import tinycss2
from lxml import etree

from generator.errors import InputError
from kktsheets.intake.formats.runs import (
    BREAK,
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
from kktsheets.system.xml import Element, attribute, name_of, own_descendants

_BLOCKS = re.compile(
    r"html|body|p|div|h[1-6]|pre|blockquote|section|article|main|header|footer|center|d[ltd]|li|hr|t[dh]|figure|figcaption|caption"
)
_INLINE = re.compile(
    r"span|a|b|i|u|em|strong|code|tt|kbd|samp|var|font|small|big|mark|ins|abbr|cite|label|nobr|wbr|o:p|time"
)
_WITHOUT_TEXT = ("head", "style", "script", "meta", "link", "title", "template", "#other")
_TAG_STYLES = {
    **dict.fromkeys(("s", "del", "strike"), ("text-decoration", "line-through")),
    "sup": ("vertical-align", "super"),
    "sub": ("vertical-align", "sub"),
}
_HARMLESS_LOOKS = re.compile(
    r"(font|background|margin|padding|border|outline|list-style|overflow|page-break|break|word|white-space|caret|flex"
    r"|grid|align|justify|mso|-webkit|-moz|-ms|-|scrollbar|text-(align|indent|transform|wrap|size|shadow|rendering|autospace"
    r"|justify|decoration|underline|overflow)|tab|box)(-.*)?|((min|max|line)-)?(width|height)|color(-scheme)?|orphans|widows"
    r"|letter-spacing|hyphens|cursor|page|gap|user-select|so-language|clear|unicode-bidi|transition"
)
_USUAL = ("", "none", "normal", "initial", "inherit", "unset", "auto", "0", "0px", "static", "ltr", "visible", "1")
# The style sheet that defines such a class was left behind.
_TELLING_CLASS = re.compile(
    r"(?i)strike|through|frac|overline|super|(^|[ _-])su[bp]($|[ _-]|script)|hidden|katex-html|mjx"
)
Styles = Mapping[Element, Mapping[str, str]]


def html_text(markup: str) -> str:
    parser = etree.HTMLParser(encoding="utf-8")
    root = etree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", markup).encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise InputError("it is a page that cannot be read to its end")
    if root is None:
        return ""
    # Only tags end a line, unless the page has no such tags at all.
    keeps_lines = not re.search(r"(?i)<(br|p|li|tr)\b", markup)
    return re.sub(r"\n{3,}", "\n\n", joined(_runs(root, Look(), _styles(root), keeps_lines)))


def _declared(source: Any) -> dict[str, str]:
    found = (each for each in tinycss2.parse_blocks_contents(source) if each.type == "declaration")
    return {each.lower_name: tinycss2.serialize(each.value).strip().lower() for each in found}


def _rules(source: Any) -> Iterator[Any]:
    for rule in tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports", "layer") and rule.content:
            yield from _rules(rule.content) if "print" not in tinycss2.serialize(rule.prelude) else ()


def _styles(root: Element) -> Styles:
    matcher = cssselect2.Matcher()
    for rule in (rule for sheet in root.iter("style") for rule in _rules(sheet.text or "")):
        with suppress(cssselect2.SelectorError):  # a browser passes over it, too
            for selector in cssselect2.compile_selector_list(rule.prelude):
                matcher.add_selector(selector, _declared(rule.content))
    styles = {}
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        element, matches = wrapper.etree_element, matcher.match(wrapper)
        style = dict([_TAG_STYLES[element.tag]] if element.tag in _TAG_STYLES else [])
        style |= {"font-family": element.get("face")} if element.get("face") else {}
        for _, _, pseudo, declared in matches:
            style |= {key: value for key, value in declared.items() if not pseudo or key == "content"}
        if not (matches or style) and _TELLING_CLASS.search(element.get("class", "")):
            style["class"] = "unknown"
        styles[element] = style | _declared(element.get("style", ""))
    return styles


def _runs(element: Element, look: Look, styles: Styles, keeps_lines: bool) -> Iterator[Run]:
    name, style = name_of(element), styles.get(element, {})
    is_twin = attribute(element, "aria-hidden") == "true" and any(
        each.find(".//math") is not None for each in element.itersiblings(preceding=True)
    )
    if name in _WITHOUT_TEXT or is_twin or element.get("hidden") is not None or style.get("display") == "none":
        return
    for key, value in style.items():
        look = _with(look, key, value, style, is_inline=not _BLOCKS.fullmatch(name))
    keeps_lines |= name == "pre" or style.get("white-space", "").startswith("pre")

    def within(child: Element) -> Iterator[Run]:
        return _runs(child, look, styles, keeps_lines)

    def text(content: str | None) -> Run:
        return Run(content or "" if keeps_lines else re.sub(r"[ \t\r\n]+", " ", content or ""), look)

    if name == "br":
        yield BREAK
    elif name == "math":
        yield formula(element, look)
    elif name == "table":
        yield from (run for caption in element.iterfind("caption") for run in within(caption))
        yield table([_cells(row, look, styles, keeps_lines) for row in own_descendants(element, "tr")])
    elif name in ("ol", "ul") or _BLOCKS.fullmatch(name) or _INLINE.fullmatch(name) or name in _TAG_STYLES:
        is_block = name in ("ol", "ul") or _BLOCKS.fullmatch(name) or style.get("display") == "block"
        if is_block and not _opens_item(element):
            yield from (BREAK, *_label(element))
        yield text(element.text)
        for child in element:
            yield from within(child)
            yield text(child.tail)
        if is_block and ((element.tail or "").strip() or not _is_followed(element)):
            yield BREAK
    else:
        yield Run(UNKNOWN.text, replace(look, shift=0))


def _opens_item(element: Element) -> bool:
    parent = element.getparent()
    return parent is not None and parent.tag == "li" and parent[0] is element and not (parent.text or "").strip()


def _is_followed(element: Element) -> bool:
    """By a block, which starts a line itself."""
    following = element.getnext()
    return following is not None and bool(_BLOCKS.fullmatch(name_of(following)))


def _cells(row: Element, look: Look, styles: Styles, keeps_lines: bool) -> list[str]:
    for key, value in styles.get(row, {}).items():
        look = _with(look, key, value, styles[row], is_inline=False)
    return [joined(_runs(cell, look, styles, keeps_lines)).strip() for cell in row if name_of(cell) != "#other"]


def _label(item: Element) -> Iterable[Run]:
    parent = item.getparent()
    if item.tag != "li" or parent is None:
        return ()
    if parent.tag != "ol":
        return [bullet("")]
    start = parent.get("start", "")
    count = (int(start) if start.isdecimal() else 1) + sum(1 for _ in item.itersiblings("li", preceding=True))
    return [Run(f"{numeral(count, parent.get('type', '1'))}. ")]


def _with(look: Look, key: str, value: str, style: Mapping[str, str], is_inline: bool) -> Look:
    if key in ("text-decoration", "text-decoration-line"):
        return replace(
            look, is_struck=look.is_struck or "line-through" in value, is_unknown=look.is_unknown or "overline" in value
        )
    if key == "vertical-align" and is_inline and (shift := _shift(value, style)):
        return replace(look, shift=shift, is_unknown=look.is_unknown or bool(look.shift))
    if key == "font-family":
        return replace(look, font=value.split(",", maxsplit=1)[0])
    if key == "visibility":
        return replace(look, is_hidden=value in ("hidden", "collapse"))
    is_harmless = (
        _HARMLESS_LOOKS.fullmatch(key)
        or value in _USUAL
        or key == "vertical-align"
        or (key == "position" and value == "relative")  # it takes `top` or `bottom` to move anything
        or (key == "display" and value in ("inline", "inline-block", "block", "list-item", "contents"))
    )
    return look if is_harmless and not is_hard_to_see(key, value) else replace(look, is_unknown=True)


def _shift(value: str, style: Mapping[str, str]) -> int:
    if value in ("top", "text-top", "bottom", "text-bottom"):
        return 0 if "font-size" not in style else 1 if "top" in value else -1
    return 1 if re.match(r"super|\+?0*\.?0*[1-9]", value) else -1 if re.match(r"sub|-0*\.?0*[1-9]", value) else 0
