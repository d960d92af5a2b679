"""For kinds whose instance is no solved SVM, but which keep the course's conventions for one."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from generator.errors import InputError
from generator.exact.rational import ZERO
from generator.exact.vectors import Matrix
from generator.exercise import Family, Kind, Pool
from generator.families.svm.kind import MAX_OWN_DIMENSION, MAX_SAMPLED, SvmKind
from generator.options import Difficulty, Notation
from generator.screening import is_telling, pool_of

Instance = TypeVar("Instance")
T = TypeVar("T")
_FUSSY_ATTEMPTS = 40  # then two mistakes may give one answer


class Relative(Family[Instance]):
    def symbols(self, notation: Notation) -> Mapping[str, str]:
        return SvmKind.family.symbols(notation)

    def setting(self, notation: Notation) -> Mapping[str, object]:
        return SvmKind.family.setting(notation)


def first_fit(
    kind: Kind[Instance], difficulty: Difficulty, attempts: Iterable[Instance | None], pool: Pool, advice: str
) -> Instance:
    """The first attempt that is in the pool and tells right from wrong."""
    in_pool = (ex for ex in attempts if ex and pool_of(_in_order(kind.family.dataset(kind.stored(ex)))) == pool)
    for screened, ex in enumerate(in_pool):
        if all(is_telling(ex, part, screened < _FUSSY_ATTEMPTS) for part in kind.parts(difficulty)):
            return ex
    raise InputError(f"too few datasets meet these options: {advice}")


def _in_order(dataset: Any) -> object:
    """A set has no fixed order to be hashed in."""
    return sorted(dataset) if isinstance(dataset, frozenset) else dataset


def check_by_hand(points: Matrix, size: int | None, dimensions: int = MAX_OWN_DIMENSION) -> None:
    if len(points) > MAX_SAMPLED or len(points[0]) > dimensions:
        raise ValueError(
            f"data: too much to work by hand; the limit is {MAX_SAMPLED} points with {dimensions} coordinates"
        )
    if size not in (None, len(points)):
        raise ValueError("`size` contradicts `data`; leave it out")


def is_plain(number: Fraction) -> bool:
    """So simple that a student who makes a number up may well hit on one like it."""
    return number == ZERO or number.denominator == 1 or abs(number.numerator) <= (5 if number.denominator == 2 else 2)


def other_than(right: T, *values: T) -> list[T]:
    """For a mistake that shows only on some data."""
    return [value for value in values if value != right]
