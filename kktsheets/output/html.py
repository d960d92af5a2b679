"""Typst's HTML with MathML: whole sheets, and fragments for the practice page and quizzes."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from lxml import html
from markupsafe import Markup

from generator.render.typeset import typeset
from generator.render.writer import Writer
from kktsheets.course.variant import Variant
from kktsheets.output.documents import sheet_source
from kktsheets.output.mathml import for_pages

Typesetter = Callable[[str, Path | None], Markup]
_GRID = "//table[@class='grid']"
_INLINE_STYLES = {  # of two that fit, the later one counts
    "//th|//td": "padding:.3em .8em;text-align:center;border-bottom:1px solid #bbb",
    "//table": "margin:.8em 0",
    "//div[@class='wide']|//p[contains(., '\\[')]": "overflow-x:auto;overflow-y:hidden",
    "//div[@class='rows']": "margin:.5em 1.5em;line-height:2.2",
    "//div[@class='result']": "margin:1em 0;padding:.6em;border-left:3px solid #1d3f6e;line-height:2.2;overflow-x:auto",
    "//div[@class='gaps']": "margin:.3em 0 1em 1.5em;line-height:2.8",
    "//div[@class='grids']": "margin:.3em 0 1em 1.5em;display:flex;align-items:center;gap:.5em;overflow-x:auto",
    "//span[@class='term']": "white-space:nowrap",
    _GRID: "width:auto;border-collapse:separate;border-spacing:0;border-style:solid;border-width:0 2px;"
    "border-radius:.9em;padding:0 .3em",
    f"{_GRID}//td": "height:3em;padding:0 .2em;text-align:center;white-space:nowrap",
    "//img": "max-width:100%",
}


def body_of(source: str, root: Path | None = None) -> Markup:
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
    return body_of(f"{writer.say('preamble')}\n{markup}", writer.overrides)


def page_fragment(writer: Writer, markup: str) -> Markup:
    return for_pages(fragment(writer, markup))


def fragments(writer: Writer, markups: Sequence[str], typesetter: Typesetter = body_of) -> list[Markup]:
    """Several from one run of Typst. Single paragraphs lose their <p>, to fit in labels."""
    source = "\n".join([writer.say("preamble"), '\n\n#html.elem("hr", attrs: (class: "cut"))\n\n'.join(markups)])
    return [
        Markup(p[3:-4]) if p.startswith("<p>") and p.endswith("</p>") and p.count("<p>") == 1 else p
        for p in for_pages(typesetter(source, writer.overrides)).split('<hr class="cut">')
    ]


def with_inline_styles(body: str) -> str:
    """For Moodle, where a question cannot bring a style sheet."""
    root = html.fragment_fromstring(body, create_parent="div")
    for path, style in _INLINE_STYLES.items():
        for element in root.xpath(path):
            element.set("style", style)
    return str(html.tostring(root, encoding="unicode")).replace("%40%40", "@@")


def sheet_page(variant: Variant) -> str:
    return variant.writer("html").page(
        "sheet.html.j2", body=for_pages(body_of(sheet_source(variant, "html"), variant.style.overrides))
    )
