"""One SMO step on a pair of multipliers, with clipping."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from generator.errors import InputError
from generator.exact.rational import HALF, QUARTER
from generator.exact.surd import Real, clip
from generator.exact.vectors import Reals, dot
from generator.exercise import Kind, Pool
from generator.families.svm.conditions import BOX, DUAL
from generator.families.svm.problem import Conventions, Problem
from generator.families.svm.relatives import first_fit
from generator.families.svm.smo import mistakes
from generator.families.svm.smo.family import FEASIBLE, SmoFamily
from generator.families.svm.smo.options import SmoRequest
from generator.families.svm.smo.sampler import Shape, steps, steps_on
from generator.families.svm.smo.step import Step
from generator.families.svm.smo.vocabulary import BOUNDS, multiplier
from generator.families.svm.vocabulary import ANY_SQUARED_NORM
from generator.options import Difficulty, Notation, Request
from generator.part import AnyPart, Part, Round, mistake
from generator.stored import as_texts, matrix_from, vector_from
from generator.values import Json, Own, Value
from generator.vocabulary import Naming


def _error(name: str, point: Callable[[Step], int]) -> Part[Step, Real]:
    def key(ex: Step) -> Fraction:
        return ex.errors[point(ex)]

    @mistake(HALF)
    def error_sign_reversed(ex: Step) -> Iterator[Real]:
        yield -key(ex)

    @mistake(QUARTER)
    def error_without_label(ex: Step) -> Iterator[Real]:
        yield key(ex) + ex.y(point(ex))

    @mistake(QUARTER)
    def error_without_b(ex: Step) -> Iterator[Real]:
        yield key(ex) - ex.problem.conventions.sign * ex.b

    @mistake(QUARTER)
    def error_labels_dropped(ex: Step) -> Iterator[Real]:
        x = ex.x(point(ex))
        yield key(ex) + dot(ex.problem.weights(ex.problem.signed(ex.alpha)), x) - dot(ex.w, x)

    known = error_sign_reversed, error_without_label, error_without_b, error_labels_dropped
    return Part(name, "scalar", 1, Naming(("e",), f"e{name[-1]}"), key, known, entry=point)


def _error_with_own_w(ex: Step, own: Own) -> Iterator[Real]:
    """Where the first error is off through a slip in w: in one coordinate, in one point's term, or in its factor."""
    off = own.number("error_i", ex.errors[ex.i]) - ex.errors[ex.i]
    terms = (x for x, alpha in zip(ex.problem.points, ex.alpha, strict=True) if alpha)
    effects = (
        *zip(ex.x(ex.i), ex.x(ex.j), strict=True),
        *((dot(x, ex.x(ex.i)), dot(x, ex.x(ex.j))) for x in (*terms, ex.w)),
    )
    return (ex.errors[ex.j] + off * second / first for first, second in effects if first)


def _own_errors(ex: Step, own: Own) -> tuple[Real, Real]:
    return own.number("error_i", ex.errors[ex.i]), own.number("error_j", ex.errors[ex.j])


def _unclipped_from_own(ex: Step, own: Own) -> Iterator[Real]:
    """Equal errors leave αⱼ as it stands on the sheet."""
    error_i, error_j = _own_errors(ex, own)
    if (eta := own.number("eta", ex.eta)) != 0 and error_i != error_j:
        yield ex.unclipped_from(error_i, error_j, eta)


def _clipped_from_own(ex: Step, own: Own) -> Iterator[Real]:
    low, high = own.vector("bounds", ex.bounds)
    if not low > high:
        clipped = clip(own.number("unclipped", ex.unclipped), low, high)
        if "unclipped" in own or clipped not in (0, ex.C):  # else it is a guess between the two
            yield clipped


def _b_from_own(ex: Step, own: Own) -> Iterator[Real]:
    """From the new w, or from the errors as Platt does it. Where both or neither are free, the mean will do."""
    alpha, sign = ex.own_alpha(own), ex.problem.conventions.sign
    free = ex.free_in(alpha)
    errors = dict(zip((ex.i, ex.j), _own_errors(ex, own), strict=True))
    offsets = {k: ex.offset(k, alpha) - sign * (error - ex.errors[k]) for k, error in errors.items()}
    yield from (offsets[k] for k in free)
    if len(free) != 1:
        yield (offsets[ex.i] + offsets[ex.j]) / 2


def _rounded(*sources: Part[Step, Real]) -> Callable[[Step, Own, Round], Iterable[Mapping[str, Value]]]:
    return lambda ex, own, rounded: [{p.name: rounded(own.number(p.name, p.key(ex))) for p in sources}]


def _rounded_pair(ex: Step, own: Own, rounded: Round) -> Iterator[Mapping[str, Value]]:
    alpha = ex.own_alpha(own)
    yield {"alpha_i": rounded(alpha[ex.i - 1]), "alpha_j": rounded(alpha[ex.j - 1])}


def _is_outside_box(ex: Step, value: Real) -> bool:
    return value < 0 or value > ex.C


def _is_trivial(ex: Step, value: Real) -> bool:
    """Any other number leaves the same work to do."""
    return value in (0, 1, -1)


