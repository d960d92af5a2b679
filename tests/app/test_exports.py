"""The Moodle quiz, LaTeX and HTML."""

import base64
import html
import re
import shutil
import subprocess

import pytest
from lxml import etree

from generator.registry import KINDS
from generator.render.plain import plain
from generator.render.writer import Writer
from kktsheets.lms.cloze import gaps
from tests.support.app import pdf_text, run
from tests.support.examples import A, B, exercise

GAP = re.compile(r"\{(\d+):([A-Z_]+):(.*?)(?<!\\)\}")


def choices(code):
    """A gap's (percent, answer, feedback), parsed by Moodle's rules."""
    found = (
        re.fullmatch(r"%(-?[\d.]+)%(.+?)(?:(?<![\\&])#(.*))?", choice) for choice in GAP.fullmatch(code)[3].split("~")
    )
    return [(float(m[1]), html.unescape(m[2]), m[3] or "") for m in found]


def percent(code, text):
    return next((share for share, answer, _ in choices(code) if answer == text.strip()), 0)


def posed(ex, name):
    return gaps(Writer("en").about(ex), ex, next(part for part in ex.parts if part.name == name))


def test_a_number_is_asked_for_as_a_numerator_and_nothing_else_passes():
    alpha = posed(exercise("find-alpha", B), "alpha")
    unit = int(re.search(r"\d+", alpha[0].after)[0])
    assert [percent(gap.code, str(n)) for gap, n in zip(alpha, (unit // 4, unit // 4, 0), strict=True)] == [100] * 3
    assert [percent(alpha[0].code, text) for text in (f"{unit // 4}/3", f"0,{unit // 4}", f"{unit // 4},0")] == [
        0,
        0,
        100,
    ]
    assert any("α doubled" in feedback for _, answer, feedback in choices(alpha[0].code) if answer == str(unit // 2))


def test_the_width_is_asked_for_as_its_square():
    (gap,) = posed(exercise("margin-width", A), "width")
    unit = int(re.search(r"\d+", gap.after)[0])
    assert "square" in plain(gap.before)
    assert (percent(gap.code, str(36 * unit // 5)), percent(gap.code, str(9 * unit // 5))) == (100, 50)


def test_sets_are_boxes_to_tick():
    (gap,) = posed(exercise("find-alpha", B), "margin_points")
    assert [(share, answer) for share, answer, _ in choices(gap.code)] == [
        (50, "x₁"),
        (50, "x₂"),
        (-100, "x₃"),
        (-100, "none"),
    ]


def test_quiz_of_every_kind(course):
    square = "- kind: find-alpha\n  data: {points: [[0, 0], [0, 2], [2, 0], [2, 2]], labels: [-1, -1, 1, 1]}"
    sheet = course.put(
        "sheets/all.yaml", "title: A/B ]]> <i>\nexercises:\n" + "".join(f"- kind: {kind}\n" for kind in KINDS) + square
    )
    said = run("export", sheet, "--to", "moodle-quiz", "--variants", "2")
    assert f"Exercise {len(KINDS) + 1} has sampled data" in said
    quiz = etree.parse(course.root / "out" / "all" / "export" / "moodle-quiz" / "all.xml")
    assert [question.get("type") for question in quiz.getroot()] == ["category", "cloze", "cloze"] * (len(KINDS) + 1)
    for question in quiz.iterfind("question[@type='cloze']"):
        codes = [gap[0] for gap in GAP.finditer(question.findtext("questiontext/text"))]
        assert codes
        assert all(sum(max(0, c[0]) for c in choices(code)) >= 99.99 for code in codes)
        for field in (question.find("questiontext"), question.find("generalfeedback")):
            assert re.findall('@@PLUGINFILE@@/(.*?)"', field.findtext("text")) == [
                file.get("name") for file in field.iter("file")
            ]
        assert all(base64.b64decode(file.text).startswith(b"\x89PNG") for file in question.iter("file"))
    assert len(quiz.findall("question/generalfeedback/file")) > len(KINDS)


def test_html_is_self_contained_and_readable_by_ear(course):
    course.put("roster.csv", "id,name\n1001,<script>alert(1)</script>\n")
    run("export", course.sheet, "--to", "html", "--student", "1001")
    page = (course.out / "export" / "html" / "1001.html").read_text(encoding="utf-8")
    assert (page.count('aria-label="Plot of the data. Class +1: x'), page.count("<h2>"), page.count("<h1>")) == (
        3,
        4,
        1,
    )
    assert "<math" in page
    assert not re.search(r'<script|(src|href)="(?!#|data:)', page)


def test_latex_without_pandoc_says_so(course, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs Pandoc" in run("export", course.sheet, "--to", "latex", status=2)


@pytest.mark.skipif(
    not (shutil.which("pandoc") and shutil.which("pdflatex")), reason="LaTeX export: needs pandoc and pdflatex"
)
def test_latex_compiles_as_a_document_and_as_fragments(course):
    course.put("course.yaml", "title: 100% & $mehr$ \\_\nlanguage: de\nsecret: x\n")
    course.put("roster.csv", "id,name\n1,Nguyễn 测试 #1\n")
    sheet = course.put("sheets/all.yaml", "exercises:\n" + "".join(f"- kind: {kind}\n" for kind in KINDS))
    run("export", sheet, "--to", "latex")
    folder = course.root / "out" / "all" / "export" / "latex" / "1"
    exam = r"\documentclass{article}\usepackage{amsmath,amssymb,graphicx,booktabs}\begin{document}"
    (folder / "exam.tex").write_text(
        exam + r"\begin{enumerate}\item\input{exercise-1}\input{solution-1}\end{enumerate}\end{document}"
    )
    for name in ("sheet", "solutions", "exam"):
        subprocess.run(
            ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", name],
            cwd=folder,
            check=True,
            capture_output=True,
        )
    assert "100% & $mehr$" in pdf_text(folder / "sheet.pdf")
    assert "Probe" in pdf_text(folder / "exam.pdf")
    assert not re.search(
        r"\\frac\{\d+\}\{\d+\.\}", "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.tex"))
    )
