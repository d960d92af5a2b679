"""An exam's papers: each version, its solutions with the marking scheme, and numbered copies for the printer."""

import io
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import pikepdf
from pikepdf import Array, Dictionary, Name

from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.render.plain import MATH
from generator.render.typeset import typeset
from generator.render.writer import Writer
from graders.forms import form_of
from graders.scheme import slips
from kktsheets.course.paper import Layout, PageCode
from kktsheets.course.variant import Variant
from kktsheets.output.documents import NO_HAND_IN, with_keys
from kktsheets.output.page_marks import drawing, layout_of, marked_boxes

_LINE = 5 * 72 / 25.4  # of squared paper, in points
_LINES = (3, 36)  # the least and the most room for one part
_FIGURE = re.compile(r"#plot\(.*")


@dataclass(frozen=True)
class Paper:
    letter: str
    code: str
    pdf: bytes  # without the marks on its pages
    layout: Layout


def rooms(variant: Variant) -> dict[str, float]:
    """For each part, in points."""
    return {
        f"{number}.{part.name}": round(_lines(writer, exercise, part) * _LINE, 2)
        for number, (writer, exercise) in enumerate(zip(variant.writers(), variant.exercises, strict=True), 1)
        for part in exercise.parts
    }


def _lines(writer: Writer, exercise: AnyExercise, part: AnyPart) -> int:
    """What the worked solution takes by hand, shared out by the parts' weights."""
    if part.form == "choice":
        return 0
    if form_of(part).is_by_hand:
        wanted = 10 + 4 * float(exercise.marks[part.name])
    else:
        formulas = "".join(MATH.findall(_FIGURE.sub("", writer.say("solution"))))
        wanted = (6 + formulas.count("=") * 0.6) * part.marks / sum(each.marks for each in exercise.parts)
    return round(min(max(wanted, _LINES[0]), _LINES[1]))


def _writers(variant: Variant, letter: str) -> tuple[Writer, list[Writer]]:
    known = {"version": letter, "on_paper": True}
    footer = f"{variant.style.title} · {variant.writer().words('exam.version', **known)} · {variant.code}"
    return variant.writer().given(**known, footer=footer), [each.given(**known) for each in variant.writers()]


def paper(variant: Variant, letter: str, room: Mapping[str, float], minutes: int | None) -> Paper:
    writer, exercises = _writers(variant, letter)
    source = writer.say(
        "exam.typ.j2",
        exercises=[each.inner() for each in exercises],
        items=[task.item for task in variant.tasks],
        total=variant.total,
        rooms=room,
        minutes=minutes,
    )
    with pikepdf.open(io.BytesIO(typeset(source, variant.style.overrides))) as pdf:
        boxes = marked_boxes(pdf)
        layout = layout_of(pdf, boxes)
        for box in boxes:
            del box.link.A
        pdf.save(saved := io.BytesIO(), deterministic_id=True)
    return Paper(letter, variant.code, saved.getvalue(), layout)


def solutions(variant: Variant, letter: str) -> bytes:
    writer, exercises = _writers(variant, letter)
    schemes = [
        with_keys(each, exercise).given(slips={part.name: list(slips(each, exercise, part)) for part in exercise.parts})
        for each, exercise in zip(exercises, variant.exercises, strict=True)
    ]
    source = writer.say("exam.solutions", exercises=[each.inner() for each in schemes])
    return typeset(NO_HAND_IN + source, variant.style.overrides)


def _stamp(pdf: pikepdf.Pdf, page: pikepdf.Page, paper: Paper, copy: int, number: int) -> None:
    """The page's own content stays shared among its copies."""
    marks, (left, top) = (
        drawing(PageCode(paper.code, paper.layout.id, copy, number), paper.layout),
        paper.layout.code_corners[0],
    )
    if copy:
        marks += (
            f"BT /Copy 8 Tf {left:.1f} {paper.layout.size[1] - top + 8:.1f} Td ({paper.letter} {copy}) Tj ET\n".encode()
        )
    page.obj.Contents = Array([pdf.make_stream(marks), page.obj.Contents])


def unnumbered(paper: Paper) -> bytes:
    with pikepdf.open(io.BytesIO(paper.pdf)) as pdf:
        for number, page in enumerate(pdf.pages, 1):
            _stamp(pdf, page, paper, 0, number)
        pdf.save(saved := io.BytesIO(), deterministic_id=True)
    return saved.getvalue()


def copies(papers: Sequence[Paper], count: int) -> bytes:
    """The versions alternate, and each copy starts on a fresh leaf."""
    with ExitStack() as stack:
        pdf = stack.enter_context(pikepdf.new())
        font = pdf.make_indirect(Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica))
        originals = [_pages_in(pdf, stack.enter_context(pikepdf.open(io.BytesIO(each.pdf))), font) for each in papers]
        for copy in range(1, count + 1):
            each, pages = papers[(copy - 1) % len(papers)], originals[(copy - 1) % len(papers)]
            for number, original in enumerate(pages, 1):
                _stamp(pdf, page := pikepdf.Page(pdf.make_indirect(Dictionary(original))), each, copy, number)
                pdf.pages.append(page)
            if len(pages) % 2:
                pdf.add_blank_page(page_size=each.layout.size)
        pdf.save(saved := io.BytesIO(), deterministic_id=True)
    return saved.getvalue()


def _pages_in(pdf: pikepdf.Pdf, other: pikepdf.Pdf, font: pikepdf.Object) -> list[dict[str, object]]:
    """Without links and tags."""
    found: list[dict[str, object]] = []
    for page in (each.obj for each in other.pages):
        resources, contents = (
            pdf.copy_foreign(other.make_indirect(page[name])) for name in ("/Resources", "/Contents")
        )
        resources.Font = Dictionary({**resources.get("/Font", Dictionary()), "/Copy": font})
        found.append(
            {"/Type": Name.Page, "/MediaBox": list(page.MediaBox), "/Resources": resources, "/Contents": contents}
        )
    return found
