"""What the SVM's kinds have in common: how one draws an exercise, on sampled data or the instructor's."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Generic, TypeVar, cast

from generator.errors import InputError
from generator.exact.rational import ONE
from generator.exercise import Kind, Pool
from generator.families.svm.conditions import Candidate
from generator.families.svm.family import SvmFamily
from generator.families.svm.instance import Solved, Svm
from generator.families.svm.options import SvmRequest
from generator.families.svm.problem import Conventions, Problem
from generator.families.svm.sampler import Sample, Shape, alternatives, cores_for, draw
from generator.families.svm.solver import certify, solve_cached
from generator.families.svm.stored import svm_from_json, svm_to_json
from generator.options import Difficulty, Notation, Request
from generator.part import AnyPart, Part
from generator.screening import is_telling, pool_of
from generator.values import Json

Posed = TypeVar("Posed")
MAX_OWN_DIMENSION = 6
MAX_SAMPLED, MAX_OWN = 12, 30  # points
_ATTEMPTS = 3000
_ATTEMPTS_PER_PLAN = 400
_FUSSY_ATTEMPTS = 40  # then two mistakes may give one answer, which small grids cannot always avoid


@dataclass(frozen=True)
class Level(Generic[Posed]):
    shape: Shape
    parts: tuple[Part[Svm[Posed], Any], ...]


def levels(
    parts: tuple[Part[Svm[Posed], Any], ...], easy: Shape, medium: Shape, hard: Shape
) -> dict[Difficulty, Level[Posed]]:
    return {"easy": Level(easy, parts), "medium": Level(medium, parts), "hard": Level(hard, parts)}


def as_it_is(ex: Svm[None], rng: Random, plan: float) -> Svm[None]:
    return ex


@dataclass(frozen=True, eq=False)
class SvmKind(Kind[Svm[Posed]]):
    family = SvmFamily()
    levels: Mapping[Difficulty, Level[Posed]]
    # Adds to solved data what the question needs, or rejects the data with None. The float in [0, 1) stays the same
    # from one attempt to the next, so a choice made by it is not biased by rejections.
    pose: Callable[[Svm[None], Random, float], Svm[Posed] | None]
    # Whether sampled data takes as much work as the other students'. Where the options allow none, any will do.
    is_fair: Callable[[Svm[Posed]], bool] = lambda ex: True
    # Why an instructor's own data does not suit, if it does not.
    objection: Callable[[Solved], str | None] = lambda ex: None
    facts: Callable[[Svm[Posed]], Mapping[str, object]] = lambda ex: {}
    given: tuple[str, ...] = ()
    max_size: int = MAX_OWN
    takes_candidate: bool = False
    shows_points: bool = True
    only_dimension: int | None = None

    def parts(self, difficulty: Difficulty) -> tuple[AnyPart, ...]:
        return self.levels[difficulty].parts

    def known(self) -> Collection[str]:
        return self.given

    def worked(self, instance: Svm[Posed]) -> Mapping[str, object]:
        return self.facts(instance)

    def outline(self) -> Sequence[str]:
        sizes = (f"{name} {level.shape.size} in {level.shape.dimension}D" for name, level in self.levels.items())
        return [
            f"points: {', '.join(sizes)}; at most {min(self.max_size, MAX_SAMPLED)}, or {self.max_size} of your own"
        ]

    def stored(self, instance: Svm[Posed]) -> Json:
        return svm_to_json(instance)

    def restored(self, stored: Json, notation: Notation) -> Svm[Posed]:
        return cast("Svm[Posed]", svm_from_json(stored, Conventions.of(notation)))

    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> Svm[Posed]:
        assert isinstance(request, SvmRequest)
        shape, conventions = _shape(self, request), Conventions.of(notation)
        if data := request.problem:
            cost = (request.C or ONE) if shape.costs else None
            problem = replace(data, C=cost, kernel=shape.kernel, conventions=conventions)
            return self._on_own_data(problem, request, rng)
        return self._sampled(shape, conventions, request.difficulty, rng, pool)

    def _sampled(
        self, shape: Shape, conventions: Conventions, difficulty: Difficulty, rng: Random, pool: Pool
    ) -> Svm[Posed]:
        choices = [(each, cores_for(each, conventions)) for each in alternatives(shape)]
        screened, plan = 0, 0.0
        for attempt in range(_ATTEMPTS):
            if attempt % _ATTEMPTS_PER_PLAN == 0:
                plan = rng.random()
            sample = draw(*choices[int(plan * len(choices))], conventions, rng)
            if sample is None or pool_of(self._shown(sample)) != pool:
                continue
            problem = sample.problem(shape.kernel, conventions)
            if ex := self.pose(Svm(problem, certify(problem, sample.alpha), difficulty, None), rng, plan):
                screened += 1
                is_fair = self.is_fair(ex) or screened > 2 * _FUSSY_ATTEMPTS
                if is_fair and all(
                    is_telling(ex, part, screened <= _FUSSY_ATTEMPTS) for part in self.parts(difficulty)
                ):
                    return ex
        raise InputError(
            "too few datasets meet these options: "
            "lower `size`, or raise `max_coordinate`, `max_denominator` or `dimension`"
        )

    def _shown(self, sample: Sample) -> object:
        if self.shows_points:
            return sorted(zip(sample.points, sample.labels, strict=True))
        return sample.labels, sample.alpha

    def _on_own_data(self, problem: Problem, request: SvmRequest, rng: Random) -> Svm[Posed]:
        if problem.dimension > MAX_OWN_DIMENSION:
            raise InputError(f"an exercise's data may have at most {MAX_OWN_DIMENSION} coordinates")
        solved = Svm(problem, solve_cached(problem), request.difficulty, None)
        if objection := self.objection(solved):
            raise InputError(f"this data does not suit {self.name}: {objection}")
        if own := request.candidate:
            return cast(
                "Svm[Posed]", solved.posing(Candidate(problem, own.w or problem.weights(own.alpha), own.b, own.alpha))
            )
        for _ in range(_ATTEMPTS_PER_PLAN):
            if ex := self.pose(solved, rng, rng.random()):
                return ex
        raise InputError(f"this data does not suit {self.name}: no question can be posed on it")


def _shape(kind: SvmKind[Any], request: SvmRequest) -> Shape:
    shape, kernel, data = kind.levels[request.difficulty].shape, request.polynomial, request.problem
    if request.C and not shape.costs:
        raise InputError(f"`C` is an option of soft-margin, not of {kind.name}")
    if kernel and not shape.kernel:
        raise InputError(f"`kernel` is an option of the kind kernel, not of {kind.name}")
    if kernel and kernel.degree < 2:
        raise InputError("the kernel's `degree` must be at least 2")
    dimension = request.dimension or shape.dimension
    if kind.only_dimension not in (None, data.dimension if data else dimension):
        raise InputError(f"{kind.name} needs points with {kind.only_dimension} coordinates")
    low, high = shape.denominators
    if request.max_denominator:
        high = request.max_denominator
        low = min(low, 1 + high // 4)
    size = request.size or (max(shape.size, dimension + 2) if shape.kernel else shape.size)
    size, most = (data.size, kind.max_size) if data else (size, min(kind.max_size, MAX_SAMPLED))
    if size > most:
        raise InputError(f"{size} points are too many to work by hand: {kind.name} takes at most {most}")
    if request.candidate and not kind.takes_candidate:
        raise InputError(f"`candidate` is an option of check-kkt, not of {kind.name}")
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
        kernel=kernel or shape.kernel,
    )
