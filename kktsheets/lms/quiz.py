"""A sheet as Moodle XML: a category of cloze questions for each exercise."""

import base64
import re
from dataclasses import dataclass

from lxml import etree

from generator.errors import InputError
from generator.families.svm.kinds import parts_of
from generator.render.plain import plain
from generator.render.typeset import typeset
from generator.render.writer import Writer
from generator.stored import to_json
from generator.variants import Request, make_exercise
from kktsheets import console
from kktsheets.course.folder import Sheet
from kktsheets.course.issuing import seed
from kktsheets.course.style import Style
from kktsheets.files import digest, write
from kktsheets.lms.cloze import NotPosable, gaps
from kktsheets.output.documents import with_keys
from kktsheets.output.html import fragment, with_inline_styles
from kktsheets.workers import in_parallel

Field = tuple[str, dict[str, bytes]]  # HTML and its pictures


@dataclass(frozen=True)
class Question:
    identity: str
    title: str
    text: Field
    solution: Field
    left_out: dict[str, str]  # part → why
    gaps: int


def export_quiz(sheet: Sheet, variants: int) -> None:
    quiz, style, count = etree.Element("quiz"), sheet.style, 0
    for number, settings in enumerate(sheet.settings.exercises, 1):
        jobs = [(style, settings.request, seed(sheet, number, f"\0quiz {n}")) for n in range(variants)]
        try:
            made = in_parallel(_question, jobs, len(jobs), f"Exercise {number}")
            questions = list({question.identity: question for question in made if question.gaps}.values())
        except InputError as error:
            raise InputError(f"{sheet.path}, exercise {number} ({settings.kind}): {error}") from None
        for part, why in {part: why for question in questions for part, why in question.left_out.items()}.items():
            console.warn(
                f"Exercise {number}: {part} is left out, since {why} and Moodle can compare with only one answer."
            )
        if settings.data:
            console.warn(
                f"Exercise {number} uses your own data: its solution in the quiz also solves the printed sheet."
            )
        category = "/".join(name.replace("/", "∕") for name in (style.title, f"{number} {questions[0].title}"))
        _text(
            etree.SubElement(etree.SubElement(quiz, "question", type="category"), "category"),
            f"$course$/top/{category}",
        )
        for n, question in enumerate(questions, 1):
            _append(quiz, question, f"{sheet.name}-{number}-v{n:03d}")
        count += len(questions)
    path = sheet.out / "export" / "moodle-quiz" / f"{sheet.name}.xml"
    write(path, etree.tostring(quiz, encoding="UTF-8", xml_declaration=True, pretty_print=True))
    console.say(
        f"Import {path} ({count} questions) under Question bank: Import, Moodle XML; "
        "then add a random question from each category."
    )


def _question(job: tuple[Style, Request, bytes]) -> Question:
    style, request, drawn_by = job
    exercise = make_exercise(request, style.conventions, drawn_by, "open")
    writer = style.writer("html").about(exercise)
    posed, left_out = {}, {}
    for part in parts_of(exercise):
        try:
            posed[part.name] = gaps(writer, exercise, part)
        except NotPosable as reason:
            left_out[part.name] = str(reason)
    codes = [gap.code for row in posed.values() for gap in row]
    text, pictures = _field(writer, "quiz.question", posed=posed)
    remaining = iter(codes)
    text = re.sub("GAPHERE", lambda _: next(remaining), text)
    return Question(
        digest(to_json(exercise)),
        plain(writer.say("title")),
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


def _append(quiz: etree._Element, question: Question, name: str) -> None:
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
