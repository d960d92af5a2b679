"""The options of regression."""

from typing import Self

from pydantic import Field, model_validator

from generator.exact.rational import denominator
from generator.families.svm.options import Coordinates
from generator.families.svm.problem import MAX_DIGITS
from generator.families.svm.relatives import check_by_hand
from generator.options import Model, Positive, Rational, Request


class TargetData(Model):
    points: tuple[Coordinates, ...]
    targets: tuple[Rational, ...]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.points) != len(self.targets):
            raise ValueError(f"there are {len(self.points)} points but {len(self.targets)} targets")
        if len(self.points) < 2:
            raise ValueError("at least 2 points are needed")
        if len({len(x) for x in self.points}) > 1 or not self.points[0]:
            raise ValueError("all points need the same number of coordinates, at least 1")
        numbers = [*self.targets, *(c for x in self.points for c in x)]
        if denominator(numbers) * max(map(abs, numbers)) >= 10**MAX_DIGITS:
            raise ValueError(f"the numbers need more than the limit of {MAX_DIGITS} digits; round them")
        return self


class RegressionRequest(Request):
    size: int | None = Field(default=None, ge=4, le=10, description="the number of training points, from 4 to 10")
    C: Positive | None = Field(default=None, description="the cost of slack; 1 by default on your own data")
    epsilon: Positive | None = Field(
        default=None, description="half the height of the tube; 1/2 by default on your own data"
    )
    data: TargetData | None = Field(
        default=None, description="your own `points` and `targets`, the same for every student"
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.data:
            check_by_hand(self.data.points, self.size, dimensions=3)
        return self

    @property
    def has_own_data(self) -> bool:
        return self.data is not None
