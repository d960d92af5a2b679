"""Marking rule 5: find the other student's variant that a submission solves.

In a large class an honest wrong answer is often someone's right one. So answers count as evidence only
where nothing innocent explains them: no known mistake, no follow-through, no single slip.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from generator.exercise import AnyExercise
from generator.part import AnyPart
from graders.forms import form_of
from graders.judge import judge
from graders.verdict import Verdict

_LEAST_EXERCISES = 2
_LEAST_EVIDENCE = 4  # numbers or terms that fit the other variant and that nothing explains


@dataclass(frozen=True)
class Copy:
    source: str
    exercises: tuple[int, ...]  # positions, from 0


def suspect_exercises(verdicts: Sequence[Sequence[Verdict]]) -> list[int]:
    """The exercises with wrong answers, if there are enough to be worth a search of the class."""
    wrong = [n for n, parts in enumerate(verdicts) if any(v.reading and v.share < 1 for v in parts)]
    evidence = sum(_evidence(verdict) for parts in verdicts for verdict in parts)
    return wrong if len(wrong) >= _LEAST_EXERCISES and evidence >= _LEAST_EVIDENCE else []


class CopyFinder:
    def __init__(self, students: Sequence[str], exercise: Callable[[str, int], AnyExercise]) -> None:
        self._students, self._exercise = students, exercise
        self._keys: dict[tuple[int, str], NDArray[np.float64]] = {}

    def find(self, verdicts: Sequence[Sequence[Verdict]]) -> Copy | None:
        evidence = [sum(map(_evidence, parts)) for parts in verdicts]
        alike: dict[str, list[int]] = defaultdict(list)
        for n in suspect_exercises(verdicts):
            for index in self._screen(n, verdicts[n]):
                alike[self._students[index]].append(n)

        def telling(found: list[int]) -> bool:
            return len(found) >= _LEAST_EXERCISES and sum(evidence[n] for n in found) >= _LEAST_EVIDENCE

        for source, found in sorted(alike.items(), key=lambda item: -len(item[1])):
            if telling(found) and telling(solved := [n for n in found if self._solves(source, n, verdicts[n])]):
                return Copy(source, tuple(solved))
        return None

    def _screen(self, n: int, verdicts: Sequence[Verdict]) -> list[int]:
        """The students whose key is near every answer. Floats only suggest; `_solves` decides."""
        near = np.ones(len(self._students), dtype=bool)
        for verdict in verdicts:
            if verdict.reading and (typed := form_of(verdict.part).signature(verdict.part, verdict.reading.value)):
                keys = self._keys_of(n, verdict.part)
                near &= (np.abs(keys - typed) <= 0.011 * (1 + np.abs(keys))).all(axis=1)
                if not near.any():
                    break
        return [int(index) for index in np.flatnonzero(near)]

    def _keys_of(self, n: int, part: AnyPart) -> NDArray[np.float64]:
        if (n, part.name) not in self._keys:
            keys = (self._exercise(student, n).key(part) for student in self._students)
            self._keys[n, part.name] = np.array([form_of(part).signature(part, key) for key in keys])
        return self._keys[n, part.name]

    def _solves(self, source: str, n: int, verdicts: Sequence[Verdict]) -> bool:
        answers = {verdict.part.name: verdict.typed for verdict in verdicts if verdict.reading}
        return all(v.status in ("correct", "blank") for v in judge(self._exercise(source, n), answers))


def _evidence(verdict: Verdict) -> int:
    if verdict.basis != "wrong" or verdict.mistakes or form_of(verdict.part).is_set:
        return 0
    return len(verdict.off) or len(verdict.reading.numbers if verdict.reading else ())
