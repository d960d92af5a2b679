"""Marking rule 4, on the ways in which students really go on from a wrong answer."""

import pytest

from graders.judge import judge
from tests.support.examples import F, drawn, exercise, spelled
from tests.support.marking import FAR, FOLLOWS, HALF, WRONG, feedback, outcome, verdict

PLANE = exercise("compute-b", FAR)  # w = (2/3, 1/3), b = -5/3
PAIR = exercise("solve-svm", ([(0, 0), (2, 3), (6, 6), (-4, -3)], [-1, 1, 1, -1]))  # w = (4/13, 6/13)


def test_a_mistake_in_the_last_step_keeps_its_share_after_an_earlier_slip():
    assert outcome(PLANE, w="(5/3, 1/3)", b="-8/3") == FOLLOWS
    twice = verdict(PLANE, w="(5/3, 1/3)", b="8/3")
    assert (twice.share, twice.mistakes, twice.follows) == (F("1/2"), ("b-sign-reversed",), ("w",))
    assert "but for this mistake, it follows correctly from your answer to (a)" in feedback(
        PLANE, w="(5/3, 1/3)", b="8/3"
    )


def test_the_root_is_forgotten_on_ones_own_norm():
    ex = drawn("margin-width", 1)[0]
    assert outcome(ex, norm_w_squared="23/19", width="2/(23/19)") == ("partial", F("1/4"))
    assert outcome(ex, norm_w_squared="23/19", width="1/sqrt(23/19)") == HALF


def test_a_mistake_on_an_invention_earns_nothing():
    assert outcome(PLANE, w="(1, 0)", b="2") == WRONG


@pytest.mark.parametrize("size", ["61/338", "5/26", "2/13"])  # by Σα = ‖w‖², and by either coordinate
def test_a_pairs_alpha_follows_from_a_w_that_is_not_parallel_to_it(size):
    expected = ("correct", 1) if size == "2/13" else FOLLOWS
    assert outcome(PAIR, margin_points="1, 2", w="(5/13, 6/13)", alpha=f"({size}, {size}, 0, 0)") == expected


def test_margin_points_whose_plane_misclassifies_are_ruled_out_at_a_glance():
    def after_leaving_out(third):
        ex = exercise("solve-svm", ([(0, 0), (2, 2), third, (5, 4), (-2, 1)], [-1, 1, 1, 1, -1]))
        return outcome(ex, margin_points="1, 2", w="(1/2, 1/2)")

    assert after_leaving_out((3, 0)) == FOLLOWS
    assert after_leaving_out((3, -2)) == ("follow-through", F("1/2"))


@pytest.mark.parametrize(
    ("lines", "shares"),
    [((-9, -6, -12), "1/2 1 1"), ((10, 13, 7), "1/2 1 1"), ((-9, -12, -6), "1/2 1/2 1/2"), ((9, 13, 7), "1 0 0")],
)
def test_margins_follow_from_a_boundary_with_another_offset(lines, shares):
    ex = exercise("draw", ([(5, 2), ("13/5", "4/5"), (7, 3), (0, 1)], [1, -1, 1, -1]))  # 2u + v = 9, 12 and 6
    answers = {part.name: f"2u + v = {c}" for part, c in zip(ex.parts, lines, strict=True)}
    assert tuple(each.share for each in judge(ex, answers)) == F(shares)


def test_a_bound_that_leaves_no_gap_is_no_attempt():
    for ex in drawn("lagrange-dual", 5):
        bound = next(part for part in ex.parts if part.name == "bound")
        upper = spelled(ex, bound, ex.instance.program.f(ex.instance.given.x))
        if not verdict(ex, bound=upper).mistakes:
            assert outcome(ex, bound=upper, gap="0") == WRONG


def test_feedback_says_which_other_answers_a_check_takes_in():
    assert "This check takes in your answer to (a)." in feedback(PLANE, w="(5/3, 1/3)", b="7")
    assert "takes in" not in feedback(PLANE, w="(2/3, 1/3)", b="7")
