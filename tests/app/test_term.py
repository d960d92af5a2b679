"""Deadlines, solutions, and who is admitted."""

import shutil

import pytest

from tests.support.app import exported, pdf_text, run, zipped

SHEET = "due: 2026-03-28 10:00\nlate: {until: 2026-03-29 10:00, share: 1/2}\nexercises:\n- kind: compute-b\n"


@pytest.fixture
def timed(course):
    course.edit("course.yaml", "secret", "timezone: Europe/Berlin\nsecret")
    return course.with_sheet(SHEET)


def form(course, **times):
    rows = (f"{time};{s[1:]};{';'.join(course.answers(s[1:]).values())}" for s, time in times.items())
    return {"form.csv": "\n".join(["received;id;1.w;1.b", *rows])}


def test_lateness_across_the_change_to_summer_time(timed):
    assert "Saturday, 28 March 2026, 10:00" in timed.handout("1001").replace("\xa0", " ")
    timed.grade(form(timed, s1001="2026-03-28T09:00:00Z", s1002="2026-03-29T08:00:00Z", s1003="2026-03-29T08:00:01Z"))
    assert timed.marks == {"1001": 4, "1002": 2, "1003": "4?"}
    assert "came in late, 2 are deducted" in timed.feedback("1002")
    assert "1002: 2 → 4" in run("extend", timed.sheet, "1002", "2026-03-29", "10:00")
    run("accept", timed.sheet, timed.events("hand-in of 1003")[0], "--share", "75%")
    assert timed.marks == {"1001": 4, "1002": 4, "1003": 3}
    assert "no extension" in run("extend", timed.sheet, "1001", "2026-03-01", status=2)


def test_a_files_date_is_no_evidence_but_the_instructors_word_is(timed):
    timed.grade({"a.txt": timed.key("1001")})
    run("grade", timed.sheet, timed.put("b.txt", timed.key("1002")), "--received", "28.03.2026 11:00")
    assert timed.marks == {"1001": 4, "1002": 2}


def test_solutions_go_out_once_released_and_not_to_those_with_more_time(timed):
    worksheet = "Identifier,ID number,Grade\n" + "".join(f"Participant 7{n},100{n},\n" for n in (1, 2, 3))
    export = "export", timed.sheet, "--to", "moodle", "--solutions", "--lms-file", timed.put("w.csv", worksheet)
    timed.grade({"a.txt": timed.key("1001")})
    assert "only once the sheet is released" in run(*export, status=2)
    run("extend", timed.sheet, "1003", "2999-01-01")
    run("release", timed.sheet)
    run(*export)
    solutions = exported(timed, "moodle", "solutions.zip")
    assert [name[:14] for name in solutions] == ["Participant_71", "Participant_72"]
    assert list(map(pdf_text, solutions.values())) == [
        pdf_text(timed.out / "staff" / "solutions" / f"{s}.pdf") for s in (1001, 1002)
    ]
    run("extend", timed.sheet, "1002", "2999-01-01")
    timed.grade({"b.txt": timed.key("1002"), "c.txt": timed.key("1003")})
    assert timed.marks == {"1001": 4, "1002": "0?", "1003": 4}


def test_a_hand_in_within_an_extension_waits_once_answers_that_all_share_are_out(course):
    hw = course.with_sheet("due: 2026-01-10 10:00\nexercises:\n- {kind: choice, text: Which, right: [a], wrong: [b]}")
    run("extend", hw.sheet, "1002", "2099-01-01 10:00")
    hw.grade({"a.txt": hw.key("1001")})
    assert "will wait for a tutor" in run("release", hw.sheet)
    hw.grade({"b.txt": hw.key("1002")}, folder="later")
    assert hw.marks == {"1001": 2, "1002": "0?"}


def test_a_late_hand_in_admits_nobody_until_it_is_accepted(course):
    late = course.with_sheet("due: 2026-01-10 10:00\nexercises:\n- kind: compute-b")
    run("grade", late.sheet, late.put("in/a.txt", late.key("1001")), "--received", "2026-01-11 10:00")
    assert course.gradebook("--threshold", "50%")["1001"]["admitted"] == "open"


