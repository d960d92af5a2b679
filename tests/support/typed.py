"""The answers in cases/typed, and what their labels say."""

import json
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import sympy

from generator.options import Notation
from generator.values import entries
from generator.variants import from_json
from graders.judge import judge

FOLDER = Path(__file__).parents[1] / "cases" / "typed"
CONDITIONS = {
    "stat_w": "stationarity-w",
    "stat_b": "stationarity-b",
    "primal": "primal-feasibility",
    "dual": "dual-feasibility",
    "cs": "complementary-slackness",
}


@cache
def exercise_of(course, sheet, student, number):
    issued = json.loads((FOLDER / course / "records" / sheet / "issued.json").read_bytes())
    return from_json(issued["students"][student][number - 1], Notation(tuple(issued["conventions"].items())))


@cache
def judged(name):
    """Each row of a file with its exercise and its verdict. The rows of one exercise are judged together."""
    together = defaultdict(list)
    for row in json.loads((FOLDER / name).read_bytes()):
        together[row["course"], row["sheet"], row["student"], int(row["key"][0]), row.get("group")].append(row)
    found = []
    for (*place, _), rows in together.items():
        exercise = exercise_of(*place)
        verdicts = {v.part.name: v for v in judge(exercise, {row["key"][2:]: row["typed"] for row in rows})}
        found += [(row, exercise, verdicts[row["key"][2:]]) for row in rows]
    return found


def _label(text):
    return sympy.sympify(text.replace("^", "**"), rational=True)


def _expression(poly):
    def symbol(letter, index):
        return sympy.Symbol(f"{letter.typed}{index or ''}")

    return sympy.Add(*(c * sympy.Mul(*(symbol(*v) for v in monomial)) for monomial, c in poly.terms.items()))


def _echelon(equations, unknowns):
    matrix, rank = sympy.Matrix.hstack(*sympy.linear_eq_to_matrix(equations, unknowns)).rref()
    return matrix[: len(rank), :]


def is_as_meant(reading, form, meant):
    if form in ("indices", "conditions"):
        members = [] if meant == "none" else [member.strip() for member in meant.split(",")]
        return reading.value == {int(member) if form == "indices" else CONDITIONS[member] for member in members}
    if form == "polynomial":
        difference = sympy.expand(_expression(reading.value) - _label(meant))
        return all(abs(c) <= 0.011 * reading.rounded for c in difference.as_coefficients_dict().values() if difference)
    if form == "equations":
        wanted = [_label(left) - _label(right) for left, right in (each.split("=") for each in meant.split(";"))]
        read = list(map(_expression, reading.value))
        unknowns = sorted(sympy.Tuple(*wanted, *read).free_symbols, key=str)
        return _echelon(wanted, unknowns) == _echelon(read, unknowns)
    wanted, read = [float(_label(each)) for each in re.split("[,;]", meant)], list(map(float, entries(reading.value)))
    leeway = 0.0101 if reading.rounded or "." in meant else 1e-12
    return len(wanted) == len(read) and all(
        abs(a - b) <= leeway * (1 + abs(a)) for a, b in zip(wanted, read, strict=True)
    )
