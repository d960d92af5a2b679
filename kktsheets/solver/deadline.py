"""The limits on size cannot tell how many steps a problem takes. This one is on time."""

from collections.abc import Callable
from time import monotonic

from generator.errors import InputError
from generator.families.svm.problem import Problem
from generator.families.svm.solver import Solution, solve

MAX_SECONDS = 60


def solve_in_time(problem: Problem, on_step: Callable[[], None] = lambda: None) -> Solution:
    deadline = monotonic() + MAX_SECONDS

    def step() -> None:
        if monotonic() > deadline:
            raise InputError(
                f"no exact solution was found within the limit of {MAX_SECONDS} seconds. "
                "Round the coordinates to fewer digits, or take fewer points or features"
            )
        on_step()

    return solve(problem, step)
