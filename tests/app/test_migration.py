"""Course folders that the first release made."""

import json
import shutil
import zipfile

import pytest

from kktsheets.store import journal
from kktsheets.system import files
from tests.support.app import CASES, Course, run, tree


def copied(name, tmp_path):
    return Course(shutil.copytree(CASES / name, tmp_path / "course"))


def outcome(course, week):
    run("grade", course.root / "sheets" / f"{week}.yaml")
    results = json.loads((course.root / "out" / week / "results.json").read_bytes())["students"]
    return {s: " ".join(f"{p['status']}:{p['marks']:g}" for p in e["parts"].values()) for s, e in results.items()}


def test_a_course_of_format_1_opens_and_grades_alike(tmp_path):
    course = copied("course-format-1", tmp_path)
    before = tree(course.root / "records")
    for week, expected in json.loads((course.root / "expected.json").read_bytes()).items():
        run("build", course.root / "sheets" / f"{week}.yaml")
        assert outcome(course, week) == expected
        issued = json.loads((course.root / "records" / week / "issued.json").read_bytes())
        assert (issued["format"], issued["students"]) == (2, json.loads(before[f"{week}/issued.json"])["students"])
    assert set(before.values()) <= set(tree(course.root / "records").values())


def test_its_gradebook_has_the_marks_of_the_first_release(tmp_path):
    book = copied("course-format-1", tmp_path).gradebook()
    assert [(row["week01"], row["week02"]) for row in book.values()] == [("15.5", "19.25"), ("7.88", "17.75")]


def test_reissues_decisions_lists_and_files_without_owner_are_taken_over(tmp_path):
    course = copied("course-format-1-reissued", tmp_path)
    course.grade()
    assert course.marks == {"1001": 17, "1002": 17, "1003": 18}
    assert [part["max_marks"] for part in course.results["1003"]["parts"].values()][2:5] == [2.14, 2.15, 0.71]
    printed = run("grade", course.sheet, course.root / "inbox")  # two that are known, and a handout with no code
    assert "Recorded 1 new submission; 2 had been" in printed
    assert "Not graded (1): unknown.txt" in printed
    assert course.marks["1004"] == 18
    run("export", course.sheet, "--to", "moodle")
    names = zipfile.ZipFile(course.out / "export" / "moodle" / "feedback.zip").namelist()
    assert "Sample Student 3_73_assignsubmission_file_feedback.pdf" in names
    run("undo", course.sheet, *course.events("decision on 1002"))
    assert course.marks["1002"] == "16?"


class Killed(BaseException):
    pass


def test_the_migration_can_be_cut_off_at_any_write(tmp_path, monkeypatch):
    course, cuts = copied("course-format-1-reissued", tmp_path), 0
    shutil.copytree(CASES / "course-format-1" / "records" / "week02", course.root / "records" / "week02")

    def dying(step, allowed):
        def then(*arguments):
            if next(allowed, None) is None:
                raise Killed
            return step(*arguments)

        return then

    while True:
        trial, allowed = Course(shutil.copytree(course.root, tmp_path / str(cuts))), iter(range(cuts))
        with monkeypatch.context() as patched:
            patched.setattr(files.os, "fsync", dying(lambda descriptor: None, allowed))
            patched.setattr(journal, "_content", dying(journal._content, allowed))
            try:
                whole = run("log", trial.sheet)
                break
            except Killed:
                cuts += 1
    assert cuts > 15
    lines = [
        [line.split(maxsplit=3)[3] for line in log.splitlines()]
        for log in (whole, *(run("log", Course(tmp_path / str(cut)).sheet) for cut in range(cuts)))
    ]
    assert lines[1:] == [lines[0]] * cuts
    assert all(tree(tmp_path / str(cut) / "records" / "week01") == tree(trial.records) for cut in range(cuts))


@pytest.mark.parametrize("name", ["submissions.json", "overrides.json"])
def test_damaged_records_are_not_migrated(tmp_path, name):
    course = copied("course-format-1", tmp_path)
    whole = (course.records / name).read_bytes()
    course.put(f"records/week01/{name}", whole[:50])
    assert "damaged" in run("grade", course.sheet, status=2)
    course.put(f"records/week01/{name}", whole)
    course.grade()
    assert course.marks["1001"] == 15.5
