"""What becomes of a solution when the data or C changes. The instance is the SVM after the change."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from operator import add
from random import Random
from typing import Annotated, Any, Self

from markupsafe import Markup
from pydantic import BeforeValidator, Field, model_validator

from generator.exact.linear import solved_by_hand
from generator.exact.rational import HALF, ONE, QUARTER, ZERO
from generator.exact.surd import Real
from generator.exact.vectors import Reals, as_fractions, dot, numbered
from generator.exercise import Pool
from generator.families.svm.changes import Change, Changed, arithmetic, mapped, moves, other_costs
from generator.families.svm.conditions import CONDITIONS, IN_W, PRIMAL, SLACKNESS
from generator.families.svm.following import alpha_from_active_points
from generator.families.svm.instance import Svm
from generator.families.svm.kind import SvmKind, levels
from generator.families.svm.kinds.solve_svm import method_for
from generator.families.svm.mistakes import changes as wrong
from generator.families.svm.mistakes import plane
from generator.families.svm.mistakes.alpha import stationarity
from generator.families.svm.options import SvmRequest
from generator.families.svm.parts import ALPHA, WIDTH, B, W
from generator.families.svm.problem import Conventions
from generator.families.svm.sampler import Shape
from generator.families.svm.solver import spread
from generator.families.svm.stored import svm_from_json, svm_to_json
from generator.families.svm.working import Working
from generator.options import Difficulty, Notation, Request, chosen
from generator.part import Part
from generator.render import formula
from generator.stored import as_texts, vector_from
from generator.values import Json, Own, Points

_AFFINE, _ALONE = ("scale", "shift", "relabel"), ("move", "c")
# Under each of these, all four answers differ from what is printed.
_USUAL: dict[Difficulty, tuple[str, ...]] = {
    "easy": ("relabel", "scale"),
    "medium": ("scale", "shift"),
    "hard": ("move",),
}
_COARSEST = {"easy": 6, "medium": 9, "hard": 12}  # common denominator of the new solution; the finest is six times that
_COSTS = (HALF, ONE, Fraction(2), QUARTER)


def _change_names(given: object) -> list[str]:
    names = sorted(
        {chosen(name, (*_AFFINE, *_ALONE)) for name in (given if isinstance(given, list) else str(given).split(","))}
    )
    if not names or (names[1:] and set(names) & set(_ALONE)):
        raise ValueError("give `move`, or `C`, or any of `scale`, `shift` and `relabel`")
    return names


class WhatIfRequest(SvmRequest):
    change: Annotated[tuple[str, ...], BeforeValidator(_change_names)] | None = Field(
        default=None, description="what-if only: `move`, or `C`, or any of `scale`, `shift` and `relabel`"
    )

    @model_validator(mode="after")
    def _cost_is_changed(self) -> Self:
        if self.C and self.change != ("c",):
            raise ValueError("`C` needs `change: C`")
        return self


def _is_fair(ex: Changed) -> bool:
    before, least = ex.posed.before, _COARSEST[ex.difficulty]
    is_alike = len(ex.on_margin) == len(ex.free) == len(before.free)
    # A slight shift could not be told from rounding.
    is_felt = not ex.posed.shift or abs(dot(ex.w, ex.posed.shift)) > QUARTER
    return is_alike and is_felt and least <= arithmetic(ex) <= 6 * least


def _pose(names: tuple[str, ...], ex: Svm[None], rng: Random, plan: float) -> Changed | None:
    if names[0] in _AFFINE:
        return mapped(ex, names, rng)
    tried = []
    for after in (moves if names == ("move",) else other_costs)(ex, rng):
        if _is_fair(after):
            return after
        tried.append(after)
    return min(tried, key=arithmetic, default=None)


class WhatIfKind(SvmKind[Change]):
    discloses = ("w", "b", "alpha")

    def options(self) -> type[Request]:
        return WhatIfRequest

    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> Changed:
        assert isinstance(request, WhatIfRequest)
        names, level = request.change or _USUAL[request.difficulty], self.levels[request.difficulty]
        if names == ("c",):
            level = replace(level, shape=replace(level.shape, bound=1, costs=_COSTS))
        usual: SvmKind[Change] = self
        kind = replace(usual, levels={request.difficulty: level}, pose=partial(_pose, names))
        return SvmKind.draw(kind, request, notation, rng, pool)

    def stored(self, instance: Changed) -> Json:
        """The data that the sheet shows stands where every kind has it."""
        change = instance.posed
        how = {
            "factor": str(change.factor),
            "shift": as_texts(change.shift),
            "flip": change.flip,
            "moved": change.moved,
        }
        return {**svm_to_json(change.before), "change": how, "after": svm_to_json(instance)}

    def restored(self, stored: Json, notation: Notation) -> Changed:
        how, conventions = stored["change"], Conventions.of(notation)
        before = svm_from_json(stored, conventions).posing(None)
        after = svm_from_json({**stored["after"], "difficulty": stored["difficulty"]}, conventions)
        return after.posing(
            Change(before, Fraction(how["factor"]), vector_from(how["shift"]), how["flip"], how["moved"])
        )


def _guesses(ex: Changed, w: Reals) -> dict[Real, Points]:
    """After a move one has to guess the margin points. Each b that puts both classes on the margin, with its points."""
    offsets = plane.offsets_for(ex, [dot(w, x) for x in ex.problem.points]) if ex.posed.moved else []
    groups = {b: numbered(each == b for each in offsets) for b in offsets}
    return {b: points for b, points in groups.items() if len({ex.problem.labels[s - 1] for s in points}) == 2}


def _alphas_for(ex: Changed, w: Reals) -> Iterator[Reals]:
    before = ex.posed.before
    if ex.problem.C:
        yield from _alphas_beside_bound(ex, w, ex.problem.C)
        return
    for points in (ex.on_margin, *_guesses(ex, w).values()):
        yield from alpha_from_active_points(ex, Own({"w": w, "margin_points": points}))
    if ex.posed.is_affine and plane.is_rescaled(ex, w):  # from Σαᵢ = ‖w‖²
        yield tuple(a * dot(w, w) / before.solution.norm_squared for a in before.alpha)


def _alphas_beside_bound(ex: Changed, w: Reals, cost: Fraction) -> Iterator[Reals]:
    """The task names the points at C; stationarity gives the free ones."""
    bound, free = tuple(a if a == cost else ZERO for a in ex.alpha), tuple(sorted(s - 1 for s in ex.free))
    rows, right = stationarity(ex, as_fractions(w), free)
    rest = [value - dot(row, bound) for value, row in zip(right, ex.problem.stationarity_rows(), strict=True)]
    for each in solved_by_hand(rows, rest) if free else ():
        yield tuple(map(add, bound, spread(ex.problem, free, each)))


def _alpha_from_w(ex: Changed, own: Own) -> Iterator[Reals]:
    """The old α can be copied from the sheet, whatever it follows from."""
    return (each for each in _alphas_for(ex, own.vector("w", ex.w)) if each != ex.posed.before.alpha)


def _b_from_w(ex: Changed, own: Own) -> Iterator[Real]:
    """From a point on the margin, or as the worked solution does it, from the old b and the shift."""
    w, before = own.vector("w", ex.w), ex.posed.before
    found = [*B.follow(ex, own), *_guesses(ex, w)]
    if ex.posed.is_affine and any(ex.posed.shift):
        found.append(ex.posed.flip * before.solution.b - ex.problem.conventions.sign * dot(w, ex.posed.shift))
    return (b for b in found if (w, b) != (before.w, before.solution.b))  # the old plane is on the sheet


def _facts(ex: Changed) -> dict[str, object]:
    change = ex.posed
    if not change.is_affine:
        return {"system": Working(ex).gram_system()} if ex.problem.C else method_for(ex)
    sign = ex.problem.conventions.sign
    shifted = [(-sign * w, t) for w, t in zip(ex.w, change.shift, strict=False)]
    terms = formula.products([(change.flip * change.before.solution.b, 1), *shifted])

    def multiple(factor: Fraction, symbol: str) -> Markup:
        return Markup(formula.combination([(factor, symbol)]))

    return {"multiple": multiple, "b": Markup(formula.calculation(terms, result=ex.solution.b))}


def _primed(part: Part[Any, Any], **changes: Any) -> Part[Changed, Any]:
    names = (*part.naming.names, f"{part.naming.names[0]}'")
    return replace(
        part, naming=replace(part.naming, names=names), before=lambda ex: part.key(ex.posed.before), **changes
    )


_TRIPLE = ("w", "b", "alpha")
PARTS = (
    _primed(
        W,
        marks=1.5,
        mistakes=(wrong.w_unchanged, wrong.w_scaled_with_points, wrong.w_not_turned, wrong.w_shifted_with_points),
        needs=(),
        conditions=(IN_W, PRIMAL, SLACKNESS),
        sees=_TRIPLE,
    ),
    _primed(
        B,
        marks=1.5,
        mistakes=(
            wrong.b_unchanged,
            wrong.b_scaled,
            wrong.b_shifted_backwards,
            wrong.b_shifted_by_old_w,
            wrong.b_sign_reversed,
        ),
        follow=_b_from_w,
    ),
    _primed(
        ALPHA,
        marks=2,
        mistakes=(
            wrong.alpha_unchanged,
            wrong.alpha_scaled_like_w,
            wrong.alpha_scaled_with_points,
            wrong.alpha_negated,
            wrong.alpha_scaled_with_c,
            wrong.alpha_doubled,
            wrong.alpha_halved,
        ),
        needs=("w",),
        follow=_alpha_from_w,
        conditions=tuple(CONDITIONS),
        sees=_TRIPLE,
    ),
    _primed(WIDTH, mistakes=(plane.width_other_margin, wrong.width_unchanged, wrong.width_scaled_like_w)),
)

KIND = WhatIfKind(
    "what-if",
    "points are scaled, shifted, relabelled or moved, or C changes: find the new w, b, α and width",
    levels(
        PARTS,
        easy=Shape(size=4, support=2, denominators=(2, 25)),
        medium=Shape(size=5, support=3, denominators=(6, 36)),
        hard=Shape(size=6, support=3, denominators=(6, 36), per_class=2),
    ),
    pose=partial(_pose, _USUAL["medium"]),
    is_fair=_is_fair,
    facts=_facts,
)
