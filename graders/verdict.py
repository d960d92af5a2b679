"""The frozen result of judging one part."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from generator.exact.vectors import ZERO
from generator.exercise import Part, Value
from generator.svm.conditions import Candidate, Violation
from graders.reading import Reading, UnreadableAnswer

Status = Literal["correct", "follow-through", "partial", "wrong", "blank", "review"]
# Why a part got its marks. Each has the section `marks.<basis>` in the wording.
Basis = Literal[
    # decided by the grader or a tutor
    "exact", "rounded", "follows", "coarse", "mistake", "one-slip", "wrong", "any-reading", "blank", "tutor",
    # to review, because of the answer
    "unreadable", "depends", "fault", "copy", "changed",
    # to review, because of the file
    "twice", "two-files", "addendum", "stray", "date", "no-column", "file", "identity", "reissued",
]  # fmt: skip


@dataclass(frozen=True)
class Verdict:
    part: Part
    status: Status
    basis: Basis
    share: Fraction = ZERO  # of the part's marks
    typed: str = ""
    reading: Reading | None = None
    unreadable: UnreadableAnswer | None = None
    mistakes: tuple[str, ...] = ()  # every known mistake that yields this answer
    violations: tuple[Violation, ...] = ()
    claim: Candidate | None = None  # the student's numbers, on which the violations were found
    decimals: bool = False  # the claim holds rounded numbers
    off: tuple[Value, ...] = ()  # the entries, points, conditions or terms that differ from the key
    follows: tuple[str, ...] = ()  # the student's own answers from which this one follows
    remark: str = ""  # a tutor's reason, or what is known of a grader's fault

    @property
    def mistake(self) -> str | None:
        """The mistake's name, if only one fits."""
        return self.mistakes[0] if len(self.mistakes) == 1 else None

    @property
    def only_rounded(self) -> bool:
        """It differs from the optimum, but by rounding alone."""
        return self.basis in ("rounded", "coarse") and not self.follows


def status_for(share: Fraction) -> Status:
    return "correct" if share == 1 else "partial" if share else "wrong"
