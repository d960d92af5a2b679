"""The constraints of the primal problem, and the margins of a given plane that need not be the best."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil, floor
from random import Random
from typing import Self

from pydantic import Field, model_validator

from generator.errors import InputError
from generator.exact.polynomial import Poly, unknown
from generator.exact.rational import HALF, ONE, QUARTER, denominator
from generator.exact.surd import sqrt
from generator.exact.vectors import Vector, dot, numbered, times
from generator.exercise import Pool
from generator.families.svm.conditions import Candidate
from generator.families.svm.dual import margin_polynomials
from generator.families.svm.given_plane import (
    DISTANCE,
    MARGIN_PARTS,
    ORIGIN,
    Plane,
    WithPlane,
    functional,
    given,
    height,
    square,
)
from generator.families.svm.instance import Solved, Svm
from generator.families.svm.kind import Level, SvmKind
from generator.families.svm.letters import OFFSET
from generator.families.svm.options import Coordinates, SvmRequest
from generator.families.svm.sampler import Shape
from generator.families.svm.vocabulary import VOCABULARY
from generator.options import Model, Notation, Rational, Request
from generator.part import Part, mistake
from generator.stored import as_texts, vector_from
from generator.values import Equations, Json
from generator.vocabulary import Naming, Vocabulary

_LONGEST_ENTRY = 8  # of a sampled normal
_MARGINS = range(6, 16)  # of a sampled plane: too large to be guessed, and small enough to divide by
_TRIES = 12


def _posing(ex: Svm[None], w: Vector, b: Fraction, rng: Random) -> WithPlane:
    """The point is of the class −1 and not the nearest, if there is such a one."""
    margins = Candidate(ex.problem, w, b, ()).margins
    order = rng.sample(range(ex.problem.size), ex.problem.size)
    return ex.posing(Plane(w, b, 1 + min(order, key=lambda i: (margins[i] == min(margins), ex.problem.labels[i]))))


def add_plane(ex: Svm[None], rng: Random, plan: float) -> WithPlane:
    """One in whole numbers near the optimum; where none is found, a multiple of the optimum itself."""
    for _ in range(_TRIES):
        scale = rng.randint(2, _LONGEST_ENTRY - 1) / max(map(abs, ex.w))
        w = tuple(Fraction(round(scale * x) + rng.randint(-1, 1)) for x in ex.w)
        heights = [(dot(w, x), y) for x, y in zip(ex.problem.points, ex.problem.labels, strict=True)]
        low, high = max(h for h, y in heights if y < 0), min(h for h, y in heights if y > 0)
        if all(w) and high - low > 2 * _MARGINS[0]:
            level = rng.randint(floor(low) + _MARGINS[0], ceil(high) - _MARGINS[0])
            if level:
                return _posing(ex, w, Fraction(-ex.problem.conventions.sign * level), rng)
    factor = max(2, denominator([*ex.w, ex.solution.b]))
    return _posing(ex, times(factor, ex.w), factor * ex.solution.b, rng)


def _is_fair(ex: WithPlane) -> bool:
    is_small = max(map(abs, ex.posed.w)) <= _LONGEST_ENTRY and functional(ex) in _MARGINS
    return is_small and height(ex) > functional(ex) and ex.problem.labels[ex.posed.point - 1] < 0


# The constraints, each as a polynomial that is at least 0.


def _by_class(ex: Solved) -> list[tuple[Poly, int]]:
    """yᵢf(xᵢ) and yᵢ"""
    return list(zip(margin_polynomials(ex.problem), ex.problem.labels, strict=True))


def _offset_term(margin: Poly) -> Poly:
    return unknown(*OFFSET) * margin.coefficient(OFFSET)


@mistake(QUARTER)
def constraints_labels_dropped(ex: Solved) -> Iterator[Equations]:
    yield tuple(y * m - 1 for m, y in _by_class(ex))


@mistake(QUARTER)
def constraints_not_turned(ex: Solved) -> Iterator[Equations]:
    yield tuple(y * m - y for m, y in _by_class(ex))


@mistake(HALF)
def constraints_label_not_on_b(ex: Solved) -> Iterator[Equations]:
    yield tuple(m + (y - 1) * _offset_term(m) - 1 for m, y in _by_class(ex))


@mistake(HALF)
def constraints_other_sign(ex: Solved) -> Iterator[Equations]:
    yield tuple(m - 2 * _offset_term(m) - 1 for m, _ in _by_class(ex))


@mistake(QUARTER)
def constraints_without_margin(ex: Solved) -> Iterator[Equations]:
    yield margin_polynomials(ex.problem)


CONSTRAINTS = Part[Solved, Equations](
    "constraints",
    "inequalities",
    2,
    Naming((), "nebenbedingungen", tolerated=("primal", "class")),
    lambda ex: tuple(m - 1 for m in margin_polynomials(ex.problem)),
    (
        constraints_labels_dropped,
        constraints_not_turned,
        constraints_label_not_on_b,
        constraints_other_sign,
        constraints_without_margin,
    ),
    ansatz=lambda ex: margin_polynomials(replace(ex.problem, points=((ONE,) * ex.problem.dimension,), labels=(1,)))[0],
)


class PlaneOptions(Model):
    w: Coordinates
    b: Rational


class PrimalRequest(SvmRequest):
    plane: PlaneOptions | None = Field(
        default=None, description="primal on your own data only: the `w` and `b` of the given plane"
    )

    @model_validator(mode="after")
    def _plane_fits(self) -> Self:
        if self.plane and not (self.problem and self.problem.dimension == len(self.plane.w)):
            raise ValueError("`plane` needs your own `data`, and its `w` an entry for each coordinate")
        return self


def _own_plane(plane: PlaneOptions, ex: Svm[None], rng: Random, plan: float) -> WithPlane:
    posed = _posing(ex, plane.w, plane.b, rng)
    if misplaced := sorted(numbered(m <= 0 for m in given(posed).margins)):
        raise InputError(f"`plane` must separate the classes, but y·f(x) is not positive at point {misplaced[0]}")
    return posed


_NOUNS = {
    "distance": "distance dist abstand entfernung",
    "origin": "origin ursprung nullpunkt koordinatenursprung",
    "canonical": "canonical kanonisch kanon",
    "functional": "functional_margin funktionalabstand funktionale_abstand funktionaler_abstand funktionaler_margin",
    "geometric": "geometric_margin geometrische_abstand geometrischer_abstand geometrischer_margin",
}
_VOCABULARY = replace(
    VOCABULARY, nouns={**VOCABULARY.nouns, **_NOUNS}, quantities=(*VOCABULARY.quantities, "functional", "geometric")
)


class PrimalKind(SvmKind[Plane]):
    def options(self) -> type[Request]:
        return PrimalRequest

    def vocabulary(self, instance: WithPlane) -> Vocabulary:
        return _VOCABULARY

    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> WithPlane:
        assert isinstance(request, PrimalRequest)
        usual: SvmKind[Plane] = self
        kind = replace(usual, pose=partial(_own_plane, request.plane)) if request.plane else usual
        return SvmKind.draw(kind, request, notation, rng, pool)

    def stored(self, instance: WithPlane) -> Json:
        plane = instance.posed
        return {**super().stored(instance), "plane": {"w": as_texts(plane.w), "b": str(plane.b), "point": plane.point}}

    def restored(self, stored: Json, notation: Notation) -> WithPlane:
        plane = stored["plane"]
        return (
            super()
            .restored(stored, notation)
            .posing(Plane(vector_from(plane["w"]), Fraction(plane["b"]), plane["point"]))
        )


def _facts(ex: WithPlane) -> dict[str, object]:
    keys = {part.name: part.key(ex) for part in (DISTANCE, ORIGIN, *MARGIN_PARTS)}
    return {
        **keys,
        "plane": given(ex),
        "nearest": numbered(m == functional(ex) for m in given(ex).margins),
        "square": square(ex),
        "constraints": CONSTRAINTS.key(ex),
        "sides": [m * y for m, y in _by_class(ex)],
        "best": sqrt(1 / ex.solution.norm_squared),
    }


_PARTS = (CONSTRAINTS, DISTANCE, *MARGIN_PARTS)
KIND = PrimalKind(
    "primal",
    "write the constraints; for a given plane, find distances, its two margins and its canonical scale",
    {
        "easy": Level(Shape(size=3, support=2, denominators=(2, 25)), _PARTS),
        "medium": Level(Shape(size=4, support=3, denominators=(6, 36), per_class=2), _PARTS),
        "hard": Level(
            Shape(size=5, support=4, denominators=(8, 48), dimension=3, per_class=2),
            (CONSTRAINTS, DISTANCE, ORIGIN, *MARGIN_PARTS),
        ),
    },
    pose=add_plane,
    is_fair=_is_fair,
    facts=_facts,
    max_size=10,
)
