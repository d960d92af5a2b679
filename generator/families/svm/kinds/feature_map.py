"""Data that no line separates: map it, solve there, and bring the boundary back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from generator.errors import InputError
from generator.exact.polynomial import Poly, lift, linear, unknown
from generator.exact.rational import HALF, ONE, QUARTER, ZERO
from generator.exact.surd import Real, as_fraction, sqrt
from generator.exact.vectors import Reals, Vector, as_fractions, whole
from generator.exercise import Kind, Pool
from generator.families.svm.conditions import PRIMAL, SLACKNESS
from generator.families.svm.features.family import FeatureFamily
from generator.families.svm.features.instance import Lifted, Lifting, decision, lifted
from generator.families.svm.features.maps import MIXED, ON_A_LINE, SIMPLE, FeatureMap, as_text, map_from
from generator.families.svm.features.options import FeatureRequest
from generator.families.svm.features.sampler import Shape, liftings, random_kernel
from generator.families.svm.features.working import factor_squared
from generator.families.svm.following import b_from_normal, w_from_active_points
from generator.families.svm.instance import Svm
from generator.families.svm.kinds.solve_svm import is_far_fetched, method_for
from generator.families.svm.letters import COORDINATES
from generator.families.svm.mistakes import plane
from generator.families.svm.parts import MARGIN_POINTS, B, W
from generator.families.svm.problem import Conventions, Polynomial, Problem
from generator.families.svm.relatives import first_fit, other_than
from generator.families.svm.solver import NotSeparable, is_separable, solve_cached
from generator.families.svm.stored import svm_from_json, svm_to_json
from generator.options import Difficulty, Notation, Request
from generator.part import AnyPart, Part, Round, going_on, mistake
from generator.render.formula import in_order
from generator.stored import as_texts
from generator.values import Json, Own, Points, Value
from generator.vocabulary import Naming


def _features(ex: Lifted) -> Vector:
    return tuple(p[-1] for p in ex.problem.points)


def _curve(ex: Lifted, w: Reals, b: Real) -> Poly:
    return _tidy(decision(ex, as_fractions(w), as_fraction(b)))


def _tidy(polynomial: Poly) -> Poly:
    """The multiple with the smallest whole coefficients, of which the first is positive."""
    terms = in_order(polynomial.terms)
    coefficients = whole([polynomial.terms[term] for term in terms])
    return Poly(dict(zip(terms, coefficients, strict=True))) * (-1 if terms and coefficients[0] < 0 else 1)


def _boundary(ex: Lifted) -> Poly:
    return _curve(ex, ex.w, ex.solution.b)


def _own_plane(ex: Lifted, own: Own) -> tuple[Reals, Real]:
    return own.vector("w", ex.w), own.number("b", ex.solution.b)


def _all_terms(ex: Lifted) -> Poly:
    coordinates = (unknown(*each) for each in COORDINATES[: ex.posed.dimension])
    return sum(coordinates, lift(ONE)) ** max(each.degree for each in ex.posed.phi)


@mistake(HALF)
def features_with_labels(ex: Lifted) -> Iterable[Reals]:
    return other_than(_features(ex), ex.problem.signed(_features(ex)))


@going_on(QUARTER)
def boundary_without_b(ex: Lifted, own: Own) -> Iterable[Poly]:
    return other_than(_boundary(ex), _curve(ex, own.vector("w", ex.w), ZERO))


@going_on(HALF)
def boundary_b_reversed(ex: Lifted, own: Own) -> Iterable[Poly]:
    w, b = _own_plane(ex, own)
    return other_than(_boundary(ex), _curve(ex, w, -b))


@going_on(QUARTER)
def boundary_is_margin(ex: Lifted, own: Own) -> Iterable[Poly]:
    w, b = _own_plane(ex, own)
    return [_curve(ex, w, b + shift) for shift in (1, -1)]


@mistake()
def boundary_not_mapped_back(ex: Lifted) -> Iterator[Poly]:
    if len(ex.w) == ex.posed.dimension:
        yield _tidy(linear(COORDINATES[: len(ex.w)], ex.w) + ex.problem.conventions.sign * ex.solution.b)


@mistake(QUARTER)
def factor_root_forgotten(ex: Lifted) -> Iterator[Real]:
    yield factor_squared(ex)


@mistake(QUARTER)
def factor_cross_term_once(ex: Lifted) -> Iterator[Real]:
    yield sqrt(factor_squared(ex) / 2)


def _own_problem(ex: Lifted, own: Own) -> Problem:
    """With the student's own last feature."""
    features = as_fractions(own.vector("features", _features(ex)))
    return replace(
        ex.problem, points=tuple((*p[:-1], last) for p, last in zip(ex.problem.points, features, strict=True))
    )


def _own_optimum(ex: Lifted, own: Own) -> Iterator[Svm[None]]:
    try:
        yield Svm(problem := _own_problem(ex, own), solve_cached(problem), ex.difficulty, None)
    except NotSeparable:
        return


def _margin_points_from_own(ex: Lifted, own: Own) -> Iterator[Points]:
    return (each.on_margin for each in _own_optimum(ex, own))


def _w_from_own(ex: Lifted, own: Own) -> Iterator[Reals]:
    if "margin_points" not in own:
        yield from (each.w for each in _own_optimum(ex, own))
    yield from w_from_active_points(_own_problem(ex, own), own.get("margin_points", ex.on_margin))


