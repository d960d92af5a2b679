"""An instructor's slips with files: none gives a wrong final mark, and each can be taken back."""

import csv
import re
import shutil

import pytest

from kktsheets.course.codes import code_for, is_intact, tidied
from tests.support.app import Course, pdf_text, run, tree, zipped

ALL = {"1001": 16, "1002": 16, "1003": 16}
PHOTO = b"\xff\xd8\xff\xe0 photo"


def code_of(course, student):
    return re.search(r"code: (.*)", course.key(student))[1]


def test_a_code_catches_any_one_slip_and_any_swap():
    for code in (code_for("secret", n).replace("-", "") for n in range(20)):
        slips = {code[:i] + other + code[i + 1 :] for i in range(8) for other in "0123456789ABCDEFGHJKMNPQRSTVWXYZ"}
        swaps = {code[:i] + code[i + 1] + code[i] + code[i + 2 :] for i in range(7)}
        assert [each for each in slips | swaps if is_intact(tidied(each))] == [code]


def test_the_code_stands_in_every_handout_and_export(course):
    code, handout = code_of(course, "1001"), course.out / "handout" / "1001"
    run("export", course.sheet, "--to", "html")
    assert pdf_text(handout / "sheet.pdf").count(code) == 2
    assert all(code in path.read_text() for path in (handout / "answers.txt", course.out / "export/html/1001.html"))


@pytest.mark.parametrize(
    "head", ["code: {code}", "Code = {lower}", "student: 1001\ncode: {slip}", "student: 01001\nsheet: 7\ncode: {code}"]
)
def test_the_code_alone_says_whose_it_is(course, head):
    code, body = code_of(course, "1001"), course.key("1001").split("\n", 4)[4]
    head = head.format(code=code, lower=code.lower().replace("-", " "), slip=code[:-1] + "XY"[code[-1] == "X"])
    course.grade({"a.txt": f"{head}\n{body}"})
    assert course.marks == {"1001": 16}


def test_another_courses_sheet_of_the_same_name_is_not_graded(course, tmp_path):
    other = Course(tmp_path / "other")
    run("init", other.root)
    run("build", other.sheet)
    run("grade", course.sheet, course.keys())
    assert "does not belong to week01" in run("grade", course.sheet, other.keys())
    assert "another sheet or course" in run("grade", course.sheet, other.keys() / "1001.txt")
    assert course.marks == ALL
    run("grade", course.sheet, other.keys() / "1002.txt", "--student", "1002")
    assert course.marks["1002"] == "16?"


def test_another_weeks_download_replaces_nothing(course):
    def download(week):
        files = {
            f"Sample Student {n}_7{n}_assignsubmission_file/answers.txt": (
                course.keys(week) / f"100{n}.txt"
            ).read_text()
            for n in (1, 2)
        }
        return course.put(
            f"{week}.zip",
            zipped(files | {f"Sample Student 3_73_assignsubmission_file/1003-{week}.jpg": PHOTO + week.encode()}),
        )

    run("build", course.root / "sheets" / "week02.yaml")
    run("grade", course.sheet, download("week01"))
    log = run("log", course.sheet)
    assert "Nothing is recorded of 3 files" in run("grade", course.sheet, download("week02"))
    assert (course.marks, run("log", course.sheet)) == ({"1001": 16, "1002": 16, "1003": "0?"}, log)


def test_our_own_files_are_no_answers(course):
    course.grade({"a.txt": course.key("1001", width="17")})
    run("gradebook", course.root)
    for name in (
        "grades.csv",
        "results.json",
        "report.html",
        "feedback/1001.pdf",
        "staff/solutions/1002.pdf",
        "../gradebook.xlsx",
    ):
        shutil.copy(course.out / name, course.root / "inbox")
    course.put("inbox/Punkte.csv", (course.out / "grades.csv").read_text(encoding="utf-8-sig").replace(",", ";"))
    log = run("log", course.sheet)
    for path in (course.out / "staff" / "key", course.out / "grades.csv", course.root / "inbox", course.root):
        printed = run("grade", course.sheet, path)
        assert "Not taken for answers" in printed
        assert "Not graded" not in printed
    assert (course.marks, run("log", course.sheet)) == ({"1001": 14.5}, log)


