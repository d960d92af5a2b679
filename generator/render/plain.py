"""Typst markup as Unicode text."""

import re
from functools import lru_cache

MATH = re.compile(r"\$[^$]*\$")
_STRING = re.compile(r'#"((?:[^"\\]|\\u\{\w+\})*)";')

_FORMULA = re.compile(r'#math.equation\(block: \w+, alt: "([^"]*)", eval\("[^"]*", mode: "math"\).body\);')

_PLAIN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"_\(i j\)", "_i_j"),
        (r"norm\(([^()]*)\)", r"‖\1‖"),
        (r"sqrt\((\d+)\)", r"√\1"),
        (r"sqrt", "√"),
        (r"\((\d+) (√\d+)\)", r"\1\2"),
        (r"vec\(|mat\(|(?<=[a-z]_)\(", "("),
        (r"sum_(?:[ijks]|\(i, j\)) ?", "Σ"),
        (r'["&]|\b(?:quad|thin|display)\b', ""),
        (r"(?<=_\d) (?=[^\W\d]|⟨)|(?<=_[ijs]) (?=[^\W\d]|⟨)|(?<=\d) (?=√)", ""),
        (r" ⋅ ", "·"),
        (r"\^\*", "∗"),
        (r">=", "≥"),
        (r"<=", "≤"),
        (r"!=", "≠"),
    )
]
_LOW, _HIGH = str.maketrans("0123456789ijks", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₛ"), str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@lru_cache(maxsize=4096)
def _math(text: str) -> str:
    for pattern, replacement in _PLAIN:
        text = pattern.sub(replacement, text)
    text = re.sub(r"_(\d+|[ijks])", lambda m: m[1].translate(_LOW), text)
    return re.sub(r"\^(\d+)", lambda m: m[1].translate(_HIGH), text).replace("-", "−")


@lru_cache(maxsize=256)  # the questions and the advice are the same for all
def plain(markup: str) -> str:
    """Wording as Unicode text, for results.json, the terminal and answer files."""

    def math(found: re.Match[str]) -> str:
        return _math(found[0][1:-1].strip())

    markup = _FORMULA.sub(lambda found: f'#"${found[1]}$";', markup)  # an instructor's formula stays LaTeX
    pieces = _STRING.split(markup)  # users' text stands at the odd places
    pieces[::2] = [
        re.sub(r"[*`]|#(?:emph|strong)\[|\];|#linebreak\(\)", "", MATH.sub(math, re.sub(r"[\s~]+", " ", piece)))
        for piece in pieces[::2]
    ]
    pieces[1::2] = [re.sub(r"\\u\{(\w+)\}", lambda m: chr(int(m[1], 16)), piece) for piece in pieces[1::2]]
    return "".join(map(str, pieces)).strip()
