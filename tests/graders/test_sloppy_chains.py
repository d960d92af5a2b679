"""Several slips in one exercise. Each case stands on an edge of a rule that no simpler one reaches."""

from fractions import Fraction

import pytest

from graders.attempt import shows_working
from graders.judge import judge
from tests.support.examples import drawn

# The edge, the drawn exercise, and each part with its answer and its share.
CASES = {
    "what follows from a slip is an attempt, however round": (
        "solve-svm easy 0", "margin_points = 1, 3, 5 → 1/2 | w = (1, 2) → 1/2 | b = 1 → 1/2"),
    "an empty set is no known mistake's credit": ("support-vectors medium 3", "additions = none → 0"),
    "a set does not pick which earlier answer it follows from": (
        "regression medium 2", "w = 9/5 → 0 | slacks = (1, 1, 1, 1, 1, 1) → 0 | support = 1, 2, 3, 4, 5, 6 → 0"),
    "nor does a one": ("solve-svm easy 0", "margin_points = 1, 3, 4 → 1/2 | w = (1, 1) → 0 | b = 1 → 0"),
    "a vector may leave one earlier answer unused": (
        "regression medium 3", "w = 8/5 → 1/4 | b = 14/5 → 1 | slacks = (0, 0, 1, 0, 6/5, 0) → 1"),
    "a number may leave out a forbidden value": (
        "smo-step medium 0", "unclipped = 13/12 → 0 | bounds = (0, 7/4) → 0 | alpha_j = 13/12 → 1"),
    "an invention is no footing for looking like a mistake": (
        "smo-step hard 2", "unclipped = 2 → 0 | alpha_i = 3/2 → 1/4 | b = -23/4 → 0"),
    "what follows from an attempt is one, beside an invention": (
        "smo-step medium 3", "unclipped = 2 → 0 | bounds = (1/4, 1/2) → 0 | alpha_j = 1/2 → 1 | alpha_i = 5/4 → 1"),
    "a formula keeps its right terms after an invention": (
        "kernel medium 2", "b = 1 → 0 | decision_function = -5/6 u^2 - 1/6 v^2 - u v - 2/3 u - 2/3 v + 1 → 1/2"),
    "a verdict does not keep its right members": (
        "check-kkt medium 0", "sum_alpha_y = 1 → 0 | violated = stationarity in b, complementary slackness → 0"),
    "what follows from an invention is no mistake on one's own": (
        "feature-map hard 0", "w = (-1/30, 3/10) → 0 | b = 0 → 0 | boundary = 9 u v - u - v = 0 → 0"),
    "a coarse rounding does not follow from a kindred part": (
        "primal easy 0", "distance = 2.828 → 1 | geometric = 2.1 → 1/2"),
    "classes have no slip": ("classify medium 2", "f = (4, 7/4, -3) → 1/2 | classes = (-1, 1, -1) → 0"),
    "two entries suffice for a slip on one's own": (
        "feature-map hard 3", "margin_points = 5, 6 → 1/2 | w = (1/4, -1/4) → 1/2"),
    "so does a formula": (
        "dual-problem medium 0", "matrix = ((10, -4, 3), (-4, 16, -8), (2, -8, 4)) → 1/2"
        " | dual = a1 + a2 + a3 - 5 a1^2 - 8 a2^2 - 2 a3^2 + 6 a1 a2 - 5/2 a1 a3 + 8 a2 a3 → 1/2"),
    "a false alarm keeps its share beside a verdict that follows": (
        "kkt-verify medium 1", "gradient = (-2, -7) → 1/2 | violated = stationarity, dual feasibility → 1/4"),
    "so does a sign that is lost in solving for w": (
        "lagrangian medium 0", "lagrangian = (w1^2 + w2^2)/2 + w1 (5a1 - 2a2 - 2a3) + w2 (5a1 - 6a2 + 4a3)"
        " + b (a1 - a2 + a3) + a1 + a2 + a3 → 1/2 | stationarity_w = w1 = 5a1 - 2a2 - 2a3; w2 = 5a1 - 6a2 + 4a3 → 1/2"),
    "noughts and ones do not": (
        "regression medium 1", "w = 6 → 0 | support = 1, 4 → 0 | beta = (1, 0, 0, -1, 0, 0) → 0"),
    "rounding on the way is charged once": ("compute-b hard 0", "w = (1.11; 0.21; 1.44) → 1/2 | b = -0.5 → 1"),
    "so is a coarse one, with just two places after it": (
        "what-if easy 3", "w = (0.2; 0.2) → 1/2 | alpha = (0.00; 0.03; 0.03; 0.00) → 1"),
    "a sum of rounded terms may be one unit off": ("margin-width hard 2", "norm_w_squared = 1.41 → 1/2"),
    "a half may be rounded either way": ("kkt-solve medium 1", "x = (-2.8; 3.2) → 1/2"),
}  # fmt: skip


@pytest.mark.parametrize("edge", CASES)
def test_shares(edge):
    (kind, difficulty, number), lines = CASES[edge][0].split(), CASES[edge][1].split(" | ")
    parts = [(name, *rest.split(" → ")) for name, rest in (line.split(" = ", 1) for line in lines)]
    verdicts = judge(drawn(kind, 4, difficulty)[int(number)], {name: text for name, text, _ in parts})
    shares = {each.part.name: each.share for each in verdicts if each.status not in ("blank", "review")}
    assert shares == {name: Fraction(share) for name, _, share in parts}


def test_three_words_are_no_working():
    assert (shows_working("the answer equals 2"), shows_working("both points are equally far: 2")) == (False, True)
