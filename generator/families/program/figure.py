"""The feasible region of a program in two variables, with level curves and the gradients at the optimum."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import hypot

import numpy as np

from generator.exact.linear import solve_linear
from generator.exact.surd import Real, as_float
from generator.exact.vectors import Vector
from generator.families.program.conditions import Candidate
from generator.families.program.problem import Affine, Program
from generator.render.contours import XY, Floats, clipped, corners_of, level_curve, level_line
from generator.render.figure import Figure, grid
from generator.render.labels import placed

_AROUND = 3.0  # the least that is shown on each side of a point
_REACH = 8.0  # within which the corners of the feasible region are shown
_ARROW, _BARB = 27.0, 4.5  # typographic points


@dataclass(frozen=True)
class Scene:
    optimum: Candidate[Fraction] | None = None
    own: Sequence[Real] | None = None  # a student's point
    is_proposed: bool = False  # that point is the exercise's candidate


def figure(program: Program, scene: Scene) -> Figure | None:
    if len(program.variables) != 2:
        return None
    shown = {name: (as_float(x[0]), as_float(x[1])) for name, x in _points(scene).items()}
    centre = next(iter(shown.values()), (0.0, 0.0))
    step = max(1.0, _distance(centre, (0, 0)) / 6)  # an instructor's numbers may be large
    near = [point for point in shown.values() if _distance(point, centre) < 30 * step]
    around = [(x + d * step, y + d * step) for x, y in near or [centre] for d in (-_AROUND, _AROUND)]
    drawn, box, place = grid(around + [p for p in _vertices(program) if _distance(p, centre) < _REACH * step])
    region = corners_of(box)
    for each in program.g:
        region = clipped(region, *_floats(each))
    drawn.strip = [] if program.h else list(map(place, region))
    names = {place(point): [name] for name, point in shown.items() if point in near}
    drawn.marks += [("plus" if name == ["x^*"] else "new", at) for at, name in names.items()]
    for letter, functions in (("g", program.g), ("h", program.h)):
        for number, each in enumerate(functions, 1):
            label = letter if (letter, len(functions)) == ("h", 1) else f"{letter}_{number}"
            for p, q in level_line(box, *_floats(each)):
                drawn.lines["plane"].append((place(p), place(q)))
                start, end = sorted((place(p), place(q)), key=partial(_distance, place(centre)))
                names[0.12 * start[0] + 0.88 * end[0], 0.12 * start[1] + 0.88 * end[1]] = [label]
    if scene.optimum:
        for level in _levels(program, scene.optimum, step):
            drawn.lines["level"] += [(place(p), place(q)) for p, q in level_curve(box, partial(_f, program), level)]
        for name, direction in _directions(scene.optimum).items():
            names.setdefault(_arrow(drawn, place(centre), direction), []).append(name)
    lines = [*drawn.lines["plane"], *drawn.lines["arrow"]]
    ticks, size = [at for _, at in drawn.ticks], (drawn.width, drawn.height)
    drawn.labels += placed(names, [at for _, at in drawn.marks], [], ticks, lines, size)
    return drawn


def _points(scene: Scene) -> dict[str, Sequence[Real]]:
    return {name: x for name, x in (("x^*", scene.optimum and scene.optimum.x), ("x", scene.own)) if x}


def _vertices(program: Program) -> list[XY]:
    pairs = combinations((*program.g, *program.h), 2)
    crossings = filter(None, (solve_linear([p.normal, q.normal], [-p.constant, -q.constant]) for p, q in pairs))
    return [(float(x[0]), float(x[1])) for x in crossings if all(g(x) <= 0 for g in program.g)]


def _floats(function: Affine) -> tuple[XY, float]:
    return (float(function.normal[0]), float(function.normal[1])), float(function.constant)


def _distance(p: XY, q: XY) -> float:
    return hypot(p[0] - q[0], p[1] - q[1])


def _f(program: Program, places: Floats) -> Floats:
    values = np.zeros(places.shape[:-1])
    for monomial, coefficient in program.objective.terms.items():
        factors = [places[..., program.variables.index(variable)] for variable in monomial]
        values = values + float(coefficient) * np.prod(factors, axis=0)
    return values


def _levels(program: Program, optimum: Candidate[Fraction], step: float) -> list[float]:
    """That of the optimum, and those one and two steps uphill and downhill from it."""
    slope = [float(each(optimum.x)) for each in program.gradient]
    uphill = np.array(slope) / hypot(*slope) if any(slope) else np.array([1.0, 0.0])
    steps = np.array([float(x) for x in optimum.x]) + np.outer([0, 1, 2, -1], step * uphill)
    return sorted(set(_f(program, steps).round(9).tolist()))


def _directions(optimum: Candidate[Fraction]) -> dict[str, Vector]:
    """−∇f, and the gradients that make it up where there are several."""
    program = optimum.program
    downhill = tuple(-each(optimum.x) for each in program.gradient)
    tight = {f"∇g_{i}": each.normal for i, each in enumerate(program.g, 1) if optimum.lambdas[i - 1]}
    tight |= {f"∇h_{j}" if program.h[1:] else "∇h": each.normal for j, each in enumerate(program.h, 1)}
    return ({"-∇f": downhill} if any(downhill) else {}) | (tight if len(tight) > 1 else {})


def _arrow(drawn: Figure, start: XY, direction: Vector) -> XY:
    """Draw it, and return its tip."""
    length = hypot(*map(float, direction))
    dx, dy = float(direction[0]) / length, -float(direction[1]) / length
    tip = start[0] + _ARROW * dx, start[1] + _ARROW * dy
    barbs = [(tip[0] - _BARB * (dx + side * dy), tip[1] - _BARB * (dy - side * dx)) for side in (0.45, -0.45)]
    drawn.lines["arrow"] += [(end, tip) for end in (start, *barbs)]
    return tip
