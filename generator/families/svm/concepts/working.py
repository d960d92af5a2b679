"""The calculations in the reasons, as Typst mathematics."""

from collections.abc import Mapping

from markupsafe import Markup

from generator.exact.vectors import Vector, dot, numbered, total
from generator.families.svm.concepts import answers
from generator.families.svm.concepts.questions import Asked, optimal_value, quadratic_form
from generator.render.formula import calculation, combination, factor


def facts(ex: Asked) -> Mapping[str, object]:
    posed, plane = ex.posed, answers.trial_plane(ex)
    return {
        "optimal_value": optimal_value(ex),
        "plane": plane,
        "worst": 1 + plane.margins.index(min(plane.margins)),
        "objective": answers.objective(ex),
        "balance": dot(posed.alpha, ex.problem.labels),
        "alpha_total": total(posed.alpha),
        "alpha_terms": _terms(ex, posed.alpha),
        "alpha_vector": ex.problem.weighted_sum(posed.alpha),
        "alpha_form": quadratic_form(ex, posed.alpha),
        "dual_formula": answers.dual_formula(ex),
        "v_terms": _terms(ex, posed.v),
        "v_vector": ex.problem.weighted_sum(posed.v),
        "v_squares": _squares(ex, posed.v),
        "variables": answers.variables(ex),
        "ratio": answers.ratio(ex),
        "optimal_total": total(ex.alpha),
        "scaled_sum": answers.scaled_sum(ex),
        "coefficient": answers.coefficient(ex),
        "mu": answers.mu(ex),
        "outside": len(numbered(m > 1 for m in ex.optimum.margins)),
    }


def _terms(ex: Asked, v: Vector) -> Markup:
    """Σvᵢyᵢxᵢ with its coefficients worked out."""
    return Markup(combination((entry, f"x_{i}") for i, entry in enumerate(ex.problem.signed(v), 1)))


def _squares(ex: Asked, v: Vector) -> Markup:
    squares = (f"{factor(x)}^2" if x.denominator == 1 else f"({x})^2" for x in ex.problem.weighted_sum(v))
    return Markup(calculation(" + ".join(squares), result=quadratic_form(ex, v)))
