"""Teams, ids and times change, and files come again: the marks stay right."""

import os
import shutil
from datetime import datetime

import pytest

from kktsheets.course.folder import Sheet
from kktsheets.store.opening import open_issued
from kktsheets.store.view import View
from tests.app.test_teams import roster
from tests.support.app import Course, exported, run, zipped

SHEET = "due: 2026-03-28 10:00\nlate: {share: 1/2}\nexercises:\n- kind: compute-b\n"
WORKSHEET = "Identifier,ID number,Status,Grade\n" + "".join(f"Participant 7{n},100{n},Submitted,\n" for n in (1, 2, 3))


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("changes") / "course")
    run("init", course.root)
    course.put("roster.csv", roster("1", "1", ""))
    course.with_sheet(SHEET, "other")
    return course.with_sheet(SHEET)


@pytest.fixture
def hw(issued, tmp_path):
    return Course(shutil.copytree(issued.root, tmp_path / "course"), "hw")


def extended(hw):
    """As each student's own view has it."""
    sheet = open_issued(Sheet.open(hw.sheet))
    theirs = {student: sheet.assignment_for(student) for student in sheet.issued.roster}
    return [student for student, each in theirs.items() if View(sheet, each).is_still_working(each)]


def hand_in(hw, name, text, time):
    return run("grade", hw.sheet, hw.put(name, text), "--received", f"2026-03-28 {time}")


def table(hw, name, *times, status=0, **changes):
    rows = (f"2026-03-28 {time};1003;{';'.join((hw.answers('1003') | changes).values())}" for time in times)
    return run("grade", hw.sheet, hw.put(name, "\n".join(["received;id;1.w;1.b", *rows])), status=status)


def test_an_extension_goes_along_out_of_a_team_and_holds_back_the_solution(hw):
    run("extend", hw.sheet, "1002", "2999-01-01")
    run("move", hw.sheet, "1002", "--alone")
    run("release", hw.sheet)
    run("export", hw.sheet, "--to", "moodle", "--solutions", "--lms-file", hw.put("w.csv", WORKSHEET))
    assert [name[:14] for name in exported(hw, "moodle", "solutions.zip")] == ["Participant_73"]
    hand_in(hw, "a.txt", hw.key("1002"), "11:00")
    assert (hw.marks, extended(hw)) == ({"1002": 4}, ["1001", "1002"])
    run("undo", hw.sheet, *hw.events("extension"))
    assert (hw.marks, extended(hw)) == ({"1002": "0?"}, [])


def test_an_extension_goes_along_into_a_team_but_excuses_nothing_unseen(hw):
    run("extend", hw.sheet, "1003", "2999-01-01")
    hand_in(hw, "a.txt", hw.key("1001"), "11:00")
    assert "has handed in late" in run("move", hw.sheet, "1003", "1001", status=2)
    run("undo", hw.sheet)
    for to in ("1001", "--alone"):
        run("move", hw.sheet, "1003", to)
        assert extended(hw) == ["1001", "1002", "1003"]


def test_new_teams_have_the_extensions_of_their_members(hw):
    run("extend", hw.sheet, "1003", "2999-01-01")
    hw.put("roster.csv", roster("1", "", "1"))
    run("build", hw.sheet, "--new-teams")
    sheet = open_issued(Sheet.open(hw.sheet))
    assert extended(hw) == ["1001", "1003"]
    assert [View(sheet, each).is_still_working(each) for each in sheet.records.journal.with_extensions()] == [True]
    hw.edit("sheets/hw.yaml", "2026-03-28", "3000-01-01")
    assert View(open_issued(Sheet.open(hw.sheet))).deadline("Team 1").due.year == 3000


def test_a_team_takes_a_new_name_and_keeps_its_sheet_and_marks(hw):
    key = hw.key("1001")
    run("override", hw.sheet, "1001", "1.b", "1", "--reason", "On paper")
    hw.put("roster.csv", roster("1", "", "1"))
    assert "its teams stay" in run("build", hw.sheet, "--new-teams", status=2)
    hw.put("roster.csv", roster("9", "9", ""))
    run("build", hw.sheet, "--new-teams")
    assert ("Team 9" in hw.handout("1001"), hw.key("1001")) == (True, key)
    assert "now works in Team 9" in run("move", hw.sheet, "1003", "Team 9")
    assert {(row["team"], hw.marks[row["id"]]) for row in hw.table("hw/grades.csv")} == {("Team 9", 1)}


