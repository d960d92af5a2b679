"""Walk a parse tree. Where people bind operators differently, as in 6/5√5, evaluate each way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

from lark import Tree

from generator.exact.polynomial import unknown, unknowns
from generator.exercise import FORMULAS, Form
from graders.reading.arithmetic import Row, Symbolic, Thing, add, divide, literal, multiply, negate, power, root
from graders.reading.normalise import MAX_DEPTH, NORM
from graders.reading.syntax import Node
from graders.reading.values import Number, OverLimit, Refusal

# strict: from left to right. long-divisor: 6/5√5 is 6/(5√5). long-root: sqrt 5/9 is √(5/9), 5^1/2 is √5.
Style = Literal["strict", "long-divisor", "long-root"]
Factor = tuple[str, Node]  # the operator before it: "*", "/", or "" for none
_ONE = Tree("number", ["1"])
_COORDINATES = {"u": 1, "v": 2, "t": 3}


@dataclass(frozen=True)
class Statements:
    """The answer's top level: chains `a = b = c`, and the separators between them."""

    chains: tuple[tuple[Thing, ...], ...]
    separators: str


def evaluations(tree: Node, form: Form, size: int | None) -> Iterator[tuple[Statements, bool]]:
    """The statements in each style that matters, and whether a decimal occurred."""
    dimension = (size or 1) if form in FORMULAS else None
    strict = _Evaluator("strict", dimension)
    yield strict.statements(tree), strict.rounded
    for style in sorted(strict.doubts):
        try:
            yield _Evaluator(style, dimension).statements(tree), strict.rounded
        except OverLimit:
            raise
        except Refusal:
            continue


class _Evaluator:
    def __init__(self, style: Style, dimension: int | None) -> None:
        self.style = style
        self.dimension = dimension  # None where names are mere labels
        self.doubts: set[Style] = set()
        self.rounded = False
        self.depth = 0

    def statements(self, tree: Node) -> Statements:
        items = tree.children[::2]
        if len(items) == 1 and items[0].data == "group":
            (inner,) = items[0].children
            if any(item.data == "chain" for item in inner.children[::2]):
                return self.statements(inner)  # (α1 = 1, α2 = 0)
        chains = (item.children if item.data == "chain" else [item] for item in items)
        return Statements(tuple(tuple(map(self.value, chain)) for chain in chains), _separators(tree))

    def value(self, node: Node) -> Thing:
        self.depth += 1
        if self.depth > 3 * MAX_DEPTH:
            raise OverLimit
        thing: Thing = getattr(self, f"_{node.data}")(*node.children)
        self.depth -= 1
        return thing

    def _number(self, text: str) -> Thing:
        number = literal(text)
        self.rounded |= number.step is not None
        return number

    def _name(self, text: str) -> Thing:
        label = Symbolic((str(text),), bare=True)
        if self.dimension is None:
            return label
        letter, index = text[0], re.sub(r"\D", "", text)[:3]
        if len(re.sub(r"[_0-9]", "", text)) > 1:
            return label
        if letter in "αal" and index:
            return unknown("alpha", int(index))
        if letter in "wx" and index:
            if int(index) > self.dimension or (letter, index) == ("x", "0"):
                raise Refusal("symbol")
            return unknown(letter, int(index)) if int(index) else unknown("b")
        if text in ("w", "x"):
            components = unknowns(text, self.dimension)
            return Row(components) if self.dimension > 1 else components[0]
        if text in _COORDINATES or text == "y":
            return unknown("x", _COORDINATES.get(text, 2))
        return unknown("b") if text == "b" else label

    def _chain(self, *sides: Node) -> Thing:
        raise Refusal("shape")

    def _group(self, inner: Node) -> Thing:
        items = tuple(map(self.value, inner.children[::2]))
        if names := tuple(name for item in items if isinstance(item, Symbolic) for name in item.names):
            return Symbolic(names)
        return items[0] if len(items) == 1 else Row(items, _separators(inner))

    def _angle(self, inner: Node) -> Thing:
        row = self._group(inner)
        if isinstance(row, Row) and len(row.items) == 2 and (self.dimension or isinstance(row.items[0], Row)):
            return multiply(*row.items)
        return row

    def _signed(self, sign: str, operand: Node) -> Thing:
        return negate(self.value(operand)) if sign == "-" else self.value(operand)

    def _sum(self, first: Node, *rest: Any) -> Thing:
        return reduce(add, map(self._signed, rest[::2], rest[1::2]), self.value(first))

    def _root(self, symbol: str, operand: Node) -> Thing:
        return root(self.value(operand))

    def _fraction(self, top: Node, bottom: Node) -> Thing:
        return divide(self.value(top), self.value(bottom))

    def _power(self, base: Node, exponent: Node) -> Thing:
        is_norm = self.dimension and base.children == [NORM]
        return power(self._name("w") if is_norm else self.value(base), self.value(exponent))

    def _product(self, *children: Any) -> Thing:
        factors: list[Factor] = []
        operator = "*"
        for child in children:
            if isinstance(child, str):
                operator = str(child)
                continue
            if not operator and (child.children[0] if child.data == "power" else child).data == "number":
                raise Refusal("juxtaposed")
            factors.append((operator, child))
            operator = ""
        if len(factors) > 2 and "///" in "".join(operator for operator, _ in factors):
            raise Refusal("precedence")
        return self._fold([(operator, self.value(node)) for operator, node in self._long_roots(factors)])

    def _long_roots(self, factors: list[Factor]) -> list[Factor]:
        merged: list[Factor] = []
        for operator, node in factors:
            if operator == "/" and node.data == "number" and (longer := _swallowing(*merged[-1], node)):
                self.doubts.add("long-root")
                if self.style == "long-root":
                    merged[-1] = (merged[-1][0], longer)
                    continue
            merged.append((operator, node))
        return merged

    def _fold(self, factors: list[tuple[str, Thing]]) -> Thing:
        merged: list[tuple[str, Thing]] = []
        for operator, thing in factors:
            if merged and merged[-1][0] == "/" and operator != "*" and isinstance(thing, Number):
                self.doubts.add("long-divisor")
                if self.style == "long-divisor":
                    merged[-1] = ("/", (divide if operator else multiply)(merged[-1][1], thing))
                    continue
            merged.append((operator, thing))
        result = merged[0][1]
        for operator, thing in merged[1:]:
            result = divide(result, thing) if operator == "/" else multiply(result, thing)
        return result


def _separators(node: Node) -> str:
    return "".join(map(str, node.children[1:-1:2]))


def _swallowing(operator: str, node: Node, divisor: Node) -> Node | None:
    """The root or power `node` with `/divisor` drawn in under it, if it could be meant so."""
    if node.data not in ("root", "power"):
        return None
    head, operand = node.children
    if node.data == "root":
        loose = operand.data == "number" and (operator == "/" or str(head).endswith(" "))
    else:
        loose = operand in (_ONE, Tree[Any]("signed", ["-", _ONE]))
    return Tree(node.data, [head, Tree("fraction", [operand, divisor])]) if loose else None
