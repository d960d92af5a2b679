"""The yardstick for `build`: the same sheet and solution as LaTeX, with the plots in TikZ.

Only pdflatex is timed, for one pass. Writing these files is free, which favours the yardstick.
The sheet comes twice: bare, and with a form field for each answer, as `build` makes it.
"""

from pathlib import Path
from unittest.mock import patch

from generator.families.svm.figure import Scene, figure
from generator.render.figure import Figure
from kktsheets.course.variant import Variant
from kktsheets.output.latex import latex_files
from kktsheets.system.files import write


def write_documents(variant: Variant, folder: Path) -> list[Path]:
    """The bare sheet, the fillable sheet and the solutions."""
    with patch("kktsheets.output.latex.typeset", return_value=b""):
        files = {name: text for name, text in latex_files(variant).items() if isinstance(text, str)}
    for n, exercise in enumerate(variant.exercises, 1):
        for part, scene in (
            ("exercise", Scene()),
            ("solution", Scene(exercise.instance.optimum, ringed=exercise.instance.support)),
        ):
            before, found, after = files[f"{part}-{n}.tex"].partition(r"\includegraphics[width=6.5cm]")
            if found:
                files[f"{part}-{n}.tex"] = (
                    before + _tikz(figure(exercise.instance.problem, scene)) + after.partition("}")[2]
                )
    files["form.tex"] = _fillable(files["sheet.tex"], variant)
    for name, text in files.items():
        write(folder / name, text.replace(r"\begin{document}", r"\usepackage{tikz}\begin{document}"))
    return [folder / "sheet.tex", folder / "form.tex", folder / "solutions.tex"]


def _fillable(sheet: str, variant: Variant) -> str:
    for n, exercise in enumerate(variant.exercises, 1):
        fields = (rf"\par\TextField[name={n}.{i},width=6cm]{{}}" for i, _ in enumerate(exercise.parts))
        sheet = sheet.replace(rf"\input{{exercise-{n}}}", rf"\input{{exercise-{n}}}" + "".join(fields))
    sheet = sheet.replace(r"\begin{document}", r"\usepackage{hyperref}\begin{document}\begin{Form}")
    return sheet.replace(r"\end{document}", r"\end{Form}\end{document}")


def _tikz(plot: Figure) -> str:
    def at(place: tuple[float, float]) -> str:
        return "({:.2f},{:.2f})".format(*place)

    commands = [r"\fill[blue!10] " + "--".join(map(at, plot.strip)) + ";"] * bool(plot.strip)
    commands += [r"\draw " + " ".join(f"{at(p)}--{at(q)}" for p, q in lines) + ";" for lines in plot.lines.values()]
    commands += [rf"\draw {at(place)} circle (3);" for _, place in plot.marks]
    commands += [rf"\node at {at(place)} {{\scriptsize ${text}$}};" for text, place in (*plot.ticks, *plot.labels)]
    return "\n".join([r"\begin{tikzpicture}[x=1pt,y=-1pt]", *commands, r"\end{tikzpicture}"])
