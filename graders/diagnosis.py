"""Marking rule 2: the conditions that a student's own numbers break."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from generator.exercise import Exercise
from generator.families.svm.conditions import CONDITIONS, violations
from generator.families.svm.kinds import KINDS
from generator.families.svm.parts import claimed, own_multipliers, stand_ins
from graders.verdict import Claim, Verdict


def diagnosed(exercise: Exercise, verdict: Verdict, verdicts: Mapping[str, Verdict]) -> Verdict:
    """The verdict with its violations. `verdicts` has all parts of the exercise, by name."""
    part = verdict.part
    if not (part.conditions and verdict.reading) or verdict.status in ("correct", "review"):
        return verdict
    if verdict.basis in ("coarse", "carried") and not verdict.follows:
        return verdict
    seen = [verdicts[name] for name in {*part.sees, part.name} if name in verdicts]
    try:
        return replace(verdict, claim=claim_of(exercise, seen, part.conditions))
    except Exception as fault:  # Marking rule 6
        return Verdict(part, "review", "fault", typed=verdict.typed, remark=repr(fault))


def claim_of(exercise: Exercise, verdicts: Sequence[Verdict], conditions: Iterable[str] = CONDITIONS) -> Claim:
    """These answers at their exact values, with optimal values for the rest, held against the conditions."""
    read = [(verdict, verdict.reading) for verdict in verdicts if verdict.reading]
    own = {verdict.part.name: verdict.exact_value for verdict, _ in read}
    candidate = claimed(exercise, own)
    return Claim(
        candidate,
        violations(candidate, conditions),
        decimals=any(reading.rounded for _, reading in read),
        unrounded=any(verdict.exact_value != reading.value for verdict, reading in read),
        multipliers=own_multipliers(exercise, {v.part.name for v, _ in read if v.share < 1}),
        stand_ins={name: stand_ins(exercise, name, own, KINDS[exercise.kind].given) for name in CONDITIONS},
    )
