"""The data with its plane and strip: from above, along the plane, or in space."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import ceil, cos, dist, floor, hypot, inf, radians, sin

import numpy as np

from generator.exact.polynomial import Poly
from generator.exact.surd import Real, as_float
from generator.exact.vectors import Matrix
from generator.families.svm.conditions import Candidate
from generator.families.svm.letters import COORDINATES
from generator.families.svm.problem import Problem
from generator.render.contours import XY, Box, Floats, band, level_curve, level_line
from generator.render.figure import BOTTOM, DRAWING_SIDE, LEFT, SIDE, TOP, Figure, Place, grid, grid_step
from generator.render.labels import placed

_MAX_LABELLED = 20
Plane = Candidate[Fraction] | Candidate[Real]


@dataclass(frozen=True)
class Scene:
    """What to draw besides the data."""

    plane: Plane | None = None  # with its strip
    own: Plane | None = None  # a student's plane
    ringed: frozenset[int] = frozenset()
    flagged: frozenset[int] = frozenset()
    new_points: Matrix = ()
    proposed: bool = False  # `plane` is a candidate, not the optimum
    line: Plane | None = None  # without a strip
    sketch: tuple[Poly, ...] = ()  # a student's lines, each `… = 0` in the coordinates
    right_lines: tuple[Poly, ...] = ()  # likewise, those that are right
    is_confirmed: bool = False  # `plane` is a student's, and it is the optimum
    is_summed: bool = False  # the normal of `own` is not one that the student gave, but Σαᵢyᵢxᵢ of their α
    has_axes: bool = False  # they are named, and the origin is in view
    is_large: bool = False  # enough to draw in


def figure(problem: Problem, scene: Scene) -> Figure | None:
    """None for data in more dimensions than can be shown."""
    points = [tuple(map(float, x)) for x in (*problem.points, *scene.new_points)]
    along = scene.own or scene.plane or scene.line
    if problem.dimension <= 2:
        drawn, places = _flat([(*x, 0.0)[:2] for x in points], problem, scene)
    elif along and along.w and any(along.w):
        drawn, places = _side_view(points, along, "own" if scene.own else "plane", along is not scene.line)
    elif problem.dimension == 3:
        drawn, places = _oblique(points)
    else:
        return None
    for i, place in enumerate(places, 1):
        drawn.marks += [
            (style, place) for style, chosen in (("ring", scene.ringed), ("flag", scene.flagged)) if i in chosen
        ]
        drawn.marks.append(("new" if i > problem.size else "plus" if problem.labels[i - 1] > 0 else "minus", place))
    names: dict[XY, list[str]] = defaultdict(list)
    for i, place in enumerate(places, 1):
        if len(places) <= _MAX_LABELLED or (i in scene.ringed and len(scene.ringed) <= _MAX_LABELLED / 2):
            names[round(place[0], 1), round(place[1], 1)].append(
                f"x_{i}" if i <= problem.size else f"z_{i - problem.size}"
            )
    lines = [s for style in ("plane", "own", "plane-edge", "stem", "axis") for s in drawn.lines.get(style, ())]
    flags = [at for style, at in drawn.marks if style == "flag"]
    taken = [at for _, at in (*drawn.ticks, *drawn.labels)]
    drawn.labels += placed(names, places, flags, taken, lines, (drawn.width, drawn.height))
    return drawn


def draw_plane(drawn: Figure, box: Box, place: Place, w: XY, b: float, style: str, edges: bool = True) -> None:
    if style == "plane" and edges:
        drawn.strip = [place(corner) for corner in band(box, w, b)]
    for level in (0, 1, -1) if edges else (0,):
        pen = f"{style}-edge" if level else style
        drawn.lines[pen] += [(place(p), place(q)) for p, q in level_line(box, w, b - level)]


def _flat(points: Sequence[Sequence[float]], problem: Problem, scene: Scene) -> tuple[Figure, list[XY]]:
    in_view = _with_origin(points) if scene.has_axes else points
    own = [*map(_of_line, scene.sketch), *([_of_plane(scene.own)] if scene.own and scene.own.w else [])]
    in_view = [*in_view, *(point for w, b in own for point in _within_reach(in_view, w, b))]
    drawn, box, place = grid(in_view, problem.dimension == 1, side=DRAWING_SIDE if scene.is_large else SIDE)
    if scene.has_axes and box[0] <= 0 <= box[2] and box[1] <= 0 <= box[3]:
        (right, level), (across, top) = place((box[2], 0)), place((0, box[3]))
        spots = (right - 4, level - 6), (across + 6, top + 4)
        drawn.labels += [(letter.symbol, spot) for (letter, _), spot in zip(COORDINATES, spots, strict=False)]
    for style, lines in (("plane", scene.right_lines), ("own", scene.sketch)):
        for line in lines:
            draw_plane(drawn, box, place, *_of_line(line), style, edges=False)
    for style, c in (("plane", scene.plane or scene.line), ("own", scene.own)):
        if c and c.w is not None:
            draw_plane(drawn, box, place, *_of_plane(c), style, c is not scene.line)
        elif c:
            for level, pen in ((0, style), (1, f"{style}-curve"), (-1, f"{style}-curve")):
                drawn.lines[pen] += [(place(p), place(q)) for p, q in level_curve(box, partial(_decision, c), level)]
    return drawn, [place((x[0], x[1])) for x in points]


def _with_origin(points: Sequence[Sequence[float]]) -> list[XY]:
    """Two corners of a square around the points and the origin, unless that is far from them."""
    spread = max(max(column) - min(column) for column in zip(*points, strict=True))
    is_near = max(abs(x) for point in points for x in point) <= 4 * spread
    shown = [*points, (0.0, 0.0)] if is_near else points
    (left, right), (bottom, top) = ((min(c), max(c)) for c in zip(*shown, strict=True))
    across, up = (max(0, gap) // 2 for gap in (top - bottom - right + left, right - left - top + bottom))
    return [(left - across, bottom - up), (right + across, top + up)]


def _within_reach(points: Sequence[Sequence[float]], w: XY, b: float) -> list[XY]:
    """The nearest point of a line that passes by all the points, unless showing it would crowd them together."""
    values = [w[0] * x + w[1] * y + b for x, y in points]
    value, (x, y) = min(zip(values, points, strict=True), key=lambda pair: abs(pair[0]))
    spread, norm = max(max(column) - min(column) for column in zip(*points, strict=True)), hypot(*w)
    if min(values) <= 0 <= max(values) or not abs(value) <= spread * norm < inf:
        return []
    return [(x - value / norm * w[0] / norm, y - value / norm * w[1] / norm)]


def _of_line(line: Poly) -> tuple[XY, float]:
    fit = line * (1 / max(map(abs, line.terms.values())))  # for floats
    return (float(fit.coefficient(COORDINATES[0])), float(fit.coefficient(COORDINATES[1]))), float(fit.coefficient())


def _of_plane(c: Plane) -> tuple[XY, float]:
    w = (*map(as_float, c.w or ()), 0.0)
    return (w[0], w[1]), c.problem.conventions.sign * as_float(c.b)


def _decision(c: Plane, places: Floats) -> Floats:
    """A kernel's f at many places."""
    problem, kernel = c.problem, c.problem.kernel
    assert kernel
    inner = float(kernel.gamma) * places[..., : problem.dimension] @ np.array(problem.points, dtype=float).T
    beta = np.array([as_float(a * y * problem.conventions.scale) for a, y in zip(c.alpha, problem.labels, strict=True)])
    projections: Floats = (inner + float(kernel.coef0)) ** kernel.degree @ beta
    return projections + problem.conventions.sign * as_float(c.b)


