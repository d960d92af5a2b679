"""A program, as it is written and as its matrices."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from generator.exact.polynomial import Letter, Poly, Variable, indexed, unknown, weighted
from generator.exact.rational import HALF, ZERO
from generator.exact.vectors import Matrix, N, T, Vector, dot, times

X = Letter(0, "x", "x", subject=True)
LAMBDA = Letter(100, "λ", "l", rising=True)
MU = Letter(101, "μ", "m", rising=True)
Relation = Literal["<=", ">=", "="]


@dataclass(frozen=True)
class Constraint:
    left: Poly
    relation: Relation
    right: Poly
    text: str = field(default="", compare=False)  # as an instructor wrote it

    @cached_property
    def function(self) -> Poly:
        """g or h"""
        return self.right - self.left if self.relation == ">=" else self.left - self.right


@dataclass(frozen=True)
class Affine:
    """⟨normal, x⟩ + constant"""

    normal: Vector
    constant: Fraction

    def __call__(self, x: Sequence[N]) -> N:
        return dot(x, self.normal) + self.constant

    def __neg__(self) -> "Affine":
        return Affine(times(-1, self.normal), -self.constant)

    @property
    def linear_part(self) -> "Affine":
        return Affine(self.normal, ZERO)

    @staticmethod
    def coordinate(k: int, size: int, less: Fraction = ZERO) -> "Affine":
        return Affine(tuple(Fraction(i == k) for i in range(size)), -less)


@dataclass(frozen=True)
class Program:
    variables: tuple[Variable, ...]
    objective: Poly
    constraints: tuple[Constraint, ...]
    is_negated: bool = False  # the objective is the negative of one that was to be maximised

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(f"{letter.typed}{index or ''}" for letter, index in self.variables)

    @cached_property
    def inequalities(self) -> tuple[Constraint, ...]:
        return tuple(each for each in self.constraints if each.relation != "=")

    @cached_property
    def equalities(self) -> tuple[Constraint, ...]:
        return tuple(each for each in self.constraints if each.relation == "=")

    @cached_property
    def g(self) -> tuple[Affine, ...]:
        return tuple(self._affine(each.function) for each in self.inequalities)

    @cached_property
    def h(self) -> tuple[Affine, ...]:
        return tuple(self._affine(each.function) for each in self.equalities)

    @cached_property
    def gradient(self) -> tuple[Affine, ...]:
        return tuple(self._affine(self.objective.derivative(variable)) for variable in self.variables)

    @property
    def has_usual_names(self) -> bool:
        """x1, x2, …, or x alone"""
        usual = tuple(f"x{k}" for k in range(1, len(self.names) + 1))
        return self.names == ("x",) or tuple(name.replace("_", "") for name in self.names) == usual

    @property
    def hessian(self) -> Matrix:
        return tuple(each.normal for each in self.gradient)

    @property
    def is_linear(self) -> bool:
        return self.objective.degree < 2

    def as_written(self, values: Sequence[T]) -> tuple[T, ...]:
        """From the inequalities' values and then the equalities', to the constraints' own order."""
        of_g, of_h = iter(values), iter(values[len(self.g) :])
        return tuple(next(of_h if each.relation == "=" else of_g) for each in self.constraints)

    @cached_property
    def multipliers(self) -> tuple[Variable, ...]:
        """A sole equality's μ has no index."""
        return *indexed(LAMBDA, len(self.g)), *(indexed(MU, len(self.h)) if len(self.h) != 1 else [(MU, 0)])

    @cached_property
    def lagrangian(self) -> Poly:
        functions = (each.function for each in (*self.inequalities, *self.equalities))
        return self.objective + weighted((unknown(*each) for each in self.multipliers), functions)

    def f(self, x: Sequence[N]) -> N:
        """For a quadratic, f(x) = f(0) + ⟨x, ∇f(x) + ∇f(0)⟩/2."""
        slopes = [each(x) + each.constant for each in self.gradient]
        return dot(x, slopes) * HALF + self.objective.coefficient()

    def _affine(self, function: Poly) -> Affine:
        return Affine(tuple(function.coefficient(variable) for variable in self.variables), function.coefficient())
