"""From an LMS's download to its upload."""

import re

import pytest

from kktsheets.course.directory import name_key
from tests.support.app import exported, pdf_text, run, zipped

WORKSHEETS = {
    "en": (
        "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade),Feedback comments",
        "Participant ",
        "32.00",
    ),
    "de": (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,"
        "Zuletzt geändert (Bewertung),Feedback als Kommentar",
        "Teilnehmer/in",
        '"32,00"',
    ),
}
GRADEBOOK = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Duality and KKT (321)\n    Points Possible,,,,,16.00\n"
    + "".join(f'"{n}, Sample",50{n},100{n},s{n},A,\n' for n in (1, 2, 3))
)


def worksheet(course, language):
    header, prefix, maximum = WORKSHEETS[language]
    rows = [f"{prefix}7{n},Same Name,student{n}@example.org,x,,{maximum},-,old comment" for n in (1, 2, 3)]
    return course.put("Grades.csv", "\ufeff" + "\n".join([header, *rows]))


def anonymous(key):
    return key.partition("\n")[2]


@pytest.mark.parametrize(("language", "joint"), [("en", "/"), ("de", "_"), ("de", "_/")])
def test_moodle_round_trip(course, language, joint):
    online = (
        "<html><body><p>" + anonymous(course.key("1002", width="17")).replace("\n", "</p><p>") + "</p></body></html>"
    )
    download = zipped(
        {
            f"Same Name_71_assignsubmission_file{joint}answers.txt": anonymous(course.key("1001")),
            f"Same Name_72_assignsubmission_onlinetext{joint}onlinetext.html": online,
            f"Same Name_73_assignsubmission_file{joint}answers.txt": course.key("1001"),
        }
    )
    printed = run("grade", course.sheet, course.put("ML-Sheet-9.zip", download), worksheet(course, language))
    assert "comes from 1003 but claims the id 1001" in printed
    assert "provisional (1): 1003" in run("export", course.sheet, "--to", "moodle")
    rows = exported(course, "moodle", "grades.csv")
    assert rows[0] == WORKSHEETS[language][0].split(",")[:-1]  # without the comments, which it would overwrite
    assert [(row[0][-2:], row[4], row[6]) for row in rows[1:]] == [
        (f"7{n}", marks, "-") for n, marks in ((1, "32"), (2, "29"), (3, ""))
    ]
    feedback = exported(course, "moodle", "feedback.zip")
    assert list(feedback) == [f"Same Name_7{n}_assignsubmission_file_feedback.pdf" for n in (1, 2)]
    assert [re.findall(r"Sample Student \d", pdf_text(data)) for data in feedback.values()] == [
        ["Sample Student 1"],
        ["Sample Student 2"],
    ]


def test_moodle_without_its_worksheet_trusts_no_bare_claim(course):
    download = zipped({f"Sample Student 1_7{n}_assignsubmission_file/a.txt": course.key(f"100{n}") for n in (1, 2)})
    assert "pass the grading worksheet" in run("grade", course.sheet, course.put("m.zip", download))
    assert list(course.results) == ["1001"]


def test_a_name_is_the_same_in_a_zip_from_a_mac():
    assert name_key("Mu\u0308ller, Jo\u0308rg") == name_key("Jörg Müller") == name_key("muellerjoerg")


def test_a_students_table_cannot_speak_for_others(course):
    download = zipped({"X_71_assignsubmission_file/class.csv": "id,3.b\n1002,17\n"})
    run("grade", course.sheet, course.put("m.zip", download), worksheet(course, "en"))
    assert list(course.results) == ["1001"]


def test_moodle_hands_out_the_sheets_before_grading(course):
    assert "--lms-file" in run("export", course.sheet, "--to", "moodle", status=2)
    run("export", course.sheet, "--to", "moodle", "--lms-file", worksheet(course, "de"))
    assert exported(course, "moodle", "sheets.zip") == {
        f"Participant_7{n}_assignsubmission_file_{name}": (course.out / "handout" / f"100{n}" / name).read_bytes()
        for n in (1, 2, 3)
        for name in ("sheet.pdf", "answers.txt")
    }


