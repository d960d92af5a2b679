"""The whole solution from the data alone."""

from collections.abc import Iterator
from dataclasses import replace

from generator.exact.vectors import Reals
from generator.families.svm.conditions import HARD_MARGIN, IN_W, PRIMAL, SLACKNESS
from generator.families.svm.following import w_from_active_points
from generator.families.svm.instance import Solved
from generator.families.svm.kind import SvmKind, as_it_is, levels
from generator.families.svm.mistakes import plane
from generator.families.svm.parts import ALPHA, MARGIN_POINTS, WIDTH, B, W
from generator.families.svm.sampler import Shape
from generator.families.svm.solver import stationary_on
from generator.families.svm.working import Working
from generator.values import Own, Points


def _w_from_own(ex: Solved, own: Own) -> Iterator[Reals]:
    """Some find α first, though the sheet asks for it later."""
    if "alpha" in own:
        yield ex.problem.weights(own.vector("alpha", ex.alpha))
    if "margin_points" in own:
        yield from w_from_active_points(ex.problem, own.get("margin_points", ex.on_margin))


def is_far_fetched(ex: Solved, points: Points) -> bool | None:
    """Where no more than half are right, an honest guess has the others next to the strip."""
    margins, labels = ex.optimum.margins, ex.problem.labels
    outer = [(labels[i], m) for i, m in enumerate(margins) if m > 1]
    is_far = any(y == labels[s - 1] and m < margins[s - 1] for s in points for y, m in outer)
    return True if is_far and 2 * len(points & ex.on_margin) <= len(points) else None


def misclassifies(ex: Solved, points: Points) -> bool:
    """Whether the plane of this guess fails to separate a point, which the sheet's plot shows at a glance."""
    guess = stationary_on(ex.problem, tuple(sorted(i - 1 for i in points)))
    return bool(guess and guess.w and any(guess.w) and min(guess.margins) <= 0)


def method_for(ex: Solved) -> dict[str, object]:
    """The shortest way to the plane: from a pair of support vectors, from f(xᵢ) = yᵢ, or through the multipliers."""
    system = None if len(ex.support) == 2 else Working(ex).plane_system()
    return {"method": "pair" if len(ex.support) == 2 else "plane" if system else "gram", "system": system}


_TRIPLE = ("w", "b", "alpha")
PARTS = (
    replace(MARGIN_POINTS, marks=2, eases=is_far_fetched, forbidden=misclassifies),
    replace(
        W,
        mistakes=(plane.w_sign_reversed, plane.w_wrong_scale),
        needs=("margin_points",),
        follow=_w_from_own,
        inputs=lambda ex, own, rounded: [{"alpha": tuple(map(rounded, ex.alpha))}],
        conditions=(IN_W, PRIMAL, SLACKNESS),
        sees=_TRIPLE,
    ),
    replace(B, marks=1, needs=("margin_points", "w"), sees=_TRIPLE),
    replace(ALPHA, marks=2, needs=("margin_points", "w"), conditions=HARD_MARGIN, sees=_TRIPLE),
    replace(WIDTH, mistakes=(*WIDTH.mistakes, plane.width_from_rescaled_w)),
)

KIND = SvmKind(
    "solve-svm",
    "from the data alone, find the margin points, w, b, α and the width",
    levels(
        PARTS,
        easy=Shape(size=5, support=2, denominators=(2, 25)),
        medium=Shape(size=6, support=3, denominators=(6, 36)),
        hard=Shape(size=8, support=3, denominators=(16, 72), reach=7),
    ),
    pose=as_it_is,
    facts=method_for,
)
