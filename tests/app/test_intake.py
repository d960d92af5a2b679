"""Files as they are handed in."""

import csv
import datetime
import io
import json
import os

import pytest
import xlsxwriter

from graders.answer_file import parse_answer_file
from graders.keys import Slots
from tests.support.app import run, tree, zipped
from tests.support.examples import A, exercise

SLOTS = Slots([exercise("find-alpha", A), exercise("compute-b", A), exercise("lagrangian", A)])


def values(text):
    file = parse_answer_file(text, SLOTS)
    return {
        key: (reading := SLOTS.by_key[key].reading(text)) and reading.value for key, text in file.answers.items()
    }, file.doubts


CLEAN = "1.margin_points = 1, 2, 3\n1.alpha = (5/18, 1/6, 1/9)\n2.w = (2/3, 1/3)\n2.b = -1"


@pytest.mark.parametrize(
    "text",
    [
        "2.B: -1\n1.α: (5/18, 1/6, 1/9)\n2 W = (2/3, 1/3)\n1.Margin Points := 1, 2, 3",
        "Aufgabe 1\nmargin_points = 1, 2, 3\nalpha = (5/18, 1/6, 1/9)\n\nAufgabe 2: w = (2/3, 1/3)\nb = -1",
        "Exercise 1\n(a) 1, 2, 3\n(b) α = (5/18, 1/6, 1/9)\n2a) (2/3, 1/3)\n2 (b): b = -1",
        "Hallo!\n1.margin_points = 1, 2,\n 3\n1.alpha =\n\n(5/18,\n 1/6, 1/9)\n"
        "Probe: 1/6 + 1/9 = 5/18\n2.w = (2/3, 1/3) # sure\n2.b = 1 - 2\n= -1\nViele Grüße",
        "1.margin_points = 1 2 3\n1.alpha =\nα1 = 5/18\nα2 = 1/6\nα3 = 1/9\n"
        "2.w1 = 2/3\n2.w2 = 1/3\n2.b = -1\n2.b = -1.0",
        "1.margin_points = 1, 2, 3   1.alpha = (5/18, 1/6, 1/9); 2.w = (2/3, 1/3)   2.b = -1",
        "1. Exercise 1\na) 1, 2, 3\nb) (5/18, 1/6, 1/9)\n2.\na. (2/3, 1/3)\nb. -1",
        CLEAN + "\nProbe: y1 f(x1) => 1",
        CLEAN + "\nb = y - w·x\n3.lagrangian =",
    ],
    ids=range(9),
)
def test_answer_files_as_people_type_them(text):
    assert values(text) == values(CLEAN)


def test_nothing_is_guessed():
    assert values("2.w = (2, 1)\nbeta = -1")[1]["2.b"].texts == ("beta = -1",)
    assert values("Aufgabe 2\nb ist -1")[1]["2.b"].texts == ("b ist -1",)
    assert values("2.b = -1\n2.b = 1")[1]["2.b"].texts == ("-1", "1")
    assert values("1.margin_points = 1\n1.alhpa = (1, 2, 3)")[1]["1.alpha"].texts == ("1.alhpa = (1, 2, 3)",)
    assert (
        values("2.b = -1\noder 1")[0]
        == values("2.b = -1\n1")[0]
        == values("2.b = -1\nKorrektur: 1")[0]
        == {"2.b": None}
    )
    assert len(values("3.stationarity_w = w1 = 2a2 + 3a3\nw2 = 2a2")[0]["3.stationarity_w"]) == 2


