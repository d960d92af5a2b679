"""Marking rule 6 for a whole submission: what waits for a tutor, and what does not."""

import pytest

from generator.variants import make_exercise
from graders.answer_file import Doubt
from graders.judge import judge
from graders.marks import Decision, mark
from tests.support.examples import USUAL, F, exercise, request
from tests.support.marking import FAR, verdict

PLANE = exercise("compute-b", FAR)  # w = (2/3, 1/3), b = -5/3
SLIP = {"1.w": "(5/3, 1/3)", "1.b": "-8/3"}


def bases(answers, doubts=None, decisions=None, **how):
    return [each.verdict.basis for each in mark([PLANE], answers, doubts or {}, decisions or {}, **how)[0]]


def test_beside_something_unread_no_answer_loses_marks_unseen():
    assert bases(SLIP) == ["one-slip", "follows"]
    assert bases(SLIP, is_wary=True) == ["beside", "depends"]
    assert bases({"1.w": "(2/3, 1/3)", "1.b": "7"}, is_wary=True) == ["exact", "beside"]
    assert bases({"1.w": "(2/3, 1/3)"}, is_wary=True) == ["exact", "blank"]
    assert bases({"1.b": "3 or 4"}, is_wary=True) == ["blank", "unreadable"]
    assert bases(SLIP, {"1.b": Doubt("twice", ("1", "2"))}, is_wary=True) == ["beside", "twice"]
    assert mark([PLANE], SLIP, {}, {}, is_wary=True)[0][0].verdict.typed == SLIP["1.w"]


def test_what_a_tutor_or_the_student_has_seen_is_not_held_again():
    assert bases(SLIP, is_wary=True, confirmed=["1.w"]) == ["one-slip", "follows"]
    assert bases(SLIP, decisions={"1.w": Decision(SLIP["1.w"], None, "")}, is_wary=True) == ["one-slip", "follows"]


def test_a_confirmed_reading_may_lose_marks_unless_its_file_is_in_doubt():
    loose = {"1.b": "the other convention gives 7"}
    assert bases(loose) == ["blank", "prose"]
    assert bases(loose, confirmed=["1.b"]) == ["blank", "wrong"]
    assert bases(loose | {"1.w": "(7, 8)"}, confirmed=["1.b"], is_wary=True) == ["beside", "depends"]
    assert bases(SLIP, {"1.w": Doubt("twice", ("1", "2"))}, confirmed=["1.w"]) == ["twice", "depends"]


def test_a_decision_on_an_answer_that_has_changed_holds_up_what_follows():
    outdated = {"1.w": Decision(None, F("1"), "", outdated=True)}
    assert bases(SLIP, decisions=outdated, confirmed=["1.w"]) == ["changed", "depends"]


@pytest.mark.parametrize(("typed", "doubts"), [("", {"1.w": Doubt("file")}), ("(5/3 or 2", {})])
@pytest.mark.parametrize(("share", "basis"), [("0", "depends"), ("1/2", "depends"), ("1", "wrong")])
def test_marks_that_are_set_on_an_unread_answer_do_not_cost_what_may_follow(typed, doubts, share, basis):
    decisions = {"1.w": Decision(None, F(share), ""), "1.b": Decision(SLIP["1.b"], None, "")}
    b = mark([PLANE], {"1.w": typed}, doubts, decisions)[0][1]
    assert (b.verdict.basis, bool(b.evidence)) == (basis, basis == "depends")


def test_full_marks_from_a_tutor_make_an_invention_an_attempt():
    invented = {"1.w": "(1, 0)", "1.b": "-2"}
    assert bases(invented) == ["wrong", "no-attempt"]
    assert bases(invented, decisions={"1.w": Decision(None, F("1"), "")}) == ["tutor", "follows"]


def test_what_follows_from_one_of_several_readings_waits():
    found = verdict(PLANE, w="1,5 -2", b="1/2")
    assert (found.status, found.basis, found.follows) == ("review", "depends", ("w",))


