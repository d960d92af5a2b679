"""Points with their targets, the tube, and a student's own line."""

from collections import defaultdict
from dataclasses import dataclass

from generator.exact.surd import as_float
from generator.families.svm.figure import draw_plane
from generator.families.svm.regression.conditions import Fit, Regression
from generator.render.contours import XY
from generator.render.figure import LEFT, Figure, grid, grid_step
from generator.render.labels import placed
from generator.values import Points


@dataclass(frozen=True)
class Scene:
    """What to draw besides the data."""

    tube: Fit | None = None
    own: Fit | None = None
    ringed: Points = frozenset()
    flagged: Points = frozenset()
    is_confirmed: bool = False  # `tube` is a student's, and it is the optimum. Its slacks are for them to find.


def figure(problem: Regression, scene: Scene) -> Figure | None:
    """None unless the points lie on a line."""
    if problem.dimension > 1:
        return None
    stretch = _stretch(problem)
    points = [(float(x), stretch * float(y)) for (x,), y in zip(problem.points, problem.targets, strict=True)]
    drawn, box, place = grid(points)
    drawn.ticks = [(f"{float(text) / stretch:g}" if at[0] < LEFT else text, at) for text, at in drawn.ticks]
    epsilon = float(problem.epsilon)
    for style, fit in (("plane", scene.tube), ("own", scene.own)):
        if fit:
            # The tube is where |f(x) − y| / ε ≤ 1.
            normal = as_float(fit.w[0]) / epsilon, -1 / (stretch * epsilon)
            offset = problem.conventions.sign * as_float(fit.b) / epsilon
            draw_plane(drawn, box, place, normal, offset, style)
    places, names = [place(point) for point in points], defaultdict[XY, list[str]](list)
    for i, ((x, y), at) in enumerate(zip(points, places, strict=True), 1):
        if scene.tube and not scene.is_confirmed and i in scene.tube.outside:
            slack = stretch * scene.tube.sides[i - 1] * as_float(scene.tube.xi[i - 1])
            drawn.lines["arrow"].append((at, place((x, y - slack))))
        drawn.marks += [(mark, at) for mark, chosen in (("ring", scene.ringed), ("flag", scene.flagged)) if i in chosen]
        drawn.marks.append(("plus", at))
        names[at].append(f"x_{i}")
    lines = [s for style in ("plane", "own", "plane-edge", "arrow", "axis") for s in drawn.lines.get(style, ())]
    flags = [places[i - 1] for i in scene.flagged]
    drawn.labels += placed(names, places, flags, [at for _, at in drawn.ticks], lines, (drawn.width, drawn.height))
    return drawn


def _stretch(problem: Regression) -> float:
    """By which the targets are drawn, since their unit need not be that of the points."""
    across, up = (float(max(each) - min(each)) for each in ([x for (x,) in problem.points], problem.targets))
    return grid_step(across) / grid_step(up) if across and up and not across / 3 < up < 3 * across else 1.0