def test_simulated_hand_ins_are_labelled_and_give_way_to_real_ones(course):
    run("simulate", course.sheet, course.root / "made-up")
    assert "simulated" in run("grade", course.sheet, course.root / "made-up")
    run("override", course.sheet, "1002", "3.b", "1", "--reason", "A trial")
    run("release", course.sheet)
    assert {row["note"] for row in course.table("week01/grades.csv")} == {"simulated"}
    assert all(entry["simulated"] for entry in course.results.values())
    assert "SIMULATED" in pdf_text(course.out / "feedback" / "1001.pdf")
    assert "SIMULATED" in (course.out / "report.html").read_text(encoding="utf-8")
    assert {row["admitted"] for row in course.gradebook("--threshold", "1").values()} == {"simulated"}
    assert "Withdrew 3 simulated hand-ins" in course.grade({"a.txt": course.key("1001")})
    assert "Left out 3 simulated files" in run("grade", course.sheet, course.root / "made-up")
    assert (course.marks, [path.name for path in (course.out / "feedback").iterdir()]) == ({"1001": 16}, ["1001.pdf"])


def test_an_untouched_sheet_is_no_final_nought_and_shows_no_answer(course):
    course.grade({"a.txt": (course.out / "handout" / "1001" / "answers.txt").read_bytes()})
    assert set(course.statuses("1001").values()) == {"review"}
    course.grade({"a.txt": course.key("1001")})
    assert course.marks == {"1001": 16}


@pytest.mark.parametrize("alone", [False, True])
def test_signs_that_disagree_replace_nothing(course, alone):
    course.grade({f"{s}.txt": course.key(s) for s in ("1001", "1002")})
    path = course.put("late/1002/answers.txt", course.bare("1001", width="17"))
    assert "its folder says 1002, but it claims the id 1001" in run(
        "grade", course.sheet, path if alone else path.parents[1]
    )
    assert course.marks == {"1001": 16, "1002": "16?"}
    assert "counts for 1001: 14.5 marks" in run("review", course.sheet, typing="2\n")
    run("grade", course.sheet, path.parents[1])
    assert course.marks == {"1001": 14.5, "1002": 16}
    run("undo", course.sheet)
    run("review", course.sheet, typing="reject\n")
    assert course.marks == {"1001": 16, "1002": 16}


def test_a_cameras_number_is_no_id(course):
    course.grade({"1002.txt": course.key("1002")})
    course.grade({"1001/IMG_1002.jpg": PHOTO}, folder="late")
    assert course.marks == {"1001": "0?", "1002": 16}


def test_a_file_that_names_several_students_goes_to_review_for_each(course):
    course.grade({"a.txt": course.key("1001").replace("1001", "1001, 1002")})
    assert course.marks == {"1001": "0?", "1002": "0?"}


def test_someone_who_was_handed_anothers_sheet_can_be_marked_against_it(course):
    course.grade({"a.txt": course.key("1002").replace("1002", "1001")})
    run("accept", course.sheet, *course.events("hand-in of 1001"), "--sheet-of", "1002")
    assert course.marks == {"1001": 16}


def test_each_file_of_unknown_owner_stays_listed_until_it_is_dealt_with(course):
    for folder, student in (("mail1", "1001"), ("mail2", "1002"), ("mail3", "1003")):
        printed = run(
            "grade", course.sheet, course.put(f"{folder}/answers.txt", course.bare(student).replace(student, "9999"))
        )
    assert "Not graded (3): answers.txt, mail2/answers.txt, mail3/answers.txt" in printed
    assert {row["admitted"] for row in course.gradebook("--threshold", "50%").values()} == {"open"}
    assert "Not graded (2)" in run("grade", course.sheet, course.put("mail1/answers.txt", course.bare("1001")))
    run("review", course.sheet, typing="g\n1002\nreject\n")
    assert "Not graded" not in run("grade", course.sheet, course.root / "mail2", course.root / "mail3")
    assert [row["admitted"] for row in course.gradebook("--threshold", "50%").values()] == ["yes", "yes", "no"]


def test_a_batch_a_hand_in_and_a_decision_can_be_undone_and_done_again(course):
    run("grade", course.sheet, course.keys())
    worse = {f"{s}.txt": course.key(s, width="17") for s in ALL}
    assert re.search(r"changed 3 earlier submissions. To take it back: kktsheets undo \S+ 6", course.grade(worse))
    run("override", course.sheet, "1001", "4.width", "1", "--reason", "On paper")
    assert "1001: 15.5 → 14.5" in run("undo", course.sheet)
    run("undo", course.sheet, course.events("hand-in of 1002")[-1])
    assert course.marks == {"1001": 14.5, "1002": 16, "1003": 14.5}
    run("undo", course.sheet)
    assert course.marks == ALL
    run("undo", course.sheet, course.events("withdrew")[-1])
    assert course.marks["1003"] == 14.5
    course.grade(worse)
    assert set(course.marks.values()) == {14.5}
    assert re.findall(r"→ (.*) marks", run("log", course.sheet, "--student", "1002")) == ["16", "14.5", "16", "14.5"]
    for number, message in (("1", "cannot be undone"), ("99", "no event 99"), ("10", "withdrawn already")):
        assert message in run("undo", course.sheet, number, status=2)


