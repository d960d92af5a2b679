"""Benchmarks within one process: judging, sampling and solving."""

import gc
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import starmap
from random import Random

import math_verify
import numpy as np
from sklearn.datasets import load_iris

import kktsheets
from generator.exercise import Exercise
from generator.render.typeset import typeset
from generator.values import entries
from generator.variants import make_exercise, to_json
from graders.forms.spelling import latex
from graders.judge import judge
from graders.keys import read_part
from graders.simulation import attempts
from kktsheets.course.student import Student
from kktsheets.course.style import Style
from kktsheets.course.variant import Item, Task, Variant
from kktsheets.output.documents import sheet_source, solution_source
from tests.support.examples import USUAL, request

WEEK01 = ("find-alpha", "check-kkt", "compute-b", "margin-width")
STYLE = Style("Machine Learning", "Duality and KKT", "week01", "en", USUAL, None)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def exercises(student: int) -> list[Exercise]:
    return [make_exercise(request(kind), USUAL, f"{kind} {student}".encode()) for kind in WEEK01]


def variant(student: int) -> Variant:
    tasks = [Task(Item("", request(each.kind.name), each.marks), to_json(each), USUAL) for each in exercises(student)]
    return Variant(STYLE, Student(str(student), f"Sample Student {student}"), tasks, code="K7Q2-9XF4")


def _latex_answers(exercise: Exercise, rng: Random) -> dict[str, tuple[str, str]]:
    """For each number or vector that a simulated student gives, the key and the answer in LaTeX."""

    def spelled(value: object) -> str:
        return f"$({', '.join(map(latex, value))})$" if isinstance(value, tuple) else f"${latex(value)}$"

    found, tried = {}, attempts(exercise, STYLE.writer(), rng, 0.3)
    for part in exercise.parts:
        if part.form in ("scalar", "vector") and tried[part.name].text:
            reading = read_part(exercise, part, tried[part.name].text)
            values = [
                Fraction(x).limit_denominator(99) if reading.rounded and isinstance(x, Fraction) else x
                for x in entries(reading.value)
            ]
            answer = tuple(values) if part.form == "vector" else values[0]
            found[part.name] = spelled(exercise.key(part)), spelled(answer)
    return found


def beside_math_verify() -> Iterator[str]:
    """LaTeX, which both programs read. They take turns, ten students at a time, and see each answer once."""
    rng = Random(0)
    work = [(each, _latex_answers(each, rng)) for student in range(200) for each in variant(student).exercises]
    math_verify.verify(math_verify.parse("$1$"), math_verify.parse("$2/2$"))
    ours = parsing = comparing = 0.0
    for batch in (work[i : i + 40] for i in range(0, len(work), 40)):
        typed = [(each, {name: answer for name, (_, answer) in pairs.items()}) for each, pairs in batch]
        gc.collect()  # or one side would pay for sweeping up after the other
        ours += seconds(partial(list, starmap(judge, typed)))
        parsed: list[object] = []
        texts = [text for _, pairs in batch for pair in pairs.values() for text in pair]
        parsing += seconds(partial(parsed.extend, map(math_verify.parse, texts)))
        comparing += seconds(partial(list, map(math_verify.verify, parsed[::2], parsed[1::2])))
    each = 1e3 / sum(len(pairs) for _, pairs in work)
    yield f"{ours * each:.2f} ms an answer, with reading and diagnosis"
    yield f"math-verify comparing alone: {comparing * each:.2f} ms; {comparing / ours:.1f} times as fast"
    yield f"with its parsing: {(parsing + comparing) * each:.0f} ms; {(parsing + comparing) / ours:.0f} times as fast"


def sampling_beside_typst() -> Iterator[str]:
    typeset(sheet_source(variant(-1)))
    sampling = typesetting = 0.0
    for student in range(200):
        sampling += seconds(lambda: exercises(student))  # noqa: B023 - called at once
        sources = sheet_source(variant(student)), solution_source(variant(student))
        typesetting += seconds(lambda: list(map(typeset, sources)))  # noqa: B023
    yield f"{sampling * 5:.1f} ms a student; Typst {typesetting * 5:.1f} ms; share {sampling / typesetting:.2f}"


def solver() -> Iterator[str]:
    x, y = load_iris(return_X_y=True)
    rng = np.random.default_rng(0)
    cloud = rng.normal(size=(500, 5))
    clean, noisy = (np.sign(cloud.sum(axis=1) + noise * rng.normal(size=500)) for noise in (0, 2))
    cases = {
        "Iris, hard margin": lambda: kktsheets.solve(x[:100], 2 * y[:100] - 1),
        "Iris, overlapping pair, C = 1": lambda: kktsheets.solve(x[50:], 2 * y[50:] - 3, C=1),
        "500 points in 5 dimensions, hard margin": lambda: kktsheets.solve(cloud, clean),
        "the same with noisy labels, C = 1": lambda: kktsheets.solve(cloud, noisy, C=1),
        "the same to 2 places, quadratic kernel": lambda: kktsheets.solve(
            cloud.round(2), noisy, C=1, kernel=kktsheets.Polynomial()
        ),
    }
    for name, work in cases.items():
        yield f"{name}: {seconds(work):.2f} s"
