"""The edges of the marking rules: where one changed comparison would change a mark."""

from dataclasses import replace

import pytest
from helpers import SQUARE, A, B, F, exercise
from test_marking import CANDIDATE, CORRECT, FAR, FOLLOWS, HALF, SOFT, WRONG, broken, feedback, outcome, verdict

import kktsheets
from graders.answer_file import Doubt
from graders.copies import Copy
from graders.judge import judge
from graders.marks import Decision, mark
from graders.reading import read

PLANE = exercise("compute-b", FAR)


def test_witnesses():
    (violation,) = kktsheets.check(*A, w=F("2/3 1/3"), b=-1, alpha=F("1 1/6 1/9"))
    assert [(w.at, w.left, w.right) for w in violation.witnesses] == [(0, F("-13/18"), 0)]
    assert str(kktsheets.check(*A, b=-1, alpha=F("1/4 1/4 0"))[0]) == "primal-feasibility at 3"
    assert exercise("find-alpha", A).optimum.xi == (0, 0, 0)
    assert broken(verdict(exercise("soft-margin", SOFT, C=10, hidden=3), slacks="(3, 0, 0, 0, 0, -1/2)"))[
        "primal-feasibility"
    ] == [6]


@pytest.mark.parametrize(
    ("points", "text", "expected"),
    [
        ([0, 4], "0.25", CORRECT),  # ‖w‖² = 1/4
        ([0, 4], "0.2", HALF),  # a tie may be rounded either way
        ([0, 4], "0.3", HALF),
        ([0, "6.17"], "0.10", CORRECT),  # 0.1051 cut to two significant digits
        ([0, "6.17"], "0.1", HALF),
        ([0, "3.85"], "0.28", WRONG),  # 0.2699
        ([0, "3.83"], "0.28", WRONG),  # 0.2727
        ([0, "3.81"], "0.28", CORRECT),  # 0.2756
        ([0, 10], "0.0", WRONG),  # 0.04, but a zero is a guess
    ],
)
def test_decimals(points, text, expected):
    assert outcome(exercise("margin-width", (points, [-1, 1])), norm_w_squared=text) == expected


def test_zero_and_its_neighbours():
    ex = exercise("find-alpha", B)
    assert [verdict(ex, alpha=f"(0.25, 0.25, {tiny})").basis for tiny in ("0.0", "9e-7", "1e-6")] == [
        "exact",
        "rounded",
        "mistake",
    ]
    assert verdict(ex, alpha="(1/4, 1/4, 0)").basis == "exact"
    assert verdict(exercise("find-alpha", SQUARE), alpha="(1/4, 1/4, 1/4, 1/4)").basis == "exact"
    assert read("1/3 = 0.33", "scalar").value == F("1/3")


def test_one_slip_among_many_optimal_alphas_at_either_end():
    ex = exercise("find-alpha", SQUARE)
    assert [verdict(ex, alpha=text).off for text in ("(7, 1/6, 1/3, 1/6)", "(1/3, 1/6, 1/3, 7)")] == [(1,), (4,)]


def test_rounded_coefficients():
    ex = exercise("dual-problem", ([("1/3",), (1,)], [-1, 1]))  # W = α₁ + α₂ − α₁²/18 − α₂²/2 + α₁α₂/3
    dual = "a1 + a2 - {} a1^2 - 0.5 a2^2 + {} a1 a2"
    assert [
        outcome(ex, dual=dual.format(*pair)) for pair in (("0.056", "0.33"), ("0.06", "0.3"), ("0.07", "0.35"))
    ] == [CORRECT, HALF, WRONG]
    assert verdict(ex, dual=dual.format("0.06", "0.3")).basis == "coarse"


def test_equations_are_compared_at_their_own_scale():
    ex = exercise("lagrangian", A)
    assert "coefficient of α₃ should be 2, not 3" in feedback(ex, stationarity_b="-2a1 + 2a2 + 3a3 = 0")
    assert [term.monomial for term in verdict(ex, stationarity_b="a2 + a3 = 0").off] == [(("alpha", 1),)]
    assert len(verdict(ex, stationarity_w="w1 + w2 = 4a2 + 3a3; w2 = 2a2 + 1").off) == 3


