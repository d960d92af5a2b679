"""The class report: what it counts, and how it says so."""

import html
import re
import shutil
from dataclasses import replace

import pytest

from generator.variants import to_json
from kktsheets.course.folder import Sheet
from kktsheets.course.variant import Item, Task
from kktsheets.output import tally
from kktsheets.output.report import Scale, report
from kktsheets.services.grading import grade
from tests.support.app import Course
from tests.support.examples import SAMPLED, drawn, request

ROSTER = """id,name,group,team
1001,Sample Student 1,10,A
1002,Sample Student 2,10,A
1003,Sample Student 3,"1, 2",
1004,Sample Student 4,2,
1005,Sample Student 5,2,
1006,Sample Student 6,3,
"""
PROOF = "- {kind: text, title: A proof, text: Show it., marks: 3}\n"
CHOICE = "- {kind: choice, text: Choose., right: [one], wrong: [two, three]}\n"


def text(page):
    return " ".join(html.unescape(re.sub(r"(?s)<head>.*</head>|<[^>]*>", " ", page)).split())


def said(course):
    return text((course.out / "report.html").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def graded(built, tmp_path_factory):
    """A team has w wrong and b from it; then one is right, one blank, one unreadable with a proof, one missing."""
    course = Course(shutil.copytree(built.root, tmp_path_factory.mktemp("report") / "course"))
    course.put("roster.csv", ROSTER)
    course = course.with_sheet("exercises:\n- kind: compute-b\n" + PROOF)
    answers = {
        "1001": {"w": "(17, 19)", "b": ""},
        "1003": {},
        "1004": {"w": "", "b": "", "proof": "By convexity."},
        "1005": {"w": "(1, 2", "b": "", "proof": "By convexity."},
    }
    for student, given in answers.items():
        lines = [line for line in course.key(student, **given).splitlines() if not line.startswith("2.")]
        course.put(f"inbox/{student}.txt", "\n".join([*lines, f"2.answer = {given.get('proof', '')}"]))
    course.put("inbox/whose.txt", "1.b = 3")
    return grade(Sheet.open(course.sheet), [course.root / "inbox"])


@pytest.mark.parametrize(
    "expected",
    [
        "4 hand-ins 2 mean (out of 7) 2 median 1 only to mark by hand 1 in doubt 1 missing",
        "A team counts as one hand-in throughout; 5 students have handed in.",
        "Condition Hand-ins Share Left blank Stationarity in w Exercise 1 1 of 2 50 % 1",
        "Primal feasibility Exercise 1 0 of 1 0 % 3",
        "(b) Find b. 0.5 / 2 1 correct 3 blank",
        "Exercise 2: A proof 0 / 3 2 blank 2 to mark by hand",
        "Missing Mean 1 1 0 0 0 4 n = 1 2 3 1 1 0 4 n = 1 3 0 0 0 1 – 10 1 0 0 0 0 n = 1",
        "1005 · Sample Student 5 2 1 (a): reading uncertain Not graded",
        "whose.txt it names no student",
        "Missing 1006 · Sample Student 6",
    ],
)
def test_what_the_report_says(graded, expected):
    assert expected in text(report(graded.view, graded.results))


def test_what_follows_from_an_earlier_answer_is_no_topic(graded):
    asked, team = tally.asked_in(graded.view.sheet.any_variant), graded.results["1001"]
    knock_on = replace(team, parts={"1.w": replace(team.parts["1.w"], status="follow-through", marks=2)})
    assert [tally.conditions(asked, [result])[0].count for result in (team, knock_on)] == [1, 0]


def test_blanks_are_no_perfect_class(graded):
    page = text(report(graded.view, {"1004": graded.results["1004"]}))
    assert "Stationarity in w Exercise 1 – – 1" in page
    assert "Find w. Exercise 1 (a) · 0 % of the marks · left blank in 1 hand-in " in page
    assert "so means, median and spread leave those exercises out" in page
    assert "0 mean (out of 4)" in page


def test_one_in_many_is_not_none(graded, monkeypatch):
    monkeypatch.setattr("kktsheets.output.report._groups", lambda view, assignments: {})  # they are on no roster
    many = {str(n): graded.results["1003"] for n in range(199)}
    page = text(report(graded.view, many | {"1001": graded.results["1001"]}))
    assert "Stationarity in w Exercise 1 1 of 200 < 1 %" in page


def test_marks_beyond_the_maximum_have_a_bar_of_their_own(graded):
    w, b, _ = tally.asked_in(graded.view.sheet.any_variant)
    bonus = replace(b, is_bonus=True)
    assert Scale([w, bonus], True).bins([0, 0.6, 2, 2.5, 4]) == [1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 2]
    assert Scale([bonus], True).bins([1, 2]) == [0, 0, 0, 0, 0, 1, 0, 0, 0, 1]


def test_a_sheet_without_conditions_has_no_table_of_them(course):
    course.edit("course.yaml", "secret", "language: de\nsecret")
    course = course.with_sheet("exercises:\n" + CHOICE + PROOF)
    wrong = "b" if course.answers("1001")["1.answer"].lower() == "a" else "a"
    course.grade({"1001.txt": f"1.answer = {wrong}"})
    assert "1 Abgabe 0 Mittelwert" in said(course)
    assert "−1 / 2 1 falsch" in said(course)
    assert "Bedingung" not in said(course)


def asked_of(graded, kind, student=0):
    variant, exercise = graded.view.sheet.any_variant, drawn(kind, 2, "hard")[student]
    task = Task(Item(kind, request(kind, "hard"), exercise.marks), to_json(exercise), variant.style.notation)
    return tally.asked_in(replace(variant, tasks=[task]))


@pytest.mark.parametrize("kind", SAMPLED)
def test_every_part_is_named_in_words_that_hold_for_all(graded, kind):
    first, second = ([part.question for part in asked_of(graded, kind, student)] for student in (0, 1))
    assert first == second
    assert all(question and not re.search(r"[_$#^]", question) for question in first)


def test_a_sheet_lists_only_the_conditions_that_it_tests(graded):
    def names(kind):
        return {topic.name for topic in tally.conditions(asked_of(graded, kind), [])}

    assert names("kkt-solve") == {"stationarity", "primal feasibility", "dual feasibility", "complementary slackness"}
    assert len(names("check-kkt")) == 5
    assert not names("lagrangian")
