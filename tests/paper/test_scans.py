"""Stacks and photos, from the copier to the feedback."""

import io
from functools import cache
from random import Random

import numpy as np
import pikepdf
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from kktsheets.course.folder import Sheet
from kktsheets.intake.scans.cutting import cut_out
from kktsheets.intake.scans.looking import is_blank, sightings
from kktsheets.intake.viewing import page_picture
from kktsheets.store.opening import open_issued
from tests.support import paper
from tests.support.app import run
from tests.support.portal import TUTORS, Portal

STUDENTS = ("1001", "1002", "1003")


@cache
def pages_of(pdf, dpi=100):
    return list(paper.printed(pdf, dpi))


def pages(course, student, dpi=100):
    return [each.copy() for each in pages_of((course.out / "handout" / student / "sheet.pdf").read_bytes(), dpi)]


def white():
    return Image.new("RGB", (827, 1169), "white")


def note(text="b = 3", ink=paper.INK, size=22):
    ImageDraw.Draw(page := white()).text((300, 500), text, ink, ImageFont.load_default(size))
    return page


def desk(course, tutor="Tutor B"):
    course.put("course.yaml", f"title: Machine Learning\nsecret: tests\n{TUTORS}")
    return Portal(course).enter(tutor)


def is_inked(cut):
    """Whether there is blue within the box, and none around it."""
    red, _, blue = (np.asarray(band, int) for band in cut.split())
    ys, xs = np.nonzero(blue - red > 25)
    return len(ys) > 0 and 0 < ys.min() - 39 < 30 and 0 < xs.min() - 198 < 50


@pytest.mark.parametrize(
    ("suffering", "dpi"),
    [(paper.scanned, 100), (paper.scanned, 300), (paper.photographed, 130), (paper.photographed, 200)],
)
def test_a_page_is_told_and_its_boxes_are_cut_out(built, suffering, dpi):
    sheet, page = open_issued(Sheet.open(built.sheet)), pages(built, "1002", dpi)[0]
    layout = sheet.layout(sightings(page)[0].code)
    key = layout.keys_on(1)[dpi % 3]
    picture = page_picture(paper.jpeg(suffering(paper.filled(page, 1, layout, {key: "17/4"}), Random(dpi)), 40))
    (seen,) = sightings(picture)
    assert (seen.code.code, seen.code.page) == (sheet.issued.codes["1002"], 1)
    assert sightings(picture.rotate(90 * seen.turns, expand=True))[0].turns == 0
    inked = {each: is_inked(cut_out(picture, seen, layout, layout.boxes[each])) for each in layout.keys_on(1)}
    assert [each for each in inked if inked[each]] == [key]


def test_one_corner_may_be_cut_off_but_no_box_is_guessed(built):
    sheet, page = open_issued(Sheet.open(built.sheet)), pages(built, "1002")[0]
    (seen,) = sightings(page)
    layout = sheet.layout(seen.code)
    box = layout.boxes[layout.keys_on(1)[0]]
    page.paste("white", (0, 0, 70, 70))
    assert cut_out(page, seen, layout, box)
    page.paste("white", (757, 0, 827, 70))
    assert cut_out(page, seen, layout, box) is None


def test_only_a_page_with_nothing_on_it_is_blank(built):
    back = Image.blend(white(), ImageOps.mirror(pages(built, "1001")[0]).resize((827, 1169)), 0.06)
    for y in (430, 740):
        ImageDraw.Draw(back).ellipse((35, y, 59, y + 24), "black")
    ImageDraw.Draw(back).point([(200, 300), (500, 900), (650, 80)], "black")
    seen = [
        Image.open(io.BytesIO(paper.jpeg(paper.scanned(each, Random(1)))))
        for each in (back, note("7"), note("w = (1/2, 1/2), b = -1", "#dcdcdc", 30))
    ]
    assert [is_blank(each) for each in (*seen, Image.new("RGB", (827, 1169), "#333"))] == [True, False, False, False]


def test_a_shuffled_stack_sorts_itself(course):
    first, second, third = (pages(course, each) for each in STUDENTS)
    heap = [*first, *second[1:], *third, third[0], white()]
    Random(1).shuffle(heap)
    said = course.grade({"scan_1001.pdf": paper.through_the_copier([*heap, second[-1].point(lambda _: 255), note()])})
    assert "2 blank" in said
    assert "Missing for 1002: page 1." in said
    assert "Doubled for 1003: page 1." in said
    assert "1 page could not be sorted" in said
    assert "1001:" not in said.replace("scan_1001", "")
    assert course.marks == dict.fromkeys(STUDENTS, "0?")
    assert "Recorded 0 new" in run("grade", course.sheet, course.root / "inbox")
    assert "Missing" not in course.grade({"rest.pdf": paper.through_the_copier(second[:1])}, "later")
    with pikepdf.open(course.out / "feedback" / "1002.pdf") as feedback:
        assert sum("/Scan" in page.Resources.get("/XObject", {}) for page in feedback.pages) == len(second)


