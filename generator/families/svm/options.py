"""The SVM's conventions in course.yaml, and its options in a sheet's file."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from generator.exact.rational import rational
from generator.families.svm.problem import Conventions, Polynomial, Problem, make_problem
from generator.options import ConventionOptions, Model, Notation, Positive, Rational, Request, one_of
from generator.stored import as_texts
from generator.values import Json


class SvmConventions(ConventionOptions):
    objective: Annotated[str, one_of("half", "plain")] = "half"
    margin: Annotated[str, one_of("full", "half")] = "full"
    offset: Annotated[str, one_of("plus", "minus", also={"+b": "plus", "-b": "minus"})] = "plus"
    multiplier: Annotated[str, one_of("alpha", "lambda", also={"α": "alpha", "λ": "lambda"})] = "alpha"
    bias: Annotated[str, one_of("b", "w0", also={"w-0": "w0", "w₀": "w0"})] = "b"

    def notation(self) -> Notation:
        numbers = Conventions(self.objective == "half", self.margin == "full", 1 if self.offset == "plus" else -1)
        return Notation(tuple(vars(numbers).items()), (("multiplier", self.multiplier), ("bias", self.bias)))


def class_labels(given: Sequence[Any]) -> tuple[list[Any], str | None]:
    """±1 from labels given as ±1, as 0/1 or as two names; and which is which, unless that is plain."""
    names = [str(label).strip() for label in given]
    try:
        keys: list[Any] = [rational(name) for name in names]
    except ValueError:
        keys = [name.casefold() for name in names]
        if any(re.fullmatch("[-+]?[01]", name) for name in names):
            raise ValueError(f"the labels mix numbers and names: {', '.join(sorted(set(names))[:6]):.80}") from None
    classes = sorted(set(keys))
    if set(classes) <= {1, -1}:
        return keys, None
    if len(classes) != 2:
        found = ", ".join(str(name)[:20] for name in classes[:6])
        raise ValueError(f"the labels must name two classes, such as +1 and -1, but they are: {found}")
    if classes == ["+", "-"] or classes == ["ja", "nein"]:
        classes.reverse()
    negative, positive = (names[keys.index(key)] for key in classes)
    return [1 if key == classes[1] else -1 for key in keys], f"{negative} is class -1, {positive} is class +1"


class KernelOptions(Model):
    degree: int = 2
    coef0: Rational = Fraction(1)
    gamma: Positive = Fraction(1)

    @property
    def kernel(self) -> Polynomial:
        return Polynomial(self.degree, self.coef0, self.gamma)


Coordinates = Annotated[tuple[Rational, ...], BeforeValidator(lambda x: x if isinstance(x, list) else [x])]


class CandidateOptions(Model):
    w: Coordinates | None = None  # by default, that of α
    b: Rational
    alpha: tuple[Rational, ...]


class DataOptions(Model):
    points: tuple[Coordinates, ...]
    labels: tuple[str, ...]

    @cached_property
    def problem(self) -> Problem:
        return make_problem(self.points, class_labels(self.labels)[0])


class SvmRequest(Request):
    """None stands for the difficulty's default."""

    size: int | None = Field(default=None, ge=2, description="the number of training points")
    dimension: int | None = Field(default=None, ge=1, le=3, description="1, 2 or 3")
    max_coordinate: int | None = Field(default=None, ge=1, le=20, description="the largest |coordinate|, up to 20")
    max_denominator: int | None = Field(
        default=None, ge=1, le=200, description="the largest common denominator of α and b, up to 200"
    )
    C: Positive | None = Field(default=None, description="soft-margin only")
    kernel: KernelOptions | None = Field(default=None, description="kernel only: `degree`, `coef0`, `gamma`")
    data: DataOptions | None = Field(
        default=None, description="your own `points` and `labels`, the same for every student"
    )
    candidate: CandidateOptions | None = Field(
        default=None, description="check-kkt on your own data only: the `w`, `b` and `alpha` to be checked"
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        data, _ = self.problem, self.polynomial  # each raises its own complaints
        if data and (self.size not in (None, data.size) or self.dimension not in (None, data.dimension)):
            raise ValueError("`size` or `dimension` contradicts `data`; leave them out")
        if own := self.candidate:
            if not data:
                raise ValueError("`candidate` needs your own `data`")
            if len(own.alpha) != data.size or (own.w and len(own.w) != data.dimension):
                raise ValueError(f"candidate: `alpha` needs {data.size} entries, and `w` {data.dimension}")
        return self

    @property
    def problem(self) -> Problem | None:
        return self.data.problem if self.data else None

    @property
    def polynomial(self) -> Polynomial | None:
        return self.kernel.kernel if self.kernel else None

    @property
    def has_own_data(self) -> bool:
        return self.data is not None

    @cached_property
    def as_issued(self) -> Json:
        options = super().as_issued
        if data := self.problem:
            options["data"] = {"points": list(map(as_texts, data.points)), "labels": list(data.labels)}
        return options
