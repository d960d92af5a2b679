"""Marking rule 2: the conditions that a student's own numbers break."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from generator.exercise import Exercise, Value
from generator.parts import claimed
from generator.svm.conditions import CONDITIONS, Candidate, Violation, violations
from graders.reading import Reading, rounding
from graders.verdict import Verdict


class Claim(NamedTuple):
    candidate: Candidate  # the numbers as they were typed
    violations: tuple[Violation, ...]  # those that rounding cannot explain
    decimals: bool


def diagnosed(exercise: Exercise, verdict: Verdict, verdicts: Mapping[str, Verdict]) -> Verdict:
    """The verdict with its violations. `verdicts` has all parts of the exercise, by name."""
    part = verdict.part
    if not (part.conditions and verdict.reading) or verdict.status == "correct" or verdict.basis == "coarse":
        return verdict
    if verdict.follows and all(verdicts[name].only_rounded for name in verdict.follows):
        return verdict
    seen = [verdicts[name] for name in {*part.sees, part.name} if name in verdicts]
    try:
        claim = claim_of(exercise, seen, part.conditions)
    except Exception as fault:  # Marking rule 6
        return Verdict(part, "review", "fault", typed=verdict.typed, remark=repr(fault))
    return replace(verdict, violations=claim.violations, claim=claim.candidate, decimals=claim.decimals)


def claim_of(exercise: Exercise, verdicts: Sequence[Verdict], conditions: Iterable[str] = CONDITIONS) -> Claim:
    """These answers, with optimal values for the rest, held against the conditions."""
    read = [(verdict, verdict.reading) for verdict in verdicts if verdict.reading]
    spans = {verdict.part.name: _with_leeway(exercise, verdict, reading) for verdict, reading in read}
    return Claim(
        claimed(exercise, {verdict.part.name: reading.value for verdict, reading in read}),
        violations(claimed(exercise, spans), conditions),
        any(reading.rounded for _, reading in read),
    )


def _with_leeway(exercise: Exercise, verdict: Verdict, reading: Reading) -> Value:
    """Decimals as intervals, unless they are exactly the key or exactly what a mistake gives."""
    part = verdict.part
    if not reading.rounded or reading.value == part.key(exercise):
        return reading.value
    if any(reading.value in m.yields(exercise) for m in part.mistakes if m.name in verdict.mistakes):
        return reading.value
    return reading.with_entries(tuple(map(rounding.widest, reading.numbers)))
