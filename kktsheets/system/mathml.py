"""MathML as LaTeX: for reading students' formulas, and for the MathJax of a Moodle quiz."""

import re
import unicodedata

from kktsheets.system.xml import Element, attribute, name_of, text_of

_ROWS = ("math", "mrow", "mstyle", "mpadded", "mtd")
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_ACCENTS = {"→": "vec", "⃗": "vec", "^": "hat", "\u0302": "hat", "¯": "overline", "‾": "overline", "\u0304": "bar"}
_ESCAPED = {"{": r"\{", "}": r"\}", "%": r"\%", "#": r"\#", "&": r"\&", "_": r"\_", "∑": r"\sum ", "−": "-"}
_INVISIBLE = dict.fromkeys("\u2061\u2062", " ") | {"\u2063": ",", "\u2064": "+"}


class UnknownMathml(Exception):
    pass


def latex_of(element: Element) -> str:
    name, children = name_of(element), [child for child in element if isinstance(child.tag, str)]
    if name in ("mi", "mn", "mo", "mtext") and not children:
        return _token(name, text_of(element))
    if "line-through" in attribute(element, "style") or (element.text or "").strip():
        raise UnknownMathml(name)
    if name == "semantics" and children:
        return latex_of(children[0])
    if name == "mtable":
        return _table(element)
    return _composed(element, name, [latex_of(child) for child in children])


def _composed(element: Element, name: str, parts: list[str]) -> str:
    match name, parts:
        case _ if name in _ROWS:
            return _fenced(parts) if len(parts) > 2 and re.search(r"\\(frac|begin)", "".join(parts)) else _row(parts)
        case "mspace", []:
            return "\\ " if attribute(element, "linebreak") != "newline" else "\n"
        case "mfrac", [top, bottom] if re.fullmatch(r"0[a-z]*", attribute(element, "linethickness")):
            return matrix([[top], [bottom]])
        case "mfrac", [top, bottom]:
            return rf"\frac{{{top}}}{{{bottom}}}"
        case ("msqrt", _) | ("mroot", [_, "2"]):
            return rf"\sqrt{{{_row(parts[:1] if name == 'mroot' else parts)}}}"
        case "mover", [base, accent] if accent.strip() in _ACCENTS:
            return rf"\{_ACCENTS[accent.strip()]}{{{base}}}"
        case _, [base, *scripts] if name in _SCRIPTS and len(scripts) == len(_SCRIPTS[name]):
            return scripted(base, dict(zip(_SCRIPTS[name], scripts, strict=True)))
        case "mfenced", _:
            left, right, comma = (
                element.get(key, default) for key, default in (("open", "("), ("close", ")"), ("separators", ","))
            )
            return _token("mo", left) + f"{comma[:1]} ".join(parts) + _token("mo", right)
    raise UnknownMathml(name)


def scripted(base: str, scripts: dict[str, str]) -> str:
    """A base of several pieces is one as a whole: the square of a fraction, or of `w_1`, is not that of its end."""
    is_whole = re.fullmatch(
        r"[\w.,]+|\\\w+ ?(\{\w+\})?|.|\w_\{\w+\}|[(\[‖|⟨].*[)\]‖|⟩]|\\left.*\\right.|", base, re.DOTALL
    )
    return (base if is_whole else f"({base})") + "".join(f"{sign}{{{text}}}" for sign, text in scripts.items() if text)


def matrix(rows: list[list[str]], kind: str = "matrix") -> str:
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{{kind}}}{body}\end{{{kind}}}"


def _table(table: Element) -> str:
    if any(name_of(row) != "mtr" for row in table):
        raise UnknownMathml("mtable")
    kind = "aligned" if "aligned" in attribute(table, "class") else "matrix"
    return matrix([[latex_of(cell) for cell in row] for row in table], kind)


def _row(parts: list[str]) -> str:
    """Two numbers side by side stay two."""
    spaced = (
        f" {part}" if i and part[:1].isdigit() and parts[i - 1][-1:].isdigit() else part for i, part in enumerate(parts)
    )
    return "".join(spaced)


def _fenced(parts: list[str]) -> str:
    is_pair = (parts[0], parts[-1]) in (("(", ")"), ("[", "]")) and parts[-1] not in parts[1:-1]
    return rf"\left{parts[0]}{_row(parts[1:-1])}\right{parts[-1]}" if is_pair else _row(parts)


def _token(name: str, text: str) -> str:
    """Mathematical italics become plain letters."""
    plain = "".join(unicodedata.normalize("NFKC", c) if c > "\uffff" or c == "ℎ" else c for c in text)
    escaped = "".join(_ESCAPED.get(c) or _INVISIBLE.get(c, c) for c in plain)
    if name == "mtext" or (name != "mn" and re.fullmatch(r"[A-Za-z]{2,}", plain.strip())):
        return rf"\text{{{escaped}}}"
    return escaped.strip() or escaped
