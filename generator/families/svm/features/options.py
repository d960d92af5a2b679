"""The options of feature-map."""

from typing import Self

from pydantic import Field, model_validator

from generator.families.svm.features.maps import map_from
from generator.families.svm.letters import COORDINATES
from generator.families.svm.options import DataOptions
from generator.families.svm.relatives import check_by_hand
from generator.options import Request


class FeatureRequest(Request):
    size: int | None = Field(default=None, ge=4, le=7, description="the number of training points, from 4 to 7")
    data: DataOptions | None = Field(
        default=None, description="your own `points` and `labels`, the same for every student"
    )
    map: tuple[str, ...] | None = Field(
        default=None,
        min_length=2,
        max_length=3,
        description="on your own data: two or three features in the coordinates u, v and t, such as `u^2 + v`",
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.data:
            check_by_hand(self.data.problem.points, self.size, dimensions=len(COORDINATES))
        if self.map:
            if not self.data:
                raise ValueError("`map` needs your own `data`")
            known = COORDINATES[: self.data.problem.dimension]
            if unknown := [name for each in map_from(self.map) for name in each.variables if name not in known]:
                raise ValueError(f"map: the points have no coordinate {unknown[0][0].symbol}")
        return self

    @property
    def has_own_data(self) -> bool:
        return self.data is not None
