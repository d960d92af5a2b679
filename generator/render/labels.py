"""Where in a plot the points' labels go."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import cos, dist, radians, sin

from generator.render.contours import XY, Segment

# The spots around a point, the nearest ring and the diagonals first.
_AROUND = [
    (r * 1.1 * cos(radians(a)), -r * sin(radians(a)))
    for r in (12.5, 16, 20)
    for a in (40, 320, 140, 220, 0, 180, 90, 270)
]
_REACH = 30
_GOOD_ENOUGH = 14
_MARK, _FLAG = (5.5, 5.5), (7.5, 9.5)  # half the width and height to keep free; subscripts hang low
_HALF_HEIGHT = 4.0  # of a label


@dataclass(frozen=True)
class _Surroundings:
    """What lies near one point."""

    place: XY
    half: float  # the label's width
    taken: list[tuple[XY, XY]]  # marks and labels, each with half its width and height
    rivals: list[XY]  # other points, to which the label might seem to belong
    lines: list[Segment]
    size: XY  # of the figure

    def cost(self, spot: XY) -> float:
        (x, y), own = spot, dist(spot, self.place)
        overlap = sum(
            max(0, min(self.half + wide - abs(x - u), _HALF_HEIGHT + high - abs(y - v)))
            for (u, v), (wide, high) in self.taken
        )
        outside = not (self.half < x < self.size[0] - self.half and 4 < y < self.size[1] - 4)
        mistakable = any(dist(spot, rival) < own + 2 for rival in self.rivals)
        crossings = sum(_is_near(spot, line, 5) for line in self.lines)
        return own + 20 * overlap + 50 * outside + 12 * mistakable + 6 * crossings

    def best(self) -> XY:
        costs = {}
        for dx, dy in _AROUND:
            spot = self.place[0] + dx + (self.half - 5) * ((dx > 1) - (dx < -1)), self.place[1] + dy
            costs[spot] = self.cost(spot)
            if costs[spot] < _GOOD_ENOUGH:
                break
        return min(costs, key=costs.__getitem__)


def placed(
    names: Mapping[XY, list[str]],
    marks: Sequence[XY],
    flags: Sequence[XY],
    ticks: Sequence[XY],
    lines: Sequence[Segment],
    size: XY,
) -> Iterator[tuple[str, XY]]:
    """Each label takes the nearest spot that keeps clear of marks, other labels and, if it can, lines."""
    taken = [*((mark, _FLAG if mark in flags else _MARK) for mark in marks), *((tick, (6.0, 5.5)) for tick in ticks)]
    for place in sorted(names, key=lambda place: -sum(dist(place, mark) < 25 for mark in marks)):
        texts = names[place]
        half = 2.5 + 1.2 * sum(len(text) - 1 for text in texts) + 4 * (len(texts) - 1)
        near = [(at, room) for at, room in taken if dist(at, place) < _REACH + half]
        rivals = [mark for mark in marks if 1 < dist(mark, place) < 1.5 * _REACH]
        crossing = [line for line in lines if _is_near(place, line, _REACH)]
        spot = _Surroundings(place, half, near, rivals, crossing, size).best()
        taken.append((spot, (half, 5.5)))
        yield ", ".join(texts), spot


def _is_near(spot: XY, segment: Segment, reach: float) -> bool:
    (x0, y0), (x1, y1) = segment
    x, y, dx, dy = spot[0] - x0, spot[1] - y0, x1 - x0, y1 - y0
    along, squared = x * dx + y * dy, dx * dx + dy * dy
    if 0 < along < squared:
        return (x * dy - y * dx) ** 2 < reach * reach * squared
    return dist(spot, (x1, y1) if along > 0 else (x0, y0)) < reach
