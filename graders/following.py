"""Marking rules 3 and 4: what follows from a student's own answers, and from numbers that they rounded on the way."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations
from math import trunc
from typing import Any

from generator.exact.rational import HALF, ONE
from generator.exact.surd import Real, Surd, approximation, as_float
from generator.exercise import AnyExercise
from generator.part import AnyPart, Mistake
from generator.values import Own, Value, entries
from graders.compare import Comparison
from graders.reading import Reading, rounding
from graders.verdict import Verdict


@dataclass(frozen=True)
class Premises:
    """Some of the student's earlier answers. The right values stand in for the others."""

    exercise: AnyExercise
    part: AnyPart
    verdicts: Mapping[str, Verdict]

    @cached_property
    def readings(self) -> dict[str, Reading]:
        return {name: verdict.reading for name, verdict in self.verdicts.items() if verdict.reading}

    @cached_property
    def causes(self) -> tuple[str, ...]:
        """The answers that differ from the key."""
        own = self.readings.items()
        return tuple(name for name, reading in own if reading.value != self.exercise.key(self.verdicts[name].part))

    @property
    def footing(self) -> Fraction:
        return min((self.verdicts[name].footing for name in self.causes), default=ONE)

    @property
    def _as_typed(self) -> Mapping[str, Value]:
        return {name: reading.value for name, reading in self.readings.items()}

    @property
    def _as_meant(self) -> Mapping[str, Value]:
        return {name: self.verdicts[name].exact_value for name in self.readings}

    @cached_property
    def followed(self) -> list[Value]:
        return self._followed_by(self.part)

    def followed_with(self, mistake: Mistake[Any, Value]) -> list[Value]:
        if mistake.turns:
            return [mistake.turns(self.exercise.instance, result) for result in self.followed]
        return self._followed_by(replace(self.part, follow=mistake.follows)) if mistake.follows else []

    def _followed_by(self, part: AnyPart) -> list[Value]:
        """What follows from them as they were typed, or as they were before rounding."""
        versions = [self._as_typed]
        if any(reading.rounded for reading in self.readings.values()):
            own = self.readings.items()
            versions += [self._as_meant, {n: r.with_entries(tuple(map(rounding.unrounded, r.numbers))) for n, r in own}]
        return following(self.exercise, part, versions) if self.causes else []

    @cached_property
    def carried(self) -> list[Value]:
        """What follows where they, or the numbers on the sheet, are rounded first."""
        inputs = (self.part.inputs(self.exercise.instance, Own(self._as_meant), each) for each in _ROUNDINGS)
        versions = ({**self._as_typed, **version} for each in inputs for version in each)
        return following(self.exercise, self.part, versions) if self._is_rational else []

    @property
    def _is_rational(self) -> bool:
        return not any(isinstance(n.value, Surd) for reading in self.readings.values() for n in reading.numbers)

    def exact_result(self, reading: Reading) -> Value:
        """Of what follows without any rounding, the value that `reading` stands for."""
        if not reading.numbers or not any(r.rounded for r in (reading, *self.readings.values())):
            return reading.value
        exact = following(self.exercise, self.part, [self._as_meant]) if self.causes else [self.exercise.key(self.part)]
        return min(exact, key=partial(_distance, reading.value), default=reading.value)


def premises(typed: Comparison, verdicts: Mapping[str, Verdict], part: AnyPart) -> Iterator[Premises]:
    """The answers that it needs, with more and more of those that are off: one may be a typo that was never used."""
    exercise, names, is_set = typed.exercise, part.needs, typed.form.is_set
    # Rounding can move a number, but is no ground for naming other points or conditions.
    earlier = {n: v for n in names if (v := verdicts.get(n)) and v.reading and not (is_set and v.only_rounded)}
    everything = Premises(exercise, part, earlier)
    # A number that fits shows which of them it came from. A set, a nought or a one may fit by luck.
    causes = () if not everything.causes or is_set or typed.value in (0, 1, -1) else everything.causes
    for unused in (each for count in range(len(causes), 0, -1) for each in combinations(causes, count)):
        kept = {name: verdict for name, verdict in earlier.items() if name not in unused}
        was_used = any(name in each.follows for each in kept.values() for name in unused)
        # A forbidden value that follows from those that are kept would just be worked out again.
        is_implied = any(0 < earlier[name].footing < 1 and kept.keys() & earlier[name].follows for name in unused)
        if not (was_used or is_implied):
            yield Premises(exercise, part, kept)
    yield everything


def across_blanks(part: AnyPart, verdicts: Mapping[str, Verdict]) -> AnyPart:
    """As it follows from what lies before the parts that were worked out, perhaps, but left empty."""
    for verdict in reversed(list(verdicts.values())):
        if verdict.status == "blank" and verdict.part.name in part.needs and verdict.part.needs:
            needs = tuple(dict.fromkeys((*verdict.part.needs, *part.needs)))
            part = replace(part, needs=needs, follow=partial(_through, verdict.part, part))
    return part


def _through(skipped: AnyPart, part: AnyPart, instance: object, own: Own) -> Iterator[Value]:
    if not any(name in own for name in skipped.needs):
        yield from part.follow(instance, own)
        return
    for value in skipped.follow(instance, own):
        yield from part.follow(instance, own.having(skipped.name, value))


def following(exercise: AnyExercise, part: AnyPart, versions: Iterable[Mapping[str, Value]]) -> list[Value]:
    found: list[Value] = []
    given = {each.name: exercise.key(each) for each in exercise.given if each.name in part.needs}
    for version in versions:
        try:
            found += part.follow(exercise.instance, Own(given | dict(version)))
        except ArithmeticError:
            # Some steps are defined for rationals only. Anything else is a fault of ours.
            if not any(isinstance(entry, Surd) for value in version.values() for entry in entries(value)):
                raise
    return found


def _distance(one: Value, other: Value) -> float:
    return sum(abs(as_float(a) - as_float(b)) for a, b in zip(entries(one), entries(other), strict=True))


def _rounded(places: int, to_whole: Callable[[Fraction], int], number: Real) -> Fraction:
    return Fraction(to_whole(approximation(number) * 10**places), 10**places)


def _as_at_school(number: Fraction) -> int:
    return trunc(number + (HALF if number > 0 else -HALF))


_ROUNDINGS = (partial(_rounded, 2, _as_at_school), partial(_rounded, 2, round), partial(_rounded, 3, _as_at_school))
