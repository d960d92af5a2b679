"""From ticks to a share."""

import pytest

from generator.part import Criterion
from graders.marks import share_by
from tests.support.examples import F

RUBRIC = [Criterion("idea", F("3")), Criterion("end", F("1")), Criterion("slip", F("-2"))]


@pytest.mark.parametrize(
    ("ticks", "share"), [("", "0"), ("idea", "3/4"), ("idea end", "1"), ("idea slip", "1/4"), ("end slip", "0")]
)
def test_a_deduction_never_goes_below_nought_or_into_the_maximum(ticks, share):
    assert share_by(RUBRIC, ticks.split()) == F(share)


def test_a_rubric_of_nothing_gives_nothing():
    assert share_by([], ["idea"]) == 0
