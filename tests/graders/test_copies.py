"""Marking rule 5: whose variant a submission solves, and when that is evidence."""

import pytest

from graders.copies import Copy, CopyFinder, suspicions
from graders.judge import judge
from graders.marks import mark
from tests.support.examples import F, exercise

# With their planes: w = (2/3, 1/3), b = -5/3; w = (-2/13, 3/13), b = -12/13; w = (1/5, -2/5), b = 9/5.
DATA = {
    "me": ([(1, 0), (3, 2), (4, 0)], [-1, 1, 1]),
    "other": ([(2, 1), (-2, 7), (-3, 9)], [-1, 1, 1]),
    "third": ([(-2, 6), (0, 2), (3, 0)], [-1, 1, 1]),
}
OTHERS_PLANE = {"w": "(-2/13, 3/13)", "b": "-12/13"}
THIRDS_PLANE = {"w": "(1/5, -2/5)", "b": "9/5"}
MY_PLANE = {"w": "(2/3, 1/3)", "b": "-5/3"}


def verdicts(*work):
    """`work` is a kind and my answers for each exercise."""
    return [judge(exercise(kind, DATA["me"]), answers) for kind, answers in work]


def found(*work):
    return CopyFinder(list(DATA), lambda student, n: exercise(work[n][0], DATA[student])).find(
        suspicions(verdicts(*work))
    )


def planes(*answers):
    return [("compute-b", each) for each in answers]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([OTHERS_PLANE, OTHERS_PLANE], Copy("other", (0, 1))),
        ([THIRDS_PLANE, MY_PLANE, THIRDS_PLANE], Copy("third", (0, 2))),
        ([{"w": "(-0.15, 0.23)", "b": "-0.92"}] * 2, Copy("other", (0, 1))),
        ([{"w": OTHERS_PLANE["w"]}] * 2, Copy("other", (0, 1))),  # four numbers, and the rest is blank
        ([{"w": OTHERS_PLANE["w"]}] * 2 + [MY_PLANE], Copy("other", (0, 1))),
        ([OTHERS_PLANE] * 2 + [THIRDS_PLANE] * 3, Copy("third", (2, 3, 4))),
        ([OTHERS_PLANE, MY_PLANE], None),
        ([OTHERS_PLANE, THIRDS_PLANE], None),
        ([OTHERS_PLANE, {"w": "(7, 8)", "b": "9"}], None),
        ([{"b": OTHERS_PLANE["b"]}] * 3 + [MY_PLANE], None),  # three numbers are too few
        ([{"w": OTHERS_PLANE["w"]}, {"b": OTHERS_PLANE["b"]}, {"w": "(7, 8)"}], None),
        ([{"w": "(-2/13, 3/13)", "b": "-13/14"}] * 2, None),  # near the other's key, but not it
    ],
)
def test_a_copy_needs_one_source_two_exercises_and_four_numbers(answers, expected):
    assert found(*planes(*answers)) == expected


def test_less_will_do_where_all_that_was_worked_out_is_anothers():
    only_b = {"b": OTHERS_PLANE["b"]}
    assert found(*planes(only_b, {}, only_b)) == Copy("other", (0, 2))
    assert found(*planes(OTHERS_PLANE)) == Copy("other", (0,))
    assert found(*planes({"w": OTHERS_PLANE["w"]})) is found(*planes(only_b)) is None


def test_a_copy_is_found_in_sets_matrices_and_polynomials():
    alpha = {"margin_points": "1, 2", "alpha": "(1/26, 1/26, 0)"}
    assert found(("find-alpha", alpha), *planes(OTHERS_PLANE)) == Copy("other", (0, 1))
    assert found(("find-alpha", alpha | {"margin_points": "1, 3"}), *planes(OTHERS_PLANE)) is None
    matrix = {"matrix": "(5, -3, -3; -3, 53, 69; -3, 69, 90)"}
    assert found(("dual-problem", matrix), *planes(OTHERS_PLANE)) == Copy("other", (0, 1))
    terms = "(w1^2 + w2^2)/2 + a1 (2w1 + w2 + b + 1) - a2 (-2w1 + 7w2 + b - 1) - a3 (-3w1 + 9w2 + b - 1)"
    assert found(("lagrangian", {"lagrangian": terms}), *planes(OTHERS_PLANE)) == Copy("other", (0, 1))


def test_what_has_an_innocent_explanation_is_no_evidence():
    assert list(suspicions(verdicts(*planes(OTHERS_PLANE, MY_PLANE, {}, OTHERS_PLANE)))) == [0, 3]
    assert list(suspicions(verdicts(("solve-svm", OTHERS_PLANE | {"alpha": "(7, 8, 9)"}), *planes(MY_PLANE)))) == []
    for innocent in ({"w": "(-2/3, -1/3)"}, {"w": "(2/3, 7)"}, {"w": "(0.7, 0.3)"}):
        assert list(suspicions(verdicts(*planes(innocent) * 4))) == []
    averaged = verdicts(*[("margin-width", {"width": "sqrt(5)/3"})] * 4)  # a known mistake that earns nothing
    assert (averaged[0][1].share, list(suspicions(averaged))) == (F("0"), [])
    assert list(suspicions(verdicts(*[("find-alpha", {"margin_points": "1"})] * 4))) == []


def test_a_copy_is_found_when_rounded_or_simplified():
    assert found(*[("margin-width", {"width": "7.16"})] * 4) == Copy("other", (0, 1, 2, 3))
    substituted = {"dual": "2a2 + 2a3 - 26 a2^2 - 68 a2 a3 - 89/2 a3^2"}
    assert found(("dual-problem", substituted), *planes(OTHERS_PLANE)) == Copy("other", (0, 1))


def test_marking_searches_with_the_students_own_verdicts():
    finder = CopyFinder(list(DATA), lambda student, n: exercise("compute-b", DATA[student]))
    answers = {f"{n}.{name}": text for n in (1, 2) for name, text in OTHERS_PLANE.items()}
    rows = mark([exercise("compute-b", DATA["me"])] * 2, answers, {}, {}, finder)
    assert {each.evidence.copy for row in rows for each in row} == {Copy("other", (0, 1))}
