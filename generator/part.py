"""A part is one quantity that is asked for; a mistake is a function."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from generator.exact.interval import Span
from generator.exact.polynomial import Poly
from generator.exact.rational import ZERO
from generator.exact.surd import Real
from generator.exact.vectors import Matrix, Spans
from generator.values import Equations, Own, Value
from generator.vocabulary import Naming
from generator.wording import Wording, in_language

Given = TypeVar("Given", contravariant=True)  # a family's instance
V = TypeVar("V", bound=Value)
Round: TypeAlias = Callable[[Real], Fraction]
LETTERS = "abcdefgh"


@dataclass(frozen=True)
class Mistake(Generic[Given, V]):
    """A known way to go wrong.

    `yields` gives the wrong answers. Where they are a whole range of vectors, such as w at any scale, it gives
    examples and `fits` tells the members. `credit` is the share of the marks that is left: half if the method was
    right but for a sign, a scale, an order or the convention; a quarter if one step of it was wrong; nothing if the
    formula itself was.
    """

    name: str
    yields: Callable[[Given], Iterable[V]]
    credit: Fraction
    fits: Callable[[Given, Spans], bool] | None
    turns: Callable[[Given, V], V] | None = None  # of a `last_step`
    follows: Callable[[Given, Own], Iterable[V]] | None = None  # what it yields from the student's own answers


@dataclass(frozen=True)
class mistake:
    """Makes a Mistake of the function that it decorates."""

    credit: Fraction = ZERO
    fits: Callable[[Any, Spans], bool] | None = None

    def __call__(self, yields: Callable[[Given], Iterable[V]]) -> Mistake[Given, V]:
        return Mistake(yields.__name__.replace("_", "-"), yields, self.credit, self.fits)


@dataclass(frozen=True)
class last_step:
    """Makes a Mistake of a function that turns the `right` result into a wrong one, as a lost sign does.

    Such a mistake is also recognised on a result that follows from the student's own earlier answers.
    """

    credit: Fraction
    right: Callable[[Any], Any]
    fits: Callable[[Any, Spans], bool] | None = None
    must_show: bool = False  # data on which it changes nothing is not sampled; otherwise it just does not apply there

    def __call__(self, turns: Callable[[Given, V], V]) -> Mistake[Given, V]:
        def yields(given: Given) -> Iterable[V]:
            right = self.right(given)
            wrong = turns(given, right)
            return [wrong] if self.must_show or wrong != right else []

        return Mistake(turns.__name__.replace("_", "-"), yields, self.credit, self.fits, turns)


@dataclass(frozen=True)
class going_on:
    """Makes a Mistake of a function of the earlier answers. It is recognised on the student's own ones too."""

    credit: Fraction

    def __call__(self, follows: Callable[[Given, Own], Iterable[V]]) -> Mistake[Given, V]:
        name = follows.__name__.replace("_", "-")
        return Mistake(name, lambda given: follows(given, Own({})), self.credit, None, follows=follows)


@dataclass(frozen=True)
class Criterion:
    """Of a rubric. One with negative marks is a deduction."""

    wording: Wording
    marks: Fraction

    @property
    def name(self) -> str:
        return " ".join(in_language(self.wording, "en").split())


@dataclass(frozen=True)
class Part(Generic[Given, V]):
    """Its name is its key in the answer file and in the wording; `form` names a class in graders/forms."""

    name: str
    form: str
    marks: float
    naming: Naming
    key: Callable[[Given], V]
    mistakes: tuple[Mistake[Given, V], ...] = ()

    # Where the key is not the only right answer: the others that may lie within what was typed. None leaves an
    # entry open.
    is_unique: Callable[[Given], bool] = lambda given: True
    others: Callable[[Given, Sequence[Span | None]], Iterable[V]] = lambda given, typed: ()
    # Where right answers must also fit each other: the instance that is left by the earlier, exactly right ones.
    narrowed: Callable[[Given, Own], object] | None = None
    # An equation, or several, that the student may have used to simplify a polynomial or a system.
    modulo: Callable[[Given], Poly | Equations] | None = None
    # A polynomial with every term that the answer could have, whatever the data. A quiz has a gap for each.
    ansatz: Callable[[Given], Poly] | None = None
    all_or_nothing: bool = False  # no half marks for one slip, since guessing would get there
    credit: Callable[[Given, V], Fraction] | None = None  # of a wrong answer, where the sheet states its own rule
    rubric: Callable[[Given], Sequence[Criterion]] = lambda given: ()  # by which a tutor marks it

    # Follow-through: the values that follow from the student's answers to the parts in `needs`.
    needs: tuple[str, ...] = ()
    follow: Callable[[Given, Own], Iterable[V]] = lambda given, own: ()
    # The earlier parts that rest on the same step, which is not asked for. `follow` gets them only where no known
    # mistake explains the answer, so that a slip in that step costs once.
    akin: tuple[str, ...] = ()
    # Rounding that is carried on: the numbers that `follow` works from, rounded by the given function.
    inputs: Callable[[Given, Own, Round], Iterable[Mapping[str, Value]]] = lambda given, own, rounded: ()
    # Whether a wrong answer saves work in what follows; None leaves that to the general rule.
    eases: Callable[[Given, V], bool | None] = lambda given, value: None
    forbidden: Callable[[Given, V], bool] = lambda given, value: False  # by the conditions, at a glance

    # Diagnosis: the conditions that a wrong answer is checked against, with the student's own answers to the parts in
    # `sees` and optimal values for the rest.
    conditions: tuple[str, ...] = ()
    sees: tuple[str, ...] = ()

    # For a set: all that may be in it, their letter, and the coordinates by which they can be named too.
    members: Callable[[Given], Sequence[int] | Sequence[str]] = lambda given: ()
    letter: str = "x"
    places: Callable[[Given], Matrix] | None = None
    formulas: Callable[[Given], Equations] = lambda given: ()  # of constraints `… ≤ 0`, which may be copied out
    # The exercise's own names, each with the symbol that it stands for: `y` for `x_2`.
    renamed: Callable[[Given], tuple[tuple[str, str], ...]] = lambda given: ()
    entry: Callable[[Given], int | None] = lambda given: None  # of a vector, if just one is asked for
    before: Callable[[Given], V | None] = lambda given: None  # what `unchanged` stands for, where data was changed
    symbol: str = ""  # of a vector's entry, such as `α_{0}`
    is_root: bool = False  # it is irrational as a rule, so a quiz asks for a decimal
    # What it shows in the feedback's plot: the points that are off, the student's own solution, or their line.
    plotted: Literal["points", "claim", "line"] | None = None


AnyPart: TypeAlias = Part[Any, Value]
