"""From evaluated statements to a value of the form that is asked for."""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from math import isqrt

from generator.exact.polynomial import Poly, reduced
from generator.exact.vectors import ZERO
from generator.exercise import Form, Value
from graders.reading.arithmetic import Row, Symbolic, Thing, as_poly
from graders.reading.evaluate import Statements
from graders.reading.normalise import REST
from graders.reading.rounding import explains
from graders.reading.values import Number, Reading, Refusal

Numbers = tuple[Number, ...]
Chain = tuple[Thing, ...]
_INDEXED = re.compile(r"([^\W\d_]+)_?([0-9]{1,4})")


def readings(statements: Statements, form: Form, size: int | None, rounded: bool) -> list[Reading]:
    if form == "equations":
        return [Reading(_equations(statements), rounded=rounded)]
    if form == "polynomial":
        sides = _formula_sides(_single(statements))
        return [Reading(as_poly(side), rounded=rounded) for side in sides]
    if form == "scalar":
        found = _agreed(_labelled_as_such(_single(statements)), _scalar)
    elif form == "vector" and _is_labelled(statements):
        found = _by_labels(statements, size)
    else:
        found = _agreed(_as_one_chain(statements), partial(_vector if form == "vector" else _matrix, size=size))
    return [Reading(_value(numbers, form), numbers, any(n.step is not None for n in numbers)) for numbers in found]


def _value(numbers: Numbers, form: Form) -> Value:
    values = tuple(number.value for number in numbers)
    if form == "matrix":
        order = isqrt(len(values))
        return tuple(values[i : i + order] for i in range(0, len(values), order))
    return values[0] if form == "scalar" else values


def _single(statements: Statements) -> Chain:
    if len(statements.chains) > 1:
        raise Refusal("shape")
    return statements.chains[0]


def _labelled_as_such(chain: Chain) -> Chain:
    """Refuse `2b = -2` and `x1 - 3 = 0`: they are equations, and their right side is not the answer."""
    first = chain[0]
    if len(chain) > 1 and isinstance(first, Symbolic) and not first.bare:
        letters = {re.sub(r"[_\d]", "", name) for name in first.names}
        if letters <= {"x", "b"}:
            raise Refusal("symbol")
    return chain


def _as_one_chain(statements: Statements) -> Chain:
    """`α = 1, 2, 3` is a list without brackets."""
    first, *others = statements.chains
    if not others:
        return first
    if any(len(chain) > 1 for chain in others):
        raise Refusal("shape")
    return (*first[:-1], Row((first[-1], *(chain[0] for chain in others)), statements.separators))


def _value_sides(chain: Chain) -> list[Thing]:
    """The sides that have a value. Formulas may stand between them, and a label at either end."""
    for side in chain[1:]:
        if isinstance(side, Symbolic) and any(len(re.sub(r"_\w+|\d|[αxy]", "", name)) > 2 for name in side.names):
            raise Refusal("symbol")
    sides: list[Thing] = [side for side in chain if not isinstance(side, Symbolic)]
    if not sides or (isinstance(chain[-1], Symbolic) and not chain[-1].bare):
        raise Refusal("symbol")
    return sides


def _formula_sides(chain: Chain) -> list[Thing]:
    """A side with a word in it may hide terms, so only labels and general formulas with Σ are passed over."""
    if any(isinstance(side, Symbolic) and not (side.bare or "Σ" in side.names) for side in chain):
        raise Refusal("symbol")
    return _value_sides(chain)


def _agreed(chain: Chain, shape: Callable[[Thing], Numbers]) -> list[Numbers]:
    """A chain's most exact side, and any side that is neither equal to it nor a rounding of it."""
    sides = [shape(side) for side in _value_sides(chain)]
    if len(sides) == 1:
        return sides
    best = min(reversed(sides), key=lambda side: sum(1 + n.step for n in side if n.step is not None))

    def agrees(side: Numbers) -> bool:
        pairs = zip(side, best, strict=False)
        return len(side) == len(best) and all(explains(a, b.value) or explains(b, a.value) for a, b in pairs)

    return [best, *(side for side in sides if not agrees(side))]


