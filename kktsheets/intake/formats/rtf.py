"""The text of an RTF file. striprtf decodes it, but knows no looks; so they are put into the text for it first."""

import re
from collections.abc import Iterator
from dataclasses import replace

from striprtf.striprtf import rtf_to_text

from generator.errors import InputError
from kktsheets.intake.formats.runs import UNKNOWN, Look, Run, joined

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d{1,9})? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+-?\d* ?|\{[^{}]*\}| )*([^\\;{}]+)")
# Groups that show something which is no plain text.
_OBJECTS = ("pict", "object", "shp", "do", "mmath", "footnote", "annotation", "NeXTGraphic")
_SWITCH = "\u2063"  # invisible; it stands on either side of the number of a look


def rtf_text(source: str) -> str:
    looks: dict[Look, int] = {}
    try:
        text = rtf_to_text("".join(_with_looks(source, looks)), errors="replace")
    except (ValueError, OverflowError, LookupError) as error:
        raise InputError(f"it is a damaged document ({error})") from None
    first, *rest = re.split(f"{_SWITCH}(\\d+){_SWITCH}", text)
    known = list(looks)
    runs = [Run(first), *(Run(piece, known[int(number)]) for number, piece in zip(rest[::2], rest[1::2], strict=True))]
    lines = joined(
        Run(line, Look() if line == "\n" else run.look) for run in runs for line in re.split(r"(\n)", run.text)
    )
    return re.sub(r"(?m)^(?=.*\|$)", "|", lines)  # the cells of a table end in a bar


def _with_looks(source: str, looks: dict[Look, int]) -> Iterator[str]:
    fonts = {number: name.strip() for number, name in reversed(_FONT.findall(source))}
    stack, said, waiting = [Look()], Look(), list[int]()
    for token in _TOKEN.finditer(source):
        word, number = token[1], token[2]
        if token[0] == "{":
            stack.append(stack[-1])
        elif token[0] == "}":
            stack = stack[:-1] or stack
        elif word in _OBJECTS or (
            word == "fldinst" and re.match(r"[^}]{,80}?\b(EQ|SYMBOL)\b", source[token.end() : token.end() + 99])
        ):
            waiting.append(len(stack))
        elif word:
            stack[-1] = _with(stack[-1], word, number, fonts)
        yield token[0]
        # After a group too, since what was said within one that is not shown is lost with it.
        if (token[0] == "}" or stack[-1] != said) and len(stack) > 1:
            said = stack[-1]
            yield _literal(f"{_SWITCH}{looks.setdefault(said, len(looks))}{_SWITCH}")
        if token[0] == "}" and waiting and len(stack) < waiting[0]:
            yield _literal(UNKNOWN.text)
            # The group around it may not be shown either, so the mark is set again after that.
            waiting = [len(stack)] if len(stack) > 2 else []


def _literal(text: str) -> str:
    return "{\\uc0" + "".join(f"\\u{ord(character)} " for character in text) + "}"


def _with(look: Look, word: str, number: str | None, fonts: dict[str, str]) -> Look:
    is_on = number != "0"
    match word:
        case "plain":
            return Look()
        case "strike" | "striked" | "deleted":
            return replace(look, is_struck=is_on)
        case "v":
            return replace(look, is_hidden=is_on)
        case "super" | "up" | "sub" | "dn" | "nosupersub":
            return replace(look, shift={"super": 1, "up": 1, "sub": -1, "dn": -1}.get(word, 0) if is_on else 0)
        case "ol":
            return replace(look, is_unknown=is_on)
        case "f":
            return replace(look, font=fonts.get(number or "", ""))
    return look