def _b_from_own(ex: Lifted, own: Own) -> Iterator[Real]:
    for w in [own.vector("w", ex.w)] if "w" in own else _w_from_own(ex, own):
        yield from b_from_normal(ex, own, w, _own_problem(ex, own).points)


def _rounded(ex: Lifted, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    yield {"w": tuple(map(rounded, own.vector("w", ex.w))), "b": rounded(own.number("b", ex.solution.b))}


_LAST_FEATURE = (
    (r"(?s)^(?:φ|phi)_?[23] ?=(?!.*=)", "φ ="),  # as on the sheet, the index is the feature's
    (r"(?:φ|phi)_?[23]? ?\(x_?(\d+)\)", r"φ_\1"),
)
_CONDITIONS = (PRIMAL, SLACKNESS)
_PARTS: tuple[Part[Lifted, Any], ...] = (
    Part[Lifted, Reals](
        "features",
        "vector",
        1,
        Naming(("φ",), "merkmale phi", respellings=_LAST_FEATURE),
        _features,
        (features_with_labels,),
    ),
    replace(
        MARGIN_POINTS,
        needs=("features",),
        follow=_margin_points_from_own,  # type: ignore[arg-type]
        eases=is_far_fetched,
    ),
    replace(
        W,
        mistakes=(plane.w_sign_reversed, plane.w_wrong_scale),
        needs=("features", "margin_points"),
        follow=_w_from_own,  # type: ignore[arg-type]
        inputs=lambda ex, own, rounded: (),
        conditions=_CONDITIONS,
        sees=("w", "b"),
    ),
    replace(
        B,
        marks=1,
        needs=("features", "margin_points", "w"),
        follow=_b_from_own,  # type: ignore[arg-type]
        inputs=_rounded,  # type: ignore[arg-type]
        conditions=_CONDITIONS,
    ),
    Part[Lifted, Poly](
        "boundary",
        "curve",
        1.5,
        Naming(("f", "f(x)", "f(u)", "f(u,v)"), "grenze entscheidungsgrenze", curve=True),
        _boundary,
        (boundary_without_b, boundary_b_reversed, boundary_is_margin, boundary_not_mapped_back),
        needs=("w", "b"),
        follow=lambda ex, own: filter(None, [_curve(ex, *_own_plane(ex, own))]),
        inputs=_rounded,
        ansatz=_all_terms,
    ),
    Part[Lifted, Real](
        "factor",
        "scalar",
        1.5,
        Naming(("s",), "s faktor"),
        lambda ex: sqrt(factor_squared(ex)),
        (factor_root_forgotten, factor_cross_term_once),
        is_root=True,
    ),
)
_SHAPES: Mapping[Difficulty, Shape] = {
    "easy": Shape(ON_A_LINE, dimension=1, reach=7, size=5, support=2, denominators=(4, 26)),
    "medium": Shape(SIMPLE, dimension=2, reach=3, size=5, support=2, denominators=(4, 17)),
    "hard": Shape(MIXED, dimension=2, reach=3, size=6, support=3, denominators=(4, 17)),
}


class FeatureKind(Kind[Lifted]):
    family = FeatureFamily()

    def parts(self, difficulty: Difficulty) -> tuple[AnyPart, ...]:
        return _PARTS

    def outline(self) -> Sequence[str]:
        return [f"points: {', '.join(f'{name} {s.size} in {s.dimension}D' for name, s in _SHAPES.items())}"]

    def worked(self, instance: Lifted) -> Mapping[str, object]:
        return {**method_for(instance), "boundary": _boundary(instance)}

    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> Lifted:
        assert isinstance(request, FeatureRequest)
        conventions, shape = Conventions.of(notation), _SHAPES[request.difficulty]
        if request.data:
            data = replace(request.data.problem, conventions=conventions)
            problem = lifted(data, phi := _map_for(data, request.map))
            return Svm(
                problem, solve_cached(problem), request.difficulty, Lifting(data.points, phi, random_kernel(rng))
            )
        attempts = liftings(replace(shape, size=request.size or shape.size), request.difficulty, conventions, rng)
        return first_fit(self, request.difficulty, attempts, pool, "lower `size`")

    def stored(self, instance: Lifted) -> Json:
        lifting = instance.posed
        return {
            **svm_to_json(instance),
            "points": list(map(as_texts, lifting.points)),
            "map": as_text(lifting.phi),
            "matched": {"coef0": str(lifting.kernel.coef0), "gamma": str(lifting.kernel.gamma)},
        }

    def restored(self, stored: Json, notation: Notation) -> Lifted:
        data, phi = svm_from_json(stored, Conventions.of(notation)), map_from(stored["map"])
        lifting = Lifting(data.problem.points, phi, Polynomial(2, **stored["matched"]))
        return Svm(lifted(data.problem, phi), data.solution, data.difficulty, lifting)


def _map_for(data: Problem, own: Sequence[str] | None) -> FeatureMap:
    """The instructor's, or else the first of the usual ones that separates the data."""
    if is_separable(data):
        raise InputError("this data does not suit feature-map: a plane already separates it, so it needs no map")
    usual = ON_A_LINE[:1] if data.dimension == 1 else (*SIMPLE, *MIXED)
    for phi in [map_from(own)] if own else usual:
        if is_separable(lifted(data, phi)):
            return phi
    advice = "its images under `map` are not separable" if own else "no usual map separates it; give one as `map`"
    raise InputError(f"this data does not suit feature-map: {advice}")


KIND = FeatureKind("feature-map", "map data that no line separates, solve there, and give the boundary; a kernel's map")
