"""Where a function takes a given value, within a plot's box."""

from collections.abc import Callable
from itertools import pairwise
from math import atan2
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
XY = tuple[float, float]
Segment = tuple[XY, XY]
Box = tuple[float, float, float, float]  # left, bottom, right, top
_CELLS = 48


def corners_of(box: Box) -> list[XY]:
    return [(box[0], box[1]), (box[2], box[1]), (box[2], box[3]), (box[0], box[3])]


def _crossings(corners: list[XY], values: list[float]) -> list[XY]:
    """Where the values, interpolated along a polygon's edges, pass through zero."""
    closed = [*zip(corners, values, strict=True), (corners[0], values[0])]
    return [
        (p[0] + (q[0] - p[0]) * u / (u - v), p[1] + (q[1] - p[1]) * u / (u - v))
        for (p, u), (q, v) in pairwise(closed)
        if (u > 0) != (v > 0)
    ]


def level_line(box: Box, w: XY, b: float) -> list[Segment]:
    ends = _crossings(corners_of(box), [w[0] * x + w[1] * y + b for x, y in corners_of(box)])
    return [(ends[0], ends[1])] if ends else []


def band(box: Box, w: XY, b: float) -> list[XY]:
    """The polygon in which |⟨w, x⟩ + b| ≤ 1."""
    corners = [(x, y) for x, y in corners_of(box) if abs(w[0] * x + w[1] * y + b) <= 1]
    corners += [end for level in (1, -1) for segment in level_line(box, w, b - level) for end in segment]
    if not corners:
        return []
    x, y = map(fmean, zip(*corners, strict=True))
    return sorted(corners, key=lambda corner: atan2(corner[1] - y, corner[0] - x))


def clipped(polygon: list[XY], w: XY, b: float) -> list[XY]:
    """The part of a convex polygon in which ⟨w, x⟩ + b ≤ 0."""
    kept = []
    for p, q in pairwise([*polygon, *polygon[:1]]):
        u, v = (w[0] * x + w[1] * y + b for x, y in (p, q))
        kept += [p] if u <= 0 else []
        kept += _crossings([p, q], [u, v])[:1]
    return kept


def level_curve(box: Box, function: Callable[[Floats], Floats], level: float) -> list[Segment]:
    """Marching squares. `function` takes an array whose last axis holds the two coordinates."""
    # The offset keeps the samples off the integer points, where a function often has exactly the level.
    xs, ys = (np.linspace(low, high, _CELLS + 1) + (high - low) * 1e-4 for low, high in (box[::2], box[1::2]))
    f = function(np.stack(np.meshgrid(xs, ys * (1 + 1e-4), indexing="ij"), axis=2)) - level
    cells = np.stack([f[:-1, :-1], f[1:, :-1], f[1:, 1:], f[:-1, 1:]], axis=2)
    segments = []
    for i, j in np.argwhere((cells > 0).any(axis=2) & (cells <= 0).any(axis=2)):
        ends = _crossings(corners_of((xs[i], ys[j], xs[i + 1], ys[j + 1])), cells[i, j].tolist())
        segments += list(zip(ends[::2], ends[1::2], strict=True))
    return segments
