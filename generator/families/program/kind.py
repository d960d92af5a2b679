"""What the kinds on programs have in common: how one draws an exercise, on sampled data or the instructor's."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, Literal

from generator.errors import InputError
from generator.exact.linear import echelon
from generator.exercise import Kind, Pool
from generator.families.program.cases import first_optimum
from generator.families.program.conditions import Candidate
from generator.families.program.duality import dual_of
from generator.families.program.family import ProgramFamily
from generator.families.program.instance import Solved, solved_from_json, solved_to_json
from generator.families.program.options import ProgramRequest
from generator.families.program.problem import Program
from generator.families.program.sampler import Shape, draw
from generator.families.program.solver import solve
from generator.marks import Split
from generator.options import Difficulty, Notation, Request
from generator.part import AnyPart, Part
from generator.screening import is_telling, pool_of
from generator.values import Json

Trait = Literal["inequalities", "equalities", "domain"]  # the last: its dual function is not finite everywhere
_ATTEMPTS = 200_000  # most end after a few multiplications
_ATTEMPTS_PER_PLAN = 60
_FUSSY_ATTEMPTS = 10


@dataclass(frozen=True, eq=False)
class ProgramKind(Kind[Solved]):
    family = ProgramFamily()
    shapes: Mapping[Difficulty, Shape]
    all_parts: tuple[Part[Solved, Any], ...]
    only_with: Mapping[str, Trait] = field(default_factory=dict)  # the parts that not every program has
    # Adds what the question needs, or rejects the program with None. The float in [0, 1) stays the same from one
    # attempt to the next, so a choice made by it is not biased by rejections.
    pose: Callable[[Solved, Random, float], Solved | None] = lambda ex, rng, plan: ex
    # The same with the instructor's own `candidate`, where the kind takes one.
    with_candidate: Callable[[Solved, Candidate[Fraction]], Solved] | None = None
    objection: Callable[[Program], str | None] = lambda program: None
    facts: Callable[[Solved], Mapping[str, object]] = lambda ex: {}

    def parts(self, difficulty: Difficulty) -> tuple[AnyPart, ...]:
        return self.all_parts

    def weights(self, difficulty: Difficulty) -> Split:
        return self._weights(_traits(self.shapes[difficulty]))

    def offered(self, request: Request) -> Split:
        assert isinstance(request, ProgramRequest)
        return self._weights(_traits(request.program or self._shape(request)))

    def _weights(self, traits: Collection[Trait]) -> Split:
        parts = (part for part in self.all_parts if self.only_with.get(part.name) in (None, *traits))
        return {part.name: Fraction(part.marks) for part in parts}

    def check(self, request: Request) -> None:
        assert isinstance(request, ProgramRequest)
        self.offered(request)  # which says if no program has this shape
        super().check(request)
        if request.candidate and not self.with_candidate:
            raise ValueError(f"`candidate` is no option of {self.name}")

    def worked(self, instance: Solved) -> Mapping[str, object]:
        return self.facts(instance)

    def outline(self) -> Sequence[str]:
        sizes = (f"{name} {s.inequalities + s.equalities} in {s.dimension}D" for name, s in self.shapes.items())
        return [f"constraints: {', '.join(sizes)}"]

    def stored(self, instance: Solved) -> Json:
        return solved_to_json(instance)

    def restored(self, stored: Json, notation: Notation) -> Solved:
        return solved_from_json(stored)

    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> Solved:
        assert isinstance(request, ProgramRequest)
        if request.program:
            return self._on_own_data(request.program, request, rng)
        shape, plan, found, screened = self._shape(request), 0.0, 0, 0
        parts = [part for part in self.all_parts if part.name in self._weights(_traits(shape))]
        active = rng.choice(shape.active)  # once, so that rejections do not bias it
        for _ in range(_ATTEMPTS):
            ex = draw(shape, active, rng)
            if not (ex and _is_regular(ex) and pool_of(self.family.dataset(solved_to_json(ex))) == pool):
                continue
            if found % _ATTEMPTS_PER_PLAN == 0:
                plan = rng.random()
            found += 1
            if posed := self.pose(ex, rng, plan):
                screened += 1
                if all(is_telling(posed, part, screened <= _FUSSY_ATTEMPTS) for part in parts):
                    return posed
        raise InputError("too few programs meet these options")

    def _on_own_data(self, program: Program, request: ProgramRequest, rng: Random) -> Solved:
        if objection := self.objection(program):
            raise InputError(f"this data does not suit {self.name}: {objection}")
        ex = _solved(program)
        if (own := request.candidate) and self.with_candidate:
            return self.with_candidate(ex, Candidate(program, own.point(program), own.lambdas, own.mu))
        for _ in range(_ATTEMPTS_PER_PLAN * 4):
            if posed := self.pose(ex, rng, rng.random()):
                return posed
        raise InputError(f"no simple question was found on this data; give {self.name} a `candidate`")

    def _shape(self, request: ProgramRequest) -> Shape:
        usual = self.shapes[request.difficulty]
        dimension = request.dimension or max(usual.dimension, (request.equalities or 0) + 1)
        equalities = request.equalities
        if equalities is None:
            equalities = min(max(usual.equalities, 1 if request.inequalities == 0 else 0), dimension - 1)
        if (room := dimension - equalities) < 1:
            raise ValueError("`equalities` must be fewer than the variables")
        inequalities = request.inequalities
        if inequalities is None:
            spare = 1 if request.difficulty == "easy" else 2
            inequalities = room + spare if request.linear else usual.inequalities
        if request.linear and inequalities <= room:
            raise ValueError(f"this linear program needs at least {room + 1} `inequalities`")
        if not inequalities + equalities:
            raise ValueError("the program needs a constraint: raise `inequalities`, or `dimension` for an equality")
        active = (room,) if request.linear else tuple(min(each, room, inequalities) for each in usual.active)
        weights = (0,) if request.linear else usual.weights
        return replace(
            usual, dimension=dimension, inequalities=inequalities, equalities=equalities, active=active, weights=weights
        )


def _traits(of: Program | Shape) -> list[Trait]:
    if isinstance(of, Shape):
        counts = of.inequalities, of.equalities, int(of.is_linear)
    else:
        counts = len(of.g), len(of.h), len(dual_of(of.lagrangian, of.variables).domain)
    traits: tuple[Trait, ...] = ("inequalities", "equalities", "domain")
    return [trait for trait, count in zip(traits, counts, strict=True) if count]


@lru_cache(maxsize=64)
def _solved(program: Program) -> Solved:
    solve(program)  # which says why, if there is no optimum
    return Solved(first_optimum(program))


def _is_regular(ex: Solved) -> bool:
    """The active constraints are independent, so that the multipliers are unique."""
    normals = [each.normal for each in (*(ex.program.g[i - 1] for i in ex.active), *ex.program.h)]
    return len(echelon(normals)) == len(normals)
