"""The geometry of a to-scale plot, in typographic points from the top left. A template draws it."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import count
from math import ceil, floor, log10

from generator.render.contours import XY, Box, Segment

SIDE = 132.0  # of the plotting area
DRAWING_SIDE = 250.0  # of one that is to be drawn in by hand
LEFT, TOP, RIGHT, BOTTOM = 19.0, 7.0, 7.0, 13.0
Place = Callable[[XY], XY]  # from coordinates to the figure


@dataclass(frozen=True)
class Frame:
    """The point (u, v) of the data stands at (origin[0] + unit·u, origin[1] − unit·v) in the figure."""

    origin: XY
    unit: float
    box: Box  # the data's coordinates that are shown
    step: float  # between grid lines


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
    frame: Frame | None = None  # where the axes are the data's own

    @property
    def mapping(self) -> str:
        """The frame and the figure's size as JSON, for a page that lets one point into the plot."""
        return json.dumps({"size": (self.width, self.height), **asdict(self.frame)}) if self.frame else ""


def grid_step(span: float, cells: int = 17) -> float:
    """A grid width of 1, 2 or 5 times a power of ten."""
    steps = (m * 10.0**e for e in count(0 if span >= 2 else floor(log10(span or 10)) - 1) for m in (1, 2, 5))
    return next(step for step in steps if span / step <= cells)


def grid(
    points: Sequence[Sequence[float]], on_line: bool = False, numbers: bool = True, side: float = SIDE
) -> tuple[Figure, Box, Place]:
    xs, ys = zip(*points, strict=True)
    step = grid_step(max(max(xs) - min(xs), max(ys) - min(ys)))
    (left, right), (bottom, top) = ((floor(min(v) / step) - 1, ceil(max(v) / step) + 1) for v in (xs, ys))
    unit = min(24.0, side / max(right - left, top - bottom))
    if on_line:
        bottom, top = -2, 2
    drawn = Figure(LEFT + unit * (right - left) + RIGHT, TOP + unit * (top - bottom) + BOTTOM, "plane")

    def place(point: XY) -> XY:
        return LEFT + unit * (point[0] / step - left), TOP + unit * (top - point[1] / step)

    box = (left * step, bottom * step, right * step, top * step)
    drawn.frame = Frame(place((0, 0)), unit / step, box, step) if numbers else None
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
