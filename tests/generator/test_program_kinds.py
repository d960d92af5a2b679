"""The kinds on programs: their options, own data, and what students type."""

import json
from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize

from generator.families.program.conditions import FOUR
from generator.registry import request_from
from generator.variants import from_json, make_exercise, open_exercise, to_json
from graders.judge import judge
from tests.generator.test_kinds import typesets
from tests.support.app import pdf_text, run
from tests.support.examples import USUAL, F, drawn, keys, request
from tests.support.marking import CORRECT, FOLLOWS, feedback, outcome, verdict
from tests.support.sweep import findings

KINDS = ("kkt-solve", "kkt-verify", "lagrange-dual")
CHAPTER = "x1^2 + x2^2", ["x1 + x2 >= 2", "x1 <= 3", "x1 - x2 = 1"]
EDGE = "-x - y", ["x + y <= 2", "x, y >= 0"]  # a whole edge is optimal
CORNER = "a^2 + b^2", ["a >= 1", "b >= 1", "a + b >= 2"]  # many multipliers
SINGULAR = "price^2 + rest", ["price + rest >= 2", "rest >= 0"]
TWICE = "t^2", ["t = 1", "2t = 2"]


def on(kind, data, **options):
    return request_from({"kind": kind, "data": {"minimise": data[0], "subject_to": data[1]}, **options})


def own(kind, data, **options):
    return make_exercise(on(kind, data, **options), USUAL, b"")


def key(ex, name):
    return ex.key(next(part for part in ex.parts if part.name == name))


@pytest.mark.parametrize(
    "options",
    [{"dimension": 1}, {"linear": True}, {"inequalities": 0}, {"dimension": 3, "equalities": 1, "linear": True}],
    ids=str,
)
@pytest.mark.parametrize("kind", KINDS)
def test_every_shape_is_sampled_and_marked(kind, options):
    exercises = drawn(kind, 3, **options)
    program = exercises[0].instance.program
    actual = {"dimension": len(program.variables), "linear": program.is_linear}
    assert options.items() <= (actual | {"inequalities": len(program.g), "equalities": len(program.h)}).items()
    assert [what for ex in exercises for result, what in findings(ex, Random(0)) if result == "FAULT"] == []


@pytest.mark.parametrize("data", [EDGE, CORNER, SINGULAR, TWICE], ids=lambda data: data[0])
@pytest.mark.parametrize("kind", KINDS)
def test_own_data(kind, data):
    ex = own(kind, data)
    assert from_json(to_json(ex), USUAL) == ex
    assert {v.status for v in judge(ex, keys(ex))} == {"correct"}
    assert ("not unique" in typesets(ex, "en")) == (
        (kind == "kkt-solve" and data is EDGE) or (kind != "kkt-verify" and data in (CORNER, TWICE))
    )
    assert set(open_exercise(ex.request, USUAL, b"", [ex.request]).marks) >= set(ex.marks)


def test_every_optimal_answer_is_right_and_no_other():
    def right(ex, name, *texts):
        return [outcome(ex, **{name: text}) == CORRECT for text in texts]

    edge, corner = own("kkt-solve", EDGE), own("kkt-solve", CORNER)
    assert right(edge, "x", "(2, 0)", "x = 1/3, y = 5/3", "(0.33, 1.67)", "(sqrt(2), 2 - sqrt(2))") == [True] * 4
    assert right(edge, "x", "(3, -1)", "(1, 1/2)", "(0.33, 1.6)") == [False] * 3
    assert right(edge, "active", "1", "1, 2", "1, 3", "2", "1, 2, 3") == [True, True, True, False, False]
    assert right(corner, "lambda", "(2, 2, 0)", "(0, 0, 2)", "(1/2, 1/2, 3/2)", "(3, 3, -1)") == [True] * 3 + [False]
    assert right(own("lagrange-dual", TWICE), "mu", "(-2, 0)", "(2, -2)", "(2, 0)") == [True, True, False]
    assert outcome(edge, x="(2, 0)", **{"lambda": "(1, 0, 1)"}) != CORRECT


