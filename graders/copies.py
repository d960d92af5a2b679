"""Marking rule 5: find the other student's variant that a submission solves.

In a large class an honest wrong answer is often someone's right one. So answers count as evidence only
where nothing innocent explains them: no known mistake, no follow-through, no single slip.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from generator.exercise import AnyExercise
from graders.forms import form_of
from graders.judge import judge
from graders.verdict import Verdict

_LEAST_EXERCISES = 2
_LEAST_EVIDENCE = 4  # numbers or terms that fit the other variant and that nothing explains
_LEAST_ALONE = 3  # where there is only one exercise


@dataclass(frozen=True)
class Copy:
    source: str
    exercises: tuple[int, ...]  # positions, from 0


@dataclass(frozen=True)
class Suspicion:
    """All that the search needs of an exercise with wrong answers. A worker can send it to the parent."""

    evidence: int
    answers: Mapping[str, str]
    signatures: Mapping[str, list[float]]
    worked: frozenset[int]  # the positions of all the submission's exercises in which something was worked out


def suspicions(verdicts: Sequence[Sequence[Verdict]]) -> dict[int, Suspicion]:
    """By the exercises' positions; none unless there are enough to be worth a search of the class."""
    worked = frozenset(n for n, parts in enumerate(verdicts) if any(map(_is_worked_out, parts)))
    wrong = (n for n, parts in enumerate(verdicts) if any(v.reading and v.share < 1 for v in parts))
    found = {n: _suspicion(verdicts[n], worked) for n in wrong}
    return found if _is_telling(found, list(found)) else {}


def _is_worked_out(verdict: Verdict) -> bool:
    return bool(verdict.reading) and not form_of(verdict.part).is_set


def _suspicion(verdicts: Sequence[Verdict], worked: frozenset[int]) -> Suspicion:
    read = [(verdict, verdict.reading) for verdict in verdicts if verdict.reading]
    return Suspicion(
        sum(map(_evidence, verdicts)),
        {verdict.part.name: verdict.typed for verdict, _ in read},
        {v.part.name: form_of(v.part).signature(v.part, reading.value) for v, reading in read},
        worked,
    )


def _is_telling(suspect: Mapping[int, Suspicion], positions: Sequence[int]) -> bool:
    """A whole submission may be under the wrong name, as after sorting one column of a table."""
    evidence = sum(suspect[n].evidence for n in positions)
    if evidence and (worked := suspect[positions[0]].worked) <= set(positions):
        return len(worked) >= _LEAST_EXERCISES or evidence >= _LEAST_ALONE
    return len(positions) >= _LEAST_EXERCISES and evidence >= _LEAST_EVIDENCE


class CopyFinder:
    def __init__(self, students: Sequence[str], exercise: Callable[[str, int], AnyExercise]) -> None:
        self._students, self._exercise = students, exercise
        self._keys: dict[tuple[int, str], NDArray[np.float64]] = {}

    def find(self, suspect: Mapping[int, Suspicion]) -> Copy | None:
        alike: dict[str, list[int]] = defaultdict(list)
        for n, suspicion in suspect.items():
            for index in self._screen(n, suspicion):
                alike[self._students[index]].append(n)
        for source, found in sorted(alike.items(), key=lambda item: -len(item[1])):
            solved = [n for n in found if _is_telling(suspect, found) and self._solves(source, n, suspect[n])]
            if _is_telling(suspect, solved):
                return Copy(source, tuple(solved))
        return None

    def _screen(self, n: int, suspicion: Suspicion) -> list[int]:
        """The students whose key is near every answer. Floats only suggest; `_solves` decides."""
        near = np.ones(len(self._students), dtype=bool)
        for name, typed in suspicion.signatures.items():
            if typed and near.any():
                keys = self._keys_of(n, name)
                near &= (np.abs(keys - typed) <= 0.011 * (1 + np.abs(keys))).all(axis=1)
        return [int(index) for index in np.flatnonzero(near)]

    def _keys_of(self, n: int, name: str) -> NDArray[np.float64]:
        if (n, name) not in self._keys:
            exercises = (self._exercise(student, n) for student in self._students)
            parts = ((each, part) for each in exercises for part in each.parts if part.name == name)
            self._keys[n, name] = np.array([form_of(part).signature(part, each.key(part)) for each, part in parts])
        return self._keys[n, name]

    def _solves(self, source: str, n: int, suspicion: Suspicion) -> bool:
        return all(v.status in ("correct", "blank") for v in judge(self._exercise(source, n), suspicion.answers))


def _evidence(verdict: Verdict) -> int:
    if verdict.basis != "wrong" or verdict.mistakes or form_of(verdict.part).is_set:
        return 0
    return len(verdict.off) or len(verdict.reading.numbers if verdict.reading else ())
