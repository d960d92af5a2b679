"""A program's calculations written out, for worked solutions and feedback. Each gives Typst mathematics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from markupsafe import Markup

from generator.conditions import Violation
from generator.exact.polynomial import Poly, Variable, reduced
from generator.exact.rational import ONE
from generator.exact.surd import Real
from generator.families.program.cases import guesses, stationary_for
from generator.families.program.conditions import Candidate, violations
from generator.families.program.instance import Solved
from generator.families.program.problem import Affine, Constraint
from generator.render import formula
from generator.render.elimination import Elimination, eliminate
from generator.values import Points


@dataclass(frozen=True)
class Case:
    active: Points
    zeros: list[Markup]  # the multipliers that it sets to 0
    system: Elimination | None  # None if its equations contradict each other
    candidate: Candidate[Fraction] | None
    broken: Violation | None


class Working:
    def __init__(self, ex: Solved) -> None:
        self._ex, self._program = ex, ex.program

    def constraint(self, each: Constraint) -> Markup:
        return Markup(f"{formula.polynomial(each.left)} &{each.relation} {formula.polynomial(each.right)}")

    def name(self, at: int) -> Markup:
        """Of a constraint, with the inequalities counted first."""
        count = len(self._program.g)
        return Markup(f"g_{at}" if at <= count else "h" if len(self._program.h) == 1 else f"h_{at - count}")

    def functions(self) -> list[tuple[Markup, Constraint]]:
        ordered = (*self._program.inequalities, *self._program.equalities)
        return [(self.name(at), each) for at, each in enumerate(ordered, 1)]

    def variable(self, k: int) -> Markup:
        return Markup(formula.variable(self._program.variables[k - 1]))

    def lagrangian_terms(self) -> list[Markup]:
        pairs = zip(self._program.multipliers, self.functions(), strict=True)
        return [Markup(f"{formula.variable(m)} ({formula.polynomial(each.function)})") for m, (_, each) in pairs]

    def derivatives(self) -> list[Poly]:
        return [self._program.lagrangian.derivative(variable) for variable in self._program.variables]

    def point_by_multipliers(self) -> dict[Variable, Poly]:
        """Stationarity solved for the variables; nothing if it does not fix them."""
        rows, variables = reduced(self.derivatives()), self._program.variables
        if [row.variables[:1] for row in rows] != [[variable] for variable in variables]:
            return {}
        return {variable: row.solved_for(variable) for variable, row in zip(variables, rows, strict=True)}

    def functions_by_multipliers(self) -> list[tuple[Markup, Poly]]:
        point = self.point_by_multipliers()
        return [(name, each.function.substitute(point)) for name, each in self.functions()]

    def cases(self) -> Iterator[Case]:
        """Up to the first that meets all conditions."""
        for active in guesses(self._program):
            yield (case := self._case(active))
            if case.candidate and not case.broken:
                return

    def _case(self, active: Points) -> Case:
        program, candidate = self._program, stationary_for(self._program, active)
        idle = [each for i, each in enumerate(program.multipliers[: len(program.g)], 1) if i not in active]
        zeros = [Markup(formula.variable(each)) for each in idle]
        if not candidate:
            return Case(active, zeros, None, None, None)
        functions = [function for _, function in self.functions_by_multipliers()]
        tight = [function for at, function in enumerate(functions, 1) if at in active or at > len(program.g)]
        equations = [*([] if self.point_by_multipliers() else self.derivatives()), *tight]
        numbers = (*candidate.x, *candidate.lambdas, *candidate.mus)
        values = dict(zip((*program.variables, *program.multipliers), numbers, strict=True))
        system = eliminate([each.substitute(dict.fromkeys(idle, 0)) for each in equations], values)
        broken = sorted(violations(candidate), key=lambda violation: violation.condition)  # a sign is seen first
        return Case(active, zeros, system, candidate, next(iter(broken), None))

    def function_at(self, at: int, x: Sequence[Real], decimals: bool = False) -> Markup:
        each = (*self._program.g, *self._program.h)[at - 1]
        terms = formula.products(_terms(each, x), decimals)
        return Markup(formula.calculation(f"{self.name(at)} (x)", terms, result=each(x), decimals=decimals))

    def slope_at(self, k: int, c: Candidate[Real], decimals: bool = False) -> Markup:
        program = self._program
        pulls = zip((each.normal[k - 1] for each in (*program.g, *program.h)), (*c.lambdas, *c.mus), strict=True)
        terms = formula.products([*_terms(program.gradient[k - 1], c.x), *pulls], decimals)
        name = f"(∂ L)/(∂ {self.variable(k)})"
        return Markup(formula.calculation(name, terms, result=c.slopes[k - 1], decimals=decimals))

    def value(self) -> Markup:
        at = dict(zip(self._program.variables, self._ex.x, strict=True))
        monomials = formula.in_order(self._program.objective.terms)
        pairs = [(self._program.objective.terms[m], prod((at[each] for each in m), start=ONE)) for m in monomials]
        return Markup(formula.calculation("f(x^*)", formula.products(pairs), result=self._ex.value))


def _terms(function: Affine, x: Sequence[Real]) -> list[tuple[Real, Real]]:
    return [*zip(function.normal, x, strict=True), (function.constant, ONE)]
