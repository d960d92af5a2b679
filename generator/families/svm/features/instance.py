"""An SVM that is solved on images, with the points that they came from."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from generator.exact.polynomial import Poly, weighted
from generator.exact.vectors import Matrix, Vector
from generator.families.svm.features.maps import FeatureMap, image
from generator.families.svm.instance import Svm
from generator.families.svm.problem import Polynomial, Problem


@dataclass(frozen=True)
class Lifting:
    points: Matrix  # in the input space
    phi: FeatureMap
    kernel: Polynomial  # of degree 2, whose own feature map is to be completed

    @property
    def dimension(self) -> int:
        return len(self.points[0])


Lifted: TypeAlias = Svm[Lifting]


def lifted(problem: Problem, phi: FeatureMap) -> Problem:
    return replace(problem, points=tuple(image(phi, x) for x in problem.points))


def inputs(ex: Lifted) -> Problem:
    return replace(ex.problem, points=ex.posed.points)


def decision(ex: Lifted, w: Vector, b: Fraction) -> Poly:
    """f(x) = ⟨w, φ(x)⟩ + b"""
    return weighted(w, ex.posed.phi) + ex.problem.conventions.sign * b
