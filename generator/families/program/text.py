"""From an instructor's text to a program. It is parsed by program.lark, and never executed."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, cast

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from generator.errors import InputError
from generator.exact.polynomial import Monomial, Poly, lift
from generator.exact.rational import ONE, rational
from generator.families.program.names import meanings, plain_name
from generator.families.program.problem import Constraint, Program, Relation

MAX_CONSTRAINTS = 300
MAX_LENGTH, MAX_TOTAL = 20_000, 100_000  # characters of one formula, and of all
MAX_DEPTH = 20  # of brackets
MAX_DIGITS = 200  # of a coefficient, once it is worked out

Node = Tree[Any]
_NAME = r"[^\W\d_]\w*"
_SIGNS = {"**": "^", "==": "=", "=<": "<=", "=>": ">=", "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">="}
_SIGNS |= {"≧": ">=", "−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*", "∗": "*", "⁄": "/"}
_HEAD = re.compile(rf"^ *{_NAME} *(\([\w ,]*\))? *:?=(?!=)")  # `f(x, y) =`
_TWO_WAYS = re.compile(rf"(^|[,;])[-+\d./ ]+[<>]= *{_NAME}( *, *{_NAME})+ *[<>]=")  # `0 <= x, y <= 1`


def program_from(objective: str, constraints: Sequence[str], maximise: bool = False) -> Program:
    """A chain counts as one constraint for each sign, and a list as one for each name, from left to right."""
    if max(map(len, (objective, *constraints))) > MAX_LENGTH or sum(map(len, constraints)) > MAX_TOTAL:
        raise InputError(f"the text is over the limit of {MAX_LENGTH:,} characters a formula, or {MAX_TOTAL:,} in all")
    with _in("the objective"):
        goal = _parsed(_HEAD.sub("", _respelled(objective).replace("\n", " ")))
        if len(goal.children) > 1:
            raise InputError("it must be a formula without <=, >= or =")
    rows = list(_single(constraints))
    if len(rows) > MAX_CONSTRAINTS:
        raise InputError(f"{len(rows)} constraints are over the limit of {MAX_CONSTRAINTS}")
    trees = [side for row in rows for side in row.sides]
    known = meanings(_leaves([goal], "name"), _leaves(trees, "name"))
    _check_doubts(goal, rows, known)
    with _in("the objective"):
        function = _Evaluator(known, 2).value(goal.children[0])
    variables = tuple(sorted({variable for monomial in known.values() for variable in monomial}))
    found = tuple(row.constraint(number, known) for number, row in enumerate(rows, 1))
    return Program(variables, -function if maximise else function, found, maximise)


@contextmanager
def _in(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except RecursionError:
        raise InputError(f"{place}: it is nested too deeply") from None


def _respelled(text: str) -> str:
    # Before NFKC, which would turn x² into x2. A mixed number such as 1½ is left to be refused.
    text = re.sub("[⁰¹²³⁴-⁹]+", r"^\g<0> ", text)
    text = re.sub(r"([0-9] ?)?([¼-¾⅐-⅞])", lambda m: f"{m[1]} {m[2]} " if m[1] else f"({m[2]})", text)
    text = re.sub("|".join(map(re.escape, _SIGNS)), lambda found: _SIGNS[found[0]], unicodedata.normalize("NFKC", text))
    text = re.sub(r"[^\S\n]+", " ", re.sub(r"([_^])\{(\w+)\}", r"\1\2", text)).strip()
    if found := re.search(r"(?<!\w)\d+,\d+", _HEAD.sub("", text)):
        raise InputError(f"`{found[0]:.30}` has a comma; write numbers like 0.5, 1/2 or 1000")
    return text


@cache
def _parser() -> Lark:
    return Lark.open("program.lark", rel_to=__file__, start="chain", parser="lalr", maybe_placeholders=False)


def _parsed(text: str) -> Node:
    if max(accumulate((c in "([") - (c in ")]") for c in text), default=0) > MAX_DEPTH:
        raise InputError(f"its brackets are over the limit of {MAX_DEPTH} levels")
    try:
        return _parser().parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise InputError(f"`{text[-40:]}` ends too soon" if text.strip() else "it is empty") from None
        at = error.pos_in_stream or 0
        raise InputError(
            f"cannot read `{text[max(0, at - 25) : at]}▸{text[at : at + 25]}`; "
            "a convex quadratic or linear program has numbers, names, + - * / ^ and brackets"
        ) from None


def _leaves(trees: Iterable[Node], kind: str) -> list[str]:
    return list(dict.fromkeys(str(node.children[0]) for tree in trees for node in tree.find_data(kind)))


@dataclass(frozen=True)
class _Row:
    sides: tuple[Node, Node]
    relation: str
    text: str

    def constraint(self, number: int, known: Mapping[str, Monomial]) -> Constraint:
        with _in(f"constraint {number} ({self.text:.60})"):
            if self.relation in ("<", ">"):
                raise InputError(f"with a strict inequality there may be no optimum; write {self.relation}=")
            left, right = map(_Evaluator(known, 1).value, self.sides)
        return Constraint(left, cast("Relation", self.relation), right, self.text)


def _single(texts: Sequence[str]) -> Iterator[_Row]:
    """YAML cuts `[x, y >= 0]` at its comma, so a list of names may run over several texts."""
    waiting: list[str] = []
    for text in texts:
        with _in(f"the constraint `{text.strip():.60}`"):
            if _TWO_WAYS.search(text := _respelled(text)):
                raise InputError("it can be read in two ways; give each variable its own bounds")
            for piece in filter(None, map(str.strip, re.split("[,;\n]", text))):
                if re.fullmatch(_NAME, piece):
                    waiting.append(piece)
                    continue
                if waiting and not (first := re.match(rf"{_NAME} *(?=[<>=])", piece)):
                    raise InputError(f"`{waiting[-1]:.40}` stands before it, but a list has only names: x, y >= 0")
                for each in [*(f"{name} {piece[first.end() :]}" for name in waiting if first), piece]:
                    yield from _links(each)
                waiting = []
    if waiting:
        raise InputError(f"the constraint `{waiting[-1]:.40}` has no <=, >= or =")


def _links(text: str) -> Iterator[_Row]:
    children = _parsed(text).children
    relations = list(map(str, children[1::2]))
    if not relations:
        raise InputError("it has no <=, >= or =")
    sides = zip(children[::2], map(str.strip, re.split("[<>]=?|=", text)), strict=True)
    for relation, ((left, before), (right, after)) in zip(relations, pairwise(sides), strict=True):
        yield _Row((left, right), relation, f"{before} {relation} {after}")


def _check_doubts(goal: Node, rows: Sequence[_Row], known: Mapping[str, Monomial]) -> None:
    """What would be read in silence, though probably not as it is meant."""
    names = set(map(plain_name, known))
    for number in _leaves([goal, *(side for row in rows for side in row.sides)], "number"):
        if (found := re.search("([eE])[-+]?", number)) and {found[1], number[found.start() :]} & names:
            raise InputError(f"`{number:.30}` may be a power of ten or a product; write it with a *")
    alone = [_leaves(row.sides, "name") for row in rows]
    elsewhere = {*_leaves([goal], "name"), *(name for each in alone if each[1:] for name in each)}
    for name in (each[0] for each in alone if len(each) == 1 and each[0] not in elsewhere):
        if f"{name}1" in names and not name[-1].isdigit():
            raise InputError(f"`{name}` seems to stand for a whole vector; list its entries: {name}1, {name}2 >= 0")


@dataclass(frozen=True)
class _Evaluator:
    known: Mapping[str, Monomial]
    degree: int  # the highest that is allowed

    def value(self, node: Node) -> Poly:
        found: Poly = getattr(self, f"_{node.data}")(*node.children)
        return _small(found)

    def _number(self, text: Token) -> Poly:
        return lift(rational(str(text)))

    def _name(self, text: Token) -> Poly:
        return Poly({self.known[text]: ONE})

    def _signed(self, sign: str, operand: Node) -> Poly:
        return -self.value(operand) if sign == "-" else self.value(operand)

    def _sum(self, *children: Any) -> Poly:
        summands = map(self._signed, ["+", *children[1::2]], children[::2])
        return Poly.of(term for summand in summands for term in summand.terms.items())

    def _product(self, first: Node, *rest: Any) -> Poly:
        result, operator = self.value(first), ""
        for child in rest:
            if isinstance(child, str):
                operator = child
                continue
            if not operator and (leading := child.children[0] if child.data == "power" else child).data == "number":
                raise InputError(f"a sign is missing before `{leading.children[0]:.30}`")
            factor = self.value(child)
            result, operator = self._times(result, self._inverse(factor) if operator == "/" else factor), ""
        return result

    def _power(self, base: Node, exponent: Node) -> Poly:
        factor, count = self.value(base), self.value(exponent)
        if count.degree or count.coefficient().denominator > 1:
            raise self._too_high()
        if abs(times := count.coefficient().numerator) > MAX_DIGITS:
            raise InputError(f"an exponent is over the limit of {MAX_DIGITS}")
        result, factor = lift(ONE), self._inverse(factor) if times < 0 else factor
        for _ in range(abs(times)):
            result = self._times(result, factor)
        return result

    def _times(self, one: Poly, other: Poly) -> Poly:
        if one.degree + other.degree > self.degree:
            raise self._too_high()
        return _small(one * other)

    def _inverse(self, divisor: Poly) -> Poly:
        if divisor.degree:
            raise self._too_high()
        if not divisor:
            raise InputError("it divides by 0")
        return lift(1 / divisor.coefficient())

    def _too_high(self) -> InputError:
        what = "linear" if self.degree == 1 else "a polynomial of degree 1 or 2 with rational coefficients"
        return InputError(f"it is not {what}, so this is not a convex quadratic or linear program")


def _small(polynomial: Poly) -> Poly:
    if any(map(_is_too_long, polynomial.terms.values())):
        raise InputError(f"a number is over the limit of {MAX_DIGITS} digits")
    return polynomial


def _is_too_long(number: Fraction) -> bool:
    return max(number.numerator.bit_length(), number.denominator.bit_length()) > MAX_DIGITS * 10 // 3