def test_bad_files_are_named_and_the_rest_is_graded(course):
    files = {
        "good_1001_final.txt": course.key("1001").partition("\n")[2],
        "other-sheet.txt": course.bare("1002").replace("week01", "week02"),
        "unknown.txt": course.key("1002").replace("1002", "9999"),
        "1003.jpg": b"\xff\xd8\xff\xe0 photo",
        "bomb.zip": zipped({"zeros.txt": bytes(30_000_000)}),
        "escape.zip": zipped({"../../1002.txt": "3.b = 1"}).replace(b"1002", b"evil"),
        "broken.docx": b"PK\x03\x04 nothing",
        "broken.xlsx": b"PK\x03\x04 nothing at all",
        "binary.dat": bytes(range(256)),
        ".DS_Store": b"",
    }
    with course.put("inbox/huge.txt", "").open("wb") as huge:
        huge.truncate(100_000_000)
    printed = course.grade(files)
    assert all(name in printed for name in [*list(files)[1:], "huge.txt"])
    assert all(
        cause in printed
        for cause in ("zip bomb", "leads out of the zip", "40 MB", "sheet week02", "9999 is unknown", "photo")
    )
    assert (course.statuses("1001"), set(course.statuses("1003").values())) == ({}, {"review"})
    assert "Missing (1): 1002" in printed
    assert (
        next(
            row for row in csv.DictReader((course.out / "grades.csv").open(encoding="utf-8-sig")) if row["id"] == "1002"
        )["marks"]
        == ""
    )
    assert files["unknown.txt"].encode() in tree(course.records).values()
    run("grade", course.sheet, course.root / "inbox" / "unknown.txt", "--student", "1002")
    assert course.statuses("1002") == {}


def test_two_different_files_go_to_review_where_they_differ(course):
    printed = course.grade({"a.txt": course.key("1001"), "b.txt": course.key("1001", width="17")})
    assert "inbox/a.txt, inbox/b.txt: different submissions for 1001" in printed
    assert course.statuses("1001") == {"4.width": "review"}
    run("grade", course.sheet, course.root / "inbox" / "a.txt")
    assert course.statuses("1001") == {}


def test_a_newer_submission_replaces_the_older_and_both_are_kept(course):
    first, second = course.key("1001", width="17"), course.key("1001")
    course.grade({"a.txt": first, "b.txt": course.key("1002")})
    assert "1001: 14.5 → 16 (+1.5)" in course.grade({"a.txt": second}, folder="late")
    assert "since replaced" in run("grade", course.sheet, course.root / "inbox")
    assert (course.statuses("1001"), course.statuses("1002")) == ({}, {})
    assert {first.encode(), second.encode()} <= set(tree(course.records).values())


def test_a_file_whose_name_and_content_disagree_goes_to_review(course):
    course.grade({"1001.txt": course.key("1002")})
    assert (list(course.results), set(course.statuses("1001").values())) == (["1001"], {"review"})


def table(course, separator=";"):
    rows = [
        ["Week 1"],
        [],
        ["Matrikelnummer", *course.answers("1001")],
        *([f"0{s}", *course.answers(s).values()] for s in ("1001", "1002")),
        ["1003"],
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return rows, text.getvalue()


@pytest.mark.parametrize("separator", ";,\t")
def test_class_table(course, separator):
    course.grade({"class.csv": table(course, separator)[1]})
    assert {student: entry["marks"] for student, entry in course.results.items()} == {"1001": 16, "1002": 16}


def test_dates_and_errors_in_a_spreadsheet_go_to_review(course):
    stream, rows = io.BytesIO(), table(course)[0]
    with xlsxwriter.Workbook(stream) as book:
        page = book.add_worksheet()
        for r, row in enumerate(rows):
            page.write_row(r, 0, row)
        page.write_datetime(
            3, rows[2].index("3.b"), datetime.date(2026, 5, 18), book.add_format({"num_format": "d-mmm"})
        )
        page.write_formula(4, rows[2].index("4.width"), "=2/wurzl(5)", None, "#NAME?")
    assert "3.b has become a date" in course.grade({"class.xlsx": stream.getvalue()})
    assert (course.statuses("1001"), course.statuses("1002")) == ({"3.b": "review"}, {"4.width": "review"})


def test_struck_raised_and_commented_cells_go_to_review(course):
    stream, rows = io.BytesIO(), table(course)[0]
    with xlsxwriter.Workbook(stream) as book:
        page, struck = book.add_worksheet(), book.add_format({"font_strikeout": True})
        for r, row in enumerate(rows):
            page.write_row(r, 0, row)
        b, width = (rows[2].index(key) for key in ("3.b", "4.width"))
        page.write_rich_string(3, b, struck, "1", rows[3][b])
        page.write_rich_string(3, width, "3/4", book.add_format({"font_script": 1}), "2")
        page.write(4, b, rows[4][b], struck)
        page.write_comment(4, width, "a typo")
        page.write_comment(2, b, "the offset")
    course.grade({"class.xlsx": stream.getvalue()})
    assert course.statuses("1001") == course.statuses("1002") == {"3.b": "review", "4.width": "review"}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Timestamp,Username,Student ID", "2026/12/02 {hour}:43:15 PM GMT+1,student{n}@example.org,{claim}"),
        ("Zeitstempel,E-Mail-Adresse,Ihre Matrikelnummer", "02.12.2026 {hour}:43:15,student{n}@example.org,{claim}"),
        (
            "ID,Start time,Completion time,Email,Name,Student ID",
            "1002,x,12/2/26 {hour}:43:15,student{n}@example.org,x,{claim}",
        ),
    ],
    ids=["google", "google-de", "microsoft"],
)
def test_forms(course, header, row):
    right = course.answers("1001")["3.b"]
    sent = [(1, 11, "1001", right), (1, 9, "1001", "17"), (2, 9, "1003", "1")]
    lines = [row.format(n=n, hour=hour, claim=claim) + f",{b},1" for n, hour, claim, b in sent]
    course.grade({"form.csv": "\n".join([f"{header},3.b: Find b,3.b [Score]", *lines])})
    assert list(course.results) == ["1001", "1002"]
    assert [course.results[s]["parts"]["3.b"]["status"] for s in ("1001", "1002")] == ["correct", "review"]


