"""Data is fit for a sheet only if it tells right from wrong, and one mistake from another."""

from itertools import combinations

from generator.exercise import NUMERIC, Exercise, Part, Value, entries


def is_telling(exercise: Exercise, part: Part, fussy: bool) -> bool:
    """Whether no mistake passes as right and, if fussy, no two mistakes give one answer."""
    # A family's members are wrong by its definition.
    listed = [mistake for mistake in part.mistakes if not mistake.fits]
    wrong = [(m.name, _roughly(part, value)) for m in listed for value in m.yields(exercise)]
    if not wrong:
        return True
    key = _roughly(part, part.key(exercise))
    # A zero vector would be taken for a guess, not for the mistake.
    if any(_alike(key, value) or (part.form == "vector" and not any(value)) for _, value in wrong):
        return False
    return not fussy or not any(m != n and _alike(a, b) for (m, a), (n, b) in combinations(wrong, 2))


def _roughly(part: Part, value: Value) -> Value:
    return list(map(float, entries(value))) if part.form in NUMERIC else value


def _alike(a: Value, b: Value) -> bool:
    """Whether a student's rounding could turn one into the other. Floats suffice to be wary."""
    if not isinstance(a, list):
        return bool(a == b)
    return all(abs(x - y) <= max(0.03 * abs(x), min(0.012, 0.12 * abs(x))) for x, y in zip(a, b, strict=True))
