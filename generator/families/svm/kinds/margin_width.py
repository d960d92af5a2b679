"""The width of the strip from the multipliers alone."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from random import Random

from generator.exact.rational import HALF, QUARTER
from generator.exact.surd import Real, sqrt
from generator.exact.vectors import dot, total
from generator.families.svm.following import rounded_inputs
from generator.families.svm.instance import Hidden, Solved, Svm
from generator.families.svm.kind import SvmKind, levels
from generator.families.svm.mistakes import plane
from generator.families.svm.parts import WIDTH
from generator.families.svm.sampler import Shape
from generator.part import Part, mistake
from generator.values import Own
from generator.vocabulary import Naming


@mistake()
def norm_from_squares(ex: Solved) -> Iterator[Real]:
    yield ex.problem.conventions.scale * dot(ex.alpha, ex.alpha)


@mistake(QUARTER)
def hidden_alpha_left_out(ex: Solved) -> Iterator[Real]:
    if ex.hidden is not None:
        yield ex.solution.norm_squared - ex.problem.conventions.scale * ex.alpha[ex.hidden]


@mistake(HALF)
def norm_other_objective(ex: Solved) -> Iterator[Real]:
    yield ex.solution.norm_squared * plane.other_objective(ex)


@mistake(HALF)
def norm_not_squared(ex: Solved) -> Iterator[Real]:
    yield sqrt(ex.solution.norm_squared)


def hide_one(ex: Svm[None], rng: Random, plan: float) -> Svm[Hidden | None]:
    if ex.difficulty == "easy":
        return ex
    # Leaving out a class's only multiplier gives half the sum, just as the other objective does.
    labels = [ex.problem.labels[s - 1] for s in ex.support]
    shared = [s for s in sorted(ex.support) if labels.count(ex.problem.labels[s - 1]) > 1]
    return ex.posing(Hidden(rng.choice(shared or sorted(ex.support)) - 1))


def _norm_from_alpha(ex: Solved, own: Own) -> Iterator[Real]:
    """Both classes carry the same weight, so either one gives the sum."""
    alpha, labels = own.vector("alpha", ex.alpha), ex.problem.labels
    sums = [total(alpha), *(2 * dot(alpha, [y == label for y in labels]) for label in (1, -1))]
    return (ex.problem.conventions.scale * each for each in sums)


_EASY_SQUARES = {Fraction(n) ** power for n in range(1, 11) for power in (2, -2)}
NORM = Part[Solved, Real](
    "norm_w_squared",
    "scalar",
    1.5,
    Naming(("‖w‖^2", "w w", "⟨w, w⟩"), "‖w‖2 ‖w‖^2 ||w||2 ||w||^2 |w|2 |w|^2"),
    lambda ex: ex.solution.norm_squared,
    (norm_from_squares, hidden_alpha_left_out, norm_other_objective, norm_not_squared),
    follow=_norm_from_alpha,
    inputs=rounded_inputs,
    eases=lambda ex, value: True if value in _EASY_SQUARES else None,
)
_WIDTH_MISTAKES = (*WIDTH.mistakes, plane.width_from_squares, plane.width_other_objective)

KIND = SvmKind(
    "margin-width",
    "from labels and α alone, find ‖w‖² and the width",
    levels(
        (NORM, replace(WIDTH, marks=1.5, mistakes=_WIDTH_MISTAKES)),
        easy=Shape(size=6, support=4, denominators=(4, 25), dimension=3),
        medium=Shape(size=6, support=4, denominators=(6, 36), dimension=3),
        hard=Shape(size=8, support=4, denominators=(20, 100), dimension=3),
    ),
    pose=hide_one,
    shows_points=False,
)
