"""From verdicts to marks: a whole submission, with its doubts and the tutors' decisions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor

from generator.exact.vectors import HALF, ZERO
from generator.exercise import Exercise
from generator.kinds import parts_of
from graders.answer_file import Doubt
from graders.copies import Copy, CopyFinder
from graders.judge import judge
from graders.verdict import Basis, Verdict, status_for


@dataclass(frozen=True)
class Decision:
    """A tutor either says how to read the answer, or sets the share of its marks."""

    retyped: str | None
    share: Fraction | None
    reason: str
    outdated: bool = False  # the answer has changed since


@dataclass(frozen=True)
class Marked:
    verdict: Verdict
    max_marks: Fraction
    retyped: str | None = None
    evidence: str | None = None  # for staff only: it may name another student

    @property
    def marks(self) -> Fraction:
        return hundredths(self.verdict.share * self.max_marks)

    def at_fault(self, fault: Exception) -> "Marked":
        """Marking rule 6, for a fault that shows only after judging. What is settled stays so."""
        verdict = self.verdict
        settled = verdict.share == 1 or verdict.basis in ("blank", "tutor")
        bare = replace(verdict, reading=None, unreadable=None, mistakes=(), violations=(), off=())
        held = bare if settled else replace(bare, status="review", basis="fault", share=ZERO)
        return replace(self, verdict=held, evidence=repr(fault))


def hundredths(marks: Fraction) -> Fraction:
    return Fraction(floor(marks * 100 + HALF), 100)


def shares(exercise: Exercise, total: Fraction) -> list[Fraction]:
    """An exercise's marks, split among its parts so that they add up exactly."""
    weights = [Fraction(part.marks) for part in parts_of(exercise)]
    ends = [hundredths(total * sum(weights[:i], ZERO) / sum(weights)) for i in range(len(weights) + 1)]
    return [ends[i + 1] - ends[i] for i in range(len(weights))]


def mark(
    exercises: Sequence[Exercise],
    totals: Sequence[Fraction],
    answers: Mapping[str, str],
    doubts: Mapping[str, Doubt],
    decisions: Mapping[str, Decision],
    finder: CopyFinder | None = None,
) -> list[list[Marked]]:
    """`answers`, `doubts` and `decisions` go by keys such as `1.alpha`."""
    retyped = {key: d.retyped for key, d in decisions.items() if d.retyped is not None and not d.outdated}
    texts = {key: text for key, text in answers.items() if key not in doubts} | retyped
    verdicts = []
    for n, exercise in enumerate(exercises, 1):
        keys = {part.name: f"{n}.{part.name}" for part in parts_of(exercise)}
        undecided = {
            name for name, key in keys.items() if key in doubts and key not in retyped and key not in decisions
        }
        row = judge(exercise, {name: texts.get(key, "") for name, key in keys.items()})
        verdicts.append([_waiting(verdict, undecided) for verdict in row])
    copy = finder.find(verdicts) if finder else None
    marked = []
    for n, (exercise, total, judged) in enumerate(zip(exercises, totals, verdicts, strict=True), 1):
        row_marked = []
        for verdict, max_marks in zip(judged, shares(exercise, total), strict=True):
            key = f"{n}.{verdict.part.name}"
            typed = "\n".join(doubts[key].texts) if key in doubts else answers.get(key, "")
            each = Marked(
                replace(verdict, typed=typed) if typed != verdict.typed else verdict, max_marks, retyped.get(key)
            )
            row_marked.append(_decided(each, n - 1, doubts.get(key), decisions.get(key), copy))
        marked.append(row_marked)
    return marked


def _waiting(verdict: Verdict, undecided: set[str]) -> Verdict:
    """A wrong part may yet follow from an answer that a tutor has still to pick."""
    open_needs = tuple(name for name in verdict.part.needs if name in undecided)
    if open_needs and verdict.status in ("wrong", "partial"):
        return Verdict(
            verdict.part, "review", "depends", typed=verdict.typed, reading=verdict.reading, follows=open_needs
        )
    return verdict


def _decided(
    marked: Marked, position: int, doubt: Doubt | None, decision: Decision | None, copy: Copy | None
) -> Marked:
    verdict = marked.verdict

    def to_review(basis: Basis, evidence: str | None = None) -> Marked:
        held = Verdict(verdict.part, "review", basis, typed=verdict.typed, reading=verdict.reading)
        return replace(marked, verdict=held, evidence=evidence)

    if decision and decision.outdated:
        return to_review("changed", f"An earlier answer was decided thus: {decision.reason}")
    if decision and decision.share is not None:
        kept = (
            verdict
            if decision.share < 1
            else Verdict(verdict.part, "correct", "tutor", typed=verdict.typed, reading=verdict.reading)
        )
        kept = replace(kept, status=status_for(decision.share), share=decision.share, unreadable=None)
        return replace(marked, verdict=replace(kept, basis="tutor", remark=decision.reason))
    if decision:
        return marked
    if doubt:
        return to_review(doubt.reason)
    if copy and (
        verdict.status == "follow-through" or (position in copy.exercises and verdict.status in ("wrong", "partial"))
    ):
        numbers = ", ".join(str(n + 1) for n in copy.exercises)
        return to_review("copy", f"The answers to exercises {numbers} solve the variant of {copy.source}.")
    return replace(marked, evidence=verdict.remark) if verdict.basis == "fault" else marked
