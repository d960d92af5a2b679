"""An SVM exercise as it stands in issued.json."""

from fractions import Fraction

from generator.families.svm.conditions import Candidate
from generator.families.svm.instance import Hidden, NewPoints, Solved, Svm
from generator.families.svm.problem import Conventions, Polynomial, Problem
from generator.families.svm.solver import Solution
from generator.stored import as_texts, matrix_from, vector_from
from generator.values import Json


def svm_to_json(ex: Solved) -> Json:
    problem, solution, kernel = ex.problem, ex.solution, ex.problem.kernel
    optional = {
        "C": problem.C and str(problem.C),
        "kernel": kernel and {"degree": kernel.degree, "coef0": str(kernel.coef0), "gamma": str(kernel.gamma)},
        **_posed_to_json(ex.posed),
    }
    return {
        "points": list(map(as_texts, problem.points)),
        "labels": list(problem.labels),
        "solution": solution_to_json(solution),
        **{name: value for name, value in optional.items() if value},
    }


def solution_to_json(solution: Solution) -> Json:
    return {
        "w": solution.w and as_texts(solution.w),
        "b": str(solution.b),
        "alpha": as_texts(solution.alpha),
        "norm_squared": str(solution.norm_squared),
        "b_interval": as_texts(solution.b_interval),
        "alpha_unique": solution.alpha_unique,
    }


def _posed_to_json(posed: object) -> Json:
    match posed:
        case Candidate():
            return {"candidate": {"w": as_texts(posed.w or ()), "b": str(posed.b), "alpha": as_texts(posed.alpha)}}
        case NewPoints(points, labels, further):
            return {"new_points": list(map(as_texts, points)), "new_labels": list(labels), "added": further}
        case Hidden(position):
            return {"hidden_alpha": position + 1}
    return {}


def svm_from_json(stored: Json, conventions: Conventions) -> Solved:
    kernel = Polynomial(**stored["kernel"]) if "kernel" in stored else None
    cost = Fraction(stored["C"]) if "C" in stored else None
    problem = Problem(matrix_from(stored["points"]), tuple(stored["labels"]), cost, kernel, conventions)
    return Svm(problem, _solution_from(stored["solution"]), stored["difficulty"], _posed_from(stored, problem))


def _solution_from(stored: Json) -> Solution:
    b, norm_squared, low, high = vector_from([stored["b"], stored["norm_squared"], *stored["b_interval"]])
    w = stored["w"] and vector_from(stored["w"])
    return Solution(w, b, vector_from(stored["alpha"]), norm_squared, (low, high), stored["alpha_unique"])


def _posed_from(stored: Json, problem: Problem) -> object:
    if found := stored.get("candidate"):
        return Candidate(problem, vector_from(found["w"]), Fraction(found["b"]), vector_from(found["alpha"]))
    if "new_points" in stored:
        return NewPoints(matrix_from(stored["new_points"]), tuple(stored.get("new_labels", ())), stored.get("added", 0))
    return Hidden(stored["hidden_alpha"] - 1) if "hidden_alpha" in stored else None
