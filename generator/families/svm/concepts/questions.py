"""What `concepts` adds to solved data. A star marks the optimum, which the sheet shows; mᵢ = yᵢf(xᵢ) there."""

from fractions import Fraction
from typing import TypeAlias

from generator.exact.vectors import dot
from generator.families.svm.instance import Solved, Svm
from generator.options import Model, Rational

Numbers: TypeAlias = tuple[Rational, ...]


class Statement(Model):
    """The sections `statement.NAME` and `reason.NAME` word it. Whether it holds depends on its points and numbers."""

    name: str
    holds: bool
    points: tuple[int, ...] = ()  # by their numbers, from 1
    numbers: Numbers = ()


class Plane(Model):
    w: Numbers
    b: Rational


class Growth(Model):
    """Of the data."""

    points: int
    coordinates: int


class Scaling(Model):
    """A book minimises factor·‖w‖² subject to yᵢf(xᵢ) ≥ level."""

    factor: Rational
    level: int


class Signs(Model):
    """A book writes L = objective + outer·Σμᵢgᵢ, with gᵢ = slope·(yᵢf(xᵢ) − 1) or else slope·(f(xᵢ) − yᵢ)."""

    point: int
    outer: int
    slope: int
    has_label: bool


class Questions(Model):
    plane: Plane  # at which L is maximised over α
    alpha: Numbers  # at which L is minimised over w and b
    v: Numbers  # of vᵀQv
    growth: Growth
    scaling: Scaling
    signs: Signs
    duality: tuple[Statement, ...]
    sparsity: tuple[Statement, ...]


Asked: TypeAlias = Svm[Questions]


def optimal_value(ex: Solved) -> Fraction:
    return ex.problem.conventions.objective * ex.solution.norm_squared


def quadratic_form(ex: Solved, v: tuple[Fraction, ...]) -> Fraction:
    """vᵀQv = ‖Σvᵢyᵢxᵢ‖²"""
    summed = ex.problem.weighted_sum(v)
    return dot(summed, summed)
