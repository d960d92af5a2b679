"""The edges of the marking rules: where one changed comparison would change a mark."""

from dataclasses import replace

import pytest

import kktsheets
from generator.exact.interval import contains
from generator.families.svm.letters import MULTIPLIER, WEIGHT
from generator.families.svm.problem import Polynomial
from generator.families.svm.vocabulary import VOCABULARY
from generator.registry import notation_from
from graders.answer_file import Doubt
from graders.copies import Copy
from graders.forms.formulas import Term
from graders.judge import judge
from graders.marks import Decision, mark
from graders.reading import Question, read, rounding
from graders.reading.question import Sort
from graders.reading.values import Number
from tests.support.examples import SQUARE, A, B, F, exercise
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

PLANE = exercise("compute-b", FAR)


def test_witnesses():
    (violation,) = kktsheets.check(*A, w=F("2/3 1/3"), b=-1, alpha=F("1 1/6 1/9"))
    assert [(w.at, w.left, w.right) for w in violation.witnesses] == [(0, F("-13/18"), 0)]
    assert str(kktsheets.check(*A, b=-1, alpha=F("1/4 1/4 0"))[0]) == "primal-feasibility at 3"
    assert exercise("find-alpha", A).instance.optimum.xi == (0, 0, 0)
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
        ([0, "3.85"], "0.29", WRONG),  # 0.2699
        ([0, "3.83"], "0.28", HALF),  # 0.2727, and twice the rounded α = 0.14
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
    assert read("1/3 = 0.33", Question(Sort.SCALAR, VOCABULARY)).value == F("1/3")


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
    assert [term.monomial for term in verdict(ex, stationarity_b="a2 + a3 = 0").off] == [((MULTIPLIER, 1),)]
    assert len(verdict(ex, stationarity_w="w1 + w2 = 4a2 + 3a3; w2 = 2a2 + 1").off) == 3


def test_luck_is_denied_only_to_one_number_in_every_box():
    ex = exercise("margin-width", A, notation=notation_from({"margin": "half"}))
    assert outcome(ex, norm_w_squared="1", width="1") == WRONG
    assert outcome(ex, norm_w_squared="9/4", width="2/3") == FOLLOWS
    assert outcome(exercise("compute-b", B), w="(1, 1)") == HALF
    assert outcome(exercise("compute-b", B), w="(1, 1)", b="-2") == FOLLOWS


def test_one_piece_off_needs_enough_that_is_right():
    assert outcome(exercise("find-alpha", B), margin_points="1") == WRONG
    assert verdict(exercise("find-alpha", B), margin_points="1, 4").status == "review"
    ex = exercise("classify", A, new=[(F("0 1"), F("5 5"), F("4 4"))])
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
    rows = mark([PLANE, PLANE], answers, {}, {}, Finder())
    assert [each.verdict.status for row in rows for each in row] == ["review", "correct", "partial", "review"]
    assert [each.evidence and each.evidence.copy for each in rows[0]] == [Copy("other", (0,)), None]


def test_decisions_keep_what_was_typed_and_what_is_still_true():
    def first(decision, doubts=None):
        return mark([PLANE], {"1.w": "(7, 8)", "1.b": "-2"}, doubts or {}, {"1.w": decision})[0]

    w, b = first(Decision("(1, 1/2)", None, ""), {"1.w": Doubt("twice", ("(1, 1/2)", "(7, 8)"))})
    assert (w.verdict.typed, w.retyped, b.verdict.status) == ("(1, 1/2)\n(7, 8)", "(1, 1/2)", "follow-through")
    assert first(Decision("(1, 1/2)", None, "", outdated=True))[1].verdict.basis == "depends"
    assert [bool(first(Decision(None, F(share), ""))[0].verdict.violations) for share in ("1/2", "1")] == [True, False]


def test_a_late_fault_leaves_settled_parts_alone():
    (row,) = mark([CANDIDATE], {"1.sum_alpha_y": "0", "1.margins": "(1, 1, 7)"}, {}, {})
    after = [each.at_fault(ValueError()) for each in row]
    assert [(each.verdict.status, each.marks) for each in after] == [
        ("blank", 0),
        ("correct", F("1/2")),
        ("review", 0),
        ("blank", 0),
    ]


def test_alpha_is_held_against_the_students_own_plane_where_they_give_one():
    ex = exercise("convention", A)
    doubled = {"w": "(4/3, 2/3)", "alpha": "(5/9, 1/3, 2/9)"}
    assert broken(verdict(ex, **doubled)) == {"complementary-slackness": [2, 3]}
    assert broken(verdict(ex, alpha=doubled["alpha"])) == {"stationarity-w": []}