def test_results_have_the_documented_fields(course):
    course.grade({"a.txt": course.key("1001", alpha="(0, 0, 0, 0, -1)")})
    part = json.loads((course.out / "results.json").read_bytes())["students"]["1001"]["parts"]["1.alpha"]
    assert (part["status"], part["marks"], part["max_marks"], part["read_as"], part["mistake"]) == (
        "wrong",
        0,
        3,
        "(0, 0, 0, 0, −1)",
        None,
    )
    assert {"condition": "dual-feasibility", "points": [5]} in part["violated"]
    assert "α₅ = −1 < 0" in part["feedback"]


@pytest.mark.parametrize(
    "text", ["1.margin_points = 1, 2\noder auch 3", "2.b = 2\nFalsch, richtig ist -1", "2.b = 6 // 2"]
)
def test_an_afterthought_is_not_dropped(text):
    assert list(values(text)[0].values()) == [None]


def test_letters_as_keys():
    slots = Slots([exercise("solve-svm", A)])
    assert [slot.name for slot in slots.for_header(["id", "1a", "1b", "1c"]).values()] == ["margin_points", "w", "b"]
    assert parse_answer_file("1a = 1\n1b = (1, 2)", slots).answers == {"1.margin_points": "1", "1.w": "(1, 2)"}


def row_of(answers):
    return ";".join(["id", *answers]) + "\n" + ";".join(["1001", *answers.values()])


def test_tables_of_different_parts_add_up_and_an_edit_can_be_undone(course):
    answers = list(course.answers("1001").items())
    first, second = dict(answers[:6]), dict(answers[6:])
    course.grade({"a.csv": row_of(first)})
    assert course.statuses("1001") == dict.fromkeys(second, "review")
    for change, marks in (({}, 16), ({"4.width": "99"}, 14.5), ({}, 16)):
        course.grade({"b.csv": row_of(second | change)})
        assert course.results["1001"]["marks"] == marks


def test_an_unrecognised_column_is_not_a_blank(course):
    course.grade({"a.csv": "id;1.margin_points;Exercise 1: the multipliers\n1001;1;(1, 2)"})
    assert course.statuses("1001")["1.alpha"] == "review"


@pytest.mark.parametrize("kind", ["older", "empty", "photo"])
def test_a_doubtful_replacement_goes_to_review_and_can_be_undone(course, kind):
    course.grade({"a.txt": course.key("1001")})
    blank = (course.out / "handout" / "1001" / "answers.txt").read_bytes()
    late = course.put("late/1001.txt", {"older": course.key("1001", b="17"), "empty": blank, "photo": b"\x89PNG"}[kind])
    if kind == "older":
        os.utime(late, (1e9, 1e9))
    run("grade", course.sheet, late)
    assert course.statuses("1001")["3.b"] == "review"
    run("grade", course.sheet, course.root / "inbox", "--student", "1001")
    assert course.statuses("1001") == {}


