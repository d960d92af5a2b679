"""LaTeX as plain mathematics."""

import re
from fractions import Fraction

from graders.reading.rewrites.rule import Rewrite

_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*)\}"
_MACROS = {
    "⊘": "frac dfrac tfrac cfrac sfrac nicefrac",
    "*": "cdot times ast star",
    "/": "div",
    "=": "approx simeq sim cong in coloneqq equiv",
    "≤": "le leq leqslant",
    "≥": "ge geq geqslant",
    "≠": "ne neq",
    "<": "lt",
    ">": "gt",
    "⟨": "langle",
    "⟩": "rangle",
    "‖": "Vert lVert rVert",
    "|": "vert lvert rvert mid",
    "→": "to mapsto rightarrow Rightarrow Longrightarrow longrightarrow implies iff Leftrightarrow therefore leadsto",
    "Σ": "sum",
    "∂": "partial",
    "∇": "nabla",
    "∅": "emptyset varnothing",
    "±": "pm",
    "✓": "checkmark",
    "...": "dots ldots cdots",
    "T": "top intercal",
    "α": "alpha",
    "λ": "lambda",
    "μ": "mu",
    "ξ": "xi",
    "γ": "gamma",
    "ρ": "rho",
    "ε": "epsilon varepsilon",
    "β": "beta",
    "η": "eta",
    "φ": "phi varphi",
    "√": "sqrt",
    " max": "max",
    " min": "min",
    " for all ": "forall",
    " and ": "land wedge",
    " without ": "setminus",
    "": "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr displaystyle textstyle limits",
    " ": "quad qquad",
}
_MEANINGS = {name: meaning for meaning, names in _MACROS.items() for name in names.split()}
_STYLES = "text[a-z]*|math[a-z]+|boldsymbol|vec|hat|bm|operatorname|boxed|underline|emph|mbox|num"

_REPEATING = r"(?<![\d.])(\d{1,9})[.,](\d{0,9})\\(?:overline|bar) ?(?:\{(\d{1,9})\}|(\d))"


def _as_fraction(found: re.Match[str]) -> str:
    whole, places, period = found[1], found[2], found[3] or found[4]
    return f"({(int(whole + places) + Fraction(int(period), 10 ** len(period) - 1)) / 10 ** len(places)})"


LATEX = (
    Rewrite("decimal comma", r"\{,\}", ".", ("2{,}5", "2.5")),
    Rewrite("repeating digits", _REPEATING, _as_fraction, ("1.1\\overline{6}", "(7/6)")),
    Rewrite("new row", r"\s*\\\\(?:\[\d+[a-z]{2}\])?\s*", "\n", ("1 \\\\ 2", "1\n2")),
    Rewrite(
        "matrix",
        r"(?s)\\begin\{((?:[pbB]|small)?matrix|array)\}(?:\{[lcr]+\})?\s*(.*?)\s*\\end\{\1\}",
        lambda m: "(" + re.sub(r" *\n\s*", ";", m[2]).replace("&", ",") + ")",
        ("\\begin{pmatrix}1&2\n3&4\\end{pmatrix}", "(1,2;3,4)"),
    ),
    Rewrite(
        "aligned lines",
        r"(?s)\\begin\{(align[a-z]*\*?|equation\*?|gather[a-z]*\*?|cases)\}(.*?)\\end\{\1\}",
        lambda m: m[2].replace("&", " "),
        ("\\begin{align}w&=1\\end{align}", "w =1"),
    ),
    Rewrite("decimal comma drawn close", r"(?<=\d),\\!(?=\d)", ".", ("0,\\!42", "0.42")),
    Rewrite("set difference", r"(?<=[\d}]) \\ (?=[{x]|\d$)", " without ", ("{1, 2} \\ {2}", "{1, 2} without {2}")),
    Rewrite("spacing and delimiters", r"\\(?!\[[A-Z][a-z]+\])[()\[\],;:! ]", " ", ("\\(1\\,\\)", " 1  ")),
    Rewrite("escaped character", r"\\([{}%#&_])", r"\1", ("\\{1\\}", "{1}")),
    Rewrite("double bar", r"\\\|", "‖", ("\\|w\\|", "‖w‖")),
    Rewrite("column of two", rf"\\[dt]?binom{_BRACED}{_BRACED}", r"(\1;\2)", ("\\binom{1}{2}", "(1;2)")),
    Rewrite("Mathematica's letter", r"\\\[(Alpha|Lambda|Xi)\]", r"\1", ("\\[Alpha]1", "Alpha1")),
    Rewrite("norm macro", rf"\\norm{_BRACED}", r"‖\1‖", ("\\norm{w}", "‖w‖")),
    Rewrite("sign on an equals sign", r"\\(?:overset|stackrel)\{!\}\{=\}", "=", ("\\overset{!}{=}", "=")),
    Rewrite("font", rf"\\(?:{_STYLES}) ?(?:{_BRACED}|(?=[\\w]))", lambda m: f" {m[1] or ''}", ("\\mathbf{w}", " w")),
    Rewrite("font within a font", rf"\\(?:{_STYLES}) ?{_BRACED}", r" \1", ("\\text{Width}", " Width")),
    Rewrite("macro", r"\\(?!sqrt\[)([A-Za-z]+)", lambda m: _MEANINGS.get(m[1], m[0]), ("\\alpha\\le1", "α≤1")),
    Rewrite(
        "fraction without braces",
        r"⊘ ?(?:(\d)|(\{[^{}]*\})) ?(?:(\d)|(?=\{))",
        lambda m: "⊘" + (m[2] or f"{{{m[1]}}}") + (f"{{{m[3]}}}" if m[3] else ""),
        ("⊘12", "⊘{1}{2}"),
    ),
)

UMLAUT = Rewrite("umlaut in LaTeX", r'\\"(?:([aouAOU])|\{([aouAOU])\})', r"\1\2e", ('zul\\"assig', "zulaessig"))
