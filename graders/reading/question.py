"""All that the reader may know of what was asked. The key is not part of it."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from generator.exact.vectors import Matrix, Reals
from generator.values import Equations
from generator.vocabulary import Naming, Vocabulary
from graders.reading.values import Reading


class Sort(Enum):
    """What there is to be found in a text. It decides, for instance, whether `a` is a word or an unknown."""

    SCALAR = auto()
    VECTOR = auto()
    MATRIX = auto()
    INDICES = auto()
    CONDITIONS = auto()
    YES_NO = auto()
    POLYNOMIAL = auto()
    EQUATIONS = auto()
    LINE = auto()
    INEQUALITIES = auto()
    CHOICE = auto()
    TEXT = auto()


ARRAYS = (Sort.VECTOR, Sort.MATRIX)
NUMERIC = (Sort.SCALAR, *ARRAYS)
SETS = (Sort.INDICES, Sort.CONDITIONS)
WRITTEN = (Sort.CHOICE, Sort.TEXT)
FORMULAS = (Sort.POLYNOMIAL, Sort.EQUATIONS)


@dataclass(frozen=True)
class Earlier:
    """The student's answer to an earlier part, to which this one may refer."""

    letter: str
    naming: Naming
    reading: Reading | None  # None if it is blank, unread or of another form
    is_last: bool  # it is what "as before" means


@dataclass(frozen=True)
class Question:
    sort: Sort
    vocabulary: Vocabulary
    size: int | None = None  # a vector's length, a matrix's order, the number of points, or the dimension of w and x
    naming: Naming = Naming()  # noqa: RUF009 - frozen
    points: Matrix | None = None  # lets points be named by their coordinates, and Σ be written out
    entry: int | None = None  # where one entry of a vector is asked for, its index
    earlier: tuple[Earlier, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()  # the exercise's own names, each with the symbol that it stands for
    formulas: Equations = ()  # lets constraints `… ≤ 0` be named by copying them
    before: Reals = ()  # the entries of what it was before a change

    @property
    def names(self) -> tuple[str, ...]:
        return signatures(self.naming.names)


def signature(formula: str) -> str:
    """What the spellings of a name have in common: `y_i * f(x_i)` and `y f(x)` are both `yfx`."""
    return re.sub(r"(?<=Σ)(?:[_^](?:\{[^{}]*\}|\w)|[ij]\b)+|[\s*()\[\]{}⟨⟩]|_[a-z]", "", formula)


@cache
def signatures(formulas: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(signature, formulas))


def stem(name: str) -> str:
    return re.sub(r"_(?:\d+|[a-z])", "", name)


def indices(formula: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(int(index[:9]) for index in re.findall(r"_(\d+)", formula)))
