"""A sheet as Moodle XML: a category of cloze questions for each exercise."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lxml import etree

from generator.errors import InputError
from generator.exercise import AnyExercise
from generator.marks import Split, split
from generator.options import Request
from generator.render.typeset import typeset
from generator.render.writer import Writer
from generator.values import Json
from generator.variants import from_json, open_exercise, to_json
from kktsheets.course.style import Style
from kktsheets.lms.cloze import NotPosable, Posed, pose
from kktsheets.lms.weights import Keys, weights
from kktsheets.output.documents import with_keys
from kktsheets.output.html import fragment, with_inline_styles
from kktsheets.output.mathjax import with_latex

Field = tuple[str, dict[str, bytes]]  # HTML and its pictures
_GAP = "GAPHERE"  # what the section `quiz.gap` says


@dataclass(frozen=True)
class QuizQuestion:
    title: str
    text: Field
    solution: Field
    left_out: dict[str, str]  # part → why
    gaps: int


def quiz_xml(sheet: str, title: str, exercises: Sequence[Sequence[QuizQuestion]]) -> bytes:
    quiz = etree.Element("quiz")
    for number, questions in enumerate(exercises, 1):
        path = "/".join(name.replace("/", "∕") for name in (title, f"{number} {questions[0].title}"))
        category = etree.SubElement(etree.SubElement(quiz, "question", type="category"), "category")
        _text(category, f"$course$/top/{path}")
        for n, question in enumerate(questions, 1):
            _append(quiz, question, f"{sheet}-{number}-v{n:03d}")
    return etree.tostring(quiz, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def drawn_variant(job: tuple[Style, Request, Sequence[Request], bytes]) -> tuple[Json, Keys]:
    """An exercise as it is stored, and the keys of its gaps."""
    style, request, own, drawn_by = job
    exercise = open_exercise(request, style.notation, drawn_by, own)
    posed, _ = _posed(style.writer("html").about(exercise), exercise)
    return to_json(exercise), {name: each.keys() for name, each in posed.items()}


def question_of(job: tuple[Style, Request, Json, Sequence[Keys]]) -> QuizQuestion:
    style, request, stored, sample = job
    exercise = from_json(stored, style.notation)
    writer = style.writer("html").about(exercise).given(in_quiz=True)
    posed, left_out = _posed(writer, exercise)
    marks = exercise.marks if request.marks is None else split(request.marks, exercise.marks)
    codes = gap_codes(posed, marks, sample)
    text, pictures = _field(writer, "quiz.question", posed=posed)
    if text.count(_GAP) != len(codes):
        raise InputError("the templates of the quiz must say `quiz.gap` once for each gap")
    remaining = iter(codes)
    text = re.sub(_GAP, lambda _: next(remaining), text)
    solution = _field(with_keys(writer, exercise), "quiz.solution", posed=posed)
    return QuizQuestion(writer.words("title"), (text, pictures), solution, left_out, len(codes))


def gap_codes(posed: Mapping[str, Posed], marks: Split, sample: Sequence[Keys]) -> list[str]:
    weighed = weights({name: each.keys() for name, each in posed.items()}, marks, sample) if posed else {}
    return [gap.code(n) for name, each in posed.items() for gap, n in zip(each.gaps(), weighed[name], strict=True)]


def _posed(writer: Writer, exercise: AnyExercise) -> tuple[dict[str, Posed], dict[str, str]]:
    """The parts that can be posed, and why the others cannot."""
    posed, left_out = {}, {}
    for part in exercise.parts:
        try:
            posed[part.name] = pose(writer, exercise, part)
        except NotPosable as reason:
            left_out[part.name] = str(reason)
    return posed, left_out


def _field(writer: Writer, section: str, **values: object) -> Field:
    pictures: dict[str, bytes] = {}

    def picture(source: str) -> str:
        name = f"plot{len(pictures) + 1}.png"
        pictures[name] = typeset(source, writer.overrides, "png")
        return f"@@PLUGINFILE@@/{name}"

    body = fragment(writer, writer.say(section, picture=picture, **values))
    return with_inline_styles(with_latex(body)), pictures


def _text(parent: etree._Element, content: str) -> None:
    etree.SubElement(parent, "text").text = re.sub(r"[\x00-\x08\x0b-\x1f]", " ", content)


def _append(quiz: etree._Element, question: QuizQuestion, name: str) -> None:
    element = etree.SubElement(quiz, "question", type="cloze")
    _text(etree.SubElement(element, "name"), name)
    for tag, (content, pictures) in (("questiontext", question.text), ("generalfeedback", question.solution)):
        field = etree.SubElement(element, tag, format="html")
        _text(field, content)
        for file, data in pictures.items():
            etree.SubElement(field, "file", name=file, path="/", encoding="base64").text = base64.b64encode(
                data
            ).decode()
    etree.SubElement(element, "penalty").text = "0.3333333"
    etree.SubElement(element, "idnumber").text = name[-100:]
