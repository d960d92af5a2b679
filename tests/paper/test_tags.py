"""PDFs as a screen reader has them."""

import pikepdf

from tests.paper.test_scans import pages
from tests.support import paper


def tags(node):
    if isinstance(node, pikepdf.Dictionary) and "/S" in node:
        yield node
    children = node.get("/K") if isinstance(node, pikepdf.Dictionary) else None
    for child in children if isinstance(children, pikepdf.Array) else [children] if children is not None else ():
        yield from tags(child)


def described(path, kind):
    with pikepdf.open(path) as pdf:
        assert (pdf.Root.MarkInfo.Marked, pdf.Root.Lang) == (True, "en")
        return [str(tag.get("/Alt", tag.get("/T"))) for tag in tags(pdf.Root.StructTreeRoot) if kind == tag.S]


def test_a_sheet_has_headings_a_text_for_each_plot_and_a_name_for_each_field(built):
    sheet = built.out / "handout" / "1001" / "sheet.pdf"
    assert (len(described(sheet, "/H1")), len(described(sheet, "/H2"))) == (1, 4)
    assert [text.startswith("Plot of the data. Class +1: x") for text in described(sheet, "/Figure")] == [True] * 3
    names = described(sheet, "/Form")
    assert (len(names), names[0]) == (len(built.answers("1001")), "Which points lie on the margin?")
    assert len(described(built.out / "staff" / "solutions" / "1001.pdf", "/Figure")) == 4


def test_feedback_describes_its_plots_and_scanned_pages(course):
    course.grade({"a.txt": course.key("1001", b="99"), "b.pdf": paper.through_the_copier(pages(course, "1002")[:1])})
    assert "Plot of the data" in described(course.out / "feedback" / "1001.pdf", "/Figure")[0]
    assert described(course.out / "feedback" / "1002.pdf", "/Figure") == ["A scanned page of your hand-in"]


def test_a_sheet_with_its_appended_fields_is_a_sound_pdf(built):
    with pikepdf.open(built.out / "handout" / "1001" / "sheet.pdf", attempt_recovery=False) as pdf:
        assert (pdf.check_pdf_syntax(), pdf.get_warnings()) == ([], [])
        assert "/FontDescriptor" in pdf.Root.AcroForm.DR.Font.Answer
