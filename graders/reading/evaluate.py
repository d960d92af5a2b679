"""Walk a parse tree. Where people bind operators differently, as in 6/5√5, evaluate each way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, Literal

from lark import Tree

from generator.exact.polynomial import Poly, Variable, indexed, unknown
from generator.exact.rational import ONE, ZERO
from graders.reading.arithmetic import Row, Symbolic, Thing, add, divide, literal, multiply, negate, power, root
from graders.reading.limits import MAX_DEPTH
from graders.reading.question import FORMULAS, Question, Sort, signature
from graders.reading.syntax import Node
from graders.reading.values import Number, OverLimit, Refusal

# strict: from left to right. long-divisor: 6/5√5 is 6/(5√5). long-root: sqrt 5/9 is √(5/9), 5^1/2 is √5.
Style = Literal["strict", "long-divisor", "long-root"]
Factor = tuple[str, Node]  # the operator before it: "*", "/", or "" for none
_ONE = Tree("number", ["1"])
_AXES = ("x", "y", "z")  # the coordinates, as at school
_MOST_SUMMANDS = 12


@dataclass(frozen=True)
class Side:
    thing: Thing
    spelled: str  # its signature
    listed: tuple[str, ...] = ()  # of a bracketed list, the signature of each item


@dataclass(frozen=True)
class Statement:
    sides: tuple[Side, ...]
    relations: str  # the signs between the sides
    separator: str  # the one before it


@dataclass
class Evaluator:
    question: Question
    style: Style = "strict"
    doubts: set[Style] = field(default_factory=set)  # the other styles that would make a difference
    rounded: bool = False  # a decimal occurred
    depth: int = 0
    axes: bool = False
    summand: int | None = None  # the value of the running index

    def statements(self, tree: Node) -> list[Statement]:
        has_y = any(node.children == ["y"] for node in tree.find_data("name"))
        has_axes = len(self.question.vocabulary.vectors.get("x", ())) >= len(_AXES)
        self.depth, self.axes = 0, has_y and self.question.sort is Sort.POLYNOMIAL and has_axes
        items = zip(tree.children[::2], ["", *tree.children[1::2]], strict=False)
        return [self._whole(item, str(separator)) for item, separator in items]

    def _whole(self, item: Node, separator: str) -> Statement:
        parts = item.children if item.data == "statement" else [item]
        return Statement(tuple(map(self._side, parts[::2])), "".join(map(str, parts[1::2])), separator)

    def _side(self, node: Node) -> Side:
        listed = node.children[0].children[::2] if node.data == "group" else ()
        return Side(self.value(node), signature(_spelled(node)), tuple(signature(_spelled(item)) for item in listed))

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
        """In a formula the unknowns have values. Anywhere else a name is a mere label."""
        vocabulary, dimension = self.question.vocabulary, self.question.size or 1
        letter, _, index = text.partition("_")
        if self.axes and text in _AXES:
            return unknown(*vocabulary.vectors["x"][_AXES.index(text)])
        if self.question.sort not in FORMULAS:
            return Symbolic((str(text),))
        if text in vocabulary.scalars:
            return unknown(*vocabulary.scalars[text])
        number = int(index[:9]) if index.isdigit() else None
        if letter in vocabulary.sequences and (number is not None or self.summand):
            return _entry(indexed(vocabulary.sequences[letter], _MOST_SUMMANDS), number, self.summand)
        components = vocabulary.vectors.get(letter, ())[:dimension]
        if components and (number is not None or (index and self.summand and letter not in vocabulary.points)):
            return _entry(components, number, self.summand)
        if components and not index:
            return Row(tuple(unknown(*each) for each in components)) if dimension > 1 else unknown(*components[0])
        return Symbolic((str(text),))

    def _sigma(self, sign: str, *body: Any) -> Thing:
        """Σ written out, where all that it runs over is an unknown. With data in it, it stays a general formula."""
        names = [str(name.children[0]) for node in body if not isinstance(node, str) for name in node.find_data("name")]
        running = [name for name in names if not re.search(r"_\d", name)]
        vocabulary, points = self.question.vocabulary, self.question.points
        first, last = (re.search(pattern, sign) for pattern in (r"= ?(\d{1,2})\}", r"\^\{?(\d{1,2})\b"))
        count = self.question.size if running and running[0][0] in vocabulary.vectors else points and len(points)
        end = int(last[1]) if last else count
        one_index = len({name.partition("_")[2] for name in running}) == 1
        if self.question.sort not in FORMULAS or self.summand or not (one_index and end) or end > _MOST_SUMMANDS:
            return Symbolic(("Σ", *names))
        terms: list[Thing] = [Number(ZERO)]
        for self.summand in range(int(first[1]) if first else 1, end + 1):
            terms.append(self._product(*body))
        self.summand = None
        written_out = reduce(add, terms)
        return Symbolic(("Σ", *names)) if isinstance(written_out, Symbolic) else written_out

    def _statement(self, *sides: Node) -> Thing:
        raise Refusal("shape")

    def _percent(self, operand: Node) -> Thing:
        thing = self.value(operand)
        if not isinstance(thing, Number):
            raise Refusal("shape")
        self.rounded = True
        return Number(thing.value / 100, (ONE if thing.step is None else thing.step) * (operand.data == "number") / 100)

    def _group(self, inner: Node) -> Thing:
        items = tuple(map(self.value, inner.children[::2]))
        if names := tuple(name for item in items if isinstance(item, Symbolic) for name in item.names):
            return Symbolic(names)
        return items[0] if len(items) == 1 else Row(items, _separators(inner))

    def _angle(self, inner: Node) -> Thing:
        row = self._group(inner)
        if (
            isinstance(row, Row)
            and len(row.items) == 2
            and (self.question.sort in FORMULAS or isinstance(row.items[0], Row))
        ):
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
        is_norm = self.question.sort in FORMULAS and base.children == ["‖w‖"]
        return power(self._name("w") if is_norm else self.value(base), self.value(exponent))

    def _product(self, *children: Any) -> Thing:
        factors: list[Factor] = []
        operator = "*"
        for position, child in enumerate(children):
            if isinstance(child, str):
                operator = str(child)
                continue
            if child.data == "sigma":
                factors.append((operator, Tree("sigma", [*child.children, *children[position + 1 :]])))
                break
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


def _entry(variables: Sequence[Variable], number: int | None, running: int | None) -> Poly:
    position = running if number is None else number
    if not position or position > len(variables):
        raise Refusal("symbol")
    return unknown(*variables[position - 1])


def _spelled(node: Node | str) -> str:
    if isinstance(node, str):
        return node
    return {"power": "^", "fraction": "/"}.get(node.data, " ").join(map(_spelled, node.children))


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
