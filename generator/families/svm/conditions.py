"""The KKT conditions, each an exact predicate that yields a witness wherever it fails.

`check` and the families of mistakes pass Intervals; then they fail only where rounding cannot be the cause.
A hard margin is the case ξ = 0 without an upper bound on α.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

from generator.conditions import Violation, Witness
from generator.exact.interval import Span, differs, positive_part
from generator.exact.rational import ONE, ZERO
from generator.exact.vectors import N, Vector, dot
from generator.families.svm.problem import Problem

IN_W = "stationarity-w"
IN_B = "stationarity-b"
PRIMAL = "primal-feasibility"
DUAL = "dual-feasibility"
SLACKNESS = "complementary-slackness"
BOX = "box-constraint"
SLACKS = "slack-complementarity"
HARD_MARGIN = IN_W, IN_B, PRIMAL, DUAL, SLACKNESS


@dataclass(frozen=True)
class Candidate(Generic[N]):
    """Values that claim to solve `problem`. With a kernel, w stays None; `slack` defaults to the least."""

    problem: Problem
    w: Sequence[N] | None
    b: N
    alpha: Sequence[N]
    slack: Sequence[N] | None = None

    def f(self, points: Iterable[Vector]) -> tuple[N, ...]:
        offset = self.b if self.problem.conventions.sign > 0 else -self.b
        if self.w is None:
            return tuple(value + offset for value in self.problem.projections(self.alpha, points))
        w = self.w
        return tuple(dot(w, x) + offset for x in points)

    @cached_property
    def margins(self) -> tuple[N, ...]:
        return self.problem.signed(self.f(self.problem.points))

    @cached_property
    def xi(self) -> Sequence[N]:
        if self.problem.C is None:
            return (ZERO,) * self.problem.size
        return self.slack or tuple(positive_part(1 - m) for m in self.margins)

    @cached_property
    def required(self) -> Sequence[N]:
        """The right-hand sides 1 − ξᵢ of the constraints."""
        return (ONE,) * self.problem.size if self.problem.C is None else tuple(1 - xi for xi in self.xi)


def stationarity_w(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """w = Σαᵢyᵢxᵢ"""
    if c.w is not None:
        for k, (given, summed) in enumerate(zip(c.w, c.problem.weights(c.alpha), strict=True), 1):
            if differs(given, summed):
                yield Witness(k, given, summed)


def stationarity_b(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """Σαᵢyᵢ = 0"""
    if differs(balance := dot(c.alpha, c.problem.labels), 0):
        yield Witness(0, balance, ZERO)


def primal_feasibility(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """mᵢ ≥ 1 − ξᵢ and ξᵢ ≥ 0"""
    if c.problem.C is not None and c.slack is None:
        return  # the least slack is feasible by its definition
    for i, (m, required) in enumerate(zip(c.margins, c.required, strict=True), 1):
        if m < required or required > 1:
            yield Witness(i, m, required)


def dual_feasibility(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """αᵢ ≥ 0"""
    return (Witness(i, a, ZERO) for i, a in enumerate(c.alpha, 1) if a < 0)


def complementary_slackness(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """αᵢ(mᵢ − 1 + ξᵢ) = 0"""
    for i, (a, m, required) in enumerate(zip(c.alpha, c.margins, c.required, strict=True), 1):
        if differs(a, 0) and differs(m, required):
            yield Witness(i, a, m)


def box_constraint(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """αᵢ ≤ C"""
    if c.problem.C is not None:
        yield from (Witness(i, a, c.problem.C) for i, a in enumerate(c.alpha, 1) if a > c.problem.C)


def slack_complementarity(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """(C − αᵢ)ξᵢ = 0"""
    if c.problem.C is not None:
        for i, (a, xi) in enumerate(zip(c.alpha, c.xi, strict=True), 1):
            if differs(a, c.problem.C) and differs(xi, 0):
                yield Witness(i, a, xi)


CONDITIONS: dict[str, Callable[[Candidate[Span]], Iterator[Witness[Span]]]] = {
    IN_W: stationarity_w,
    IN_B: stationarity_b,
    PRIMAL: primal_feasibility,
    DUAL: dual_feasibility,
    SLACKNESS: complementary_slackness,
    BOX: box_constraint,
    SLACKS: slack_complementarity,
}
# What each condition is about. The slacks follow from w and b unless they are given.
QUANTITIES = {
    IN_W: ("w", "alpha"),
    IN_B: ("alpha",),
    PRIMAL: ("w", "b"),
    DUAL: ("alpha",),
    SLACKNESS: ("w", "b", "alpha"),
    BOX: ("alpha",),
    SLACKS: ("w", "b", "alpha"),
}


def violations(candidate: Candidate[N], names: Iterable[str] = CONDITIONS) -> tuple[Violation, ...]:
    found = ((name, list(CONDITIONS[name](_widened(candidate)))) for name in names)
    return tuple(Violation.of(name, witnesses, name not in (IN_W, IN_B)) for name, witnesses in found if witnesses)


def holds(candidate: Candidate[N], *names: str) -> bool:
    """Whether the named conditions hold; all of them if none is named."""
    return not any(next(CONDITIONS[name](_widened(candidate)), None) for name in names or CONDITIONS)


def _widened(candidate: Candidate[Any]) -> Candidate[Span]:
    return candidate  # it is frozen, and every number is a span
