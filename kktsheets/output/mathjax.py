"""Typst's MathML as LaTeX for MathJax 2.7 and 3. It is mere text, so an HTML editor leaves it whole."""

import re
import unicodedata
from copy import deepcopy

from lxml import html

from kktsheets.system.mathml import UnknownMathml, latex_of

_PIECE = 10  # symbols and terms, after which a line may break
_QUAD = "\u2003"
_COMMANDS = {
    **dict(zip("⋅·×±≤≥≠≈∗", ("cdot", "cdot", "times", "pm", "le", "ge", "ne", "approx", "ast"), strict=True)),
    **dict(zip("‖⟨⟩∂∇∞∈→…", ("|", "langle", "rangle", "partial", "nabla", "infty", "in", "to", "dots"), strict=True)),
    **{prime: "\\".join(["prime"] * n) for n, prime in enumerate("′″‴⁗", 1)},
    **{c: unicodedata.name(c).split()[-1].lower() for c in "αβγδζηθικμνξπρστυχψω"},
    **{c: unicodedata.name(c).split()[-1].title() for c in "ΓΔΘΞΠΣΦΨΩ"},
    **{"λ": "lambda", "Λ": "Lambda", "ε": "varepsilon", "φ": "varphi", _QUAD: "quad"},
    **{rf"\text{{{name}}}": name for name in ("max", "min", "sup", "inf")},
}


def with_latex(body: str) -> str:
    """A formula that has no LaTeX here, from a course's own template, stays MathML."""
    root = html.fragment_fromstring(body, create_parent="div")
    for math in list(root.iter("math")):
        try:
            text, tail = _delimited(math), math.tail
        except UnknownMathml:
            continue
        math.clear()
        math.text, math.tail = text, tail
        math.drop_tag()
    return str(html.tostring(root, encoding="unicode")).removeprefix("<div>").removesuffix("</div>")


def _delimited(math: html.HtmlElement) -> str:
    for space in math.findall(".//mspace[@width='1em']"):
        space.tag, space.text = "mo", _QUAD
    if math.get("display") == "block":
        return rf"\[{_latex(math)}\]"
    style = r"\displaystyle " if math.find(".//*[@displaystyle='true']") is not None else ""
    return "".join(rf"\({style}{'{}' if i else ''}{_latex(piece)}\)" for i, piece in enumerate(_pieces(math)))


def _pieces(math: html.HtmlElement) -> list[html.HtmlElement]:
    """MathJax never breaks a line within a formula, so a long one is set as several."""
    pieces = [html.Element("mrow")]
    for child in math:
        if child.text in ("+", "−", "=") and len(pieces[-1]) >= _PIECE and pieces[-1][-1].tag != "mo":
            pieces.append(html.Element("mrow"))
        pieces[-1].append(deepcopy(child))
    return pieces


def _latex(math: html.HtmlElement) -> str:
    latex = re.sub(r"\\text\{[^{}]*\}|[^ -~]", _command, latex_of(math))
    return latex.replace(r" \\ ", r" \\[3pt] ") if r"\frac" in latex else latex


def _command(found: re.Match[str]) -> str:
    """MathJax 2 takes a bare α for an operator, and sets it upright."""
    return rf"\{_COMMANDS[found[0]]} " if found[0] in _COMMANDS else found[0]
