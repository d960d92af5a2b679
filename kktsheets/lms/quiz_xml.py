"""Questions as Moodle XML, with a category for each exercise."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lxml import etree

from kktsheets.system.xml import Element

Field = tuple[str, dict[str, bytes]]  # HTML and its pictures


@dataclass(frozen=True)
class QuizQuestion:
    title: str
    type: str
    fields: Mapping[str, Field]
    settings: Mapping[str, str] = field(default_factory=dict)
    choices: Sequence[tuple[str, Field, Field]] = ()  # each with its percentage and its feedback
    left_out: Mapping[str, str] = field(default_factory=dict)  # part → why


def quiz_xml(sheet: str, title: str, exercises: Sequence[Sequence[QuizQuestion]]) -> bytes:
    quiz = etree.Element("quiz")
    for number, questions in ((number, each) for number, each in enumerate(exercises, 1) if each):
        path = "/".join(name.replace("/", "∕") for name in (title, f"{number} {questions[0].title}"))
        category = etree.SubElement(etree.SubElement(quiz, "question", type="category"), "category")
        _text(category, f"$course$/top/{path}")
        for n, question in enumerate(questions, 1):
            _append(quiz, question, f"{sheet}-{number}-v{n:03d}")
    return etree.tostring(quiz, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _text(parent: Element, content: str) -> None:
    etree.SubElement(parent, "text").text = re.sub(r"[\x00-\x08\x0b-\x1f]", " ", content)


def _fill(element: Element, content: Field) -> Element:
    element.set("format", "html")
    _text(element, content[0])
    for name, data in content[1].items():
        etree.SubElement(element, "file", name=name, path="/", encoding="base64").text = base64.b64encode(data).decode()
    return element


def _append(quiz: Element, question: QuizQuestion, name: str) -> None:
    element = etree.SubElement(quiz, "question", type=question.type)
    _text(etree.SubElement(element, "name"), name)
    for tag, content in question.fields.items():
        _fill(etree.SubElement(element, tag), content)
    for tag, value in {"penalty": "0.3333333", "idnumber": name[-100:], **question.settings}.items():
        etree.SubElement(element, tag).text = value
    for percent, content, feedback in question.choices:
        answer = _fill(etree.SubElement(element, "answer", fraction=percent), content)
        _fill(etree.SubElement(answer, "feedback"), feedback)
