"""The seven marking rules, on data that can be checked by hand."""

import pytest

from generator.families.svm.problem import Polynomial
from generator.registry import notation_from
from graders.answer_file import Doubt
from graders.judge import judge
from graders.marks import Decision, mark
from tests.support.examples import DEGENERATE, OBTUSE, SQUARE, XOR, A, B, F, exercise
from tests.support.marking import (
    CANDIDATE,
    CORRECT,
    FAR,
    FOLLOWS,
    HALF,
    SOFT,
    WRONG,
    broken,
    feedback,
    outcome,
    verdict,
)


@pytest.mark.parametrize(
    ("alpha", "expected"),
    [
        ("(1/2, 0, 1/2, 0)", CORRECT),
        ("(1/4, 1/4, 1/4, 1/4)", CORRECT),
        ("(0.17; 0.33; 0.17; 0.33)", CORRECT),
        ("(√2/4, 1/2-√2/4, √2/4, 1/2-√2/4)", CORRECT),
        ("(0.2; 0.4; 0.2; 0.4)", HALF),
        ("(1/3, 1/6, 1/3, 1/7)", HALF),
        ("(1/3, 1/6, 1/6, 1/3)", WRONG),
        ("(0.17; 0.33; 0.33; 0.17)", WRONG),
        ("(1/3, 2/3, 1/3, 2/3)", HALF),
    ],
)
def test_every_optimal_alpha_is_right(alpha, expected):
    assert outcome(exercise("find-alpha", SQUARE), alpha=alpha) == expected


def test_every_optimal_b_is_right_and_so_are_its_slacks():
    ex = exercise("soft-margin", ([-1, 1], [-1, 1]), C="1/4", hidden=0)
    assert [outcome(ex, b=b) for b in ("-1/2", "1/2", "0.3", "2/3", "-2/3")] == [CORRECT] * 3 + [WRONG] * 2
    assert outcome(ex, b="1/2", slacks="(1, 0)") == outcome(ex, slacks="(1/4, 3/4)") == CORRECT
    assert outcome(ex, slacks="(1/4, 1/4)") == WRONG


@pytest.mark.parametrize(
    ("data", "alpha", "conditions", "mistake"),
    [
        (A, "(5/9, 1/3, 2/9)", {"stationarity-w": []}, "alpha-doubled"),
        (A, "(0,56; 0,33; 0,22)", {"stationarity-w": []}, "alpha-doubled"),
        (A, "(5/36, 1/12, 1/18)", {"stationarity-w": []}, "alpha-halved"),
        (A, "(1, 1/6, 1/9)", {"stationarity-b": []}, "sum-constraint-ignored"),
        (A, "(-5/18, 1/6, 1/9)", {"stationarity-b": [], "dual-feasibility": [1]}, "alpha-signed"),
        (A, "(5/18, 1/9, 1/6)", {"stationarity-w": []}, "alpha-misplaced"),
        (B, "(3/16, 1/8, 1/16)", {"complementary-slackness": [3]}, "weight-off-margin"),
        (B, "(0.19, 0.13, 0.063)", {"complementary-slackness": [3]}, "weight-off-margin"),
        (B, "(0.5, 0.5, 0)", {"stationarity-w": []}, "alpha-doubled"),
        (
            OBTUSE,
            "(5/18, 7/18, -1/9)",
            {"stationarity-w": [], "dual-feasibility": [3], "complementary-slackness": [3]},
            "negative-alpha-kept",
        ),
        (A, "(0, 0, 0)", {"stationarity-w": []}, None),
    ],
)
def test_broken_conditions_are_named_and_no_others(data, alpha, conditions, mistake):
    v = verdict(exercise("find-alpha", data), alpha=alpha)
    assert (broken(v), v.mistake) == (conditions, mistake)


def test_feedback_has_the_students_own_numbers():
    ex = exercise("find-alpha", B)
    sentence = "Complementary slackness fails at x₃: y₃f(x₃) = 3 > 1, so α₃ must be 0; you have α₃ = 1/16."
    assert sentence in feedback(ex, alpha="(3/16, 1/8, 1/16)")
    assert "Wegen y₃f(x₃) = 3 > 1 muss α₃ = 0 sein; Sie haben α₃ = 1/16." in feedback(
        ex, "de", alpha="(3/16, 1/8, 1/16)"
    )