def test_naming_a_student_does_not_prefer_the_older_of_two_files_in_their_folder(course):
    run("grade", course.sheet, course.put("inbox/first.txt", course.key("1001", b="17")))
    run("grade", course.sheet, course.put("inbox/second.txt", course.key("1001")))
    run("grade", course.sheet, course.root / "inbox", "--student", "1001")
    assert course.statuses("1001") == {"3.b": "review"}


def test_a_folders_name_is_a_sign_like_the_others(course):
    course.grade({"1001/a.txt": course.key("1002"), "1003/b.txt": course.bare("1003").partition("\n")[2]})
    assert course.marks == {"1001": "0?", "1003": 16}


def test_huge_numbers_and_a_fault_in_the_wording_stop_nothing(course, monkeypatch):
    huge = "(" + ", ".join(f"1/{p}^130" for p in (991, 997, 983, 977, 971)) + ")"
    course.grade({"a.txt": course.key("1001", alpha=huge, w="(10^399, √(7^400 + 1))", b="1e-399")})
    assert "review" not in course.statuses("1001").values()
    monkeypatch.setattr("graders.explain._details", lambda writer, verdict: 1 / 0)
    course.grade({"b.txt": course.key("1002", width="17")})
    assert course.statuses("1002") == {"4.width": "review"}
    assert "sent 1 part to review: ZeroDivisionError" in course.grade()


def test_an_addendum_does_not_wipe_the_earlier_answers(course):
    course.grade({"a.txt": course.key("1001", b="17")})
    addendum = f"student: 1001\nNachtrag zu meiner Abgabe:\n3.b = {course.answers('1001')['3.b']}\n"
    assert "may be a mere addendum of 1001" in course.grade({"b.txt": addendum}, folder="late")
    assert course.statuses("1001") == {key: "review" for key in course.answers("1001") if key != "3.b"}
    run("review", course.sheet, typing="a\n")
    assert course.results["1001"]["marks"] == 16


def test_a_signature_under_an_addendum_does_not_hide_the_earlier_answers(course):
    course.grade({"a.txt": course.key("1001", b="17")})
    right = course.answers("1001")
    mail = f"student: 1001\nHallo,\n3.b = {right['3.b']}\nViele Grüße\nSample Student (1001)\n"
    assert "may be a mere addendum of 1001" in course.grade({"b.txt": mail}, folder="late")
    parts = course.results["1001"]["parts"]
    assert all(parts[key]["typed"].startswith(text) for key, text in right.items())
    run("review", course.sheet, typing=f"a\nr\n{right['3.b']}\na\n")
    assert course.marks == {"1001": 16}


def test_an_addendum_does_not_wipe_a_photo(course):
    course.grade({"1001.jpg": b"\xff\xd8\xff\xe0 photo"})
    course.grade({"b.txt": f"student: 1001\n3.b = {course.answers('1001')['3.b']}\n"}, folder="late")
    assert course.statuses("1001") == {key: "review" for key in course.answers("1001") if key != "3.b"}
    assert "1001.jpg" in run("review", course.sheet, typing="q\n").replace("\n", "")
    course.grade({"c.txt": course.key("1001")}, folder="later")
    assert course.marks == {"1001": 16}


def test_a_new_submission_may_withdraw_some_answers(course):
    course.grade({"1001.txt": course.key("1001")})
    lines = course.key("1001", width="").splitlines(True)
    course.grade({"1001.txt": "".join(line for line in lines if not line.startswith("3.b"))}, "again")
    assert course.statuses("1001") == {"3.b": "blank", "4.width": "blank"}


def test_naming_a_student_takes_only_their_row_of_a_class_table(course):
    path = course.put("table.csv", table(course)[1].replace("01002", "9999"))
    assert "Not graded (1): table.csv, row 5" in run("grade", course.sheet, path)
    assert "no single row" in run("grade", course.sheet, path, "--student", "1001")
    printed = run("grade", course.sheet, path, "--student", "1002")
    assert "only row 5 is taken" in printed and "Not graded" not in printed
    assert {student: entry["marks"] for student, entry in course.results.items()} == {"1001": 16, "1002": 16}


def workbook(course, heading, *groups):
    """A worksheet for each group, which maps what stands in the first column to whose answers stand beside it."""
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        for group in groups:
            page = book.add_worksheet()
            page.write_row(0, 0, [heading, *course.answers("1001")])
            for r, (who, student) in enumerate(group.items(), 1):
                page.write_row(r, 0, [who, *course.answers(student).values()])
    return stream.getvalue()


