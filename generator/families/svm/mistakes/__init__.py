"""Mistakes in the quantities that several kinds ask for. Those of one kind stand in its module.

A mistake keeps half the marks if the method was right but for a sign, a scale, an order or the
convention; a quarter if one step of the method was wrong; nothing if the formula itself was.
"""

from fractions import Fraction

QUARTER = Fraction(1, 4)
