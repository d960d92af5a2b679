"""Support vector regression: from the points on the tube's edges to the whole solution."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from generator.errors import InputError
from generator.exact.rational import HALF, ONE
from generator.exact.surd import Real
from generator.exact.vectors import Reals, as_fractions
from generator.exercise import Kind, Pool
from generator.families.svm.conditions import PRIMAL, SLACKNESS, SLACKS
from generator.families.svm.problem import Conventions
from generator.families.svm.regression import following, mistakes
from generator.families.svm.regression.conditions import CONDITIONS, Fit, Regression
from generator.families.svm.regression.family import RegressionFamily, claimed
from generator.families.svm.regression.following import point_numbers
from generator.families.svm.regression.options import RegressionRequest
from generator.families.svm.regression.sampler import Shape, fits
from generator.families.svm.regression.solver import b_interval, edges_fix_beta, edges_fix_f, optimal_beta_within, solve
from generator.families.svm.relatives import first_fit
from generator.options import Difficulty, Notation, Request
from generator.part import AnyPart, Part
from generator.stored import as_texts, matrix_from, vector_from
from generator.values import Json, Points
from generator.vocabulary import Naming

_XI, _STAR, _VECTOR = r"(?:ξ|\\?[Xx]i)", r"(?:\^?\{?[*∗]\}?)", r"([(\[][^()\[\]]*[)\]])"
_SUMS = (
    (rf"{_XI}{_STAR}(_?\d+)", r"ξ\1*"),
    (rf"{_XI}(_?(?:\d+|i)|) ?\+ ?{_XI}\1{_STAR}", r"ξ\1"),  # ξ2 + ξ2* is the slack ξ2
    (rf"{_XI} ?= ?{_VECTOR}(?:[\s,;]|and|und)+{_XI}{_STAR} ?= ?{_VECTOR}", r"\1 + \2"),  # ξ = (1, 0), ξ* = (0, 2)
    (rf"{_XI}{_STAR} ?=", "ξ^ ="),  # in any other form ξ* may be half of the answer, so it is left to a tutor
)
_LINE = ("w", "b")


def _is_ruled_out(ex: Fit, beta: Reals) -> bool:
    """The task says on which edge a point lies, and so which sign its β has."""
    return any(abs(each) > ex.problem.C for each in beta) or any(beta[i - 1] * ex.sides[i - 1] < 0 for i in ex.on_edge)


_PARTS: tuple[Part[Fit, Any], ...] = (
    Part[Fit, Reals](
        "w",
        "vector",
        1.5,
        Naming(("w",), "slope steigung"),
        lambda ex: ex.w,
        (mistakes.w_without_epsilon, mistakes.w_edges_swapped, mistakes.slope_sign_reversed),
        conditions=(SLACKNESS, SLACKS),
        sees=_LINE,
        symbol="w_{0}",
        plotted="claim",
    ),
    Part[Fit, Real](
        "b",
        "scalar",
        1,
        Naming(("b",), "w0 bias"),
        lambda ex: ex.b,
        (mistakes.b_sign_reversed, mistakes.b_without_epsilon, mistakes.b_edges_swapped),
        needs=("w",),
        follow=following.b_from_w,
        inputs=following.rounded_line,
        conditions=(SLACKNESS, SLACKS),
        sees=_LINE,
        plotted="claim",
    ),
    Part[Fit, Reals](
        "slacks",
        "vector",
        2,
        Naming(("ξ",), "xi ξ slack schlupf", respellings=_SUMS),
        lambda ex: ex.xi,
        (mistakes.slacks_from_graph, mistakes.slacks_signed, mistakes.slacks_negative_inside),
        needs=_LINE,
        follow=following.slacks_from_own,
        inputs=following.rounded_line,
        forbidden=lambda ex, slacks: any(xi < 0 for xi in slacks),
        conditions=(PRIMAL,),
        sees=_LINE,
        symbol="ξ_{0} + ξ_{0}^*",
        plotted="points",
    ),
    Part[Fit, Points](
        "support",
        "indices",
        0.5,
        Naming(("support", "edge", "outside"), "support_vectors supportvektoren sv", denials=("inside",)),
        lambda ex: ex.on_edge | ex.outside,
        (mistakes.outside_points_missed, mistakes.edge_points_missed),
        needs=(*_LINE, "slacks"),
        follow=following.support_from_own,
        members=point_numbers,
        plotted="points",
    ),
    Part[Fit, Reals](
        "beta",
        "vector",
        3,
        Naming(("β",), "β betas"),
        lambda ex: ex.beta,
        (
            mistakes.beta_sign_reversed,
            mistakes.beta_unsigned,
            mistakes.beta_other_objective,
            mistakes.beta_zero_outside,
        ),
        is_unique=edges_fix_beta,
        others=lambda ex, typed: filter(None, [optimal_beta_within(ex, typed)]),
        needs=(*_LINE, "slacks", "support"),
        follow=following.beta_from_own,
        inputs=following.rounded_line,
        forbidden=_is_ruled_out,
        conditions=tuple(name for name in CONDITIONS if name != PRIMAL),
        sees=_LINE,
        symbol="β_{0}",
    ),
)
_VALUE: Part[Fit, Any] = Part[Fit, Real](
    "value",
    "scalar",
    1,
    Naming(("primal", "optimum"), "wert optimalwert primal_value"),
    lambda ex: ex.value,
    (mistakes.value_without_slacks, mistakes.value_without_cost, mistakes.value_other_objective),
    needs=(*_LINE, "slacks"),
    follow=lambda ex, own: [claimed(ex, own).value],
    inputs=following.rounded_slacks,
)
_SHAPES: Mapping[Difficulty, Shape] = {
    "easy": Shape(size=5, outside=1, spans=(4, 5)),
    "medium": Shape(size=6, outside=2, spans=(4, 5, 6)),
    "hard": Shape(size=8, outside=4, spans=(5, 6, 7, 8)),
}


class RegressionKind(Kind[Fit]):
    family = RegressionFamily()

    def parts(self, difficulty: Difficulty) -> tuple[AnyPart, ...]:
        return (*_PARTS, _VALUE) if difficulty == "hard" else _PARTS

    def outline(self) -> Sequence[str]:
        sizes = (f"{name} {shape.size} with {shape.outside} outside the tube" for name, shape in _SHAPES.items())
        return [f"points in 1D: {', '.join(sizes)}"]

    def worked(self, instance: Fit) -> Mapping[str, object]:
        def on(side: int, points: Points) -> Points:
            return frozenset(i for i in points if instance.sides[i - 1] == side)

        return {
            "edges_fix_f": edges_fix_f(instance),
            "upper": on(1, instance.on_edge),
            "lower": on(-1, instance.on_edge),
            "above": on(1, instance.outside),
            "below": on(-1, instance.outside),
        }

    def draw(self, request: Request, notation: Notation, rng: Random, pool: Pool) -> Fit:
        assert isinstance(request, RegressionRequest)
        conventions, shape = Conventions.of(notation), _SHAPES[request.difficulty]
        if data := request.data:
            cost, epsilon = request.C or ONE, request.epsilon or HALF
            return _on_own_data(Regression(data.points, data.targets, cost, epsilon, conventions))
        size = request.size or shape.size
        shape = replace(shape, size=size, outside=min(shape.outside, size - 3))
        attempts = fits(shape, request.C, request.epsilon, conventions, rng)
        return first_fit(self, request.difficulty, attempts, pool, "choose `C` and `epsilon` nearer to 1")

    def stored(self, instance: Fit) -> Json:
        problem = instance.problem
        return {
            "points": list(map(as_texts, problem.points)),
            "targets": as_texts(problem.targets),
            "C": str(problem.C),
            "epsilon": str(problem.epsilon),
            "solution": {
                "w": as_texts(as_fractions(instance.w)),
                "b": str(instance.b),
                "beta": as_texts(as_fractions(instance.beta)),
            },
        }

    def restored(self, stored: Json, notation: Notation) -> Fit:
        points, targets, found = matrix_from(stored["points"]), vector_from(stored["targets"]), stored["solution"]
        cost, epsilon, b = vector_from([stored["C"], stored["epsilon"], found["b"]])
        problem = Regression(points, targets, cost, epsilon, Conventions.of(notation))
        return Fit(problem, vector_from(found["w"]), b, vector_from(found["beta"]))


def _on_own_data(problem: Regression) -> Fit:
    fit = solve(problem)
    low, high = b_interval(problem, as_fractions(fit.beta))
    if not any(fit.w):
        raise InputError("this data does not suit regression: w is 0; lower `epsilon`, or raise `C`")
    if low != high:
        raise InputError(
            f"this data does not suit regression: every b from {low} to {high} is optimal; raise or change `C`"
        )
    return fit


KIND = RegressionKind(
    "regression", "support vector regression: w, b, the slacks, the support vectors and β of an ε-tube"
)
