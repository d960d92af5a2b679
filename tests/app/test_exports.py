"""LaTeX and HTML."""

import re
import shutil
import subprocess

import pytest

from tests.support.app import pdf_text, run
from tests.support.examples import SAMPLED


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
    sheet = course.put("sheets/all.yaml", "exercises:\n" + "".join(f"- kind: {kind}\n" for kind in SAMPLED))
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
