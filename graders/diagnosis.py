"""Marking rule 2: the conditions that a student's own numbers break."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from generator.conditions import Claim
from generator.exercise import AnyExercise
from generator.values import Own
from graders.verdict import Verdict


def diagnosed(exercise: AnyExercise, verdict: Verdict, verdicts: Mapping[str, Verdict]) -> Verdict:
    """The verdict with its violations. `verdicts` has all parts of the exercise, by name."""
    part = verdict.part
    if not (part.conditions and verdict.reading) or verdict.status in ("correct", "review"):
        return verdict
    if verdict.basis in ("coarse", "carried") and not verdict.follows:
        return verdict
    if _rests_on_a_blank(verdict, verdicts):
        return verdict
    related = (verdicts[name] for name in {*part.sees, part.name} if name in verdicts)
    seen = [each for each in related if not _rests_on_a_blank(each, verdicts)]
    differing = {each.part.name for each in seen if each.reading and each.status != "correct"}
    borrowed = tuple(sorted(differing - {part.name, *verdict.follows}))
    try:
        return replace(verdict, claim=claim_of(exercise, seen, part.conditions, borrowed))
    except Exception as fault:  # Marking rule 6
        return Verdict(part, "review", "fault", typed=verdict.typed, remark=repr(fault))


def _rests_on_a_blank(verdict: Verdict, verdicts: Mapping[str, Verdict]) -> bool:
    """It follows by way of a value that the student did not write down, so the optimal one cannot stand in for that."""
    blanks = [
        verdicts[name].part for name in verdict.part.needs if name in verdicts and verdicts[name].status == "blank"
    ]
    return verdict.share == 1 and any(set(verdict.follows).intersection(blank.needs) for blank in blanks)


def claim_of(
    exercise: AnyExercise, verdicts: Sequence[Verdict], conditions: Collection[str], borrowed: tuple[str, ...] = ()
) -> Claim:
    """These answers at their exact values, with optimal values for the rest, held against the conditions."""
    read = [(verdict, verdict.reading) for verdict in verdicts if verdict.reading]
    own = Own({verdict.part.name: verdict.exact_value for verdict, _ in read})
    faulty = {verdict.part.name for verdict, _ in read if verdict.share < 1}
    return replace(
        exercise.family.claim(exercise.instance, own, conditions, exercise.known, faulty),
        borrowed=borrowed,
        decimals=any(reading.rounded for _, reading in read),
        unrounded=any(verdict.exact_value != reading.value for verdict, reading in read),
    )