_ERRORS = (
    _error("error_i", lambda ex: ex.i),
    replace(_error("error_j", lambda ex: ex.j), akin=("error_i",), follow=_error_with_own_w),
)
_ETA = Part[Step, Real](
    "eta",
    "scalar",
    0.5,
    Naming(("η",), "η", respellings=(ANY_SQUARED_NORM,)),
    lambda ex: ex.eta,
    (mistakes.eta_cross_term_once, mistakes.eta_cross_term_added, mistakes.eta_sign_reversed),
    eases=_is_trivial,
)
_UNCLIPPED = Part[Step, Real](
    "unclipped",
    "scalar",
    2,
    multiplier("ungeclippt unbeschränkt"),
    lambda ex: ex.unclipped,
    (mistakes.step_reversed, mistakes.step_other_objective, mistakes.step_not_added),
    needs=("error_i", "error_j", "eta"),
    follow=_unclipped_from_own,
    inputs=_rounded(*_ERRORS),
    eases=lambda ex, value: True if value in ex.alpha else None,  # copied from the table
    entry=lambda ex: ex.j,
)
_BOUNDS = Part[Step, Reals](
    "bounds",
    "vector",
    1.5,
    BOUNDS,
    lambda ex: ex.bounds,
    (mistakes.bounds_of_other_case, mistakes.bounds_of_box_alone, mistakes.bounds_of_partner),
    all_or_nothing=True,  # one of the two is 0 or C
    forbidden=lambda ex, bounds: any(_is_outside_box(ex, each) for each in bounds),
    eases=lambda ex, bounds: not bounds[0] < bounds[1],
)
_ALPHA_J = Part[Step, Real](
    "alpha_j",
    "scalar",
    1,
    multiplier("αj aj λj lambdaj"),
    lambda ex: ex.new_j,
    (mistakes.not_clipped, mistakes.clipped_to_box_alone),
    needs=("unclipped", "bounds"),
    follow=_clipped_from_own,
    forbidden=_is_outside_box,
    eases=lambda ex, value: value in (0, ex.old(ex.j)),
    conditions=(DUAL, BOX),
    entry=lambda ex: ex.j,
)
_ALPHA_I = Part[Step, Real](
    "alpha_i",
    "scalar",
    1,
    multiplier("αi ai λi lambdai"),
    lambda ex: ex.new_i,
    (mistakes.partner_moved_wrong_way, mistakes.partner_from_unclipped, mistakes.partner_not_moved),
    needs=("alpha_j",),
    follow=lambda ex, own: [ex.partner(own.number("alpha_j", ex.new_j))],
    inputs=_rounded(_ALPHA_J),
    forbidden=_is_outside_box,
    conditions=FEASIBLE,
    sees=("alpha_j",),
    entry=lambda ex: ex.i,
)
_B: Part[Step, Any] = Part[Step, Real](
    "b",
    "scalar",
    2,
    Naming(("b",), "w0 bias"),
    lambda ex: ex.new_b,
    (replace(mistakes.b_sign_reversed, turns=lambda ex, b: -b), mistakes.b_from_clipped_point, mistakes.b_from_old_w),
    needs=("alpha_j", "alpha_i"),
    akin=("error_i", "error_j"),
    follow=_b_from_own,
    inputs=_rounded_pair,
)
_PARTS: tuple[Part[Step, Any], ...] = (*_ERRORS, _ETA, _UNCLIPPED, _BOUNDS, _ALPHA_J, _ALPHA_I)
_SHAPES: Mapping[Difficulty, Shape] = {
    "easy": Shape(size=4, support=4, reach=2, etas=(2, 4, 5, 8, 10)),
    "medium": Shape(size=5, support=4, reach=3, etas=(5, 8, 9, 10, 13)),
    "hard": Shape(size=6, support=5, reach=3, etas=(5, 8, 9, 10, 13)),
}
_COSTS = Fraction(3, 2), Fraction(2), Fraction(5, 2)


class SmoKind(Kind[Step]):
    family = SmoFamily()

    def parts(self, difficulty: Difficulty) -> tuple[AnyPart, ...]:
        return (*_PARTS, _B) if difficulty == "hard" else _PARTS

    def outline(self) -> Sequence[str]:
        return [f"points: {', '.join(f'{name} {shape.size} in 2D' for name, shape in _SHAPES.items())}"]

    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> Step:
        assert isinstance(request, SmoRequest)
        conventions, shape = Conventions.of(notation), _SHAPES[request.difficulty]
        if request.data:
            return _on_own_data(request, conventions, "b" in self.asked(request), rng)
        size, cost = request.size or shape.size, request.C or rng.choice(_COSTS) / conventions.scale
        attempts = steps(replace(shape, size=size, support=min(size, shape.support)), cost, conventions, rng)
        return first_fit(self, request.difficulty, attempts, pool, "choose a `C` nearer to 1")

    def stored(self, instance: Step) -> Json:
        return {
            "points": list(map(as_texts, instance.problem.points)),
            "labels": list(instance.problem.labels),
            "C": str(instance.C),
            "start": {"alpha": as_texts(instance.alpha), "b": str(instance.b), "pair": [instance.i, instance.j]},
        }

    def restored(self, stored: Json, notation: Notation) -> Step:
        points, start = matrix_from(stored["points"]), stored["start"]
        problem = Problem(points, tuple(stored["labels"]), Fraction(stored["C"]), None, Conventions.of(notation))
        return Step(problem, vector_from(start["alpha"]), Fraction(start["b"]), *start["pair"])


def _on_own_data(request: SmoRequest, conventions: Conventions, asks_for_b: bool, rng: Random) -> Step:
    problem = request.own_problem(conventions)
    if start := request.start:
        step = Step(problem, start.alpha, start.b, *start.pair)
        if asks_for_b and not step.anchor:
            raise InputError("after this step both multipliers are 0 or C, so neither fixes b: lower `difficulty`")
        return step
    if found := next((each for each in steps_on(problem, rng) if each and each.anchor), None):
        return found
    raise InputError("this data does not suit smo-step: no step was found on it; give one as `start`")


KIND = SmoKind("smo-step", "one step of SMO on a pair of multipliers, with clipping")
