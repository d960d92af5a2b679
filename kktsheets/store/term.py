"""A student's term: their marks on each sheet, and whether those admit them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from generator.errors import InputError
from generator.exact.rational import ZERO, rational
from kktsheets.course.directory import canonical
from kktsheets.course.student import Student

Status = Literal["final", "provisional", "stale", "simulated"]
Admission = Literal["yes", "no", "open", "simulated"]


@dataclass(frozen=True)
class Cell:
    """One student's marks on one sheet, and the range in which they may yet come to lie."""

    marks: Fraction | None = None
    least: Fraction = ZERO
    most: Fraction = ZERO
    status: Status = "final"
    left_out: Literal["excused", "not issued"] | None = None
    remark: str = ""


@dataclass(frozen=True)
class Column:
    name: str
    total: Fraction  # without bonus
    cells: Mapping[str, Cell]  # by canonical id
    others: Cell  # of anyone else
    people: Sequence[Student] = ()  # who have marks
    is_simulated: bool = False
    not_taking_part: set[str] = field(default_factory=set)

    def of(self, student: Student) -> Cell:
        return self.cells.get(canonical(student.id), self.others)


@dataclass(frozen=True)
class Row:
    student: Student
    columns: Sequence[Column]
    share: Fraction | None  # of the possible marks, which admits

    @property
    def counted(self) -> list[tuple[Column, Cell]]:
        return [(column, cell) for column in self.columns if not (cell := column.of(self.student)).left_out]

    @property
    def total(self) -> Fraction:
        return sum((cell.marks or ZERO for _, cell in self.counted), ZERO)

    @property
    def possible(self) -> Fraction:
        return sum((column.total for column, _ in self.counted), ZERO)

    @property
    def needed(self) -> Fraction:
        return self.possible * (self.share or 0)

    @property
    def status(self) -> Status:
        found = {"simulated" if column.is_simulated else cell.status for column, cell in self.counted}
        order: Sequence[Status] = ("simulated", "stale", "provisional")
        return next((each for each in order if each in found), "final")

    @property
    def admitted(self) -> Admission:
        """With no sheet that counts, it is for the instructor to say."""
        if self.status == "simulated":
            return "simulated"
        least, most = sum(cell.least for _, cell in self.counted), sum(cell.most for _, cell in self.counted)
        if not self.possible or least < self.needed <= most:
            return "open"
        return "yes" if least >= self.needed else "no"


def share_needed(threshold: str, possible: Fraction) -> Fraction:
    """A number of marks is that for a student who had all sheets."""
    value = rational(threshold.strip().removesuffix("%"))
    if threshold.strip().endswith("%") and 0 <= value <= 100:
        return value / 100
    if 0 <= value < 1:
        return value
    if "%" in threshold or not 1 <= value <= possible:
        raise InputError(f"--threshold takes a share such as 50%, or a number of marks up to {float(possible):g}")
    return value / possible
