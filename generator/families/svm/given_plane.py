"""A separating plane that need not be the best: distances from it, its margins, and its canonical scale."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from generator.exact.rational import HALF, QUARTER, ZERO
from generator.exact.surd import Real, sqrt
from generator.exact.vectors import Reals, Vector, dot, times
from generator.families.svm.conditions import Candidate
from generator.families.svm.instance import Svm
from generator.part import Part, Round, last_step, mistake
from generator.values import Own
from generator.vocabulary import Naming

_SMALL = 4


@dataclass(frozen=True)
class Plane:
    w: Vector
    b: Fraction
    point: int  # whose distance is asked for, from 1


WithPlane: TypeAlias = Svm[Plane]


def given(ex: WithPlane) -> Candidate[Fraction]:
    return Candidate(ex.problem, ex.posed.w, ex.posed.b, ())


def functional(ex: WithPlane) -> Fraction:
    return min(given(ex).margins)


def square(ex: WithPlane) -> Fraction:
    return dot(ex.posed.w, ex.posed.w)


def _over_norm(ex: WithPlane, value: Real) -> Real:
    return value * sqrt(1 / square(ex))


def _over_own_norm(ex: WithPlane, own: Own, value: Real) -> Iterator[Real]:
    """Over ‖w‖, and over the norm that the student's distance implies."""
    yield _over_norm(ex, value)
    if "distance" in own:
        yield value * abs(own.number("distance", ZERO)) / height(ex)


def height(ex: WithPlane) -> Fraction:
    """|f| at the point whose distance is asked for."""
    return given(ex).margins[ex.posed.point - 1]


def _distance(
    name: str, value_of_f: Callable[[WithPlane], Fraction], symbols: tuple[str, ...]
) -> Part[WithPlane, Real]:
    @mistake(HALF)
    def distance_signed(ex: WithPlane) -> Iterator[Real]:
        if value_of_f(ex) < 0:
            yield _over_norm(ex, value_of_f(ex))

    @mistake()
    def norm_not_divided(ex: WithPlane) -> Iterator[Real]:
        yield abs(value_of_f(ex))

    @mistake(QUARTER)
    def divided_by_square(ex: WithPlane) -> Iterator[Real]:
        yield abs(value_of_f(ex)) / square(ex)

    return Part[WithPlane, Real](
        name,
        "scalar",
        1,
        Naming(symbols, tolerated=("margin",)),
        lambda ex: _over_norm(ex, abs(value_of_f(ex))),
        (distance_signed, norm_not_divided, divided_by_square),
        is_root=True,
    )


DISTANCE = _distance(
    "distance", lambda ex: height(ex) * ex.problem.labels[ex.posed.point - 1], ("d", "distance", "d(x)", "d(x, h)")
)
ORIGIN = replace(
    _distance(
        "origin", lambda ex: ex.problem.conventions.sign * ex.posed.b, ("d", "distance", "d(0)", "d(0, h)", "origin")
    ),
    akin=("distance",),
    follow=lambda ex, own: _over_own_norm(ex, own, abs(ex.posed.b)),
)


@mistake(QUARTER)
def functional_labels_dropped(ex: WithPlane) -> Iterator[Real]:
    yield min(ex.problem.signed(given(ex).margins))


@mistake(QUARTER)
def functional_of_one_class(ex: WithPlane) -> Iterator[Real]:
    pairs = list(zip(given(ex).margins, ex.problem.labels, strict=True))
    if (larger := max(min(m for m, y in pairs if y == label) for label in (1, -1))) != functional(ex):
        yield larger


@mistake(QUARTER)
def margins_confused(ex: WithPlane) -> Iterator[Real]:
    yield _over_norm(ex, functional(ex))


def geometric(ex: WithPlane) -> Real:
    return _over_norm(ex, functional(ex))


@last_step(HALF, geometric)
def geometric_doubled(ex: WithPlane, margin: Real) -> Real:
    return 2 * margin


@mistake()
def taken_for_canonical(ex: WithPlane) -> Iterator[Real]:
    return (_over_norm(ex, Fraction(span)) for span in (1, 2) if functional(ex) not in (span, HALF * span))


@last_step(QUARTER, geometric, must_show=True)
def divided_by_square(ex: WithPlane, margin: Real) -> Real:
    return _over_norm(ex, margin)


def _factors(ex: WithPlane, own: Own) -> Iterator[Real]:
    """By which the student has rescaled the plane."""
    k = next(k for k, x in enumerate(ex.posed.w) if x)
    if "w" in own and (factor := own.vector("w", ())[k] / ex.posed.w[k]) != 1:
        yield factor
    if margin := own.number("functional", functional(ex)):
        yield 1 / margin


def _rounded_factor(ex: WithPlane, own: Own, rounded: Round) -> Iterator[dict[str, Real]]:
    if (margin := own.number("functional", functional(ex))) and (factor := rounded(1 / margin)):
        yield {"functional": 1 / factor}


@mistake(QUARTER)
def multiplied_by_margin(ex: WithPlane) -> Iterator[Reals]:
    yield times(functional(ex), ex.posed.w)


@mistake()
def unit_normal(ex: WithPlane) -> Iterator[Reals]:
    yield tuple(_over_norm(ex, x) for x in ex.posed.w)


@mistake()
def b_not_rescaled(ex: WithPlane) -> Iterator[Real]:
    yield ex.posed.b


def _eases(ex: WithPlane, value: Real) -> bool | None:
    """A small number is what first comes to mind, unless it is a slip away or the margin of another point."""
    if value in given(ex).margins or abs(value - functional(ex)) <= 2:
        return False
    return True if abs(value) <= _SMALL else None


_MARGIN_NAMES = ("margin", "γ", "gamma", "ρ", "m")
MARGIN_PARTS = (
    Part[WithPlane, Real](
        "functional",
        "scalar",
        1,
        Naming(("functional", *_MARGIN_NAMES), "funktional functionalmargin"),
        functional,
        (functional_labels_dropped, functional_of_one_class, margins_confused),
        eases=_eases,
    ),
    Part[WithPlane, Real](
        "geometric",
        "scalar",
        1,
        Naming(("geometric", *_MARGIN_NAMES, "d", "distance"), "geometrisch geometricmargin"),
        geometric,
        (geometric_doubled, taken_for_canonical, divided_by_square),
        needs=("functional",),
        akin=("distance",),
        forbidden=lambda ex, margin: margin < 0,  # the plane is said to separate the classes
        follow=lambda ex, own: _over_own_norm(ex, own, own.number("functional", functional(ex))),
        is_root=True,
    ),
    Part[WithPlane, Reals](
        "w",
        "vector",
        1,
        Naming(("w", "w'")),
        lambda ex: times(1 / functional(ex), ex.posed.w),
        (multiplied_by_margin, unit_normal),
        needs=("functional",),
        follow=lambda ex, own: (tuple(factor * x for x in ex.posed.w) for factor in _factors(ex, own)),
        inputs=_rounded_factor,
        symbol="w_{0}",
    ),
    Part[WithPlane, Real](
        "b",
        "scalar",
        1,
        Naming(("b", "b'"), "w0 bias"),
        lambda ex: ex.posed.b / functional(ex),
        (b_not_rescaled,),
        needs=("functional", "w"),
        follow=lambda ex, own: (factor * ex.posed.b for factor in _factors(ex, own)),
        inputs=_rounded_factor,
    ),
)
