import json
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.datasets import load_iris
from sklearn.svm import SVC

import kktsheets
from generator.exact.surd import sqrt
from tests.support.app import CASES
from tests.support.examples import DEGENERATE, OBTUSE, SQUARE, XOR, A, B, F

PUBLISHED = json.loads((CASES / "published.json").read_bytes())


@pytest.mark.parametrize(
    ("data", "w", "alpha"),
    [(A, "2/3 1/3", "5/18 1/6 1/9"), (B, "1/2 1/2", "1/4 1/4 0"), (DEGENERATE, "1/2 1/2", "1/4 1/4 0")],
)
def test_checked_examples(data, w, alpha):
    s = kktsheets.solve(*data)
    assert (s.w, s.b, s.alpha, s.alpha_unique, s.b_unique) == (F(w), -1, F(alpha), True, True)


def test_width_is_exact():
    assert kktsheets.solve(*A).width == 6 / sympy.sqrt(5)


def test_square_has_many_optimal_alphas():
    s = kktsheets.solve(*SQUARE)
    assert (s.w, s.b, s.alpha_unique) == ((1, 0), -1, False)
    for t in F("0 1/5 1/2"):
        assert kktsheets.check(*SQUARE, w=s.w, b=s.b, alpha=(t, F("1/2") - t) * 2) == []


def test_soft_margin_with_an_interval_for_b():
    s = kktsheets.solve([-1, 1], [-1, 1], C="1/4")
    assert (s.w, s.alpha, s.b_interval, s.b_unique, s.width) == ((F("1/2"),), F("1/4 1/4"), F("-1/2 1/2"), False, 4)


def test_soft_margin_can_have_no_plane():
    assert kktsheets.solve(*XOR, C=1).width == sympy.oo


def test_xor_with_a_kernel():
    s = kktsheets.solve(*XOR, kernel=kktsheets.Polynomial(2, 1, 1))
    assert (s.w, s.b, s.alpha) == (None, 0, (F("1/8"),) * 4)


@pytest.mark.parametrize(
    ("data", "w", "alpha", "condition", "points"),
    [
        (A, "2/3 1/3", "5/9 1/3 2/9", "stationarity-w", []),
        (A, "2/3 1/3", "1 1/6 1/9", "stationarity-b", []),
        (A, "1/2 1/2", "1/4 1/4 0", "primal-feasibility", [3]),
        (OBTUSE, "1/3 2/3", "5/18 7/18 -1/9", "dual-feasibility", [3]),
        (B, "1/2 1/2", "3/16 1/8 1/16", "complementary-slackness", [3]),
    ],
)
def test_each_condition_can_fail_alone(data, w, alpha, condition, points):
    found = kktsheets.check(*data, w=w.split(), b=-1, alpha=alpha.split())
    assert [(v.condition, v.points) for v in found] == [(condition, points)]


@pytest.mark.parametrize(
    ("alpha", "b", "expected"),
    [
        ("1/4 1/4", 0, []),
        ("1/2 1/2", 0, [("box-constraint", [1, 2])]),
        ("1/8 1/8", 0, [("slack-complementarity", [1, 2])]),
        ("1/4 1/4", 1, [("complementary-slackness", [2])]),
    ],
)
def test_soft_margin_conditions(alpha, b, expected):
    found = kktsheets.check([-1, 1], [-1, 1], b=b, alpha=F(alpha), C="1/4")
    assert [(v.condition, v.points) for v in found] == expected


@pytest.mark.parametrize("case", PUBLISHED, ids=lambda case: case["id"])
def test_published_solutions(case):
    kernel = case["kernel"] and kktsheets.Polynomial(*(case["kernel"][name] for name in ("degree", "coef0", "gamma")))
    s, exact = kktsheets.solve(case["points"], case["labels"], C=case["C"], kernel=kernel), case["exact"]
    assert s.w == (exact["w"] and tuple(map(Fraction, exact["w"])))
    assert (str(s.b), str(s.width**2), s.alpha_unique) == (exact["b"], exact["width_squared"], exact["alpha_unique"])
    assert list(map(str, s.b_interval)) == exact["b_interval"]
    assert list(map(str, s.alpha)) == exact["alpha"] or not s.alpha_unique
    assert not kktsheets.check(
        case["points"], case["labels"], w=s.w, b=s.b, alpha=exact["alpha"], C=case["C"], kernel=kernel
    )


def test_the_wrong_published_answer_is_named():
    case = next(case for case in PUBLISHED if case["id"] == "lfd-problem8.4")
    found = kktsheets.check(case["points"], case["labels"], **case["published"])
    assert [(v.condition, v.points) for v in found] == [
        ("primal-feasibility", [3]),
        ("complementary-slackness", [1, 3]),
    ]


