"""feature-map, regression and smo-step, against scikit-learn and as students type them."""

from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from sklearn.svm import SVC, SVR

from generator.families.svm import dual
from generator.families.svm.features.instance import inputs
from generator.families.svm.features.maps import as_text, map_from
from generator.families.svm.letters import COORDINATES
from generator.families.svm.problem import Conventions
from generator.families.svm.regression.conditions import CONDITIONS, Regression, violations
from generator.families.svm.regression.solver import b_interval, solve
from generator.families.svm.solver import is_separable
from generator.registry import request_from
from generator.render.writer import Writer
from generator.variants import from_json, make_exercise, to_json
from graders.judge import judge
from tests.generator.test_kinds import typesets
from tests.support.examples import DIFFICULTIES, UNUSUAL, USUAL, XOR, A, F, drawn, keys
from tests.support.marking import CORRECT, FOLLOWS, HALF, WRONG, broken, feedback, outcome, verdict

REVIEW = ("review", 0)


def own(kind, notation=USUAL, difficulty="hard", **options):
    return make_exercise(request_from({"kind": kind, "difficulty": difficulty, **options}), notation, b"")


def labelled(data):
    return {"points": [list(x) for x in data[0]], "labels": data[1]}


def floats(values):
    return np.array(values, dtype=float)


def some(kind, count=5):
    return [ex for d in DIFFICULTIES for notation in (USUAL, UNUSUAL) for ex in drawn(kind, count, d, notation)]


PARABOLA = own("feature-map", data={"points": [-2, 0, 2, 5], "labels": [1, -1, -1, 1]})  # u² − 2u − 4 = 0
ELLIPSE = own(  # 18u² + 8v² − 45 = 0
    "feature-map",
    data=labelled(([(0, 0), (1, 0), (2, 0), (0, 3), (-3, 0), (0, -3)], [-1, -1, 1, 1, 1, 1])),
    map=["x1^2", "v**2"],
)
TUBE = own("regression", data={"points": [0, 1, 2, 3, 4], "targets": [0, 3, "3/2", 0, 3]})  # w = b = 1/2
STEP_OPTIONS = {
    "data": labelled(([(0, 0), (2, 2), (3, 0), (1, -1)], [-1, 1, 1, -1])),
    "start": {"alpha": ["1/2", "1/4", "3/4", "1/2"], "b": "-1/4", "pair": [4, 2]},
}
STEP = own("smo-step", **STEP_OPTIONS)  # α₂ = −3/40 is clipped to 0, and α₄ becomes 1/4


def test_the_images_need_their_map_and_are_solved_as_by_scikit_learn():
    for ex in some("feature-map"):
        found, problem = ex.instance, ex.instance.problem
        assert not is_separable(inputs(found))
        svc = SVC(kernel="linear", C=1e6, tol=1e-8).fit(floats(problem.points), problem.labels)
        plane = floats([*found.w, problem.conventions.sign * found.solution.b])
        assert np.allclose([*svc.coef_[0], *svc.intercept_], plane, atol=1e-3)
        boundary, axes = ex.key(ex.parts[4]), COORDINATES[: found.posed.dimension]
        values = zip(found.posed.points, found.optimum.f(problem.points), strict=True)
        assert len({boundary.at(axes, x) / f for x, f in values}) == 1


def test_the_completed_map_has_the_kernel():
    (u, v), (p, q) = x, z = F("2 -3"), F("5 7")
    for ex in drawn("feature-map", 5):
        kernel, s = ex.instance.posed.kernel, ex.key(ex.parts[-1])
        squares = kernel.gamma**2 * (u * u * p * p + v * v * q * q + 2 * u * v * p * q)
        assert squares + s * s * (u * p + v * q) + kernel.coef0**2 == kernel(x, z)


def test_a_map_is_read_as_it_is_written():
    texts = ["X_1**2 - 2*x1*x2 + 0.5", "-uv²", "1/3 t + u"]
    assert as_text(map_from(texts)) == ["u^2 - 2 u v + 1/2", "-u v^2", "u + 1/3 t"]


