"""The unknowns of the Lagrangian, the dual and the decision function."""

from generator.exact.polynomial import Letter

WEIGHT = Letter(0, "w", "w", subject=True)
MULTIPLIER = Letter(1, "α", "a", rising=True)
COORDINATES = tuple((Letter(rank, name, name), 0) for rank, name in enumerate("uvt", 2))
OFFSET = Letter(5, "b", "b"), 0
