"""One student's sheet, answer file, worked solution and key."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from markupsafe import Markup

from generator.exercise import AnyExercise
from generator.render.typeset import typeset
from generator.render.writer import Target, Writer
from graders.explain import key_of
from graders.forms import form_of
from kktsheets.course.folder import Sheet
from kktsheets.course.paper import Layout
from kktsheets.course.variant import Variant
from kktsheets.output.form_fields import with_fields
from kktsheets.system.files import safe_name

T = TypeVar("T")
NO_HAND_IN = Markup('#set document(keywords: "kktsheets staff")\n')  # by which `grade` knows its own PDFs


class Handout(NamedTuple, Generic[T]):
    sheet: T
    answers: T
    solution: T
    key: T


def handout_paths(sheet: Sheet, student: str) -> Handout[Path]:
    name = safe_name(student)
    handout, staff = sheet.out / "handout" / name, sheet.out / "staff"
    return Handout(
        handout / "sheet.pdf",
        handout / "answers.txt",
        staff / "solutions" / f"{name}.pdf",
        staff / "key" / f"{name}.txt",
    )


class _Writers(NamedTuple):
    """They remember what they have worked out, so the documents of one student share them."""

    whole: Writer
    each: list[Writer]

    @staticmethod
    def of(variant: Variant, target: Target = "pdf") -> "_Writers":
        return _Writers(variant.writer(target), variant.writers(target))

    def sheet(self) -> str:
        return self.whole.say("sheet.typ.j2", exercises=[writer.inner() for writer in self.each])

    def solution(self, variant: Variant, is_public: bool = False) -> str:
        pairs = zip(self.each, variant.exercises, strict=True)
        solved = [with_keys(writer, each).inner() for writer, each in pairs if each.kind.is_sampled or not is_public]
        return NO_HAND_IN + self.whole.say("solution.typ.j2", exercises=solved)


def sheet_source(variant: Variant, target: Target = "pdf") -> str:
    return _Writers.of(variant, target).sheet()


def solution_source(variant: Variant, is_public: bool = False) -> str:
    """A public one leaves out the exercises that are the same for everyone."""
    return _Writers.of(variant).solution(variant, is_public)


def solution_pdf(variant: Variant) -> bytes:
    return typeset(solution_source(variant), variant.style.overrides)


def with_keys(writer: Writer, exercise: AnyExercise) -> Writer:
    return writer.given(keys=[(part.name, key_of(writer, exercise, part)) for part in exercise.parts])


def whose(variant: Variant) -> dict[str, str]:
    """The lines by which a file says what it answers."""
    return {
        "student": variant.student.id,
        "sheet": variant.style.sheet,
        "issue": str(variant.issue),
        "code": variant.code,
    }


def sheet_pdf(variant: Variant) -> bytes:
    writers = _Writers.of(variant)
    document = typeset(writers.sheet(), variant.style.overrides)
    return with_fields(document, whose(variant), _questions(variant, writers))[0]


def _questions(variant: Variant, writers: _Writers) -> dict[str, str]:
    return {
        f"{number}.{name}": writer.words(f"ask.{name}")
        for number, (writer, task) in enumerate(zip(writers.each, variant.tasks, strict=True), 1)
        for name in task.item.marks
    }


def _comment(sentence: str) -> str:
    """It ends as a sentence does, since a comment that ends in a value is taken for a stray answer."""
    return f"# {sentence}{'' if sentence.endswith(('.', '?')) else '.'}"


def _texts(variant: Variant) -> tuple[Handout[str], dict[str, str]]:
    """With Typst's source in place of the PDFs, and the question for each field."""
    writers = _Writers.of(variant)
    questions, head = _questions(variant, writers), [f"{name}: {value}" for name, value in whose(variant).items()]
    advice = " ".join(writers.whole.words(section) for section in ("answers.intro", "notation"))
    blank, key = [*head, "", *map(_comment, re.split(r"(?<=\.) (?=[A-ZÄÖÜ])", advice))], [*head]
    for number, (about, exercise) in enumerate(zip(writers.each, variant.exercises, strict=True), 1):
        blank += ["", f"# {about.words('word.exercise')} {number}: {about.words('title')}"]
        for part in exercise.parts:
            name = f"{number}.{part.name}"
            blank += [_comment(questions[name]), f"{name} = "]
            key.append(f"{name} = {form_of(part).spelled(about, exercise.key(part))}")
    texts = Handout(writers.sheet(), "\n".join([*blank, ""]), writers.solution(variant), "\n".join([*key, ""]))
    return texts, questions


def handout_files(variants: Sequence[Variant]) -> list[tuple[Handout[bytes | str], Layout]]:
    """Step by step for all of them. After each call of Typst, Python would find the processor's caches cold."""
    texts, questions = zip(*map(_texts, variants), strict=True)
    root = variants[0].style.overrides
    sheets, solutions = zip(*[(typeset(each.sheet, root), typeset(each.solution, root)) for each in texts], strict=True)
    forms = map(with_fields, sheets, map(whose, variants), questions)
    return [
        (Handout(form, each.answers, solution, each.key), layout)
        for each, solution, (form, layout) in zip(texts, solutions, forms, strict=True)
    ]
