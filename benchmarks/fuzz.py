"""Coverage-guided fuzzing of the answer grammar and of the answer-file reader. Needs `pip install atheris`.

python -m benchmarks.fuzz grammar -max_total_time=600 -timeout=5
python -m benchmarks.fuzz file -max_total_time=600 -timeout=5
"""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["graders", "generator.exact", "kktsheets.intake"]):
    from generator.errors import InputError
    from generator.render.plain import plain
    from generator.render.writer import Writer
    from graders.explain import explain
    from graders.judge import judge
    from graders.keys import Slots
    from kktsheets.intake.documents import read_document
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
        assert all(map(plain, explain(WRITER.about(exercise), verdict)))


def file(data: bytes) -> None:
    with suppress(InputError):
        read_document("answers.txt", data, SLOTS)


def seeds(target: str) -> list[bytes]:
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
    cases = json.loads((Path(__file__).parents[1] / "tests" / "cases" / "answers.json").read_bytes())
    found = [bytes([n]) + SEPARATOR.join(row).encode() for n, row in enumerate(KEYS)]
    return found + [
        bytes([n % len(KEYS)]) + SEPARATOR.join([row["text"][:80]] * 4).encode() for n, row in enumerate(cases)
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for n, seed in enumerate(seeds(sys.argv[1])):
            Path(corpus, str(n)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, *sys.argv[2:]], {"grammar": grammar, "file": file}[sys.argv[1]])
        atheris.Fuzz()