def test_a_wrong_w_is_told_its_component_and_a_wrong_b_its_constraints():
    ex = exercise("compute-b", FAR)
    assert [w.at for w in verdict(ex, w="(2/3, 5)").violations[0].witnesses] == [2]
    assert broken(verdict(ex, b="-3/2")) == {"primal-feasibility": [1], "complementary-slackness": [1, 2, 3]}


@pytest.mark.parametrize(
    ("answers", "mistake", "share"),
    [
        ({"b": "5/3"}, "b-sign-reversed", "1/2"),
        ({"b": "1/3"}, "b-label-ignored", "1/4"),
        ({"b": "-4"}, "b-from-point-off-margin", "0"),
        ({"b": "-5/3 + 0"}, None, "1"),
        ({"w": "(2, 1)"}, "w-wrong-scale", "1/2"),
        ({"w": "(2/√5, 1/√5)"}, "w-wrong-scale", "1/2"),
        ({"w": "(-2/3, -1/3)"}, "w-sign-reversed", "1/2"),
        ({"w": "(11/9, 1/3)"}, "w-labels-dropped", "1/4"),
    ],
)
def test_mistakes_in_the_plane(answers, mistake, share):
    v = verdict(exercise("compute-b", FAR), **answers)
    assert (v.mistake, v.share) == (mistake, F(share))


def test_two_mistakes_with_one_answer_are_not_told_apart():
    ex = exercise("compute-b", A)  # b = -1, so -b and b + 2 agree
    v = verdict(ex, b="1")
    assert (v.mistake, v.mistakes, v.share) == (None, ("b-sign-reversed", "b-label-ignored"), F("1/2"))
    assert "does not tell which" in feedback(ex, b="1")


@pytest.mark.parametrize(
    ("width", "expected"),  # 6/√5 = 2.68328
    [
        ("6/√5", CORRECT),
        ("√(36/5)", CORRECT),
        ("2.68", CORRECT),
        ("2.7", CORRECT),
        ("2.657", CORRECT),
        ("2.71", CORRECT),
        ("2/sqrt(0.56)", CORRECT),
        ("2.656", WRONG),
        ("2.711", WRONG),
        ("2.6", WRONG),
        ("3", WRONG),
        ("67/25", WRONG),
    ],
)
def test_one_percent(width, expected):
    assert outcome(exercise("margin-width", A), width=width) == expected


@pytest.mark.parametrize(
    ("alpha", "expected"),  # 0.2777…, 0.1666…, 0.1111…
    [
        ("(0.28, 0.17, 0.11)", CORRECT),
        ("(0.27, 0.16, 0.11)", CORRECT),
        ("(2.8·10^-1, 0.17, 0.11)", CORRECT),
        ("(0.3, 0.2, 0.1)", HALF),
        ("(0.26, 0.15, 0.11)", WRONG),
        ("(0.29, 0.18, 0.12)", WRONG),
        ("(0.2, 0.1, 0.1)", WRONG),
        ("(0.0, 0.0, 0.0)", WRONG),
    ],
)
def test_rounding_and_cutting(alpha, expected):
    v = verdict(exercise("find-alpha", A), alpha=alpha)
    assert (v.status, v.share) == expected
    assert v.status == "wrong" or not v.violations


def test_rounding_edges():
    ex = exercise("find-alpha", B)
    assert outcome(ex, alpha="(0.25, 0.25, -3e-9)") == CORRECT
    assert verdict(ex, alpha="(0.25, 0.25, 0.00001)").status != "correct"
    assert outcome(ex, alpha="(0.24, 0.24, 0)") == WRONG  # cutting 0.25 does not give 0.24
    small = exercise("margin-width", ([0, 12], [-1, 1]))  # 1/36 = 0.0277…
    assert [outcome(small, norm_w_squared=text) for text in ("0.027", "0.03", "0.06")] == [CORRECT, HALF, WRONG]