@pytest.mark.parametrize("as_roster", [True, False])
def test_canvas_round_trip(course, as_roster):
    online = (
        "<title>Sheet: Two</title><h1>Sheet: Two</h1><div>"
        + anonymous(course.key("1002")).replace("\n", "<br>")
        + "</div>"
    )
    download = zipped(
        {"müllerone_501_9001_my_answers_1003.txt": anonymous(course.key("1001")), "two_502_text.html": online}
    )
    gradebook = course.put("roster.csv" if as_roster else "gradebook.csv", GRADEBOOK)
    run("grade", course.sheet, course.put("submissions.zip", download), *([] if as_roster else [gradebook]))
    run("export", course.sheet, "--to", "canvas")
    rows = exported(course, "canvas", "grades.csv")
    assert rows[0] == ["Student", "ID", "SIS Login ID", "Section", "Duality and KKT (321)"]
    assert [(row[1], row[4]) for row in rows[1:]] == [("", "16"), ("501", "16"), ("502", "16")]
    assert list(exported(course, "canvas", "feedback.zip")) == ["müllerone_501_9001_feedback.txt"]


def test_ilias_round_trip(course):
    people = {f"100{n}": f"van_One_Sample_student{n}_600{n}" for n in (1, 2, 3)}
    download = zipped({f"Blatt 1/Abgaben/{people[s]}/answers.txt": anonymous(course.key(s)) for s in ("1001", "1002")})
    template = course.put(
        "multi.zip", zipped({f"multi_feedback_Blatt_1_55/{folder}/": "" for folder in people.values()})
    )
    run("export", course.sheet, "--to", "ilias", "--lms-file", template)
    assert len(exported(course, "ilias", "sheets.zip")) == 6
    run("grade", course.sheet, course.put("Blatt 1.zip", download))
    run("export", course.sheet, "--to", "ilias")
    assert list(exported(course, "ilias", "feedback.zip")) == [
        f"multi_feedback_Blatt_1_55/{people[s]}/feedback.pdf" for s in ("1001", "1002")
    ]
    assert [(row[1], row[2], row[6]) for row in exported(course, "ilias", "status.csv")[1:]] == [
        ("6001", "student1", "16"),
        ("6002", "student2", "16"),
    ]


def test_one_worksheet_for_each_group(course):
    header, *rows = worksheet(course, "en").read_text(encoding="utf-8").splitlines()
    lists = [course.put(f"{n}.csv", f"{header}\n{row}") for n, row in enumerate(rows)]
    download = zipped({f"X_7{n}_assignsubmission_file/a.txt": anonymous(course.key(f"100{n}")) for n in (1, 2, 3)})
    run("grade", course.sheet, *lists, course.put("m.zip", download))
    run("export", course.sheet, "--to", "moodle")
    assert [row[4] for row in exported(course, "moodle", "grades.csv")[1:]] == ["32"] * 3


def test_a_worksheet_may_hold_answers(course):
    header, first, *_ = worksheet(course, "de").read_text(encoding="utf-8").splitlines()
    course.grade({"w.csv": f"{header},3.b\n{first},{course.answers('1001')['3.b']}"})
    assert course.results["1001"]["marks"] == 2


def test_canvas_scales_to_its_maximum_and_takes_no_other_column_for_answers(course):
    gradebook = GRADEBOOK.replace("(321)", "(321),1.Übungsblatt (412),Problem 3b (413)").replace("16.00", "100,5,5")
    download = zipped(
        {"नमूनाएक_501_9001_a.txt": anonymous(course.key("1001")), "two_LATE_502_9002_a.txt": course.key("1002")}
    )
    run(
        "grade", course.sheet, course.put("s.zip", download), course.put("g.csv", gradebook.replace("A,\n", "A,,3,4\n"))
    )
    assert course.marks == {"1001": 16, "1002": "16?"}
    run("export", course.sheet, "--to", "canvas")
    assert [(row[1], row[4]) for row in exported(course, "canvas", "grades.csv")[1:]] == [("", "100"), ("501", "100")]


def test_ilias_has_odd_folders_peer_reviews_and_texts_in_one_cell(course):
    files = {
        "Blatt 1/Abgaben/__ahin___ukasz_student1_6001/a.txt": anonymous(course.key("1001")),
        "Blatt 1/Abgaben/Two_Sample_student2_6002/to_student2/from_student1/review.txt": "3.b = 0",
        "Blatt 1/Blatt 1.csv": "Nachname;Vorname;Benutzername;Datum der letzten Abgabe;Textabgabe\n"
        f'3;Sample Student;student3;2026-05-04 10:00;"{course.key("1003").replace(chr(10), "")}"',
    }
    assert "Skipped as peer reviews" in run("grade", course.sheet, course.put("Blatt 1.zip", zipped(files)))
    assert course.marks == {"1001": 16, "1003": 16}


