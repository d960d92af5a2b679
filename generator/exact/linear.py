"""Exact linear algebra, done by FLINT."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from flint import fmpq, fmpq_mat

from generator.exact.rational import ZERO
from generator.exact.vectors import Vector

Rows = Sequence[Sequence[Fraction | int]]


def echelon(rows: Rows) -> list[Vector]:
    """The non-zero rows of the reduced echelon form."""
    matrix, rank = fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in rows]).rref()
    return [tuple(Fraction(int(x.p), int(x.q)) for x in row) for row in matrix.tolist()[:rank]]


def solve_linear(rows: Rows, right: Sequence[Fraction | int]) -> Vector | None:
    """A solution, with every free unknown 0, or None if there is none."""
    solution = [ZERO] * len(rows[0])
    for row in echelon([[*row, value] for row, value in zip(rows, right, strict=True)]):
        pivot = next(i for i, entry in enumerate(row) if entry)
        if pivot == len(solution):
            return None
        solution[pivot] = row[-1]
    return tuple(solution)


def solved_by_hand(rows: Rows, right: Sequence[Fraction | int]) -> list[Vector]:
    """Its solution or, if it has none, what one finds from just enough of its equations."""
    if found := solve_linear(rows, right):
        return [found]
    unknowns = len(rows[0])
    enough = (
        each for each in combinations(range(len(rows)), unknowns) if len(echelon([rows[i] for i in each])) == unknowns
    )
    solutions = (solve_linear([rows[i] for i in each], [right[i] for i in each]) for each in enough)
    return list(dict.fromkeys(filter(None, solutions)))
