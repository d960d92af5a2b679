"""The problem and its KKT conditions, each an exact predicate that yields a witness wherever it fails."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from generator.conditions import Violation, Witness
from generator.exact.interval import positive_part
from generator.exact.rational import ZERO
from generator.exact.surd import Real
from generator.exact.vectors import Reals, Vector, dot, numbered, times, total
from generator.families.svm.conditions import BOX, IN_B, IN_W, PRIMAL, SLACKNESS, SLACKS
from generator.families.svm.problem import Conventions, PointSet
from generator.values import Points


@dataclass(frozen=True)
class Regression(PointSet):
    targets: Vector
    C: Fraction
    epsilon: Fraction
    conventions: Conventions

    def weights(self, beta: Sequence[Real]) -> Reals:
        """The w that belongs to β."""
        return times(self.conventions.scale, (dot(beta, column) for column in zip(*self.points, strict=True)))


@dataclass(frozen=True)
class Fit:
    """Values that claim to solve `problem`. `slack` defaults to the least."""

    problem: Regression
    w: Reals
    b: Real
    beta: Reals
    slack: Reals | None = None

    @cached_property
    def residuals(self) -> Reals:
        problem = self.problem
        offset = problem.conventions.sign * self.b
        return tuple(y - dot(self.w, x) - offset for x, y in zip(problem.points, problem.targets, strict=True))

    @cached_property
    def xi(self) -> Reals:
        return self.slack or tuple(positive_part(abs(r) - self.problem.epsilon) for r in self.residuals)

    @cached_property
    def sides(self) -> tuple[int, ...]:
        """+1 above the graph of f, −1 below it."""
        return tuple(1 if r > 0 else -1 for r in self.residuals)

    @cached_property
    def on_edge(self) -> Points:
        return numbered(abs(r) == self.problem.epsilon for r in self.residuals)

    @cached_property
    def outside(self) -> Points:
        return numbered(abs(r) > self.problem.epsilon for r in self.residuals)

    @property
    def value(self) -> Real:
        return self.problem.conventions.objective * dot(self.w, self.w) + self.problem.C * total(self.xi)


def stationarity_w(c: Fit) -> Iterator[Witness[Real]]:
    """w = Σβᵢxᵢ"""
    pairs = enumerate(zip(c.w, c.problem.weights(c.beta), strict=True), 1)
    return (Witness(k, given, summed) for k, (given, summed) in pairs if given != summed)


def stationarity_b(c: Fit) -> Iterator[Witness[Real]]:
    """Σβᵢ = 0"""
    if (balance := total(c.beta)) != 0:
        yield Witness(0, balance, ZERO)


def primal_feasibility(c: Fit) -> Iterator[Witness[Real]]:
    """|rᵢ| ≤ ε + slack, and no slack is negative"""
    for i, (r, xi) in enumerate(zip(c.residuals, c.xi, strict=True), 1):
        if xi < 0 or abs(r) > c.problem.epsilon + xi:
            yield Witness(i, abs(r), c.problem.epsilon + xi)


def box_constraint(c: Fit) -> Iterator[Witness[Real]]:
    """|βᵢ| ≤ C"""
    return (Witness(i, abs(beta), c.problem.C) for i, beta in enumerate(c.beta, 1) if abs(beta) > c.problem.C)


def complementary_slackness(c: Fit) -> Iterator[Witness[Real]]:
    """βᵢ > 0 only where rᵢ = ε + ξᵢ, and βᵢ < 0 only where rᵢ = −ε − ξᵢ*"""
    for i, (beta, r, xi) in enumerate(zip(c.beta, c.residuals, c.xi, strict=True), 1):
        if beta != 0 and r != (required := (1 if beta > 0 else -1) * (c.problem.epsilon + xi)):
            yield Witness(i, r, required)


def slack_complementarity(c: Fit) -> Iterator[Witness[Real]]:
    """A slack only where |βᵢ| = C"""
    for i, (beta, xi) in enumerate(zip(c.beta, c.xi, strict=True), 1):
        if xi != 0 and abs(beta) != c.problem.C:
            yield Witness(i, beta, xi)


CONDITIONS: dict[str, Callable[[Fit], Iterator[Witness[Real]]]] = {
    IN_W: stationarity_w,
    IN_B: stationarity_b,
    PRIMAL: primal_feasibility,
    BOX: box_constraint,
    SLACKNESS: complementary_slackness,
    SLACKS: slack_complementarity,
}
# What each condition is about. The slacks follow from w and b unless they are given.
QUANTITIES = {
    IN_W: ("w", "beta"),
    IN_B: ("beta",),
    PRIMAL: ("w", "b"),
    BOX: ("beta",),
    SLACKNESS: ("w", "b", "beta"),
    SLACKS: ("w", "b", "beta"),
}


def violations(fit: Fit, names: Iterable[str] = CONDITIONS) -> tuple[Violation, ...]:
    found = ((name, list(CONDITIONS[name](fit))) for name in names)
    return tuple(Violation.of(name, witnesses, name not in (IN_W, IN_B)) for name, witnesses in found if witnesses)
