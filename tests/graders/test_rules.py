"""Marking rules 2 to 4 and the fairness of exercises, over all kinds."""

import re
from collections import Counter
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest
import sympy

from generator.exact.rational import denominator
from generator.families.svm.problem import Polynomial
from generator.render.formula import value as written
from generator.render.plain import plain
from generator.render.writer import Writer
from generator.values import Own
from graders.diagnosis import claim_of
from graders.explain import explain
from graders.judge import judge
from tests.support.app import run
from tests.support.examples import SAMPLED, SVM_KINDS, UNUSUAL, USUAL, A, B, F, drawn, exercise
from tests.support.students import earned_by, in_decimals, invented, slipped, sources

CONVENTIONS = (USUAL, UNUSUAL)


def feedback(ex, verdict, language="en"):
    return " ".join(map(plain, explain(Writer(language).about(ex), verdict)))


def broken_by(ex, alpha):
    """The conditions, from the textbook and with none of our code: w and b are optimal, α is as given."""
    problem, b = ex.instance.problem, ex.instance.solution.b * ex.instance.problem.conventions.sign
    x, y, scale, cap = problem.points, problem.labels, Fraction(1, 1 if problem.conventions.half else 2), problem.C
    points = range(len(x))

    def inner(p, q):
        return sum(u * v for u, v in zip(p, q, strict=True))

    if problem.kernel:
        f = [scale * sum(alpha[j] * y[j] * (inner(x[j], x[i]) + 1) ** 2 for j in points) + b for i in points]
    else:
        f = [inner(ex.instance.solution.w, x[i]) + b for i in points]
    slack = [max(0, 1 - y[i] * f[i]) if cap else 0 for i in points]
    summed = tuple(scale * sum(alpha[i] * y[i] * x[i][k] for i in points) for k in range(len(x[0])))
    fails = {
        "stationarity-w": not problem.kernel and not cap and summed != ex.instance.solution.w,
        "stationarity-b": inner(alpha, y) != 0,
        "primal-feasibility": any(y[i] * f[i] < 1 - slack[i] for i in points),
        "dual-feasibility": min(alpha) < 0,
        "complementary-slackness": any(alpha[i] * (y[i] * f[i] - 1 + slack[i]) for i in points),
        "box-constraint": cap and max(alpha) > cap,
        "slack-complementarity": cap and any((cap - alpha[i]) * slack[i] for i in points),
    }
    return {name for name, failed in fails.items() if failed}


def has_only_true_equations(text):
    """Between each two plain numbers or sums of them, "=" must hold exactly."""
    for chain in re.findall(r"(?<== )[-−+·/\d.() =]*\d\)?(?= ≈|, |\. |\.$)", text):
        sides = [side for side in chain.replace("−", "-").replace("·", "*").split("=") if side.strip()]
        if (
            chain.count("(") == chain.count(")")
            and len({sympy.sympify(re.sub(r"(?<=\d) \(", "*(", side), rational=True) for side in sides}) > 1
        ):
            return False
    return True


@pytest.mark.parametrize("conventions", CONVENTIONS, ids=["half", "plain"])
@pytest.mark.parametrize("kind", ["find-alpha", "solve-svm", "dual-problem", "convention", "kernel", "soft-margin"])
def test_an_alpha_with_one_entry_off_is_told_exactly_what_it_breaks(kind, conventions):
    rng, told = Random(kind), 0
    for ex in drawn(kind, 60, notation=conventions):
        i = rng.randrange(ex.instance.problem.size) if ex.instance.hidden is None else ex.instance.hidden
        off = Fraction(round(ex.instance.alpha[i] * 100) + rng.choice((1, -1)) * rng.randint(2, 10), 100)
        alpha = (*ex.instance.alpha[:i], off, *ex.instance.alpha[i + 1 :])
        name, text = (
            ("alpha", in_decimals(alpha)) if ex.instance.hidden is None else ("missing_alpha", in_decimals(off))
        )
        verdict = next(v for v in judge(ex, {name: text}) if v.part.name == name)
        if abs(off - ex.instance.alpha[i]) <= ex.instance.alpha[i] / 100 or not ex.instance.solution.alpha_unique:
            continue
        assert verdict.share < 1
        assert {violation.condition for violation in verdict.violations} == broken_by(ex, alpha) != set(), text
        on_the_page = {
            violation.condition for violation in claim_of(ex, [verdict], ex.family.conditions(ex.instance)).violations
        }
        assert on_the_page - {"stationarity-w"} == broken_by(ex, alpha) - {"stationarity-w"}
        assert has_only_true_equations(feedback(ex, verdict)), feedback(ex, verdict)
        told += 1
    assert told >= 50


