"""A course over time: sheets are edited, students come and go, and the next year begins."""

import json
import re
import shutil
import stat
import sys
from dataclasses import replace

import pytest
import xlsxwriter

from generator.registry import KINDS
from kktsheets.course.folder import Course as Folder
from tests.support.app import Course, exported, run

SHEET = "sheets/week01.yaml"
KKT = "  - kind: check-kkt\n"


def variants(course):
    return json.loads((course.records / "issued.json").read_bytes())["students"]["1001"]


@pytest.mark.parametrize(
    ("edits", "order", "said", "marks"),
    [
        ([(KKT, "")], [0, 2, 3], "exercise 2 (check-kkt) was removed", 10),
        ([(KKT, ""), ("margin-width\n", "margin-width\n" + KKT)], [0, 2, 3, 1], "is now exercise 4", 15),
        ([(KKT, "  - kind: compute-b\n    id: new\n" + KKT)], [0, None, 1, 2, 3], "(compute-b) was added", "15?"),
        ([(KKT, "  - kind: solve-svm\n")], [0, None, 2, 3], "kind was check-kkt, is now solve-svm", 18),
    ],
    ids=["deleted", "moved", "inserted", "replaced"],
)
def test_one_edit_redraws_no_other_exercise_and_keeps_answers_and_decisions(course, edits, order, said, marks):
    course.grade({"a.txt": course.key("1001", b="17")})
    run("override", course.sheet, "1001", "3.b", "1", "--reason", "Half")
    before, late = variants(course), course.key("1002")
    for old, new in edits:
        course.edit(SHEET, old, new)
    assert said in run("build", course.sheet, status=2)
    run("build", course.sheet, "--reissue")
    assert [before.index(each) if each in before else None for each in variants(course)] == order
    assert "earlier issue" in course.grade({"b.txt": late, "c.txt": course.key("1003")})
    assert course.marks["1001"] == marks
    assert set(course.statuses("1002").values()) <= ({"review"} if marks == "15?" else set())
    assert course.statuses("1003") == {}


def test_answers_from_before_new_conventions_keep_the_old_ones(course):
    old = course.key("1001")
    course.put("course.yaml", "secret: tests\nconventions: {objective: plain, offset: minus}\n")
    run("build", course.sheet, "--reissue")
    course.grade({"a.txt": old, "b.txt": course.key("1002")})
    assert course.marks == {"1001": 16, "1002": 16}


def test_a_file_that_does_not_say_its_issue_needs_a_tutor_only_for_what_has_changed(course):
    files = {f"{s}.txt": re.sub("issue.*", "", course.bare(s)) for s in ("1001", "1002")}
    course.edit(SHEET, "size: 5", "size: 6")
    run("build", course.sheet, "--reissue")
    assert "not clear which issue" in course.grade(files)
    assert course.statuses("1001") == {"1.margin_points": "review", "1.alpha": "review"}
    assert "[2] it counts for 1001 as answers to issue 1: 16 marks" in run("review", course.sheet, typing="2\nq\n")
    run("grade", course.sheet, course.root / "inbox" / "1002.txt", "--issue", "1")
    assert "Recorded 0 new" in course.grade(files)
    assert course.marks == {"1001": 16, "1002": 16}


def test_an_earlier_issue_does_not_replace_a_later_one(course):
    old = course.key("1001", width="17")
    course.edit(SHEET, "size: 5", "size: 6")
    run("build", course.sheet, "--reissue")
    course.grade({"a.txt": course.key("1001")})
    course.grade({"a.txt": old}, folder="late")
    assert course.marks == {"1001": "16?"}


def test_a_new_weight_in_the_code_alters_nothing_that_was_issued(course, monkeypatch):
    course.grade({"a.txt": course.key("1001", b="17")})
    levels = KINDS["compute-b"].levels
    w, b = levels["medium"].parts
    monkeypatch.setitem(levels, "medium", replace(levels["medium"], parts=(w, replace(b, marks=7))))
    shutil.rmtree(course.root / "out")
    run("build", course.sheet)
    course.grade()
    assert (course.marks, course.gradebook()["1001"]["max_marks"]) == ({"1001": 14}, "16")


def test_the_gradebook_has_the_recorded_marks_and_says_when_they_are_stale(course):
    course.grade({"a.txt": course.key("1001")})
    course.edit(SHEET, "marks: 4", "marks: 8")
    assert "stale for 1001" in run("gradebook", course.root)
    row = course.gradebook("--threshold", "18")["1001"]
    assert (row["week01"], row["status"], row["admitted"]) == ("16", "stale", "open")
    assert "Removed the gradebook" in course.grade()
    assert course.gradebook("--threshold", "18")["1001"]["admitted"] == "yes"


