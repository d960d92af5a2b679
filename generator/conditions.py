"""What all families' conditions have in common: where one fails, there is a witness."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic

from generator.exact.interval import nominal
from generator.exact.surd import Real
from generator.exact.vectors import N


@dataclass(frozen=True)
class Witness(Generic[N]):
    """Where a condition fails (a point, a constraint or a component; 0 for none) and its two sides there."""

    at: int
    left: N
    right: N


@dataclass(frozen=True)
class Violation:
    condition: str
    witnesses: tuple[Witness[Real], ...]
    points: list[int] = field(hash=False)  # or constraints; none where the witnesses are a vector's components

    @staticmethod
    def of(condition: str, witnesses: Iterable[Witness[N]], at_points: bool) -> "Violation":
        exact = tuple(Witness[Real](each.at, nominal(each.left), nominal(each.right)) for each in witnesses)
        return Violation(condition, exact, sorted({each.at for each in exact}) if at_points else [])

    def __str__(self) -> str:
        return self.condition + (f" at {', '.join(map(str, self.points))}" if self.points else "")


@dataclass(frozen=True)
class Claim:
    """Numbers that are held against the conditions."""

    candidate: object  # the family's own record of them, which only it and its templates look into
    violations: tuple[Violation, ...]
    # For each condition, the quantities in it that are neither the student's nor on the sheet.
    stand_ins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    at_fault: frozenset[int] = frozenset()  # the multipliers that are the student's own, and have lost marks
    borrowed: tuple[str, ...] = ()  # the student's other parts, which are in it though they are not optimal
    decimals: bool = False  # the student wrote decimals
    unrounded: bool = False  # some of which stand here at their exact values

    def stand_ins_for(self, conditions: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(name for each in conditions for name in self.stand_ins.get(each, ())))
