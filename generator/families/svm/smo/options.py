"""The options of smo-step."""

from dataclasses import replace
from typing import Self

from pydantic import Field, model_validator

from generator.exact.rational import ONE, ZERO
from generator.exact.vectors import dot
from generator.families.svm.options import DataOptions
from generator.families.svm.problem import Conventions, Problem
from generator.families.svm.relatives import check_by_hand
from generator.options import Model, Positive, Rational, Request


class StartOptions(Model):
    alpha: tuple[Rational, ...]
    b: Rational = ZERO
    pair: tuple[int, int]


class SmoRequest(Request):
    size: int | None = Field(default=None, ge=4, le=8, description="the number of training points, from 4 to 8")
    C: Positive | None = Field(default=None, description="the bound on the multipliers; 1 by default on your own data")
    data: DataOptions | None = Field(
        default=None, description="your own `points` and `labels`, the same for every student"
    )
    start: StartOptions | None = Field(
        default=None, description="on your own data: the `alpha` and `b` before the step, and its `pair`"
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.data:
            check_by_hand(self.data.problem.points, self.size)
        if self.start:
            if not self.data:
                raise ValueError("`start` needs your own `data`")
            _check_start(self.start, self.own_problem(Conventions()))
        return self

    def own_problem(self, conventions: Conventions) -> Problem:
        assert self.data
        return replace(self.data.problem, C=self.C or ONE, conventions=conventions)

    @property
    def has_own_data(self) -> bool:
        return self.data is not None


def _check_start(start: StartOptions, problem: Problem) -> None:
    assert problem.C
    if len(start.alpha) != problem.size:
        raise ValueError(f"start: `alpha` needs {problem.size} entries")
    if min(start.alpha) < 0 or max(start.alpha) > problem.C:
        raise ValueError(f"start: each entry of `alpha` must be from 0 to C = {problem.C}")
    if balance := dot(start.alpha, problem.labels):
        raise ValueError(f"start: `alpha` times the labels must add up to 0, not to {balance}")
    if not all(1 <= k <= problem.size for k in start.pair):
        raise ValueError(f"start: `pair` names two points by their numbers, from 1 to {problem.size}")
    if len({problem.points[k - 1] for k in start.pair}) == 1:
        raise ValueError("start: the points of `pair` must differ, or else η is 0")
