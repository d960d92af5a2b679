"""An exam, from its versions to its marks."""

import json
import re
import shutil
from statistics import pstdev

import pytest

from generator.options import Notation
from generator.typical import sizes, typical_seed
from generator.variants import make_exercise
from graders.scheme import slips
from kktsheets.course.folder import Sheet
from kktsheets.intake.scans.looking import sightings
from kktsheets.store.opening import open_issued
from kktsheets.store.view import View
from tests.paper.test_scans import desk, note, pages_of
from tests.support import paper
from tests.support.app import Course, pdf_text, run, tree
from tests.support.examples import request
from tests.support.portal import TUTORS, Portal

EXAM = """
title: Final
minutes: 45
exercises:
- {kind: compute-b, marks: 4}
- {kind: text, text: Prove it., marks: 2}
"""


@pytest.fixture(scope="module")
def printed(built, tmp_path_factory):
    course = Course(shutil.copytree(built.root, tmp_path_factory.mktemp("exam") / "course"), "final")
    roster = (course.root / "roster.csv").rename(course.root / "later")
    run("exam", course.put("sheets/final.yaml", EXAM), "--versions", 2, "--copies", 4)
    roster.rename(course.root / "roster.csv")
    return course


@pytest.fixture
def exam(printed, tmp_path):
    return Course(shutil.copytree(printed.root, tmp_path / "course"), "final")


def copy(exam, number):
    return pages_of((exam.out / "exam" / "print.pdf").read_bytes())[4 * number - 4 : 4 * number - 1]


def key(exam, version, part):
    variant = open_issued(Sheet.open(exam.sheet)).variant(f"version {version}")
    return str(next(variant.exercises[0].key(each) for each in variant.exercises[0].parts if each.name == part))


def test_the_paper_has_a_cover_and_no_word_about_files(printed):
    text = " ".join(pdf_text(printed.out / "exam" / "B.pdf").split())
    assert all(words in text for words in ("Version B", "Student ID", "45 minutes", "Earned"))
    assert not re.search(r"(?i)\b(typ(e|ed|ing)|files?|pdf|photo|hand it in)\b", text)
    codes = [sightings(copy(printed, n)[0])[0].code for n in (1, 2, 3, 4)]
    assert ([each.copy for each in codes], [each.code == codes[0].code for each in codes]) == (
        [1, 2, 3, 4],
        [True, False] * 2,
    )


def test_the_scheme_has_this_versions_wrong_numbers(printed):
    variant = open_issued(Sheet.open(printed.sheet)).variant("version A")
    writer, exercise = variant.writers()[0], variant.exercises[0]
    w, b = ({slip.mistakes[0]: slip for slip in slips(writer, exercise, part)} for part in exercise.parts)
    assert b["b-sign-reversed"].outcome.marks == exercise.marks["b"] / 2
    assert [each.marks for each in w["w-sign-reversed"].then] == [exercise.marks["b"]]
    assert len(w["w-sign-reversed"].then[0].values) == 5  # from each support vector, and their means
    assert "and then in (b)" in pdf_text(printed.out / "exam" / "A-solutions.pdf")


def test_versions_are_alike_in_the_size_of_their_numbers():
    asked, seeds = request("compute-b", difficulty="hard"), [bytes([n]) for n in range(8)]
    plain, chosen = (
        pstdev(sizes(make_exercise(asked, Notation(), each))[0] for each in some)
        for some in (seeds, [typical_seed(asked, Notation(), each) for each in seeds])
    )
    assert chosen < plain / 2


def test_one_version_is_redrawn_and_its_old_copies_still_count(exam):
    before, old = tree(exam.out / "exam"), paper.through_the_copier(copy(exam, 2))
    assert "print it anew" in run("exam", exam.sheet, "--redraw", "b")
    assert "print it anew" not in run("exam", exam.sheet)
    after = tree(exam.out / "exam")
    assert sorted(name for name in before if before[name] != after[name]) == ["B-solutions.pdf", "B.pdf", "print.pdf"]
    assert [after[name] for name in after.keys() - before.keys()] == [before["B-solutions.pdf"]]
    exam.grade({"1002.pdf": old})
    assert "has been sat" in run("exam", exam.sheet, "--redraw", "A", status=2)
    run("override", exam.sheet, "1002", "2.answer", "1", "--reason", "Half.")
    desk(exam).case("1002", "final", part="1.b").submit("decide", {"retyped": key(exam, "B", "b")})
    exam.grade()
    assert exam.results["1002"]["parts"]["1.b"]["status"] == "correct"


