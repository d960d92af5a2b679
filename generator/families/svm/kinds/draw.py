"""Draw the boundary and the two margin lines. A line is a polynomial in the coordinates that is 0 on it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product

from generator.exact.lines import in_whole_numbers
from generator.exact.polynomial import Poly, linear
from generator.exact.rational import HALF, ONE, QUARTER, ZERO
from generator.exact.surd import Real, sqrt
from generator.exact.vectors import Matrix, Vector, dot, numbered, times, total
from generator.families.svm.figure import Scene, figure
from generator.families.svm.instance import Solved, Svm
from generator.families.svm.kind import SvmKind, as_it_is, levels
from generator.families.svm.kinds.solve_svm import method_for
from generator.families.svm.letters import COORDINATES
from generator.families.svm.sampler import Shape
from generator.families.svm.vocabulary import VOCABULARY
from generator.part import Part, going_on, mistake
from generator.render.figure import Frame
from generator.values import Equations, Own, Points
from generator.vocabulary import Naming, Vocabulary

AXES = COORDINATES[:2]


def f(ex: Solved) -> Poly:
    return linear(AXES, ex.w) + ex.problem.conventions.sign * ex.solution.b


def _class(ex: Solved, label: int) -> Matrix:
    return tuple(x for x, y in zip(ex.problem.points, ex.problem.labels, strict=True) if y == label)


def _mean(points: Matrix) -> Vector:
    return tuple(total(column) / len(points) for column in zip(*points, strict=True))


def _step(p: Vector, q: Vector) -> Vector:
    return q[0] - p[0], q[1] - p[1]


def _bisector(p: Vector, q: Vector) -> Poly:
    return linear(AXES, _step(p, q)) - dot(_step(p, q), _mean((p, q)))


def _closest_pair(ex: Solved) -> tuple[Vector, Vector]:
    return min(product(_class(ex, -1), _class(ex, 1)), key=lambda pair: dot(_step(*pair), _step(*pair)))


def _facing_plus(ex: Solved, line: Poly) -> Poly:
    """With the sign under which it rises towards the class +1."""
    plus, minus = (line.at(AXES, _mean(_class(ex, label))) for label in (1, -1))
    return line if plus >= minus else -line


def _foot(line: Poly) -> Vector:
    """Its point that is nearest to the origin."""
    normal = tuple(line.coefficient(axis) for axis in AXES)
    return times(-line.coefficient() / dot(normal, normal), normal)


def _wrong(lines: Iterable[Poly], right: Poly) -> Iterator[Equations]:
    return ((line,) for line in map(in_whole_numbers, lines) if line != in_whole_numbers(right))


def _with_offset_negated(line: Poly) -> Iterator[Equations]:
    return _wrong([line - 2 * line.coefficient()], line)


@mistake(HALF)
def line_offset_sign(ex: Solved) -> Iterator[Equations]:
    return _with_offset_negated(f(ex))


@mistake(QUARTER)
def closest_pair_bisected(ex: Solved) -> Iterator[Equations]:
    return _wrong([_bisector(*_closest_pair(ex))], f(ex))


@mistake()
def class_means_bisected(ex: Solved) -> Iterator[Equations]:
    return _wrong([_bisector(_mean(_class(ex, -1)), _mean(_class(ex, 1)))], f(ex))


@mistake()
def normal_drawn(ex: Solved) -> Iterator[Equations]:
    """The line that joins the closest pair, instead of one across it."""
    p, q = _closest_pair(ex)
    normal = q[1] - p[1], p[0] - q[0]
    return _wrong([linear(AXES, normal) - dot(normal, p)], f(ex))


def _touching(label: int, ex: Solved, own: Own) -> Iterator[Equations]:
    """Parallel to one's boundary: at the foremost point, at or opposite a support vector, or rightly far off."""
    line = _facing_plus(ex, own.get("boundary", (f(ex),))[0])
    yield (line - label * min(label * line.at(AXES, x) for x in _class(ex, label)),)
    for s in ex.support:
        height = line.at(AXES, ex.problem.points[s - 1])
        if (y := ex.problem.labels[s - 1]) == label or y * height > 0:
            yield (line - label * y * height,)
    shifted = f(ex) - f(ex).at(AXES, _foot(line))
    if in_whole_numbers(shifted) == in_whole_numbers(line):
        yield (shifted - label,)


def _margin(name: str, label: int) -> Part[Solved, Equations]:
    @mistake(HALF)
    def line_offset_sign(ex: Solved) -> Iterator[Equations]:
        return _with_offset_negated(f(ex) - label)

    @mistake(HALF)
    def margins_swapped(ex: Solved) -> Iterator[Equations]:
        return _wrong([f(ex) + label], f(ex) - label)

    @mistake(QUARTER)
    def margin_too_far(ex: Solved) -> Iterator[Equations]:
        return _wrong([f(ex) - 2 * label], f(ex) - label)

    @going_on(QUARTER)
    def margin_from_rescaled_equation(ex: Solved, own: Own) -> Iterator[Equations]:
        line = in_whole_numbers(own.get("boundary", (f(ex),))[0])
        return _wrong([line - level for level in (1, -1)], f(ex) - label)

    swapped = replace(margins_swapped, follows=partial(_touching, -label))
    return Part[Solved, Equations](
        name,
        "line",
        1,
        Naming(("margin",), tolerated=("support", "class", "line")),
        lambda ex: (f(ex) - label,),
        (line_offset_sign, swapped, margin_too_far, margin_from_rescaled_equation),
        all_or_nothing=True,
        needs=("boundary",),
        follow=partial(_touching, label),
        plotted="line",
    )


