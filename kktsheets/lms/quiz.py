"""A sheet as Moodle XML: a category of cloze questions for each exercise."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass

from lxml import etree

from generator.options import Request
from generator.render.typeset import typeset
from generator.render.writer import Writer
from generator.variants import open_exercise, to_json
from kktsheets.course.style import Style
from kktsheets.lms.cloze import NotPosable, gaps
from kktsheets.output.documents import with_keys
from kktsheets.output.html import fragment, with_inline_styles
from kktsheets.system.files import digest

Field = tuple[str, dict[str, bytes]]  # HTML and its pictures


@dataclass(frozen=True)
class QuizQuestion:
    identity: str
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


def drawn_question(job: tuple[Style, Request, Sequence[Request], bytes]) -> QuizQuestion:
    style, request, own, drawn_by = job
    exercise = open_exercise(request, style.notation, drawn_by, own)
    writer = style.writer("html").about(exercise)
    posed, left_out = {}, {}
    for part in exercise.parts:
        try:
            posed[part.name] = gaps(writer, exercise, part)
        except NotPosable as reason:
            left_out[part.name] = str(reason)
    codes = [gap.code for row in posed.values() for gap in row]
    text, pictures = _field(writer, "quiz.question", posed=posed)
    remaining = iter(codes)
    text = re.sub("GAPHERE", lambda _: next(remaining), text)
    return QuizQuestion(
        digest(to_json(exercise)),
        writer.words("title"),
        (text, pictures),
        _field(with_keys(writer, exercise), "worked"),
        left_out,
        len(codes),
    )


def _field(writer: Writer, section: str, **values: object) -> Field:
    pictures: dict[str, bytes] = {}

    def picture(source: str) -> str:
        name = f"plot{len(pictures) + 1}.png"
        pictures[name] = typeset(source, writer.overrides, "png")
        return f"@@PLUGINFILE@@/{name}"

    return with_inline_styles(fragment(writer, writer.say(section, picture=picture, **values))), pictures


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