def test_each_witness_has_both_its_sides():
    found = kktsheets.check([0, 1, 2], [-1, 1, 1], w=[3], b=-3, alpha=[-1, 2, 5], C=4)
    sides = {v.condition: [(w.at, w.left, w.right) for w in v.witnesses] for v in found}
    assert sides["stationarity-w"] == [(1, 3, 12)]
    assert sides["dual-feasibility"] == [(1, -1, 0)]
    assert sides["box-constraint"] == [(3, 5, 4)]
    assert sides["slack-complementarity"] == [(2, 2, 1)]
    assert [str(v) for v in found if v.condition in ("stationarity-w", "complementary-slackness")] == [
        "stationarity-w",
        "complementary-slackness at 1, 3",
    ]


def test_a_cut_decimal_counts_only_from_two_places_on():
    ex = exercise("margin-width", ([0, "3.79"], [-1, 1]))  # ‖w‖² = 0.2785
    assert [outcome(ex, norm_w_squared=text) for text in ("0.27", "0.2")] == [CORRECT, WRONG]
    assert contains(rounding.widest(Number(F("0.04"), F("0.01"))), F("0.049"))
    assert not contains(rounding.coarse(Number(F("0.04"), F("0.01"))), F("0.049"))
    ex = exercise("compute-b", ([(0, 0), ("3.5", "1.2")], [-1, 1]))  # w = (0.5113, 0.1753)
    assert [verdict(ex, w=text).basis for text in ("(0.5, 0.17)", "(7, 0.17)")] == ["coarse", "one-slip"]


def test_rounding_among_many_optima():
    ex = exercise("soft-margin", ([-1, 1], [-1, 1]), C="1/3", hidden=0)  # ξ₁ + ξ₂ = 2/3
    assert [verdict(ex, slacks=text).basis for text in ("(0.11, 0.56)", "(0.1, 0.6)")] == ["rounded", "coarse"]
    ex = exercise("find-alpha", SQUARE)
    assert outcome(ex, alpha="(√2/4, 0.146, √2/4, 0.146)") == CORRECT
    assert outcome(exercise("soft-margin", SOFT, C=10, hidden=3), slacks="(2, 0, 0, 0, 0, 0)") != CORRECT


def test_exact_coefficients_get_no_leeway():
    ex = exercise("dual-problem", ([("1/3",), (1,)], [-1, 1]))
    assert verdict(ex, dual="a1 + a2 - a1^2/18 - a2^2/2 + 33/100 a1 a2").basis == "one-slip"
    assert verdict(ex, dual="a1 + a2 - 0.056 a1^2 - a2^2/2 + 5/14 a1 a2").basis == "one-slip"
    assert verdict(ex, dual="a1 + a2 - 0.056 a1^2 - a2^2/2 + 0.34 a1 a2").basis == "one-slip"


def test_an_equation_is_compared_with_the_nearest_typed_one():
    ex = exercise("lagrangian", A)  # w₁ = 2α₂ + 3α₃, w₂ = 2α₂
    (term,) = verdict(ex, stationarity_w="w1 + w2 = a1; 2w1 = 4a2 + 7a3; w2 = 2a2").off
    assert (term.monomial, term.typed, term.right, term.equation.coefficient((WEIGHT, 1))) == (
        ((MULTIPLIER, 3),),
        -7,
        -6,
        2,
    )
    assert verdict(ex, stationarity_w="w1 = 2a2 + 3a3").off == (Term(((WEIGHT, 2),), 0, 0),)
    assert outcome(ex, stationarity_b="b = 1") == WRONG


def summary(v):
    return v.part.name, v.status, v.basis, v.share, v.follows, v.reading and v.reading.value


def test_what_follows_says_from_what():
    assert summary(verdict(PLANE, w="(1, 1/2)", b="-2")) == ("b", "follow-through", "follows", 1, ("w",), -2)
    assert summary(verdict(PLANE, w="(7/3, 1/2)", b="-3.3")) == ("b", "follow-through", "follows", 1, ("w",), F("-3.3"))
    assert summary(verdict(PLANE, w="(4/3, 1/2)", b="-4.3")) == ("b", "follow-through", "follows", 1, ("w",), F("-4.3"))
    assert summary(verdict(PLANE, w="(1/3, 1/2)", b="-1.3")) == ("b", "partial", "coarse", F("1/2"), ("w",), F("-1.3"))
    assert summary(verdict(PLANE, w="(1, 1/2) = (1, 3)", b="-3")) == ("b", "review", "depends", 0, ("w",), -3)
    assert summary(verdict(PLANE, b="-5/3")) == ("b", "correct", "exact", 1, (), F("-5/3"))


