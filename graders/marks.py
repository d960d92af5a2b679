"""From verdicts to marks: a whole submission, with its doubts and the tutors' decisions."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from generator.exact.rational import ZERO
from generator.exercise import AnyExercise
from generator.marks import hundredths
from generator.part import Criterion
from graders.answer_file import Doubt
from graders.copies import Copy, CopyFinder, suspicions
from graders.forms import form_of
from graders.judge import judge
from graders.verdict import Basis, Verdict, status_for

_ATTACHED = ("file", "beside", "stray", "no-column", "twice")  # all that these say of a text is where to find it
_STOCK = ("–", "read as blank", "accepted as typed")  # the records' reasons where a tutor gave none


@dataclass(frozen=True)
class Decision:
    """How a tutor reads the answer, and the share of its marks that they set. Either may be left to the grader."""

    retyped: str | None
    share: Fraction | None
    reason: str
    outdated: bool = False  # the answer has changed since
    ticks: tuple[str, ...] | None = None  # the criteria that give that share
    is_incomplete: bool = False  # the rubric has gained a criterion since

    @property
    def comment(self) -> str:
        """What the tutor has written for the student."""
        return "" if self.reason in (*_STOCK, f"read as {self.retyped}") else self.reason

    @property
    def is_only_comment(self) -> bool:
        return self.retyped is None and self.share is None

    def after(self, earlier: "Decision | None") -> "Decision":
        """Setting the marks leaves an earlier retyping of the same answer in force, and a comment leaves both."""
        if earlier and self.is_only_comment and not earlier.is_only_comment:
            return replace(earlier, reason=self.reason) if earlier.outdated == self.outdated else earlier
        keeps = earlier and self.retyped is None and not (earlier.outdated or self.outdated)
        return replace(self, retyped=earlier.retyped) if earlier and keeps else self


def share_by(rubric: Sequence[Criterion], ticks: Collection[str]) -> Fraction:
    earned = sum((each.marks for each in rubric if each.name in ticks), ZERO)
    return max(earned, ZERO) / (sum(max(each.marks, ZERO) for each in rubric) or 1)


@dataclass(frozen=True)
class Evidence:
    """What a review is about. Each kind has the section `evidence.<kind>` in the wording."""

    kind: Literal["earlier", "new-criterion", "unread", "copy", "fault"]
    earlier: Decision | None = None
    copy: Copy | None = None
    fault: str = ""


@dataclass(frozen=True)
class Marked:
    verdict: Verdict
    max_marks: Fraction
    retyped: str | None = None
    evidence: Evidence | None = None  # for staff only: it may name another student

    @property
    def marks(self) -> Fraction:
        return hundredths(self.verdict.share * self.max_marks)

    def at_fault(self, fault: Exception) -> "Marked":
        """Marking rule 6, for a fault that shows only after judging. What is settled stays so."""
        verdict = self.verdict
        settled = verdict.share == 1 or verdict.basis in ("blank", "tutor")
        bare = replace(verdict, reading=None, unreadable=None, mistakes=(), claim=None, off=())
        held = bare if settled else replace(bare, status="review", basis="fault", share=ZERO)
        return replace(self, verdict=held, evidence=Evidence("fault", fault=repr(fault)))


def total(marked: Iterable[Marked]) -> Fraction:
    """Wrong choices cost marks, but a sheet never has less than none."""
    return max(sum((each.marks for each in marked), ZERO), ZERO)


def mark(
    exercises: Sequence[AnyExercise],
    answers: Mapping[str, str],
    doubts: Mapping[str, Doubt],
    decisions: Mapping[str, Decision],
    finder: CopyFinder | None = None,
    is_wary: bool = False,
    confirmed: Collection[str] = (),
) -> list[list[Marked]]:
    """`answers`, `doubts` and `decisions` go by keys such as `1.alpha`.

    `is_wary` says that more was handed in than could be read, so that no answer loses marks unseen. The student has
    seen how the `confirmed` keys are read.
    """
    comments = {key: d for key, d in decisions.items() if d.is_only_comment}  # which settle nothing
    decisions = {key: d for key, d in decisions.items() if key not in comments}
    retyped = {key: d.retyped for key, d in decisions.items() if d.retyped is not None and not d.outdated}
    texts = {key: text for key, text in answers.items() if key not in doubts} | retyped
    standing = {key: decision.share for key, decision in decisions.items() if not decision.outdated}
    standing |= {key: None for key in confirmed if key not in doubts and key not in decisions}
    # Marks that are set say nothing of the value from which a later part may follow, unless they are full.
    unread = {key for key in doubts if key not in retyped and standing.get(key) != 1}
    held = unread | (decisions.keys() - standing.keys())
    verdicts = [_judged(exercise, n, texts, held, standing) for n, exercise in enumerate(exercises, 1)]
    by_key = {f"{n}.{verdict.part.name}": verdict for n, row in enumerate(verdicts, 1) for verdict in row}
    losing = [key for key, each in by_key.items() if each.share < 1 and each.status != "review" and key in texts]
    losing = [key for key in losing if key not in confirmed]
    if is_wary and (beside := {key: Doubt("beside", (texts[key],)) for key in losing if key not in decisions}):
        return mark(exercises, answers, {**beside, **doubts}, decisions | comments, finder, False, confirmed)
    copy = finder.find(suspicions(verdicts)) if finder else None

    def marked(n: int, verdict: Verdict, max_marks: Fraction) -> Marked:
        key = f"{n}.{verdict.part.name}"
        typed = "\n".join(doubts[key].texts) if key in doubts else answers.get(key, "")
        is_stuck = verdict.basis == "depends" and any(standing.get(f"{n}.{x}") is not None for x in verdict.follows)
        evidence = Evidence("unread") if is_stuck else None
        each = Marked(replace(verdict, typed=typed), max_marks, retyped.get(key), evidence)
        if key in decisions:
            return _decided(each, decisions[key])
        each = _undecided(each, n - 1, doubts.get(key), copy)
        has_comment = key in comments and not comments[key].outdated and each.verdict.status != "review"
        return _decided(each, comments[key]) if has_comment else each

    return [
        [marked(n, verdict, exercise.marks[verdict.part.name]) for verdict in row]
        for n, (exercise, row) in enumerate(zip(exercises, verdicts, strict=True), 1)
    ]


def _judged(
    exercise: AnyExercise, n: int, texts: Mapping[str, str], held: set[str], decided: Mapping[str, Fraction | None]
) -> tuple[Verdict, ...]:
    keys = {part.name: f"{n}.{part.name}" for part in exercise.parts}
    return judge(
        exercise,
        {name: texts.get(key, "") for name, key in keys.items()},
        [name for name, key in keys.items() if key in held],
        {name: decided[key] for name, key in keys.items() if key in decided},
    )


def _decided(marked: Marked, decision: Decision) -> Marked:
    verdict, share = marked.verdict, decision.share
    if decision.outdated:
        return _to_review(marked, "changed", Evidence("earlier", earlier=decision))
    if share is None:  # it has been judged as retyped
        return replace(marked, verdict=replace(verdict, remark=decision.comment or verdict.remark))
    if decision.is_incomplete:  # what has been ticked counts meanwhile
        verdict = replace(verdict, status="review", basis="by-hand", share=share, ticks=decision.ticks)
        return replace(marked, verdict=replace(verdict, remark=decision.comment), evidence=Evidence("new-criterion"))
    if share == 1:  # nothing that was said against it holds any longer
        verdict = Verdict(verdict.part, "correct", "tutor", typed=verdict.typed, reading=verdict.reading)
    verdict = replace(verdict, status=status_for(share), basis="tutor", share=share, unreadable=None)
    return replace(marked, verdict=replace(verdict, remark=decision.comment, ticks=decision.ticks))


def _undecided(marked: Marked, position: int, doubt: Doubt | None, copy: Copy | None) -> Marked:
    verdict = marked.verdict
    if doubt:
        is_expected = form_of(verdict.part).is_by_hand and doubt.reason in _ATTACHED
        return _to_review(marked, "by-hand" if is_expected else doubt.reason)
    if copy and (
        verdict.status == "follow-through" or (position in copy.exercises and verdict.status in ("wrong", "partial"))
    ):
        return _to_review(marked, "copy", Evidence("copy", copy=copy))
    return replace(marked, evidence=Evidence("fault", fault=verdict.remark)) if verdict.basis == "fault" else marked


def _to_review(marked: Marked, basis: Basis, evidence: Evidence | None = None) -> Marked:
    verdict = marked.verdict
    held = Verdict(verdict.part, "review", basis, typed=verdict.typed, reading=verdict.reading)
    return replace(marked, verdict=held, evidence=evidence)
