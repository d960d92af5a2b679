"""The frozen result of judging one part."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from generator.conditions import Claim, Violation
from generator.exact.rational import ONE, ZERO
from generator.part import AnyPart
from generator.values import Value
from graders.reading import Reading, UnreadableAnswer

Status = Literal["correct", "follow-through", "partial", "wrong", "blank", "review"]
# Why a part got its marks. Each has the section `marks.<basis>` in the wording.
Basis = Literal[
    # decided by the grader or a tutor
    "exact", "rounded", "follows", "coarse", "carried", "mistake", "one-slip", "no-attempt", "wrong", "any-reading",
    "counted", "blank", "tutor",
    # ordinary work for a tutor
    "by-hand",
    # to review, because of the answer
    "unreadable", "prose", "continued", "elsewhere", "working", "depends", "fault", "copy", "changed",
    # to review, because of the file
    "twice", "two-files", "addendum", "stray", "date", "no-column", "file", "beside", "untouched", "reissued",
    "which-issue", "new-key",
    # to review, because the hand-in as a whole is held back
    "identity", "other-sheet", "earlier-issue", "released", "draft", "late",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Verdict:
    part: AnyPart
    status: Status
    basis: Basis
    share: Fraction = ZERO  # of the part's marks
    typed: str = ""
    reading: Reading | None = None
    unreadable: UnreadableAnswer | None = None
    mistakes: tuple[str, ...] = ()  # every known mistake that yields this answer
    exact: Value | None = None  # the reading with the exact values that its decimals are known to stand for
    claim: Claim | None = None
    footing: Fraction = ONE  # the share that a later part earns by following from this one
    off: tuple[object, ...] = ()  # the entries, points, conditions or terms that differ from the key
    follows: tuple[str, ...] = ()  # the student's own answers from which this one follows
    remark: str = ""  # a tutor's reason, or what is known of a grader's fault
    ticks: tuple[str, ...] | None = None  # the criteria of the rubric that a tutor found to be met

    @property
    def violations(self) -> tuple[Violation, ...]:
        return self.claim.violations if self.claim else ()

    @property
    def exact_value(self) -> Value:
        """For numbers, rule 2's stand-in for the reading. Anything else is taken as it was read."""
        assert self.reading
        return self.exact if self.exact is not None and self.reading.numbers else self.reading.value

    @property
    def mistake(self) -> str | None:
        """The mistake's name, if only one fits."""
        return self.mistakes[0] if len(self.mistakes) == 1 else None

    @property
    def misjudged(self) -> list[str]:
        """The conditions that were missed or wrongly claimed."""
        return [piece for piece in self.off if isinstance(piece, str)]

    @property
    def only_rounded(self) -> bool:
        """It differs from the optimum, but by rounding alone."""
        return self.basis in ("rounded", "coarse") and not self.follows


Verdicts = Mapping[str, Verdict]  # by the parts' names


def status_for(share: Fraction) -> Status:
    return "correct" if share == 1 else "partial" if share > 0 else "wrong"