def _side_view(points: Sequence[Sequence[float]], c: Plane, style: str, edges: bool) -> tuple[Figure, list[XY]]:
    """Distances from the plane are true; across it runs the axis that spreads the points best."""
    w = [as_float(x) for x in c.w or ()]
    norm = hypot(*w) or 1.0
    normal = [x / norm for x in w]
    heights = [sum(n * x for n, x in zip(normal, point, strict=True)) for point in points]

    def view(k: int) -> list[XY]:
        stretch = max(1e-3, 1 - normal[k] ** 2) ** 0.5
        return [((x[k] - h * normal[k]) / stretch, h) for x, h in zip(points, heights, strict=True)]

    flat = max(map(view, range(len(w))), key=lambda seen: _closest(seen[:_MAX_LABELLED]))
    drawn, box, place = grid(flat, numbers=False)
    drawn.view = "side"
    draw_plane(drawn, box, place, (0.0, norm), c.problem.conventions.sign * as_float(c.b), style, edges)
    return drawn, [place(point) for point in flat]


def _oblique(points: Sequence[Sequence[float]]) -> tuple[Figure, list[XY]]:
    """The second axis runs into the depth at half scale, and each point stands on a stem."""
    step = grid_step(max(max(v) - min(v) for v in zip(*points, strict=True)), 7)
    ranges = [range(ceil(min(v) / step) - 1, floor(max(v) / step) + 2) for v in zip(*points, strict=True)]
    (x0, x1), (y0, y1), (z0, z1) = ((r[0] * step, r[-1] * step) for r in ranges)

    def seen(point: Sequence[float], angle: float) -> XY:
        depth = (point[1] - y0) / 2
        return point[0] - x0 + depth * cos(radians(angle)), point[2] - z0 + depth * sin(radians(angle))

    angle = max((35.0, 45.0, 55.0), key=lambda a: _closest([seen(x, a) for x in points[:_MAX_LABELLED]]))
    far = seen((x1, y1, z1), angle)
    unit = SIDE / max(far)
    drawn = Figure(LEFT + unit * far[0] + 18, TOP + unit * far[1] + BOTTOM, "space")

    def place(*point: float) -> XY:
        across, up = seen(point, angle)
        return LEFT + unit * across, TOP + unit * (far[1] - up)

    xs, ys, zs = ([i * step for i in r] for r in ranges)
    drawn.lines["grid"] += [(place(x, y0, z0), place(x, y1, z0)) for x in xs]
    drawn.lines["grid"] += [(place(x0, y, z0), place(x1, y, z0)) for y in ys]
    drawn.lines["grid"] += [(place(x0, y0, z), place(x0, y1, z)) for z in zs]
    drawn.lines["grid"] += [(place(x0, y1, z), place(x1, y1, z)) for z in zs]
    corner = place(x0, y0, z0)
    drawn.lines["axis"] += [
        (corner, place(x1, y0, z0)),
        (corner, place(x0, y0, z1)),
        (place(x1, y0, z0), place(x1, y1, z0)),
    ]
    drawn.lines["stem"] += [(place(x[0], x[1], z0), place(*x)) for x in points]
    drawn.marks += [("foot", place(x[0], x[1], z0)) for x in points]
    ticks = [*((x, place(x, y0, z0), 0, 7) for x in xs[:-1]), *((z, place(x0, y0, z), -9, 0) for z in zs[1:])]
    ticks += [(y, place(x1, y, z0), 10, 2) for y in ys[::2]]
    drawn.ticks += [(f"{value:g}", (at[0] + dx, at[1] + dy)) for value, at, dx, dy in ticks]
    return drawn, [place(*x) for x in points]


def _closest(places: Sequence[XY]) -> float:
    return min(dist(p, q) for p, q in combinations(places, 2))
