"""All optimal points, and all optimal multipliers. Both are polyhedra, and any such point goes with any multipliers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from generator.exact.interval import Span, ends, nominal
from generator.exact.linear import echelon
from generator.exact.rational import ONE, ZERO
from generator.exact.surd import Surd
from generator.exact.vectors import Reals, Vector, as_fractions, numbered, total
from generator.families.program.conditions import Candidate
from generator.families.program.problem import Affine
from generator.families.program.solver import Step, feasible_point
from generator.values import Points


@dataclass(frozen=True)
class Polyhedron:
    """Where all g ≤ 0 and all h = 0."""

    member: Vector
    g: tuple[Affine, ...]
    h: tuple[Affine, ...]

    def is_a_point(self, on_step: Step = lambda: None) -> bool:
        """No direction leaves the member along all its tight constraints, and none leads into them."""
        size = len(self.member)
        flat = [each.linear_part for each in self.h]
        tight = [each.linear_part for each in self.g if each(self.member) == 0]
        if _rank(flat) == size:
            return True
        if _rank([*flat, *tight]) < size:
            return False
        inwards = Affine(tuple(map(total, zip(*(each.normal for each in tight), strict=True))), ONE)
        return feasible_point(size, [*tight, inwards], flat, on_step) is None

    def within(self, spans: Sequence[Span | None]) -> Iterator[Reals]:
        """A member with its entries in these ranges, if there is one."""
        size = len(self.member)
        ranges = {k: ends(span) for k, span in enumerate(spans) if span is not None}
        if any(isinstance(end, Surd) for pair in ranges.values() for end in pair):
            typed: Reals = tuple(self.member[k] if span is None else nominal(span) for k, span in enumerate(spans))
            if all(each(typed) <= 0 for each in self.g) and all(each(typed) == 0 for each in self.h):
                yield typed
            return
        box = []
        for k, (low, high) in ((k, as_fractions(pair)) for k, pair in ranges.items()):
            box += [-Affine.coordinate(k, size, low), Affine.coordinate(k, size, high)]
        if (found := feasible_point(size, [*self.g, *box], self.h)) is not None:
            yield found


def _rank(functions: Sequence[Affine]) -> int:
    return len(echelon([each.normal for each in functions])) if functions else 0


def optimal_points(optimum: Candidate[Fraction]) -> Polyhedron:
    """Feasible, with the same gradient, and tight wherever λ > 0."""
    program, x = optimum.program, tuple(optimum.x)
    same_slope = (Affine(each.normal, -each.linear_part(x)) for each in program.gradient)
    tight = (each for each, multiplier in zip(program.g, optimum.lambdas, strict=True) if multiplier)
    return Polyhedron(x, program.g, (*program.h, *same_slope, *tight))


def optimal_multipliers(optimum: Candidate[Fraction]) -> Polyhedron:
    """λ and then μ: stationary, not negative, and 0 at an inactive inequality."""
    program, size = optimum.program, len(optimum.program.constraints)
    stationary = (
        Affine(tuple(each.normal[k] for each in (*program.g, *program.h)), slope(optimum.x))
        for k, slope in enumerate(program.gradient)
    )
    signs = tuple(-Affine.coordinate(i, size) for i, g in enumerate(optimum.g) if not g)
    idle = (Affine.coordinate(i, size) for i, g in enumerate(optimum.g) if g)
    return Polyhedron((*optimum.lambdas, *optimum.mus), signs, (*stationary, *idle))


@lru_cache(maxsize=64)
def active_sets(optimum: Candidate[Fraction]) -> tuple[Points, ...]:
    """Those of all optimal points. With x = y/t and t ≥ 1, a strict g(x) < 0 can be written as t·g(x) ≤ −1."""
    points, always = optimal_points(optimum), numbered(optimum.lambdas)
    size, others = len(points.member) + 1, [i for i in range(1, len(points.g) + 1) if i not in always]

    def scaled(function: Affine, room: Fraction = ZERO) -> Affine:
        return Affine((*function.normal, function.constant), room)

    def occurs(further: Sequence[int]) -> bool:
        strict = [scaled(points.g[i - 1], ONE) for i in others if i not in further]
        tight = [scaled(each) for each in (*points.h, *(points.g[i - 1] for i in further))]
        return feasible_point(size, [*strict, -Affine.coordinate(size - 1, size, ONE)], tight) is not None

    choices = (each for count in range(len(others) + 1) for each in combinations(others, count))
    return tuple(always.union(further) for further in choices if occurs(further))
