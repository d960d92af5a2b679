"""From ticks to a share."""

from dataclasses import replace

import pytest

from generator.part import Criterion
from graders.marks import Decision, mark, share_by
from tests.support.examples import A, F, exercise

RUBRIC = [Criterion("idea", F("3")), Criterion("end", F("1")), Criterion("slip", F("-2"))]


@pytest.mark.parametrize(
    ("ticks", "share"), [("", "0"), ("idea", "3/4"), ("idea end", "1"), ("idea slip", "1/4"), ("end slip", "0")]
)
def test_a_deduction_never_goes_below_nought_or_into_the_maximum(ticks, share):
    assert share_by(RUBRIC, ticks.split()) == F(share)


def test_a_rubric_of_nothing_gives_nothing():
    assert share_by([], ["idea"]) == 0


@pytest.mark.parametrize(
    ("is_incomplete", "status", "basis"), [(False, "partial", "tutor"), (True, "review", "by-hand")]
)
def test_ticks_count_while_a_new_criterion_waits(is_incomplete, status, basis):
    decision = Decision(None, F("3/4"), "Nearly.", ticks=("idea",), is_incomplete=is_incomplete)
    marked = mark([exercise("compute-b", A)], {"1.b": "See the proof."}, {}, {"1.b": decision})[0][-1]
    verdict = marked.verdict
    assert (verdict.status, verdict.basis, verdict.share) == (status, basis, F("3/4"))
    assert (verdict.ticks, verdict.remark, bool(marked.evidence)) == (("idea",), "Nearly.", is_incomplete)


def test_a_retyping_outlasts_new_marks_only_for_the_same_answer():
    retyped, marks = Decision("2", None, ""), Decision(None, F("1"), "")
    outdated = [replace(each, outdated=True) for each in (retyped, marks)]
    pairs = (retyped, marks), (outdated[0], marks), (retyped, outdated[1]), (retyped, Decision("3", None, ""))
    assert [later.after(earlier).retyped for earlier, later in pairs] == ["2", None, None, "3"]