def test_a_mistyped_student_can_be_taken_back_with_the_decisions_upon_it(course):
    path = course.put("a.txt", course.bare("1001"))
    run("grade", course.sheet, path, "--student", "1002")
    run("override", course.sheet, "1002", "3.b", "1", "--reason", "Half")
    printed = run("undo", course.sheet, *course.events("graded a.txt"))
    assert "→ missing" in printed and "withdrawn with it: 1 decision" in printed
    run("grade", course.sheet, path, "--student", "1001")
    assert course.marks == {"1001": 16}


def test_a_dry_run_says_all_and_changes_nothing(course):
    course.grade({"a.txt": course.key("1001")})
    late = course.put("late/a.txt", course.key("1001", width="17"))
    before = tree(course.root)
    assert "Marks would move for 1001: 16 → 14.5" in run("grade", course.sheet, late, "--dry-run")
    assert tree(course.root) == before


@pytest.mark.parametrize("by_export", [False, True])
def test_after_release_a_hand_in_waits_and_the_marks_stand(course, by_export):
    files = {f"Sample Student {n}_7{n}_assignsubmission_file/a.txt": course.key(f"100{n}", width="17") for n in (1, 2)}
    run("grade", course.sheet, course.put("moodle.zip", zipped(files)))
    run("export", course.sheet, "--to", "moodle") if by_export else run("release", course.sheet)
    assert "after the feedback was released" in course.grade({f"{s}.txt": course.key(s) for s in ("1001", "1003")})
    assert "Recorded 0 new" in run("grade", course.sheet, course.root / "inbox", course.root / "moodle.zip")
    assert course.marks == {"1001": "14.5?", "1002": 14.5, "1003": 16 if by_export else "0?"}
    assert course.gradebook("--threshold", "15")["1001"]["admitted"] == "open"
    run("accept", course.sheet, course.events("waits")[0])
    assert course.marks["1001"] == 16


def test_an_outdated_file_passed_again_and_again_replaces_nothing(course):
    course.grade({"a.txt": course.key("1001", width="17")})
    course.grade({"a.txt": course.key("1001")}, folder="late")
    for _ in range(2):
        run("grade", course.sheet, course.root / "inbox")
        assert course.marks == {"1001": 16}


def test_a_row_whose_id_is_mended_counts_no_longer_for_the_other(course):
    answers = course.answers("1001")
    for student in ("1002", "1001"):
        course.grade({"class.csv": f"id;{';'.join(answers)}\n{student};{';'.join(answers.values())}"})
    assert course.marks == {"1001": 16, "1002": "0?"}


def test_a_doubt_about_identity_is_not_accepted_without_saying_whose(course):
    course.grade({"1001.txt": course.key("1002")})
    number = course.events("hand-in of 1001")[0]
    assert "whose it is (--student)" in run("accept", course.sheet, number, status=2)
    run("accept", course.sheet, number, "--student", "1002")
    assert course.marks == {"1002": 16}


def test_a_copy_of_out_and_a_trimmed_table_of_marks_are_no_answers(course, tmp_path):
    run("grade", course.sheet, course.keys())
    rows = [[row[key] for key in ("id", *course.answers("1001"))] for row in course.table("week01/grades.csv")]
    trimmed = course.put("marks.csv", "\n".join(map(";".join, [["id", *course.answers("1001")], *rows])))
    run("undo", course.sheet)
    run("grade", course.sheet, trimmed, shutil.copytree(course.out, tmp_path / "copy"))
    assert course.marks == {}


def test_what_came_before_the_release_counts_again_after_an_undo(course):
    course.grade({"a.txt": course.key("1001")})
    run("release", course.sheet)
    run("undo", course.sheet, course.events("graded inbox")[0])
    run("grade", course.sheet, course.root / "inbox")
    assert course.marks == {"1001": 16}


def test_a_file_without_a_code_that_another_sheet_has_is_not_graded(course):
    run("build", other := course.put("sheets/week04.yaml", course.sheet.read_text(encoding="utf-8")))
    course.grade({"a.txt": re.sub("(?m)^(sheet|issue): .*", "", course.bare("1001"))})
    assert "it is recorded for week01" in run("grade", other, course.root / "inbox")


def test_a_copy_of_the_staffs_folder_is_not_graded(course):
    course.grade({"1001.txt": course.key("1001", b="17")})
    before = course.marks
    assert "Not taken for answers" in run(
        "grade", course.sheet, shutil.copytree(course.out / "staff", course.root / "x")
    )
    assert course.marks == before


