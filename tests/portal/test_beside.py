"""What reaches the instructor by mail, beside the portal."""

import os

import pytest

from tests.portal.test_students import photo, typed
from tests.support.app import run

PROOF = "3.answer = Q is a Gram matrix."


def mailed(hw, name, content):
    path = hw.put(f"mail/1001_{name}", content)
    os.utime(path, (1e9, 1e9))
    run("grade", hw.sheet, path)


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


@pytest.mark.parametrize("with_answers", [False, True])
@pytest.mark.parametrize("is_released", [False, True])
def test_a_photo_that_was_taken_back_counts_when_staff_say_so(portal, hw, is_released, with_answers):
    student = portal.enter("1001")
    student.hand_in(typed(hw, "1001"), files={"files": ("proof.jpg", photo())})
    page = student.get("sheets/hw/")
    page.submit("./", {"remove": page.root.xpath("//button[@name='remove']/@value")[0]})
    student.hand_in({})
    hw.grade()
    assert hw.statuses("1001") == {"3.answer": "blank"}
    if is_released:
        run("release", hw.sheet)
    hw.put("mail/proof.jpg", photo())
    if with_answers:
        hw.put("mail/answers.txt", "".join(f"{key} = {text}\n" for key, text in typed(hw, "1001").items()))
    run("grade", hw.sheet, hw.root / "mail", "--student", "1001")
    if is_released:
        run("accept", hw.sheet, hw.events("proof.jpg")[-1])
    assert hw.statuses("1001") == {"3.answer": "review"}


def test_the_portal_does_not_drop_what_a_teammate_mailed(portal, hw):
    hw.put("roster.csv", "id,name,team\n1001,Student One,T\n1002,Student Two,T\n1003,Student Three,")
    team = hw.with_sheet("exercises: [{kind: margin-width}, {kind: compute-b}]", "teams")
    mailed(team, "first.txt", "1.width = 17")
    for b in ("123", "124"):
        portal.enter("1002").hand_in({"2.b": b}, "teams")
        team.grade()
        part = team.results["1001"]["parts"]["1.width"]
        assert (part["status"], part["typed"]) == ("review", "17")