@pytest.mark.parametrize("kind", ["kkt-solve", "lagrange-dual"])
def test_lambda_and_mu_must_be_optimal_together(kind):
    ex = own(kind, ("x^2", ["x >= 1", "x = 1"]))  # λ − μ = 2
    pairs = [("0", "-2"), ("3", "1"), ("0.33", "-1.67"), ("", "1"), ("3", "-2"), ("0", "1")]
    found = [verdict(ex, **{"lambda": first, "mu": second}) for first, second in pairs]
    assert [each.status for each in found] == ["correct"] * 4 + ["wrong"] * 2
    assert [violation.condition for violation in found[-1].violations] == ["stationarity"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"data": {"minimise": "x", "subject_to": ["x <= 1"]}}, "unbounded"),
        ({"data": {"maximise": "x", "subject_to": ["x <= 1"]}}, "the exercises minimise"),
        ({"data": {"minimise": "a + b + c + d", "subject_to": "a, b, c, d >= 0"}}, "at most 3 variables"),
        ({"data": {"minimise": "mu^2", "subject_to": "mu >= 1"}}, "are the multipliers"),
        ({"data": {"minimise": "x^2", "subject_to": "x >= 1"}, "candidate": {"x": 1}}, "`lambda` needs 1"),
        ({"data": {"minimise": "x^2", "subject_to": "x >= 1"}, "candidate": {"x": 0, "lambda": 1}}, "be feasible"),
        ({"data": {"minimise": "x", "subject_to": "x >= 1"}, "candidate": {"x": 1, "lambda": 2}}, "no bound"),
        ({"dimension": 1, "equalities": 1}, "fewer than the variables"),
        ({"linear": True, "inequalities": 2}, "at least 3"),
        ({"parts": ["mu"]}, "no part `mu`"),
    ],
)
def test_what_does_not_suit_is_refused_with_the_reason(entry, message):
    with pytest.raises(ValueError, match=message):
        make_exercise(request_from({"kind": "lagrange-dual", **entry}), USUAL, b"")


def test_candidates_break_what_the_textbook_says_and_each_condition_fails_alone():
    verdicts = Counter()
    for ex in drawn("kkt-verify"):
        c, program = ex.instance.candidate, ex.instance.program
        at = dict(zip((*program.variables, *program.multipliers), c.numbers, strict=True))
        g, h = ([e.function.at(at, at.values()) for e in each] for each in (program.inequalities, program.equalities))
        fails = (
            any(program.lagrangian.derivative(v).at(at, at.values()) for v in program.variables),
            max(g) > 0 or any(h),
            min(c.lambdas) < 0,
            any(np.multiply(c.lambdas, g)),
        )
        assert key(ex, "violated") == {name for name, failed in zip(FOUR, fails, strict=True) if failed}
        verdicts[key(ex, "violated")] += 1
    assert all(verdicts[frozenset(names)] >= 5 for names in [[], *([name] for name in FOUR)])


def test_a_negative_mu_is_no_violation():
    ex = own("kkt-verify", CHAPTER, candidate={"x": ["3/2", "1/2"], "lambda": [2, 0], "mu": -1})
    assert keys(ex) == {"constraints": "(0, -3/2, 0)", "gradient": "(3, 1)", "sum": "(-3, -1)", "violated": "none"}
    assert "belongs to an equality" in feedback(ex, violated="dual feasibility")
    assert outcome(ex, gradient="(3, 2)", violated="stationarity") == FOLLOWS


def test_the_dual_function_is_the_least_lagrangian():
    for ex in drawn("lagrange-dual", 5, "hard"):
        program, trial = ex.instance.program, ex.instance.trial

        def lagrangian(x, program=program, trial=trial):
            functions = (*program.g, *program.h)
            terms = (y * each(x) for y, each in zip(trial.multipliers, functions, strict=True))
            return float(program.f(x) + sum(terms))

        assert float(key(ex, "bound")) == pytest.approx(minimize(lagrangian, [0.0] * 3).fun, abs=1e-5)
        assert key(ex, "bound") < key(ex, "dual_value") < key(ex, "bound") + key(ex, "gap")


def test_the_dual_of_the_chapter_and_what_follows_from_a_slip_in_it():
    ex = own("lagrange-dual", (CHAPTER[0], CHAPTER[1][::2]), candidate={"x": [2, 1], "lambda": 1, "mu": 1})
    right = {"dual": "q(λ, μ) = 2λ − μ − (λ² + μ²)/2", "bound": "0", "gap": "5", "lambda": "2", "mu": "-1"}
    assert {outcome(ex, **{name: text}) for name, text in right.items()} == {CORRECT}
    slip = {"dual": "3 l1 - mu - (l1^2 + mu^2)/2", "bound": "1", "gap": "4", "lambda": "3", "dual_value": "5"}
    assert [v.share for v in judge(ex, slip) if v.typed] == list(F("1/2 1 1 1 1"))


def test_a_bare_l_is_the_only_multiplier():
    ex = own("lagrange-dual", ("x1^2 + x2^2", ["x1 + x2 >= 2"]))
    typed = "x1^2+x2^2+l(2-x1-x2)", "l = x1^2+x2^2+2l-l x1-l*x2", "L(x, l) = x1^2+x2^2+l (2-x1-x2)"
    assert {outcome(ex, lagrangian=text) for text in typed} == {CORRECT}
    assert {outcome(ex, dual=text) for text in ("-l^2/2+2l", "q(l) = 2l - 0,5 l²")} == {CORRECT}
    assert outcome(ex, dual="-l^2/2+2l-2,5")[0] in ("partial", "wrong")