def test_a_corrected_id_keeps_what_is_theirs_even_when_the_old_one_is_given_out(hw):
    run("extend", hw.sheet, "1003", "2999-01-01")
    run("excuse", hw.sheet, "1003", "--reason", "ill")
    hw.edit("roster.csv", "1003", "1030")
    run("build", hw.sheet, "--new-ids")
    book = hw.gradebook("--add", hw.put("paper.csv", "id;Blatt 5\nmax;10\n1003;4\n9999;3"))
    assert [(book[s]["total"], book[s]["status"]) for s in ("1030", "1001")] == [("4", "final"), ("0", "provisional")]
    hw.put("roster.csv", (hw.root / "roster.csv").read_text(encoding="utf-8") + "1003,New,new@example.org,\n")
    run("build", hw.sheet)
    assert (extended(hw), list(View(open_issued(Sheet.open(hw.sheet))).excused)) == (["1030"], ["1030"])


def test_an_extension_under_the_old_id_holds_for_work_under_the_new(hw):
    run("extend", hw.sheet, "1003", "2999-01-01")
    hw.edit("roster.csv", "1003", "1030")
    run("build", hw.sheet, "--anyway")
    hand_in(hw, "a.txt", hw.key("1030"), "11:00")
    run("build", hw.sheet, "--new-ids")
    assert hw.marks == {"1030": 4}


def test_messages_give_the_corrected_id(hw):
    hand_in(hw, "a.txt", hw.key("1003"), "08:00")
    hw.edit("roster.csv", "1003", "1030")
    run("build", hw.sheet, "--new-ids")
    assert "earlier submission of 1030" in hand_in(hw, "b.txt", hw.key("1030", b="17"), "08:30")


def test_an_old_table_does_not_take_back_a_corrected_time(hw):
    table(hw, "tables/a.csv", "11:00")
    hw.put("tables/b.csv", (hw.root / "tables/a.csv").read_text(encoding="utf-8").replace("11:00", "09:00"))
    run("grade", hw.sheet, hw.root / "tables")
    table(hw, "tables/a.csv", "11:00")
    assert hw.marks == {"1003": 4}
    assert "corrected since" in table(hw, "saved anew.csv", "11:00:00", status=2)
    run("undo", hw.sheet, *hw.events("graded a.csv"))
    for _ in range(2):
        table(hw, "tables/a.csv", "11:00")
        assert hw.marks == {"1003": 4}


@pytest.mark.parametrize(("first", "marks"), [("09:30", "2?"), ("10:30", "4?")])
def test_what_came_earlier_replaces_nothing_unseen(hw, first, marks):
    hand_in(hw, "b.txt", hw.key("1003", b="17"), first)
    hand_in(hw, "a.txt", hw.key("1003"), "09:00")
    assert hw.marks == {"1003": marks}


def test_a_withdrawn_file_that_is_passed_again_is_no_newer_for_that(hw):
    hw.grade({"a.txt": hw.key("1003")})
    hw.grade({"b.txt": hw.key("1003", b="17")}, "later")
    run("undo", hw.sheet, *hw.events("graded inbox"))
    run("grade", hw.sheet, hw.root / "inbox")
    assert hw.marks == {"1003": "2?"}


def test_a_late_row_does_not_push_out_one_within_an_extension(hw):
    run("extend", hw.sheet, "1003", "2026-03-28 12:00")
    table(hw, "form.csv", "11:00", "13:00")
    assert hw.marks == {"1003": "4?"}


def test_answers_without_a_code_that_fit_another_sheet_wait(hw):
    other = Course(hw.root, "other")
    run("grade", hw.sheet, hw.keys())
    text = "student: 1001\n1a) {}\n1b) {}".format(*other.answers("1001").values())
    for _ in range(2):
        hw.grade({"a.txt": text, "t.csv": f"id;1.w;1.b\n1003;{';'.join(other.answers('1003').values())}"})
        assert hw.marks == dict.fromkeys(["1001", "1002", "1003"], "4?")
    hw.grade({"a.txt": "student: 1003\n1.w = (17, 17)\n1.b = 170"}, "wrong")
    assert hw.marks["1003"] == 0


def test_a_worksheet_after_the_zip_gives_its_files_their_owners(hw):
    run("grade", hw.sheet, hw.put("m.zip", zipped({"Renamed_73_assignsubmission_file/a.txt": hw.key("1003")})))
    assert "is here: 1001, 1002." in run("grade", hw.sheet, hw.put("w.csv", WORKSHEET))
    assert (hw.marks, "Not graded" in hw.grade()) == ({"1003": 4}, False)


