"""Exercises that are equally hard, by the size of their numbers too."""

import re
from collections.abc import Sequence
from math import log2
from statistics import median, pstdev

from generator.exercise import AnyExercise
from generator.options import Notation, Request
from generator.registry import KINDS
from generator.values import entries
from generator.variants import make_exercise, to_json

_DRAWS = 30


def _bits(thing: object) -> float:
    """What it takes to write down its whole numbers, numerators and denominators."""
    if isinstance(thing, frozenset):  # of points or conditions, where it is their number that counts
        return 4.0 * len(thing)
    return sum(log2(1 + int(digits)) for digits in re.findall(r"\d+", repr(thing)))


def sizes(exercise: AnyExercise) -> list[float]:
    """Of all answers together, of the data, and of each answer. Logarithms, so that ratios count."""
    answers = [_bits(exercise.key(part)) for part in exercise.parts]
    return [log2(1 + each) for each in (sum(answers), _bits(to_json(exercise)), *answers)]


def _drawn(request: Request, notation: Notation, seed: bytes) -> dict[bytes, AnyExercise]:
    seeds = (seed + bytes([n]) for n in range(_DRAWS))
    return {each: make_exercise(request, notation, each) for each in seeds}


def shared_answers(one: AnyExercise, other: AnyExercise) -> int:
    """Of those that are numbers. Were a verdict or a set to differ, a neighbour's would tell what it is not."""
    pairs = zip(map(one.key, one.parts), map(other.key, other.parts), strict=True)
    return sum(mine == theirs and bool(entries(mine)) for mine, theirs in pairs)


_yardsticks: dict[str, Sequence[tuple[float, float]]] = {}


def _yardstick(request: Request, notation: Notation) -> Sequence[tuple[float, float]]:
    """The usual sizes with their spreads. They depend on no version, so that one can be drawn again by itself."""
    if (name := repr((request, notation))) not in _yardsticks:
        columns = zip(*map(sizes, _drawn(request, notation, b"yardstick").values()), strict=True)
        _yardsticks[name] = [(median(column), pstdev(column) + 0.05) for column in columns]
    return _yardsticks[name]


def typical_seed(request: Request, notation: Notation, seed: bytes, unlike: Sequence[AnyExercise] = ()) -> bytes:
    """Of several that come from this one, that whose exercise has answers of its own, nearest to the usual sizes."""
    if request.has_own_data or not KINDS[request.kind].is_sampled:
        return seed
    drawn, usual = _drawn(request, notation, seed), _yardstick(request, notation)

    def distance(each: bytes) -> float:
        off = [
            ((size - middle) / spread) ** 2 for size, (middle, spread) in zip(sizes(drawn[each]), usual, strict=True)
        ]
        return 3 * off[0] + off[1] + sum(off[2:])

    return min(drawn, key=lambda each: (sum(shared_answers(drawn[each], other) for other in unlike), distance(each)))