def agrees_with_svr(fit):
    problem = fit.problem
    scale = float(problem.conventions.scale)  # ‖w‖² + CΣξ is twice ½‖w‖² + (C/2)Σξ
    svr = SVR(kernel="linear", C=scale * float(problem.C), epsilon=float(problem.epsilon), tol=1e-9)
    svr.fit(floats(problem.points), floats(problem.targets))
    low, high = floats(b_interval(problem, fit.beta))
    assert np.allclose(svr.coef_[0], floats(fit.w), atol=1e-4)
    assert low - 1e-4 <= problem.conventions.sign * svr.intercept_[0] <= high + 1e-4
    beta = np.zeros(problem.size)
    beta[svr.support_] = svr.dual_coef_[0] / scale
    return beta


def test_sampled_tubes_agree_with_scikit_learn_and_with_solving_again():
    for ex in some("regression"):
        assert np.allclose(agrees_with_svr(ex.instance), floats(ex.instance.beta), atol=1e-4)
        assert solve(ex.instance.problem) == ex.instance


def test_the_solver_agrees_with_scikit_learn_on_degenerate_data():
    rng = Random(0)
    for _ in range(60):
        size, dimension = rng.randint(2, 9), rng.randint(1, 3)
        points = tuple(tuple(F(str(rng.randint(-2, 2))) for _ in range(dimension)) for _ in range(size))
        targets = tuple(F(f"{rng.randint(-6, 6)}/2") for _ in points)
        conventions = Conventions(half=rng.random() < 0.5, sign=rng.choice((1, -1)))
        agrees_with_svr(solve(Regression(points, targets, rng.choice(F("1/4 1 10")), F("1/2"), conventions)))


def test_the_tube_of_the_chapter():
    ex = own("regression", data={"points": [0, 2], "targets": [0, 3]}, epsilon="1/2", C="1/2")
    assert (ex.instance.w, ex.instance.b, ex.instance.beta) == ((1,), F("1/2"), F("-1/2 1/2"))


@pytest.mark.parametrize(
    ("changes", "condition", "points"),
    [
        ({"beta": F("-1/2 1 0 -1 1/2")}, "stationarity-w", []),
        ({"beta": F("-1/2 1 0 -1 5/8")}, "stationarity-b", []),
        ({"slack": F("0 1 0 3/2 0")}, "primal-feasibility", [2]),
        ({"beta": F("-5/8 1 0 -1 2")}, "box-constraint", [5]),
        ({"beta": F("5/8 1 1/8 -1 5/8")}, "complementary-slackness", [1, 3]),
        ({"beta": F("-5/8 1/2 0 -1 5/8")}, "slack-complementarity", [2]),
    ],
)
def test_each_condition_of_a_tube_names_where_it_fails(changes, condition, points):
    assert not violations(TUBE.instance, CONDITIONS)
    assert {v.condition: v.points for v in violations(replace(TUBE.instance, **changes))}[condition] == points


def test_any_optimal_beta_is_right():
    ex = own("regression", data={"points": [0, 0, 2], "targets": [0, 0, 3]})
    answers = "(-1/2, 0, 1/2)", "(-1/6, -1/3, 1/2)", "(-0.17, -0.33, 0.5)", "(1/4, -3/4, 1/2)"
    assert [outcome(ex, beta=text) == CORRECT for text in answers] == [True, True, True, False]


def test_a_wrong_line_is_followed_through_and_drawn():
    answers = {"w": "3/4", "b": "1/2", "slacks": "(0, 5/4, 0, 9/4, 0)", "beta": "(-11/16, 1, 0, -1, 11/16)"}
    w, b, slacks, _, beta, _ = judge(TUBE, answers)
    assert (w.mistake, b.status, slacks.status, beta.status) == ("w-without-epsilon", "correct", *[FOLLOWS[0]] * 2)
    assert broken(w) == {"complementary-slackness": [5]}
    assert TUBE.family.scene(TUBE.instance, frozenset(), w.claim).own.w == (F("3/4"),)


