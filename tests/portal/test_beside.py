"""What reaches the instructor by mail, beside the portal."""

import os

import pytest

from tests.portal.test_students import photo, typed
from tests.support.app import run

PROOF = "3.answer = Q is a Gram matrix."


def mailed(hw, name, content, *options):
    path = hw.put(f"mail/1001_{name}", content)
    os.utime(path, (1e9, 1e9))
    return run("grade", hw.sheet, path, *options)


def accept_the_last(hw):
    run("accept", hw.sheet, hw.events("hand-in")[-1])
    hw.grade()


@pytest.mark.parametrize(("name", "content"), [("proof.jpg", photo()), ("proof.txt", PROOF)], ids=["photo", "text"])
@pytest.mark.parametrize("hand_ins_before", [0, 1])
def test_a_mailed_proof_outlasts_a_hand_in(portal, hw, name, content, hand_ins_before):
    student = portal.enter("1001")
    if hand_ins_before:
        student.hand_in(typed(hw, "1001", b="123"))
    mailed(hw, name, content)
    student.hand_in(typed(hw, "1001", b="124"))
    student.hand_in(typed(hw, "1001"))
    hw.grade()
    assert hw.statuses("1001") == {"3.answer": "review"}
    assert name in portal.enter("Tutor A").case("1001").response.text


def test_a_proof_that_was_mailed_before_may_be_graded_after(portal, hw):
    portal.enter("1001").hand_in(typed(hw, "1001"))
    mailed(hw, "proof.jpg", photo())
    assert hw.statuses("1001") == {"3.answer": "review"}


def test_a_proof_can_be_taken_back_in_the_portal(portal, hw):
    student = portal.enter("1001")
    student.hand_in(typed(hw, "1001") | {"3.answer": "By magic."})
    student.hand_in(typed(hw, "1001") | {"3.answer": ""})
    hw.grade()
    assert hw.statuses("1001") == {"3.answer": "blank"}
