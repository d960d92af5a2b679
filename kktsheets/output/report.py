"""report.html: the class as a whole, its groups, and what is still open."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from kktsheets.output import tally
from kktsheets.output.tally import Asked, Outcome, Topic
from kktsheets.store.results import Result
from kktsheets.store.view import View

_BINS = 10


@dataclass(frozen=True)
class Scale:
    """The parts whose marks are summed up."""

    parts: Sequence[Asked]
    is_whole: bool

    @staticmethod
    def of(asked: Sequence[Asked], results: Collection[Result]) -> "Scale":
        """While most proofs wait, the final totals are mainly of those who skipped them. So proofs are left out."""
        automatic = [part for part in asked if not part.is_by_hand]
        is_early = 2 * sum(bool(result.to_mark) for result in results) > len(results)
        return Scale(automatic, False) if automatic and is_early else Scale(asked, True)

    @property
    def bonus(self) -> float:
        return sum(part.max_marks for part in self.parts if part.is_bonus)

    @property
    def regular(self) -> float:
        return sum(part.max_marks for part in self.parts if not part.is_bonus)

    @property
    def full(self) -> float:
        """What 100 % stands for."""
        return self.regular or self.bonus

    def marks(self, results: Collection[Result]) -> list[float]:
        """Those that are final."""
        if self.is_whole:
            return [result.marks for result in results if not result.provisional]
        return [
            max(0, sum(result.parts[part.key].marks for part in self.parts if part.key in result.parts))
            for result in results
            if not result.is_in_doubt
        ]

    def bins(self, marks: Sequence[float]) -> list[int]:
        """By tenths, the last with full marks. Where a bonus can lead beyond them, there is one more."""

        def place(value: float) -> int:
            share = round(value / self.full, 9) if self.full else 0
            return _BINS if share > 1 else min(_BINS - 1, int(round(_BINS * share, 6)))

        counts = Counter(map(place, marks))
        return [counts[i] for i in range(_BINS + bool((self.regular and self.bonus) or counts[_BINS]))]


@dataclass(frozen=True)
class Summary:
    """Of the class, or of a group. Each hand-in is final, in doubt, or else only waits to be marked by hand."""

    hand_ins: int
    in_doubt: int
    to_mark: int
    missing: int
    marks: Sequence[float]
    conditions: Sequence[Topic]
    mistakes: Sequence[Topic]

    @staticmethod
    def of(asked: Sequence[Asked], scale: Scale, results: Collection[Result], missing: int) -> "Summary":
        return Summary(
            hand_ins=len(results),
            in_doubt=sum(result.is_in_doubt for result in results),
            to_mark=sum(bool(result.to_mark) and not result.is_in_doubt for result in results),
            missing=missing,
            marks=scale.marks(results),
            conditions=tally.conditions(asked, results),
            mistakes=tally.mistakes(asked, results),
        )

    @property
    def mean(self) -> float | None:
        return fmean(self.marks) if self.marks else None

    @property
    def median(self) -> float | None:
        return median(self.marks) if self.marks else None


def _groups(view: View, assignments: Collection[str]) -> dict[str, set[str]]:
    """Each group's assignments. One that is in several groups is in each; those in none come last, under ""."""
    found, spelled = defaultdict(set), dict[str, str]()
    for assignment in assignments:
        for name in [name for member in view.sheet.members(assignment) for name in member.groups] or [""]:
            found[spelled.setdefault(name.casefold(), name)].add(assignment)
    return {name: found[name] for name in sorted(found, key=_as_counted)} if any(found) else {}


def _as_counted(name: str) -> tuple[bool, str]:
    """Sorts 2 before 10."""
    return not name, re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())


def report(view: View, by_student: Mapping[str, Result]) -> str:
    sheet, results = view.sheet, view.by_assignment(by_student)
    asked, missing = tally.asked_in(sheet.any_variant), view.by_assignment(dict.fromkeys(view.missing))
    scale, outcomes = Scale.of(asked, results.values()), [Outcome.of(part, results.values()) for part in asked]

    def summary(among: Collection[str]) -> Summary:
        theirs = [result for assignment, result in results.items() if assignment in among]
        return Summary.of(asked, scale, theirs, sum(each in among for each in missing))

    everyone = results | missing
    whole = summary(everyone)
    return sheet.style.writer("html").page(
        "report.html.j2",
        whole=whole,
        students=len(by_student),
        has_teams=any(map(sheet.issued.is_team, everyone)),
        simulated=any(result.simulated for result in results.values()),
        scale=scale,
        bins=scale.bins(whole.marks),
        outcomes=outcomes,
        weakest=tally.weakest(outcomes),
        places={part.key: part.place for part in asked},
        groups={name: summary(members) for name, members in _groups(view, everyone).items()},
        doubts=[(sheet.holder(each), result) for each, result in results.items() if result.is_in_doubt],
        missing=[sheet.holder(each) for each in missing],
        not_graded=view.not_graded,
    )
