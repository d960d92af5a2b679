"""Typst's HTML with MathML: whole sheets, and fragments for the practice page and quizzes."""

import re
from pathlib import Path

from lxml import html
from markupsafe import Markup

from generator.render.typeset import typeset
from generator.render.writer import Writer
from kktsheets.course.variant import Variant
from kktsheets.output.documents import sheet_source

_ALIGNED = "//mtable[contains(@class,'aligned')]/mtr/mtd[position() mod 2 = {}]"
_INLINE_STYLES = {
    "//th|//td": "padding:.3em .8em;text-align:center;border-bottom:1px solid #bbb",
    "//table": "margin:.8em 0",
    "//div[@class='rows']": "margin:.5em 1.5em;line-height:2.2",
    "//div[@class='result']": "margin:1em 0;padding:.6em;border-left:3px solid #1d3f6e;line-height:2.2",
    _ALIGNED.format(1): "text-align:right;justify-items:end;padding-right:0",
    _ALIGNED.format(0): "text-align:left;justify-items:start;padding-left:0",
    "//img": "max-width:100%",
}


def _body(source: str, root: Path | None = None) -> Markup:
    page = typeset(source, root, "html").decode()
    body = page[page.index("<body>") + len("<body>") : page.rindex("</body>")]
    return Markup(re.sub("<math.*?</math>", _snug, body))


def _snug(math: re.Match[str]) -> str:
    """Browsers give stretchy brackets room to spare, so only tall formulas keep them."""
    return (
        math[0]
        if re.search("<mfrac|<mtable", math[0])
        else re.sub("<mo>([()⟨⟩‖])", r'<mo stretchy="false">\1', math[0])
    )


def fragment(writer: Writer, markup: str) -> Markup:
    return _body(f"{writer.say('preamble')}\n{markup}", writer.overrides)


def with_inline_styles(body: str) -> str:
    """For Moodle, where a question cannot bring a style sheet."""
    root = html.fragment_fromstring(body, create_parent="div")
    for path, style in _INLINE_STYLES.items():
        for element in root.xpath(path):
            element.set("style", style)
    return str(html.tostring(root, encoding="unicode")).replace("%40%40", "@@")


def sheet_page(variant: Variant) -> str:
    return variant.writer("html").page(
        "sheet.html.j2", body=_body(sheet_source(variant, "html"), variant.style.overrides)
    )