def test_only_entries_that_are_known_to_be_rounded_count_as_exact():
    ex = exercise("find-alpha", A)
    assert broken(verdict(ex, alpha="(0.55, 0.33, 0.23)")) == {"stationarity-w": [], "stationarity-b": []}
    assert broken(verdict(ex, alpha="(0.56, 0.33, 0.22)")) == {"stationarity-w": []}
    assert "Σαᵢyᵢ = −5/18 + 1/6 + 0.13 = 17/900 ≈ 0.01889," in feedback(ex, alpha="(0.28, 0.17, 0.13)")


def test_one_slip_costs_once():
    ex = exercise("compute-b", FAR)
    for b in ("-2", "-3", "-8/3", "-5/2"):  # from x₁, from x₂ or x₃, and two means
        assert outcome(ex, w="(1, 1/2)", b=b) == FOLLOWS
    assert outcome(ex, w="(1, 1/2)", b="-5/3") == CORRECT
    assert outcome(ex, w="(1, 1/2)", b="-7") == WRONG
    assert outcome(ex, w="(0, 0)", b="1") == WRONG
    assert outcome(ex, w="(0.33, 0.83)", b="-4/3") == FOLLOWS  # went on with the unrounded 1/3
    assert outcome(ex, w="(2, 1)", b="-5") == FOLLOWS
    assert outcome(exercise("margin-width", A), norm_w_squared="16/9", width="3/2") == FOLLOWS
    assert outcome(exercise("margin-width", A), norm_w_squared="64/9", width="0.8") == HALF
    assert outcome(exercise("margin-width", A), norm_w_squared="-4", width="1") == WRONG


def test_alpha_follows_from_wrong_margin_points_unless_it_is_negative():
    assert outcome(exercise("find-alpha", B), margin_points="1, 3", alpha="(1/8, 0, 1/8)") == FOLLOWS
    assert (
        verdict(exercise("find-alpha", B), margin_points="2, 3", alpha="(0, -1/4, 1/4)").mistake
        == "negative-alpha-kept"
    )


def test_one_piece_off_earns_half_but_a_guess_does_not():
    ex = exercise("find-alpha", FAR)
    assert [outcome(ex, margin_points=text) for text in ("1, 2", "1, 2, 3, 4", "1", "1, 2, 4", "none")] == [
        HALF
    ] * 2 + [WRONG] * 3
    assert (
        outcome(exercise("find-alpha", ([(0, 0), (2, 2), (3, 0), (5, 5)], [-1, 1, 1, 1])), margin_points="1-4") == WRONG
    )
    assert outcome(ex, alpha="(5/18, 1/6, 1/7, 0, 0)") == HALF
    assert outcome(exercise("compute-b", ([(0, 0), (2, 0)], [-1, 1])), w="(-7, 0)") == WRONG  # only a zero is right


def test_check_kkt_says_what_was_missed_and_what_was_claimed_wrongly():
    text = feedback(CANDIDATE, violated="dual feasibility")
    assert "You missed a violation. Primal feasibility fails at x₃: y₃f(x₃) = 1/2 < 1." in text
    assert "You named a condition that is not violated. Dual feasibility holds: the smallest αᵢ is 0." in text
    assert verdict(CANDIDATE, violated="none").mistake == "right-side-called-feasible"
    idle = exercise("check-kkt", DEGENERATE, (F("1/2 1/2"), F("-1"), F("1/4 1/4 0")))
    assert verdict(idle, violated="complementary slackness").mistake == "idle-point-called-violation"


def test_the_verdict_follows_from_own_numbers_but_not_from_a_guess():
    assert outcome(CANDIDATE, margins="(1, 1, 2)", violated="none") == FOLLOWS
    assert outcome(CANDIDATE, sum_alpha_y="1/2", violated="primal, stationarity in b") == FOLLOWS
    assert outcome(CANDIDATE, margins="(1, 1, 1)", violated="none") == WRONG
    assert outcome(CANDIDATE, margins="(1, 1, 1)") == WRONG
    assert outcome(CANDIDATE, violated="primal, dual") == HALF


