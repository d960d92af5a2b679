"""The kind `concepts`: its keys against SciPy, its bounds, and its answers as students type them."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.optimize import linprog, nnls

from generator.render.writer import Writer
from generator.variants import make_exercise
from graders.judge import judge
from kktsheets.lms.cloze import pose
from tests.support.examples import DEGENERATE, NOTATIONS, SQUARE, F, drawn, keys, request
from tests.support.marking import feedback, outcome, verdict
from tests.support.moodle_marking import gaps_in

OWN = [
    DEGENERATE,
    SQUARE,
    ([(0,), (3,)], [-1, 1]),
    ([(0, "1/2"), (0, "1/2"), (2, 1), (3, 3)], [-1, -1, 1, 1]),
    ([(0, 0, 10), (30, 0, 0), (0, 40, 0), (50, 50, 5)], [-1, 1, 1, 1]),
]
FREE = (None, None)


class Svm:
    """From the textbook, in floats. A plane is (w, b), and `rows @ plane` are the values yᵢf(xᵢ)."""

    def __init__(self, x, y, factor, sign):
        self.x, self.y, self.factor, self.sign = np.array(x, float), np.array(y, float), factor, sign
        self.rows = self.y[:, None] * np.c_[self.x, np.full(len(y), sign)]

    def adding(self, z, label):
        return Svm([*self.x, z], [*self.y, label], self.factor, self.sign)

    def lagrangian(self, plane, alpha):
        return self.factor * plane[:-1] @ plane[:-1] - alpha @ (self.rows @ plane - 1)

    def gradient(self, plane):
        return np.r_[2 * self.factor * plane[:-1], 0]

    def multipliers(self, plane, level=1):
        """Those that make the plane optimal, if any do."""
        slack = self.rows @ plane - level
        alpha, residual = nnls(self.rows.T * (slack < 1e-9), self.gradient(plane))
        return alpha if slack.min() > -1e-9 and residual < 1e-9 else None

    def supremum(self, plane):
        found = linprog((self.rows @ plane - 1).round(9))
        return np.inf if found.status == 3 else self.lagrangian(plane, found.x)

    def infimum(self, alpha):
        hessian = np.diag(self.gradient(np.ones(self.rows.shape[1])))
        plane = np.linalg.lstsq(hessian, alpha @ self.rows)[0]
        return self.lagrangian(plane, alpha) if np.allclose(hessian @ plane, alpha @ self.rows) else -np.inf

    def is_separable(self):
        return linprog(np.zeros(self.rows.shape[1]), -self.rows, np.full(len(self.y), -2), bounds=FREE).success


def is_true(statement, svm, plane, alpha):
    at, numbers = [i - 1 for i in statement.points], np.array(statement.numbers, float)
    is_active = np.isclose(svm.rows @ plane, 1)
    match statement.name:
        case "min-max":
            return svm.supremum(plane) <= numbers[0] + 1e-12
        case "max-min":
            return svm.infimum(alpha) >= numbers[0] - 1e-12
        case "bounded-below":
            return svm.infimum(np.eye(len(alpha))[at].sum(0)) > -np.inf
        case "slater-point":
            return (svm.rows @ (numbers[0] * plane + numbers[1] * np.eye(len(plane))[-1])).min() > 1 + 1e-9
        case "slater-midpoint":
            return svm.adding(svm.x[at].mean(0), numbers[0]).is_separable()
        case "on-margin":
            return is_active[at[0]]
        case "forced-zero":
            return not is_active[at[0]]
        case "deletion":
            rest = Svm(np.delete(svm.x, at, 0), np.delete(svm.y, at), svm.factor, svm.sign)
            return rest.multipliers(plane) is not None
        case "addition":
            return svm.adding(numbers[2:], numbers[0]).multipliers(plane) is not None
        case "zeros":  # the mean of optimal multipliers is optimal, and is positive wherever one of them is
            bounds = [(0, None if each else 0) for each in is_active]
            costs = -np.eye(len(alpha))[is_active]
            most = [-linprog(c, A_eq=svm.rows.T, b_eq=svm.gradient(plane), bounds=bounds).fun for c in costs]
            return numbers[0] + len(alpha) - sum(value > 1e-9 for value in most) >= numbers[1]


def check(ex):
    problem, posed = ex.instance.problem, ex.instance.posed
    svm = Svm(problem.points, problem.labels, 0.5 if problem.conventions.half else 1, problem.conventions.sign)
    plane, alpha = np.array([*ex.instance.w, ex.instance.solution.b], float), np.array(ex.instance.alpha, float)
    assert svm.supremum(plane) == pytest.approx(svm.infimum(alpha))  # so both are optimal
    key = {part.name: ex.key(part) for part in ex.parts}
    for name in ("duality", "sparsity"):
        assert key[name] == {i for i, s in enumerate(getattr(posed, name), 1) if is_true(s, svm, plane, alpha)}
        assert 0 < len(key[name]) < 5
    v, signed = np.array(posed.v, float), svm.y[:, None] * svm.x
    book, level = Svm(svm.x, svm.y, float(posed.scaling.factor), svm.sign), posed.scaling.level
    expected = {
        "max_l": svm.supremum(np.array([*posed.plane.w, posed.plane.b], float)),
        "min_l": svm.infimum(np.array(posed.alpha, float)),
        "q_form": v @ (signed @ signed.T) @ v,
        "factor": book.multipliers(level * plane, level).sum(),
    }
    for name in expected.keys() & key.keys():
        assert float({"∞": np.inf, "-∞": -np.inf}.get(key[name], key[name])) == pytest.approx(expected[name]), name
    assert key["variables"] == (len(plane) + posed.growth.coordinates, len(alpha) + posed.growth.points)
    signs, s = posed.signs, posed.signs.point - 1
    margin = svm.rows[s] @ (3 * plane)
    g = signs.slope * (margin - 1 if signs.has_label else margin / svm.y[s] - svm.y[s])
    assert signs.outer * float(key["mu"]) * g == pytest.approx(-alpha[s] * (margin - 1))


@pytest.mark.parametrize("notation", [NOTATIONS[1], NOTATIONS[4]])
def test_the_keys_are_right(notation):
    wanted = [request("concepts", "hard", data) for data in (None, None, *OWN)]
    for n, each in enumerate([*wanted, request("concepts", "easy"), request("concepts", dimension=3)]):
        check(make_exercise(each, notation, f"{notation} {n}".encode()))


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_no_statement_or_letter_is_usually_true_and_no_guess_pays(difficulty):
    exercises, truths = drawn("concepts", 100, difficulty, NOTATIONS[0]), defaultdict(list)
    for ex in exercises:
        for letter, statement in zip("ABCDEabcde", ex.instance.posed.duality + ex.instance.posed.sparsity, strict=True):
            truths[letter].append(statement.holds)
            truths[statement.name].append(statement.holds)
    assert all(35 <= sum(each) <= 65 for each in truths.values())
    assert all(len(ex.instance.on_margin - ex.instance.support) == 1 for ex in exercises)

    def best(part):
        """What the luckiest constant earns, chosen with hindsight."""
        found = [ex.key(part) for ex in exercises]
        if not part.credit:
            return Counter(found).most_common(1)[0][1]
        guesses = (frozenset(each) for size in range(6) for each in combinations(range(1, 6), size))
        return max(found.count(guess) + sum(part.credit(ex.instance, guess) for ex in exercises) for guess in guesses)

    total = sum(part.marks for part in exercises[0].parts)
    assert sum(best(part) * part.marks for part in exercises[0].parts) <= 20 * total
    asked = ("max_l", "min_l", "duality", "sparsity")
    for guess in ("inf", "all"):
        earned = sum(v.share * v.part.marks for ex in exercises for v in judge(ex, dict.fromkeys(asked, guess)))
        assert earned <= 12 * total
    same = [mine.key(part) == theirs.key(part) for mine, theirs in pairwise(exercises) for part in mine.parts]
    assert sum(same) <= 0.1 * len(same)


def where(**wanted):
    """A hard exercise in which these parts are infinite, or not."""
    exercises = drawn("concepts", 100, "hard", NOTATIONS[0])
    return next(ex for ex in exercises if all(("inf" in keys(ex)[name]) == wanted[name] for name in wanted))


TYPED = {
    ("max_l", "∞"): r"∞|Inf|+\infty|$\infty$|Unendlich.|unbounded|nach oben unbeschränkt|sup L = +inf|max L = oo"
    r"|\sup_{\alpha \geq 0} L = \infty|L → ∞|∞, da x3 verletzt ist|y3 f(x3) = 1/2 < 1 => ∞|inf (constraint 3 violated)",
    ("max_l", F("5/2")): "5/2|sup L = 2,5|5/2, da zulässig",
    ("max_l", None): "nicht unendlich|< ∞|∞ oder 5/2|5/2, sonst ∞|5/2 (not infinite)|1/∞|inf?|not unbounded|±∞|– inf"
    "|∞, da verletzt; 5/2|existiert nicht",
    ("min_l", "-∞"): r"−∞|minus unendlich|negative infinity|unbounded|inf L = -inf|-\infty, weil Σαy = 1 ≠ 0",
    ("min_l", F("-3/2")): "inf L = -3/2|inf = -1,5|Infimum: -3/2|W(α) = -3/2",
    (
        "duality",
        frozenset({1, 3}),
    ): "A, C|ac|alle außer B, D, E|wfwff|T F T F F|true, false, true, false, false|wahr: A, C; falsch: B, D, E"
    "|A) w B) f C) w D) f E) f|A and C are true, B, D and E are false",
    ("duality", None): "true|falsch|B is a true statement|A, C (B, D, E falsch)|A, C; B, D, E false|wfwf|alle außer",
    ("variables", F("12 47")): "12, 47|12,47|primal 12, dual 47|dual: 47, primal: 12",
    ("q_form", F("25")): "v^T Q v = 25|3^2 + 4^2 = 25",
    ("mu", F("-1/8")): "mu = -1/8|α = 1/4, also μ = -0,125",
}


@pytest.mark.parametrize(("name", "value"), TYPED)
def test_answers_are_read_as_meant_or_go_to_review(name, value):
    for text in TYPED[name, value].split("|"):
        found = verdict(where(), **{name: text})
        assert (found.reading and found.reading.value, found.status == "review") == (value, value is None), text


def test_a_number_and_infinity_are_never_taken_for_each_other():
    infinite, finite = where(max_l=True, min_l=True), where(max_l=False, min_l=False)
    assert outcome(infinite, max_l="99999.99") == outcome(finite, max_l="∞") == ("wrong", 0)
    assert outcome(infinite, min_l="∞") == ("partial", Fraction(1, 2))
    assert "violates a constraint" in feedback(infinite, max_l="99999.99")
    assert "this plane is feasible" in feedback(finite, max_l="∞")


def test_the_quiz_has_the_same_box_for_infinity():
    def posed(ex):
        return pose(Writer("en").about(ex), ex, ex.parts[1])

    infinite, finite = posed(where(min_l=True)), posed(where(min_l=False))
    (gap,) = gaps_in(infinite.gaps()[0].code(1))
    assert [gap.share(text) for text in ("-inf", "−∞", "-Unendlich", "inf", "0")] == [1, 1, 1, 0.5, 0]
    assert infinite.layout == finite.layout


def test_only_misjudged_statements_are_explained_and_marks_never_go_below_nought():
    ex = next(ex for ex in drawn("concepts", 100, "hard", NOTATIONS[0]) if keys(ex)["duality"] == "A, B")
    shares = [verdict(ex, duality=text).share for text in ("A, B", "A", "A, B, E", "A, C", "C, D, E", "none")]
    assert shares == [1, 0.5, 0.5, 0, 0, 0]
    said = feedback(ex, duality="A, C")
    assert (said.count("True."), said.count("False."), said[0]) == (1, 1, "B")


def test_a_heading_in_an_answer_file_is_no_answer_to_the_statements(course):
    asking = course.with_sheet("exercises:\n- kind: concepts")
    asking.grade({"a.txt": asking.key("1001").replace("1.max_l", "Exercise 1: Why duality works\n1.max_l")})
    assert asking.statuses("1001") == {}