def test_a_step_maximises_the_dual_over_its_pair():
    for ex in some("smo-step"):
        step, function = ex.instance, dual.dual(ex.instance.problem)

        def at(a_j, step=step, function=function):
            return dual.value_at(function, step.with_pair(step.partner(a_j), a_j))

        grid = [step.C * k / 120 for k in range(121)]
        feasible = [a for a in grid if 0 <= step.partner(a) <= step.C]
        assert (feasible[0], feasible[-1]) == step.bounds
        assert at(step.unclipped - 1) == at(step.unclipped + 1) < at(step.unclipped)
        assert max(map(at, feasible[::5])) <= at(step.new_j) > at(step.old(step.j))
        assert sum(step.problem.signed(step.new_alpha)) == 0
        assert replace(step, alpha=step.new_alpha, b=step.new_b).errors[step.anchor] == 0


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_clipping_bites_at_either_end_or_not_at_all(difficulty):
    steps = [ex.instance for ex in drawn("smo-step", 100, difficulty, USUAL)]
    ends = Counter((step.unclipped > step.new_j) - (step.unclipped < step.new_j) for step in steps)
    assert min(ends[end] for end in (-1, 0, 1)) >= 20
    assert {step.same_class for step in steps} == {True, False}


def test_an_unclipped_multiplier_is_told_what_it_breaks():
    assert broken(verdict(STEP, alpha_j="-3/40")) == {"dual-feasibility": [2]}
    assert broken(verdict(STEP, alpha_j="1")) == {"box-constraint": [4]}
    assert "forces α₄ = 5/4" in feedback(STEP, alpha_j="1")
    assert broken(verdict(STEP, alpha_j="0", alpha_i="1/2")) == {"stationarity-b": []}
    assert outcome(STEP, eta="12", unclipped="-1/48") == FOLLOWS


TYPED = [
    (PARABOLA, "boundary", CORRECT, ["u²-2u=4", "0,25u^2 - 0,5u - 1 = 0", "(x-1)^2 = 5", "f(x) = -u^2/4 + u/2 + 1"]),
    (PARABOLA, "boundary", CORRECT, ["u = 3.24 oder u = -1.24", "u^2/4 - u/2 - 1 = 0 <=> u^2 - 2u - 4 = 0"]),
    (PARABOLA, "boundary", WRONG, ["u = 3.24", "u^2 - 2u - 5 = 0", "u^2 - 2.1u - 4 = 0"]),
    (PARABOLA, "boundary", REVIEW, ["u^2-2u-4 > 0", "y = x^2 - 2x - 4", "0 = 0", "u^2 - 2u + b = 0"]),
    (PARABOLA, "features", CORRECT, ["φ2 = 4, 0, 4, 25", "phi(x1)=4, phi(x2)=0, phi(x3)=4, phi(x4)=25"]),
    (ELLIPSE, "boundary", CORRECT, ["18x^2+8y^2=45", "18x1^2 = 45 - 8x2^2", "0.67u^2 + 0.30v^2 = 1.67"]),
    (ELLIPSE, "boundary", HALF, ["18u^2 + 8v^2 + 45 = 0", "18u^2 + 8v^2 + u = 45"]),
    (TUBE, "slacks", CORRECT, ["xi2 = 1.5, xi*_4 = 1.5", "ξ + ξ* = (0; 1,5; 0; 1,5; 0)"]),
    (TUBE, "slacks", CORRECT, ["ξ = (0, 3/2, 0, 0, 0), ξ* = (0, 0, 0, 3/2, 0)"]),
    (TUBE, "slacks", REVIEW, ["ξ = 0, 3/2, 0, 0, 0; ξ* = 0, 0, 0, 3/2, 0"]),
    (TUBE, "support", CORRECT, ["alle außer 3", "x1 and x5 on the edge, x2 and x4 outside"]),
    (TUBE, "beta", CORRECT, ["ß1=-5/8 ß2=1 ß4=-1 ß5=5/8", "b1=-0,625; b2=1; b3=0; b4=-1; b5=0,625"]),
    (TUBE, "beta", REVIEW, ["α2=1, α5=5/8, α1*=5/8, α4*=1", "(-5/8, C, 0, -C, 5/8)"]),
    (STEP, "error_i", CORRECT, ["Ei=2", "E4 = 2, E2 = 21/4", "f(x4) = 1, also E4 = 2"]),
    (STEP, "bounds", CORRECT, ["H = 3/4, L = 0", "[0; 0,75]", "0 <= α2 <= 3/4", "L = max(0, -1/4) = 0; H = 3/4"]),
    (STEP, "alpha_i", CORRECT, ["α2' = 0, α4' = 1/4", "alpha_4^new = 0.25", "a4_neu = 1/2 - 1/4 = 1/4"]),
    (STEP, "alpha_i", REVIEW, ["α2' = 0"]),
]


