"""The family of small convex programs."""

from dataclasses import replace

import pytest

from generator.exact.polynomial import indexed, lift, unknown
from generator.exercise import Exercise
from generator.families.program.cases import guesses, stationary_for
from generator.families.program.conditions import Candidate, violations
from generator.families.program.instance import Solved
from generator.families.program.problem import Constraint, Program, X
from generator.registry import KINDS
from graders.judge import judge
from tests.support.app import pdf_text, run
from tests.support.examples import DIFFICULTIES, F, dataset, drawn
from tests.support.marking import CORRECT, FOLLOWS, HALF, broken, feedback, outcome, verdict

X1, X2 = (unknown(*each) for each in indexed(X, 2))
PROGRAM = Program(
    indexed(X, 2),
    X1 * X1 + X2 * X2,
    (Constraint(X1 + X2, ">=", lift(2)), Constraint(X1, "<=", lift(3)), Constraint(X1 - X2, "=", lift(1))),
)
OPTIMUM = Candidate(PROGRAM, F("3/2 1/2"), F("2 0"), (F("-1"),))
EXAMPLE = Exercise(KINDS["kkt-solve"], "hard", Solved(OPTIMUM))


def test_the_example_of_the_chapter():
    assert (EXAMPLE.instance.active, EXAMPLE.instance.value) == ({1}, F("5/2"))
    assert stationary_for(PROGRAM, frozenset({1})) == OPTIMUM


@pytest.mark.parametrize(
    ("x", "lambdas", "mu", "fails"),
    [
        ("3/2 1/2", "2 0", "1", "stationarity"),
        ("1/2 -1/2", "0 0", "-1", "primal-feasibility"),
        ("3 2", "0 -10", "4", "dual-feasibility"),
        ("2 1", "3 0", "-1", "complementary-slackness"),
    ],
)
def test_each_condition_fails_alone(x, lambdas, mu, fails):
    found = violations(replace(OPTIMUM, x=F(x), lambdas=F(lambdas), mus=(F(mu),)))
    assert [violation.condition for violation in found] == [fails]


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_programs_differ_and_one_case_alone_is_optimal(difficulty):
    exercises = drawn("kkt-solve", 60, difficulty)
    assert len(set(map(dataset, exercises))) == 60
    for ex in exercises:
        cases = filter(None, (stationary_for(ex.instance.program, active) for active in guesses(ex.instance.program)))
        assert [case for case in cases if not violations(case)] == [ex.instance.optimum]


def test_answers_in_the_familys_own_symbols():
    assert outcome(EXAMPLE, active="g1") == outcome(EXAMPLE, active="die erste") == CORRECT
    assert outcome(EXAMPLE, x="x1 = 3/2, x2 = 1/2") == outcome(EXAMPLE, mu="mu = -1") == CORRECT
    assert outcome(EXAMPLE, **{"lambda": "lambda_1 = 2, lambda_2 = 0"}) == CORRECT
    assert outcome(EXAMPLE, value="f(x*) = 2,5") == CORRECT


@pytest.mark.parametrize(
    "text",
    [
        "g1 = 0, g2 < 0",
        "g2(x) < 0; g1(x) = 0",
        "λ1 > 0, λ2 = 0",
        "Ungleichung 1",
        "inequality 1",
        "g1 is binding, g2 is slack",
        "1, weil λ2 = 0",
    ],
)
def test_what_is_said_of_a_constraint_puts_it_in_or_out(text):
    assert outcome(EXAMPLE, active=text) == CORRECT


@pytest.mark.parametrize("text", ["g1 = 0, g2 = -3/2", "λ2 = 0", "λ1 = 2, λ2 = 0"])
def test_a_right_answer_in_other_words_never_loses_marks(text):
    assert verdict(EXAMPLE, active=text).status in ("correct", "review")


def test_a_wrong_case_that_is_worked_correctly_earns_part_of_the_marks():
    answers = {"active": "2", "x": "(3, 2)", "lambda": "(0, -10)", "mu": "4", "value": "13"}
    assert [each.share for each in judge(EXAMPLE, answers)] == list(F("0 1/4 1/2 1 1"))


def test_passing_over_the_constraints_earns_nothing_for_the_multipliers():
    assert verdict(EXAMPLE, x="(0, 0)", **{"lambda": "(0, 0)"}).share == 0


def test_a_wrong_answer_is_told_its_condition():
    assert broken(verdict(EXAMPLE, x="(1/2, -1/2)"))["primal-feasibility"] == [1]
    assert outcome(EXAMPLE, **{"lambda": "(-2, 0)"}) == outcome(EXAMPLE, mu="1") == HALF
    assert "reverses the sign of its multiplier" in feedback(EXAMPLE, **{"lambda": "(-2, 0)"})
    assert outcome(EXAMPLE, x="(5/2, 1/2)", value="13/2") == FOLLOWS


def test_a_sheet_of_two_families_keeps_their_symbols_apart(course):
    course.put("course.yaml", "title: ML\nsecret: x\nconventions: {bias: w0, multiplier: lambda}\n")
    course.put("sheets/week01.yaml", "exercises:\n- kind: compute-b\n- {kind: kkt-solve, difficulty: hard}\n")
    run("build", course.sheet, "--reissue")
    text = pdf_text(course.out / "handout" / "1001" / "sheet.pdf")
    assert "Constrained problems." in text and "Setting." in text
    course.grade({"1001.txt": course.key("1001")})
    assert course.statuses("1001") == {}
