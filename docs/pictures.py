"""Make docs/kinds.md and the pictures of the README and the gallery: python -m docs.pictures"""

import io
from pathlib import Path
from typing import Any

import pypdfium2
from PIL import Image, ImageOps

from generator.exercise import Kind
from generator.options import Notation
from generator.registry import KINDS, request_from
from generator.render.typeset import typeset
from generator.variants import make_exercise, to_json
from graders.forms import form_of
from graders.marks import mark
from kktsheets.course.student import Student
from kktsheets.course.style import Style
from kktsheets.course.variant import Item, Task, Variant
from kktsheets.output.documents import sheet_source
from kktsheets.output.feedback import feedback_pdf, result

DOCS = Path(__file__).parent
STYLE = Style("Machine Learning", "Duality and KKT", "week01", "en", Notation(), None)
INTRODUCTION = """# The kinds

Each kind has three difficulties, both languages, a worked solution and follow-through, and takes
[your own data](course-files.md#a-sheet). The pictures show `medium`. Each mistake stands with the share of
the part's marks that it keeps. A value that follows from an earlier answer counts as
[follow-through](marking.md#follow-through) instead. This page is made by `python -m docs.pictures`.
"""


def variant(*kinds: str) -> Variant:
    requests = [request_from({"kind": kind}) for kind in kinds]
    stored = [to_json(make_exercise(request, STYLE.notation, request.kind.encode())) for request in requests]
    tasks = [
        Task(Item("", request, KINDS[request.kind].asked(request)), each, STYLE.notation)
        for request, each in zip(requests, stored, strict=True)
    ]
    return Variant(STYLE, Student("1001", "Sample Student 1"), tasks, code="K7Q2-9XF4")


def save(image: Image.Image, name: str) -> None:
    image.convert("RGB").save(DOCS / "img" / name, optimize=True)


def section(kind: Kind[Any]) -> str:
    (writer,) = variant(kind.name).writers()
    source = f"{writer.say('preamble')}\n#set page(height: auto, margin: 4mm, width: 178mm, footer: none)\n"
    save(Image.open(io.BytesIO(typeset(f"{source}{writer.say('sheet.exercise')}", form="png"))), f"{kind.name}.png")
    rows = []
    for part in kind.parts("hard"):
        mistakes = "; ".join(f"{writer.words(f'mistake.{m.name}.title')} ({m.credit})" for m in part.mistakes)
        only = "" if part in kind.parts("medium") else " (`hard` only)"
        rows.append(f"| `{part.name}`{only} | {part.marks:g} | {mistakes} |")
    picture = f'<img src="img/{kind.name}.png" width="620" alt="An exercise of the kind {kind.name}">'
    table = "\n".join(["| Part | Marks | Recognised mistakes |", "|---|---|---|", *rows])
    return f"## {kind.name}\n\n{kind.summary[0].upper()}{kind.summary[1:]}.\n\n{picture}\n\n{table}\n"


def front_page() -> None:
    """A sheet, beside the feedback on a weight off the margin and on a b from the wrong point."""
    student, answers = variant("find-alpha", "compute-b"), {}
    for n, exercise in enumerate(student.exercises, 1):
        for part in exercise.parts:
            made = [m for m in part.mistakes if m.name in ("weight-off-margin", "b-from-point-off-margin")]
            value = next(iter(made[0].yields(exercise.instance))) if made else exercise.key(part)
            answers[f"{n}.{part.name}"] = form_of(part).spelled(student.writer(), value)
    marked = mark(student.exercises, answers, {}, {})
    feedback = feedback_pdf(student, marked, result(student, marked))
    pages = [pypdfium2.PdfDocument(pdf)[0].render(1.5).to_pil() for pdf in (typeset(sheet_source(student)), feedback)]
    both = Image.new("RGB", (2 * pages[0].width + 24, pages[0].height + 4), "white")
    for i, page in enumerate(pages):
        both.paste(ImageOps.expand(page, 2, "#ccc"), (i * (page.width + 20), 0))
    save(both, "sheet-and-feedback.png")


if __name__ == "__main__":
    (DOCS / "img").mkdir(exist_ok=True)
    front_page()
    (DOCS / "kinds.md").write_text(
        "\n".join([INTRODUCTION, *(section(kind) for kind in KINDS.values() if kind.is_sampled)]), encoding="utf-8"
    )