def test_copies_are_given_their_students_and_marked_by_their_version(exam):
    first, second = copy(exam, 1), copy(exam, 2)
    said = exam.grade({"stack.pdf": paper.through_the_copier([second[1], *first, second[0], second[2], note()])})
    assert ("2 still to be given a student" in said, exam.marks) == (True, {})
    case = desk(exam).get("desk/final/").submit("next")
    assert "Copy 2 of version B, page 1, 2, 3" in case
    case = case.submit("rule", {"student": "student 3"})
    assert "has copy 2 of version B already" in case.submit("rule", {"student": "1003"})
    assert case.submit("rule", {"student": "sample"}).status == 422
    case = case.submit("rule", {"student": "1001"}).submit("rule", {"way": 1})
    for _ in range(2):
        case = case.submit("decide", {"do": "key"}).submit("decide", {"retyped": key(exam, "B", "b")})
        case = case.submit("decide", {"do": "marks", "marks": "2"})
    exam.grade()
    assert (exam.marks["1003"], exam.statuses("1001").keys()) == (6, {"1.b"})
    student = desk(exam, "1003")
    assert "Final" not in student.get()
    run("release", exam.sheet)
    assert "6 of 6" in student.get("sheets/final/feedback")
    assert [student.get("sheets/final/").status, desk(exam, "1002").get("sheets/final/solution").status] == [404, 404]
    assert "no sheet has been graded" in run("gradebook", exam.root, status=2)


def test_a_loose_page_goes_to_no_other_student_than_the_one_offered(exam):
    exam.grade({"stack.pdf": paper.through_the_copier([copy(exam, 1)[0], note(), copy(exam, 2)[0]])})
    tutor, numbers = desk(exam), exam.events("unknown owner")
    before, after = (tutor.case(f"#{n}", "final") for n in numbers if n in exam.events("not been given"))
    after.submit("rule", {"student": "1002"})
    loose = tutor.case(f"#{exam.events('cannot be read')[0]}", "final")
    assert "1 Counts for Sample Student 2" in loose
    before.submit("rule", {"student": "1001"})
    again = loose.submit("rule", {"way": 1})
    assert ("Not stored" in again, "2 Counts for Sample Student 2" in again) == (True, True)


@pytest.mark.parametrize("by_undo", [True, False])
def test_a_page_without_a_code_does_not_stay_behind_its_copy(exam, by_undo):
    exam.grade({"stack.pdf": paper.through_the_copier([copy(exam, 1)[0], note()])})
    coded, loose = exam.events("not been given")[0], exam.events("cannot be read")[0]
    for number in (coded, loose):
        run("accept", exam.sheet, number, "--student", "1001")
    if by_undo:
        run("undo", exam.sheet, exam.events("counts for 1001")[0])
    run("accept", exam.sheet, coded if by_undo else exam.events("hand-in of 1001")[0], "--student", "1002")
    view = View(open_issued(Sheet.open(exam.sheet)))
    assert (view.graded, len(view.unowned), view.standing("1002").awaits_page) == (["1002"], 1, True)
    if by_undo:
        assert "ruled on since" in run("undo", exam.sheet, *exam.events("withdrew"), status=2)


def test_a_copy_waits_again_when_its_hand_in_is_undone_in_place_of_the_ruling(exam):
    exam.grade({"stack.pdf": paper.through_the_copier(copy(exam, 1)[:1])})
    (waiting,) = exam.events("unknown owner")
    run("accept", exam.sheet, waiting, "--student", "1001")
    run("undo", exam.sheet, *exam.events("hand-in of 1001"))
    assert "Copies and pages to assign (1)" in exam.grade()


