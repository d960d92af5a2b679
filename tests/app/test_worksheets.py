"""Moodle's zips and worksheets, old and new, in any order."""

import zipfile
from datetime import date, timedelta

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
    files = {f"Sample Student {n}_7{n}_assignsubmission_file/a.txt": t for n, t in enumerate(texts, 1) if t}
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


@pytest.mark.parametrize(("state", "marks"), [(LATE, "2?"), (AGAIN, 4), (DRAFT, "2?")])
@pytest.mark.parametrize("with_old", [True, False])
@pytest.mark.parametrize("with_zip", [True, False])
def test_an_upload_waits_for_the_worksheet_that_tells_of_it(hw, state, marks, with_old, with_zip):
    old, second = worksheet(hw, "old.csv", IN_TIME), download(hw, "b.zip", hw.key("1001"))
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001", b="17")), old)
    for _ in range(2):
        run("grade", hw.sheet, second, *[old] * with_old)
        assert hw.marks == {"1001": "2?"}
    run("grade", hw.sheet, *[second] * with_zip, worksheet(hw, "new.csv", state))
    assert hw.marks == {"1001": marks}


def test_the_worksheet_from_the_start_of_the_week_times_nothing(hw):
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001")), worksheet(hw, "old.csv", NONE))
    assert hw.marks == {"1001": "4?"}
    run("grade", hw.sheet, worksheet(hw, "new.csv", LATE))
    assert hw.marks == {"1001": 2}


def test_a_worksheet_may_come_before_its_zip(hw):
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001", b="17")), worksheet(hw, "old.csv", IN_TIME))
    assert "a later upload than is here" in run("grade", hw.sheet, worksheet(hw, "new.csv", AGAIN))
    run("grade", hw.sheet, download(hw, "b.zip", hw.key("1001")))
    assert hw.marks == {"1001": 4}


@pytest.mark.parametrize(("state", "marks"), [(LATE, "2?"), (AGAIN, 4), (DRAFT, 2)])
@pytest.mark.parametrize("runs", ["both", "zip, worksheet", "zip, both, both"])
def test_teammates_uploads_are_told_apart_whenever_the_worksheet_comes(course, state, marks, runs):
    rows = (f"100{n},Sample Student {n},student{n}@example.org,T\n" for n in (1, 2))
    course.put("roster.csv", "id,name,email,team\n" + "".join(rows))
    hw = course.with_sheet(SHEET)
    uploads = download(hw, "a.zip", hw.key("1001", b=""), hw.key("1001"))
    table = worksheet(hw, "new.csv", IN_TIME, state)
    for step in runs.split(", "):
        run("grade", hw.sheet, *{"zip": [uploads], "worksheet": [table], "both": [uploads, table]}[step])
    assert hw.marks == {"1001": marks, "1002": marks}


@pytest.mark.parametrize("state", [LATE, DRAFT])
def test_a_time_from_an_older_worksheet_does_not_stand_against_todays(hw, state):
    uploads, new = download(hw, "b.zip", hw.key("1001")), worksheet(hw, "new.csv", state)
    run("grade", hw.sheet, uploads, worksheet(hw, "old.csv", IN_TIME))
    for paths in ([new], [uploads, new]):
        run("grade", hw.sheet, *paths)
        assert hw.marks == {"1001": "4?"}


def test_the_doubt_about_an_upload_ends_with_the_one_that_followed_it(hw):
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001", b="17")), worksheet(hw, "old.csv", IN_TIME))
    run("grade", hw.sheet, worksheet(hw, "new.csv", LATE))
    assert "it came late, on 2026-03-29" in run("grade", hw.sheet, download(hw, "b.zip", hw.key("1001")))
    assert hw.marks == {"1001": "2?"}


def test_an_old_zip_does_not_take_the_time_of_the_new_one(hw):
    uploads, new = download(hw, "b.zip", hw.key("1001")), worksheet(hw, "new.csv", AGAIN)
    run("grade", hw.sheet, uploads, worksheet(hw, "old.csv", NONE))
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001", b="17")), new)
    run("grade", hw.sheet, uploads, new)
    assert hw.results["1001"]["provisional"]


