"""Given the data and the optimal plane, find the points on the margin and their multipliers."""

from generator.families.svm.kind import SvmKind, as_it_is, levels
from generator.families.svm.parts import ALPHA, MARGIN_POINTS
from generator.families.svm.sampler import Shape

KIND = SvmKind(
    "find-alpha",
    "from data and the optimal w and b, find the margin points and α",
    levels(
        (MARGIN_POINTS, ALPHA),
        easy=Shape(size=5, support=2, denominators=(2, 25)),
        medium=Shape(size=5, support=3, denominators=(6, 36)),
        hard=Shape(size=7, support=4, denominators=(16, 72), reach=7),
    ),
    pose=as_it_is,
    given=("w", "b"),
)
