"""Lines `… = 0` and half-spaces `… ≥ 0`, each given by a linear polynomial of which only the ratios matter."""

from generator.exact.polynomial import Poly
from generator.exact.vectors import whole


def in_whole_numbers(line: Poly) -> Poly:
    """The same for all equations of one line: no common factor, and the first coefficient positive."""
    scaled = Poly(dict(zip(line.terms, whole(list(line.terms.values())), strict=True)))
    return -scaled if line.variables and scaled.coefficient(line.variables[0]) < 0 else scaled


def standardised(half_space: Poly) -> Poly:
    """The same for all positive multiples: the constant is ±1, or else the last coefficient is."""
    last = half_space.coefficient() or half_space.coefficient(*half_space.variables[-1:])
    return half_space * (1 / abs(last)) if last else half_space
