"""An exercise as questions for a Moodle quiz: cloze questions, or an essay or multiple choice for a written one."""

import re
from collections.abc import Mapping, Sequence

from generator.errors import InputError
from generator.exercise import AnyExercise
from generator.marks import Split
from generator.options import Request
from generator.render.typeset import typeset
from generator.render.writer import Writer
from generator.values import Json
from generator.variants import from_json, make_exercise, open_exercise, to_json
from graders.forms import form_of
from graders.forms.form import Ticks
from kktsheets.course.style import Style
from kktsheets.lms.cloze import NotPosable, Posed, pose
from kktsheets.lms.quiz_xml import Field, QuizQuestion
from kktsheets.lms.weights import Keys, weights
from kktsheets.output.documents import with_keys
from kktsheets.output.html import fragment, with_inline_styles
from kktsheets.output.mathjax import with_latex

_GAP = "GAPHERE"  # what the section `quiz.gap` says


def drawn_variant(job: tuple[Style, Request, Sequence[Request], bytes]) -> tuple[Json, Keys]:
    """An exercise as it is stored, and the keys of its gaps."""
    style, request, own, drawn_by = job
    exercise = open_exercise(request, style.notation, drawn_by, own)
    posed, _ = _posed(style.writer("html").about(exercise), exercise)
    return to_json(exercise), {name: each.keys() for name, each in posed.items()}


def question_of(job: tuple[Style, Request, Json, Sequence[Keys]]) -> QuizQuestion:
    style, request, stored, sample = job
    exercise = from_json(stored, style.notation, None, request)
    writer = style.writer("html").about(exercise).given(in_quiz=True)
    posed, left_out = _posed(writer, exercise)
    codes = gap_codes(posed, exercise.marks, sample)
    text, pictures = _field(writer, "quiz.question", posed=posed)
    if text.count(_GAP) != len(codes):
        raise InputError("the templates of the quiz must say `quiz.gap` once for each gap")
    remaining = iter(codes)
    text = re.sub(_GAP, lambda _: next(remaining), text)
    solution = _field(with_keys(writer, exercise), "quiz.solution", posed=posed)
    fields = {"questiontext": (text, pictures), "generalfeedback": solution} if codes else {}
    return QuizQuestion(writer.words("title"), "cloze", fields, left_out=left_out)


def written_question(style: Style, request: Request) -> QuizQuestion:
    """Moodle shuffles the options itself. Only graders see the solution of a text."""
    exercise = make_exercise(request, style.notation, b"")
    writer, (part,) = style.writer("html").about(exercise).given(in_quiz=True), exercise.parts
    fields, shape = {"questiontext": _field(writer, "quiz.task")}, form_of(part).posed(writer, exercise, part)
    settings = {"defaultgrade": f"{float(exercise.marks[part.name]):g}"}
    if not (isinstance(shape, Ticks) and part.credit):
        settings |= {"responseformat": "editor", "responserequired": "0", "attachments": "3"}
        return QuizQuestion(writer.words("title"), "essay", fields | {"graderinfo": _field(writer, "worked")}, settings)
    right = shape.ticked(exercise.key(part))
    shares = {i: 100 / len(right) if i in right else -100 / (len(shape.labels) - len(right)) for i in shape.labels}
    choices = [
        (f"{share:.7g}", _field(writer, "option", i=i), _field(writer, f"off.{part.name}", i=i))
        for i, share in shares.items()
    ]
    settings |= {"single": "false", "shuffleanswers": "true", "answernumbering": "ABCD"}
    return QuizQuestion(writer.words("title"), "multichoice", fields, settings, choices)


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