def test_admission_counts_bonus_and_leaves_out_what_was_excused_or_never_issued(course):
    course.grade({"a.txt": course.key("1001", alpha="", margins="", w="", b="")})
    course.put("roster.csv", (course.root / "roster.csv").read_text(encoding="utf-8") + "1004,,,\n")
    second = course.with_sheet("exercises:\n- kind: compute-b\n- {kind: margin-width, bonus: true}")
    second.grade({f"{s}.txt": second.key(s, w="") for s in ("1001", "1002", "1003", "1004")}, folder="second")
    run("excuse", course.sheet, "1002", "--reason", "ill")
    course.put("roster.csv", (course.root / "roster.csv").read_text(encoding="utf-8") + "1005,,,\n")
    book = course.gradebook("--threshold", "12")
    assert [(row["total"], row["max_marks"], row["needed"], row["admitted"]) for row in book.values()] == [
        *(("12", "20", "12", "yes"), ("5", "4", "2.4", "yes"), ("5", "20", "12", "no")),
        *(("5", "4", "2.4", "yes"), ("0", "0", "0", "open")),
    ]
    assert "week01: left out (excused, ill)" in run("gradebook", course.root, "--student", "1002")
    assert course.table("week01/grades.csv")[1]["status"] == "excused"


def test_other_sheets_marks(course):
    course.grade({"a.txt": course.key("1001")})
    table = "Paper sheets\nMatrikelnummer;Name;Blatt 5;Blatt 6;Summe\nmax;;10;10;20\n"
    table += "01001;x;1,5;0;1,5\n1002;x;entschuldigt;11;11\n"
    book = course.gradebook("--threshold", "40%", "--add", course.put("paper.csv", table))
    assert [(row["total"], row["max_marks"], row["admitted"]) for row in book.values()] == [
        *(("17.5", "36", "yes"), ("11", "26", "yes"), ("0", "36", "no"))
    ]
    book = course.gradebook("--threshold", "40%", "--add", course.put("paper.csv", table + "1030;x;9;9;18"))
    assert book["1003"]["admitted"] == "open"
    for old, new, message in [
        ("1,5;0", "85;0", "too much"),
        ("max", "1003", "`max`"),
        ("Blatt 5", "week01", "twice"),
        (";11;", ";ok;", "neither"),
    ]:
        assert message in run(
            "gradebook", course.root, "--add", course.put("paper.csv", table.replace(old, new)), status=2
        )


def test_students_called_max_or_sum_have_their_other_marks(course):
    table = "id;Vorname;Nachname;Blatt 5\n;max;;10\n1001;Max;x;7\n1002;x;Sum;8\n;Summe;;15\n"
    book = course.gradebook("--add", course.put("paper.csv", table))
    assert [row["total"] for row in book.values()] == ["7", "8", "0"]


def test_next_years_sheets_lose_their_dates(timed, tmp_path):
    run("init", tmp_path / "next", "--from", timed.root)
    assert (
        (tmp_path / "next" / "sheets" / "hw.yaml")
        .read_text(encoding="utf-8")
        .startswith("# due: 2026-03-28 10:00\n# late")
    )


def test_a_time_in_an_unknown_zone_waits_until_it_is_mended(timed):
    assert "09:30 BST` cannot be read" in timed.grade(form(timed, s1001="2026-03-28 09:30 BST"))
    assert timed.marks == {"1001": "4?"}
    timed.grade(form(timed, s1001="2026-03-28 09:30 +00:00"))
    assert timed.marks == {"1001": 2}


def test_a_time_can_be_corrected_but_a_new_files_time_makes_no_other_late(timed):
    def received(time, path="inbox", status=0):
        return run("grade", timed.sheet, timed.root / path, "--received", f"2026-03-28 {time}", status=status)

    timed.grade({"a.txt": timed.key("1001")})
    assert "1001: 4 → 2" in received("11:00")
    assert "1001: 2 → 4" in received("09:00")
    timed.put("inbox/b.txt", timed.key("1002"))
    assert "what is new (inbox/b.txt), pass only that" in received("11:00", status=2)
    received("11:00", "inbox/b.txt")
    run("grade", timed.sheet, timed.root / "inbox")
    assert timed.marks == {"1001": 4, "1002": 2}
    run("accept", timed.sheet, timed.events("hand-in of 1002")[0])
    assert "--share" in received("12:00", "inbox/b.txt", status=2)