def test_solve_svm_checks_the_students_own_triple():
    found = judge(exercise("solve-svm", A), {"w": "(2, 1)", "b": "-3", "alpha": "(5/18, 1/6, 1/9)", "width": "2/√5"})
    assert [v.status for v in found] == ["blank", "partial", "follow-through", "correct", "follow-through"]
    assert (found[1].mistake, broken(found[1])) == (
        "w-wrong-scale",
        {"stationarity-w": [], "complementary-slackness": [1, 2, 3]},
    )


def test_polynomials_in_any_form_and_the_term_that_is_off():
    ex = exercise("dual-problem", A)
    assert outcome(ex, dual="a1+a2+a3 - 1/2 ((2a2+3a3)^2 + (2a2)^2)") == CORRECT
    assert outcome(ex, dual="2a2 + 2a3 - 4a2² - 4,5a3² - 6a2a3") == CORRECT  # with the constraint put in
    assert outcome(ex, dual="a1+a2+a3 - 4a2² - 4.5a3² - 5a2a3") == HALF
    assert "The coefficient of α₂α₃ should be −6, not −5." in feedback(ex, dual="a1+a2+a3 - 4a2² - 9/2a3² - 5a2a3")
    assert verdict(ex, dual="a1+a2+a3 - 4a2² - 4.5a3² - 3a2a3").mistake == "cross-terms-counted-once"
    assert [outcome(ex, constraint=text) for text in ("2a1 = 2a2 + 2a3", "a1 + a2 = a3", "a1 = a1")] == [
        CORRECT,
        WRONG,
        WRONG,
    ]
    assert outcome(ex, matrix="0,0,0; 0,8,5; 0,5,9") == HALF
    assert outcome(ex, matrix="0,0,0; 0,7,6; 0,6,7") == WRONG
    assert outcome(ex, matrix="0,0,0; 0,8,4; 0,4,8", alpha="(1/3, 1/6, 1/6)") == FOLLOWS


def test_equations_name_the_term_that_is_off():
    ex = exercise("lagrangian", A)
    assert outcome(ex, stationarity_w="w1 = 2a2 + 4a3; w2 = 2a2") == HALF
    assert "coefficient of α₃ should be −6, not −8" in feedback(ex, stationarity_w="2w1 = 4a2 + 8a3; w2 = 2a2")
    assert outcome(ex, stationarity_w="w1 = 2a2 + 3a3") == HALF
    assert "The equation for w₂ is missing." in feedback(ex, stationarity_w="w1 = 2a2 + 3a3")


def test_kernel():
    ex = exercise("kernel", XOR, kernel=Polynomial())
    assert outcome(ex, decision_function="-x1 x2") == CORRECT
    assert outcome(ex, alpha="(1/4, 1/4, 1/4, 1/4)", b="0", decision_function="-2uv") == FOLLOWS
    assert broken(verdict(ex, alpha="(1/16, 1/16, 1/16, 1/16)"))["primal-feasibility"] == [1, 2, 3, 4]


def test_soft_margin_names_the_box_and_both_slackness_conditions():
    ex = exercise("soft-margin", SOFT, C=10, hidden=3)
    assert broken(verdict(ex, missing_alpha="11")) == {"stationarity-b": [], "box-constraint": [4]}
    assert broken(verdict(ex, slacks="(3, 0, 0, 0, 0, 1)")) == {"slack-complementarity": [6]}
    assert broken(verdict(ex, slacks="(4, 0, 0, 0, 0, 0)")) == {"complementary-slackness": [1]}
    assert broken(verdict(ex, slacks="(3, 0, 0, 0, 0, -4)")) == {
        "primal-feasibility": [6],
        "slack-complementarity": [6],
    }
    assert verdict(ex, b="1").mistake == "b-from-bound-point"
    assert verdict(ex, width="2/√32").mistake == "width-by-hard-margin-formula"