BOUNDARY = Part[Solved, Equations](
    "boundary",
    "line",
    2,
    Naming(("line",), "trenngerade", tolerated=("f", "support")),
    lambda ex: (f(ex),),
    (line_offset_sign, closest_pair_bisected, class_means_bisected, normal_drawn),
    plotted="line",
)


@dataclass(frozen=True)
class Clearance:
    """How a line fares as a boundary."""

    misplaced: Points  # on it or on the wrong side, so that no scale makes it feasible
    nearest: int
    distance: Real


def _clearance(ex: Solved) -> Callable[[Equations], Clearance]:
    def of(value: Equations) -> Clearance:
        line = _facing_plus(ex, value[0])
        sides = (ex.problem.signed(each.at(AXES, x) for x in ex.problem.points) for each in (line, -line))
        margins = min(sides, key=lambda each: sum(m <= 0 for m in each))  # either side may be meant for +1
        normal = [line.coefficient(axis) for axis in AXES]
        # A root of a student's long decimals would have to be factored.
        distance = Fraction(float(min(margins) ** 2 / dot(normal, normal)) ** 0.5) if min(margins) > 0 else ZERO
        return Clearance(numbered(m <= 0 for m in margins), margins.index(min(margins)) + 1, distance)

    return of


def _two_points(ex: Solved, line: Poly) -> Matrix:
    """To draw it by: near the data, and on the grid if it has such points there."""
    free, solved = (0, 1) if line.coefficient(AXES[1]) else (1, 0)
    centre = _mean(tuple(ex.problem.points[s - 1] for s in ex.support))
    points = []
    for value in (round(centre[free]) + k * ONE for k in range(-6, 7)):
        other = line.solved_for(AXES[solved]).at([AXES[free]], [value])
        points.append((value, other) if solved else (other, value))

    def effort(x: Vector) -> Fraction:
        return dot(_step(centre, x), _step(centre, x)) + 20 * x[solved].denominator

    return tuple(sorted(sorted(points, key=effort)[:2]))


def _can_be_drawn(ex: Solved) -> bool:
    """The strip is not too narrow, and each line has two points at which the portal's handles can be dropped."""
    if ex.solution.norm_squared > 2:
        return False
    plot = figure(ex.problem, Scene(has_axes=True, is_large=True))
    assert plot and plot.frame
    return all(len(_on_half_grid(f(ex) - level, plot.frame)) >= 2 for level in (0, 1, -1))


def _on_half_grid(line: Poly, frame: Frame) -> list[Vector]:
    """Within the plot. A sampled line is parallel to neither axis."""
    step, height = Fraction(frame.step) / 2, line.solved_for(AXES[1])
    left, bottom, right, top = map(Fraction, frame.box)
    across = (left + k * step for k in range(int((right - left) / step) + 1))
    points = ((u, height.at(AXES[:1], [u])) for u in across)
    return [(u, v) for u, v in points if bottom <= v <= top and v % step == 0]


def _facts(ex: Svm[None]) -> dict[str, object]:
    lines = {level: f(ex) - level for level in (0, 1, -1)}
    return {
        **method_for(ex),
        "f": f(ex),
        "lines": [(level, in_whole_numbers(line), _two_points(ex, line)) for level, line in lines.items()],
        "clearance": _clearance(ex),
        "room": sqrt(1 / ex.solution.norm_squared),
    }


_LINE = "boundary decision_boundary separating_line trenngerade trennlinie entscheidungsgrenze geradengleichung"
_VOCABULARY = replace(VOCABULARY, nouns={**VOCABULARY.nouns, "line": _LINE})


class DrawKind(SvmKind[None]):
    def vocabulary(self, instance: Svm[None]) -> Vocabulary:
        return _VOCABULARY


KIND = DrawKind(
    "draw",
    "draw the boundary and the margins, and give each line by its equation or by two points",
    levels(
        (BOUNDARY, _margin("margin_plus", 1), _margin("margin_minus", -1)),
        easy=Shape(size=5, support=2, denominators=(2, 25), per_class=2),
        medium=Shape(size=6, support=3, denominators=(6, 36), per_class=2),
        hard=Shape(size=9, support=3, denominators=(16, 72), reach=7, per_class=3),
    ),
    pose=as_it_is,
    is_fair=_can_be_drawn,
    facts=_facts,
    only_dimension=2,
)
