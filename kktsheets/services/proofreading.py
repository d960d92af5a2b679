"""An instructor's own texts are set once before anything is issued, so that a fault is named with its place."""

import re

from generator.errors import InputError
from generator.render.typeset import typeset
from kktsheets.course.folder import Sheet
from kktsheets.system.files import decode


def check_texts(sheet: Sheet) -> None:
    for number, request in enumerate(sheet.settings.exercises, 1):
        for key, wording in request.texts():
            for text in filter(None, [wording] if isinstance(wording, str) else wording.values()):
                if found := _fault(sheet, text):
                    source, fault = found
                    raise InputError(f"{sheet.path}{_line(sheet, source)}: exercise {number}, {key}: {fault}")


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
    start, lines = source.strip().partition("\n")[0][:40].strip(), decode(sheet.path.read_bytes()).splitlines()
    return next((f", line {number}" for number, line in enumerate(lines, 1) if start in line), "")
