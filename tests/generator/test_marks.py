"""An exercise's marks among its parts."""

from fractions import Fraction

import pytest

from generator.marks import split
from generator.registry import KINDS
from tests.support.examples import F


@pytest.mark.parametrize(
    ("kind", "total", "marks"),
    [
        ("dual-problem", "10", "2 2 3/4 15/4 3/4 3/4"),
        ("solve-svm", "1", "1/4 1/4 1/8 1/4 1/8"),
        ("check-kkt", "4", "3/4 1/2 3/2 5/4"),
        ("support-vectors", "4", "4/5 4/5 4/5 4/5 4/5"),
        ("compute-b", "0", "0 0"),
    ],
)
def test_examples(kind, total, marks):
    found = split(F(total), KINDS[kind].weights("medium"))
    assert [float(each) for each in found.values()] == pytest.approx(list(map(float, F(marks))), abs=0.08)
    assert all(each * 20 % 1 == 0 for each in found.values())


@pytest.mark.parametrize("kind", KINDS)
def test_whole_totals_are_split_in_round_numbers_and_equal_parts_are_equal(kind):
    weights = KINDS[kind].weights("medium")
    for total in map(Fraction, range(4, 21)):
        marks = split(total, weights)
        assert sum(marks.values()) == total
        assert all(marks[a] >= marks[b] > 0 for a in weights for b in weights if weights[a] > weights[b])
        if len(set(weights.values())) > 1:
            assert len(set(zip(weights.values(), marks.values(), strict=True))) == len(set(weights.values()))
            assert all(each * 4 % 1 == 0 for each in marks.values())


def test_any_total_adds_up_exactly():
    for total in F("0.01 0.07 1 3.33 10 999.99"):
        assert sum(split(total, dict.fromkeys("abc", Fraction(1))).values()) == total
