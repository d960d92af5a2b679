"""Values as a person would type them, in the spelling that the sheet recommends."""

from collections.abc import Callable
from functools import partial

from generator.exact.surd import Surd
from generator.exact.vectors import Real
from generator.exercise import SETS, Form, Value
from generator.families.svm.conditions import HARD_MARGIN
from generator.render import formula
from generator.render.plain import plain
from generator.render.writer import Writer

Spell = Callable[[Real], str]


def typed(value: Value, form: Form, writer: Writer, decimals: bool = False) -> str:
    """The plain spelling that the sheet recommends."""
    if form in SETS and not value:
        return plain(writer.say("none"))
    if form == "indices":
        return ", ".join(map(str, sorted(value)))
    if form == "conditions":
        return ", ".join(plain(writer.say(f"condition.{name}")) for name in HARD_MARGIN if name in value)
    if form == "polynomial":
        return _polynomial(formula.polynomial(value))
    if form == "equations":
        return "; ".join(_polynomial(formula.equation(equation)) for equation in value) or "0 = 0"
    return nested(value, partial(formula.number, decimals=True) if decimals else exact, "({})", ", ")


def nested(value: Value, spell: Spell, brackets: str, separator: str) -> str:
    if not isinstance(value, tuple):
        return spell(value)
    return brackets.format(separator.join(nested(entry, spell, brackets, separator) for entry in value))


def _polynomial(math: str) -> str:
    return math.replace("α_", "a").replace("w_", "w")


def exact(number: Real) -> str:
    if not isinstance(number, Surd):
        return str(number)
    terms = (
        f"{c.numerator}*" * (c.numerator != 1) + f"sqrt({n})" + f"/{c.denominator}" * (c.denominator != 1)
        for n, c in number.terms
    )
    return " + ".join(terms)