def test_a_copy_that_comes_in_several_stacks_stays_whole(exam):
    for n, page in enumerate(copy(exam, 3)[:2]):
        exam.grade({"stack.pdf": paper.through_the_copier([page])}, f"stack{n}")
    queue = desk(exam).get("desk/final/").submit("next").submit("rule", {"student": "1001"})
    assert "Missing, or without a readable code: page 3." in queue
    assert "given to Sample Student 1 (1001)" in queue.follow("./")
    assert "page 3, or its code" in run("review", exam.sheet, typing="q\n")
    for part in ("1.w", "1.b", "2.answer"):
        run("override", exam.sheet, "1001", part, "0", "--reason", "Nothing.")
    assert exam.marks == {"1001": 0}
    last = {"stack.pdf": paper.through_the_copier(copy(exam, 3)[2:])}
    assert "to assign" not in exam.grade(last, "last")
    assert (exam.marks, "Recorded 0 new" in exam.grade(last, "last")) == ({"1001": "0?"}, True)
    run("undo", exam.sheet)
    exam.grade({"stack.pdf": paper.through_the_copier([copy(exam, 3)[0].rotate(2)])}, "again")
    assert exam.marks == {"1001": "0?"}
    run("undo", exam.sheet)
    exam.grade({"stack.pdf": paper.through_the_copier([copy(exam, 3)[2], copy(exam, 3)[0].rotate(1)])}, "doubled")
    assert exam.marks == {"1001": "0?"}
    case = desk(exam).get("desk/final/").submit("next")
    assert "are those of 1001" in case.submit("rule", {"student": "1002"})
    exam.edit("course.yaml", "secret:", "language: de\nsecret:")
    assert "Exemplars gehören zu 1001" in case.submit("rule", {"student": "1002"})
    exam.edit("course.yaml", "language: de\n", "")
    assert "Missing" not in case.submit("rule", {"way": 1})


def test_boxes_are_found_on_a_print_from_before_an_edit(exam):
    old = paper.through_the_copier(copy(exam, 1))
    exam.edit("sheets/final.yaml", "exercises:", "exercises:\n- {kind: margin-width}")
    run("exam", exam.sheet)
    exam.grade({"1001.pdf": old})
    assert "box=1.b" in desk(exam).case("1001", "final", part="2.b").root.xpath("//img[@class='box']/@src")[0]


def test_photocopies_are_never_bound_together(exam):
    pages = pages_of((exam.out / "exam" / "A.pdf").read_bytes())
    assert "4 pages could not be sorted" in exam.grade({"stack.pdf": paper.through_the_copier([*pages, pages[0]])})
    case = desk(exam).get("desk/final/").submit("next").submit("rule", {"student": "1001"})
    case = case.submit("rule", {"way": 1}).submit("rule", {"way": 1})
    assert ("Whose is this?" in case, "Counts for" in case) == (True, False)


def test_the_candidates_are_those_of_todays_roster_and_those_who_have_marks(exam):
    exam.grade({"1001.pdf": paper.through_the_copier(copy(exam, 1)[:1])})
    exam.put("roster.csv", "id\n1002\n2001")
    exam.grade()
    assert list(open_issued(Sheet.open(exam.sheet)).issued.people) == ["1001", "1002", "2001"]


def test_typed_answers_need_a_version(exam):
    answers = f"student: 1001\n1.w = 0\n1.b = {key(exam, 'B', 'b')}"
    assert "which version" in exam.grade({"a.txt": answers})
    number = exam.events("a.txt")[-1]
    assert "--sheet-of" in run("accept", exam.sheet, number, "--student", "1001", status=2)
    run("accept", exam.sheet, number, "--student", "1001", "--sheet-of", "B")
    assert exam.results["1001"]["parts"]["1.b"]["status"] == "correct"


def test_an_exam_is_not_handed_out_by_a_slip(exam):
    for command in (["build"], ["export", "--to", "html"], ["export", "--to", "moodle", "--sheets"]):
        assert "is an exam" in run(command[0], exam.sheet, *command[1:], status=2)
    assert "is an exam" in run("build", exam.put("sheets/next.yaml", EXAM), status=2)
    assert json.loads((exam.records / "issued.json").read_bytes())["students"] == {}


def test_a_homework_sheet_can_be_tried_as_an_exam(course):
    homework = course.with_sheet("exercises: [{kind: compute-b}]")
    assert "had this sheet as homework" in run("exam", homework.sheet, "--versions", 1)
    homework.grade({"a.txt": homework.key("1001")})
    assert homework.statuses("1001") == {}


def test_a_files_name_gives_nobody_a_second_copy_or_anothers(exam):
    exam.grade({f"100{n}.pdf": paper.through_the_copier(copy(exam, n)[:2]) for n in (1, 2)})
    rescan = paper.through_the_copier([copy(exam, 1)[0].rotate(1)])
    assert "Not given to 1003" in exam.grade({"1003.pdf": rescan}, "rescan")
    rest = exam.put("rest.pdf", paper.through_the_copier(copy(exam, 4)[:1]))
    assert "Not given to 1002" in run("grade", exam.sheet, rest, "--student", "1002")
    view = View(open_issued(Sheet.open(exam.sheet)))
    assert {each: {code.copy for code in view.standing(each).codes} for each in view.graded} == {
        "1001": {1},
        "1002": {2},
    }
    assert len(view.unowned) == 2


