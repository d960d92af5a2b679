"""Teams: one variant, one hand-in, and the marks for each member."""

import json
import shutil

import pytest

from tests.support.app import CASES, Course, exported, run, zipped

SHEET = "exercises:\n- kind: compute-b\n- kind: margin-width\n"


def roster(*teams):
    rows = (f"100{n},Sample Student {n},student{n}@example.org,{team}\n" for n, team in enumerate(teams, 1))
    return "".join(["id,name,email,Abgabegruppe\n", *rows])


@pytest.fixture
def teamed(course):
    course.put("roster.csv", roster("1", "Team 01", "B", "b", "-"))
    return course.with_sheet(SHEET)


def variants(course):
    students = json.loads((course.records / "issued.json").read_bytes())["students"]
    return [
        sorted(s for s in students if students[s] == each) for each in {repr(v): v for v in students.values()}.values()
    ]


def test_any_member_hands_in_for_all(teamed):
    assert variants(teamed) == [["1001", "1002"], ["1003", "1004"], ["1005"]]
    assert all(text in teamed.handout("1002") for text in ("Team 1", "Sample Student 1 (1001)", "Sample Student 2"))
    teamed.grade(
        {"1002.txt": teamed.key("1001", b="17"), "x.txt": "student: Team B\n" + teamed.key("1003").partition("\n")[2]}
    )
    assert teamed.marks == {"1001": 5, "1002": 5, "1003": 7, "1004": 7}
    assert teamed.feedback("1001") == teamed.feedback("1002")
    assert [row["team"] for row in teamed.table("hw/grades.csv")] == ["Team 1", "Team 1", "Team B", "Team B", ""]


def test_a_later_file_of_a_team_does_not_blank_what_a_mate_has_handed_in(teamed):
    teamed.grade({"a.txt": teamed.key("1001", norm_w_squared="", width="")})
    teamed.grade({"b.txt": teamed.key("1002", w="", b="")}, folder="later")
    assert teamed.statuses("1001") == {"1.w": "review", "1.b": "review"}


@pytest.mark.parametrize("note", ["Also Sample (100{}), who worked with me", "# mit 100{}", "Name: ich und 100{}."])
def test_a_note_that_names_a_further_author_is_not_passed_over(teamed, note):
    files = {f"{s}.txt": teamed.key(s).replace("\n", f"\n{note.format(2)}\n", 1) for s in ("1001", "1005")}
    assert "belongs to 1005, Team 1" in teamed.grade({"a.txt": files["1001.txt"], "b.txt": files["1005.txt"]})
    assert teamed.marks == {"1001": "7?", "1002": "7?", "1005": "0?"}


def test_a_number_in_the_working_names_nobody(teamed):
    teamed.grade({"a.txt": teamed.key("1005").replace("\n", "\nI got 1002/3 and 0.1003 at first\n", 1)})
    assert teamed.marks == {"1005": 7}


def test_undo_takes_back_a_move(teamed):
    teamed.grade({"a.txt": teamed.key("1003")})
    run("move", teamed.sheet, "1002", "B")
    run("undo", teamed.sheet)
    assert (variants(teamed)[0], teamed.marks) == (["1001", "1002"], {"1003": 7, "1004": 7})
    run("undo", teamed.sheet, teamed.events("withdrew")[0])
    assert teamed.marks["1002"] == 7


def test_a_sheet_can_be_individual_and_teams_stay_as_issued(teamed):
    assert len(variants(teamed.with_sheet(f"teams: false\n{SHEET}", "solo"))) == 5
    teamed.put("roster.csv", roster("B", "1", "B", "1", "", "1"))
    assert "keeps the teams" in run("build", teamed.sheet)
    assert variants(teamed) == [["1001", "1002"], ["1003", "1004"], ["1005"], ["1006"]]
    regrouped = [["1001", "1003"], ["1002", "1004", "1006"], ["1005"]]
    assert variants(teamed.with_sheet(SHEET, "next")) == regrouped
    run("build", teamed.sheet, "--new-teams")
    assert variants(teamed) == regrouped
    teamed.grade({"a.txt": teamed.key("1001")})
    assert "has hand-ins" in run("build", teamed.sheet, "--new-teams", status=2)


def test_a_newcomer_joins_a_team_unless_it_has_handed_in(teamed):
    teamed.grade({"a.txt": teamed.key("1001")})
    teamed.put("roster.csv", roster("1", "1", "B", "B", "", "1", "B"))
    run("build", teamed.sheet)
    assert variants(teamed) == [["1001", "1002"], ["1003", "1004", "1007"], ["1005"], ["1006"]]


def test_moving_says_what_it_does_and_can_be_taken_back(teamed):
    old = teamed.key("1001")
    teamed.grade({"a.txt": teamed.key("1003", b="17"), "b.txt": teamed.key("1005")})
    assert "now works in Team B" in run("move", teamed.sheet, "1002", "B")
    assert "counts for nobody now" in run("move", teamed.sheet, "1005", "1001")
    teamed.grade({"c.txt": old}, folder="late")
    assert teamed.marks == {"1001": 7, "1002": 5, "1003": 5, "1004": 5, "1005": 7}
    assert teamed.answers("1002") == teamed.answers("1003")
    teamed.edit("sheets/hw.yaml", "margin-width", "margin-width\n  marks: 3")
    for student in ("1005", "1002"):
        run("move", teamed.sheet, student, "--alone")
    assert teamed.marks == {"1001": 7, "1003": 5, "1004": 5, "1005": 7}


