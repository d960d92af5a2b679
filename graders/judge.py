"""From the typed answers of one exercise to a verdict on each part."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction

from generator.exact.rational import ONE
from generator.exercise import AnyExercise
from generator.part import AnyPart
from generator.values import Own
from graders.attempt import shows_working
from graders.compare import Comparison
from graders.credit import without_luck
from graders.diagnosis import diagnosed
from graders.forms import form_of
from graders.keys import read_part
from graders.reading import Reading, UnreadableAnswer, is_blank
from graders.shares import judge_reading
from graders.verdict import Verdict, Verdicts

_MOST_LINES = 16
_UNEXPLAINED = ("mistake", "one-slip", "wrong", "any-reading")  # a misreading may well look like one of these


def judge(
    exercise: AnyExercise,
    answers: Mapping[str, str],
    held: Collection[str] = (),
    decided: Mapping[str, Fraction | None] | None = None,
) -> tuple[Verdict, ...]:
    """`answers` maps part names to what was typed.

    `held` are the parts whose values are unknown, whatever they say. `decided` are those that a tutor has dealt with,
    each with the share that they set, if they did.
    """
    decided = decided or {}
    read = read_all(exercise, answers)
    verdicts: dict[str, Verdict] = {}
    waiting = set(held)
    for part in exercise.parts:
        typed = answers.get(part.name, "")
        if form_of(part).is_by_hand and read[part.name] is not None:
            verdicts[part.name] = Verdict(part, "review", "by-hand", typed=typed)
            continue
        try:
            verdict = _judge_part(exercise, part, read[part.name], verdicts)
            if part.name not in decided:
                verdict = _unless_in_doubt(exercise, verdict, typed, read, verdicts)
        except Exception as fault:  # Marking rule 6: never the student's loss
            verdict = Verdict(part, "review", "fault", remark=repr(fault))
        share = decided.get(part.name)
        if share is None:
            verdict = _unless_worked(verdict, verdicts)
            verdict = _unless_waiting(verdict, tuple(name for name in (*part.needs, *part.akin) if name in waiting))
        if verdict.status == "review" and (share is None or (share < 1 and not verdict.reading)):
            waiting.add(part.name)
        verdict = replace(verdict, footing=ONE) if share == 1 else verdict
        verdicts[part.name] = replace(verdict, typed=typed) if typed else verdict
    return without_luck([diagnosed(exercise, verdict, verdicts) for verdict in verdicts.values()])


def _unless_worked(verdict: Verdict, verdicts: Verdicts) -> Verdict:
    """Whether a round number was worked out is no matter of reading, so only marks that a tutor sets settle it."""
    if verdict.basis == "no-attempt" and any(shows_working(verdicts[name].typed) for name in verdict.follows):
        return Verdict(verdict.part, "review", "working", reading=verdict.reading, follows=verdict.follows)
    return verdict


def _unless_waiting(verdict: Verdict, waiting: tuple[str, ...]) -> Verdict:
    """What a tutor makes of the `waiting` parts may change this one, unless it has full marks without them."""
    may_change = verdict.share < 1 or not set(waiting).isdisjoint(verdict.follows)
    if not (waiting and may_change) or verdict.status in ("blank", "review"):
        return verdict
    return Verdict(verdict.part, "review", "depends", reading=verdict.reading, follows=waiting, footing=verdict.footing)


def read_all(exercise: AnyExercise, answers: Mapping[str, str]) -> dict[str, Reading | Exception | None]:
    """None stands for a blank."""
    read: dict[str, Reading | Exception | None] = {}
    for part in exercise.parts:
        typed = answers.get(part.name, "")
        try:
            read[part.name] = (
                None if is_blank(typed, form_of(part).sort) else read_part(exercise, part, typed, _readings(read))
            )
        except Exception as fault:
            read[part.name] = fault
    return read


def _readings(read: Mapping[str, Reading | Exception | None]) -> dict[str, Reading]:
    return {name: found for name, found in read.items() if isinstance(found, Reading)}


def _unless_in_doubt(
    exercise: AnyExercise,
    verdict: Verdict,
    typed: str,
    read: Mapping[str, Reading | Exception | None],
    verdicts: Verdicts,
) -> Verdict:
    """Marking rule 6: a blank answered in another box, or marks lost to prose or a further line."""
    part = verdict.part
    if verdict.status == "blank":
        elsewhere = any(set(part.naming.names[:1]) & reading.mentions for reading in _readings(read).values())
        return Verdict(part, "review", "elsewhere") if elsewhere else verdict
    if verdict.share == 1 or verdict.status == "review":
        return verdict
    lines = typed.strip().splitlines()[:_MOST_LINES]
    for count in range(1, len(lines)):
        start = read_part(exercise, part, "\n".join(lines[:count]), _readings(read))
        if _judge_part(exercise, part, start, verdicts).share == 1:
            return Verdict(part, "review", "continued")
    readings = verdict.unreadable.readings if verdict.unreadable else filter(None, [verdict.reading])
    if verdict.basis in _UNEXPLAINED and any(reading.is_loose for reading in readings):
        return Verdict(part, "review", "prose", reading=verdict.reading, unreadable=verdict.unreadable)
    return verdict


def _judge_part(exercise: AnyExercise, part: AnyPart, read: Reading | Exception | None, verdicts: Verdicts) -> Verdict:
    if read is None:
        return Verdict(part, "blank", "blank")
    if part.narrowed:
        right = {name: each.exact_value for name, each in verdicts.items() if each.basis == "exact"}
        exercise = replace(exercise, instance=part.narrowed(exercise.instance, Own(right)))
    if isinstance(read, Reading):
        return judge_reading(Comparison(exercise, part, read), verdicts)
    if not isinstance(read, UnreadableAnswer):
        raise read
    found = [judge_reading(Comparison(exercise, part, reading), verdicts) for reading in read.readings]
    if len({verdict.share for verdict in found}) != 1 or any(verdict.status == "review" for verdict in found):
        return Verdict(part, "review", "unreadable", unreadable=read)
    # Every reading earns the same, so no tutor is needed; but say nothing that holds for only one.
    return Verdict(part, found[0].status, "any-reading", found[0].share, unreadable=read)