def _scalar(thing: Thing) -> Numbers:
    if not isinstance(thing, Number):
        raise Refusal("symbol" if isinstance(thing, Symbolic) else "shape")
    return (thing,)


def _vector(thing: Thing, size: int | None) -> Numbers:
    row = thing if isinstance(thing, Row) else Row((thing,))
    numbers = tuple(_scalar(item)[0] for item in row.items)
    if len(set(row.separators)) > 1 or size not in (None, len(numbers)):
        raise Refusal("shape")
    return numbers


def _matrix(thing: Thing, size: int | None) -> Numbers:
    if not isinstance(thing, Row):
        raise Refusal("shape")
    if all(isinstance(item, Row) for item in thing.items) and size in (None, len(thing.items)):
        return tuple(number for row in thing.items for number in _vector(row, len(thing.items)))
    order = size or isqrt(len(thing.items))
    if len(set(thing.separators)) > 1 and thing.separators != ";".join(["," * (order - 1)] * order):
        raise Refusal("shape")
    return _vector(Row(thing.items), order * order)


def _labels(chain: Chain) -> list[str]:
    return [side.names[0] for side in chain if isinstance(side, Symbolic) and side.bare]


def _is_labelled(statements: Statements) -> bool:
    first = statements.chains[0]
    return any(map(_INDEXED.fullmatch, _labels(first))) and not any(isinstance(side, Row) for side in first)


def _by_labels(statements: Statements, size: int | None) -> list[Numbers]:
    """`α3 = 1/9, α1 = α2 = 1/4, sonst 0`"""
    entries: dict[int, list[Numbers]] = {}
    letters, rest = set(), False
    for chain in statements.chains:
        if _labels(chain) == [REST]:
            rest = True
            continue
        targets = [found for label in _labels(chain) if (found := _INDEXED.fullmatch(label))]
        if not targets:
            raise Refusal("shape")
        for target in targets:
            value = _agreed(chain, _scalar)
            letters.add(target[1].replace("a", "α"))
            if entries.setdefault(int(target[2]), value) != value:
                raise Refusal("twice")
    positions = range(1, (size or max(entries)) + 1)
    if len(letters) > 1 or not entries.keys() <= set(positions):
        raise Refusal("shape")
    if len(entries) < len(positions) and not rest:
        raise Refusal("incomplete")
    choices = [entries.get(i, [(Number(ZERO),)]) for i in positions]
    # Where a chain contradicts itself: all the most exact sides, or all the other ones.
    return [tuple(choice[pick][0] for choice in choices) for pick in (0, -1)]


def _equations(statements: Statements) -> tuple[Poly, ...]:
    equations: list[Poly] = []
    for chain in statements.chains:
        sides = _formula_sides(chain)
        if len(sides) == 1 and isinstance(sides[0], Number):
            continue  # `∂L/∂b = 0` only announces an equation
        if len(sides) == 1:
            if len(statements.chains) > 1 and len(chain) == 1:
                raise Refusal("shape")
            sides.append(Number(ZERO))
        for left, right in pairwise(sides):
            count = max(len(side.items) if isinstance(side, Row) else 1 for side in (left, right))
            equations += [a - b for a, b in zip(_components(left, count), _components(right, count), strict=True)]
    if not equations:
        raise Refusal("symbol")
    if any(equation.degree > 1 for equation in equations):
        raise Refusal("nonlinear")
    distinct: dict[tuple[Poly, ...], Poly] = {}  # `a1 - a2 = 0, so a1 = a2` is one equation
    for equation in filter(None, equations):
        distinct.setdefault(reduced([equation]), equation)
    return tuple(distinct.values())


def _components(side: Thing, count: int) -> list[Poly]:
    if isinstance(side, Row) and len(side.items) == count:
        return [as_poly(item) for item in side.items]
    if count > 1 and as_poly(side):  # only 0 can stand for a whole vector
        raise Refusal("shape")
    return [as_poly(side)] * count
