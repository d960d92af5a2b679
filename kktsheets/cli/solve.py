"""kktsheets solve and kktsheets check"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from generator.errors import InputError
from generator.exact.surd import Real, sqrt
from generator.exact.vectors import Spans
from generator.exercise import Exercise
from generator.families.svm.conditions import CONDITIONS, HARD_MARGIN, violations
from generator.families.svm.family import on_problem
from generator.families.svm.instance import Solved, Svm
from generator.families.svm.kind import SvmKind
from generator.families.svm.stored import solution_to_json
from generator.registry import KINDS
from generator.render import formula
from generator.render.typeset import typeset
from generator.render.writer import Writer
from generator.stored import as_texts
from generator.values import entries
from graders.forms.spelling import exact
from graders.reading import Reading, UnreadableAnswer, rounding
from kktsheets.cli import console
from kktsheets.solver.api import candidate_for, read_typed
from kktsheets.solver.columns import Choice, Column, Columns
from kktsheets.solver.datafile import Data, load_data
from kktsheets.solver.deadline import solve_in_time
from kktsheets.system.files import write
from kktsheets.system.notices import some
from templates import Language


def solve(
    path: Path,
    choice: Choice,
    cost: str | None,
    kernel: str | None,
    as_json: bool,
    pdf: Path | None,
    language: Language,
) -> None:
    data = load_data(path, cost, kernel, choice)
    problem, meaning = data.problem, data.meaning
    # Said first, since the wrong columns may be why there is no solution.
    if data.columns and not as_json:
        _name(data.columns)
    sys.set_int_max_str_digits(0)  # exact solutions of measured data can be that long
    try:
        with console.steps("Solving") as on_step:
            solution = solve_in_time(problem, on_step)
    except InputError:
        if data.columns and as_json:
            _name(data.columns, stderr=True)
        raise
    exercise = Svm(problem, solution, "medium", None)
    width = sqrt(4 / solution.norm_squared) if solution.norm_squared else None
    if as_json:
        content = solution_to_json(solution) | {
            "b_unique": solution.b_unique,
            "width": width and exact(width),
            "width_squared": width and str(4 / solution.norm_squared),
            "support_vectors": sorted(exercise.support),
            "margin_points": sorted(exercise.on_margin),
            "slacks": problem.C and as_texts(exercise.optimum.xi),
        }
        print(json.dumps(content | _as_read(data), indent=1))
    else:
        _describe(exercise, width, meaning)
    if pdf:
        by_hand = problem.size <= 12 and problem.dimension <= 3 and not (problem.C or problem.kernel)
        writer = Writer(language).about(Exercise(KINDS["solve-svm"], "medium", exercise))
        writer = writer.given(course="", title=path.stem, footer=path.name)
        write(pdf, typeset(writer.say("solved-data", by_hand=by_hand, width=width)))
        console.say(f"Wrote {pdf}", stderr=as_json)


def _name(columns: Columns, stderr: bool = False) -> None:
    def listed(each: tuple[Column, ...]) -> str:
        return f"{'column' if len(each) == 1 else 'columns'} {some(list(map(str, each)))}"

    unused = f"; passed over: {listed(columns.passed_over)}" if columns.passed_over else ""
    console.say(f"Coordinates: {listed(columns.coordinates)}; label: column {columns.label}{unused}", stderr=stderr)
    if other := columns.other_label:
        console.say(f"Column {other} could be the label too. If it is, add --label {other}.", "yellow", stderr)


def _as_read(data: Data) -> dict[str, object]:
    return {"labels": data.meaning, "columns": data.columns and asdict(data.columns)}


def _describe(exercise: Solved, width: Real | None, meaning: str | None) -> None:
    problem, solution = exercise.problem, exercise.solution
    console.say(f"{problem.size} points, dimension {problem.dimension}" + (f"; {meaning}" if meaning else ""))
    if solution.w:
        console.say(f"w = ({', '.join(map(str, solution.w))})")
    low, high = solution.b_interval
    console.say(f"b = {solution.b}" + ("" if solution.b_unique else f" (not unique: any b from {low} to {high})"))
    alpha = f"({', '.join(map(str, solution.alpha))})"
    if problem.size > 12:
        alpha = ", ".join(f"α{s} = {solution.alpha[s - 1]}" for s in sorted(exercise.support)) + ", all others 0"
    console.say(f"alpha = {alpha} ({'unique' if solution.alpha_unique else 'not unique: this is one of many'})")
    if width:
        console.say(f"width = {exact(width)} ≈ {formula.decimal(width, 6)}")
    console.say(f"points with α > 0: {', '.join(map(str, sorted(exercise.support)))}")
    console.say(f"points on the margin: {', '.join(map(str, sorted(exercise.on_margin))) or 'none'}")


def check(
    path: Path, choice: Choice, w: str | None, b: str, alpha: str, cost: str | None, kernel: str | None, as_json: bool
) -> None:
    data = load_data(path, cost, kernel, choice)
    problem, meaning = data.problem, data.meaning
    if data.columns and not as_json:
        _name(data.columns)
    normal = None if w is None else _option("--w", w, "vector", problem.dimension)
    offset, multipliers = _option("--b", b, "scalar", None), _option("--alpha", alpha, "vector", problem.size)

    broken = violations(candidate_for(problem, spans(normal) if normal else None, spans(offset)[0], spans(multipliers)))
    if as_json:
        violated = [{"condition": v.condition, "points": v.points} for v in broken]
        print(json.dumps({"violated": violated} | _as_read(data)))
        return
    weights = tuple(entries(normal.value)) if normal else None
    typed = candidate_for(problem, weights, offset.numbers[0].value, tuple(entries(multipliers.value)))
    decimals = any(reading and reading.rounded for reading in (normal, offset, multipliers))
    writer = Writer("en").within(SvmKind.family).given(**on_problem(problem), c=typed, decimals=decimals)
    if meaning:
        console.say(meaning)
    for violation in broken:
        console.say(f"{violation}: {writer.words(f'broken.{violation.condition}', violation=violation)}", "red")
    total = len(CONDITIONS if problem.C else HARD_MARGIN)
    if broken:
        console.say(f"Not optimal: {len(broken)} of the {total} conditions violated.")
    else:
        console.say(f"All {total} conditions hold{', up to rounding' if violations(typed) else ''}: this is optimal.")


def spans(reading: Reading) -> Spans:
    """A number with two decimal places or more may have been rounded."""
    return tuple(rounding.fine(n) if n.step and n.step <= rounding.TWO_PLACES else n.value for n in reading.numbers)


def _option(name: str, text: str, form: str, size: int | None) -> Reading:
    try:
        return read_typed(text, form, size)
    except UnreadableAnswer as error:
        raise InputError(f"{name}: {error}") from None