@pytest.mark.parametrize("kind", ["kkt-solve", "lagrange-dual"])
def test_multipliers_of_the_other_sign_earn_half(kind):
    found = verdict(own(kind, ("x1^2 + x2^2", ["x1 <= 3", "2 - x1 - x2 <= 0"])), **{"lambda": "(0, -2)"})
    assert (found.share, found.mistake) == (F("1/2"), "lambda-sign-reversed")


def test_a_linear_programs_dual_counts_in_any_form_on_its_domain():
    ex = own("lagrange-dual", ("2x + 3y", ["x + y >= 2", "x, y >= 0"]))
    assert outcome(ex, finite="λ2 = 2 - λ1 und λ3 = λ2 + 1, λ ≥ 0") == CORRECT
    assert [outcome(ex, dual=text) == CORRECT for text in ("2 l1", "6 - 2 l3", "2 l2")] == [True, True, False]
    assert [part.name for part in make_exercise(request("lagrange-dual", parts="lambda"), USUAL, b"").given] == ["dual"]


@pytest.mark.parametrize(
    ("name", "right", "wrong", "unsure"),
    [
        ("x", "y = 0,5; x = 1,5|(x,y)=(3/2,1/2)|x = (3/2, 1/2)", "x = 1/2, y = 3/2|(x,y)=(1,2)", "x = 3/2"),
        (
            "active",
            "x1 + x2 >= 2|x₁ + x₂ = 2 ist aktiv|2 - x1 - x2 ≤ 0|A(x*) = {1}",
            "x1 <= 3|x1 + x2 >= 2 und x1 <= 3|A(x*) = {2}",
            "x1 + x2 = 2, x1 <= 3|x1 < 3|x1 + x2 <= 2|nicht x1 <= 3|x1 = 3/2",
        ),
        (
            "value",
            "min f = 5/2 at (3/2, 1/2)|2,5 im Punkt (1,5; 0,5)|5/2 at x = 3/2",
            "min f = 3",
            "3 at 5/2|min f = 3 at (5/2, 1)",
        ),
    ],
)
def test_answers_in_other_words(name, right, wrong, unsure):
    ex = own("kkt-solve", CHAPTER)
    for texts, statuses in ((right, {"correct"}), (wrong, {"wrong", "partial"}), (unsure, {"review"})):
        assert [text for text in texts.split("|") if verdict(ex, **{name: text}).status not in statuses] == []


@pytest.mark.parametrize("names", ["x y", "a b", "price unit_cost", "x0 x1", "u v", "alpha1 alpha2", "h l", "w x"])
def test_students_use_the_instructors_names(names):
    a, b = names.split()
    data = f"{a}^2 + {b}^2", [f"{a} + {b} >= 2", f"{a} - {b} = 1"]
    ex, lagrangian = own("kkt-solve", data), f"L = {a}^2 + {b}^2 + l1 (2 - {a} - {b}) + mu ({a} - {b} - 1)"
    assert outcome(ex, x=f"{b} = 0,5 und {a} = 1,5") == outcome(ex, active=f"{a} + {b} = 2") == CORRECT
    assert outcome(own("lagrange-dual", data), lagrangian=lagrangian) == CORRECT


def test_solve_and_check_on_a_file(tmp_path):
    (path := tmp_path / "p.yaml").write_text("Minimize: x^2 + y^2\nsubject to: [x - y = 1, x + y >= 2, x,y >= 0]\n")
    found = json.loads(run("solve", path, "--json"))
    assert (found["x"], found["multipliers"]) == ({"x": "3/2", "y": "1/2"}, ["-1", "2", "0", "0"])
    assert "λ1 = 2 for x + y >= 2 (active)" in run("solve", path, "--pdf")
    assert "The cases" in pdf_text(tmp_path / "p.pdf")
    assert "this is optimal" in run("check", path, "--x", "y = 1/2, x = 3/2", "--multipliers", "(-1, 2, 0, 0)")
    wrong = run("check", path, "--x", "(2, 1)", "--lambda", "(3, 0, 0)", "--mu", "-1", "--json")
    assert json.loads(wrong) == {"violated": [{"condition": "complementary-slackness", "points": [2]}]}
    assert "--multipliers needs 4 entries" in run("check", path, "--x", "(2, 1)", status=2)
    assert "--C is for points" in run("solve", path, "--C", "1", status=2)
    path.write_text("maximise: x\nsubject_to: x >= 1")
    assert "unbounded" in run("solve", path, status=2)
