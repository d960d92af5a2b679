"""A verdict in words. The sentences are in templates/wording; this chooses and orders them."""

from collections.abc import Collection, Iterator

from markupsafe import Markup

from generator.conditions import Claim
from generator.exercise import AnyExercise
from generator.marks import hundredths
from generator.part import AnyPart
from generator.render.plain import plain
from generator.render.writer import Writer
from generator.values import Value
from graders.forms import form_of
from graders.forms.form import Form
from graders.marks import Marked
from graders.reading import Reading, UnreadableAnswer
from graders.verdict import Verdict

_MOST_DETAILS = 4


def explain(writer: Writer, verdict: Verdict) -> list[Markup]:
    """Paragraphs: what happened, the broken conditions, where it is off, and why these marks."""
    writer = _knowing(writer, verdict)
    paragraphs = _what_happened(writer, verdict)
    if verdict.claim and verdict.violations:
        own = claiming(writer, verdict.claim, [violation.condition for violation in verdict.violations])
        paragraphs += [own.say(f"broken.{v.condition}", violation=v) for v in verdict.violations]
        paragraphs += filter(None, [own.say("numbers-used", with_values=True)])
    if verdict.off and not verdict.violations:
        paragraphs += _details(writer, verdict)
    if verdict.basis in ("wrong", "one-slip") and not verdict.mistakes:
        paragraphs.append(writer.say("next-time"))
    marks = writer.say(f"marks.{verdict.basis}")
    is_first = (verdict.status == "follow-through" and not verdict.unreadable) or verdict.basis == "no-attempt"
    comment = writer.say("comment") if verdict.remark and verdict.basis not in ("tutor", "by-hand", "fault") else None
    return list(filter(None, [marks, *paragraphs, comment] if is_first else [*paragraphs, marks, comment]))


def evidence_of(writer: Writer, marked: Marked) -> str | None:
    """For staff only."""
    if not (evidence := marked.evidence):
        return None
    share = evidence.earlier.share if evidence.earlier else None
    writer = writer.given(part=marked.verdict.part, marks=hundredths((share or 0) * marked.max_marks))
    return evidence.fault or writer.words(f"evidence.{evidence.kind}", evidence=evidence, most=marked.max_marks)


def hints(writer: Writer, verdict: Verdict) -> list[Markup]:
    """For practice: what happened, without the right values, so that the student can try again."""
    writer = _knowing(writer, verdict)
    paragraphs = _what_happened(writer, verdict)
    if verdict.basis in ("follows", "no-attempt", "coarse", "carried", "one-slip", "depends", "fault"):
        paragraphs.append(writer.say(f"practice.{verdict.basis}"))
    return paragraphs


def claiming(writer: Writer, claim: Claim, conditions: Collection[str]) -> Writer:
    """Ready to say how the claim fares in these conditions, and whose numbers those are."""
    stand_ins = claim.stand_ins_for(conditions)
    return writer.given(
        c=claim.candidate,
        claim=claim,
        own=claim.at_fault,
        decimals=claim.decimals,
        stand_ins=stand_ins,
        said=conditions,
    )


def _knowing(writer: Writer, verdict: Verdict) -> Writer:
    return writer.given(verdict=verdict, part=verdict.part, answer=verdict.reading and verdict.reading.value)


def _what_happened(writer: Writer, verdict: Verdict) -> list[Markup]:
    if verdict.unreadable:
        return [why_unreadable(writer, form_of(verdict.part), verdict.unreadable, verdict.part.letter)]
    if verdict.mistake:
        return [Markup(" ").join(writer.say(f"mistake.{verdict.mistake}.{piece}") for piece in ("what", "check"))]
    if verdict.mistakes:
        titles = [writer.say(f"mistake.{name}.title") for name in verdict.mistakes]
        checks = [writer.say(f"mistake.{name}.check") for name in verdict.mistakes]
        return [writer.say("several-mistakes", titles=titles, checks=list(dict.fromkeys(checks)))]
    return []


def _details(writer: Writer, verdict: Verdict) -> Iterator[Markup]:
    form, off = form_of(verdict.part), verdict.off
    # A recognised mistake has said what went wrong; one worked entry is enough to show it.
    for piece in off[: 1 if verdict.mistakes and not form.is_set else _MOST_DETAILS]:
        yield form.said_off(writer, verdict.part, piece)
    if len(off) > _MOST_DETAILS and not verdict.mistakes:
        yield writer.say("more-off", count=len(off) - _MOST_DETAILS)


def read_as(writer: Writer, part: AnyPart, reading: Reading) -> Markup:
    return form_of(part).shown(writer, reading.value, reading.rounded, part.letter)


def key_of(writer: Writer, exercise: AnyExercise, part: AnyPart) -> Markup:
    return form_of(part).shown(writer, exercise.key(part), letter=part.letter)


def why_unreadable(writer: Writer, form: Form[Value], unreadable: UnreadableAnswer, letter: str = "x") -> Markup:
    """Points at the place, and shows a form that works."""
    text, at = unreadable.text, unreadable.column
    place = None if at is None else f"{text[max(0, at - 25) : at]}▸{text[at : at + 25]}"
    return writer.say(
        "unreadable",
        reason=unreadable.reason,
        form=form.name,
        size=unreadable.size,
        word=unreadable.word,
        column=None if at is None else at + 1,
        place=place,
        readings=[form.shown(writer, reading.value, reading.rounded, letter) for reading in unreadable.readings[:4]],
    )


def worded(writer: Writer, form: Form[Value], unreadable: UnreadableAnswer) -> UnreadableAnswer:
    """Fit to be raised to a user."""
    unreadable.message = plain(why_unreadable(writer, form, unreadable))
    return unreadable