@pytest.mark.parametrize(("time", "marks"), [(f"{date.today() + timedelta(2)} 10:00", "0?"), ("2026-03-27 10:00", 2)])
def test_exported_feedback_closes_a_choice_for_all(course, time, marks):
    hw = course.with_sheet("exercises:\n- {kind: choice, text: Which, right: A, wrong: [B, C]}")
    run("extend", hw.sheet, "1002", "2999-01-01")
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001")), worksheet(hw, "a.csv", IN_TIME))
    assert "will wait for a tutor: 1002" in run("export", hw.sheet, "--to", "moodle")
    run("grade", hw.sheet, hw.put("1002.txt", hw.key("1002")), "--received", time)
    assert hw.marks["1002"] == marks


def test_a_sheet_that_another_has_answered_is_no_longer_a_secret(hw):
    run("extend", hw.sheet, "1002", "2999-01-01")
    uploads = download(hw, "a.zip", hw.key("1002"), None, hw.key("1003"))
    run("grade", hw.sheet, uploads, worksheet(hw, "a.csv", IN_TIME, NONE, IN_TIME))
    run("accept", hw.sheet, *hw.events("hand-in of 1001"), "--student", "1001", "--sheet-of", "1002")
    assert "will wait for a tutor: 1002" in run("export", hw.sheet, "--to", "moodle")
    run("export", hw.sheet, "--to", "moodle", "--solutions")
    assert [name[:19] for name in exported(hw, "moodle", "solutions.zip")] == ["Sample Student 3_73"]
    hw.grade({"1002.txt": hw.key("1002")})
    assert hw.marks["1002"] == "0?"


def test_our_own_grade_is_known_after_the_maximum_has_changed(hw):
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001", b="17")), worksheet(hw, "a.csv", IN_TIME))
    hw.edit("sheets/hw.yaml", "compute-b", "compute-b\n  marks: {w: 6, b: 2}")
    again = worksheet(hw, "b.csv", IN_TIME, grade="2.00", graded=LATE[1])
    assert "earlier totals here: 1001 (2.00 → 3)" in run("export", hw.sheet, "--to", "moodle", "--lms-file", again)
    assert exported(hw, "moodle", "grades.csv")[1][4] == "3"


def test_an_upload_that_returns_to_an_earlier_one_is_not_called_late(hw):
    last = "Submitted for grading", "Saturday, 28 March 2026, 8:00 AM"
    for n, (state, changes) in enumerate(((IN_TIME, {}), (AGAIN, {"b": "17"}), (last, {}))):
        name = f"Sample Student 1_71_assignsubmission_file/v{n}.txt"
        with zipfile.ZipFile(hw.root / f"{n}.zip", "w") as archive:
            archive.writestr(zipfile.ZipInfo(name, (2026, 3, 27, 10 + n, 0, 0)), hw.key("1001", **changes))
        said = run("grade", hw.sheet, hw.root / f"{n}.zip", worksheet(hw, f"{n}.csv", state))
    assert ("Moodle now has" in said, "download the zip" in said, hw.statuses("1001")) == (
        False,
        False,
        {"1.b": "review"},
    )


def test_a_shared_solution_does_not_go_out_before_the_deadline(course):
    hw = course.with_sheet("due: 2999-01-01\nexercises:\n- {kind: choice, text: Which, right: A, wrong: [B, C]}")
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001")), worksheet(hw, "a.csv", IN_TIME))
    run("export", hw.sheet, "--to", "moodle")
    assert "may still hand in" in run("export", hw.sheet, "--to", "moodle", "--solutions", status=2)
    run("release", hw.sheet)
    assert "solutions.zip" in run("export", hw.sheet, "--to", "moodle", "--solutions")


