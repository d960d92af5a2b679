"""Regression as the rest of the program sees it. Its instance is the optimal fit."""

from collections.abc import Collection, Hashable, Mapping
from typing import cast

from generator.conditions import Claim
from generator.exact.vectors import Matrix
from generator.families.svm.regression.conditions import CONDITIONS, QUANTITIES, Fit, violations
from generator.families.svm.regression.figure import Scene, figure
from generator.families.svm.regression.options import RegressionRequest
from generator.families.svm.regression.working import Working
from generator.families.svm.relatives import Relative
from generator.families.svm.vocabulary import VOCABULARY
from generator.render import formula
from generator.values import Json, Own, Points
from generator.vocabulary import Vocabulary

_VOCABULARY = Vocabulary(
    letters={**VOCABULARY.letters, "β": "beta ß", "ε": "epsilon eps ϵ"},
    indexed_letters={**VOCABULARY.indexed_letters, "β": "b"},
    factors="αβξwbxyf",
    points=("x", "p"),
    sparse=("β", "ξ"),
    nouns={
        **{name: VOCABULARY.nouns[name] for name in ("b", "ξ", "‖w‖", "‖w‖^2", "support", "sum", "primal", "optimum")},
        "β": "betas multiplier multiplikator lagrangemultiplikator",
        "w": "slope steigung anstieg gewichtsvektor weight_vector",
        "edge": "edge edges boundary on_the_tube rand randpunkt schlauchrand",
        "outside": "outside outside_the_tube outside_of_the_tube außerhalb außerhalb_des_schlauchs outlier ausreißer",
        "inside": "inside within in_the_tube inside_the_tube innerhalb im_schlauch im_inneren innen",
        "tube": "tube schlauch",
        "r": "residual residuum residuen",
    },
    quantities=("α", "β", "w", "b", "ξ", "ε", "c", "y", "r", "‖w‖", "‖w‖^2", "f", "f(x)"),
)


class RegressionFamily(Relative[Fit]):
    name = "regression"
    options = RegressionRequest
    usual_conditions = tuple(CONDITIONS)

    def vocabulary(self, instance: Fit) -> Vocabulary:
        return _VOCABULARY

    def places(self, instance: Fit) -> Matrix:
        """As in the plot: with the target as the last coordinate."""
        return tuple((*x, y) for x, y in zip(instance.problem.points, instance.problem.targets, strict=True))

    def variables(self, instance: Fit) -> Mapping[str, object]:
        return {
            "problem": instance.problem,
            "numbers": range(1, instance.problem.size + 1),
            "solution": instance,
            "work": Working(instance),
            "figure": figure,
            "Scene": Scene,
        }

    def brief(self, instance: Fit) -> Mapping[str, str]:
        problem = instance.problem
        data = ", ".join(f"{formula.vector(x)} → {y}" for x, y in zip(problem.points, problem.targets, strict=True))
        w, b, beta = formula.vector(instance.w), formula.number(instance.b), formula.vector(instance.beta)
        return {"Data": f"{data}; C = {problem.C}, ε = {problem.epsilon}", "Optimum": f"w = {w}, b = {b}, β = {beta}"}

    def dataset(self, stored: Json) -> Hashable:
        return frozenset(zip(map(tuple, stored["points"]), stored["targets"], strict=True))

    def claim(
        self, instance: Fit, own: Own, conditions: Collection[str], given: Collection[str], faulty: Collection[str]
    ) -> Claim:
        fit = claimed(instance, own)
        stand_ins = {
            name: tuple(each for each in quantities if each not in own and each not in given)
            for name, quantities in QUANTITIES.items()
        }
        return Claim(fit, violations(fit, conditions), stand_ins)

    def scene(self, instance: Fit, flagged: Points, claim: Claim | None) -> Scene:
        own = cast("Fit", claim.candidate) if claim else None
        return Scene(instance, None if own and (own.w, own.b) == (instance.w, instance.b) else own, flagged=flagged)

    def practice_scene(self, instance: Fit, flagged: Points, own: Own, missing: Collection[str]) -> Scene | None:
        if "w" not in own or "b" not in own:
            return None
        fit = claimed(instance, own)
        is_right = (fit.w, fit.b) == (instance.w, instance.b)
        return Scene(instance, flagged=flagged, is_confirmed=True) if is_right else Scene(own=fit, flagged=flagged)


def claimed(ex: Fit, own: Own) -> Fit:
    """The student's own numbers, with optimal ones where they gave none."""
    slacks = own.vector("slacks", ()) or None
    return Fit(ex.problem, own.vector("w", ex.w), own.number("b", ex.b), own.vector("beta", ex.beta), slacks)
