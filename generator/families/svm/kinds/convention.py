"""Convert a solution from the other objective, with or without the ½, to the course's."""

from collections.abc import Iterator
from dataclasses import replace

from generator.exact.rational import HALF, QUARTER
from generator.exact.surd import Real
from generator.exact.vectors import Reals, Vector, times
from generator.families.svm.instance import Solved
from generator.families.svm.kind import Level, SvmKind, as_it_is
from generator.families.svm.mistakes import plane
from generator.families.svm.parts import ALPHA, PRIMAL_VALUE, WIDTH, B, W
from generator.families.svm.sampler import Shape
from generator.part import mistake


def foreign_alpha(ex: Solved) -> Vector:
    return times(1 / plane.other_objective(ex), ex.alpha)


@mistake()
def alpha_not_converted(ex: Solved) -> Iterator[Reals]:
    yield foreign_alpha(ex)


@mistake(QUARTER)
def alpha_converted_backwards(ex: Solved) -> Iterator[Reals]:
    yield times(1 / plane.other_objective(ex), foreign_alpha(ex))


@mistake(HALF)
def width_from_foreign_alpha(ex: Solved) -> Iterator[Real]:
    yield plane.width_of(ex, ex.solution.norm_squared / plane.other_objective(ex))


_ALPHA = replace(
    ALPHA,
    marks=1.5,
    mistakes=(alpha_not_converted, alpha_converted_backwards),
    needs=(),
    follow=lambda ex, own: [times(plane.other_objective(ex), own.vector("foreign", ()))],
    inputs=lambda ex, own, rounded: [{"foreign": tuple(map(rounded, foreign_alpha(ex)))}],
    sees=("w", "b"),
)
_W = replace(W, marks=1, sees=("alpha",))
_REST = (
    replace(WIDTH, mistakes=(*WIDTH.mistakes, width_from_foreign_alpha)),
    replace(PRIMAL_VALUE, marks=0.5, akin=("width",)),
)

KIND = SvmKind(
    "convention",
    "convert a solution between the objectives with and without the ½",
    {
        "easy": Level(Shape(size=5, support=2, denominators=(2, 25)), (_ALPHA, _W, *_REST)),
        "medium": Level(Shape(size=5, support=3, denominators=(6, 36)), (_ALPHA, _W, *_REST)),
        "hard": Level(
            Shape(size=6, support=4, denominators=(12, 60), dimension=3),
            (_ALPHA, _W, replace(B, marks=1, sees=("alpha", "w")), *_REST),
        ),
    },
    pose=as_it_is,
    facts=lambda ex: {"foreign_alpha": foreign_alpha(ex)},
)