def test_what_follows_from_another_optimum_is_simply_correct():
    ex = exercise("kernel", ([-1, 1], [-1, 1]), C="1/100", kernel=Polynomial())
    other = ex.instance.solution.b_interval[1]
    found = verdict(ex, b=str(other), decision_function=f"{other} + u/25")
    assert summary(found)[:5] == ("decision_function", "correct", "exact", 1, ())
    assert found.reading.value.coefficient() == other


def test_readings_that_earn_the_same_need_no_tutor():
    ex = exercise("compute-b", B)  # w = (1/2, 1/2)
    assert summary(verdict(ex, w="(1/2, 7) = (1/2, 8)"))[:4] == ("w", "partial", "any-reading", F("1/2"))
    assert summary(verdict(ex, w="(1/2, 7) = (6, 8)"))[:4] == ("w", "review", "unreadable", 0)
    assert [verdict(exercise("find-alpha", B), **{name: "-"}).status for name in ("margin_points", "alpha")] == [
        "review",
        "blank",
    ]


def test_a_guess_is_given_no_excuse():
    ex = exercise("margin-width", ([0, 2], [-1, 1]))  # ‖w‖² = 1, width 2
    assert verdict(ex, width="1").mistakes
    lucky = verdict(ex, norm_w_squared="1", width="1")
    assert (*summary(lucky)[1:5], lucky.mistakes) == ("wrong", "wrong", 0, (), ())
    tiny = verdict(exercise("compute-b", ([(0, 0), (200, 200)], [-1, 1])), w="(0.0, 0.0)")
    assert (tiny.basis, tiny.share, tiny.mistakes) == ("wrong", 0, ())
    assert verdict(exercise("compute-b", A), w="(2/3, 0)").basis == "one-slip"
    assert verdict(exercise("find-alpha", B), alpha="(1/4, 1/4, 1/4)").basis == "wrong"
    assert outcome(exercise("compute-b", ([(0, 0), (2, 0)], [-1, 1])), w="(7, 0)") == HALF  # the wrong scale
    assert outcome(exercise("compute-b", ([(0, 0), (2, 0)], [-1, 1])), w="(-7, 0)") == WRONG  # only the 0 is right


@pytest.mark.parametrize("place", ["graders.credit._recognised", "graders.diagnosis.claim_of"])
def test_a_fault_goes_to_review_with_its_cause(place, monkeypatch):
    monkeypatch.setattr(place, lambda *arguments: 1 / 0)
    ((w, _),) = mark([PLANE], {"1.w": "(7, 8)"}, {}, {})
    assert (*summary(w.verdict)[:4], w.verdict.typed) == ("w", "review", "fault", 0, "(7, 8)")
    assert "ZeroDivisionError" in w.evidence.fault
    assert verdict(PLANE, w="(7, 8)").typed == "(7, 8)"


def test_a_late_fault_drops_all_that_would_have_to_be_worded():
    ((w, b),) = mark([PLANE], {"1.w": "(-2/3, -1/3)"}, {}, {"1.b": Decision(None, F("1/2"), "on paper")})
    held = w.at_fault(ValueError("why"))
    assert (held.verdict.basis, held.evidence.fault) == ("fault", "ValueError('why')")
    assert (held.verdict.reading, held.verdict.mistakes, held.verdict.violations, held.verdict.off) == (
        None,
        (),
        (),
        (),
    )
    assert b.at_fault(ValueError()).marks == 1


def test_each_reason_for_review_keeps_the_answer():
    def b(w_doubt=None, doubt=None, decision=None, finder=None, typed="5/3"):
        doubts = {key: each for key, each in (("1.w", w_doubt), ("1.b", doubt)) if each}
        return mark([PLANE], {"1.b": typed}, doubts, {"1.b": decision} if decision else {}, finder)[0][1]

    twice = Doubt("twice", ("5/3",))
    assert summary(b(w_doubt=twice).verdict) == ("b", "review", "depends", 0, ("w",), F("5/3"))
    assert b(w_doubt=twice).verdict.typed == "5/3"
    assert summary(b(doubt=twice).verdict) == ("b", "review", "twice", 0, (), None)
    assert summary(b(finder=Finder()).verdict) == ("b", "review", "copy", 0, (), F("5/3"))
    changed = b(decision=Decision(None, F("1"), "on paper", outdated=True))
    assert (changed.verdict.basis, changed.verdict.typed, changed.evidence.earlier.comment) == (
        "changed",
        "5/3",
        "on paper",
    )
    for share, status in (("1", "correct"), ("1/4", "partial")):
        decided = b(decision=Decision(None, F(share), "on paper")).verdict
        assert summary(decided) == ("b", status, "tutor", F(share), (), F("5/3"))
        assert (decided.typed, decided.remark) == ("5/3", "on paper")
    assert b(typed="1 oder 2", decision=Decision(None, F("0"), "no")).verdict.unreadable is None
    assert mark([PLANE], {}, {}, {})[0][0].verdict.typed == ""


