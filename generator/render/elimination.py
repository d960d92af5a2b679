"""A linear system solved by substitution, step by step as at the board."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from markupsafe import Markup

from generator.exact.polynomial import Poly, Variable, lift
from generator.render import formula


@dataclass(frozen=True)
class Equation:
    number: int
    poly: Poly
    changes: int = 0  # how often something has been substituted into it

    @property
    def name(self) -> Markup:
        """1, 1', 1'': a changed equation is no longer the one that is printed as (1)."""
        return Markup(str(self.number) + "'" * self.changes)

    @property
    def former(self) -> Markup:
        return replace(self, changes=self.changes - 1).name

    @property
    def aligned(self) -> Markup:
        return Markup(formula.equation(self.poly, "&=", solved=False))

    @property
    def inline(self) -> Markup:
        return Markup(formula.equation(self.poly, solved=False))


@dataclass(frozen=True)
class Step:
    source: Markup  # the equation that is solved
    solved: Markup  # "α₁ = α₂ + α₃"
    changed: tuple[Equation, ...]  # the others after substituting
    fulfilled: tuple[Markup, ...]  # the others that turned into 0 = 0


@dataclass(frozen=True)
class Elimination:
    equations: tuple[Equation, ...]
    steps: tuple[Step, ...]
    free: tuple[Markup, ...]  # "α₄ = 0" for each unknown that the system leaves open
    back: tuple[Markup, ...]  # back-substitution


def eliminate(system: Sequence[Poly], solution: Mapping[Variable, Fraction]) -> Elimination:
    """`solution` solves the system, and supplies the values of free unknowns."""
    equations = tuple(Equation(n, poly) for n, poly in enumerate(filter(None, system), 1))
    remaining, steps = list(equations), []
    expressed: dict[Variable, Poly] = {}
    while remaining:
        source, unknown = min(((e, v) for e in remaining for v in e.poly.variables), key=lambda pair: _effort(*pair))
        expressed[unknown] = value = source.poly.solved_for(unknown)
        remaining.remove(source)
        touched = [
            Equation(e.number, e.poly.substitute({unknown: value}), e.changes + 1)
            for e in remaining
            if unknown in e.poly.variables
        ]
        now = {e.number: e for e in (*remaining, *touched)}
        remaining = [e for e in now.values() if e.poly]
        solved = Markup(f"{formula.variable(unknown)} = {formula.polynomial(value)}")
        steps.append(
            Step(
                source.name, solved, tuple(e for e in touched if e.poly), tuple(e.former for e in touched if not e.poly)
            )
        )
    free = [v for v in dict.fromkeys(v for e in equations for v in e.poly.variables) if v not in expressed]
    return Elimination(
        equations,
        tuple(steps),
        tuple(Markup(f"{formula.variable(v)} = {formula.number(solution[v])}") for v in free),
        tuple(_substituted(v, value, solution) for v, value in reversed(expressed.items()) if value.variables),
    )


def _effort(equation: Equation, unknown: Variable) -> tuple[object, ...]:
    """Short equations first, and divisions that leave no new fractions."""
    poly = equation.poly
    pivot = poly.coefficient(unknown)
    fractions = sum((poly.coefficient(v) / pivot).denominator > 1 for v in poly.variables)
    return len(poly.variables), fractions, len(poly.terms), abs(pivot)


def _substituted(unknown: Variable, value: Poly, solution: Mapping[Variable, Fraction]) -> Markup:
    numbers = formula.products(
        [*((value.coefficient(v), solution[v]) for v in value.variables), (value.coefficient(), 1)]
    )
    result = formula.polynomial(lift(solution[unknown]))
    return Markup(formula.chain(formula.variable(unknown), formula.polynomial(value), numbers, result))
