"""The KKT conditions, each an exact predicate that yields a witness wherever it fails.

`check` and the families of mistakes pass Intervals; then they fail only where rounding cannot be the cause.
A hard margin is the case ξ = 0 without an upper bound on α.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from generator.exact.interval import differs, nominal, positive_part
from generator.exact.vectors import ZERO, Real, dot
from generator.families.svm.problem import Problem


@dataclass(frozen=True)
class Candidate:
    """Values that claim to solve `problem`. With a kernel, w stays None; `slack` defaults to the least."""

    problem: Problem
    w: Sequence[Real] | None
    b: Real
    alpha: Sequence[Real]
    slack: Sequence[Real] | None = None

    def f(self, points: Iterable[Sequence[Real]]) -> tuple[Real, ...]:
        offset = self.b if self.problem.conventions.sign > 0 else -self.b
        if self.w is None:
            return tuple(value + offset for value in self.problem.projections(self.alpha, points))
        plane = (*self.w, offset)
        return tuple(dot(plane, (*x, 1)) for x in points)

    @cached_property
    def margins(self) -> tuple[Real, ...]:
        return self.problem.signed(self.f(self.problem.points))

    @cached_property
    def xi(self) -> Sequence[Real]:
        if self.problem.C is None:
            return (ZERO,) * self.problem.size
        return self.slack or tuple(positive_part(1 - m) for m in self.margins)

    @cached_property
    def required(self) -> Sequence[Real]:
        """The right-hand sides 1 − ξᵢ of the constraints."""
        return (1,) * self.problem.size if self.problem.C is None else tuple(1 - xi for xi in self.xi)


@dataclass(frozen=True)
class Witness:
    """Where a condition fails (a point or a component of w; 0 for neither) and its two sides there."""

    at: int
    left: Real
    right: Real


@dataclass(frozen=True)
class Violation:
    condition: str
    witnesses: tuple[Witness, ...]

    @property
    def points(self) -> list[int]:
        return [] if self.condition.startswith("stationarity") else sorted({w.at for w in self.witnesses})

    def __str__(self) -> str:
        return self.condition + (f" at {', '.join(map(str, self.points))}" if self.points else "")


def stationarity_w(c: Candidate) -> Iterator[Witness]:
    """w = Σαᵢyᵢxᵢ"""
    if c.w is not None:
        for k, (given, summed) in enumerate(zip(c.w, c.problem.weights(c.alpha), strict=True), 1):
            if differs(given, summed):
                yield Witness(k, given, summed)


def stationarity_b(c: Candidate) -> Iterator[Witness]:
    """Σαᵢyᵢ = 0"""
    if differs(balance := dot(c.alpha, c.problem.labels), 0):
        yield Witness(0, balance, ZERO)


def primal_feasibility(c: Candidate) -> Iterator[Witness]:
    """mᵢ ≥ 1 − ξᵢ and ξᵢ ≥ 0"""
    if c.problem.C is not None and c.slack is None:
        return  # the least slack is feasible by its definition
    for i, (m, required) in enumerate(zip(c.margins, c.required, strict=True), 1):
        if m < required or required > 1:
            yield Witness(i, m, required)


def dual_feasibility(c: Candidate) -> Iterator[Witness]:
    """αᵢ ≥ 0"""
    return (Witness(i, a, ZERO) for i, a in enumerate(c.alpha, 1) if a < 0)


def complementary_slackness(c: Candidate) -> Iterator[Witness]:
    """αᵢ(mᵢ − 1 + ξᵢ) = 0"""
    for i, (a, m, required) in enumerate(zip(c.alpha, c.margins, c.required, strict=True), 1):
        if differs(a, 0) and differs(m, required):
            yield Witness(i, a, m)


def box_constraint(c: Candidate) -> Iterator[Witness]:
    """αᵢ ≤ C"""
    if c.problem.C is not None:
        yield from (Witness(i, a, c.problem.C) for i, a in enumerate(c.alpha, 1) if a > c.problem.C)


def slack_complementarity(c: Candidate) -> Iterator[Witness]:
    """(C − αᵢ)ξᵢ = 0"""
    if c.problem.C is not None:
        for i, (a, xi) in enumerate(zip(c.alpha, c.xi, strict=True), 1):
            if differs(a, c.problem.C) and differs(xi, 0):
                yield Witness(i, a, xi)


CONDITIONS: dict[str, Callable[[Candidate], Iterator[Witness]]] = {
    "stationarity-w": stationarity_w,
    "stationarity-b": stationarity_b,
    "primal-feasibility": primal_feasibility,
    "dual-feasibility": dual_feasibility,
    "complementary-slackness": complementary_slackness,
    "box-constraint": box_constraint,
    "slack-complementarity": slack_complementarity,
}
# What each condition is about. The slacks follow from w and b unless they are given.
QUANTITIES = {
    "stationarity-w": ("w", "alpha"),
    "stationarity-b": ("alpha",),
    "primal-feasibility": ("w", "b"),
    "dual-feasibility": ("alpha",),
    "complementary-slackness": ("w", "b", "alpha"),
    "box-constraint": ("alpha",),
    "slack-complementarity": ("w", "b", "alpha"),
}
HARD_MARGIN = IN_W, IN_B, PRIMAL, DUAL, SLACKNESS = tuple(CONDITIONS)[:5]


def violations(candidate: Candidate, names: Iterable[str] = CONDITIONS) -> tuple[Violation, ...]:
    found = (
        Violation(name, tuple(Witness(w.at, nominal(w.left), nominal(w.right)) for w in witnesses))
        for name in names
        if (witnesses := list(CONDITIONS[name](candidate)))
    )
    return tuple(found)


def holds(candidate: Candidate, *names: str) -> bool:
    """Whether the named conditions hold; all of them if none is named."""
    return not any(next(CONDITIONS[name](candidate), None) for name in names or CONDITIONS)