@pytest.mark.parametrize(("time", "marks"), [("2026-03-28 11:00", "2?"), ("2026-03-30 11:00", "4?")])
def test_a_hand_in_without_a_time_does_not_erase_a_deduction(timed, time, marks):
    run("grade", timed.sheet, timed.put("a.txt", timed.key("1001")), "--received", time)
    again = timed.put("b.txt", timed.key("1001") + "\n# checked again\n")
    assert "follows one that came late" in run("grade", timed.sheet, again)
    assert timed.marks == {"1001": marks}
    run("grade", timed.sheet, again, "--received", "2026-03-28 09:00")
    assert timed.results["1001"]["marks"] == 4


def test_a_late_hand_in_is_told_with_its_time(timed):
    said = run("grade", timed.sheet, timed.put("a.txt", timed.key("1001")), "--received", "2026-03-28 11:00")
    assert all("on 2026-03-28 at 11:00" in each for each in (said, run("log", timed.sheet)))


def test_a_sheet_that_is_past_names_those_to_whom_it_is_new(timed):
    assert "new to" not in run("build", timed.sheet)
    timed.put("roster.csv", (timed.root / "roster.csv").read_text() + "1004,Student D\n")
    assert "due on 2026-03-28, and is new to 1004" in run("build", timed.sheet)
    for was, now in (("1004,Student D\n", "\n\n"), ("\n\n\n", "\n1004,Student D\n")):
        timed.edit("roster.csv", was, now)
        assert "new to" not in run("build", timed.sheet)


def test_a_time_can_be_corrected_in_its_table(timed):
    for time, marks in (("09:00", 4), ("11:00", 2), ("09:30", 4)):
        timed.grade(form(timed, s1001=f"2026-03-28 {time}"))
        assert timed.marks == {"1001": marks}


def test_a_late_file_stays_late_when_its_id_is_mended(timed):
    path = timed.put("inbox/a.txt", timed.bare("1001").replace("1001", "9999"))
    run("grade", timed.sheet, path, "--received", "2026-03-28 11:00")
    run("grade", timed.sheet, path, "--student", "1001")
    assert timed.marks == {"1001": 2}


@pytest.mark.parametrize(("time", "fault"), [("28.03.2026", "has no hour"), ("2126-03-27 10:00", "lies in the future")])
def test_a_time_that_cannot_decide_deducts_nothing(timed, time, fault):
    assert fault in run("grade", timed.sheet, timed.put("a.txt", timed.key("1001")), "--received", time, status=2)
    for typed, marks in ((time, "4?"), ("27.03.2026", 4)):
        answers = timed.answers("1001")
        table = f"id;received;{';'.join(answers)}\n1001;{typed};{';'.join(answers.values())}"
        run("grade", timed.sheet, timed.put("class.csv", table))
        assert timed.marks == {"1001": marks}


@pytest.mark.parametrize(("name", "copy"), [("a.txt", "again.txt"), ("a.txt", "mail/a.txt"), ("a.zip", "b.zip")])
def test_a_file_that_is_sent_again_does_not_make_the_first_one_late(timed, name, copy):
    first = timed.put(name, zipped({"a.txt": timed.key("1001")}) if name == "a.zip" else timed.key("1001"))
    run("grade", timed.sheet, first, "--received", "2026-03-27 09:00")
    again = shutil.copy2(first, timed.put(copy, ""))
    assert "only sent again" in run("grade", timed.sheet, again, "--received", "2026-03-28 11:00", status=2)
    assert timed.marks == {"1001": 4}


@pytest.mark.parametrize(
    ("time", "marks"), [("2026-03-27 10:00", 4), ("2026-03-28 11:00", 2), ("2026-04-20 10:00", "4?")]
)
@pytest.mark.parametrize("name", ["answers.txt", "1002.txt"])
def test_saying_whose_it_is_waives_no_deduction(timed, name, time, marks):
    text = timed.bare("1001").partition("\n")[2] if name == "answers.txt" else timed.key("1001")
    run("grade", timed.sheet, timed.put(name, text), "--received", time)
    run("accept", timed.sheet, *timed.events("hand-in of"), "--student", "1001")
    assert timed.marks == {"1001": marks}


def test_an_extension_lifts_a_tutors_deduction_for_lateness(timed):
    run("grade", timed.sheet, timed.put("a.txt", timed.key("1001")), "--received", "2026-04-20 10:00")
    run("accept", timed.sheet, *timed.events("hand-in of"), "--share", "1/4")
    run("extend", timed.sheet, "1001", "2026-04-19")
    assert timed.marks == {"1001": 1}
    assert "1 → 4" in run("extend", timed.sheet, "1001", "2026-04-21")
