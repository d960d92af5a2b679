"""The variables of an instructor's program: which names are variables, their order, and how they are printed."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from generator.errors import InputError
from generator.exact.polynomial import Letter, Monomial, Variable

MAX_VARIABLES = 100
MAX_NAME = 40
_FUNCTIONS = ("sqrt", "exp", "log", "ln", "sin", "cos", "tan", "abs", "min", "max", "norm")
_GREEK = {unicodedata.name(letter).split()[-1].lower(): letter for letter in "αβγδεζηθικμνξπρστφχψω"} | {"lambda": "λ"}


def plain_name(name: str) -> str:
    """`x_1` is `x1`."""
    return re.sub(r"_(?=[0-9])", "", name)


def meanings(in_objective: Collection[str], in_constraints: Collection[str]) -> Mapping[str, Monomial]:
    """Each name's variable, or its two factors: `xy` is x·y if both occur and no constraint has it."""
    names = [*in_objective, *in_constraints]
    for name in names:
        if len(name) > MAX_NAME:
            raise InputError(f"the name `{name[:20]}…` is over the limit of {MAX_NAME} characters")
        if name in _FUNCTIONS:
            raise InputError(f"this is not a convex quadratic or linear program: it has the function `{name}`")
    known, linear = set(map(plain_name, names)), set(map(plain_name, in_constraints))
    splits = {name: _factors(name, known) for name in known - linear}
    products = {name: pair for name, pair in splits.items() if pair and not any(map(splits.get, pair))}
    spellings = {plain_name(name): name for name in reversed(names) if plain_name(name) not in products}
    if not spellings:
        raise InputError("the program has no variable")
    if len(spellings) > MAX_VARIABLES:
        raise InputError(f"{len(spellings)} variables are over the limit of {MAX_VARIABLES}")
    ordered = enumerate(sorted(spellings, key=_natural), -len(spellings))
    variables: dict[str, Variable] = {name: (Letter(k, symbol_of(name), spellings[name]), 0) for k, name in ordered}
    factors = {name: products.get(plain_name(name), (plain_name(name),)) for name in names}
    return {name: tuple(sorted(variables[each] for each in factors[name])) for name in names}


def _factors(name: str, known: Collection[str]) -> tuple[str, ...]:
    pairs = ((name[:at], name[at:]) for at in range(1, len(name)))
    return next((pair for pair in pairs if all(each in known for each in pair)), ())


def _natural(name: str) -> tuple[list[str], str]:
    """x2 stands before x10."""
    return [piece.zfill(MAX_NAME) if piece.isdigit() else piece for piece in re.split("([0-9]+)", name.lower())], name


def symbol_of(name: str) -> str:
    """As Typst mathematics. A name has only letters, digits and `_`, so it is safe between quotes."""
    stem, index = found.groups() if (found := re.fullmatch(r"([^\W\d_]+)_?([0-9]+|(?<=_)[a-z])?", name)) else (name, "")
    letter = _GREEK.get(stem, stem)
    return (letter if re.fullmatch("[A-Za-zΑ-ω]", letter) else f'"{letter}"') + (f"_{index}" if index else "")
