"""The KKT conditions of a program, each an exact predicate that yields a witness wherever it fails.

A witness of primal feasibility counts the inequalities first, and then the equalities.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

from generator.conditions import Violation, Witness
from generator.exact.interval import Span, differs
from generator.exact.rational import ZERO
from generator.exact.vectors import N, dot
from generator.families.program.problem import Program

STATIONARITY = "stationarity"
PRIMAL = "primal-feasibility"
DUAL = "dual-feasibility"
SLACKNESS = "complementary-slackness"


@dataclass(frozen=True)
class Candidate(Generic[N]):
    program: Program
    x: Sequence[N]
    lambdas: Sequence[N]
    mus: Sequence[N]

    @property
    def multipliers(self) -> tuple[N, ...]:
        return tuple(self.lambdas) + tuple(self.mus)

    @property
    def numbers(self) -> tuple[N, ...]:
        return tuple(self.x) + self.multipliers

    @cached_property
    def g(self) -> tuple[N, ...]:
        return tuple(each(self.x) for each in self.program.g)

    @cached_property
    def h(self) -> tuple[N, ...]:
        return tuple(each(self.x) for each in self.program.h)

    @cached_property
    def slopes(self) -> tuple[N, ...]:
        """∇ₓL"""
        program = self.program
        return tuple(
            slope(self.x)
            + dot(self.lambdas, [each.normal[k] for each in program.g])
            + dot(self.mus, [each.normal[k] for each in program.h])
            for k, slope in enumerate(program.gradient)
        )


def stationarity(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """∇f + Σλᵢ∇gᵢ + Σμⱼ∇hⱼ = 0"""
    return (Witness(k, slope, ZERO) for k, slope in enumerate(c.slopes, 1) if differs(slope, 0))


def primal_feasibility(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """gᵢ ≤ 0 and hⱼ = 0"""
    yield from (Witness(i, g, ZERO) for i, g in enumerate(c.g, 1) if g > 0)
    yield from (Witness(j, h, ZERO) for j, h in enumerate(c.h, len(c.g) + 1) if differs(h, 0))


def dual_feasibility(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """λᵢ ≥ 0, while μ is free"""
    return (Witness(i, each, ZERO) for i, each in enumerate(c.lambdas, 1) if each < 0)


def complementary_slackness(c: Candidate[Span]) -> Iterator[Witness[Span]]:
    """λᵢgᵢ = 0"""
    pairs = enumerate(zip(c.lambdas, c.g, strict=True), 1)
    return (Witness(i, each, g) for i, (each, g) in pairs if differs(each, 0) and differs(g, 0))


CONDITIONS: dict[str, Callable[[Candidate[Span]], Iterator[Witness[Span]]]] = {
    STATIONARITY: stationarity,
    PRIMAL: primal_feasibility,
    DUAL: dual_feasibility,
    SLACKNESS: complementary_slackness,
}
FOUR = tuple(CONDITIONS)
QUANTITIES = {STATIONARITY: ("x", "lambda", "mu"), PRIMAL: ("x",), DUAL: ("lambda",), SLACKNESS: ("x", "lambda")}


def violations(candidate: Candidate[Any], names: Iterable[str] = FOUR) -> tuple[Violation, ...]:
    found = ((name, list(CONDITIONS[name](candidate))) for name in names)
    return tuple(Violation.of(name, witnesses, name != STATIONARITY) for name, witnesses in found if witnesses)
