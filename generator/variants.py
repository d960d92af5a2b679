"""From an entry of the sheet file and a seed to one student's exercise."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Literal

from generator.errors import InputError
from generator.exercise import Difficulty, Exercise, Kind
from generator.families.svm.kinds import KINDS, parts_of
from generator.families.svm.problem import Conventions, Polynomial, Problem
from generator.families.svm.sampler import Sample, Shape, alternatives, cores_for, draw
from generator.families.svm.solver import Solution, certify, solve
from generator.screening import is_telling
from generator.stored import Json, to_json

# Datasets fall into two pools by a public hash. Practice pages and quizzes, which show solutions, draw
# from the open one, so they cannot meet an issued variant and need not know the secret.
Pool = Literal["issued", "open"]
MAX_OWN_DIMENSION = 6
_ATTEMPTS = 3000
_ATTEMPTS_PER_PLAN = 400
_FUSSY_ATTEMPTS = 40  # then two mistakes may give one answer, which small grids cannot always avoid


@dataclass(frozen=True)
class Request:
    """What the instructor asks for. None stands for the difficulty's default."""

    kind: str
    difficulty: Difficulty = "medium"
    size: int | None = None
    dimension: int | None = None
    max_coordinate: int | None = None
    max_denominator: int | None = None
    C: Fraction | None = None
    kernel: Polynomial | None = None
    data: Problem | None = None


def make_exercise(request: Request, conventions: Conventions, seed: bytes, pool: Pool = "issued") -> Exercise:
    kind, rng = KINDS[request.kind], Random(seed)
    shape = _shape(kind, request)
    if request.data:
        return _on_own_data(kind, request, request.data, shape, conventions, rng)
    choices = [(each, cores_for(each, conventions)) for each in alternatives(shape)]
    screened, plan = 0, 0.0
    for attempt in range(_ATTEMPTS):
        if attempt % _ATTEMPTS_PER_PLAN == 0:
            plan = rng.random()
        sample = draw(*choices[int(plan * len(choices))], conventions, rng)
        if sample is None or _pool(kind, sample) != pool:
            continue
        problem = sample.problem(shape.kernel, conventions)
        solved = Exercise(kind.name, request.difficulty, problem, certify(problem, sample.alpha))
        if exercise := kind.pose(solved, rng, plan):
            screened += 1
            is_fair = kind.is_fair(exercise) or screened > 2 * _FUSSY_ATTEMPTS
            if is_fair and all(is_telling(exercise, part, screened <= _FUSSY_ATTEMPTS) for part in parts_of(exercise)):
                return exercise
    raise InputError(
        "too few datasets meet these options: lower `size`, or raise `max_coordinate`, `max_denominator` or `dimension`"
    )


def stored_variant(requests: Sequence[Request], conventions: Conventions, seeds: Sequence[bytes | Json]) -> list[Json]:
    """A student's exercises as they are stored. One that stands in place of its seed is kept."""
    variant = []
    for number, (request, seed) in enumerate(zip(requests, seeds, strict=True), 1):
        try:
            variant.append(to_json(make_exercise(request, conventions, seed)) if isinstance(seed, bytes) else seed)
        except InputError as error:
            raise InputError(f"exercise {number} ({request.kind}): {error}") from None
    return variant


def dataset(problem: Problem) -> object:
    """Equal for two students who have the same data, in whatever order."""
    return frozenset(zip(problem.points, problem.labels, strict=True))


def _shape(kind: Kind, request: Request) -> Shape:
    shape = kind.levels[request.difficulty].shape
    if request.C and not shape.costs:
        raise InputError(f"`C` is an option of soft-margin, not of {kind.name}")
    if request.kernel and not shape.kernel:
        raise InputError(f"`kernel` is an option of the kind kernel, not of {kind.name}")
    if request.kernel and request.kernel.degree < 2:
        raise InputError("the kernel's `degree` must be at least 2")
    dimension = request.dimension or shape.dimension
    low, high = shape.denominators
    if request.max_denominator:
        high = request.max_denominator
        low = min(low, 1 + high // 4)
    size = request.size or (max(shape.size, dimension + 2) if shape.kernel else shape.size)
    if (size := request.data.size if request.data else size) > kind.max_size:
        raise InputError(f"{size} points are too many to work by hand: {kind.name} takes at most {kind.max_size}")
    return replace(
        shape,
        size=size,
        dimension=dimension,
        # Each further dimension takes one more point to pin the boundary down.
        support=max(3, shape.support + dimension - shape.dimension) if shape.kernel or shape.idle else shape.support,
        reach=request.max_coordinate or (shape.reach if dimension > 1 else max(shape.reach, 5)),
        bound=2 if shape.bound and dimension == 1 else shape.bound,  # on a line, one alone cannot balance
        # A line has few simple solutions, so none is turned down for being too simple.
        denominators=(low if dimension > 1 else min(low, 2), high),
        costs=(request.C,) if request.C else shape.costs,
        kernel=request.kernel or shape.kernel,
    )


@lru_cache(maxsize=64)
def _solved(problem: Problem) -> Solution:
    return solve(problem)


def _on_own_data(
    kind: Kind, request: Request, data: Problem, shape: Shape, conventions: Conventions, rng: Random
) -> Exercise:
    if data.dimension > MAX_OWN_DIMENSION:
        raise InputError(f"an exercise's data may have at most {MAX_OWN_DIMENSION} coordinates")
    cost = (request.C or Fraction(1)) if shape.costs else None
    problem = replace(data, C=cost, kernel=shape.kernel, conventions=conventions)
    solved = Exercise(kind.name, request.difficulty, problem, _solved(problem))
    if objection := kind.objection(solved):
        raise InputError(f"this data does not suit {kind.name}: {objection}")
    for _ in range(_ATTEMPTS_PER_PLAN):
        if exercise := kind.pose(solved, rng, rng.random()):
            return exercise
    raise InputError(f"this data does not suit {kind.name}: no question can be posed on it")


def _pool(kind: Kind, sample: Sample) -> Pool:
    if kind.shows_points:
        shown: object = sorted(zip(sample.points, sample.labels, strict=True))
    else:
        shown = sample.labels, sample.alpha
    return "open" if hashlib.sha256(repr(shown).encode()).digest()[0] < 64 else "issued"
