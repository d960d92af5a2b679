"""A student's marks in words: the entry in results.json, and the feedback PDF."""

import re
from collections.abc import Sequence
from fractions import Fraction

from markupsafe import Markup

from generator.exercise import FORMULAS, Exercise
from generator.render.figure import Scene
from generator.render.plain import plain
from generator.render.typeset import typeset
from generator.render.values import shown
from generator.render.writer import Writer
from generator.stored import Json
from graders.explain import explain, hints, read_as
from graders.marks import Marked
from graders.verdict import Verdict
from kktsheets.output.documents import Variant

_MOST_TYPED = 2000  # characters of an answer that are repeated


def _paragraphs(writer: Writer, marked: Marked) -> list[Markup]:
    return explain(writer, marked.verdict) + [writer.say("retyped")] * (marked.retyped is not None)


def _read_as(writer: Writer, verdict: Verdict) -> Markup | None:
    return read_as(writer, verdict.reading, verdict.part.form, verdict.part.letter) if verdict.reading else None


def result(variant: Variant, marked: Sequence[Sequence[Marked]]) -> Json:
    parts = {}
    for number, (writer, row) in enumerate(zip(variant.writers(), marked, strict=True), 1):
        for each in row:
            verdict = each.verdict
            understood = _read_as(writer, verdict)
            parts[f"{number}.{verdict.part.name}"] = {
                "status": verdict.status,
                "marks": float(each.marks),
                "max_marks": float(each.max_marks),
                "typed": verdict.typed[:_MOST_TYPED],
                "read_as": understood and plain(understood),
                "violated": [{"condition": v.condition, "points": v.points} for v in verdict.violations],
                "misjudged": list(verdict.off) if verdict.part.form == "conditions" else [],
                "mistake": verdict.mistake,
                "possible_mistakes": list(verdict.mistakes),
                "basis": verdict.basis,
                "evidence": each.evidence,
                "feedback": " ".join(map(plain, _paragraphs(writer, each))),
            }
    return {
        "marks": float(sum(each.marks for row in marked for each in row)),
        "max_marks": float(sum(variant.totals)),
        "provisional": any(part["status"] == "review" for part in parts.values()),
        "parts": parts,
    }


def scene_for(exercise: Exercise, verdicts: Sequence[Verdict]) -> Scene:
    """The student's plane against the optimal one, with the points at which something fails."""
    flagged = {point for verdict in verdicts for violation in verdict.violations for point in violation.points}
    flagged |= {i for v in verdicts if (v.part.form, v.part.letter) == ("indices", "x") for i in v.off}
    if exercise.candidate:
        flagged |= {i for verdict in verdicts if verdict.part.name == "margins" for i in verdict.off}
        return Scene(plane=exercise.candidate, flagged=frozenset(flagged), proposed=True)
    claims = [
        verdict.claim.candidate
        for verdict in verdicts
        if verdict.claim and verdict.violations and verdict.part.name in ("w", "b")
    ]
    return Scene(
        exercise.optimum, claims[-1] if claims else None, flagged=frozenset(flagged), new_points=exercise.new_points
    )


def rows(writer: Writer, exercise: Exercise, marked: Sequence[Marked], practising: bool = False) -> list[Json]:
    said: set[Markup] = set()
    found = []
    for each in marked:
        verdict, part = each.verdict, each.verdict.part
        paragraphs = [] if verdict.basis == "exact" and each.retyped is None else _paragraphs(writer, each)
        paragraphs = hints(writer, verdict) if practising else paragraphs
        # A condition that involves several parts is spelled out once.
        paragraphs = [text for text in paragraphs if text not in said]
        said.update(text for text in paragraphs if text.startswith("*"))
        # Where many answers are optimal, a right one is not shown beside a different key.
        right = verdict.reading.value if verdict.reading and verdict.basis == "exact" else part.key(exercise)
        found.append(
            {
                "name": part.name,
                "status": verdict.status,
                "marks": each.marks,
                "max_marks": each.max_marks,
                "typed": _breakable(verdict.typed[:300]),
                "read_as": _read_as(writer, verdict),
                # A part under review may still be handed in again.
                "key": None if verdict.status == "review" else shown(writer, right, part.form, letter=part.letter),
                "wide": part.form in FORMULAS or len(verdict.typed) > 120,
                "paragraphs": paragraphs,
            }
        )
    return found


def _breakable(text: str) -> str:
    """On one line, and with an invisible place to break within each long word."""
    return re.sub(r"(\S{24})(?=\S)", "\\1\u200b", " ".join(text.replace("\n", " ⏎ ").split()))


def feedback_pdf(variant: Variant, marked: Sequence[Sequence[Marked]]) -> bytes:
    exercises = []
    for writer, exercise, row in zip(variant.writers(), variant.exercises, marked, strict=True):
        verdicts = [each.verdict for each in row]
        scene = scene_for(exercise, verdicts) if any(v.status in ("wrong", "partial") for v in verdicts) else None
        earned = sum((each.marks for each in row), Fraction(0))
        exercises.append(writer.given(marks=earned, rows=rows(writer, exercise, row), scene=scene))
    everything = [each for row in marked for each in row]
    source = variant.writer().say(
        "feedback.typ.j2",
        exercises=exercises,
        marks=sum(each.marks for each in everything),
        total=sum(variant.totals),
        provisional=any(each.verdict.status == "review" for each in everything),
    )
    return typeset(source, variant.style.overrides)
