"""A student's marks in words: the entry in results.json, and the feedback PDF."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from markupsafe import Markup

from generator.exact.rational import ONE, rational
from generator.exercise import AnyExercise
from generator.marks import hundredths
from generator.render.plain import plain
from generator.render.typeset import typeset
from generator.render.writer import Target, Writer
from generator.values import Points, Value, entries
from graders.explain import evidence_of, explain, hints, read_as
from graders.forms import form_of
from graders.marks import Marked, total
from graders.verdict import Status, Verdict
from kktsheets.course.folder import Sheet
from kktsheets.course.variant import Variant
from kktsheets.output.documents import NO_HAND_IN
from kktsheets.store.results import Broken, PartResult, Result
from kktsheets.system.files import safe_name

_MOST_TYPED = 2000  # characters of an answer that are repeated


@dataclass(frozen=True)
class Row:
    """One part, as the templates show it."""

    name: str
    status: Status
    marks: Fraction
    max_marks: Fraction
    typed: str
    read_as: Markup | None
    key: Markup | None
    wide: bool
    paragraphs: Sequence[Markup]
    verdict: Verdict


def feedback_path(sheet: Sheet, student: str) -> Path:
    return sheet.out / "feedback" / f"{safe_name(student)}.pdf"


def _paragraphs(writer: Writer, marked: Marked) -> list[Markup]:
    paragraphs = explain(writer, marked.verdict)
    return paragraphs if marked.retyped is None or not marked.verdict.typed else [*paragraphs, writer.say("retyped")]


def _read_as(writer: Writer, verdict: Verdict) -> Markup | None:
    return read_as(writer, verdict.part, verdict.reading) if verdict.reading else None


def result(
    variant: Variant,
    marked: Sequence[Sequence[Marked]],
    waiting: Sequence[str] = (),
    simulated: bool = False,
    share: Fraction = ONE,
) -> Result:
    parts = {
        f"{number}.{each.verdict.part.name}": _part_result(writer, each)
        for number, (writer, row) in enumerate(zip(variant.writers(), marked, strict=True), 1)
        for each in row
    }
    earned = total(each for row in marked for each in row)
    marks = hundredths(earned * share)
    provisional = bool(waiting) or any(part.status == "review" for part in parts.values())
    return Result(
        float(marks), float(variant.total), provisional, parts, list(waiting), simulated, float(earned - marks)
    )


def _part_result(writer: Writer, marked: Marked) -> PartResult:
    verdict = marked.verdict
    understood = _read_as(writer, verdict)
    return PartResult(
        status=verdict.status,
        marks=float(marked.marks),
        max_marks=float(marked.max_marks),
        typed=verdict.typed[:_MOST_TYPED],
        read_as=understood and plain(understood),
        violated=[Broken(violation.condition, violation.points) for violation in verdict.violations],
        misjudged=verdict.misjudged,
        mistake=verdict.mistake,
        possible_mistakes=list(verdict.mistakes),
        basis=verdict.basis,
        evidence=evidence_of(writer, marked),
        feedback=" ".join(map(plain, _paragraphs(writer, marked))),
    )


def flagged(verdicts: Sequence[Verdict]) -> Points:
    """The points at which something fails or is off."""
    failing = (point for verdict in verdicts for violation in verdict.violations for point in violation.points)
    off = (piece for verdict in verdicts if verdict.part.plotted == "points" for piece in verdict.off)
    return frozenset({*failing, *(piece for piece in off if isinstance(piece, int))})


def lines(verdicts: Sequence[Verdict]) -> list[Value]:
    return [verdict.reading.value for verdict in verdicts if verdict.reading and verdict.part.plotted == "line"]


def _scene(exercise: AnyExercise, verdicts: Sequence[Verdict]) -> object:
    claims = [verdict.claim for verdict in verdicts if verdict.violations and verdict.part.plotted == "claim"]
    scene = exercise.family.scene(exercise.instance, flagged(verdicts), claims[-1] if claims else None)
    return exercise.family.with_lines(scene, lines([verdict for verdict in verdicts if verdict.status != "correct"]))


def rows(writer: Writer, exercise: AnyExercise, marked: Sequence[Marked], practising: bool = False) -> list[Row]:
    said: set[Markup] = set()
    found = []
    for each in marked:
        verdict, part = each.verdict, each.verdict.part
        paragraphs = (
            []
            if verdict.basis == "exact"
            and (each.retyped is None or not verdict.typed)
            and not (part.credit or verdict.remark)
            else _paragraphs(writer, each)
        )
        paragraphs = hints(writer, verdict) if practising else paragraphs
        # A condition that involves several parts is spelled out once.
        broken = {text for text in paragraphs if text.startswith("*")}
        if broken and broken <= said and not practising:  # and so are the numbers that it is checked with
            paragraphs = _paragraphs(writer, replace(each, verdict=replace(verdict, claim=None, off=())))
            paragraphs.insert(1 if verdict.follows or verdict.mistakes else 0, writer.say("broken-above"))
        paragraphs = [text for text in paragraphs if text not in said]
        said |= broken
        # Where many answers are optimal, a right one is not shown beside a different key.
        right = verdict.reading.value if verdict.reading and verdict.basis == "exact" else exercise.key(part)
        found.append(
            Row(
                part.name,
                verdict.status,
                each.marks,
                each.max_marks,
                _breakable(verdict.typed[:300]),
                _read_as(writer, verdict),
                # A part under review may still be handed in again.
                None if verdict.status == "review" else form_of(part).shown(writer, right, letter=part.letter),
                form_of(part).has_terms or len(verdict.typed) > 120 or len(entries(right)) > 9,
                paragraphs,
                verdict,
            )
        )
    return found


def _breakable(text: str) -> str:
    """On one line, and with an invisible place to break within each long word."""
    return re.sub(r"(\S{24})(?=\S)", "\\1\u200b", " ".join(text.replace("\n", " ⏎ ").split()))


def feedback_text(variant: Variant, entry: Result) -> str:
    writer = variant.writer()

    def marks(earned: float, most: float) -> str:
        return writer.words("marks-of", marks=rational(earned), count=rational(most))

    lines = [
        f"{variant.style.title}: {writer.words('word.feedback')}",
        f"{variant.student.name} {variant.student.id}".strip(),
    ]
    lines += [writer.words("simulated")] if entry.simulated else []
    lines.append(marks(entry.marks, entry.max_marks))
    if entry.deduction:
        lines.append(writer.words("deduction", marks=rational(entry.marks), deduction=rational(entry.deduction)))
    for key, part in entry.parts.items():
        lines += ["", f"{key}: {writer.words(f'status.{part.status}')}, {marks(part.marks, part.max_marks)}"]
        lines += [f"{writer.words('word.typed')}: {part.typed or '–'}", *textwrap.wrap(part.feedback, 100)]
    return "\ufeff" + "\r\n".join([*lines, ""])


def in_words(variant: Variant, marked: Sequence[Sequence[Marked]], target: Target = "pdf") -> list[Writer]:
    """For each exercise, one that knows its rows, its marks and its plot."""
    writers = []
    for writer, exercise, row in zip(variant.writers(target), variant.exercises, marked, strict=True):
        verdicts = [each.verdict for each in row]
        scene = _scene(exercise, verdicts) if any(v.status in ("wrong", "partial") for v in verdicts) else None
        earned = sum((each.marks for each in row), Fraction(0))
        writers.append(writer.given(marks=earned, rows=rows(writer, exercise, row), scene=scene))
    return writers


def feedback_pdf(variant: Variant, marked: Sequence[Sequence[Marked]], entry: Result) -> bytes:
    return typeset(feedback_source(variant, marked, entry), variant.style.overrides)


def feedback_source(variant: Variant, marked: Sequence[Sequence[Marked]], entry: Result) -> str:
    exercises = [each.inner() for each in in_words(variant, marked)]
    writer = variant.writer()
    label = f": {writer.words('simulated')}" if entry.simulated else ""
    writer = summing_up(writer, variant, entry).given(course=variant.style.course + label)
    return NO_HAND_IN + writer.say("feedback.typ.j2", exercises=exercises)


def summing_up(writer: Writer, variant: Variant, entry: Result) -> Writer:
    return writer.given(
        marks=rational(entry.marks),
        deduction=rational(entry.deduction),
        total=variant.total,
        provisional=entry.provisional,
        waiting=entry.waiting,
        is_in_doubt=entry.is_in_doubt,
    )