def test_a_loose_page_waits_beside_its_neighbours(course):
    course.grade({"stack.pdf": paper.through_the_copier([*pages(course, "1001"), note(), *pages(course, "1002")])})
    limited = desk(course, "Tutor A").get("desk/week01/").submit("next")
    assert ("Student 1" in limited, "Student 2" in limited, len(limited.root.xpath("//figure"))) == (True, False, 1)
    case = desk(course).case(limited.fields("rule")["of"], "week01")
    assert "Before it in the stack: Sample Student 1" in case
    assert "After it in the stack: Sample Student 2" in case
    assert all(case.follow(each).status == 200 for each in case.root.xpath("//img/@src"))
    case.submit("rule", {"way": 2})
    assert "1 further page has no code" in case.visitor.case("1002", "week01")


def test_the_desk_shows_the_box_and_the_grader_does_the_rest(course):
    sheet, (page, *rest) = open_issued(Sheet.open(course.sheet)), pages(course, "1001")
    page = paper.filled(page, 1, sheet.layout(sightings(page)[0].code), {"1.margin_points": "2, 4"})
    course.grade({"stack.pdf": paper.through_the_copier([page])})
    case = desk(course).get("desk/week01/").submit("next")
    assert is_inked(
        Image.open(io.BytesIO(case.follow(case.root.xpath("//img[@class='box']/@src")[0]).response.content))
    )
    case = case.submit("decide", {"do": "key"})
    case.submit("decide", {"retyped": f"2*{course.answers('1001')['1.alpha']}"})
    course.grade({"rest.pdf": paper.through_the_copier(rest)}, "later")
    parts = course.results["1001"]["parts"]
    assert (parts["1.margin_points"]["status"], parts["1.alpha"]["mistake"]) == ("correct", "alpha-doubled")


def test_a_hand_in_through_the_portal_does_not_displace_paper(course):
    course.grade({"stack.pdf": paper.through_the_copier(pages(course, "1001")[:1])})
    desk(course, "1001").hand_in({"3.b": course.answers("1001")["3.b"]}, "week01")
    course.grade()
    assert (course.statuses("1001").get("3.b"), course.statuses("1001")["1.alpha"]) == (None, "review")
    assert desk(course).case("1001", "week01").root.xpath("//img[@class='box']")


def test_photos_are_sorted_by_their_codes_whatever_their_names(course):
    photos = [paper.photographed(each, Random(n)) for n, each in enumerate([pages(course, "1003", 130)[0], note()])]
    said = course.grade({f"IMG_100{n}.jpg": paper.jpeg(each) for n, each in enumerate(photos, 1)})
    assert (course.marks, "1 page could not be sorted" in said) == ({"1003": "0?"}, True)


def test_a_photo_of_two_students_pages_counts_for_both_and_goes_to_neither(course):
    both = Image.new("RGB", (2480, 1754))
    for x, student in ((0, "1001"), (1240, "1002")):
        both.paste(pages(course, student, 150)[0], (x, 0))
    assert "Doubled" not in course.grade({"photo.jpg": paper.jpeg(both, 85)})
    assert course.marks == {"1001": "0?", "1002": "0?"}
    assert b"/Scan" not in (course.out / "feedback" / "1001.pdf").read_bytes()


def test_another_sheets_stack_is_not_recorded(course):
    other = course.with_sheet("exercises: [{kind: compute-b}]")
    said = other.grade({"stack.pdf": paper.through_the_copier([pages(course, each)[0] for each in STUDENTS])})
    assert ("does not belong to hw" in said, other.marks) == (True, {})


def test_a_tiff_is_a_stack_too(course):
    first, *rest = (pages(course, each, 200)[0].convert("L").point(lambda v: 255 * (v > 150), "1") for each in STUDENTS)
    first.save(saved := io.BytesIO(), "TIFF", save_all=True, append_images=rest, compression="group4")
    course.grade({"stack.tif": saved.getvalue()})
    assert list(course.marks) == list(STUDENTS)


def test_pages_on_a_photocopy_of_anothers_sheet_do_not_stay_with_that_student(course):
    for seed, name in enumerate(("own.pdf", "copied.pdf")):
        run("grade", course.sheet, course.put(name, paper.through_the_copier(pages(course, "1001")[:1], seed)))
    assert b"/Scan" not in (course.out / "feedback" / "1001.pdf").read_bytes()
    assert "has since come in for 1002" in run("grade", course.sheet, course.root / "copied.pdf", "--student", "1002")
    assert (course.out / "feedback" / "1001.pdf").read_bytes().count(b"/Subtype /Image") == 1
