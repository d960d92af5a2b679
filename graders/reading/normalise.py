"""The normalising table: many ways of typing a symbol become the one that the grammar knows."""

import re
import unicodedata
from collections.abc import Callable
from itertools import accumulate

from generator.exercise import FORMULAS, Form
from graders.reading.values import OverLimit, Refusal

MAX_LENGTH = 1500  # characters; a long vector may have 60 for each entry
MAX_DEPTH = 20  # of brackets, signs, roots and powers within each other
NORM = "ŵ"  # stands for ‖w‖
REST = "rest"
ARROW = r"<?=>|->|[⇒→⟹⇔]|\\(?:[rR]ightarrow|implies|iff|Leftrightarrow|to)\b"

Rule = tuple[str, str | Callable[[re.Match[str]], str]]
_UP, _DOWN = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"


def _flat(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


# Before NFKC, which would turn 2² into 22 and 1½ into 11⁄2.
_RAISED: list[Rule] = [
    (rf"([{_UP}]+)[⁄/]([{_DOWN}]+)", lambda m: _flat(f"⊘{{{m[1]}}}{{{m[2]}}}")),
    (r"(?<![\d.,/_^\w])(\d+) ?([¼-¾⅐-⅞])", r"(\1+\2)"),
    (r"[¼-¾⅐-⅞]", lambda m: f"({_flat(m[0])})"),
    (r"\^?[ᵀᵗ⊤]", ""),
    (rf"⁽?([⁻⁺]?[{_UP}]+)⁾?", r"^(\1)"),
]
_LOOKALIKES = {
    "-": "−–—‐‑‒―",
    "/": "⁄∕÷",
    "*": "⋅·×∗•∙",
    "^": "ˆ",
    "=": "≈≃≅~∼≐",
    "<": "⟨〈",
    ">": "⟩〉",
    "α": "λɑ∝",
    "Σ": "∑",
    " ": "\t\r",
    "'": "’′´‘",
    "": '„“”"`$«»\u20d7\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2061\u2062\ufeff\u00ad',
}
_CHARACTERS = {ord(character): plain for plain, group in _LOOKALIKES.items() for character in group}

_LATEX: list[Rule] = [
    (r"\\\\", ";"),
    (r"\^\{?\\(?:top|intercal)\}?", ""),
    (r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|q?quad)(?![a-z])|\\[()\[\],;:! ]", " "),
    (r"\\begin\{(?:[pbB]|small)?matrix\}", "("),
    (r"\\end\{(?:[pbB]|small)?matrix\}", ")"),
    (r"\\(?:text|math[a-z]+|boldsymbol|vec|bm|operatorname|boxed) ?\{([^{}]*)\}", r" \1"),
    (r"\\[dtc]?frac ?(\d) ?(\d)", r"⊘{\1}{\2}"),
    (r"\\[dtc]?frac", "⊘"),
    (r"\{,\}", "."),
    (r"\\(?:cdot|times)(?![a-z])", "*"),
    (r"\\(?:approx|simeq|sim|in)(?![a-z])", "="),
    (r"\\langle", "<"),
    (r"\\rangle", ">"),
    (r"\\[lr]?Vert|\\\|", "‖"),
    (r"\\sum", "Σ"),
    (r"\\xi", "ξ"),
    (r"\\partial ?", "∂"),
    (r"\\(?:emptyset|varnothing)", "∅"),
    (r"\\(?=alpha|lambda|sqrt(?!\[)|[{}])", ""),
]
_SYMBOLS: list[Rule] = [
    (r"(?i)alpha|lambda", "α"),
    (r"_ ?[{(](\w+)[})]|(?<=[αw])\[(\d+)\]", r"_\1\2"),
    (r"(?i)(?:np\.|numpy\.|math\.|sympy\.)?(?:sqrt|wurzel(?: aus)?|(?:square )?root(?: of)?)", "√"),
    (r"(?:‖|\|\|?) ?w\*? ?(?:‖|\|\|?)(?:_?2(?=\^))?|norm\(w\)", f" {NORM} "),
    (r"\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)", r"(\1/\2)"),
    (r"\b(?:np\.|numpy\.)?(?:array|float(?:32|64)|int(?:32|64)|tensor|[mM]atrix|vec|c)\(", "("),
    (r", ?dtype=\w+|[✓✔]|#(?=[^\W\d])", ""),
    (r"\*\*", "^"),
    (r"\^ ?(?:[Tt](?![^\W\d])|T|\{ ?[Tt]? ?\}|\*|\{\*\})|(?<=[)\]])(?:'|\.?T\b)|(?<=[aα])'", ""),  # transposed, optimal
    (r"(?<=[^\W\d])(_?\d*)\*(?= ?(?:[=,;)]|$))", r"\1"),  # b*
    (r"(?:Σ|\b(?i:sum(?:me)?)\b)(?:_\{[^{}]*\}|_\w)?(?:\^\{[^{}]*\}|\^\w)?", " Σ "),
    (r"y_?(\d+|i) ?\*? ?f ?\( ?x_?\1 ?\)", r"m_\1"),
    (r"f ?\( ?[xz]_?(\d+) ?\)", r"f_\1"),
    (r"(?:[∂d] ?L ?/ ?[∂d] ?[wb]_?\d*|⊘\{∂L\}\{∂[wb]_?\d*\}|∇_?[wb] ?L|\b[LWf] ?\([^()]*\))(?= ?:?=)", "F"),
    (r":=|=!", "="),
    (r"(?i),? ?\b(?:and|und|sowie)\b|&", ", "),
    (r"\|", ";"),
]
# Around numbers: words that add nothing to the value.
_PROSE: list[Rule] = [
    (
        r"(?<=[\d)\]]) \((?![^()]*(?:falsch|wrong|richtig|√|⊘))(?=[^()]*[^\W\d_]\.?[^\W\d_]|[^()]*=)[^()]*\)[ .]*$",
        "",
    ),  # a remark
    (r"(?i) ?(?:≠|!=|\\neq?) ?0[ .]*$|(?<=\d) ?[<>] ?0[ .]*$|(?<=[)\]]),? alle? ?(?:>=?|≥) ?[01][ .]*$", ""),
    (r"\bi ?= ?(\d+) ?:", r"i\1 ="),
    (r"(?i)\b(?:gerundet|rounded|exakt|exact|LE|units?|(?:längen)?einheiten)\b", ""),
    (r"(?i)^(?:<=|≤|at most|höchstens|auch|ebenfalls|likewise)|\b(?:class|klasse)\b(?= [-+]?1)", ""),
    (r"(?i)\b(?:ca|circa|approx(?:imately)?|about|rund|etwa|ungefähr|is|ist|are|sind|beträgt)\b\.?", "="),
    (r"(?<=[^\W\d])(_?\d*) ?:", r"\1="),
    (r"(?i)\bminus\b", "-"),
    (r"(?i)\b(?:zero|null)\b", "0"),
    (r"(?<=\d) x (?=\d)", "*"),
    (r"(?<=\d) (?:von|of|out of) (?=\d)", "/"),
    (r"(?<=\d) ?%", "e-2"),
    (r"\b(positiv|negativ)e?\b", lambda m: "+" if m[1] == "positiv" else "-"),
    (r"^[(\[]?[-+](?:[,; ]+[-+])+[)\]]?$", lambda m: re.sub("[-+]", r"\g<0>1", m[0])),  # classes
    (
        r"(?i)[\s,;]*(?:(?:\b(?:all|alle|the|der|die) )*"
        r"\b(?:sonst|rest(?:lichen?)?|others?|otherwise|else|remaining|anderen?|übrigen?)\b"
        r"(?: α(?:_?i|s)?)?[ =]*0(?:[.,]0*)?|(?:α_?i ?= ?)?\b0 (?:sonst|otherwise|else))(?=[ .)]*$)",
        f"; {REST} = 0",
    ),
]
# Around polynomials and equations: connectives, labels and sign constraints.
_CONNECTIVES: list[Rule] = [
    (r"(?i)(?:=>|->|[⇒→]) ?max\w*\W*$", ""),
    (r"(?i)^ ?(?:max(?:imi[sz]e|imiere)?(?:_α)?|es gilt|u\.? ?d\.? ?N\.?|s\.t\.|subject to):?", ""),
    (rf"(?i),? ?(?:{ARROW}|\b(?:also|so|gives|liefert|hence|thus|daher)\b|\b(?:d\. ?h|i\.e)\.) ?", "; "),
    (r"(?:^|(?<=[;\n]))(?: ?(?:\(\d\)(?= ?[^\W\d])|\(?[IV]+[):]|(?:[Ii]n )?[wb]_?\d? ?:))|(?<=, )w_?\d ?:", ""),
    (r"(?: ?\(,?|[,;\n]|(?= (?:mit|with) )) *(?:alle? |mit |with )+([aα](?:_?i)? ?(?:>=|≥) ?0)\)?$", r"; \1"),
    (r"[,;\n] ?(?:[aα](?:_?[\di])?, ?)*[aα](?:_?[\di])? ?(?:>=|≥|\\geq?) ?0(?![.,]?\d)", ""),
    (r"(?<=\S) \(\d\)(?= ?(?:[;\n]|$))", " ?"),  # an equation's number, or a factor
    (r"(?s)^.*(?<![^\W\d_])y(?![^\W\d_]|_?\d).*$|^.*xy.*$", lambda m: re.sub(r"x(?!_?\d)", "u", m[0])),
    (r"(?<![^\W\d_])[αawbuvtxy]{2,}(?![^\W\d_])", lambda m: " ".join(m[0])),  # each letter is a variable
]
_PUNCTUATION: list[Rule] = [
    (r"(?<=\d)\.\.\.+|(?<=\d)\.(?![\d.(])|[.!]\s*$(?<!\d!)", ""),
    (r" +", " "),
    (r"(?<=[-+*/=,;(\[{<^]) ?\n\s*|\s*\n ?(?=[+*/=,;)\]}>]|- )", " "),  # a value that goes on
    (r"\s*\n\s*", ";"),
    (r"^[ =]+|(?<==)[ =]*=", ""),
]
# Things that parse, but not as the student meant them.
_REFUSALS = {
    "date": r"^\s*(?:\d{4}-\d\d?-\d\d?\b|\d\d?([./-])\d\d?\1\d\d(?:\d\d)?\b|0\d\.\d\d\.|\d\d?[-. ]+[A-Z][a-zä]{2}\s*$"
    r"|(?:Jan|Feb|Mar|Mrz|Apr|Ma[iy]|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz])[-. ]+\d+\s*$)",
    "hedge": r"(?i)\b(?:or|oder|bzw|not|nicht|vielleicht|maybe)\b|±|^\+-|\+/-",
    "syntax": r"\d[.,]\d*\(\d+\)|(?<![\w.,/^])\d+ ?⊘\{\d+\}\{\d+\}",  # 0.1(6) and 2\frac{1}{2}
}


def _compiled(rules: list[Rule]) -> Callable[[str], str]:
    table = [(re.compile(pattern), replacement) for pattern, replacement in rules]

    def apply(text: str) -> str:
        for pattern, replacement in table:
            if pattern.search(text):
                text = pattern.sub(replacement, text)
        return text

    return apply


_raised, _latex, _symbols, _punctuation = map(_compiled, (_RAISED, _LATEX, _SYMBOLS, _PUNCTUATION))
_prose, _formulas = _compiled(_PROSE), _compiled(_CONNECTIVES)
_refusals = {reason: re.compile(pattern) for reason, pattern in _REFUSALS.items()}
_ONLY_NUMBERS = re.compile(r"[-+\s.,;/()\[\]{}⊘]*\d[-+\d\s.,;/()\[\]{}⊘]*")


def check_limits(text: str, size: int | None) -> None:
    if len(text) > max(MAX_LENGTH, 60 * (size or 0)):
        raise OverLimit
    depths = accumulate(1 if bracket in "([{" else -1 for bracket in re.findall(r"[()\[\]{}]", text))
    if max(depths, default=0) > MAX_DEPTH:
        raise OverLimit


def plain_symbols(text: str) -> str:
    """Unicode look-alikes and LaTeX, in plain characters."""
    if not text.isascii():
        text = _flat(_raised(text).replace("´", "'"))
    text = re.sub("  +", " ", text.translate(_CHARACTERS))
    return (_latex(text) if "\\" in text or "{," in text else text).strip()


def normalise(text: str, form: Form) -> str:
    text = plain_symbols(text)
    for reason, pattern in _refusals.items():
        if found := pattern.search(text):
            raise Refusal(reason, text, found.start())
    if not _ONLY_NUMBERS.fullmatch(text):
        text = (_formulas if form in FORMULAS else _prose)(_symbols(text).strip())
    return _punctuation(text.strip())
