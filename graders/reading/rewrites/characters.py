"""Raised and lowered characters, and those that look alike."""

import re
import unicodedata

from graders.reading.rewrites.rule import Rewrite

_UP, _DOWN = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"


def flat(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


# Before NFKC, which would turn 2² into 22 and 1½ into 11⁄2.
RAISED = (
    Rewrite(
        "small fraction", rf"([{_UP}]+)[⁄/]([{_DOWN}]+)", lambda m: flat(f"⊘{{{m[1]}}}{{{m[2]}}}"), ("⁵⁄₈", "⊘{5}{8}")
    ),
    Rewrite("mixed number", r"(?<![\d./_^\w])(\d+) ?([¼-¾⅐-⅞])", r"(\1+\2)", ("1½", "(1+½)")),
    Rewrite("fraction sign", r"[¼-¾⅐-⅞]", lambda m: f"({flat(m[0])})", ("½", "(1⁄2)")),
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
CHARACTERS = {ord(character): plain for plain, group in _LOOKALIKES.items() for character in group}
