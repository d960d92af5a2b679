"""A verdict in words. The sentences are in templates/wording; this chooses and orders them."""

from collections.abc import Collection, Iterator

from markupsafe import Markup

from generator.exercise import FORMULAS, SETS, Form
from generator.render.values import shown
from generator.render.writer import Writer
from graders.reading import Reading, UnreadableAnswer
from graders.verdict import Claim, Verdict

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
    return (
        [marks, *paragraphs]
        if verdict.status == "follow-through" or verdict.basis == "no-attempt"
        else [*paragraphs, marks]
    )


def hints(writer: Writer, verdict: Verdict) -> list[Markup]:
    """For practice: what happened, without the right values, so that the student can try again."""
    writer = _knowing(writer, verdict)
    paragraphs = _what_happened(writer, verdict)
    if verdict.basis in ("follows", "no-attempt", "coarse", "carried", "one-slip"):
        paragraphs.append(writer.say(f"practice.{verdict.basis}"))
    return paragraphs


def claiming(writer: Writer, claim: Claim, conditions: Collection[str]) -> Writer:
    """Ready to say how the claim fares in these conditions, and whose numbers those are."""
    least_slack = claim.candidate.slack is None and "slack-complementarity" in conditions
    stand_ins = claim.stand_ins_for(conditions)
    return writer.given(
        c=claim.candidate, claim=claim, decimals=claim.decimals, stand_ins=stand_ins, least_slack=least_slack
    )


def _knowing(writer: Writer, verdict: Verdict) -> Writer:
    return writer.given(verdict=verdict, part=verdict.part, answer=verdict.reading and verdict.reading.value)


def _what_happened(writer: Writer, verdict: Verdict) -> list[Markup]:
    if verdict.unreadable:
        return [why_unreadable(writer, verdict.unreadable)]
    if verdict.mistake:
        return [Markup(" ").join(writer.lines(f"mistake.{verdict.mistake}")[1:])]
    if verdict.mistakes:
        titles, _, checks = zip(*(writer.lines(f"mistake.{name}") for name in verdict.mistakes), strict=True)
        return [writer.say("several-mistakes", titles=titles, checks=list(dict.fromkeys(checks)))]
    return []


def _details(writer: Writer, verdict: Verdict) -> Iterator[Markup]:
    form = verdict.part.form
    section = "off.term" if form in FORMULAS else f"off.{verdict.part.name}"
    off = verdict.off
    # A recognised mistake has said what went wrong; one worked entry is enough to show it.
    for i in off[: 1 if verdict.mistakes and form not in SETS else _MOST_DETAILS]:
        yield writer.say(section, i=i)
    if len(off) > _MOST_DETAILS and not verdict.mistakes:
        yield writer.say("more-off", count=len(off) - _MOST_DETAILS)


def read_as(writer: Writer, reading: Reading, form: Form, letter: str = "x") -> Markup:
    return shown(writer, reading.value, form, reading.rounded, letter)


def why_unreadable(writer: Writer, unreadable: UnreadableAnswer) -> Markup:
    """Points at the place, and shows a form that works."""
    text, at = unreadable.text, unreadable.column
    place = None if at is None else f"{text[max(0, at - 25) : at]}▸{text[at : at + 25]}"
    return writer.say(
        "unreadable",
        reason=unreadable.reason,
        form=unreadable.form,
        size=unreadable.size,
        word=unreadable.word,
        column=None if at is None else at + 1,
        place=place,
        readings=[read_as(writer, reading, unreadable.form) for reading in unreadable.readings[:4]],
    )
