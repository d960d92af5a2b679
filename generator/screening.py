"""Data is fit for a sheet only if it tells right from wrong, and one mistake from another."""

import hashlib
from itertools import combinations

from generator.exercise import Pool
from generator.part import AnyPart
from generator.values import Value, entries


def pool_of(shown: object) -> Pool:
    """By all that the sheet shows of an instance."""
    return "open" if hashlib.sha256(repr(shown).encode()).digest()[0] < 64 else "issued"


def is_telling(instance: object, part: AnyPart, fussy: bool) -> bool:
    """Whether no mistake passes as right and, if fussy, no two mistakes give one answer."""
    # The members of a whole range of mistaken vectors are wrong by its definition.
    listed = [mistake for mistake in part.mistakes if not mistake.fits]
    values = [(mistake.name, value) for mistake in listed for value in mistake.yields(instance)]
    if not values:
        return True
    key, wrong = _roughly(part.key(instance)), [(name, _roughly(value)) for name, value in values]
    if any(_alike(key, value) for _, value in wrong) or any(_is_zero_vector(value) for _, value in values):
        return False
    return not fussy or not any(m != n and _alike(a, b) for (m, a), (n, b) in combinations(wrong, 2))


def _is_zero_vector(value: Value) -> bool:
    """It would be taken for a guess, not for the mistake."""
    return isinstance(value, tuple) and not any(value)


def _roughly(value: Value) -> list[float] | Value:
    return list(map(float, entries(value))) or value


def _alike(a: list[float] | Value, b: list[float] | Value) -> bool:
    """Whether a student's rounding could turn one into the other. Floats suffice to be wary."""
    if not (isinstance(a, list) and isinstance(b, list)):
        return a == b
    return all(abs(x - y) <= max(0.03 * abs(x), min(0.012, 0.12 * abs(x))) for x, y in zip(a, b, strict=True))
