"""What an answer can be, and a student's own answers to the earlier parts."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar, cast

from generator.exact.polynomial import Poly
from generator.exact.surd import Real, Surd
from generator.exact.vectors import Matrix, Reals, as_fractions

Points: TypeAlias = frozenset[int]  # by their numbers, from 1
Names: TypeAlias = frozenset[str]
Equations: TypeAlias = tuple[Poly, ...]  # each equals 0
Square: TypeAlias = tuple[Reals, ...]
Numeric: TypeAlias = Real | Reals | Square
Value: TypeAlias = Numeric | Points | Names | bool | str | Poly | Equations
Extended: TypeAlias = Real | str  # a number, or one of these:
INFINITY, MINUS_INFINITY = "∞", "-∞"
Json: TypeAlias = dict[str, Any]
T = TypeVar("T", Points, Poly, Equations)


def entries(value: Value) -> list[Real]:
    """The numbers of a scalar, vector or matrix, row by row. Any other value has none."""
    if isinstance(value, tuple):
        is_flat = value and type(value[0]) is Fraction
        return list(cast("Reals", value)) if is_flat else [entry for item in value for entry in entries(item)]
    return [value] if isinstance(value, Fraction | Surd) else []


class Own:
    """Answers by the names of their parts. Each is asked for with the value that stands in if it is missing."""

    def __init__(self, values: Mapping[str, Value]) -> None:
        self._values = values

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def having(self, name: str, value: Value) -> "Own":
        return Own({**self._values, name: value})

    def number(self, name: str, otherwise: Real) -> Real:
        return cast("Real", self._values.get(name, otherwise))

    def vector(self, name: str, otherwise: Reals) -> Reals:
        return cast("Reals", self._values.get(name, otherwise))

    def matrix(self, name: str, otherwise: Matrix) -> Matrix:
        return tuple(map(as_fractions, cast("Square", self._values.get(name, otherwise))))

    def get(self, name: str, otherwise: T) -> T:
        return cast("T", self._values.get(name, otherwise))
