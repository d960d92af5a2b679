"""The limits on size cannot tell how many steps a problem takes. This one is on time."""

from collections.abc import Callable
from time import monotonic

from generator.errors import InputError
from generator.families.svm.problem import Problem
from generator.families.svm.solver import Solution, solve

MAX_SECONDS = 60


def in_time(on_step: Callable[[], None], advice: str) -> Callable[[], None]:
    """What a solver calls after each step, from now on."""
    deadline = monotonic() + MAX_SECONDS

    def step() -> None:
        if monotonic() > deadline:
            raise InputError(f"no exact solution was found within the limit of {MAX_SECONDS} seconds. {advice}")
        on_step()

    return step


def solve_in_time(problem: Problem, on_step: Callable[[], None] = lambda: None) -> Solution:
    return solve(problem, in_time(on_step, "Round the coordinates to fewer digits, or take fewer points or features"))