def test_the_check_of_equations_can_fail():
    assert not has_only_true_equations("Σ = 0.33 + 0.33 = 2/3, so")


def test_feedback_says_whose_numbers_it_uses():
    ex = exercise("convention", ([(0, 0), (2, 2), (4, 4)], [-1, 1, 1]))
    text = feedback(ex, judge(ex, {"alpha": "(1/4, 1/4, 1/7)"})[0])
    assert "uses the optimal values: w = (1/2, 1/2) and b = −1." in text
    ex = exercise("compute-b", A)
    assert "you have" not in feedback(ex, judge(ex, {"w": "(2/3, 1/3)", "b": "5"})[1])
    ex = exercise("kernel", ([-1, 0, 2], [1, -1, 1]), kernel=Polynomial())
    doubled = written(tuple(2 * a for a in ex.instance.alpha))
    assert "w =" not in feedback(ex, judge(ex, {"alpha": doubled})[1])


def test_rounding_that_is_carried_on_is_called_so_and_charged_once():
    ex = exercise("compute-b", ([(5, 1), (6, 4), (2, 3)], [1, -1, -1]))
    alpha = [Fraction(round(a * 100), 100) for a in ex.instance.alpha]
    w, b = (
        in_decimals(ex.instance.problem.weights(alpha)),
        in_decimals(1 - sum(map(Fraction.__mul__, ex.instance.problem.weights(alpha), F("5 1")))),
    )
    first, second = judge(ex, {"w": w, "b": b})
    assert (first.basis, first.share, first.mistakes, first.violations) == ("carried", F("1/2"), (), ())
    assert "rounding on the way" in feedback(ex, first)
    assert second.share == 1


@pytest.mark.parametrize("kind", [kind for kind in SAMPLED if sources(drawn(kind, count=1)[0])])
def test_invention_earns_little_and_an_honest_slip_nearly_all(kind):
    for who, is_fair in ((invented, lambda share: share <= 0.15), (slipped, lambda share: share >= 0.9)):
        exercises = [ex for difficulty in ("easy", "medium", "hard") for ex in drawn(kind, 50, difficulty)]
        earned, most = map(sum, zip(*(earned_by(who, ex, Random(n)) for n, ex in enumerate(exercises)), strict=True))
        assert is_fair(earned / most) if most else who is invented, (who.__name__, earned / most)


def test_what_follows_from_a_forbidden_value_earns_half():
    ex = exercise("convention", A)
    alpha, w, *_ = judge(ex, {"alpha": "(5/18, -1/6, 1/9)", "w": "(0, -1/3)"})
    assert (alpha.share, w.status, w.share) == (F("1/2"), "follow-through", F("1/2"))
    assert "rule out at a glance" in feedback(ex, w)


def test_the_primal_value_follows_from_ones_own_dual_value():
    assert judge(exercise("dual-problem", A), {"dual_value": "7/18", "primal_value": "7/18"})[-1].share == 1


def test_a_part_waits_while_its_source_is_in_review():
    w, b = judge(exercise("compute-b", A), {"w": "(2/3, 1/3", "b": "5"})
    assert (w.status, b.status, b.basis, b.violations) == ("review", "review", "depends", ())


def test_a_retyping_and_a_later_override_both_hold(course):
    x, y = course.issued("1001", 2)["points"], course.issued("1001", 2)["labels"]
    s = next(i for i, a in enumerate(course.issued("1001", 2)["solution"]["alpha"]) if a != "0")
    b = y[s] - F("22/7") * Fraction(x[s][0]) - F("13/7") * Fraction(x[s][1])
    course.grade({"a.txt": course.key("1001", w="(22/7, 13/7", b=str(b))})
    assert course.statuses("1001") == {"3.w": "review", "3.b": "review"}
    run("review", course.sheet, typing="r\n(22/7, 13/7)\n")
    run("override", course.sheet, "1001", "3.w", "1.5", "--reason", "The method is right")
    assert course.statuses("1001") == {"3.w": "partial", "3.b": "follow-through"}


