"""Coverage-guided fuzzing of each parser that we wrote. Needs `pip install atheris`.

    python -m benchmarks.fuzz TARGET -max_total_time=600 -timeout=20

Only an InputError may come out of any of them.
"""

import json
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import atheris

CASES = Path(__file__).parents[1] / "tests" / "cases"
_INSTRUMENTED = ["graders", "generator.exact", "generator.render", "generator.families.program", "kktsheets"]

with atheris.instrument_imports(include=_INSTRUMENTED):
    from generator.errors import InputError
    from generator.families.program.text import program_from
    from generator.render.markdown import from_markdown
    from generator.render.plain import plain
    from generator.render.writer import Writer
    from graders.explain import explain
    from graders.judge import judge
    from graders.keys import Slots
    from kktsheets.course.times import readings
    from kktsheets.intake.class_table import HoldsMarks, entries
    from kktsheets.intake.documents import read_document
    from kktsheets.solver.columns import Choice
    from kktsheets.solver.datafile import load_data
    from tests.support.app import zipped
    from tests.support.examples import SAMPLED, drawn, keys

EXERCISES = [drawn(kind, 1)[0] for kind in SAMPLED]
WRITER, SLOTS = Writer("de"), Slots(EXERCISES)
KEYS = [list(keys(ex).values()) for ex in EXERCISES]
SEPARATOR = "\x1f"


def grammar(data: bytes) -> None:
    """The first byte picks an exercise; the rest are its answers. They are judged and explained."""
    exercise = EXERCISES[sum(data[:1]) % len(EXERCISES)]
    answers = dict(
        zip((part.name for part in exercise.parts), data[1:].decode(errors="ignore").split(SEPARATOR), strict=False)
    )
    for verdict in judge(exercise, answers):
        assert verdict.basis != "fault", verdict.remark
        assert (said := explain(WRITER.about(exercise), verdict)) and all(map(plain, said)), verdict


def file(data: bytes) -> None:
    with suppress(InputError):
        read_document("answers.txt", data, SLOTS)


def office(data: bytes) -> None:
    """The XML of a Word or LibreOffice document. What is not well-formed is refused before it reaches us."""
    with suppress(InputError):
        name = "content.xml" if b"office:" in data else "word/document.xml"
        read_document("answers.docx", zipped({name: data}), SLOTS)


def table(data: bytes) -> None:
    """As a class table, as points to solve, and its last line as a time."""
    with suppress(InputError, HoldsMarks):
        entries("class.csv", data, SLOTS, columns_only=False)
    with suppress(InputError), tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "points.txt")).write_bytes(data)
        load_data(path, None, None, Choice())
    with suppress(InputError):
        readings(data.decode(errors="ignore").rpartition("\n")[2])


def program(data: bytes) -> None:
    objective, *constraints = data.decode(errors="ignore").split("\n")
    with suppress(InputError):
        program_from(objective, constraints)


def markdown(data: bytes) -> None:
    with suppress(InputError):
        plain(from_markdown(data.decode(errors="ignore"), "de"))


TARGETS = {each.__name__: each for each in (grammar, file, office, table, program, markdown)}
_SEEDS = {
    "program": ["x1^2 + 2x1 x2 - (y - 1/2)^2\nx1 + x2 >= 2\n0 <= y ≤ 1,5\nx1, x2 >= 0", "\\frac{1}{2} x_1²\nx_1 = 3"],
    "markdown": [
        "Let $\\alpha_i \\ge 0$. **Show**\n\n1. $$\\max_{w \\in \\mathbb{R}^d} \\frac{1}{2}\\|w\\|^2$$",
        "| a |\n|---|\n| `b` |",
        "\\begin{align*} a &= \\begin{pmatrix} 1 \\\\ 2 \\end{pmatrix} \\text{for $i$} \\end{align*}",
        "\\(\\left[x\\right]\\)",
    ],
    "table": ["Blatt 1\nid;1.alpha;1b;Zeitstempel\n1001;(1, 2);3,5;18.01.2027 10:00\nMonday, 4 January 2027, 9:05 PM"],
}


def seeds(target: str) -> list[bytes]:
    if target == "office":
        archives = [zipfile.ZipFile(path) for path in CASES.glob("files/*.[do][od][ct]*")]
        return [a.read(name) for a in archives for name in a.namelist() if name in ("content.xml", "word/document.xml")]
    if target in _SEEDS:
        points = [path.read_bytes() for path in CASES.glob("points/*")] if target == "table" else []
        return [*points, *(text.encode() for text in _SEEDS[target])]
    if target == "file":
        lines = [
            f"{key} = {text}" for key, text in zip(SLOTS.by_key, (text for row in KEYS for text in row), strict=True)
        ]
        others = [
            "student: 1\nsheet: w\nissue: 1\nAufgabe 1\n(a) 1, 2\nα1 = 1\n# x\nProbe: 3",
            "<p>3.b = 2<sup>2</sup></p>",
            "{\\rtf1 3.b = \\u8722?1\\par}",
        ]
        return [text.encode() for text in (*others, *("\n".join(lines[i : i + 4]) for i in range(0, len(lines), 4)))]
    cases = json.loads((CASES / "answers.json").read_bytes())
    found = [bytes([n]) + SEPARATOR.join(row).encode() for n, row in enumerate(KEYS)]
    return found + [
        bytes([n % len(KEYS)]) + SEPARATOR.join([row["text"][:80]] * 4).encode() for n, row in enumerate(cases)
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for n, seed in enumerate(seeds(sys.argv[1])):
            Path(corpus, str(n)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, *sys.argv[2:]], TARGETS[sys.argv[1]])
        atheris.Fuzz()
