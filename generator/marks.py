"""An exercise's marks, split among its parts."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from math import floor
from typing import TypeAlias

from generator.exact.rational import HALF, QUARTER

Split: TypeAlias = Mapping[str, Fraction]  # by the parts' names
_HUNDREDTH = Fraction(1, 100)
_LEEWAY = 2  # units by which a part may miss its proportion


def hundredths(marks: Fraction) -> Fraction:
    return Fraction(floor(marks * 100 + HALF), 100)


def worth_split(worth: Fraction | Split | None, weights: Split) -> Split:
    if isinstance(worth, Fraction):
        return split(worth, weights)
    return {name: (worth or {}).get(name, weight) for name, weight in weights.items()}


def split(total: Fraction, weights: Split) -> Split:
    """They add up exactly. Where it can be done, equal parts are equal, and all are in quarters."""
    ideal = {name: total * weight / (sum(weights.values()) or 1) for name, weight in weights.items()}
    if all(share % QUARTER == 0 for share in ideal.values()):
        return ideal
    for unit in (QUARTER, Fraction(1, 20), _HUNDREDTH):
        if found := _with_equal_parts(ideal, unit):
            return found
    return _by_remainders(ideal, QUARTER if total % QUARTER == 0 and min(ideal.values()) >= QUARTER else _HUNDREDTH)


def _with_equal_parts(ideal: Split, unit: Fraction) -> Split | None:
    counts = Counter(sorted(ideal.values()))
    nearby = (range(max(1, round(share / unit) - _LEEWAY), round(share / unit) + _LEEWAY + 1) for share in counts)
    fitting = [
        dict(zip(counts, (n * unit for n in units), strict=True))
        for units in product(*nearby)
        if sum(map(int.__mul__, units, counts.values())) * unit == sum(ideal.values()) and list(units) == sorted(units)
    ]
    best = min(fitting, key=lambda marks: sum((marks[share] - share) ** 2 for share in ideal.values()), default=None)
    return None if best is None else {name: best[share] for name, share in ideal.items()}


def _by_remainders(ideal: Split, unit: Fraction) -> Split:
    spare = int(sum(share % unit for share in ideal.values()) / unit)
    favoured = sorted(ideal, key=lambda name: -(ideal[name] % unit))[:spare]
    return {name: share - share % unit + (unit if name in favoured else 0) for name, share in ideal.items()}
