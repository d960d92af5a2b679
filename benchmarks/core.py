"""Benchmarks within one process: judging, sampling and solving."""

import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random

import math_verify
import numpy as np
from sklearn.datasets import load_iris

import kktsheets
from generator.exercise import Exercise, entries
from generator.kinds import KINDS, parts_of
from generator.render.typeset import typeset
from generator.stored import to_json
from generator.svm.problem import Conventions
from generator.variants import Request, make_exercise
from graders.judge import judge
from graders.keys import read_part
from graders.notations import latex
from kktsheets.course.student import Student
from kktsheets.course.style import Style
from kktsheets.output.documents import Variant
from kktsheets.simulation import attempts

STYLE = Style("Machine Learning", "Duality and KKT", "week01", "en", ("α", "b"), Conventions(), None)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def exercises(student: int) -> list[Exercise]:
    return [make_exercise(Request(kind), Conventions(), f"{kind} {student}".encode()) for kind in list(KINDS)[:4]]


def variant(student: int) -> Variant:
    stored = list(map(to_json, exercises(student)))
    return Variant(STYLE, Student(str(student), f"Sample Student {student}"), stored, [Fraction(4)] * 4, 1)


def beside_math_verify() -> Iterator[str]:
    """The numbers and vectors of a simulated class, in LaTeX, which both programs read."""

    def spelled(value: object) -> str:
        return f"$({', '.join(map(latex, value))})$" if isinstance(value, tuple) else f"${latex(value)}$"

    ours, theirs, rng, writer = [], [], Random(0), STYLE.writer()
    for exercise in (each for student in range(200) for each in variant(student).exercises):
        answers, tried = {}, attempts(exercise, writer, rng, 0.3)
        for part in parts_of(exercise):
            if part.form in ("scalar", "vector") and tried[part.name].text:
                reading = read_part(exercise, part, tried[part.name].text)
                values = [
                    Fraction(x).limit_denominator(99) if reading.rounded and isinstance(x, Fraction) else x
                    for x in entries(reading.value)
                ]
                answers[part.name] = spelled(tuple(values) if part.form == "vector" else values[0])
                theirs.append((spelled(part.key(exercise)), answers[part.name]))
        ours.append((exercise, answers))
    judge(*ours.pop())
    math_verify.verify(*map(math_verify.parse, theirs.pop()))
    mine = seconds(lambda: [judge(*each) for each in ours]) / sum(len(answers) for _, answers in ours)
    other = seconds(lambda: [math_verify.verify(*map(math_verify.parse, pair)) for pair in theirs]) / len(theirs)
    parsed = [list(map(math_verify.parse, pair)) for pair in theirs]
    comparing = seconds(lambda: [math_verify.verify(*pair) for pair in parsed]) / len(parsed)
    yield f"math-verify without its parsing: {comparing * 1e3:.2f} ms; {comparing / mine:.1f} times as fast"
    yield f"{mine * 1e3:.2f} ms an answer with diagnosis; math-verify {other * 1e3:.1f} ms; ratio {other / mine:.0f}"


def sampling_beside_typst() -> Iterator[str]:
    typeset(variant(-1).sheet_source())
    sampling = typesetting = 0.0
    for student in range(200):
        sampling += seconds(lambda: exercises(student))  # noqa: B023 - called at once
        sources = variant(student).sheet_source(), variant(student).solution_source()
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
