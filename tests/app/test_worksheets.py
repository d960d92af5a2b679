"""Moodle's zips and worksheets, old and new, in any order."""

import pytest

from tests.support.app import exported, run, zipped

HEADER = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)"
)
SHEET = "due: 2026-03-28 10:00\nlate: {share: 1/2}\nexercises:\n- kind: compute-b\n"
NONE = "No submission", "-"
IN_TIME = "Submitted for grading", "Friday, 27 March 2026, 12:00 PM"
AGAIN = "Submitted for grading", "Friday, 27 March 2026, 6:00 PM"
LATE = "Submitted for grading - 1 day 2 hours late", "Sunday, 29 March 2026, 12:00 PM"
DRAFT = "Draft (not submitted)", AGAIN[1]


def worksheet(course, name, *states, grade="", graded="-"):
    rows = (
        f'Participant 7{n},Sample Student {n},student{n}@example.org,{status},{grade},4.00,"{time}","{graded}"'
        for n, (status, time) in enumerate(states, 1)
    )
    return course.put(name, "\n".join([HEADER, *rows]))


def download(course, name, *texts):
    files = {f"Sample Student {n}_7{n}_assignsubmission_file/a.txt": text for n, text in enumerate(texts, 1)}
    return course.put(name, zipped(files))


@pytest.fixture
def hw(course):
    return course.with_sheet(SHEET)


def test_an_older_worksheet_does_not_take_back_a_tutors_grade(hw):
    old = worksheet(hw, "old.csv", IN_TIME)
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001")), old)
    run("grade", hw.sheet, worksheet(hw, "new.csv", IN_TIME, grade="1.50", graded=LATE[1]))
    run("grade", hw.sheet, old)
    assert "Left alone" in run("export", hw.sheet, "--to", "moodle")
    assert exported(hw, "moodle", "grades.csv")[1][4] == ""
