"""The symbols and words in which students speak of a subject's quantities. The reader knows only these."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from generator.exact.polynomial import Letter, Variable


@dataclass(frozen=True)
class Naming:
    """How one part is spoken of. Names are formulas such as `2/‖w‖`, or nouns of the vocabulary."""

    names: tuple[str, ...] = ()  # its own symbol first
    aliases: str = ""  # other spellings of its key in an answer file
    tolerated: tuple[str, ...] = ()  # names of other things that may yet be given for it
    denials: tuple[str, ...] = ()  # for a set of points: what is said of a point that is not in it
    bound: bool = False  # it is an upper bound, so `≤ 2/39` states it
    signs: bool = False  # its entries are ±1, which may be written + and −, or in words
    unbounded: int = 0  # +1 for a supremum and −1 for an infimum, which may be infinite
    curve: bool = False  # it is one equation, which need not be linear
    respellings: tuple[tuple[str, str], ...] = ()  # patterns for what only this part is typed as, and their meaning


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Words are in lower case and stand apart by spaces; `_` joins those of a phrase."""

    letters: Mapping[str, str] = field(default_factory=dict)  # a symbol, and its other spellings
    indexed_letters: Mapping[str, str] = field(default_factory=dict)  # the spellings that count only with an index
    factors: str = "x"  # the letters that may stand side by side as a product: `uv`, `aiyi`
    # The unknowns of formulas: those without an index, those with one, and vectors with their components.
    scalars: Mapping[str, Variable] = field(default_factory=dict)
    sequences: Mapping[str, Letter] = field(default_factory=dict)
    vectors: Mapping[str, tuple[Variable, ...]] = field(default_factory=dict)
    points: tuple[str, ...] = ()  # the letters that name a point
    items: tuple[str, str] = ("", "")  # further words for one such thing, and for several
    sparse: tuple[str, ...] = ()  # the vectors whose zeros are customarily left out
    nouns: Mapping[str, str] = field(default_factory=dict)  # a name, and the words for it
    quantities: tuple[str, ...] = ()  # a value with one of these names is no answer to a question for another
    # Each condition with the nouns that name it, the general one first; and with its formulas.
    conditions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    condition_formulas: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def unknowns(self) -> set[str]:
        return {*self.scalars, *self.sequences, *self.vectors}
