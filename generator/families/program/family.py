"""Programs as the rest of kktsheets sees them."""

from collections.abc import Collection, Hashable, Mapping
from fractions import Fraction
from typing import cast

from generator.conditions import Claim
from generator.exact.surd import Real
from generator.exercise import Family
from generator.families.program.conditions import FOUR, QUANTITIES, Candidate, violations
from generator.families.program.figure import Scene, figure
from generator.families.program.instance import Solved
from generator.families.program.options import ProgramRequest
from generator.families.program.vocabulary import vocabulary_for
from generator.families.program.working import Working
from generator.render import formula
from generator.render.plain import plain
from generator.values import Json, Own, Points
from generator.vocabulary import Vocabulary


class ProgramFamily(Family[Solved]):
    name = "program"
    options = ProgramRequest
    usual_conditions = FOUR

    def vocabulary(self, instance: Solved) -> Vocabulary:
        return vocabulary_for(instance.program)

    def dimension(self, instance: Solved) -> int:
        return len(instance.x)

    def variables(self, instance: Solved) -> Mapping[str, object]:
        optimum = instance.optimum
        solution = {"x": instance.x, "lambda": tuple(optimum.lambdas), "mu": tuple(optimum.mus)}
        work = Working(instance)
        return {"problem": instance.program, "solution": solution, "work": work, "figure": figure, "Scene": Scene}

    def brief(self, instance: Solved) -> Mapping[str, str]:
        work = Working(instance)
        lines = {
            "Minimise": plain(f"${formula.polynomial(instance.program.objective)}$"),
            "With": ", ".join(plain(f"${work.constraint(each)}$") for each in instance.program.constraints),
            "Optimum": _in_brief(instance.optimum),
        }
        if given := instance.candidate or instance.trial:
            lines["Given"] = _in_brief(given)
        return lines

    def dataset(self, stored: Json) -> Hashable:
        return repr((stored["minimise"], sorted(map(repr, stored["subject_to"]))))

    def claim(
        self, instance: Solved, own: Own, conditions: Collection[str], given: Collection[str], faulty: Collection[str]
    ) -> Claim:
        candidate = claimed(instance, own)
        there = {"x": candidate.x, "lambda": candidate.lambdas, "mu": candidate.mus}
        missing = [name for name, values in there.items() if values and name not in own and name not in given]
        stand_ins = {name: tuple(each for each in QUANTITIES[name] if each in missing) for name in FOUR}
        return Claim(candidate, violations(candidate, conditions), stand_ins)

    def proposal(self, instance: Solved) -> Claim | None:
        return Claim(instance.candidate, violations(instance.candidate)) if instance.candidate else None

    def scene(self, instance: Solved, flagged: Points, claim: Claim | None) -> Scene:
        if instance.candidate:
            return Scene(own=instance.candidate.x, is_proposed=True)
        own = cast("Candidate[Real]", claim.candidate).x if claim else None
        return Scene(instance.optimum, None if own == instance.x else own)

    def practice_scene(self, instance: Solved, flagged: Points, own: Own, missing: Collection[str]) -> Scene | None:
        return Scene(own=own.vector("x", ())) if "x" in own else None


def _in_brief(c: Candidate[Fraction]) -> str:
    return f"x = {formula.vector(c.x)}, multipliers {formula.vector(c.multipliers)}"


def claimed(ex: Solved, own: Own) -> Candidate[Real]:
    """The student's own numbers, with optimal ones where they gave none."""
    lambdas, mus = own.vector("lambda", tuple(ex.optimum.lambdas)), own.vector("mu", tuple(ex.optimum.mus))
    return Candidate(ex.program, own.vector("x", ex.x), lambdas, mus)