def test_luck_is_denied_only_to_one_number_in_every_box():
    ex = exercise("margin-width", A)
    ex = replace(ex, problem=replace(ex.problem, conventions=replace(ex.problem.conventions, full_width=False)))
    assert outcome(ex, norm_w_squared="1", width="1") == WRONG
    assert outcome(ex, norm_w_squared="1/4", width="2") == FOLLOWS
    assert outcome(exercise("compute-b", B), w="(1, 1)") == HALF
    assert outcome(exercise("compute-b", B), w="(1, 1)", b="-2") == FOLLOWS


def test_one_piece_off_needs_enough_that_is_right():
    assert outcome(exercise("find-alpha", B), margin_points="1") == WRONG
    assert verdict(exercise("find-alpha", B), margin_points="1, 4").status == "review"
    ex = exercise("classify", A, new_points=(F("0 1"), F("5 5"), F("4 4")))
    assert outcome(ex, classes="(-1, 1, -1)") == WRONG
    assert outcome(exercise("lagrangian", SQUARE), stationarity_b="a1 + a2 - a3 - 2a4 = 0") == HALF


def test_only_an_answer_that_is_off_is_diagnosed():
    found = judge(exercise("solve-svm", A), {"w": "(0.7, 0.3)", "b": "-7", "alpha": "(5/18, 1/6, 1/9)"})
    assert [bool(v.violations) for v in found[1:4]] == [False, True, False]
    assert broken(verdict(PLANE, w="(1, 1/2)", b="-2"))["complementary-slackness"] == [2, 3]
    assert broken(verdict(exercise("compute-b", B), w="(0.5, 0.5)", b="-9/10"))["complementary-slackness"] == [1, 2]
    assert broken(verdict(exercise("find-alpha", ([0, 1, 4], [-1, 1, 1])), alpha="(2, 2, 0.1)")).keys() >= {
        "stationarity-b"
    }
    assert "0.5 < 1" in feedback(exercise("compute-b", B), w="(1/2, 1/2)", b="-0.5")


def test_follow_through_from_several_answers():
    ex = exercise("solve-svm", FAR)
    assert outcome(ex, margin_points="1, 2, 3", w="(0.33, 0.83)", b="-4/3") == FOLLOWS
    assert outcome(ex, margin_points="1, 2, 3", w="(0, 0)", b="1") == WRONG
    assert verdict(PLANE, w="(1, 1/2) = (1, 3)", b="-3").basis == "depends"
    assert verdict(PLANE, w="(1, 1/2) = (1, 3)", b="-3 = 17").status == "review"
    assert outcome(CANDIDATE, sum_alpha_y_x="(0.5, 0.5)", margins="(1, 1, 2)", violated="none") == FOLLOWS


class Finder:
    def find(self, verdicts):
        return Copy("other", (0,))


def test_a_copy_holds_back_what_is_not_right_and_all_follow_through():
    slipped = {"w": "(1, 1/2)", "b": "-2"}
    answers = {"1.w": "(7, 8)", "1.b": "-5/3"} | {f"2.{name}": text for name, text in slipped.items()}
    rows = mark([PLANE, PLANE], [F("4")] * 2, answers, {}, {}, Finder())
    assert [each.verdict.status for row in rows for each in row] == ["review", "correct", "partial", "review"]
    assert [each.evidence for each in rows[0]] == ["The answers to exercises 1 solve the variant of other.", None]


def test_decisions_keep_what_was_typed_and_what_is_still_true():
    def first(decision, doubts=None):
        return mark([PLANE], [F("4")], {"1.w": "(7, 8)", "1.b": "-2"}, doubts or {}, {"1.w": decision})[0]

    w, b = first(Decision("(1, 1/2)", None, ""), {"1.w": Doubt("twice", ("(1, 1/2)", "(7, 8)"))})
    assert (w.verdict.typed, w.retyped, b.verdict.status) == ("(1, 1/2)\n(7, 8)", "(1, 1/2)", "follow-through")
    assert first(Decision("(1, 1/2)", None, "", outdated=True))[1].verdict.status == "wrong"
    assert [bool(first(Decision(None, F(share), ""))[0].verdict.violations) for share in ("1/2", "1")] == [True, False]


def test_a_late_fault_leaves_settled_parts_alone():
    (row,) = mark([CANDIDATE], [F("5")], {"1.sum_alpha_y": "0", "1.margins": "(1, 1, 7)"}, {}, {})
    after = [each.at_fault(ValueError()) for each in row]
    assert [(each.verdict.status, each.marks) for each in after] == [
        ("blank", 0),
        ("correct", F("1/2")),
        ("review", 0),
        ("blank", 0),
    ]
