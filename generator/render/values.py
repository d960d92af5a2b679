"""A value of any form, as it is typeset."""

from markupsafe import Markup

from generator.exercise import WORDED, Form, Value, entries
from generator.render import formula
from generator.render.environment import SEPARATOR
from generator.render.writer import Writer


def shown(writer: Writer, value: Value, form: Form, decimals: bool = False, letter: str = "x") -> Markup:
    """A value as it is typeset: the key, or how an answer was read."""
    if form in WORDED:
        members = sorted(value) if form == "indices" else value
        return writer.say(f"value.{form}", value=members, letter=Markup(letter))
    if form == "equations":
        return Markup(", ").join(writer.math(formula.equation(equation)) for equation in entries(value))
    return writer.math(formula.value(value, decimals, SEPARATOR[writer.language]))
