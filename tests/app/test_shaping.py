"""Titles, parts, marks, bonus and own data; and what stands around the exercises."""

from itertools import product

import pytest

from generator.registry import KINDS
from generator.render.typeset import typeset
from generator.variants import make_exercise
from graders.judge import judge
from kktsheets.course.style import Style
from tests.support.app import pdf_text, run
from tests.support.examples import SAMPLED, USUAL, keys, request

DATA = "data: {points: [[0, 0], [2, 2], [3, 0]], labels: [-1, 1, 1]}"


def test_title_parts_marks_and_bonus(course):
    text = "exercises:\n- {kind: solve-svm, title: By hand, parts: [b, W], marks: {w: 1, b: 2}}\n"
    text += "- {kind: compute-b, bonus: yes}"
    shaped = course.with_sheet(text)
    assert all(
        each in shaped.handout("1001") for each in ("By hand", "Given: on the margin lie", "4 bonus marks", "(2 marks)")
    )
    shaped.grade({"a.txt": shaped.key("1001")})
    result = shaped.results["1001"]
    assert (result["marks"], result["max_marks"]) == (7, 3)
    assert {key: part["marks"] for key, part in result["parts"].items()} == {"1.w": 1, "1.b": 2, "2.w": 2, "2.b": 2}
    shaped.edit("sheets/hw.yaml", "By hand", "Renamed")
    run("build", shaped.sheet)
    assert "no part `alfa`" in run("build", course.put("sheets/x.yaml", text.replace("b, W", "alfa")), status=2)


@pytest.mark.parametrize(
    ("parts", "given"),
    [(["b"], ["margin_points", "w"]), (["w", "width"], ["margin_points"]), (["margin_points", "alpha"], [])],
)
def test_what_is_left_out_is_given_unless_it_gives_an_answer_away(parts, given):
    assert [part.name for part in make_exercise(request("solve-svm", parts=parts), USUAL, b"").given] == given


@pytest.mark.parametrize("kind", SAMPLED)
def test_each_part_can_be_asked_alone(kind):
    texts, style = [], Style("", "", "", "de", USUAL, None)
    for name in KINDS[kind].weights("hard"):
        ex = make_exercise(request(kind, "hard", parts=[name]), USUAL, b"")
        assert [verdict.status for verdict in judge(ex, keys(ex))] == ["correct"]
        texts.append(style.writer().about(ex).say("questions", number=1))
    assert typeset("\n\n".join([style.writer().say("preamble"), *texts]))


@pytest.mark.parametrize(
    ("candidate", "violated"),
    [
        ("{w: [2/3, 1/3], b: -1, alpha: [5/18, 1/6, 1/9]}", "none"),
        ("{b: 0, alpha: [0, 0, 0]}", "primal feasibility"),
        ("{w: [1, 0], b: -1, alpha: [1, -1, 0]}", "stationarity in w, stationarity in b, dual feasibility"),
    ],
)
def test_the_instructors_own_candidate(course, candidate, violated):
    checking = course.with_sheet(f"exercises:\n- kind: check-kkt\n  {DATA}\n  candidate: {candidate}")
    assert checking.answers("1001")["1.violated"] == violated
    checking.grade({"a.txt": checking.key("1001", violated="complementary slackness")})
    assert checking.statuses("1001") == {"1.violated": "wrong"}


def test_own_data_of_thirty_points(course):
    points = [[x if x < 3 else x + 1, y] for x, y in product(range(6), range(5))]
    data = f"data: {{points: {points}, labels: {[1 if x > 3 else -1 for x, _ in points]}}}"
    large = course.with_sheet(
        "exercises:\n" + "".join(f"- {{kind: {kind}, {data}}}\n" for kind in ("solve-svm", "check-kkt"))
    )
    large.grade({"a.txt": large.key("1001"), "b.txt": large.key("1002", margin_points="11, 30")})
    assert (large.statuses("1001"), large.statuses("1002")) == ({}, {"1.margin_points": "wrong"})


def test_a_preview_issues_nothing_and_the_tutorials_sample_is_nobodys(course):
    run("build", sheet := course.put("sheets/new.yaml", f"exercises:\n- kind: compute-b\n  {DATA}"), "--preview")
    assert len(list((course.root / "out" / "new" / "preview").iterdir())) == 6
    assert not list((course.root / "records").glob("*new*"))
    run("build", sheet)
    own, sample = (
        pdf_text(course.root / "out" / "new" / name) for name in ("preview/sample-1.pdf", "staff/sample.pdf")
    )
    assert "𝑥4" in sample
    assert "𝑥4" not in own


def test_header_and_logo_reach_every_document(course):
    course.put(
        "templates/logo.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9z"/></svg>'
    )
    course.edit("course.yaml", "secret", "header: [Institute <A>, Winter]\nlogo: logo.svg\nsecret")
    run("build", course.sheet)
    course.grade({"a.txt": course.key("1001")})
    run("export", course.sheet, "--to", "html", "--student", "1001")
    for name in ("handout/1001/sheet.pdf", "staff/solutions/1001.pdf", "feedback/1001.pdf", "staff/sample.pdf"):
        assert "Institute <A>" in pdf_text(course.out / name)
    for name in ("report.html", "export/html/1001.html"):
        page = (course.out / name).read_text(encoding="utf-8")
        assert "Institute &lt;A" in page
        assert "data:image/png" in page
    course.edit("course.yaml", "logo.svg", "../course.yaml")
    assert "there is no file" in run("build", course.sheet, status=2)