def test_a_newcomer_does_not_inherit_the_marks_under_an_id(hw):
    hand_in(hw, "a.txt", hw.key("1003"), "08:00")
    hw.edit("roster.csv", "Sample Student 3,student3", "Sample Renamed,renamed")
    assert hw.gradebook()["1003"]["total"] == "4"
    hw.edit("roster.csv", "Sample Renamed", "Other Placeholder")
    for command in (("build", hw.sheet), ("gradebook", hw.root)):
        assert "1003 (Sample Student 3 → Other Placeholder)" in run(*command, status=2)
    run("build", hw.sheet, "--anyway")
    assert hw.gradebook()["1003"]["total"] == "4"


@pytest.mark.parametrize(("time", "at_first", "marks"), [("09:40", 4, 4), ("10:20", "4?", 2)])
def test_a_late_time_under_an_unknown_heading_is_not_passed_over(hw, time, at_first, marks):
    row = f"28.03.2026 09:00;28.03.2026 {time};1003;{';'.join(hw.answers('1003').values())}"
    for heading, expected in (("Fertig um", at_first), ("received", marks)):
        run("grade", hw.sheet, hw.put("form.csv", f"Beginn;{heading};id;1.w;1.b\n{row}"))
        assert hw.marks == {"1003": expected}


def test_the_review_of_a_late_upload_names_the_extension(hw):
    run("extend", hw.sheet, "1003", "2999-01-01")
    run("grade", hw.sheet, hw.put("s.zip", zipped({"x_LATE_503_9001_a.txt": hw.key("1003")})), "--student", "1003")
    assert "has an extension until 2999-01-01" in run("review", hw.sheet, typing="q\n")


@pytest.mark.parametrize("told_with", ["a.csv", "b.csv"])
def test_telling_a_tables_issue_keeps_a_corrected_time(hw, told_with):
    row = ";".join(("1003", *hw.answers("1003").values()))
    for name, time in (("a.csv", "11:00"), ("b.csv", "09:00")):
        hw.put(name, f"received;id;1.w;1.b\n2026-03-28 {time};{row}")
    hw.edit("sheets/hw.yaml", "compute-b", "compute-b\n  difficulty: easy")
    run("build", hw.sheet, "--reissue")
    for arguments in (["a.csv"], ["b.csv"], [told_with, "--issue", 1]):
        run("grade", hw.sheet, hw.root / arguments[0], *arguments[1:])
    assert hw.marks == {"1003": 4}


@pytest.mark.parametrize(("time", "marks"), [("29.03.2026", "4?"), ("27.03.2026", 4), ("12.05.98", 4)])
def test_a_late_day_is_seen_whatever_else_its_column_holds(hw, time, marks):
    rows = (
        f"{when};{each};{';'.join(hw.answers(each).values())}" for each, when in (("1001", "paper"), ("1003", time))
    )
    run("grade", hw.sheet, hw.put("a.csv", "\n".join(["Datum;id;1.w;1.b", *rows])))
    assert hw.marks == {"1001": 4, "1002": 4, "1003": marks}


def test_a_table_of_ones_own_may_begin_with_id_and_timestamp(hw):
    row = f"1003;2026-03-28 11:00;{';'.join(hw.answers('1003').values())}"
    run("grade", hw.sheet, hw.put("a.csv", f"id;Timestamp;1.w;1.b\n{row}"))
    assert hw.marks == {"1003": 2}


def test_which_of_two_equal_exercises_is_deleted_is_not_guessed(hw):
    twins = hw.with_sheet("exercises:\n- kind: compute-b\n- kind: compute-b\n", "twins")
    second = twins.issued("1001", 1)
    assert "not clear which" in run("build", twins.put("sheets/twins.yaml", SHEET), "--reissue", status=2)
    hw.with_sheet("exercises:\n- {kind: compute-b, id: a}\n- {kind: compute-b, id: b}\n", "twins")
    run("build", twins.put("sheets/twins.yaml", "exercises:\n- {kind: compute-b, id: b}\n"), "--reissue")
    assert twins.issued("1001", 0) == second


def test_joining_after_the_release_is_pointed_out_without_a_deadline(hw):
    untimed = hw.with_sheet("exercises:\n- kind: compute-b\n", "untimed")
    run("release", untimed.sheet)
    hw.put("roster.csv", roster("1", "1", "", ""))
    assert "was released, and is new to 1004" in run("build", untimed.sheet)