def test_a_renamed_sheet_and_a_twin_are_stopped(course):
    course.grade({"a.txt": course.key("1001")})
    twin = course.put("sheets/2025/week01.yaml", course.sheet.read_text().replace("marks: 4", "marks: 40"))
    assert all("a name of its own" in run(command, twin, status=2) for command in ("build", "grade"))
    assert course.gradebook()["1001"]["max_marks"] == "16"
    twin.unlink()
    renamed = course.sheet.rename(course.root / "sheets" / "blatt1.yaml")
    assert "Rename it back to week01.yaml" in run("build", renamed, status=2)
    run("build", renamed, "--anyway")


def test_a_new_class_needs_a_new_course(course, tmp_path):
    roster = (course.root / "roster.csv").read_text()
    course.put("roster.csv", "id\n1001\n2002\n2003\n")
    run("build", course.sheet)  # nobody has handed in, so the placeholders just go
    course.put("roster.csv", roster)
    run("build", course.sheet)
    run("grade", course.sheet, course.keys())
    course.put("roster.csv", "id\n1001\n2002\n2003\n")
    course.put("templates/kinds/compute-b.typ.j2", "%% title\nOurs\n")
    for sheet in (course.sheet, course.root / "sheets" / "week02.yaml"):
        assert "init NEW --from" in run("build", sheet, status=2)
    new = Course(tmp_path / "next")
    run("init", new.root, "--from", course.root)
    run("build", new.sheet)
    assert variants(new) != variants(course)
    assert "# Exercise 3: Ours" in (new.out / "handout" / "1001" / "answers.txt").read_text(encoding="utf-8")
    assert Folder.around(new.root).settings.title == "Machine Learning"
    assert "0 students graded" in new.grade()


def test_ids_that_lose_their_leading_zeros_stay_the_same_students(course):
    week02 = course.root / "sheets" / "week02.yaml"
    course.put("roster.csv", "id\n007\n0123\n")
    run("build", course.sheet)
    course.grade({"a.txt": course.key("007")})
    course.put("roster.csv", "id\n7\n123\n")
    assert "2 students, 0 of them made now" in run("build", course.sheet)
    run("build", week02)
    run("grade", week02, course.keys("week02"))
    assert {student: row["total"] for student, row in course.gradebook().items()} == {"7": "39", "123": "23"}
    course.put("roster.csv", "id\n7\n07\n")
    assert "again in row 3" in run("build", course.sheet, status=2)


def test_no_course_has_a_known_secret(course, built):
    course.put("course.yaml", 'title: Ours  # stays\nsecret: "demo"\n')
    assert "is now a new one" in run("build", course.sheet)
    assert re.fullmatch(r'title: Ours  # stays\nsecret: "\w{48}"\n', (course.root / "course.yaml").read_text())
    assert variants(course) == variants(built)


@pytest.mark.skipif(sys.platform == "win32", reason="file modes: Windows has none")
def test_init_keeps_the_secret_and_the_solutions_private(tmp_path):
    course = Course(tmp_path)
    course.put(".gitignore", "*.bak")
    run("init", tmp_path)
    run("build", course.sheet)
    assert [stat.S_IMODE((tmp_path / name).stat().st_mode) & 0o077 for name in ("course.yaml", "records", "out")] == [
        0
    ] * 3
    assert {"*.bak", "course.yaml", "records/", "out/"} <= set((tmp_path / ".gitignore").read_text().split())


def test_no_export_outlives_what_it_was_made_from(course):
    def exports():
        return sorted(path.name for path in (course.out / "export").iterdir())

    course.grade({"a.txt": course.key("1001", width="17")})
    course.edit("roster.csv", "group\n", "group\n1004,New,,\n")
    run("export", course.sheet, "--to", "html")
    run("export", course.sheet, "--to", "moodle")
    assert (course.out / "export" / "html" / "1004.html").exists()
    course.grade()
    assert exports() == ["html", "moodle"]
    assert "out of date" in run("override", course.sheet, "1001", "4.width", "1", "--reason", "On paper")
    assert exports() == ["html"]
    course.edit(SHEET, KKT, "")
    run("build", course.sheet, "--reissue")
    assert exports() == []


