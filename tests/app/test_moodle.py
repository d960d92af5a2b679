"""The downloads of a real Moodle."""

import csv
import shutil

import pytest

from kktsheets.course.folder import Course as Folder
from kktsheets.course.roster import load_roster
from tests.support.app import CASES, Course, exported, run

MOODLE = CASES / "moodle"


@pytest.fixture
def taught(tmp_path):
    return lambda name: Course(shutil.copytree(MOODLE / "courses" / name, tmp_path / name))


def files(*folders):
    return [path for folder in folders for path in sorted((MOODLE / folder).iterdir())]


def expected(course, draft, late):
    """As 0.1.0 marked them, except for the two that wait."""
    with (course.root / "expected-grades.csv").open(encoding="utf-8") as table:
        marks = {row["id"]: float(row["marks"]) for row in csv.DictReader(table) if row["marks"]}
    return marks | {draft: "0?", late: "16?"}


@pytest.mark.parametrize(
    ("language", "layout", "draft", "late", "maximum"),
    [("en", "folders", "s7@example.org", "s6@example.org", 100), ("de", "flat", "1007", "1006", 16)],
)
def test_a_draft_and_a_late_hand_in_wait_and_the_rest_goes_back(taught, language, layout, draft, late, maximum):
    course = taught(language)
    printed = run("grade", course.sheet, *files(f"{language}/{layout}", f"{language}/after"))
    assert course.marks == expected(course, draft, late)
    assert "Missing (1)" in printed  # Nils, and no teacher
    run("export", course.sheet, "--to", "moodle")
    header, *rows = exported(course, "moodle", "grades.csv")
    grade = header.index({"en": "Grade", "de": "Bewertung"}[language])
    grades = {row[1]: row[grade] for row in rows}
    assert (grades["Jörg Müßig-Beispiel"], grades["Dora Draft"], grades["Lars O'Late"]) == (str(maximum), "", "")
    assert not any(heading.startswith("Feedback") for heading in header)
    feedback = exported(course, "moodle", "feedback.zip")
    assert len(feedback) == 6
    assert not any("Dora" in name for name in feedback)


def test_a_worksheet_that_comes_later_still_tells_the_draft_and_anothers_is_not_used(taught):
    course = taught("en")
    assert "Not graded" not in run("grade", course.sheet, *files("en/first"))
    run("grade", course.sheet, *files("en/flat", "en/after"))
    assert course.marks == expected(course, "s7@example.org", "s6@example.org")
    assert "another assignment" in run("grade", course.sheet, *files("de/after"))
    assert "another assignment" in run(
        "export", course.sheet, "--to", "moodle", "--lms-file", *files("de/after"), status=2
    )


def test_blind_marking_goes_by_the_sheet(taught):
    course = taught("other")
    run("grade", course.sheet, *files("blind/after"))
    run("export", course.sheet, "--to", "moodle")
    rows = exported(course, "moodle", "grades.csv")
    assert {row[0]: row[2] for row in rows[1:] if row[2]} == {"Participant 47": "16", "Participant 48": "16"}
    run("grade", course.sheet, *files("blind/revealed"))
    assert course.marks == {"1006": 16, "1009": 16}


def test_a_group_that_is_no_team_waits_for_each_member(taught):
    course = taught("other")
    assert "who are no team" in run("grade", course.sheet, *files("group/flat", "group/after"))
    assert list(course.marks.values()) == ["0?"] * 9


def test_downloads_for_single_groups_add_up(taught):
    course = taught("other")
    run("grade", course.sheet, *files("by-group"))
    run("export", course.sheet, "--to", "moodle")
    rows = exported(course, "moodle", "grades.csv")
    assert {row[2]: row[5] for row in rows[1:] if row[5]} == {"1002": "14", "1009": "16"}


def test_the_participants_export_is_a_roster(taught):
    course = taught("de")
    shutil.copy(MOODLE / "de" / "courseid_2_participants.csv", course.root / "roster.csv")
    course.edit("course.yaml", "secret:", "tutors: [Tina Teacher, {name: Theo, email: teacher2@example.org}]\nsecret:")
    assert [student.id for student in load_roster(Folder.around(course.root))] == [
        *("1007", "1002", "1003", "1001", "1008", "1006", "s4@example.org", "0001005", "1009")
    ]


def test_a_submission_that_is_taken_back_waits_but_an_old_worksheet_takes_none_back(taught):
    course, (worksheet,) = taught("en"), files("en/after")
    run("grade", course.sheet, *files("en/flat"), worksheet)
    run("grade", course.sheet, *files("en/before"))
    later = worksheet.read_text(encoding="utf-8").replace("Submitted for grading", "No submission", 1)
    assert "no longer has it" in run("grade", course.sheet, course.put(worksheet.name, later))
    assert course.marks == expected(course, "s7@example.org", "s6@example.org") | {"s1@example.org": "0?"}
