"""Exercises as they stand in issued.json. Rationals are strings such as "5/18"."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from generator.exercise import Exercise
from generator.families.svm.conditions import Candidate
from generator.families.svm.problem import Conventions, Polynomial, Problem
from generator.families.svm.solver import Solution

Json = dict[str, Any]
_fraction = lru_cache(maxsize=4096)(Fraction)


def as_text(value: Any) -> Any:
    """Rationals as strings, at any depth of tuples."""
    if isinstance(value, tuple):
        return [as_text(entry) for entry in value]
    return None if value is None else str(value)


def _exact(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(_exact(entry) for entry in value)
    return None if value is None else _fraction(value)


def to_json(exercise: Exercise) -> Json:
    problem, solution, candidate = exercise.problem, exercise.solution, exercise.candidate
    kernel = problem.kernel
    optional = {
        "C": as_text(problem.C),
        "kernel": kernel and {"degree": kernel.degree, "coef0": str(kernel.coef0), "gamma": str(kernel.gamma)},
        "candidate": candidate and {name: as_text(getattr(candidate, name)) for name in ("w", "b", "alpha")},
        "new_points": as_text(exercise.new_points),
        "new_labels": list(exercise.new_labels),
        "hidden_alpha": None if exercise.hidden is None else exercise.hidden + 1,
        "added": exercise.added,
    }
    return {
        "kind": exercise.kind,
        "difficulty": exercise.difficulty,
        "points": as_text(problem.points),
        "labels": list(problem.labels),
        "solution": {
            **{name: as_text(getattr(solution, name)) for name in ("w", "b", "alpha", "norm_squared", "b_interval")},
            "alpha_unique": solution.alpha_unique,
        },
        **{name: value for name, value in optional.items() if value},
    }


def from_json(stored: Json, conventions: Conventions) -> Exercise:
    kernel = Polynomial(**stored["kernel"]) if "kernel" in stored else None
    problem = Problem(_exact(stored["points"]), tuple(stored["labels"]), _exact(stored.get("C")), kernel, conventions)
    solution = {name: value if name == "alpha_unique" else _exact(value) for name, value in stored["solution"].items()}
    candidate = {name: _exact(value) for name, value in stored.get("candidate", {}).items()}
    return Exercise(
        stored["kind"],
        stored["difficulty"],
        problem,
        Solution(**solution),
        Candidate(problem, **candidate) if candidate else None,
        _exact(stored.get("new_points", [])),
        tuple(stored.get("new_labels", ())),
        stored["hidden_alpha"] - 1 if "hidden_alpha" in stored else None,
        stored.get("added", 0),
    )
