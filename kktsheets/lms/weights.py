"""What each gap of a question weighs. Moodle marks gaps one by one, so one that can be guessed must weigh little."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from statistics import fmean
from typing import TypeAlias

from generator.marks import Split

Key: TypeAlias = frozenset[Hashable]  # of a gap: its number, or the boxes to tick
Keys: TypeAlias = Mapping[str, Sequence[Key]]  # of a question, by its parts

SAMPLE = 50  # variants that show what can be guessed
_PER_MARK = 1000  # weights are whole numbers
_LEAST, _MOST = 250, 99_999  # of a question: enough to tell its gaps apart, and all that Moodle can store
_FAIR_LUCK = 1 / 8  # up to this, a gap has its full weight
_WITHIN_A_PART, _BETWEEN_PARTS = 3, 2  # the powers of luck by which weight falls beyond it
_ZERO, _LUCK_OF_ZERO = frozenset({Fraction(0)}), 0.5


def weights(keys: Keys, marks: Split, sample: Sequence[Keys]) -> dict[str, list[int]]:
    """They add up to the same in every variant, since students see the sum. `sample` holds `keys` among others."""
    ideal = []
    for name, row in keys.items():
        lucks = [_luck(key, _keys_at(sample, name, i)) for i, key in enumerate(row)]
        shares = [_damping(luck) ** _WITHIN_A_PART for luck in lucks]
        # A part keeps its marks, unless even its weighty gaps can be guessed.
        worth = float(marks[name] or Fraction(1, 100)) * _damping(fmean(lucks, shares)) ** _BETWEEN_PARTS
        ideal += [worth * share / sum(shares) for share in shares]
    total = min(max(round(sum(marks.values()) * _PER_MARK), _LEAST), _MOST)
    whole = iter(_apportioned(total, ideal))
    return {name: [next(whole) for _ in row] for name, row in keys.items()}


def _keys_at(sample: Sequence[Keys], name: str, i: int) -> list[Key]:
    return [keys[name][i] for keys in sample if i < len(keys.get(name, ()))]


def _luck(key: Key, others: Sequence[Key]) -> float:
    """The share that this answer, or one tick of it, earns in the same gap of all variants."""
    if key == _ZERO:  # what is typed for want of anything better
        return max(_LUCK_OF_ZERO, others.count(key) / len(others))
    others = [other for other in others if other != _ZERO]  # where 0 is right, little is to be earned
    guesses = (key, *(frozenset({member}) for member in key))
    return max(fmean(len(guess) / len(other) if guess <= other else 0 for other in others) for guess in guesses)


def _damping(luck: float) -> float:
    return min(1, _FAIR_LUCK / luck)


def _apportioned(total: int, ideal: Sequence[float]) -> list[int]:
    """At least 1 each."""
    scale = (total - len(ideal)) / sum(ideal)
    return [1 + round(end * scale) - round(start * scale) for start, end in pairwise(accumulate(ideal, initial=0.0))]
