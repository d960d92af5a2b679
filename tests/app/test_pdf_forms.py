"""The sheet as a form: what is typed into its boxes, and whatever else is put on its pages."""

import io

import pikepdf
import pypdf
import pypdfium2
import pytest
from pypdfium2 import raw

from tests.support.app import pdf_text


def filled(path, answers, flatten=False):
    """Type into the boxes through PDFium, the engine of Chrome's viewer, and save."""
    document = pypdfium2.PdfDocument(path)
    document.init_forms()
    with pikepdf.open(path) as original:
        for page, layout in zip(document, original.pages, strict=True):
            for box in (box for box in layout.Annots if "/Parent" in box):
                left, bottom, right, top = map(float, box.Rect)
                for event in (raw.FORM_OnLButtonDown, raw.FORM_OnLButtonUp):
                    event(document.formenv, page, 0, (left + right) / 2, (bottom + top) / 2)
                for character in answers.get(f"{box.Parent.T}.{box.T}", ""):
                    raw.FORM_OnChar(document.formenv, page, ord(character), 0)
                raw.FORM_ForceToKillFocus(document.formenv)
            if flatten:
                page.flatten()
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def test_a_pdf_filled_in_a_real_viewer_is_read(course):
    answers = {key: text.replace("sqrt", "√").replace("-", "−") for key, text in course.answers("1002").items()}
    answers["1.alpha"], answers["3.b"] = "α = " + answers["1.alpha"], f"−(−({answers['3.b']}))·√1"
    course.grade({"upload.pdf": filled(course.out / "handout" / "1002" / "sheet.pdf", answers)})
    assert {key: part["typed"] for key, part in course.results["1002"]["parts"].items()} == answers
    assert course.statuses("1002") == {}


def test_a_flattened_empty_or_drawn_on_pdf_is_never_blank(course):
    sheets = {s: course.out / "handout" / s / "sheet.pdf" for s in ("1001", "1002", "1003")}
    with pikepdf.open(io.BytesIO(filled(sheets["1003"], {"3.b": course.answers("1003")["3.b"]}))) as pdf:
        pdf.pages[0].Annots.append(pikepdf.Dictionary(Subtype=pikepdf.Name.Ink))
        pdf.save(drawn := io.BytesIO())
    files = {
        "a.pdf": filled(sheets["1001"], course.answers("1001"), flatten=True),
        "b.pdf": sheets["1002"].read_bytes(),
        "c.pdf": drawn.getvalue(),
    }
    course.grade(files)
    assert [list(course.statuses(s).values()) for s in sheets] == [["review"] * 10, ["review"] * 10, ["review"] * 9]


def test_what_is_typed_shows_as_typed(course):
    typed = "6√41/41 − ½·w₁² ≥ ⟨w,x⟩"
    shown = pdf_text(filled(course.out / "handout" / "1001" / "sheet.pdf", {"4.width": typed}, flatten=True))
    assert typed in shown


def box_of(pdf, key):
    boxes = ((page, box) for page in pdf.pages for box in page.Annots if "/Parent" in box)
    page, box = next((page, box) for page, box in boxes if f"{box.Parent.T}.{box.T}" == key)
    return page, [float(edge) + inset for edge, inset in zip(box.Rect, (3, 3, -3, -3), strict=True)]


def stroke(pdf):
    page, (left, bottom, right, top) = box_of(pdf, "3.b")
    page.contents_add(f"q 1 w {left} {bottom} m {right} {top} l S Q".encode())


def note(pdf):
    page, rectangle = box_of(pdf, "3.b")
    page.Annots.append(pikepdf.Dictionary(Subtype=pikepdf.Name.FreeText, Rect=rectangle, Contents="no, 7"))


def further_page(pdf):
    pdf.add_blank_page().contents_add(b"100 100 m 200 200 l S")


def attachment(pdf):
    pdf.attachments["working.txt"] = b"3.b = 7"


def written_anew(pdf):
    """As viewers do that keep nothing of the original's bytes."""
    for page in pdf.pages:
        page.Contents = pdf.make_stream(
            b"q " + pikepdf.unparse_content_stream(pikepdf.parse_content_stream(page)) + b" Q"
        )


@pytest.mark.parametrize(
    ("change", "exercises"),
    [(stroke, "3"), (note, "3"), (further_page, "1234"), (attachment, "1234"), (written_anew, "")],
)
def test_anything_beside_the_fields_goes_to_review_with_what_it_may_concern(course, change, exercises):
    answers = course.answers("1001")
    with pikepdf.open(io.BytesIO(filled(course.out / "handout" / "1001" / "sheet.pdf", answers))) as pdf:
        change(pdf)
        pdf.save(changed := io.BytesIO())
    course.grade({"a.pdf": changed.getvalue()})
    assert course.statuses("1001") == {key: "review" for key in answers if key[0] in exercises}


def swollen(pdf):
    pdf.pages[0].contents_add(b" " * 30_000_000)


def endless(pdf):
    for _ in range(120):
        pdf.add_blank_page(page_size=(60, 842))


@pytest.mark.parametrize("change", [swollen, endless])
def test_a_pdf_beyond_the_limits_is_refused(course, change):
    with pikepdf.open(course.out / "handout" / "1001" / "sheet.pdf") as pdf:
        change(pdf)
        pdf.save(changed := io.BytesIO())
    assert "limit" in course.grade({"1001.pdf": changed.getvalue()})
    assert course.marks == {"1001": "0?"}


def copied(*files):
    """Page by page, which leaves the form behind."""
    writer = pypdf.PdfWriter()
    for page in (page for file in files for page in pypdf.PdfReader(io.BytesIO(file)).pages):
        writer.add_page(page)
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def test_copied_pages_are_read_and_two_sheets_in_one_file_wait_for_both(course):
    files = [filled(course.out / "handout" / s / "sheet.pdf", course.answers(s)) for s in ("1001", "1002", "1003")]
    course.grade({"a.pdf": copied(files[0]), "b.pdf": copied(*files[1:])})
    assert course.marks == {"1001": 16, "1002": "0?", "1003": "0?"}


def test_the_values_of_a_removed_page_do_not_count_unseen(course):
    with pikepdf.open(io.BytesIO(filled(course.out / "handout" / "1001" / "sheet.pdf", course.answers("1001")))) as pdf:
        del pdf.pages[1]
        pdf.save(changed := io.BytesIO())
    course.grade({"a.pdf": changed.getvalue()})
    assert course.statuses("1001")["4.width"] == "review"
