"""Given the data and the optimal multipliers, find the plane."""

from generator.families.svm.kind import SvmKind, as_it_is, levels
from generator.families.svm.parts import B, W
from generator.families.svm.sampler import Shape

KIND = SvmKind(
    "compute-b",
    "from data and the optimal α, find w and b",
    levels(
        (W, B),
        easy=Shape(size=5, support=2, denominators=(2, 25)),
        medium=Shape(size=5, support=3, denominators=(6, 36)),
        hard=Shape(size=6, support=4, denominators=(16, 72), dimension=3),
    ),
    pose=as_it_is,
    given=("alpha",),
)
