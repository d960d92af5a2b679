"""The SVM as the rest of the program sees it."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import cast

from markupsafe import Markup

from generator.conditions import Claim
from generator.exact.surd import Real
from generator.exact.vectors import Matrix
from generator.exercise import Family
from generator.families.svm import dual
from generator.families.svm.conditions import CONDITIONS, HARD_MARGIN, QUANTITIES, Candidate, violations
from generator.families.svm.figure import Scene, figure
from generator.families.svm.following import claimed
from generator.families.svm.instance import Solved
from generator.families.svm.options import SvmRequest
from generator.families.svm.problem import Conventions, Problem
from generator.families.svm.substitution import Substitution
from generator.families.svm.vocabulary import VOCABULARY
from generator.families.svm.working import Working
from generator.options import Notation
from generator.render import formula
from generator.values import Equations, Json, Own, Points, Value
from generator.vocabulary import Vocabulary

_SYMBOLS = {("multiplier", "lambda"): ("α", "λ"), ("bias", "w0"): ("b", "w_0")}


class SvmFamily(Family[Solved]):
    name = "svm"
    options = SvmRequest
    usual_conditions = HARD_MARGIN

    def vocabulary(self, instance: Solved) -> Vocabulary:
        return VOCABULARY

    def places(self, instance: Solved) -> Matrix:
        return instance.problem.points

    def dimension(self, instance: Solved) -> int:
        return instance.problem.dimension

    def symbols(self, notation: Notation) -> Mapping[str, str]:
        return dict(_SYMBOLS[choice] for choice in notation.letters if choice in _SYMBOLS)

    def setting(self, notation: Notation) -> Mapping[str, object]:
        return {**_setting(Conventions.of(notation)), "typed_b": Markup(dict(notation.letters).get("bias", "b"))}

    def variables(self, instance: Solved) -> Mapping[str, object]:
        return {**on_problem(instance.problem), "solution": instance.solution, "work": Working(instance)}

    def brief(self, instance: Solved) -> Mapping[str, str]:
        problem = instance.problem
        data = ", ".join(f"{formula.vector(x)} {y:+d}" for x, y in zip(problem.points, problem.labels, strict=True))
        return {
            "Data": f"{data}; C = {problem.C}" if problem.C else data,
            "New": ", ".join(map(formula.vector, instance.new_points)),
            "Proposed": _in_brief(instance.candidate) if instance.candidate else "",
            "Optimum": _in_brief(instance.optimum),
        }

    def dataset(self, stored: Json) -> Hashable:
        return frozenset(zip(map(tuple, stored["points"]), stored["labels"], strict=True))

    def conditions(self, instance: Solved) -> tuple[str, ...]:
        return tuple(CONDITIONS) if instance.problem.C else HARD_MARGIN

    def claim(
        self, instance: Solved, own: Own, conditions: Collection[str], given: Collection[str], faulty: Collection[str]
    ) -> Claim:
        candidate = claimed(instance, own)
        stand_ins = {name: _stand_ins(instance, name, own, given) for name in CONDITIONS}
        # Only the optimal f can say that a multiplier must be 0.
        own_alphas = _multipliers(instance, faulty)
        at_fault = own_alphas if own_alphas and candidate.margins == instance.optimum.margins else Points()
        return Claim(candidate, violations(candidate, conditions), stand_ins, at_fault)

    def proposal(self, instance: Solved) -> Claim | None:
        return Claim(instance.candidate, violations(instance.candidate)) if instance.candidate else None

    def scene(self, instance: Solved, flagged: Points, claim: Claim | None) -> Scene:
        if instance.candidate:
            return Scene(plane=instance.candidate, flagged=flagged, proposed=True)
        own = cast("Candidate[Real]", claim.candidate) if claim else None
        return Scene(instance.optimum, own, flagged=flagged, new_points=instance.new_points)

    def practice_scene(self, instance: Solved, flagged: Points, own: Own, missing: Collection[str]) -> Scene | None:
        if instance.candidate:
            return self.scene(instance, flagged, None)
        needed = ("alpha" if instance.problem.kernel else "w", "b")
        if any(name in missing for name in needed) or not any(name in own for name in ("w", "b", "alpha")):
            return None
        plane, optimum = claimed(instance, own), claimed(instance, Own({}))
        is_summed = "w" not in own and "alpha" in own and plane.w is not None
        if is_summed:
            plane = replace(plane, w=instance.problem.weights(plane.alpha))
        if (plane.w, plane.b, plane.margins) == (optimum.w, optimum.b, optimum.margins):
            return Scene(plane=plane, flagged=flagged, is_confirmed=True)
        return Scene(own=plane, flagged=flagged, is_summed=is_summed)

    def with_lines(self, scene: object, lines: Sequence[Value], right: Sequence[Value] = ()) -> object:
        if not (lines or right):
            return scene
        sketch, confirmed = (tuple(line for (line,) in cast("Sequence[Equations]", each)) for each in (lines, right))
        return replace(
            scene if isinstance(scene, Scene) else Scene(), sketch=sketch, right_lines=confirmed, has_axes=True
        )


def on_problem(problem: Problem) -> Mapping[str, object]:
    """Enough for the templates to say which conditions a candidate breaks."""
    variables = {"problem": problem, "numbers": range(1, problem.size + 1), "work": Substitution(problem)}
    return {**variables, **_setting(problem.conventions)}


@cache
def _setting(conventions: Conventions) -> Mapping[str, object]:
    with_half, without = Markup("1/2 "), Markup()
    return {
        "conventions": conventions,
        "plus": Markup("+" if conventions.sign > 0 else "-"),  # f(x) = ⟨w, x⟩ {{ plus }} b
        "half": with_half if conventions.half else without,  # {{ half }}‖w‖² is the objective
        "scale": without if conventions.half else with_half,  # w = {{ scale }}Σαyx
        "span": conventions.span,
        "dual": dual,
        "five": HARD_MARGIN,
        "figure": figure,
        "Scene": Scene,
    }


def _in_brief(c: Candidate[Fraction]) -> str:
    return (f"w = {formula.vector(c.w)}, " if c.w else "") + f"b = {c.b}, α = {formula.vector(c.alpha)}"


def _multipliers(ex: Solved, parts: Collection[str]) -> Points:
    """The points whose αᵢ these parts give."""
    if "missing_alpha" in parts and ex.hidden is not None:
        return frozenset({ex.hidden + 1})
    return frozenset(range(1, ex.problem.size + 1) if "alpha" in parts else ())


def _stand_ins(ex: Solved, condition: str, own: Own, given: Collection[str]) -> tuple[str, ...]:
    """The quantities of a condition for which the optimal values must stand in."""
    needed = ["alpha" if name == "w" and ex.problem.kernel else name for name in QUANTITIES[condition]]
    known = {*given, *(["alpha"] if "missing_alpha" in own else [])}
    return tuple(dict.fromkeys(name for name in needed if name not in known and name not in own))
