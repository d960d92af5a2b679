"""An exercise is data plus parts; a kind says how to make one; a mistake is a function."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, Literal, TypeAlias

from generator.exact.polynomial import Poly
from generator.exact.vectors import ZERO, Matrix, Vector, numbered
from generator.families.svm.conditions import Candidate
from generator.families.svm.problem import Problem
from generator.families.svm.sampler import Shape
from generator.families.svm.solver import Solution
from generator.families.svm.vocabulary import NAMINGS
from generator.vocabulary import Naming

Difficulty = Literal["easy", "medium", "hard"]
Form = Literal["scalar", "vector", "matrix", "indices", "conditions", "yes-no", "polynomial", "equations"]
NUMERIC: tuple[Form, ...] = ("scalar", "vector", "matrix")
SETS: tuple[Form, ...] = ("indices", "conditions")
WORDED: tuple[Form, ...] = (*SETS, "yes-no")
FORMULAS: tuple[Form, ...] = ("polynomial", "equations")
# By form: a number, a tuple of them, a tuple of rows, a frozenset of point numbers, a frozenset of
# condition names, a bool, a Poly, a tuple of Polys that each equal 0.
Value: TypeAlias = Any
PART_LETTERS = "abcdefgh"
Own: TypeAlias = Mapping[str, Value]  # a student's own answers, by part name
Round: TypeAlias = Callable[[Value], Value]


@dataclass(frozen=True)
class Exercise:
    kind: str
    difficulty: Difficulty
    problem: Problem
    solution: Solution
    candidate: Candidate | None = None  # to be checked
    new_points: Matrix = ()  # to be classified or added
    new_labels: tuple[int, ...] = ()
    hidden: int | None = None  # the position of the αᵢ that is left to find
    added: int = 0  # further points outside the strip, for the leave-one-out bound

    @cached_property
    def optimum(self) -> Candidate:
        return Candidate(self.problem, self.solution.w, self.solution.b, self.solution.alpha)

    @property
    def alpha(self) -> Vector:
        return self.solution.alpha

    @property
    def w(self) -> Vector:
        assert self.solution.w is not None, "a kernel has no w in the input space"
        return self.solution.w

    @cached_property
    def on_margin(self) -> frozenset[int]:
        return numbered(m == 1 for m in self.optimum.margins)

    @cached_property
    def support(self) -> frozenset[int]:
        return numbered(self.alpha)

    @cached_property
    def free(self) -> frozenset[int]:
        """The points from which b can be taken: 0 < α < C."""
        return numbered(a and a != self.problem.C for a in self.alpha)


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong.

    `yields` gives the wrong answers. Where they are a whole family, such as w at any scale, it gives
    examples and `fits` tells the members. `credit` is the share of the marks that is left.
    """

    name: str
    yields: Callable[[Exercise], Iterable[Value]]
    credit: Fraction
    fits: Callable[[Exercise, Value], bool] | None


def mistake(
    credit: Fraction = ZERO, fits: Callable[[Exercise, Value], bool] | None = None
) -> Callable[[Callable[[Exercise], Iterable[Value]]], Mistake]:
    return lambda function: Mistake(function.__name__.replace("_", "-"), function, credit, fits)


@dataclass(frozen=True)
class Part:
    """One quantity that is asked for. Its name is its key in the answer file and in the wording."""

    name: str
    form: Form
    marks: float
    key: Callable[[Exercise], Value]
    mistakes: tuple[Mistake, ...] = ()
    # Follow-through: the values that follow from the student's answers to the parts in `needs`.
    needs: tuple[str, ...] = ()
    follow: Callable[[Exercise, Own], Iterable[Value]] = lambda exercise, own: ()
    # Rounding that is carried on: the numbers that `follow` works from, rounded by the given function.
    inputs: Callable[[Exercise, Own, Round], Iterable[Own]] = lambda exercise, own, rounded: ()
    # Whether a wrong answer saves work in what follows; None leaves that to the general rule.
    eases: Callable[[Exercise, Value], bool | None] = lambda exercise, value: None
    forbidden: Callable[[Exercise, Value], bool] = lambda exercise, value: False  # by the conditions, at a glance
    # Diagnosis: the conditions that a wrong answer is checked against, with the student's own answers
    # to the parts in `sees` and optimal values for the rest.
    conditions: tuple[str, ...] = ()
    sees: tuple[str, ...] = ()
    all_or_nothing: bool = False  # no half marks for one slip, since guessing would get there
    # An equation that the student may have used to simplify a polynomial or a system.
    modulo: Callable[[Exercise], Poly] | None = None
    # The points that a set of indices refers to, and their letter.
    among: Callable[[Exercise], Matrix] = lambda exercise: exercise.problem.points
    letter: str = "x"
    entry: Callable[[Exercise], int | None] = lambda exercise: None  # of a vector, if just one is asked for

    @property
    def naming(self) -> Naming:
        return NAMINGS[self.name]


@dataclass(frozen=True)
class Level:
    shape: Shape
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Kind:
    name: str
    summary: str
    levels: Mapping[Difficulty, Level]
    # Adds to solved data what the question needs, or rejects the data with None. The float in [0, 1)
    # stays the same from one attempt to the next, so a choice made by it is not biased by rejections.
    pose: Callable[[Exercise, Random, float], Exercise | None] = lambda exercise, rng, plan: exercise
    # Whether sampled data takes as much work as the other students'. Where the options allow none, any will do.
    is_fair: Callable[[Exercise], bool] = lambda exercise: True
    # Why an instructor's own data does not suit, if it does not.
    objection: Callable[[Exercise], str | None] = lambda exercise: None
    # Further values for the kind's template.
    facts: Callable[[Exercise], Mapping[str, object]] = lambda exercise: {}
    given: tuple[str, ...] = ()  # which of w, b and α the sheet shows, or all but shows
    max_size: int = 12
    shows_points: bool = True


def entries(value: Value) -> list[Value]:
    """The numbers of a scalar, vector or matrix, row by row; the equations of a system."""
    return [entry for item in value for entry in entries(item)] if isinstance(value, tuple) else [value]


def levels(parts: tuple[Part, ...], easy: Shape, medium: Shape, hard: Shape) -> dict[Difficulty, Level]:
    return {"easy": Level(easy, parts), "medium": Level(medium, parts), "hard": Level(hard, parts)}
