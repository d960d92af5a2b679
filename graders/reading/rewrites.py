"""Many ways of typing a thing become one. A rewrite only respells: words and structure are left to the reader."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from graders.reading import lexicon
from graders.reading.tables import TABLE, as_lines


class Rewrite(NamedTuple):
    name: str
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]
    example: tuple[str, str]  # a text, and what this rewrite alone makes of it

    def __call__(self, text: str) -> str:
        return _compiled(self.pattern).sub(self.replacement, text)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


_UP, _DOWN = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*)\}"
_BRACKETED = r"(?:[^(),]|\((?:[^()]|\([^()]*\))*\))+"


def _flat(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


STRUCK = Rewrite("struck through", r"~~[^\s~](?:[^~\n]*[^\s~])?~~(?:, )?", "", ("1, ~~2~~, 3", "1, 3"))

UMLAUT = Rewrite("umlaut in LaTeX", r'\\"(?:([aouAOU])|\{([aouAOU])\})', r"\1\2e", ('zul\\"assig', "zulaessig"))

# Before NFKC, which would turn 2² into 22 and 1½ into 11⁄2.
RAISED = (
    Rewrite(
        "small fraction", rf"([{_UP}]+)[⁄/]([{_DOWN}]+)", lambda m: _flat(f"⊘{{{m[1]}}}{{{m[2]}}}"), ("⁵⁄₈", "⊘{5}{8}")
    ),
    Rewrite("mixed number", r"(?<![\d./_^\w])(\d+) ?([¼-¾⅐-⅞])", r"(\1+\2)", ("1½", "(1+½)")),
    Rewrite("fraction sign", r"[¼-¾⅐-⅞]", lambda m: f"({_flat(m[0])})", ("½", "(1⁄2)")),
    Rewrite("raised T", r"\^?[ᵀᵗ⊤]", "^T", ("wᵀ", "w^T")),
    Rewrite("raised digits", rf"⁽?([⁻⁺]?[{_UP}]+)⁾?", r"^(\1)", ("2⁻¹", "2^(⁻¹)")),
    Rewrite("lowered index", rf"([{_DOWN}]+|[ᵢⱼₖₛ]+)", r"_\1", ("αᵢ", "α_ᵢ")),
    Rewrite(
        "hyphens as bullets beside true minus signs",
        r"(?m)(?:^ *- .*(?:\n|\Z)){2,}",
        lambda m: re.sub(r"(?m)^ *- ", "", m[0]) if "−" in m[0] else m[0],
        ("- 2w − a\n- 3w", "2w − a\n3w"),
    ),
    Rewrite("accent as apostrophe", "´", "'", ("a´", "a'")),
)

_LOOKALIKES = {
    "-": "−–—‐‑‒―",
    "/": "⁄∕÷",
    "*": "⋅·×∗∙",
    "^": "ˆ",
    "=": "≈≃≅~∼≐≙∈",
    "⟨": "〈",
    "⟩": "〉",
    "→": "⇒⟹⇔⟺⟶↦⟼➔➜➡⇨↔∴",
    "≤": "⩽≦",
    "≥": "⩾≧",
    "α": "ɑ∝",
    "Σ": "∑",
    "‖": "∥",
    " ": "\t\r⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦",
    "'": "’′‘",
    "": '„“”"`$«»\u20d7\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2061\u2062'
    "\ufeff\u00ad\ufe0f",
}
_CHARACTERS = {ord(character): plain for plain, group in _LOOKALIKES.items() for character in group}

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

# After a dash, these make it a minus.
_VALUE_WORDS = "|".join(" ".join((lexicon.PREFIX["√"], *lexicon.NUMBERS[1:])).split()).replace("_", " ")
_VALUE = rf"(?:[^\W\d_]{{4,}}\.? ?)?\.?[\d√⊘(]|(?i:{_VALUE_WORDS})(?![^\W\d_])"

MARKUP = (
    Rewrite("bold", r"(?<![\w)\]*])\*\*(?=\S)((?:(?!\*\*).)+?)(?<=\S)\*\*(?!\d)", r"\1", ("= **0.9**", "= 0.9")),
    Rewrite("italics", r"(?<![^\s(])([*_])(?=\(?[^\W\d_]{2})([^*\n]+?)(?<=\S)\1(?!\w)", r"\2", ("*only* 1", "only 1")),
    Rewrite("table", TABLE, as_lines, ("| i | a |\n|---|---|\n| 1 | 5 |\n| 2 | 7 |", "#1: a = 5\n#2: a = 7")),
    Rewrite("heading or quotation", r"(?m)^ *(?:#{2,6}|>) ", "", ("### Result", "Result")),
    Rewrite(
        "bullet",
        rf"(?m)^ *(?:[*•◦▪] +|•|- +(?! |{_VALUE})(?=[^\W\d_]{{4,}}\b|[∂∇#✅❌✓✗]|[^-+*/=\n]+:(?![()])))",
        "",
        ("* x1", "x1"),
    ),
    Rewrite(
        "dashes before numbered entries",
        r"(?m)(?:^ *- +\d+: .*(?:\n|\Z)){2,}",
        lambda m: re.sub(r"(?m)^ *- +", "", m[0]),
        ("- 1: 5\n- 2: 7", "1: 5\n2: 7"),
    ),
    Rewrite(
        "dashes before names",
        r"(?m)(?:^ *- +[^\W\d][^-+*/=\n]*(?:=.*)?(?:\n|\Z)){2,}",
        lambda m: re.sub(r"(?m)^ *- +", "", m[0]),
        ("- a1 = 1\n- a2 = -2", "a1 = 1\na2 = -2"),
    ),
    Rewrite(
        "numbered lines",
        r"(?m)^ *1[.)] +\S.*\n *2[.)] +\S.*(?:\n *[3-9][.)] +\S.*)*",
        lambda m: re.sub(r"(?m)^ *\d[.)] +", "", m[0]),
        ("1. x2\n2. x5", "x2\nx5"),
    ),
)

CODE = (
    Rewrite(
        "echoed input",
        r"(?m)^ *(?:(?:>>> |In ?\[\d+\]:|print\().*\n(?=\s*\S)|> .*\n(?= *\[))",
        "",
        (">>> w @ w\n5", "5"),
    ),
    Rewrite("R's matrix", r"(?m)^(?: *\[,\d\])+ *\n|^\[\d,\]", "", (" [,1] [,2]\n[1,] 4 1", " 4 1")),
    Rewrite("Matlab's comment", r"(?m)(?:^|(?<=[^\d ]) +| {2,})% +(?=[^\W\d])", " # ", ("[1]  % sure", "[1] # sure")),
    Rewrite("Matlab's factor", r"(?s)(1\.0e[-+]\d+ \*) *\n\s*(.*\S)", r"\1(\2)", ("1.0e+03 *\n1 2", "1.0e+03 *(1 2)")),
    Rewrite("attribute", r"\b[a-z]{2,}\.[a-z]+_?(?= ?=)", "result", ("clf.coef_ = 1", "result = 1")),
    Rewrite("prompt", r"(?m)^ *(?:Out ?\[\d+\] ?[:=]|\[1\] +(?=[-\d]))", "", ("Out[14]: 5", " 5")),
    Rewrite(
        "pandas series",
        r"(?m)(?:^\d+ +\S+\n)+(?:Name: \w+, )?dtype: \w+",
        lambda m: "\n".join(re.findall(r"(?m)^\d+ +(\S+)$", m[0])),
        ("0  7\n1  8\ndtype: int64", "7\n8"),
    ),
    Rewrite(
        "array options",
        r",\s*(?:dtype=[\w.']+|grad_fn=<\w+>|device='[\w:]+'|requires_grad=True)",
        "",
        ("([1], dtype=torch.float64)", "([1])"),
    ),
    Rewrite("module", r"\b(?:np|numpy|math|sympy|sp|sym|torch)\.(?=[A-Za-z])", "", ("np.sqrt(5)", "sqrt(5)")),
    Rewrite("rational", r"\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)", r"(\1/\2)", ("Rational(1, 2)", "(1/2)")),
    Rewrite("equation object", rf"\bEq\(({_BRACKETED}),({_BRACKETED})\)", r"\1 =\2", ("Eq(w1, 2*a1)", "w1 = 2*a1")),
    Rewrite("empty set", r"\bset\(\)", "∅", ("set()", "∅")),
    Rewrite(
        "constructor",
        r"\b(?:array|float(?:32|64)?|int(?:32|64)|tensor|Index|[mM]atrix|vec|c|(?:frozen)?set)\(\s*",
        "(",
        ("array([1])", "([1])"),
    ),
    Rewrite("quoted key", r"(?<!\w)'([^'\n]+)'(?!\w)", r"\1", ("{'a1': 2}", "{a1: 2}")),
    Rewrite("bare decimal point", r"(?<=\d)\.(?= *[\],]| +[-\d][-+\d.e\s]*\]|\))", "", ("[1.  2.]", "[1  2]")),
    Rewrite("subscript in brackets", r"(?<=[^\W\d_])(?<![Ss]qrt)\[(\d+)\]", r"_\1", ("alpha[1]", "alpha_1")),
)

_SIGNS = {
    "**": "^",
    "==": "=",
    ":=": "=",
    "=!": "=",
    "!=": "≠",
    "=/=": "≠",
    "<=": "≤",
    ">=": "≥",
    "+-": "±",
    "+/-": "±",
}
_BY = r"([A-Za-z])(?:_?(\d+|[ijk]))?"

SYMBOLS = (
    Rewrite("R's assignment", r" <- ", " = ", ("a <- 1", "a = 1")),
    Rewrite("what is maximised over", r"\b(max|min) *_(?:\{[^{}]*\}|\w)", r"\1 ", ("max_α W", "max  W")),
    Rewrite(
        "number of places",
        r"(?i)\(?(?:\b(?:to|auf) )?\b(?<!\d[.,/])\d ?(?:d\.? ?p|s\.? ?f|decimal places|nachkommastellen)\b\.?\)?",
        "",
        ("0.25 (2dp)", "0.25 "),
    ),
    Rewrite("counting from one", r"\b1-(?:based|indexed|basiert|indiziert)\b", "", ("[2] # 1-based", "[2] # ")),
    Rewrite("arrow", r"<?(?:=+|-+)>", "→", ("a => b", "a → b")),
    Rewrite(
        "two signs for one",
        r"\*\*|=/=|=[= ]*=|:=|=!|!=|<=|>=|\+/-|^\+-",
        lambda m: _SIGNS.get(m[0], "="),
        ("2**3 != 1", "2^3 ≠ 1"),
    ),
    Rewrite("index in braces", r" ?_ ?[{(] ?(\w+) ?[})]", r"_\1", ("α_{1}", "α_1")),
    Rewrite(
        "star of the optimum",
        r"\^ ?(?:\*|\{ ?\* ?\})|(?:(?<=[^\W\d])|(?<=[^\W\d]\d))\*(?= ?(?:[=,;:)|‖→]|$)| [^\W\d]{3})",
        "",
        ("b* = 1", "b = 1"),
    ),
    Rewrite("transposed", r"\^ ?(?:T|t(?![^\W\d])|\{ ?[Tt] ?\})|(?<=[)\]])(?:'|\.?T\b)", " ", ("(1, 2)^T", "(1, 2) ")),
    Rewrite("norm", r"(?:‖|\|\|?) ?[wW] ?(?:‖|\|\|?)(?:_2|2(?=\^))?|(?i:norm)\(w\)", "‖w‖", ("||w||_2", "‖w‖")),
    Rewrite(
        "absolute value",
        r"(?<![\w)\]|])(?<![\w)\]|] )\|([-+*/()\d. ]*\d[) ]*)\|(?= ?[/=}])",
        r"(√((\1)^2))",
        ("|2 - 5|/4", "(√((2 - 5)^2))/4"),
    ),
    Rewrite("square without its sign", r"(?<=‖w‖)2\b", "^2", ("‖w‖2", "‖w‖^2")),
    Rewrite(
        "derivative",
        rf"(?i)[∂d] ?L ?/ ?[∂d] ?{_BY}\b|⊘\{{ ?[∂d] *L ?\}} ?\{{ ?[∂d] *{_BY} ?\}}|[∇∂]_?\{{? ?{_BY}\}}? *L\b",
        lambda m: "∂" + "_".join(filter(None, m.groups())),
        ("dL/dw1", "∂w_1"),
    ),
    Rewrite(
        "arguments of a function",
        r"\b([LWFfq]|[gh](?:_?\d)?) ?\( ?[^\W\d]\w*(?:[,;] *[^\W\d]\w*)+ ?\)(?= ?=)",
        r"\1",
        ("L(w, b) =", "L ="),
    ),
    Rewrite(
        "gradient",
        r"(?:∇|\b(?:[Nn]abla|[Gg]rad(?:ient)?)\b) ?([fgh])(?:_?(\d|[ij]))?(?![^\W\d])",
        lambda m: " ∂" + "_".join(filter(None, m.groups())),
        ("grad f", " ∂f"),
    ),
    Rewrite("set at a point", r"\b([AIJ]) ?\( ?x ?\)(?= ?= ?[{∅])", r"\1", ("A(x) = {2}", "A = {2}")),
    Rewrite("angle brackets", r"(?<![\w)])<(?! )([^<>=]*[,;|][^<>=]*)(?<! )>", r"⟨\1⟩", ("<w, x>", "⟨w, x⟩")),
    Rewrite("more digits to come", r"(?<=\d)\.\.\.+(?! ?\d)", "", ("0.857...", "0.857")),
    Rewrite("smiley", r"(?<!\S)(?:[:;]-?[()DP/]|\^\^|xD)(?!\S)", "", ("3 :)", "3 ")),
)

_ONLY_NUMBERS = re.compile(r"(?! *\[1\] )[-+\d ,;/()\[\]{}⊘√]*")


def respelled(text: str) -> str:
    text = STRUCK(text) if "~~" in text else text
    text = UMLAUT(text) if '\\"' in text else text
    if not text.isascii():
        text = _flat(_applied(RAISED, text))
    text = text.translate(_CHARACTERS)
    if "\\" in text or "{," in text:
        text = _applied(LATEX, text)
    if not _ONLY_NUMBERS.fullmatch(text):
        text = _applied((*MARKUP, *CODE, *SYMBOLS), text)
    return text.strip()


def _applied(rewrites: Sequence[Rewrite], text: str) -> str:
    for rewrite in rewrites:
        text = rewrite(text)
    return text