def test_build_says_where_own_data_gives_an_answer_away(course):
    data = "data: {points: [[0, 0], [2, 2], [3, 0]], labels: [-1, 1, 1]}"
    sheet = course.put(
        "sheets/own.yaml", f"exercises:\n- {{kind: find-alpha, {data}}}\n- {{kind: compute-b, {data}}}\n"
    )
    assert "Exercise 2 prints the answer to 1.alpha" in run("build", sheet)


def test_build_says_which_worksheet_is_the_roster(course):
    (course.root / "roster.csv").unlink()
    with xlsxwriter.Workbook(course.root / "roster.xlsx") as workbook:
        for student in ("1001", "1002"):
            workbook.add_worksheet().write_column(0, 0, ["id", student])
    assert "only worksheet 1 is the roster. If worksheet 2 has" in run("build", course.sheet)


@pytest.mark.parametrize("was_split", [False, True])
def test_a_student_whose_id_is_corrected_keeps_all_that_is_theirs(course, was_split):
    first, second = (course.with_sheet("exercises: [{kind: compute-b}]", name) for name in ("a", "b"))
    first.grade({"a.txt": first.key("1003", b="17")})
    run("excuse", course.sheet, "1003", "--reason", "Ill")
    printed, answers = second.key("1003"), second.answers("1003")
    worksheet = course.put("w.csv", "Identifier,Email address,Grade\nParticipant 7,student3@example.org,2\n")
    course.edit("roster.csv", "1003", "1030")
    for command in (("build", second.sheet), ("gradebook", course.root)):
        assert "1003 → 1030" in run(*command, status=2)
    if was_split:
        run("build", first.sheet, "--anyway")
    assert "missing" not in run("build", second.sheet, "--new-ids")
    assert (second.answers("1030"), (second.out / "handout" / "1003").exists()) == (answers, False)
    second.grade({"b.txt": printed}, "later")
    run("override", first.sheet, "1030", "1.b", "1", "--reason", "Half")
    assert {s: row["total"] for s, row in course.gradebook().items()} == {"1001": "0", "1002": "0", "1030": "7"}
    assert "Left alone" not in run("export", first.sheet, "--to", "moodle", "--lms-file", worksheet)
    assert exported(first, "moodle", "grades.csv")[1][2] == "3"
    assert "1030" not in course.grade().partition("Missing")[2].partition("\n")[0]
    course.edit("roster.csv", "group\n", "group\n1003,Another,,\n")
    run("build", first.sheet)
    first.grade({"c.txt": first.key("1003")}, "another")
    assert first.marks == {"1030": 3, "1003": 4}


def test_a_reissue_does_not_end_the_search_for_copies(course):
    copied = "student: 1001\nissue: 1\n" + "".join(f"{key} = {text}\n" for key, text in course.answers("1002").items())
    course.edit(SHEET, "size: 5", "size: 6")
    run("build", course.sheet, "--reissue")
    course.grade({"a.txt": copied})
    assert "review" in course.statuses("1001").values()


@pytest.mark.parametrize("says_its_issue", [True, False])
def test_saying_the_issue_of_a_first_hand_in_does_not_drop_the_correction(course, says_its_issue):
    def table(name, **changes):
        answers = course.answers("1001") | changes
        return course.put(name, f"id\t{chr(9).join(answers)}\n1001\t{chr(9).join(answers.values())}")

    first = table("first.csv", **{"3.b": "17"})
    correction = course.put("1001.txt", course.key("1001")) if says_its_issue else table("second.csv")
    course.edit(SHEET, "size: 5", "size: 6")
    run("build", course.sheet, "--reissue")
    for arguments in ([first], [correction], [first, "--issue", 1]):
        run("grade", course.sheet, *arguments)
    assert course.marks["1001"] == 16 or course.statuses("1001")["3.b"] == "review"
    run("grade", course.sheet, correction, "--issue", 1, "--student", "1001")
    assert course.marks == {"1001": 16}


def test_answers_to_an_earlier_issue_of_another_sheet_are_known_as_such(course):
    old, other = (course.with_sheet("exercises: [{kind: compute-b}]", name) for name in ("old", "other"))
    text = "".join(f"{key} = {text}\n" for key, text in old.answers("1001").items())
    old.edit("sheets/old.yaml", "compute-b", "compute-b, difficulty: easy")
    run("build", old.sheet, "--reissue")
    assert "fit their sheet old" in other.grade({"1001.txt": text})