def test_a_file_of_students_who_are_no_team_waits_for_each(teamed):
    teamed.grade({"a.txt": teamed.bare("1001").replace("1002", "1003")})
    assert teamed.marks == dict.fromkeys(["1001", "1002", "1003", "1004"], "0?")


def test_teams_that_are_numbered_within_groups_are_not_merged(course):
    course.put("roster.csv", "id,group,team\n" + "".join(f"{100 + n},{'AB'[n // 4]},{n % 2}\n" for n in range(8)))
    assert "numbered within each group" in run("build", course.put("sheets/hw.yaml", SHEET), status=2)


def test_moodles_group_submission_goes_in_and_out(tmp_path):
    moodle, course = CASES / "moodle", Course(tmp_path / "course")
    shutil.copytree(moodle / "courses" / "other", course.root, ignore=shutil.ignore_patterns("records"))
    teams = {"1001 1002 0001005": "Gruppe A", "1003 s4@example.org 1006 1009": "Übung B", "1007 1008": ""}
    course.put("roster.csv", "id,team\n" + "".join(f"{s},{team}\n" for ids, team in teams.items() for s in ids.split()))
    run("build", course.sheet)
    download = zipped({"Gruppe A_1_assignsubmission_file/answers.txt": course.key("1002")})
    run("grade", course.sheet, course.put("m.zip", download), *(moodle / "group" / "after").iterdir())
    run("export", course.sheet, "--to", "moodle")
    assert {row[2] for row in exported(course, "moodle", "grades.csv") if row[6] == "16"} == {"1001", "1002", "0001005"}
    assert list(exported(course, "moodle", "feedback.zip")) == ["Gruppe A_1_assignsubmission_file_feedback.pdf"]


def test_canvas_groups_and_ilias_teams(teamed):
    gradebook = "Student,ID,SIS User ID,Section\n" + "".join(f"x,50{n},100{n},A\n" for n in range(1, 6))
    files = {
        "team1_502_9001_a.txt": teamed.key("1001"),
        "Blatt/Abgaben/Team 77/Four_S_student4_6004/a.txt": teamed.key("1003"),
    }
    run("grade", teamed.sheet, teamed.put("s.zip", zipped(files)), teamed.put("g.csv", gradebook))
    run("export", teamed.sheet, "--to", "canvas")
    assert [row[1] for row in exported(teamed, "canvas", "grades.csv")[2:]] == ["501", "502", "503", "504"]
    assert list(exported(teamed, "canvas", "feedback.zip")) == ["team1_502_9001_feedback.txt"]
    run("export", teamed.sheet, "--to", "ilias")
    assert exported(teamed, "ilias", "status.csv")[1][:5] == ["1", "77", "student3, student4", "notgraded", "7"]


def test_a_file_from_before_the_new_teams_waits_for_each_whom_it_names(teamed):
    old = teamed.key("1001")
    teamed.put("roster.csv", roster("1", "B", "B", "1", "-"))
    run("build", teamed.sheet, "--new-teams")
    teamed.grade({"a.txt": old})
    assert teamed.marks == dict.fromkeys(("1001", "1002", "1003", "1004"), "0?")


def test_new_teams_are_without_those_who_have_left(teamed):
    teamed.edit("roster.csv", "1002,Sample Student 2,student2@example.org,Team 01\n", "")
    run("build", teamed.sheet, "--new-teams")
    assert "Sample Student 2" not in teamed.handout("1001")
    teamed.grade({"a.txt": teamed.key("1001")})
    assert teamed.marks == {"1001": 7}


def test_a_corrected_id_stays_in_its_team(teamed):
    teamed.grade({"a.txt": teamed.key("1001")})
    teamed.edit("roster.csv", "1002,Sample Student 2,student2@", "1020,Sample Student 2,other@")
    run("build", teamed.sheet, "--new-ids")
    assert teamed.marks == {"1001": 7, "1020": 7}


def test_an_emptied_team_is_known_by_its_short_name(teamed):
    for student, team in (("1003", "1"), ("1004", "1"), ("1005", "team b")):
        run("move", teamed.sheet, student, team)
    assert variants(teamed) == [["1001", "1002", "1003", "1004"], ["1005"]] and "Team B" in teamed.handout("1005")


def test_new_teams_say_who_has_another_sheet(teamed):
    teamed.put("roster.csv", roster("1", "1", "B", "B", "B"))
    assert "another sheet now, which they must be given: 1005." in run("build", teamed.sheet, "--new-teams")


def test_teammates_rows_in_one_form_are_both_kept(teamed):
    answers = teamed.answers("1001")
    first, second = ([value if key[0] == n else "" for key, value in answers.items()] for n in "12")
    rows = (
        ["Timestamp", "Email Address", *answers],
        ["2026-03-27 09:00", "student1@example.org", *first],
        ["2026-03-27 19:00", "student2@example.org", *second],
    )
    teamed.grade({"form.csv": "\n".join(map(";".join, rows))})
    assert teamed.statuses("1001") == {"1.w": "review", "1.b": "review"}
    assert len(teamed.events("hand-in of Team 1")) == 2
    assert "Recorded 0 new" in run("grade", teamed.sheet, teamed.root / "inbox")
