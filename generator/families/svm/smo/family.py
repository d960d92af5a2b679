"""A step as the rest of the program sees it. It shares the SVM's setting, wording and conditions."""

from collections.abc import Collection, Hashable, Mapping

from generator.conditions import Claim
from generator.exact.surd import Real
from generator.exact.vectors import Matrix
from generator.families.svm.conditions import BOX, DUAL, IN_B, Candidate, violations
from generator.families.svm.family import on_problem
from generator.families.svm.figure import Scene
from generator.families.svm.relatives import Relative
from generator.families.svm.smo.options import SmoRequest
from generator.families.svm.smo.step import Step
from generator.families.svm.smo.vocabulary import VOCABULARY
from generator.families.svm.smo.working import StepWorking
from generator.render import formula
from generator.values import Json, Own, Points
from generator.vocabulary import Vocabulary

FEASIBLE = (IN_B, DUAL, BOX)  # what a step must keep


class SmoFamily(Relative[Step]):
    name = "svm"
    options = SmoRequest
    usual_conditions = FEASIBLE

    def vocabulary(self, instance: Step) -> Vocabulary:
        return VOCABULARY

    def places(self, instance: Step) -> Matrix:
        return instance.problem.points

    def variables(self, instance: Step) -> Mapping[str, object]:
        work = StepWorking(instance)
        return {**on_problem(instance.problem), "work": work, "box": lambda problem, scene: work.box()}

    def brief(self, instance: Step) -> Mapping[str, str]:
        problem = instance.problem
        data = ", ".join(f"{formula.vector(x)} {y:+d}" for x, y in zip(problem.points, problem.labels, strict=True))
        return {
            "Data": f"{data}; C = {instance.C}",
            "Start": f"α = {formula.vector(instance.alpha)}, b = {instance.b}; i = {instance.i}, j = {instance.j}",
            "After": f"α = {formula.vector(instance.new_alpha)}",
        }

    def dataset(self, stored: Json) -> Hashable:
        return frozenset(zip(map(tuple, stored["points"]), stored["labels"], strict=True))

    def claim(
        self, instance: Step, own: Own, conditions: Collection[str], given: Collection[str], faulty: Collection[str]
    ) -> Claim:
        candidate = Candidate[Real](instance.problem, None, instance.b, instance.own_alpha(own))
        missing = tuple(name for name in ("alpha_j", "alpha_i") if name not in own and name not in given)
        return Claim(candidate, violations(candidate, conditions), dict.fromkeys(FEASIBLE, missing))

    def scene(self, instance: Step, flagged: Points, claim: Claim | None) -> Scene:
        return Scene(flagged=flagged)
