"""kktsheets solve and kktsheets check, on a convex program"""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path

from generator.conditions import Violation
from generator.errors import InputError
from generator.exact.interval import Span, nominal
from generator.exercise import Exercise
from generator.families.program.cases import first_optimum
from generator.families.program.conditions import FOUR, Candidate, violations
from generator.families.program.instance import Solved
from generator.families.program.kind import ProgramKind
from generator.families.program.options import why_not_by_hand
from generator.families.program.problem import Program
from generator.families.program.vocabulary import entries_of_x, vocabulary_for
from generator.families.program.working import Notes
from generator.registry import KINDS
from generator.render import formula
from generator.render.typeset import typeset
from generator.render.writer import Writer
from generator.vocabulary import Naming
from graders.explain import worded
from graders.forms import FORMS
from graders.reading import Question, Sort, UnreadableAnswer, read
from kktsheets.cli import console
from kktsheets.cli.solve import spans
from kktsheets.solver.programs import ProgramSolution, solved
from kktsheets.system.files import write
from templates import Language


def solve(path: Path, program: Program, as_json: bool, pdf: Path | None, language: Language) -> None:
    if pdf and (reason := why_not_by_hand(program)):
        raise InputError(f"--pdf is for a program that can be worked by hand: {reason}")
    sys.set_int_max_str_digits(0)
    try:
        with console.steps("Solving") as on_step:
            solution = solved(program, on_step)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if as_json:
        print(json.dumps(asdict(solution), indent=1, default=str))
    else:
        _describe(program, solution)
    if pdf:
        writer = Writer(language).about(Exercise(KINDS["kkt-solve"], "medium", Solved(first_optimum(program))))
        write(pdf, typeset(writer.say("solved-data", course="", title=path.stem, footer=path.name)))
        console.say(f"Wrote {pdf}", stderr=as_json)


def _describe(program: Program, solution: ProgramSolution) -> None:
    def exactly(value: Fraction) -> str:
        return f"{value}" + (f" ≈ {formula.decimal(value, 8)}" if value.denominator > 20 else "")

    def how_many(is_unique: bool) -> str:
        return "unique" if is_unique else "not unique: this is one choice of many"

    console.say(f"{'maximum' if program.is_negated else 'minimum'} = {exactly(solution.value)}")
    console.say(f"point ({how_many(solution.x_unique)}):")
    for name, value in solution.x.items():
        console.say(f"  {name} = {exactly(value)}")
    if solution.constraints:
        console.say(f"multipliers ({how_many(solution.multipliers_unique)}):")
    names = program.as_written([formula.variable(each).replace("_", "") for each in program.multipliers])
    for n, (name, value, text) in enumerate(zip(names, solution.multipliers, solution.constraints, strict=True), 1):
        console.say(f"  {name} = {exactly(value)} for {text}{' (active)' if n in solution.active else ''}")


@dataclass(frozen=True)
class Typed:
    """The options of `check`."""

    x: str | None
    multipliers: str | None
    lambdas: str | None
    mus: str | None


def check(program: Program, typed: Typed, as_json: bool) -> None:
    x = _option(program, "--x", typed.x, "x", len(program.variables))
    numbers = program.as_written(range(len(program.constraints)))  # of each constraint, its place among g and then h
    if typed.multipliers is None and (typed.lambdas or typed.mus):
        lambdas = _option(program, "--lambda", typed.lambdas, "λ", len(program.g))
        multipliers = (*lambdas, *_option(program, "--mu", typed.mus, "μ", len(program.h)))
    elif typed.lambdas or typed.mus:
        raise InputError("give either --multipliers, or --lambda and --mu")
    else:
        as_written = _option(program, "--multipliers", typed.multipliers, "multiplier", len(numbers))
        multipliers = tuple(as_written[numbers.index(at)] for at in range(len(numbers)))
    count = len(program.g)
    broken = violations(Candidate(program, x, multipliers[:count], multipliers[count:]))

    def in_the_file(violation: Violation) -> list[int]:
        return sorted(numbers.index(at - 1) + 1 for at in violation.points)

    if as_json:
        print(json.dumps({"violated": [{"condition": v.condition, "points": in_the_file(v)} for v in broken]}))
        return
    values = tuple(map(nominal, multipliers))
    candidate = Candidate(program, tuple(map(nominal, x)), values[:count], values[count:])
    decimals = any(each != nominal(each) for each in (*x, *multipliers))
    writer = Writer("en").within(ProgramKind.family).given(problem=program, work=Notes(program))
    for violation in broken:
        where = ", ".join(f"{n} ({program.constraints[n - 1].text})" for n in in_the_file(violation))
        why = writer.words(f"broken.{violation.condition}", violation=violation, c=candidate, decimals=decimals)
        console.say(f"{violation.condition}{where and ' at '}{where}: {why}", "red")
    if broken:
        console.say(f"Not optimal: {len(broken)} of the {len(FOUR)} conditions violated.")
    else:
        rounded = ", up to rounding" if violations(candidate) else ""
        console.say(f"All {len(FOUR)} conditions hold{rounded}: this is optimal.")


def _option(program: Program, option: str, text: str | None, name: str, size: int) -> Sequence[Span]:
    if text is None or not size:
        if size or text:
            raise InputError(f"{option} needs {size} {'entry' if size == 1 else 'entries'} for this program")
        return ()
    renamed = entries_of_x(program) if name == "x" else ()
    try:
        reading = read(text, Question(Sort.VECTOR, vocabulary_for(program), size, Naming((name,)), renamed=renamed))
    except UnreadableAnswer as unreadable:
        raise InputError(f"{option}: {worded(Writer('en'), FORMS['vector'], unreadable)}") from None
    return spans(reading)
