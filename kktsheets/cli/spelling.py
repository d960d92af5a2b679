"""Output that is piped on Windows is in a code page without α or ≥. Such signs are spelled out."""

import codecs
import unicodedata

SPELLED_OUT = "spelled-out"
_SIGNS = {
    "−": "-",
    "–": "-",
    "→": "->",
    "≥": ">=",
    "≤": "<=",
    "≠": "!=",
    "≈": "~",
    "√": "sqrt",
    "‖": "||",
    "⟨": "<",
    "⟩": ">",
}
_SIGNS |= {
    "Σ": "sum ",
    "∞": "inf",
    "∂": "d",
    "∇": "grad ",
    "⋅": "*",
    "·": "*",
    "∗": "*",
    "⏎": "/",
    "▸": ">",
    "▯": "[?]",
    "⁄": "/",
}
_SIGNS |= dict.fromkeys("„“”", '"') | dict.fromkeys("‚‘’′", "'") | {"λ": "lambda", "ß": "ss"}


def _spelled(character: str) -> str:
    name = unicodedata.name(character, "")
    if character in _SIGNS or name.startswith("GREEK"):
        return _SIGNS.get(character) or name.split()[-1].lower()
    plain = "".join(_SIGNS.get(each, each) for each in unicodedata.normalize("NFKD", character))
    return ("^" if "SUPERSCRIPT" in name else "") + (
        plain.encode("ascii", "ignore").decode() or f"\\u{ord(character):04x}"
    )


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_spelled, error.object[error.start : error.end])), error.end


codecs.register_error(SPELLED_OUT, _spell)