def test_check_allows_for_rounding_only_from_two_places_on(tmp_path):
    (data := tmp_path / "a.csv").write_text("x1,x2,y\n0,0,-1\n2,2,1\n3,0,1\n")
    assert "up to rounding" in run("check", data, "--w", "(0.67, 0.33)", "--b", "-1", "--alpha", "(0.28, 0.17, 0.11)")
    assert "Not optimal" in run("check", data, "--w", "(2/3, 1/3)", "--b", "-1.0", "--alpha", "(0.3, 1/6, 1/9)")
    assert "Not optimal" in run("check", data, "--w", "(2/3, 1/3)", "--b", "-1.004", "--alpha", "(5/18, 1/6, 0.1)")


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
@pytest.mark.parametrize("kind", SAMPLED)
def test_no_exercise_gives_itself_away(kind, difficulty):
    for conventions in CONVENTIONS:
        equal = Counter()
        for ex in drawn(kind, 50, difficulty, conventions):
            task = Writer("en").about(ex).say("task")
            task = re.sub(r"(?s)#figure-block.*", "", task)
            printed = {*re.findall(r"-?\d+(?:/\d+)?", task), *re.findall(r"\([^()]*\)", task)}
            keys = {part.name: ex.key(part) for part in ex.parts}
            equal.update(pair for pair in combinations(keys, 2) if keys[pair[0]] == keys[pair[1]])
            equal.update(
                p.name for p in ex.parts if p.form in ("scalar", "vector") and written(keys[p.name]) in printed
            )
        del equal["dual_value", "primal_value"]  # strong duality is the lesson
        assert {what: count for what, count in equal.items() if count > 30} == {}


def test_the_task_does_not_state_strong_duality():
    for language, word in (("en", "same"), ("de", "denselben")):
        assert word not in Writer(language).about(drawn("dual-problem")[0]).say("task")


def test_the_support_vectors_vary_and_no_class_is_a_single_point():
    exercises = drawn("support-vectors")
    assert min(Counter(len(ex.instance.support) for ex in exercises)[count] for count in (2, 3)) > 30
    assert min(ex.instance.problem.labels.count(y) for ex in exercises for y in (1, -1)) >= 2


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
@pytest.mark.parametrize("kind", [kind for kind in SVM_KINDS if kind != "lagrangian"])  # which asks for no α
def test_students_get_like_arithmetic(kind, difficulty):
    exercises = drawn(kind, 100, difficulty)
    denominators = [denominator([*ex.instance.alpha, ex.instance.solution.b]) for ex in exercises]
    assert max(denominators) <= 6.5 * min(denominators)
    assert len({(ex.instance.problem.size, len(ex.instance.on_margin)) for ex in exercises}) == 1
    if kind == "kernel":
        assert len({len(set(ex.instance.alpha)) for ex in exercises}) == 1
        assert difficulty == "easy" or max(max(map(max, ex.instance.problem.gram)) for ex in exercises) <= 81


def test_a_scale_that_is_off_only_in_the_last_place_is_rounding():
    ex = exercise("compute-b", B)  # w = (1/2, 1/2)
    assert [judge(ex, {"w": text})[0].basis for text in ("(0.51, 0.51)", "(0.55, 0.55)")] == ["carried", "mistake"]


def test_round_numbers_are_no_attempt_but_others_as_large_are():
    ex = exercise("compute-b", ([(1, 2), (6, 4), (5, 7)], [-1, 1, 1]))  # w = (6/17, 2/17)

    def earned(w):
        b = next(iter(ex.parts[1].follow(ex.instance, Own({"w": w}))))
        return judge(ex, {"w": written(w), "b": str(b)})[1].share

    assert [earned(F(w)) for w in ("1/10 2/5", "2 3", "89 37", "7/17 5/17")] == [0, 0, 1, 1]


def test_a_negative_multiplier_that_follows_from_a_slip_earns_half():
    ex = exercise("solve-svm", A)
    w = F("2/3 7/3")
    (alpha,) = ex.parts[3].follow(ex.instance, Own({"w": w}))
    verdict = judge(ex, {"w": written(w), "alpha": written(alpha)})[3]
    assert (min(alpha) < 0, verdict.status, verdict.share) == (True, "follow-through", Fraction(1, 2))