@pytest.mark.parametrize(
    ("kind", "conventions", "part", "right", "elsewhere"),
    [
        ("find-alpha", {"objective": "plain"}, "alpha", "(5/9, 1/3, 2/9, 0, 0)", "(5/18, 1/6, 1/9, 0, 0)"),
        ("compute-b", {"offset": "minus"}, "b", "5/3", "-5/3"),
        ("compute-b", {"objective": "plain"}, "w", "(2/3, 1/3)", "(4/3, 2/3)"),
        ("margin-width", {"margin": "half"}, "width", "3/√5", "6/√5"),
    ],
)
def test_the_other_convention_is_recognised(kind, conventions, part, right, elsewhere):
    ex = exercise(kind, FAR, notation=notation_from(conventions))
    assert (outcome(ex, **{part: right}), outcome(ex, **{part: elsewhere})) == (CORRECT, HALF)
    assert "right in the other convention" in feedback(ex, **{part: elsewhere})


def test_unreadable_is_not_wrong():
    ex = exercise("margin-width", A)
    assert [verdict(ex, width=text).status for text in ("6/(", "6/5√5", "7/9√3", "?", "keine Ahnung")] == [
        "review",
        "review",
        "wrong",
        "blank",
        "blank",
    ]
    assert verdict(ex, norm_w_squared="1 + 2 = 4", width="1").basis == "depends"
    assert verdict(ex, norm_w_squared="√2", width="1").status == "wrong"


def test_a_fault_of_the_grader_goes_to_review(monkeypatch):
    monkeypatch.setattr("graders.credit._recognised", lambda typed: 1 / 0)
    found = judge(exercise("compute-b", A), {"w": "(7, 7)", "b": "-1"})
    assert [(v.status, v.basis) for v in found] == [("review", "fault"), ("correct", "exact")]


def marked(answers, doubts=None, decisions=None):
    (row,) = mark([exercise("compute-b", FAR)], answers, doubts or {}, decisions or {})
    return [(each.verdict.status, each.marks) for each in row]


def test_doubts_and_decisions():
    answers, doubts = {"1.b": "-2"}, {"1.w": Doubt("twice", ("(1, 1/2)", "(1, 3)"))}
    assert marked(answers, doubts) == [("review", 0), ("review", 0)]
    assert marked({"1.b": "-5/3"}, doubts) == [("review", 0), ("correct", 2)]
    assert marked(answers, doubts, {"1.w": Decision("(1, 1/2)", None, "")}) == [("partial", 1), ("follow-through", 2)]
    assert marked(answers, doubts, {"1.w": Decision(None, F("1/4"), "why")}) == [("partial", F("1/2")), ("review", 0)]
    assert marked(answers, {}, {"1.b": Decision(None, F("1"), "why")}) == [("blank", 0), ("correct", 2)]
    assert marked(answers, {}, {"1.b": Decision("-5/3", None, "why", outdated=True)}) == [("blank", 0), ("review", 0)]


def test_a_correct_rounding_is_no_slip():
    ex = exercise("check-kkt", A, (F("2/3 1/3"), F("-1"), F("5/18 1/6 1/9")))
    assert outcome(ex, sum_alpha_y_x="(0.67; 0.33)", violated="stationarity in w") == WRONG
    v = verdict(exercise("compute-b", FAR), w="(0.7; 0.3)", b="-1.8")
    assert (v.status, v.violations) == ("follow-through", ())


def test_one_number_in_every_box_and_an_empty_set_earn_nothing():
    ex = exercise("compute-b", ([(0, 0), (2, 2), (4, 4)], [1, -1, -1]))  # b = 1
    assert [v.share for v in judge(ex, {"w": "(1, 1)", "b": "1"})] == [0, 1]
    assert outcome(exercise("solve-svm", A), margin_points="1", w="(0, 0)") == WRONG
    assert (
        outcome(exercise("support-vectors", DEGENERATE, new=((), (), 4)), support_vectors="none", loo_bound="0")
        == WRONG
    )


def test_stationarity_follows_from_a_lagrangian_only_where_it_is_linear():
    ex = exercise("lagrangian", A)
    start = "(w1^2 + w2^2)/2 + a1 + a2 + a3 - 2 a2 w1 - 3 a3 w2"
    assert outcome(ex, lagrangian=f"{start} + a1 b - 2 a2 b", stationarity_b="a1 = 2 a2") == FOLLOWS
    assert outcome(ex, lagrangian=f"{start} + w2^2 b", stationarity_b="a1 = 2 a2") == WRONG