@pytest.mark.parametrize("student", ["1001", "1003"], ids=["in a team", "alone"])
def test_an_addendum_that_a_tutor_accepts_does_not_wipe_the_earlier_answers(hw, student):
    sheet = hw.with_sheet("exercises: [{kind: compute-b}, {kind: margin-width}]", "longer")
    sheet.grade({"a.txt": sheet.key(student, b="17")})
    run("release", sheet.sheet)
    sheet.grade({"b.txt": f"student: {student}\n1.b = {sheet.answers(student)['1.b']}"}, folder="late")
    run("accept", sheet.sheet, sheet.events("hand-in of")[-1])
    assert sheet.statuses(student) == {key: "review" for key in sheet.answers(student) if key != "1.b"}


def test_a_teammates_share_stays_open_through_further_files(hw):
    sheet = hw.with_sheet("exercises: [{kind: compute-b}, {kind: margin-width}]", "longer")
    right = sheet.answers("1001")
    rest = "".join(f"{key} = {text}\n" for key, text in right.items() if key != "1.w")
    sheet.grade({"1001.txt": f"1.w = {right['1.w']}"})
    sheet.grade({"1002.txt": rest}, "second")
    sheet.grade({"1002.txt": f"# Checked once more.\n{rest}"}, "third")
    assert sheet.statuses("1001") == {"1.w": "review"}


@pytest.mark.parametrize(
    ("is_mail_first", "saved", "marks"), [(True, 29, "2?"), (True, 26, 2), (False, 26, "2?"), (False, 29, 4)]
)
def test_a_mail_and_a_forms_row_count_in_the_order_of_their_times(hw, is_mail_first, saved, marks):
    mail = hw.put("mail.txt", hw.key("1003"))
    os.utime(mail, (datetime(2026, 3, saved).timestamp(),) * 2)
    steps = [lambda: run("grade", hw.sheet, mail), lambda: table(hw, "form.csv", "08:00", **{"1.b": "17"})]
    for step in steps if is_mail_first else reversed(steps):
        step()
    assert hw.marks == {"1003": marks}


def test_the_time_of_one_file_of_a_folder_can_be_corrected(hw):
    hw.grade({"a.txt": hw.key("1003"), "b.txt": hw.key("1001")})
    run("grade", hw.sheet, hw.root / "inbox" / "a.txt", "--received", "2026-03-28 11:00")
    assert hw.marks == {"1001": 4, "1002": 4, "1003": 2}


def test_accepting_a_late_hand_in_in_full_says_so(hw):
    hand_in(hw, "a.txt", hw.key("1003", b="17"), "09:00")
    hand_in(hw, "b.txt", hw.key("1003"), "11:00")
    assert "nothing is deducted" in run("accept", hw.sheet, hw.events("hand-in of")[-1])


def test_admission_stays_open_while_a_sheet_is_not_yet_due(hw):
    hw.edit("sheets/hw.yaml", "2026-03-28", "2999-03-28")
    hw.grade({"a.txt": hw.key("1003")})
    assert hw.gradebook("--threshold", "50%")["1001"]["admitted"] == "open"
    run("release", hw.sheet)
    assert hw.gradebook("--threshold", "50%")["1001"]["admitted"] == "no"


def test_a_sheet_whose_only_file_was_rejected_does_not_count(hw):
    hw.grade({"a.txt": hw.key("1003")})
    following = hw.put("sheets/next.yaml", SHEET)
    run("build", following)
    run("grade", following, hw.put("stray/b.txt", "1.b = 3").parent)
    assert hw.gradebook("--threshold", "60%")["1003"]["admitted"] == "open"
    run("review", following, typing="reject\n")
    assert hw.gradebook("--threshold", "60%")["1003"]["admitted"] == "yes"


@pytest.mark.parametrize("named", [1, 2])
def test_answers_to_one_issue_in_the_file_of_the_other_wait(hw, named):
    files = [hw.key("1003")]
    hw.edit("sheets/hw.yaml", "compute-b", "compute-b\n  difficulty: hard")
    run("build", hw.sheet, "--reissue")
    files.append(hw.key("1003"))
    head, answers = files[named - 1].partition("1.w")[0], "".join(files[2 - named].partition("1.w")[1:])
    assert "not clear which issue" in hw.grade({"a.txt": head + answers})
    assert hw.marks == {"1003": "0?"}
    run("accept", hw.sheet, *hw.events("hand-in of"), "--issue", 3 - named)
    hw.grade({"a.txt": head + answers})
    assert hw.marks == {"1003": 4}