@st.composite
def datasets(draw):
    """A small grid, so that duplicate, collinear and degenerate points are the rule."""
    point = st.tuples(*[st.integers(-2, 2)] * draw(st.integers(1, 3)))
    points = draw(st.lists(point, min_size=2, max_size=9))
    return points, [1, -1, *(draw(st.sampled_from([1, -1])) for _ in points[2:])]


@given(datasets())
def test_hard_margin_gives_a_certified_optimum_or_a_proof(data):
    x, y = np.array(data[0]), np.array(data[1])
    try:
        s = kktsheets.solve(*data)
    except kktsheets.NotSeparable as proof:
        weights = np.array(proof.weights)
        assert min(weights) >= 0
        for side in (y > 0, y < 0):
            assert sum(weights[side]) == 1
            assert tuple(weights[side] @ x[side]) == proof.point
    else:
        assert kktsheets.check(*data, w=s.w, b=s.b, alpha=s.alpha) == []
        assert np.allclose(SVC(kernel="linear", C=1e6, tol=1e-8).fit(x, y).coef_[0], np.array(s.w, float), atol=1e-3)


@given(datasets(), st.sampled_from(["1/4", "1", "5"]), st.sampled_from([1, 2]))
def test_soft_margin_and_kernels_agree_with_scikit_learn(data, cost, degree):
    x, y = np.array(data[0]), np.array(data[1])
    s, gram = kktsheets.solve(*data, C=cost, kernel=kktsheets.Polynomial(degree)), (x @ x.T + 1.0) ** degree
    outside = SVC(kernel="precomputed", C=float(F(cost)), tol=1e-9).fit(gram, y)
    projections = gram @ (np.array(s.alpha, float) * y)
    assert np.allclose(outside.decision_function(gram) - outside.intercept_, projections, atol=1e-3)
    assert s.b_interval[0] - 1e-3 <= outside.intercept_[0] <= s.b_interval[1] + 1e-3


@given(datasets())
def test_alpha_unique_agrees_with_linear_programming(data):
    x, y = np.array(data[0]), np.array(data[1])
    s = kktsheets.solve(*data, C=1)
    margins = y * (x @ np.array(s.w) + s.b)
    bounds = [(0, 1) if m == 1 else (float(a),) * 2 for m, a in zip(margins, s.alpha, strict=True)]
    rows, right = np.vstack([(x * y[:, None]).T, y]), [*map(float, s.w), 0]
    spread = sum(
        -linprog(-axis, A_eq=rows, b_eq=right, bounds=bounds).fun
        - linprog(axis, A_eq=rows, b_eq=right, bounds=bounds).fun
        for axis in np.eye(len(y))[margins == 1]
    )
    assert s.alpha_unique == (spread < 1e-7)


def test_iris():
    x, y = load_iris(return_X_y=True)
    assert sum(map(bool, kktsheets.solve(x[:100], 2 * y[:100] - 1).alpha)) == 3
    outside = SVC(kernel="linear", C=1, tol=1e-8).fit(x[50:], y[50:])
    assert np.allclose(np.array(kktsheets.solve(x[50:], 2 * y[50:] - 3, C=1).w, float), outside.coef_[0], atol=1e-3)


def test_a_float_stands_for_its_shortest_decimal():
    assert kktsheets.solve(np.array([[0.1], [0.3]], dtype=np.float32), np.array([-1.0, 1.0])).w == (10,)


@pytest.mark.parametrize(
    ("points", "labels", "message"),
    [
        ([(0, 0), (1, 1)], [1, 1], "both classes"),
        ([(0, 0), (1,)], [1, -1], "point 2 has 1 coordinates"),
        ([(0, 0), (1, 1)], [1, 2], "label of point 2"),
        ([(0, 0), (1, 1)], [1], "2 points but 1 labels"),
        ([(0, float("nan")), (1, 1)], [1, -1], "not a number"),
        ([(i,) for i in range(2001)], [1, -1] * 1000 + [1], "limit is 2000"),
        ([(i,) * 65 for i in range(66)], [1, -1] * 33, "limit is 64"),
    ],
)
def test_bad_data_is_named(points, labels, message):
    with pytest.raises(ValueError, match=message):
        kktsheets.solve(points, labels)


@given(*[st.fractions(0, 50, max_denominator=12)] * 3)
def test_surds_agree_with_sympy(a, b, c):
    ours, theirs = (sqrt(a) - sqrt(b)) * sqrt(c) - 1, (sympy.sqrt(a) - sympy.sqrt(b)) * sympy.sqrt(c) - 1
    assert (ours < 0, ours == 0) == (bool(theirs < 0), theirs.equals(0))
    assert float(ours) == pytest.approx(float(theirs))


def test_surds_are_equal_without_being_factored():
    assert sqrt(F("3") * 10007**2) == 10007 * sqrt(F("3"))
    assert 1 / (sqrt(F("2")) + 1) == sqrt(F("2")) - 1
