"""Convex quadratic and linear programs, for the public API and for `solve` and `check`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from pydantic import model_validator

from generator.errors import InputError
from generator.exact.vectors import numbered
from generator.families.program.conditions import Candidate
from generator.families.program.optima import optimal_multipliers, optimal_points
from generator.families.program.options import ProgramOptions, is_program
from generator.families.program.problem import Program
from generator.families.program.solver import solve
from generator.families.program.text import program_from
from generator.options import Model
from kktsheets.course.yaml_file import load
from kktsheets.solver.datafile import YAML
from kktsheets.solver.deadline import in_time


@dataclass(frozen=True)
class ProgramSolution:
    x: dict[str, Fraction]
    multipliers: tuple[Fraction, ...]
    value: Fraction
    constraints: tuple[str, ...]  # with chains and lists written out
    active: tuple[int, ...]  # the inequalities that hold with equality, by their numbers among the constraints
    x_unique: bool
    multipliers_unique: bool


def solve_program(objective: str, constraints: Iterable[str] | str = (), *, maximise: bool = False) -> ProgramSolution:
    """The exact optimum, certified by the KKT conditions."""
    texts = (
        list(constraints) if isinstance(constraints, Iterable) and not isinstance(constraints, str) else [constraints]
    )
    if not all(isinstance(text, str) for text in (objective, *texts)):
        raise InputError('the objective and each constraint must be a text, such as "x1 + x2 >= 2"')
    return solved(program_from(objective, texts, maximise))


def solved(program: Program, on_step: Callable[[], None] = lambda: None) -> ProgramSolution:
    step = in_time(on_step, "Round the coefficients to fewer digits, or take fewer variables or constraints")
    optimum: Candidate[Fraction] = solve(program, step)
    value = program.f(optimum.x)
    return ProgramSolution(
        dict(zip(program.names, optimum.x, strict=True)),
        program.as_written((*optimum.lambdas, *optimum.mus)),
        -value if program.is_negated else value,
        tuple(each.text for each in program.constraints),
        tuple(sorted(numbered(program.as_written([*(g == 0 for g in optimum.g), *(False for _ in program.h)])))),
        optimal_points(optimum).is_a_point(step),
        optimal_multipliers(optimum).is_a_point(step),
    )


class _Kind(Model):
    """Of a YAML file, whatever else it holds."""

    is_program: bool

    @model_validator(mode="before")
    @classmethod
    def _by_its_keys(cls, given: Any) -> Any:
        return {"is_program": is_program(given)}


def load_program(path: Path) -> Program | None:
    """None if the file holds something else, such as points."""
    if path.suffix.lower() not in YAML or not load(path, _Kind).is_program:
        return None
    options = load(path, ProgramOptions)
    try:
        return options.program
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
