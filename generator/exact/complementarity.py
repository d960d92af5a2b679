"""Lemke's method, exactly: find z ≥ 0 with w = Mz + q ≥ 0 and ⟨z, w⟩ = 0.

M is positive semidefinite, and need not be symmetric. The method then ends on a ray only if there is no solution.
An artificial unknown is added to all rows, and pivots follow complementary pairs until it is 0 again.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

from flint import fmpq, fmpz, fmpz_mat

from generator.exact.rational import ZERO
from generator.exact.vectors import Vector, whole


def complementary(
    matrix: Sequence[Sequence[Fraction]], q: Sequence[Fraction], on_step: Callable[[], None] = lambda: None
) -> Vector | None:
    size = len(q)
    if min(q, default=ZERO) >= 0:
        return (ZERO,) * size
    # Scaling a row changes only its w, so all can be whole numbers.
    *columns, right = zip(*(map(int, whole([*row, value])) for row, value in zip(matrix, q, strict=True)), strict=True)
    # The unknowns of w − Mz − artificial = q are numbered: w from 0, z from `size`, and last the artificial one.
    identity = [[int(i == j) for j in range(size)] for i in range(size)]
    of_unknown = [*identity, *([-entry for entry in column] for column in columns), [-1] * size]
    basis, entering = list(range(size)), 2 * size
    # The values of the basis and beside them its inverse, both times its determinant, which keeps them whole.
    table, determinant = fmpz_mat([[value, *row] for value, row in zip(right, identity, strict=True)]), fmpz(1)
    while True:
        column = (table * fmpz_mat(size + 1, 1, [0, *of_unknown[entering]])).entries()
        if entering == 2 * size:
            row = first = _least(table, dict.fromkeys(range(size), fmpz(1)))
        elif falling := {i: entry for i, entry in enumerate(column) if entry > 0}:
            row = _least(table, falling)
        else:
            return None
        pivot, pivot_row = column[row], fmpz_mat([[table[row, j] for j in range(size + 1)]])
        column[row] -= determinant
        table = (table * pivot - fmpz_mat(size, 1, column) * pivot_row) / (determinant if pivot > 0 else -determinant)
        determinant, basis[row], entering = abs(pivot), entering, (basis[row] + size) % (2 * size)
        if basis[first] != 2 * size or table[first, 0] == 0:
            values = {each: Fraction(int(table[i, 0]), int(determinant)) for i, each in enumerate(basis)}
            return tuple(values.get(size + j, ZERO) for j in range(size))
        on_step()


def _least(table: fmpz_mat, divisors: dict[int, fmpz]) -> int:
    """The row with the lexicographically least ratio. No two are equal, which rules out a cycle."""
    rows, j = list(divisors), 0
    while len(rows) > 1:
        ratios = {i: fmpq(table[i, j], divisors[i]) for i in rows}
        least = min(ratios.values())
        rows, j = [i for i in rows if ratios[i] == least], j + 1
    return rows[0]