@pytest.mark.parametrize(("ex", "part", "expected", "texts"), TYPED)
def test_answers_as_students_type_them(ex, part, expected, texts):
    assert {text: outcome(ex, **{part: text}) for text in texts} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("feature-map", {"data": labelled(XOR)}),
        ("feature-map", {"data": labelled(XOR), "map": ["u", "v", "u v"]}),
        ("regression", {"data": {"points": [0, 1, 3], "targets": [100, 300, 900]}, "epsilon": 20, "C": 1000}),
        ("regression", {"data": {"points": [[0, 0], [0, 0], [2, 1], [1, 3]], "targets": [0, 0, 3, 1]}, "C": 5}),
        ("smo-step", {"data": labelled(A)}),
        ("smo-step", STEP_OPTIONS),
    ],
)
def test_own_data(kind, options):
    ex = own(kind, UNUSUAL, **options)
    assert from_json(to_json(ex), UNUSUAL) == ex
    assert {v.status for v in judge(ex, keys(ex))} == {"correct"}
    typesets(ex, "de", UNUSUAL)


def starting(**changes):
    return {**STEP_OPTIONS, "start": {**STEP_OPTIONS["start"], **changes}}


@pytest.mark.parametrize(
    ("kind", "options", "reason"),
    [
        ("feature-map", {"data": labelled(A)}, "needs no map"),
        ("feature-map", {"data": labelled(XOR), "map": ["u^2", "v^2"]}, "not separable"),
        ("feature-map", {"data": labelled(XOR), "map": ["u", "(u+v)^2"]}, "not a sum of terms"),
        ("feature-map", {"data": labelled(XOR), "map": ["u", "t"]}, "no coordinate t"),
        ("feature-map", {"map": ["u", "u^2"]}, "needs your own `data`"),
        ("regression", {"data": {"points": [0, 1], "targets": [0]}}, "2 points but 1 targets"),
        ("regression", {"data": {"points": [0, 1], "targets": [0, 1]}}, "w is 0"),
        ("regression", {"data": {"points": [0, 2], "targets": [0, 3]}, "C": "1/4"}, "every b from 1/2 to 3/2"),
        ("regression", {"C": "1/100", "epsilon": 5}, "nearer to 1"),
        ("smo-step", starting(alpha=[1, 0, 0, 0]), "must add up to 0"),
        ("smo-step", starting(alpha=[2, 2, 0, 0]), "from 0 to C"),
        ("smo-step", starting(pair=[2, 2]), "must differ"),
        ("smo-step", starting(pair=[0, 5]), "from 1 to 4"),
    ],
)
def test_unsuitable_options_are_refused_with_the_reason(kind, options, reason):
    with pytest.raises(ValueError, match=reason):
        own(kind, **options)


def test_a_mixed_sheet_states_each_setting_once():
    exercises = [drawn(kind, 1)[0] for kind in ("smo-step", "kkt-solve", "regression", "feature-map", "solve-svm")]
    writer = Writer("en").across(exercises)
    text = writer.words("settings") + writer.words("notation")
    assert [text.count(words) for words in ("Setting.", "Regression.", "Name data points")] == [1, 1, 1]


def test_a_slope_that_is_one_step_off_is_followed_through_however_short():
    ex = own("regression", data={"points": [0, 4], "targets": [0, 4]})  # w = 3/4, b = 1/2
    assert outcome(ex, w="1/2", b="3/2") == FOLLOWS
    assert outcome(ex, w="2", b="-9/2") == WRONG


def test_no_small_slip_makes_the_only_slack_vanish():
    assert min(max(ex.instance.xi).numerator for ex in drawn("regression", 100, "easy")) > 2