def test_rows_of_one_number_on_two_worksheets_both_count(course):
    groups = {"student1@example.org": "1001"}, {"student2@example.org": "1002"}
    course.grade({"class.xlsx": workbook(course, "Email", *groups)})
    assert course.marks == {"1001": 16, "1002": 16}


@pytest.mark.parametrize("runs", [1, 2])
def test_a_row_of_unknown_owner_is_not_taken_for_that_of_another_worksheet(course, runs):
    files = {"class.xlsx": workbook(course, "id", {"1001": "1001"}, {"9999": "1002"})}
    printed = [course.grade(files) for _ in range(runs)]
    run("review", course.sheet, typing="g\n1002\n")
    assert course.marks == {"1001": 16, "1002": 16}
    assert "Not graded (1): inbox/class.xlsx, worksheet 2, row 2" in printed[-1]


def test_a_linked_folder_is_not_passed_over_in_silence(course):
    folder = course.put("elsewhere/b.txt", course.key("1002")).parent
    course.put("inbox/a.txt", course.key("1001"))
    try:
        (course.root / "inbox" / "group-b").symlink_to(folder)
    except OSError:
        pytest.skip("this user may not make links")
    assert "inbox/group-b" in run("grade", course.sheet, course.root / "inbox")


def test_a_folder_that_cannot_be_opened_is_not_passed_over(course, monkeypatch):
    def scandir(path, real=os.scandir):
        if path == (course.root / "inbox" / "1002").resolve():
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    said = course.grade({f"{s}/a.txt": course.key(s) for s in ("1001", "1002")})
    assert "inbox/1002: refused: it is a folder that cannot be opened" in said
    assert course.marks == {"1001": 16, "1002": "0?"}


def test_a_class_folder_is_not_given_to_one_student(course):
    nameless = course.bare("1002").partition("\n")[2]
    course.grade({"1001.txt": course.bare("1001"), "1003.txt": course.bare("1003"), "answers.txt": nameless})
    printed = run("grade", course.sheet, course.root / "inbox", "--student", "1002", status=2)
    assert "files of several: 1001, 1003" in printed
    assert course.marks == {"1001": 16, "1003": 16}


@pytest.mark.parametrize("name", ["a.txt", "v3.txt"])
def test_a_return_to_an_earlier_version_is_seen_in_a_growing_folder(course, name):
    for n, (file, text) in enumerate((("v1.txt", {}), ("v2.txt", {"b": "17"}), (name, {}))):
        os.utime(course.put(f"inbox/{file}", course.key("1001", **text)), (1.7e9 + 600 * n,) * 2)
        run("grade", course.sheet, course.root / "inbox")
    assert course.statuses("1001") == {"3.b": "review"}
    run("override", course.sheet, "1001", "3.b", "2", "--reason", "The last one counts.")
    assert "Recorded 0 new" in run("grade", course.sheet, course.root / "inbox")
    assert course.marks == {"1001": 16}


def test_a_second_row_with_only_the_forgotten_answer_wipes_nothing(course):
    answers = course.answers("1001")
    first, second = (
        [text if (key == "3.b") == is_late else "" for key, text in answers.items()] for is_late in (False, True)
    )
    rows = [
        ["Timestamp", "Email Address", *answers],
        ["2026-03-27 09:00", "student1@example.org", *first],
        ["2026-03-27 09:10", "student1@example.org", *second],
    ]
    assert "mere addendum" in course.grade({"form.csv": "\n".join(map(";".join, rows))})
    assert course.statuses("1001") == {key: "review" for key in answers if key != "3.b"}


@pytest.mark.parametrize("header", [["id", "3.w", "3.b", ""], ["id", "3.w", "", "3.b"]])
def test_an_answer_that_has_slipped_into_a_column_without_a_heading_waits(course, header):
    stream, answers = io.BytesIO(), course.answers("1001")
    with xlsxwriter.Workbook(stream) as book:
        sheet, cells = book.add_worksheet(), {"id": "1001", "3.w": answers["3.w"], "": answers["3.b"]}
        for number, row in enumerate((header, [cells.get(heading, "") for heading in header])):
            sheet.write_row(number, 0, row)
    course.grade({"class.xlsx": stream.getvalue()})
    assert course.statuses("1001")["3.b"] == "review"
