"""A program's calculations written out, for worked solutions and feedback. Each gives Typst mathematics."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from markupsafe import Markup

from generator.conditions import Violation
from generator.exact.polynomial import Poly, Variable, reduced, unknown
from generator.exact.rational import ONE
from generator.exact.surd import Real
from generator.exact.vectors import dot
from generator.families.program.cases import guesses, multipliers_at, stationary_for
from generator.families.program.conditions import Candidate, violations
from generator.families.program.instance import Solved
from generator.families.program.problem import Affine, Constraint, Program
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


class Notes:
    """What needs no optimum."""

    def __init__(self, program: Program) -> None:
        self._program = program

    @property
    def arguments(self) -> Markup:
        """`x`, or the instructor's names for its entries."""
        program = self._program
        return Markup("x" if program.has_usual_names else ", ".join(map(formula.variable, program.variables)))

    @property
    def point(self) -> Markup:
        return Markup(f"({self.arguments})") if "," in self.arguments else self.arguments

    @property
    def multipliers(self) -> Markup:
        """As arguments."""
        return Markup(", ".join(letter for letter, some in (("λ", self._program.g), ("μ", self._program.h)) if some))

    def assigned(self, c: Candidate[Fraction]) -> list[Markup]:
        pairs = zip(self._program.multipliers, c.multipliers, strict=True)
        return [Markup(f"{formula.variable(name)} = {formula.number(value)}") for name, value in pairs]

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

    def function_at(self, at: int, x: Sequence[Real], decimals: bool = False) -> Markup:
        each = (*self._program.g, *self._program.h)[at - 1]
        terms = formula.products(_terms(each, x), decimals)
        return Markup(
            formula.calculation(f"{self.name(at)} ({self.arguments})", terms, result=each(x), decimals=decimals)
        )

    def slope_at(self, k: int, c: Candidate[Real], decimals: bool = False) -> Markup:
        program = self._program
        pulls = zip((each.normal[k - 1] for each in (*program.g, *program.h)), (*c.lambdas, *c.mus), strict=True)
        terms = formula.products([*_terms(program.gradient[k - 1], c.x), *pulls], decimals)
        name = f"(∂ L)/(∂ {self.variable(k)})"
        return Markup(formula.calculation(name, terms, result=c.slopes[k - 1], decimals=decimals))

    def gradient_at(self, k: int, x: Sequence[Fraction]) -> Markup:
        slope, name = self._program.gradient[k - 1], f"(∂ f)/(∂ {self.variable(k)})"
        general = formula.polynomial(self._program.objective.derivative(self._program.variables[k - 1]))
        return Markup(formula.calculation(name, general, formula.products(_terms(slope, x)), result=slope(x)))

    def combination(self, c: Candidate[Fraction]) -> Markup:
        """Σλᵢ∇gᵢ + Σμⱼ∇hⱼ"""
        normals = [each.normal for each in (*self._program.g, *self._program.h)]
        result = [dot(c.multipliers, column) for column in zip(*normals, strict=True)]
        if len(result) == 1:
            terms = formula.products((y, normal[0]) for y, normal in zip(c.multipliers, normals, strict=True))
        else:
            terms = formula.combination(zip(c.multipliers, map(formula.column, normals), strict=True))
        return Markup(formula.chain("v", terms, formula.column(result)))

    def evaluated(self, name: str, function: Poly, c: Candidate[Fraction]) -> Markup:
        at = dict(zip((*self._program.variables, *self._program.multipliers), c.numbers, strict=True))
        pairs = [(function.terms[m], prod((at[v] for v in m), start=ONE)) for m in formula.in_order(function.terms)]
        return Markup(formula.calculation(name, formula.products(pairs), result=function.at(at, at.values())))


class Working(Notes):
    def __init__(self, ex: Solved) -> None:
        super().__init__(ex.program)
        self._ex = ex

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

    def cases(self) -> list[list[Case]]:
        """Up to the first that meets all conditions. Neighbours whose equations have no solution stand together."""
        found: list[list[Case]] = []
        for case in map(self._case, guesses(self._program)):
            if found and not (case.candidate or found[-1][-1].candidate):
                found[-1].append(case)
            else:
                found.append([case])
            if case.candidate and not case.broken:
                break
        return found

    def _case(self, active: Points) -> Case:
        program, candidate = self._program, stationary_for(self._program, active)
        idle = [each for i, each in enumerate(program.multipliers[: len(program.g)], 1) if i not in active]
        zeros = [Markup(formula.variable(each)) for each in idle]
        if not candidate:
            return Case(active, zeros, None, None, None)
        functions = [function for _, function in self.functions_by_multipliers()]
        tight = [function for at, function in enumerate(functions, 1) if at in active or at > len(program.g)]
        equations = [*([] if self.point_by_multipliers() else self.derivatives()), *tight]
        values = dict(zip((*program.variables, *program.multipliers), candidate.numbers, strict=True))
        system = eliminate([each.substitute(dict.fromkeys(idle, 0)) for each in equations], values)
        broken = sorted(violations(candidate), key=lambda violation: violation.condition)  # a sign is seen first
        return Case(active, zeros, system, candidate, next(iter(broken), None))

    def value(self) -> Markup:
        name = "f(x^*)" if self._program.has_usual_names else f"f({self.arguments})"
        return self.evaluated(name, self._program.objective, self._ex.optimum)

    def by_variables(self) -> Markup:
        """The Lagrangian of a linear program, as its constant plus each variable times its factor."""
        pairs = zip(self.derivatives(), self._program.variables, strict=True)
        terms = (f"({formula.polynomial(slope)}) {formula.variable(variable)}" for slope, variable in pairs)
        return Markup(" \\ & quad + ".join([formula.polynomial(self._ex.dual.function), *terms]))

    def at_the_minimiser(self) -> list[tuple[Markup, Poly]]:
        """f, and each further term of the Lagrangian."""
        program, point = self._program, self._ex.dual.minimiser
        terms = (
            (Markup(f"{formula.variable(multiplier)} {name}"), unknown(*multiplier) * each.function.substitute(point))
            for multiplier, (name, each) in zip(program.multipliers, self.functions(), strict=True)
        )
        return [(Markup("f"), program.objective.substitute(point)), *terms]

    def vertices(self) -> list[Candidate[Fraction]]:
        """Of a linear program's dual: the basic solutions that have no negative λ."""
        program, ex = self._program, self._ex
        found = filter(None, (multipliers_at(program, ex.x, active) for active in guesses(program)))
        return list(dict.fromkeys([*(c for c in found if min(c.lambdas, default=0) >= 0), ex.optimum]))


def _terms(function: Affine, x: Sequence[Real]) -> list[tuple[Real, Real]]:
    return [*zip(function.normal, x, strict=True), (function.constant, ONE)]