def test_a_scanners_counter_is_no_id(exam):
    exam.grade({"doc1002.pdf": paper.through_the_copier(copy(exam, 3)[:1])})
    assert exam.marks == {}


def test_a_copy_goes_to_another_student_with_its_later_pages_and_its_marking(exam):
    exam.grade({"stack.pdf": paper.through_the_copier(copy(exam, 1)[:2])})
    (waiting,) = exam.events("unknown owner")
    run("accept", exam.sheet, waiting, "--student", "1001")
    exam.grade({"stack.pdf": paper.through_the_copier(copy(exam, 1)[2:])}, "later")
    for part in ("1.w", "1.b", "2.answer"):
        run("override", exam.sheet, "1001", part, "1", "--reason", "Half.")
    assert "sorted again: 1 page" in run("undo", exam.sheet, *exam.events("counts for 1001"))
    run("accept", exam.sheet, waiting, "--student", "1002")
    assert exam.marks == {"1002": 3}


def test_an_exam_becomes_a_quiz_only_once_it_is_released(exam):
    assert "is an exam" in run("export", exam.sheet, "--to", "moodle-quiz", status=2)


def test_no_ruling_gives_a_copy_another_version_than_is_printed_on_it(exam):
    exam.grade({"stack.pdf": paper.through_the_copier([copy(exam, 2)[0], note()])})
    for number in (exam.events("not been given")[0], exam.events("cannot be read")[0]):
        assert "are of version B" in run("accept", exam.sheet, number, "--student", "1001", "--sheet-of", "A", status=2)
        run("accept", exam.sheet, number, "--student", "1001", "--sheet-of", "B")


def test_the_tutor_of_a_group_may_accept_a_page_after_the_release(exam):
    exam.grade({"stack.pdf": paper.through_the_copier(copy(exam, 1)[:1])})
    run("accept", exam.sheet, *exam.events("not been given"), "--student", "1001")
    run("release", exam.sheet)
    exam.grade({"rest.pdf": paper.through_the_copier(copy(exam, 1)[1:2])}, "later")
    exam.edit("course.yaml", "secret: tests\n", f"secret: tests\n{TUTORS}")
    Portal(exam).enter("Tutor A").case("1001", "final").submit("rule", {"way": 1})
    assert not View(open_issued(Sheet.open(exam.sheet))).standing("1001").held


def test_versions_do_not_share_their_answers(course):
    path = course.put("sheets/final.yaml", "exercises: [{kind: margin-width, difficulty: easy}]")
    for options in (("--versions", 5), ("--versions", 6, "--redraw", "A")):
        run("exam", path, *options)
    sheet = open_issued(Sheet.open(path))
    exercises = [sheet.variant(version).exercises[0] for version in sheet.issued.todays_versions.values()]
    assert len({each.key(each.parts[-1]) for each in exercises}) == 6


def test_more_copies_or_versions_say_what_is_to_be_printed(course):
    sheet = course.put("sheets/resit.yaml", "minutes: 10\nexercises:\n- kind: margin-width\n")
    run("exam", sheet, "--versions", 1, "--copies", 2)
    assert "only the copies from 3 on" in run("exam", sheet, "--copies", 3)
    assert "numbered anew" in run("exam", sheet, "--versions", 2)


def test_answers_without_a_code_wait_after_the_exam_was_edited(exam):
    exam.edit("sheets/final.yaml", "marks: 4", "marks: 4, difficulty: hard")
    run("exam", exam.sheet)
    assert "not clear which version" in exam.grade({"a.txt": "student: 1001\n1.b = 3"})


def test_a_letter_does_not_say_which_print_of_a_redrawn_version_is_meant(exam):
    answer = key(exam, "B", "b")
    run("exam", exam.sheet, "--redraw", "B")
    exam.grade({"a.txt": f"student: 1001\n1.b = {answer}"})
    (number,) = exam.events("not clear which version")
    assert "B.1 (code" in run("accept", exam.sheet, number, "--sheet-of", "B", status=2)
    run("accept", exam.sheet, number, "--sheet-of", "b.1")
    assert exam.results["1001"]["parts"]["1.b"]["status"] == "correct"
