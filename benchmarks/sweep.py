"""Generate exercises across all kinds, difficulties and notation, and try the grader on each.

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

from generator.variants import make_exercise
from kktsheets.system.workers import in_parallel
from tests.support.examples import DIFFICULTIES, NOTATIONS, SAMPLED, request
from tests.support.students import earned_by, invented, slipped
from tests.support.sweep import findings

SETTINGS = list(product(NOTATIONS, SAMPLED, DIFFICULTIES))


def one(n: int) -> tuple[str, list[tuple[str, str]], list[tuple[float, float]]]:
    notation, kind, difficulty = SETTINGS[n % len(SETTINGS)]
    exercise = make_exercise(request(kind, difficulty), notation, f"sweep {n}".encode())
    found = [(outcome, f"{n} {kind} {difficulty} {what}") for outcome, what in findings(exercise, Random(n))]
    return kind, found, [earned_by(who, exercise, Random(n)) for who in (invented, slipped)]


def main(count: int) -> int:
    start, outcomes = time.perf_counter(), Counter[str]()
    earned = {kind: np.zeros((2, 2)) for kind in SAMPLED}
    for kind, found, marks in in_parallel(one, range(count), count):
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
