"""Polynomials with rational coefficients, and systems of linear equations."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import NamedTuple, TypeAlias

from generator.exact.rational import ONE, ZERO


class Letter(NamedTuple):
    """A family's name for some of its unknowns."""

    rank: int  # letters are written, and eliminated, in this order
    symbol: str  # as Typst mathematics
    typed: str  # on a keyboard
    rising: bool = False  # a polynomial in such letters alone begins with its linear terms
    subject: bool = False  # an equation is written as solved for it, where it has that form


Variable: TypeAlias = tuple[Letter, int]  # the index is 0 where there is none
Monomial: TypeAlias = tuple[Variable, ...]


@dataclass(frozen=True)
class Poly:
    terms: Mapping[Monomial, Fraction]

    @staticmethod
    def of(terms: Iterable[tuple[Monomial, Fraction]]) -> Poly:
        sums: dict[Monomial, Fraction] = {}
        for monomial, coefficient in terms:
            sums[monomial] = sums[monomial] + coefficient if monomial in sums else coefficient
        return Poly({monomial: coefficient for monomial, coefficient in sums.items() if coefficient})

    def __add__(self, other: Operand) -> Poly:
        return Poly.of([*self.terms.items(), *lift(other).terms.items()])

    def __mul__(self, other: Operand) -> Poly:
        pairs = [(one, two) for two in lift(other).terms.items() for one in self.terms.items()]
        return Poly.of((tuple(sorted(m + n)), c * d) for (m, c), (n, d) in pairs)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Poly:
        return Poly({monomial: -coefficient for monomial, coefficient in self.terms.items()})

    def __sub__(self, other: Operand) -> Poly:
        return self + -lift(other)

    def __rsub__(self, other: Operand) -> Poly:
        return -self + lift(other)

    def __pow__(self, exponent: int) -> Poly:
        return self * self ** (exponent - 1) if exponent else lift(ONE)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def coefficient(self, *variables: Variable) -> Fraction:
        return self.terms.get(variables, ZERO)

    @property
    def degree(self) -> int:
        return max(map(len, self.terms), default=0)

    @property
    def variables(self) -> list[Variable]:
        return sorted({variable for monomial in self.terms for variable in monomial})

    def substitute(self, values: Mapping[Variable, Operand]) -> Poly:
        terms: list[tuple[Monomial, Fraction]] = []
        for monomial, coefficient in self.terms.items():
            product = Poly({tuple(v for v in monomial if v not in values): coefficient})
            for variable in monomial:
                if variable in values:
                    product *= values[variable]
            terms += product.terms.items()
        return Poly.of(terms)

    def at(self, variables: Iterable[Variable], values: Iterable[Fraction]) -> Fraction:
        """Its value, with 0 for any other variable."""
        known = dict(zip(variables, values, strict=True))
        return sum((prod((known.get(v, ZERO) for v in m), start=c) for m, c in self.terms.items()), ZERO)

    def derivative(self, variable: Variable) -> Poly:
        return Poly.of(
            (monomial[:i] + monomial[i + 1 :], coefficient)
            for monomial, coefficient in self.terms.items()
            for i, factor in enumerate(monomial)
            if factor == variable
        )

    def solved_for(self, variable: Variable) -> Poly:
        """What `variable` equals where this linear polynomial is zero."""
        return Poly({(variable,): ONE}) - self * (1 / self.coefficient(variable))


Operand: TypeAlias = Poly | Fraction | int


def lift(value: Operand) -> Poly:
    return value if isinstance(value, Poly) else Poly({(): Fraction(value)} if value else {})


def unknown(letter: Letter, index: int = 0) -> Poly:
    return Poly({((letter, index),): ONE})


def indexed(letter: Letter, count: int) -> tuple[Variable, ...]:
    return tuple((letter, index) for index in range(1, count + 1))


def linear(variables: Iterable[Variable], coefficients: Iterable[Fraction]) -> Poly:
    return Poly.of(((variable,), c) for variable, c in zip(variables, coefficients, strict=True))


def weighted(factors: Iterable[Operand], polynomials: Iterable[Poly]) -> Poly:
    """Σ factor·polynomial"""
    products = (polynomial * factor for factor, polynomial in zip(factors, polynomials, strict=True))
    return Poly.of(term for product in products for term in product.terms.items())


def reduced(equations: Iterable[Poly]) -> tuple[Poly, ...]:
    """The reduced echelon form of linear equations `… = 0`: equal for equivalent systems."""
    solved: dict[Variable, Poly] = {}
    for equation in equations:
        rest = equation.substitute(solved)
        if rest.variables:
            pivot = rest.variables[0]
            step = {pivot: rest.solved_for(pivot)}
            solved = {variable: value.substitute(step) for variable, value in solved.items()} | step
        elif rest:
            return (lift(ONE),)
    return tuple(unknown(*variable) - solved[variable] for variable in sorted(solved))
