"""Lemke's method, exactly: find z ≥ 0 with w = Mz + q ≥ 0 and ⟨z, w⟩ = 0.

M is positive semidefinite, and need not be symmetric. The method then ends on a ray only if there is no solution.
An artificial unknown is added to all rows, and pivots follow complementary pairs until it is 0 again.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat

from generator.exact.linear import Rows
from generator.exact.rational import ZERO
from generator.exact.vectors import Vector


def complementary(matrix: Rows, q: Sequence[Fraction], on_step: Callable[[], None] = lambda: None) -> Vector | None:
    size = len(q)
    if min(q, default=ZERO) >= 0:
        return (ZERO,) * size
    # The unknowns are numbered: w from 0, z from `size`, and last the artificial one.
    basis, entering = list(range(size)), 2 * size
    # The values of the basis, and beside them its inverse.
    table = fmpq_mat([[_flint(value), *(int(i == j) for j in range(size))] for i, value in enumerate(q)])
    while True:
        column = (table * fmpq_mat(size + 1, 1, [0, *_column(matrix, entering)])).entries()
        if entering == 2 * size:
            row = first = _least(table, dict.fromkeys(range(size), fmpq(1)))
        elif falling := {i: entry for i, entry in enumerate(column) if entry > 0}:
            row = _least(table, falling)
        else:
            return None
        pivot_row = fmpq_mat([[table[row, j] / column[row] for j in range(size + 1)]])
        column[row] -= 1
        table -= fmpq_mat(size, 1, column) * pivot_row
        basis[row], entering = entering, (basis[row] + size) % (2 * size)
        if basis[first] != 2 * size or table[first, 0] == 0:
            values = {each: Fraction(int(table[i, 0].p), int(table[i, 0].q)) for i, each in enumerate(basis)}
            return tuple(values.get(size + j, ZERO) for j in range(size))
        on_step()


def _flint(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def _column(matrix: Rows, unknown: int) -> list[fmpq]:
    """In w − Mz − artificial = q."""
    size = len(matrix)
    if unknown < size:
        return [fmpq(int(i == unknown)) for i in range(size)]
    return [-_flint(row[unknown - size] if unknown < 2 * size else 1) for row in matrix]


def _least(table: fmpq_mat, divisors: dict[int, fmpq]) -> int:
    """The row with the lexicographically least ratio. No two are equal, which rules out a cycle."""
    rows, j = list(divisors), 0
    while len(rows) > 1:
        ratios = {i: table[i, j] / divisors[i] for i in rows}
        least = min(ratios.values())
        rows, j = [i for i in rows if ratios[i] == least], j + 1
    return rows[0]