@pytest.mark.parametrize("is_one_run", [True, False])
def test_a_mistyped_id_in_a_form_does_not_replace_a_classmates_row(course, is_one_run):
    hw = course.with_sheet("exercises: [{kind: compute-b}, {kind: margin-width}]")
    own, other = hw.answers("1001"), hw.answers("1002")
    rows = [["Timestamp", "Student ID", *own], ["2026-03-27 09:00", "1001", *own.values()]]
    if not is_one_run:
        hw.grade({"form.csv": "\n".join(map(";".join, rows))})
    rows.append(["2026-03-27 10:00", "1001", *other.values()])
    assert "may have mistyped" in hw.grade({"form.csv": "\n".join(map(";".join, rows))})
    hw.grade({"form.csv": "\n".join(map(";".join, rows))})
    assert hw.marks == {"1001": "7?"}
    run("accept", hw.sheet, hw.events("hand-in of 1001")[-1], "--student", "1002")
    hw.grade({"form.csv": "\n".join(map(";".join, rows))})
    assert hw.marks == {"1001": 7, "1002": 7}


@pytest.mark.parametrize("table", ["id;1.b;2.b\n1001;1;2\n1002;0;0,5", "id;3.answer\n1001;2"])
def test_a_tutors_table_of_some_marks_replaces_no_answers(course, table):
    hw = course.with_sheet("exercises: [{kind: compute-b}, {kind: compute-b}, {kind: text, text: Why, marks: 2}]")
    hw.grade({"1001.txt": hw.key("1001")})
    before = hw.results
    assert "as a table of marks" in run("grade", hw.sheet, hw.put("tutor.csv", table))
    assert hw.results == before


def test_a_folder_of_keys_neither_replaces_the_classs_work_nor_adds_to_it(course):
    course.grade({"a.txt": course.key("1001", b="17")})
    before = course.marks["1001"]
    assert "the staff's key" in run("grade", course.sheet, course.keys())
    assert course.marks == {"1001": f"{before:g}?", "1002": "0?", "1003": "0?"}


@pytest.mark.parametrize("column", ["id", "name", "email"])
def test_a_roster_with_one_column_sorted_gives_nobody_the_marks_of_another(course, column):
    run("grade", course.sheet, course.keys())
    rows = list(csv.DictReader((course.root / "roster.csv").read_text().splitlines()))
    rows[0][column], rows[1][column] = rows[1][column], rows[0][column]
    course.put("roster.csv", "\n".join(",".join(row) for row in (rows[0], *(row.values() for row in rows))))
    before = tree(course.root)
    for command in (["build"], ["grade"], ["release"], ["export", "--to", "moodle"]):
        assert "give these ids to other people" in run(command[0], course.sheet, *command[1:], status=2)
    for command in ("links", "gradebook"):
        assert "give these ids to other people" in run(command, course.root, status=2)
    assert tree(course.root) == before
    run("grade", course.sheet, "--anyway")
    assert "is released" in run("release", course.sheet)


def test_undoing_a_run_takes_along_what_a_tutor_has_accepted_of_it(course):
    course.grade({"a.txt": course.key("1001"), "nameless.txt": "4.width = 1"})
    (batch,), (nameless,) = course.events("graded inbox"), course.events("nameless.txt")
    run("accept", course.sheet, nameless, "--student", "1002")
    run("accept", course.sheet, course.events("hand-in of 1001")[0], "--share", "1/2")
    run("accept", course.sheet, course.events("hand-in of 1001")[-1], "--share", "1/4")
    assert (marks := course.marks) == {"1001": 4, "1002": 0}
    run("undo", course.sheet, batch)
    assert course.marks == {}
    run("undo", course.sheet, course.events("withdrew")[-1])
    assert course.marks == marks


def test_an_id_mistyped_as_that_of_one_who_has_left_does_not_inherit_their_marks(course):
    course.grade({"a.txt": course.key("1001"), "b.txt": course.key("1002")})
    header, _, *others = (course.root / "roster.csv").read_text().splitlines()
    course.put("roster.csv", "\n".join([header, *others]))
    run("build", course.sheet)
    course.edit("roster.csv", "1003", "1001")
    for options in ((), ("--new-ids",)):
        assert "give these ids to other people" in run("build", course.sheet, *options, status=2)


@pytest.mark.parametrize("order", [1, -1])
def test_a_nameless_file_that_is_given_to_a_student_does_not_replace_their_hand_in(course, order):
    nameless = "".join(f"{key} = {text}\n" for key, text in (course.answers("1001") | {"3.b": "17"}).items())
    for name, text in [("a.txt", nameless), ("b.txt", course.key("1001"))][::order]:
        run("grade", course.sheet, course.put(name, text))
    run("accept", course.sheet, *course.events("names no student"), "--student", "1001")
    assert course.statuses("1001") == {"3.b": "review"}