@pytest.mark.parametrize("is_placed_first", [True, False])
def test_an_upload_that_a_tutor_has_placed_gets_its_time(hw, is_placed_first):
    run("export", hw.sheet, "--to", "moodle", "--lms-file", worksheet(hw, "old.csv", NONE))
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1002")))
    (event,) = hw.events("hand-in of 1001")
    steps = [
        ("accept", hw.sheet, event, "--student", "1001", "--sheet-of", "1002"),
        ("grade", hw.sheet, worksheet(hw, "new.csv", LATE)),
    ]
    for step in steps if is_placed_first else reversed(steps):
        run(*step)
    assert hw.marks == {"1001": 2}


def test_an_export_names_those_whose_exported_marks_are_gone(hw):
    run(
        "grade",
        hw.sheet,
        download(hw, "a.zip", hw.key("1001"), hw.key("1002")),
        worksheet(hw, "a.csv", IN_TIME, IN_TIME),
    )
    assert "have none now" not in run("export", hw.sheet, "--to", "moodle")
    run("undo", hw.sheet, *hw.events("hand-in of 1002"))
    assert "have none now: 1002." in run("export", hw.sheet, "--to", "moodle")


def test_an_export_names_the_files_without_an_owner(hw):
    photo = hw.put("IMG_2231.png", b"\x89PNG")
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001")), worksheet(hw, "a.csv", IN_TIME), photo)
    assert "in nobody's marks: IMG_2231.png" in run("export", hw.sheet, "--to", "moodle")


@pytest.mark.parametrize(("time", "marks"), [("2026-03-27 12:00", 4), ("2026-03-29 12:00", 2)])
def test_a_late_hand_in_is_not_made_punctual_by_an_undo(hw, time, marks):
    path = hw.put("a.txt", hw.key("1001"))
    run("grade", hw.sheet, path, "--received", "2026-03-29 12:00")
    run("undo", hw.sheet)
    for _ in range(2):
        assert "it was late as event" in run("grade", hw.sheet, path)
        assert hw.marks == {"1001": "4?"}
    run("grade", hw.sheet, path, "--received", time)
    assert hw.marks == {"1001": marks}


@pytest.mark.parametrize("by_worksheet", [True, False])
def test_after_the_deadline_a_zip_alone_gives_no_final_marks(hw, by_worksheet):
    uploads = download(hw, "a.zip", hw.key("1001"), hw.key("1002"))
    run("grade", hw.sheet, uploads)
    assert hw.marks == {"1001": "4?", "1002": "4?"}
    told = [worksheet(hw, "new.csv", IN_TIME, LATE)] if by_worksheet else [uploads, "--received", "2026-03-27 12:00"]
    run("grade", hw.sheet, *told)
    assert hw.marks == {"1001": 4, "1002": 2 if by_worksheet else 4}


def test_a_worksheet_alone_does_not_time_an_upload_when_another_has_come_back(hw):
    new, old = download(hw, "new.zip", hw.key("1001")), download(hw, "old.zip", hw.key("1001", b="17"))
    for path in (new, old, new, worksheet(hw, "new.csv", AGAIN)):
        run("grade", hw.sheet, path)
    assert hw.results["1001"]["provisional"]


def test_an_export_does_not_ask_to_clear_a_grade_that_never_went_out(hw):
    run(
        "grade", hw.sheet, download(hw, "a.zip", hw.key("1001"), hw.key("1002")), worksheet(hw, "w.csv", IN_TIME, DRAFT)
    )
    run("undo", hw.sheet, *hw.events("hand-in of 1002"))
    for _ in range(2):
        assert "Clear their grades" not in run("export", hw.sheet, "--to", "moodle")


def test_a_grade_entered_in_moodle_is_not_taken_for_a_provisional_total_of_ours(hw):
    run("grade", hw.sheet, download(hw, "a.zip", hw.key("1001")), worksheet(hw, "old.csv", DRAFT))
    run("accept", hw.sheet, *hw.events("hand-in of 1001"))
    entered = worksheet(hw, "new.csv", DRAFT, grade="0.00", graded=LATE[1])
    assert "Left alone" in run("export", hw.sheet, "--to", "moodle", "--lms-file", entered)
