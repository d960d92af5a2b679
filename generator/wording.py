"""An instructor's own text: one for all, or one for each language."""

import re
from collections.abc import Mapping
from typing import Annotated, TypeAlias

from pydantic import PlainValidator

from templates import Language

MAX_LENGTH = 20_000
# What YAML makes of \alpha, \frac, \text, \nabla and the like between double quotes.
_MANGLED = re.compile(
    r"[\a\x08\v\f\x1b\x85\u2028\u2029]|\t(ext|imes|op|heta|au|frac|ilde)|\r(ight|angle|ho|Vert)|\n(abla|eq\b|orm\{)"
)
_LANGUAGES = {"en": "en", "english": "en", "de": "de", "deutsch": "de", "german": "de"}


def is_by_language(given: object) -> bool:
    return isinstance(given, Mapping) and bool(given) and all(str(key).lower() in _LANGUAGES for key in given)


def _text(given: object) -> str:
    if not isinstance(given, str):
        raise ValueError("expected a text, or lines `en: …` and `de: …`. A text with `: ` in it needs single quotes")
    if len(given) > MAX_LENGTH:
        raise ValueError(f"it is over the limit of {MAX_LENGTH:,} characters")
    if _MANGLED.search(given):
        raise ValueError("double quotes have spoilt its backslashes; use single quotes, or `|` and an indented block")
    return given.strip()


def wording_from(given: object) -> str | dict[str, str]:
    if isinstance(given, Mapping) and is_by_language(given):
        return {_LANGUAGES[str(language).lower()]: _text(text) for language, text in given.items()}
    return _text(given)


Wording: TypeAlias = Annotated[str | dict[str, str], PlainValidator(wording_from)]


def in_language(wording: Wording, language: Language) -> str:
    """Or in the other, if there is only that."""
    return wording if isinstance(wording, str) else wording.get(language) or next(iter(wording.values()))
