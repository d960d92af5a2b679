"""Word's equations as LaTeX."""

from collections.abc import Callable

from graders.continuation import UNREAD
from kktsheets.system.mathml import matrix, scripted
from kktsheets.system.xml import Element, attribute, name_of

_WRAPPERS = ("oMath", "e", "num", "den", "sub", "sup", "deg", "fName", "func", "box", "ins", "moveTo")
_WITHOUT_TEXT = ("bookmarkStart", "bookmarkEnd", "proofErr", "del", "moveFrom")


class Equations:
    def __init__(self, run: Callable[[Element], str]) -> None:
        """`run` gives the text of a run, with Word's own formatting applied."""
        self._run = run

    def latex(self, element: Element | None) -> str:
        if element is None or name_of(element) in _WITHOUT_TEXT or name_of(element).endswith("Pr"):
            return ""
        if element.find("{*}*/{*}ctrlPr//{*}strike") is not None or element.find("{*}*/{*}ctrlPr/{*}del") is not None:
            return UNREAD
        name = name_of(element)
        if name == "r":
            return self._run(element).replace("{", r"\{").replace("}", r"\}")
        if name in _WRAPPERS:
            return "".join(map(self.latex, element))
        return self._structure(element, name)

    def _structure(self, element: Element, name: str) -> str:
        def child(name: str) -> str:
            return self.latex(element.find(f"{{*}}{name}"))

        def option(name: str, default: str) -> str:
            found = element.find(f"{{*}}*/{{*}}{name}")
            return default if found is None else attribute(found, "val")

        scripts = {"_": child("sub"), "^": child("sup")}
        pieces = [self.latex(each) for each in element.iterfind("{*}e")]
        base, found = "".join(pieces), UNREAD
        match name:
            case "f" if option("type", "bar") == "noBar":
                found = matrix([[child("num")], [child("den")]])
            case "f":
                found = rf"\frac{{{child('num')}}}{{{child('den')}}}"
            case "rad" if child("deg").strip() in ("", "2"):
                found = rf"\sqrt{{{base}}}"
            case "sSub" | "sSup" | "sSubSup":
                found = scripted(base, scripts)
            case "d":
                left, right = (
                    option(end, default).replace("{", r"\{").replace("}", r"\}")
                    for end, default in (("begChr", "("), ("endChr", ")"))
                )
                found = left + f" {option('sepChr', '|')} ".join(pieces) + right
            case "nary" if option("chr", "∫") == "∑":
                found = scripted(r"\sum", scripts) + f" {base}"
            case "acc" if option("chr", "") in ("⃗", "→"):
                found = rf"\vec{{{base}}}"
            case "m":
                found = matrix(
                    [[self.latex(cell) for cell in row.iterfind("{*}e")] for row in element.iterfind("{*}mr")]
                )
            case "eqArr" if any("=" in piece for piece in pieces):
                found = "\n".join(pieces).replace("&", "")
            case "eqArr":
                found = matrix([[piece] for piece in pieces])
            case "oMathPara":
                found = "\n".join(map(self.latex, element.iterfind("{*}oMath")))
            case "borderBox" if not any(
                name_of(each).startswith("strike") for each in element.iterfind("{*}borderBoxPr/*")
            ):
                found = base
        return found
