"""An instructor's own texts are set once before anything is issued, so that a fault is named with its place."""

import re

from generator.errors import InputError
from generator.options import Request
from generator.render.typeset import typeset
from kktsheets.course.folder import Sheet
from kktsheets.system.files import decode


def check_texts(sheet: Sheet) -> None:
    for number, request in enumerate(sheet.settings.exercises, 1):
        for key, wording in request.texts():
            for text in filter(None, [wording] if isinstance(wording, str) else wording.values()):
                if found := _swallowed(sheet, _keys_after(request, key), text) or _fault(sheet, text):
                    source, fault = found
                    raise InputError(f"{sheet.path}{_line(sheet, source)}: exercise {number}, {key}: {fault}")


def _keys_after(request: Request, key: str) -> str:
    """A pattern of the keys that could follow a text. Those that hold no secret may begin a sentence: `Bonus: …`."""
    unset = sorted(type(request).model_fields.keys() - request.model_fields_set)
    secret = [each for each in unset if each in ("solution", "rubric")]
    secret += ["reason", "why", r"-\s+text"] if key in ("right", "wrong") else []
    return "|".join([*unset, *(f"(?i:{each})" for each in (*secret, r"-\s+kind"))])


def _swallowed(sheet: Sheet, keys: str, text: str) -> tuple[str, str] | None:
    """A key that is indented too far is part of the text above it, and would be printed."""
    for line in _lines(sheet):
        if (key := re.match(rf"\s+({keys})\s*:(\s|$)", line)) and re.search(rf"\s{re.escape(line.strip())}", text):
            advice = f"Indent it less or, if it is meant as text, write `**{key[1]}:**`"
            return line, f"`{key[1]}:` is indented so far that it would be printed as a part of this text. {advice}"
    return None


def _fault(sheet: Sheet, text: str) -> tuple[str, str] | None:
    """The piece of the text that it lies in, and what it is."""
    from generator.render.markdown import from_markdown, without_formulas

    root, formulas = sheet.style.overrides, []
    try:
        formulas = without_formulas(text)[1]
        typeset(from_markdown(text, sheet.style.language), root)
    except InputError as whole:
        for formula in formulas:
            try:
                typeset(formula.typst, root)
            except InputError as error:
                return formula.tex, f"the formula ${formula.tex}$ cannot be set ({_cause(error)})"
        if picture := re.search(r'image\(\\?"([^"\\]+)', str(whole)):
            return (
                picture[1],
                f"the picture {picture[1]} must be a PNG, JPEG, SVG or PDF in {sheet.course.root / 'templates'}",
            )
        return next(iter(re.findall("`(.{2,}?)`", str(whole))), text), _cause(whole)
    return None


def _cause(error: InputError) -> str:
    return next(iter(re.findall(r"(?m)^error: (.*)", str(error))), str(error))


def _line(sheet: Sheet, source: str) -> str:
    lines, start = _lines(sheet), source.strip().partition("\n")[0][:40].strip()
    numbers = [lines.index(source) + 1] if source in lines else [n for n, line in enumerate(lines, 1) if start in line]
    return f", line {numbers[0]}" if numbers else ""


def _lines(sheet: Sheet) -> list[str]:
    return decode(sheet.path.read_bytes()).splitlines()
