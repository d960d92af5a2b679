"""Rationals as they stand in issued.json: as strings such as "5/18"."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from generator.exact.vectors import Matrix, Vector

fraction_from = lru_cache(maxsize=4096)(Fraction)


def as_texts(vector: Iterable[Fraction]) -> list[str]:
    return list(map(str, vector))


def vector_from(texts: Iterable[str]) -> Vector:
    return tuple(map(fraction_from, texts))


def matrix_from(rows: Iterable[Iterable[str]]) -> Matrix:
    return tuple(map(vector_from, rows))
