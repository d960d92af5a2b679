"""Review, override, the term's totals, and that nothing is lost."""

import csv
import errno
import json
import shutil
import subprocess
import time

import pytest
from python_calamine import CalamineWorkbook

from tests.support.app import CASES, COMMAND, Course, pdf_text, run, tree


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
    rows = list(csv.DictReader((course.root / "out" / "gradebook.csv").open()))
    assert [(row["week01"], row["status"], row["admitted"]) for row in rows] == [
        ("16", "final", "yes"),
        ("11.5", "provisional", "open"),
        ("", "final", "no"),
    ]
    assert CalamineWorkbook.from_path(course.root / "out" / "gradebook.xlsx").get_sheet_by_index(
        0, load_merged_cells=False
    ).to_python()[1][:5:4] == ["1001", 16]


def test_a_course_of_format_1_opens_and_grades_alike(tmp_path):
    root = shutil.copytree(CASES / "course-format-1", tmp_path / "course")
    for week, expected in json.loads((root / "expected.json").read_bytes()).items():
        issued = (root / "records" / week / "issued.json").read_bytes()
        run("build", root / "sheets" / f"{week}.yaml")
        run("grade", root / "sheets" / f"{week}.yaml")
        results = json.loads((root / "out" / week / "results.json").read_bytes())["students"]
        assert {
            s: " ".join(f"{p['status']}:{p['marks']:g}" for p in e["parts"].values()) for s, e in results.items()
        } == expected
        assert (
            json.loads((root / "records" / week / "issued.json").read_bytes())["students"]
            == json.loads(issued)["students"]
        )


def test_newer_and_damaged_records_are_refused(course):
    path = course.records / "issued.json"
    path.write_bytes(path.read_bytes().replace(b'"format": 1', b'"format": 2'))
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
    keys = built.out / "staff" / "key"
    for moment in (course.records / "submissions", course.records / "submissions.json", course.out / "feedback"):
        killed_once(moment, "grade", course.sheet, keys)
    for each in (course, whole):
        run("grade", each.sheet, keys)
    assert (tree(course.records), tree(course.out)) == (tree(whole.records), tree(whole.out))


@pytest.mark.parametrize("survivors", [0, 1, 2])
def test_a_full_disk_leaves_the_records_whole(course, monkeypatch, survivors):
    course.grade({"a.txt": course.key("1001")})
    late, allowed = course.put("late.txt", course.key("1002")), iter(range(survivors))

    def fsync(descriptor):
        if next(allowed, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr("os.fsync", fsync)
        assert "No space left" in run("grade", course.sheet, late, status=2)
    run("grade", course.sheet, late)
    assert [entry["marks"] for entry in course.results.values()] == [16, 16]
    assert not [name for name in tree(course.root) if name.endswith(".partial")]


def test_tutors_at_once_lose_nothing(course):
    commands = [["grade", course.sheet, course.out / "staff" / "key" / f"{s}.txt"] for s in (1001, 1002)]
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