def test_a_grade_that_a_tutor_entered_in_moodle_stays(course):
    run("grade", course.sheet, course.keys())
    path = worksheet(course, "en")
    course.edit(path.name, "student2@example.org,x,,", "student2@example.org,x,7.00,")
    assert "Left alone" in run("export", course.sheet, "--to", "moodle", "--lms-file", path)
    assert [row[4] for row in exported(course, "moodle", "grades.csv")[1:]] == ["32", "", "32"]


def test_canvas_keeps_an_excuse_and_a_grade_entered_there(course):
    run("grade", course.sheet, course.keys())
    gradebook = course.put("g.csv", GRADEBOOK.replace("s1,A,", "s1,A,EX").replace("s2,A,", "s2,A,4.00"))
    assert "Left alone" in run("export", course.sheet, "--to", "canvas", "--lms-file", gradebook)
    assert [row[1] for row in exported(course, "canvas", "grades.csv")[2:]] == ["503"]


def test_who_is_not_in_canvas_has_no_grade_there(course):
    course.grade({"a.txt": course.key("1003", b="17")})
    gradebook = course.put("g.csv", GRADEBOOK.partition('"3, Sample"')[0])
    said = run("export", course.sheet, "--to", "canvas", "--lms-file", gradebook)
    assert ("Left alone" in said, "not in the LMS's list (1): 1003" in said) == (False, True)


def test_a_worksheet_is_known_by_its_numbers_whatever_its_name(course):
    run("export", course.sheet, "--to", "moodle", "--lms-file", path := worksheet(course, "en"))
    other = course.with_sheet("exercises: [{kind: compute-b}]")
    assert "used for week01" in run("export", other.sheet, "--to", "moodle", "--lms-file", path, status=2)
    course.edit(path.name, "Participant 7", "Participant 8")
    run("export", other.sheet, "--to", "moodle", "--lms-file", path)


@pytest.mark.parametrize("has_own", [False, True])
def test_canvas_feedback_never_goes_to_another_who_uploaded_the_work(course, has_own):
    files = {"one_501_9001_a.txt": course.key("1002"), "two_502_9002_a.txt": course.key("1002", b="17")}
    download = course.put("s.zip", zipped(dict(list(files.items())[: 1 + has_own])))
    run("grade", course.sheet, download, course.put("g.csv", GRADEBOOK))
    run("accept", course.sheet, *course.events("hand-in of 1001"), "--student", "1002")
    assert course.marks == {"1002": 16}
    said = run("export", course.sheet, "--to", "canvas")
    if has_own:
        assert list(exported(course, "canvas", "feedback.zip")) == ["two_502_9002_feedback.txt"]
    else:
        assert "Not in feedback.zip (1): 1002" in said


def test_a_late_upload_is_late_though_canvas_has_the_rosters_id_as_its_number(course):
    run("grade", course.sheet, course.put("s.zip", zipped({"studentsample1_LATE_1001_9001_a.txt": course.key("1001")})))
    assert course.marks == {"1001": "16?"}


def test_an_upload_whose_owner_turns_up_later_does_not_replace_the_one_beside_it(course):
    files = {"x_501_9001_a.txt": anonymous(course.key("1001", b="17")), "1001.txt": course.key("1001")}
    download = course.put("s.zip", zipped(files))
    run("grade", course.sheet, download)
    assert course.marks == {"1001": 16}
    run("grade", course.sheet, download, course.put("g.csv", GRADEBOOK))
    assert course.statuses("1001") == {"3.b": "review"}


def test_who_is_excused_in_canvas_is_excused_here(course):
    gradebook = course.put("g.csv", GRADEBOOK.replace("s2,A,", "s2,A,EX"))
    said = run("grade", course.sheet, course.put("a.txt", course.key("1001")), gradebook)
    assert ("Excused, as in Canvas: 1002" in said, "Missing (1)" in said) == (True, True)
    assert "Excused, as" not in run("grade", course.sheet, gradebook)