def test_an_equations_scale_is_the_one_that_most_of_its_terms_have():
    ex = exercise("lagrangian", A)  # w₁ = 2α₂ + 3α₃, w₂ = 2α₂
    assert outcome(ex, stationarity_w="5w1 = 2a2 + 3a3; w2 = 2a2") == HALF
    terms = verdict(ex, stationarity_w="w1 = 7a2 + 8a3; w2 = 2a2").off
    assert [term.equation is None for term in terms] == [False, True]


def test_decimals_that_a_mistake_gives_exactly_get_no_leeway():
    ex = exercise("find-alpha", ([0, 10], [-1, 1]))  # α = (0.02, 0.02)
    assert broken(verdict(ex, alpha="(0.01, 0.01)")) == {"stationarity-w": []}
    assert verdict(exercise("margin-width", A), width="7").claim is None


@pytest.mark.parametrize("position", [1, 2, 3, 4])
def test_a_slip_is_found_at_any_place_of_an_alpha_that_is_not_unique(position):
    alpha = ["1/8", "3/8", "1/8", "3/8"]
    alpha[position - 1] = "9"
    square = [(1, 1), (1, 3), (3, 1), (3, 3)], [-1, -1, 1, 1]  # off the origin, so that each slip changes w
    found = verdict(exercise("find-alpha", square), alpha=f"({', '.join(alpha)})")
    assert (found.basis, found.share, found.off) == ("one-slip", F("1/2"), (position,))


def test_a_comment_settles_nothing_and_unsettles_nothing():
    comment, marks = Decision(None, None, "See the notes"), Decision("(1, 1/2)", F("1/2"), "Half")
    assert comment.after(marks) == Decision("(1, 1/2)", F("1/2"), "See the notes")
    assert comment.after(stale := replace(marks, outdated=True)) == stale
    assert comment.after(Decision(None, None, "An earlier one")) == comment

    def commented(text, decision=comment):
        found = mark([PLANE], {"1.w": text}, {}, {"1.w": decision})[0][0].verdict
        return found.status, found.remark

    assert commented("(7, 8)") == ("wrong", "See the notes")
    assert commented("(7, 8)", replace(comment, outdated=True)) == ("wrong", "")
    assert commented("(7, 8") == ("review", "")


def test_each_review_says_what_it_is_about():
    def kind(decisions, finder=None):
        return mark([PLANE], {"1.w": "(7, 8)"}, {}, decisions, finder)[0][0].evidence.kind

    assert kind({"1.w": Decision(None, F("1"), "", outdated=True)}) == "earlier"
    assert kind({"1.w": Decision(None, F("1"), "", ticks=(), is_incomplete=True)}) == "new-criterion"
    assert kind({}, Finder()) == "copy"


def test_what_follows_from_a_round_number_waits_only_where_it_was_worked_out():
    ex = exercise("margin-width", A)
    assert outcome(ex, norm_w_squared="4", width="1") == WRONG
    worked = verdict(ex, norm_w_squared="1 + 3 = 4", width="1")
    assert (worked.status, worked.basis, worked.follows) == ("review", "working", ("norm_w_squared",))


def test_a_unit_vector_is_no_attempt_though_only_one_entry_is_off():
    ex = exercise("compute-b", ([(0, 0), (1, 1)], [-1, 1]))  # w = (1, 1)
    assert [verdict(ex, w=text).footing for text in ("(1, 0)", "(1, 3)")] == [0, 1]


def test_a_copy_is_found_also_beside_a_file_that_cannot_be_read():
    following = {"1.w": "(-2/3, -1/3)", "1.b": "5/3"}
    read = {"1.w": Decision(following["1.w"], None, "")}
    marked = mark([PLANE, PLANE], following | {"2.b": "17"}, {}, read, Finder(), is_wary=True)
    assert (marked[0][1].verdict.basis, marked[1][1].verdict.basis) == ("copy", "beside")


def test_a_right_answer_stays_right_with_a_further_line():
    assert outcome(PLANE, b="-5/3\n= -1.667") == CORRECT
