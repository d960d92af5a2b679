"""Review, override, the term's totals, and that nothing is lost."""

import csv
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from python_calamine import CalamineWorkbook

from kktsheets.course.folder import Sheet
from kktsheets.services.deciding import Dossier, Overtaken, decide, override
from kktsheets.services.grading import grade
from kktsheets.store.opening import open_issued
from kktsheets.system.notices import UNWATCHED, Watcher
from tests.support.app import COMMAND, Course, pdf_text, run, tree


def test_review_picks_retypes_and_sets_marks(course):
    right = course.answers("1001")
    unclear = course.key("1001", b=f"{right['3.b']} = 17", width="about a metre", margins="see paper")
    course.grade({"a.txt": unclear, "b.txt": course.key("1002", b="1 oder 2")})
    assert "Nothing awaits review" in run("review", course.sheet, "--group", "group c")
    printed = run(
        "review",
        course.sheet,
        "--group",
        "Group A",
        typing=f"m\n9\nm\n0,5\nHalf there\n2\nr\n6/(\nr\n{right['4.width']}\n",
    )
    assert all(text in printed for text in ("Typed:    see paper", "from 0 to 2", "[1] read as 17", "breaks off"))
    course.grade()
    assert (course.statuses("1001"), course.results["1001"]["marks"]) == ({"2.margins": "partial"}, 14.5)
    assert "Half there" in pdf_text(course.out / "feedback" / "1001.pdf")
    assert course.results["1002"]["provisional"]


def test_an_override_survives_a_regrade_until_the_answer_changes(course):
    course.grade({"a.txt": course.key("1001", width="17")})
    assert "14.5 → 15.5" in run("override", course.sheet, "1001", "4.width", "1", "--reason", "Right on paper")
    course.grade({"a.txt": course.key("1001", width="17", margin_points="")})
    assert course.results["1001"]["parts"]["4.width"]["marks"] == 1
    course.grade({"a.txt": course.key("1001", width="18")})
    assert course.statuses("1001") == {"4.width": "review"}
    for arguments in (
        ("9", "4.width", "1"),
        ("1001", "4.wdth", "1"),
        ("1001", "4.width", "2"),
        ("1001", "4.width", "-1"),
    ):
        assert "Error" in run("override", course.sheet, *arguments, "--reason", "x", status=2)


def test_a_copy_goes_to_review_with_evidence_that_the_student_does_not_see(course):
    course.grade({"a.txt": course.key("1002").replace("1002", "1001")})
    assert set(course.statuses("1001").values()) == {"review"}
    assert "1002" not in pdf_text(course.out / "feedback" / "1001.pdf")
    assert "solve the variant of 1002" in run("review", course.sheet, typing="a\n")
    assert not course.results["1001"]["provisional"]


def test_gradebook(course):
    course.grade({"a.txt": course.key("1001"), "b.txt": course.key("1002", alpha="hm", width="17")})
    run("gradebook", course.root, "--threshold", "90%")
    rows = list(csv.DictReader((course.root / "out" / "gradebook.csv").open(encoding="utf-8-sig")))
    assert [(row["week01"], row["status"], row["admitted"]) for row in rows] == [
        ("16", "final", "yes"),
        ("11.5", "provisional", "open"),
        ("", "final", "no"),
    ]
    assert CalamineWorkbook.from_path(course.root / "out" / "gradebook.xlsx").get_sheet_by_index(
        0, load_merged_cells=False
    ).to_python()[1][:5:4] == ["1001", 16]


def test_newer_and_damaged_records_are_refused(course):
    path = course.records / "issued.json"
    path.write_bytes(path.read_bytes().replace(b'"format": 2', b'"format": 3'))
    assert "newer kktsheets" in run("grade", course.sheet, status=2)
    path.write_bytes(b"{")
    assert "damaged" in run("build", course.sheet, status=2)


def killed_once(path, *arguments):
    """Run a command, and kill it as soon as `path` exists."""
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while not path.exists() and process.poll() is None:
            time.sleep(0.001)
        process.kill()


def test_real_kills_leave_the_records_whole(built, tmp_path):
    course, whole = (Course(shutil.copytree(built.root, tmp_path / name)) for name in ("killed", "whole"))
    for folder in ("out", "records"):
        shutil.rmtree(course.root / folder)
    for moment in (course.records, course.out / "handout" / "1002"):
        killed_once(moment, "build", course.sheet)
    run("build", course.sheet)
    keys = whole.keys()
    for moment in (course.records / "submissions", course.out / "feedback"):
        killed_once(moment, "grade", course.sheet, keys)
    for each in (course, whole):
        run("grade", each.sheet, keys)
    kept = {name: data for name, data in tree(course.records).items() if not name.endswith(".partial")}
    assert (kept, tree(course.out)) == (tree(whole.records), tree(whole.out))


