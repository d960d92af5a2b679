"""Marking rule 3: what a decimal stands for, and what rounding on the way costs."""

import pytest

from generator.exact.interval import contains, ends
from generator.exact.surd import sqrt
from graders.reading import rounding
from graders.reading.arithmetic import literal
from graders.reading.values import Number
from tests.support.examples import F, exercise
from tests.support.marking import CORRECT, FOLLOWS, HALF, WRONG, feedback, outcome, verdict

# w = (2/3, 1/3) and b = -5/3, so far out that rounding w moves b: to -1.78 by the third point.
DISTANT = exercise("compute-b", ([(11, -20), (13, -18), (14, -20)], [-1, 1, 1]))
W = "(2/3, 1/3)"


@pytest.mark.parametrize(
    ("tolerance", "text", "reach"),
    [
        (rounding.nearest, "0.25", "1/200"),
        (rounding.nearest, "0.3", "1/20"),
        (rounding.calculated, "0.25", "1/100"),
        (rounding.calculated, "0.3", "1/20"),
        (rounding.nearly, "0.05", "1/200"),
        (rounding.nearly, "0.255", "1/2000"),
    ],
)
def test_the_reach_of_a_decimal(tolerance, text, reach):
    span = tolerance(literal(text))
    assert (span.value, *ends(span)) == (F(text), F(text) - F(reach), F(text) + F(reach))


def test_two_digits_are_nearly_right_while_one_unit_away():
    span = rounding.nearly(literal("0.51"))
    values = F("0.495 0.4951 0.5249 0.525")
    assert (span.value, [contains(span, each) for each in values]) == (F("0.51"), [False, True, True, False])


def test_only_two_places_are_taken_for_a_simple_fraction():
    numbers = [*map(literal, ("0.67", "0.7", "0.278")), Number(sqrt(F("2")), F("1/100"))]
    assert list(map(rounding.unrounded, numbers)) == [*F("2/3 7/10 5/18"), sqrt(F("2"))]


@pytest.mark.parametrize(
    ("w", "b", "expected"),
    [
        (W, "-1.78", ("partial", "1/2", "carried", ())),
        (W, "-1.8", ("partial", "1/2", "carried", ())),
        (W, "-1.7", ("partial", "1/2", "coarse", ())),
        (W, "-1.81", ("wrong", "0", "wrong", ())),
        ("(0.67, 0.33)", "-1.78", ("follow-through", "1", "follows", ("w",))),
        ("(0.67, 0.33)", "-1.8", ("partial", "1/2", "carried", ())),
        ("(0.7, 0.3)", "-1.78", ("follow-through", "1", "carried", ())),
        ("(0.7, 0.3)", "-1.8", ("follow-through", "1", "carried", ())),
        ("(0.7, 0.3)", "-1.7", ("partial", "1/2", "coarse", ())),  # one place is never enough
        ("(0.7, 0.3)", "-2.8", ("follow-through", "1", "follows", ("w",))),
        ("(2/3, 3/7)", "0.2", ("partial", "1/2", "coarse", ("w",))),
        ("(2/3, 3/7)", "0.22", ("partial", "1/2", "carried", ("w",))),
    ],
)
def test_rounding_costs_once(w, b, expected):
    found = verdict(DISTANT, w=w, b=b)
    assert (found.status, str(found.share), found.basis, found.follows) == expected


def test_a_rounded_result_stands_for_what_follows_exactly():
    exact = [verdict(DISTANT, w=w, b=b).exact for w, b in ((W, "-1.78"), ("(2/3, 3/7)", "0.2"), ("(2/3, 3/7)", "0.22"))]
    assert exact == list(F("-5/3 11/63 5/21"))  # the second is the mean over the three points


def test_a_half_may_be_rounded_away_from_nought_or_to_the_even_digit():
    ex = exercise("compute-b", ([(400, 400), (392, 408), (380, 420)], [-1, 1, 1]))  # w = (-1/8, 1/8), b = -1
    assert [outcome(ex, b=b) for b in ("-1.08", "-0.92", "-5.0")] == [HALF, HALF, WRONG]


def test_a_last_digit_off_is_rounding_and_not_the_wrong_scale():
    ex = exercise("compute-b", ([(0, 0), (2, -2), (5, -5)], [-1, 1, 1]))  # w = (1/2, -1/2)
    found = [verdict(ex, w=w) for w in ("(0.51, -0.51)", "(0.52, -0.52)")]
    assert [(each.basis, each.mistakes) for each in found] == [("carried", ()), ("mistake", ("w-wrong-scale",))]


def test_coarse_rounding_after_a_forbidden_value_earns_a_quarter():
    ex = exercise("solve-svm", ([(0, 0), (2, 3), (3, -2), (5, 6)], [-1, 1, 1, 1]))
    assert outcome(ex, margin_points="1, 2", w="(0.3, 0.5)") == ("partial", F("1/4"))
    assert outcome(ex, margin_points="1, 2", w="(0.3, 0.5)", width="2/sqrt(0.34)") == ("follow-through", F("1/2"))


def test_coarse_round_numbers_are_still_an_attempt():
    ex = exercise("compute-b", ([(0, 0), (17, 9), (40, 40)], [-1, 1, 1]))  # w = (17/185, 9/185)
    assert outcome(ex, w="(0.1, 0.05)") == HALF
    assert outcome(ex, w="(0.1, 0.05)", b="-1.15") == FOLLOWS


def test_feedback_says_when_a_decimal_was_taken_for_its_fraction():
    said = "counts as that fraction"
    assert outcome(DISTANT, w="(0.67, 0.33)") == CORRECT
    assert said in feedback(DISTANT, w="(0.67, 0.33)", b="7")
    assert said not in feedback(DISTANT, w=W, b="7")


def test_carried_rounding_is_charged_once_too():
    ex = exercise("solve-svm", ([(0, 0), (2, -2), (5, -5)], [-1, 1, 1]))  # w = (1/2, -1/2), width 2.828
    assert verdict(ex, w="(0.51, -0.51)").basis == "carried"
    assert outcome(ex, w="(0.51, -0.51)", alpha="(0.26, 0.26, 0)") == FOLLOWS
    assert not verdict(ex, w="(0.51, -0.51)").violations


def test_a_coarse_entry_is_no_proof_of_a_single_slip():
    ex = exercise("compute-b", ([(0, 0), (-3, 2), (-9, 9)], [-1, 1, 1]))  # w = (-6/13, 4/13)
    assert [outcome(ex, w=w) for w in ("(-0.5, 0.5)", "(-0.46, 0.5)")] == [WRONG, HALF]
    assert verdict(ex, w="(-0.5, 0.5)").exact == F("-1/2 1/2")


def test_working_with_rounded_numbers_does_not_spoil_a_result_that_is_right():
    ex = exercise("margin-width", ([(0, 0), (5, 5), (9, 9)], [-1, 1, 1]))  # the width is 7.071
    assert outcome(ex, width="2/0.28 = 7.14") == outcome(ex, width="2/0.2828 = 7.1") == CORRECT


def test_a_whole_number_is_exact_unless_it_says_otherwise():
    ex = exercise("compute-b", ([(131,), (141,)], [-1, 1]))  # b = -27.2
    assert [outcome(ex, b=b) for b in ("-27", "≈ -27", "ca. -28")] == [WRONG, CORRECT, WRONG]