@pytest.mark.parametrize(("reason", "basis"), [("file", "by-hand"), ("twice", "by-hand"), ("identity", "identity")])
def test_a_proof_that_lies_elsewhere_is_ordinary_work(reason, basis):
    proof = make_exercise(request("text", text="Prove it.", marks=2), USUAL, b"")
    assert mark([proof], {}, {"1.answer": Doubt(reason)}, {})[0][0].verdict.basis == basis


@pytest.mark.parametrize(
    ("right", "wrong", "status", "share"), [(1, 0, "partial", "1/2"), (2, 1, "partial", "1/2"), (1, 2, "wrong", "-1/2")]
)
def test_a_choice_is_counted(right, wrong, status, share):
    choice = make_exercise(request("choice", text="Which?", right=["a", "b"], wrong=["c", "d"]), USUAL, b"")
    true = sorted(choice.instance.right)
    ticked = [*true[:right], *sorted({1, 2, 3, 4} - set(true))[:wrong]]
    (found,) = judge(choice, {"answer": ", ".join("ABCD"[i - 1] for i in ticked)})
    assert (found.part.name, found.status, found.basis, found.share) == ("answer", status, "counted", F(share))
    assert (found.reading.value, found.off) == (set(ticked), ())


def test_a_typed_proof_waits_and_an_empty_one_is_blank():
    proof = make_exercise(request("text", text="Prove it.", marks=2), USUAL, b"")
    found = [judge(proof, answers)[0] for answers in ({"answer": "By convexity."}, {})]
    assert [(v.part.name, v.status, v.basis, v.typed) for v in found] == [
        ("answer", "review", "by-hand", "By convexity."),
        ("answer", "blank", "blank", ""),
    ]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({"b": "w = (2/3, 1/3), b = -5/3"}, ["review elsewhere", "correct exact"]),
        ({"b": "-5/3\n/ 2"}, ["blank blank", "review continued"]),
        ({"w": "(5/3, 1/3)", "b": "-8/3\n/ 2"}, ["partial one-slip", "review continued"]),
        ({"b": "7\n/ 2"}, ["blank blank", "wrong wrong"]),
        ({"b": "-5\n/ 3"}, ["blank blank", "correct exact"]),
        ({"b": "the other convention gives 7"}, ["blank blank", "review prose"]),
        ({"b": "the other convention gives 6/5√5"}, ["blank blank", "review prose"]),
        ({"b": "6/5√5"}, ["blank blank", "wrong any-reading"]),
        ({"w": "(1, 2) or (3, 4)", "b": "7"}, ["review unreadable", "review depends"]),
        ({"w": "(1, 2) or (3, 4)", "b": "3 or 4"}, ["review unreadable", "review unreadable"]),
        ({"w": "(1, 2) or (3, 4)", "b": "-5/3"}, ["review unreadable", "correct exact"]),
        ({"w": "(1, 2) or (3, 4)"}, ["review unreadable", "blank blank"]),
    ],
)
def test_why_a_part_waits(answers, expected):
    found = judge(PLANE, answers)
    assert [f"{each.status} {each.basis}" for each in found] == expected
    assert [each.part.name for each in found] == ["w", "b"]
    assert all(each.unreadable for each in found if each.basis == "unreadable")
    assert all(each.reading or each.unreadable for each in found if each.basis == "prose")


def test_pasted_indices_may_count_from_nought():
    ex = exercise("find-alpha", FAR)
    assert [verdict(ex, margin_points=text).status for text in ("array([1, 2, 3])", "array([1, 2])", "[1 4]")] == [
        "correct",
        "review",
        "review",
    ]


def test_an_answer_may_refer_to_an_earlier_one():
    ex = exercise("support-vectors", FAR)
    assert verdict(ex, margin_points="1, 2, 3", support_vectors="same as (a)").reading.value == {1, 2, 3}


def test_a_comment_goes_with_a_retyping_and_only_doubts_have_evidence():
    w, b = mark([PLANE], SLIP, {}, {"1.w": Decision("(2/3, 1/3)", None, "Write more clearly.")})[0]
    assert (w.verdict.share, w.verdict.remark, w.evidence, b.evidence) == (1, "Write more clearly.", None, None)
