"""What the kinds on programs have in common: how one draws an exercise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from generator.errors import InputError
from generator.exact.linear import echelon
from generator.exercise import Kind, Pool
from generator.families.program.family import ProgramFamily
from generator.families.program.instance import Solved, solved_from_json, solved_to_json
from generator.families.program.sampler import Shape, draw
from generator.options import Difficulty, Notation, Request
from generator.part import AnyPart, Part
from generator.screening import is_telling, pool_of
from generator.values import Json

_ATTEMPTS = 200_000  # most end after a few multiplications
_FUSSY_ATTEMPTS = 40


@dataclass(frozen=True)
class Level:
    shape: Shape
    parts: tuple[Part[Solved, Any], ...]


@dataclass(frozen=True, eq=False)
class ProgramKind(Kind[Solved]):
    family = ProgramFamily()
    levels: Mapping[Difficulty, Level]

    def parts(self, difficulty: Difficulty) -> tuple[AnyPart, ...]:
        return self.levels[difficulty].parts

    def outline(self) -> Sequence[str]:
        shapes = {name: level.shape for name, level in self.levels.items()}
        sizes = (f"{name} {s.inequalities + s.equalities} in {s.dimension}D" for name, s in shapes.items())
        return [f"constraints: {', '.join(sizes)}"]

    def stored(self, instance: Solved) -> Json:
        return solved_to_json(instance)

    def restored(self, stored: Json, notation: Notation) -> Solved:
        return solved_from_json(stored)

    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> Solved:
        level, screened = self.levels[request.difficulty], 0
        active = rng.choice(level.shape.active)  # once, so that rejections do not bias it
        for _ in range(_ATTEMPTS):
            ex = draw(level.shape, active, rng)
            if ex and _is_regular(ex) and pool_of(self.family.dataset(solved_to_json(ex))) == pool:
                screened += 1
                if all(is_telling(ex, part, screened <= _FUSSY_ATTEMPTS) for part in level.parts):
                    return ex
        raise InputError("too few programs meet these options")


def _is_regular(ex: Solved) -> bool:
    """The active constraints are independent, so that the multipliers are unique."""
    normals = [each.normal for each in (*(ex.program.g[i - 1] for i in ex.active), *ex.program.h)]
    return len(echelon(normals)) == len(normals)
