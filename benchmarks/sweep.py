"""Generate exercises across all kinds, difficulties and conventions, and try the grader on each.

    python -m benchmarks.sweep [COUNT]

Every key must earn full marks in any notation, every mistake must be recognised, and no request may
exhaust the sampler. A student who invents a first answer must earn little of what follows from it, one who
slips nearly all, and one who rounds on the way at least half. The test suite runs a small part of this.
"""

import sys
import time
from collections import Counter
from itertools import product
from random import Random

import numpy as np

from generator.exercise import Difficulty, Exercise
from generator.families.svm.kinds import KINDS, parts_of
from generator.families.svm.problem import Conventions
from generator.render.writer import Writer
from generator.variants import Request, make_exercise
from graders.judge import judge
from graders.spelling import typed
from kktsheets.notations import in_any_notation
from kktsheets.workers import in_parallel
from tests.support.students import earned_by, invented, rounding_on_the_way, slipped

DIFFICULTIES: tuple[Difficulty, ...] = ("easy", "medium", "hard")
CONVENTIONS = [Conventions(*choice) for choice in product((True, False), (True, False), (1, -1))]
SETTINGS = list(product(CONVENTIONS, KINDS, DIFFICULTIES))
WRITER = Writer("en")


def findings(exercise: Exercise, rng: Random) -> list[tuple[str, str]]:
    """For each answer tried, the outcome ("key", "named", "among several" or "FAULT") and what it was."""
    parts, found = parts_of(exercise), []
    keys = {part.name: typed(part.key(exercise), part.form, WRITER) for part in parts}
    varied = {part.name: in_any_notation(part.key(exercise), part, WRITER, rng) for part in parts}
    for answers in (keys, varied):
        for verdict in judge(exercise, answers):
            found.append(("key" if verdict.status == "correct" else "FAULT", f"key {verdict.typed}"))
    for position, part in enumerate(parts):
        for mistake in part.mistakes:
            if wrong := list(mistake.yields(exercise)):
                text = in_any_notation(rng.choice(wrong), part, WRITER, rng)
                verdict = judge(exercise, {part.name: text})[position]
                caught = mistake.name in verdict.mistakes and verdict.share < 1
                outcome = "FAULT" if not caught else "named" if verdict.mistake else "among several"
                outcome = "also rounding" if verdict.basis == "carried" else outcome
                found.append((outcome, f"{mistake.name} as {text}: {verdict.basis} {verdict.mistakes}"))
    for verdict in rounding_on_the_way(exercise):
        is_fair = 2 * verdict.share >= 1 and not verdict.mistakes
        found.append(("rounded" if is_fair else "FAULT", f"rounded {verdict.typed}: {verdict.basis}"))
    return found


def one(n: int) -> tuple[str, list[tuple[str, str]], list[tuple[float, float]]]:
    conventions, kind, difficulty = SETTINGS[n % len(SETTINGS)]
    exercise = make_exercise(Request(kind, difficulty), conventions, f"sweep {n}".encode())
    found = [(outcome, f"{n} {kind} {difficulty} {what}") for outcome, what in findings(exercise, Random(n))]
    return kind, found, [earned_by(who, exercise, Random(n)) for who in (invented, slipped)]


def main(count: int) -> int:
    start, outcomes = time.perf_counter(), Counter[str]()
    earned = {kind: np.zeros((2, 2)) for kind in KINDS}
    for kind, found, marks in in_parallel(one, range(count), count, "Sweeping"):
        earned[kind] += marks
        for outcome, what in found:
            outcomes[outcome] += 1
            if outcome == "FAULT":
                print(what, flush=True)
    for kind, marks in earned.items():
        if marks[:, 1].all():
            inventor, honest = marks[:, 0] / marks[:, 1]
            print(f"{kind}: of what follows, the inventor earns {inventor:.1%} and an honest slip {honest:.1%}")
            outcomes["FAULT"] += bool(inventor > 0.15 or honest < 0.9)
    print(f"{count} exercises in {time.perf_counter() - start:.0f} s: {dict(outcomes)}")
    return outcomes["FAULT"]


if __name__ == "__main__":
    sys.exit(bool(main(int(sys.argv[1]) if sys.argv[1:] else 100_000)))