@pytest.mark.parametrize("room", [100, 4000, 30_000])
def test_a_full_disk_leaves_the_records_whole(course, room):
    """No file can grow past `room` bytes: the hand-in, the database's journal or the feedback is the first to fail."""
    resource = pytest.importorskip("resource")
    course.grade({"a.txt": course.key("1001")})
    late = course.put("late.txt", course.key("1002"))
    cramped = subprocess.run(
        [*COMMAND, "grade", course.sheet, late],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        check=False,
    )
    assert (cramped.returncode, b"Traceback" in cramped.stderr) == (2, False)
    run("grade", course.sheet, late)
    assert course.marks == {"1001": 16, "1002": 16}
    assert not [name for name in tree(course.root) if name.endswith(".partial")]


def test_lost_records_are_never_taken_for_empty_ones(course):
    course.grade({"a.txt": course.key("1001")})
    database = (course.root / "records" / "course.sqlite").rename(course.root / "elsewhere")
    assert "course.sqlite is missing" in run("grade", course.sheet, status=2)
    course.put("records/course.sqlite", b"no database" * 100)
    assert "damaged" in run("grade", course.sheet, status=2)
    database.replace(course.root / "records" / "course.sqlite")
    shutil.rmtree(course.records)
    assert "issued.json is missing" in run("build", course.sheet, status=2)


def test_a_decision_does_not_wait_for_a_run_of_grade(course):
    course.grade({"a.txt": course.key("1001", width="17")})
    with open_issued(Sheet.open(course.sheet)).records.locked("marking", UNWATCHED):
        assert "takes this in" in run("override", course.sheet, "1001", "4.width", "1", "--reason", "On paper")
    assert "14.5 → 15.5" in course.grade()


def test_a_run_of_grade_takes_in_what_is_decided_meanwhile(course):
    sheet = open_issued(Sheet.open(course.sheet))

    class Interrupting(Watcher):
        def progress(self, items, what, total):
            if what == "Marking" and not course.events("decision"):
                override(sheet, "1001", "4.width", "1", "On paper")
            return iter(items)

    grade(sheet, [course.put("a.txt", course.key("1001", width="17"))], watcher=Interrupting())
    assert course.marks == {"1001": 15.5}


def test_two_tutors_do_not_overwrite_each_other(course):
    course.grade({"a.txt": course.key("1001", width="hm")})
    sheet = open_issued(Sheet.open(course.sheet))
    first, second = (Dossier.of(sheet.by(name), "1001") for name in ("Tutor 1", "Tutor 2"))
    decide(first, "4.width", "read as 1", retyped="1")
    with pytest.raises(Overtaken, match="Tutor 1 has just decided"):
        decide(second, "4.width", "read as 2", retyped="2")
    assert len(course.events("Tutor 1  decision on 1001, 4.width")) == 1


def test_no_single_key_gives_nought_for_a_scan(course):
    course.grade({"1001.jpg": b"\xff\xd8\xff\xe0 photo"})
    for key in "a1\nr":
        run("review", course.sheet, typing=f"{key}\n" * 30)
    assert list(course.statuses("1001").values()) == ["review"] * 10
    run("review", course.sheet, typing=f"r\n{course.answers('1001')['1.margin_points']}\na\nall blank\n")
    assert course.marks == {"1001": 1}


def test_scripts_can_read_the_database_but_not_change_it(course):
    course.grade({"a.txt": course.key("1001", width="17")})
    run("override", course.sheet, "1001", "4.width", "1", "--reason", "On paper")
    with closing(sqlite3.connect(course.root / "records" / "course.sqlite")) as database:
        query = "SELECT assignment, file, json_extract(answers, '$.\"4.width\"') FROM hand_ins"
        assert database.execute(query).fetchall() == [("1001", "inbox/a.txt", "17")]
        assert database.execute("SELECT part, share FROM decisions").fetchall() == [("4.width", "2/3")]
        assert database.execute("SELECT student, marks FROM current_marks").fetchall() == [("1001", 15.5)]
        with pytest.raises(sqlite3.IntegrityError, match="only grow"):
            database.execute("DELETE FROM events")


def test_tutors_at_once_lose_nothing(course):
    commands = [["grade", course.sheet, course.keys() / f"{s}.txt"] for s in (1001, 1002)]
    commands.append(["override", course.sheet, "1003", "3.b", "2", "--reason", "On paper"])
    processes = [subprocess.Popen([*COMMAND, *map(str, command)], stdout=subprocess.DEVNULL) for command in commands]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert [entry["marks"] for entry in course.results.values()] == [16, 16, 2]


def test_a_large_class_is_built_and_graded_on_all_cores(course):
    course.put("roster.csv", "id\n" + "\n".join(map(str, range(2000, 2070))))
    sheet = course.put("sheets/big.yaml", "exercises: [{kind: margin-width}]")
    run("build", sheet)
    run("simulate", sheet, course.root / "simulated")
    assert "70 students graded" in run("grade", sheet, course.root / "simulated")
    assert "2069" in pdf_text(course.root / "out" / "big" / "feedback" / "2069.pdf")
