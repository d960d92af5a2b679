"""The same Typst source as LaTeX, through Pandoc."""

import re
import shutil
import subprocess
from collections.abc import Sequence

from markupsafe import Markup

from generator.errors import InputError
from generator.render.literal import string
from generator.render.markdown import Formula, Pieces
from generator.render.typeset import typeset
from kktsheets.course.variant import Variant
from kktsheets.output.documents import with_keys

_BREAK = "FRAGMENTENDSHERE"
_PANDOC = "exporting LaTeX needs Pandoc 3.6 or later on the PATH: see https://pandoc.org/installing.html"
_PDFLATEX_KNOWS = re.compile(r"[\x20-\x7e¡-£§©«®°±·»¿-ÿĀ-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’‚“”„…]*")
# So that fragments need only amsmath, amssymb, graphicx and booktabs, and work inside a list.
_SIMPLER = [
    (r"\\ (\d+),(\d+)", r"\1{,}\2"),
    (r"\\begin\{quote\}", r"\g<0>\\setlength{\\lineskiplimit}{4pt}\\setlength{\\lineskip}{4pt}"),
    (r"\\begin\{array\}", r"\\renewcommand{\\arraystretch}{1.5}\g<0>"),
    (r"\{\\def\\LTcaptype\{none\}[^\n]*\n(.*?\\end\{longtable\})\n\}", r"\1"),
    (r"\\begin\{longtable\}\[\]", r"\\begin{center}\\renewcommand{\\arraystretch}{1.5}\\begin{tabular}"),
    (r"\\bottomrule\\noalign\{\}\n\\endlastfoot\n|\\endhead\n|\\noalign\{\}|\\tightlist\n", ""),
    (r"\\end\{longtable\}", r"\\bottomrule\n\\end{tabular}\\end{center}"),
    (r"\\includegraphics\[width=6[^\]]*\](\{[^}]*\})", r"\\begin{center}\\includegraphics[width=6.5cm]\1\\end{center}"),
    (
        r"\\includegraphics\[[^\]]*height=[^\]]*\](\{text[^}]*\})",
        r"\\raisebox{-0.35em}{\\includegraphics[height=1.4em]\1}",
    ),
]


def require_pandoc() -> None:
    if not shutil.which("pandoc"):
        raise InputError(_PANDOC)


class _Pictures:
    """All that pdflatex cannot set goes into files beside the text."""

    def __init__(self, variant: Variant) -> None:
        self._variant, self.files = variant, dict[str, bytes | str]()

    def picture(self, source: str, stem: str = "figure") -> str:
        name = f"{stem}-{len(self.files) + 1}.pdf"
        self.files[name] = typeset(source, self._variant.style.overrides)
        return name

    def text(self, content: str) -> Markup:
        """pdflatex lacks most scripts."""
        return Markup(f"#{string(content)};" if _PDFLATEX_KNOWS.fullmatch(content) else self._in_line(content))

    def _in_line(self, content: object) -> str:
        source = self._variant.writer().say("latex.text", text=content)
        return f"#box(image({string(self.picture(source, 'text'))}, height: 1.4em));"

    def prose(self, content: str) -> str:
        return "".join(map(self.text, re.split(r"( )", re.sub("[\xa0\u202f]", " ", content))))

    def formula(self, formula: Formula) -> str:
        return _verbatim(formula.latex) if formula.latex.isascii() else self._in_line(formula.typst)

    def image(self, path: str, alt: str, width: str) -> str:
        name = self.picture(self._variant.writer().say("latex.image", image=Markup(Pieces().image(path, alt, width))))
        return _verbatim(rf"\begin{{center}}\includegraphics{{{name}}}\end{{center}}")


def _verbatim(latex: str) -> str:
    """As one word, which Pandoc leaves alone."""
    return f"LATEXBEGINS{latex.encode().hex()}LATEXENDS"


def latex_files(variant: Variant) -> dict[str, bytes | str]:
    pictures, style, student = _Pictures(variant), variant.style, variant.student
    writer, text, files = variant.writer("latex"), pictures.text, pictures.files
    pieces = {
        "course": Markup(" \\ ").join(map(text, (*style.header, style.course))),
        "title": text(style.title),
        "student": text((f"{student.name} ({student.id})" if student.name else student.id) + f", code: {variant.code}"),
        "due": writer.say("due"),
        "setting": writer.say("settings"),
    }
    files |= {"logo.pdf": style.logo_as("pdf")} if style.logo else {}
    for n, (each, exercise) in enumerate(zip(variant.writers("latex"), variant.exercises, strict=True), 1):
        about = each.given(picture=pictures.picture, pieces=Pieces(pictures.prose, pictures.formula, pictures.image))
        pieces[f"heading-{n}"] = about.say("latex.heading")
        pieces[f"exercise-{n}"] = about.say("questions")
        pieces[f"solution-{n}"] = with_keys(about, exercise).say("worked")
    latex = dict(zip(pieces, _converted(writer.say("preamble"), list(pieces.values())), strict=True))
    files |= {
        f"{name}.tex": f"% code: {variant.code}\n{body}\n"
        for name, body in latex.items()
        if name.startswith(("exercise", "solution", "setting"))
    }
    files["code.tex"] = f"code: {variant.code}\n"
    for name, part in (("sheet", "exercise"), ("solutions", "solution")):
        subtitle = f": {writer.words('word.solution')}" if part == "solution" else ""
        files[f"{name}.tex"] = writer.page(
            "document.tex.j2", latex=latex, part=part, subtitle=subtitle, count=len(variant.exercises)
        )
    return files


def _converted(preamble: str, pieces: Sequence[str]) -> list[str]:
    source = f"{preamble}\n\n" + f"\n\n{_BREAK}\n\n".join(pieces)
    source = re.sub(r"(?<=\d)\. \$", " . $", source)  # Pandoc would draw a full stop into the denominator
    run = subprocess.run(
        ["pandoc", "--from=typst", "--to=latex"], input=source, capture_output=True, encoding="utf-8", check=False
    )
    if run.returncode:
        raise InputError(f"{_PANDOC}. This one said: {run.stderr.strip()[:500]}")
    latex = run.stdout
    for pattern, replacement in _SIMPLER:
        latex = re.sub(pattern, replacement, latex, flags=re.DOTALL)
    latex = re.sub("LATEXBEGINS([0-9a-f]*)LATEXENDS", lambda found: bytes.fromhex(found[1]).decode(), latex)
    return [piece.strip() for piece in latex.split(_BREAK)]
