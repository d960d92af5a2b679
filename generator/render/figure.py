"""The geometry of a to-scale plot, in typographic points from the top left. A template draws it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, count
from math import ceil, cos, dist, floor, hypot, log10, radians, sin

from generator.exact.vectors import Real, as_float
from generator.families.svm.conditions import Candidate
from generator.families.svm.problem import Problem
from generator.render.contours import XY, Box, Segment, band, level_curve, level_line
from generator.render.labels import placed

SIDE = 132.0  # of the plotting area
_LEFT, _TOP, _RIGHT, _BOTTOM = 19.0, 7.0, 7.0, 13.0
_MAX_LABELLED = 20


@dataclass(frozen=True)
class Scene:
    """What to draw besides the data."""

    plane: Candidate | None = None  # with its strip
    own: Candidate | None = None  # a student's plane
    ringed: frozenset[int] = frozenset()
    flagged: frozenset[int] = frozenset()
    new_points: Sequence[Sequence[Real]] = ()
    proposed: bool = False  # `plane` is a candidate, not the optimum


@dataclass
class Figure:
    width: float
    height: float
    view: str  # "plane", "space", or "side": along the separating plane
    strip: list[XY] = field(default_factory=list)
    lines: dict[str, list[Segment]] = field(default_factory=lambda: defaultdict(list))  # by style
    marks: list[tuple[str, XY]] = field(default_factory=list)
    ticks: list[tuple[str, XY]] = field(default_factory=list)
    labels: list[tuple[str, XY]] = field(default_factory=list)  # in Typst mathematics


def figure(problem: Problem, scene: Scene) -> Figure | None:
    """None for data in more dimensions than can be shown."""
    points = [tuple(map(float, x)) for x in (*problem.points, *scene.new_points)]
    along = scene.own or scene.plane
    if problem.dimension <= 2:
        drawn, places = _flat([(*x, 0.0)[:2] for x in points], problem, scene)
    elif along and along.w and any(along.w):
        drawn, places = _side_view(points, along, "own" if scene.own else "plane")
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
    drawn.labels += placed(names, places, flags, [at for _, at in drawn.ticks], lines, (drawn.width, drawn.height))
    return drawn


def _step(span: float, cells: int = 17) -> float:
    """A grid width of 1, 2 or 5 times a power of ten."""
    steps = (m * 10.0**e for e in count(0 if span >= 2 else floor(log10(span or 10)) - 1) for m in (1, 2, 5))
    return next(step for step in steps if span / step <= cells)


def _grid(
    points: Sequence[Sequence[float]], on_line: bool = False, numbers: bool = True
) -> tuple[Figure, Box, Callable[[XY], XY]]:
    xs, ys = zip(*points, strict=True)
    step = _step(max(max(xs) - min(xs), max(ys) - min(ys)))
    (left, right), (bottom, top) = ((floor(min(v) / step) - 1, ceil(max(v) / step) + 1) for v in (xs, ys))
    unit = min(24.0, SIDE / max(right - left, top - bottom))
    if on_line:
        bottom, top = -2, 2
    drawn = Figure(_LEFT + unit * (right - left) + _RIGHT, _TOP + unit * (top - bottom) + _BOTTOM, "plane")

    def place(point: XY) -> XY:
        return _LEFT + unit * (point[0] / step - left), _TOP + unit * (top - point[1] / step)

    box = (left * step, bottom * step, right * step, top * step)
    every = 1 if unit > 15 + 3 * max(0, len(f"{max(map(abs, box)):g}") - 2) else 2 if step <= 2 else 4
    for i in range(left, right + 1):
        ends = place((i * step, box[1])), place((i * step, box[3]))
        drawn.lines["axis" if i == 0 and numbers and not on_line else "grid"].append(ends)
        if numbers and i % every == 0:
            drawn.ticks.append((f"{i * step:g}", (ends[0][0], ends[0][1] + 7)))
    for i in [0] if on_line else range(bottom, top + 1):
        ends = place((box[0], i * step)), place((box[2], i * step))
        drawn.lines["axis" if i == 0 and numbers else "grid"].append(ends)
        if numbers and i % every == 0 and not on_line:
            drawn.ticks.append((f"{i * step:g}", (ends[0][0] - 9, ends[0][1])))
    return drawn, box, place


def _draw_plane(drawn: Figure, box: Box, place: Callable[[XY], XY], w: XY, b: float, style: str) -> None:
    if style == "plane":
        drawn.strip = [place(corner) for corner in band(box, w, b)]
    for level in (0, 1, -1):
        drawn.lines[style + "-edge" * abs(level)] += [(place(p), place(q)) for p, q in level_line(box, w, b - level)]


def _flat(points: Sequence[Sequence[float]], problem: Problem, scene: Scene) -> tuple[Figure, list[XY]]:
    drawn, box, place = _grid(points, on_line=problem.dimension == 1)
    for style, c in (("plane", scene.plane), ("own", scene.own)):
        if c and c.w is not None:
            w = (*map(as_float, c.w), 0.0)
            _draw_plane(drawn, box, place, (w[0], w[1]), problem.conventions.sign * as_float(c.b), style)
        elif c:
            for level in (0, 1, -1):
                drawn.lines[style + "-curve" * abs(level)] += [
                    (place(p), place(q)) for p, q in level_curve(box, c, level)
                ]
    return drawn, [place((x[0], x[1])) for x in points]


def _side_view(points: Sequence[Sequence[float]], c: Candidate, style: str) -> tuple[Figure, list[XY]]:
    """Distances from the plane are true; across it runs the axis that spreads the points best."""
    w = [as_float(x) for x in c.w or ()]
    norm = hypot(*w) or 1.0
    normal = [x / norm for x in w]
    heights = [sum(n * x for n, x in zip(normal, point, strict=True)) for point in points]

    def view(k: int) -> list[XY]:
        stretch = max(1e-3, 1 - normal[k] ** 2) ** 0.5
        return [((x[k] - h * normal[k]) / stretch, h) for x, h in zip(points, heights, strict=True)]

    flat = max(map(view, range(len(w))), key=lambda seen: _closest(seen[:_MAX_LABELLED]))
    drawn, box, place = _grid(flat, numbers=False)
    drawn.view = "side"
    _draw_plane(drawn, box, place, (0.0, norm), c.problem.conventions.sign * as_float(c.b), style)
    return drawn, [place(point) for point in flat]


def _oblique(points: Sequence[Sequence[float]]) -> tuple[Figure, list[XY]]:
    """The second axis runs into the depth at half scale, and each point stands on a stem."""
    step = _step(max(max(v) - min(v) for v in zip(*points, strict=True)), 7)
    ranges = [range(ceil(min(v) / step) - 1, floor(max(v) / step) + 2) for v in zip(*points, strict=True)]
    (x0, x1), (y0, y1), (z0, z1) = ((r[0] * step, r[-1] * step) for r in ranges)

    def seen(point: Sequence[float], angle: float) -> XY:
        depth = (point[1] - y0) / 2
        return point[0] - x0 + depth * cos(radians(angle)), point[2] - z0 + depth * sin(radians(angle))

    angle = max((35.0, 45.0, 55.0), key=lambda a: _closest([seen(x, a) for x in points[:_MAX_LABELLED]]))
    far = seen((x1, y1, z1), angle)
    unit = SIDE / max(far)
    drawn = Figure(_LEFT + unit * far[0] + 18, _TOP + unit * far[1] + _BOTTOM, "space")

    def place(*point: float) -> XY:
        across, up = seen(point, angle)
        return _LEFT + unit * across, _TOP + unit * (far[1] - up)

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
