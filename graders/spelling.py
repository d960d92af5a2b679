"""Values as a person would type them: plainly for the key, and in many notations for simulated students."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from random import Random

from generator.exact.polynomial import Poly
from generator.exact.surd import Surd
from generator.exact.vectors import Real, denominator
from generator.exercise import Form, Value
from generator.render import formula
from generator.render.writer import Writer, plain
from generator.svm.conditions import HARD_MARGIN

Spell = Callable[[Real], str]


def typed(value: Value, form: Form, writer: Writer, decimals: bool = False) -> str:
    """The plain spelling that the sheet recommends."""
    if form in ("indices", "conditions") and not value:
        return plain(writer.say("none"))
    if form == "indices":
        return ", ".join(map(str, sorted(value)))
    if form == "conditions":
        return ", ".join(plain(writer.say(f"condition.{name}")) for name in HARD_MARGIN if name in value)
    if form == "polynomial":
        return _polynomial(formula.polynomial(value))
    if form == "equations":
        return "; ".join(_polynomial(formula.equation(equation)) for equation in value) or "0 = 0"
    return _nested(value, partial(formula.number, decimals=True) if decimals else _exact, "({})", ", ")


def in_any_notation(value: Value, form: Form, writer: Writer, rng: Random) -> str:
    if form == "indices" and value:
        name = rng.choice(["{}", "x{}", "x_{}", "P{}"])
        text = rng.choice([", ", "; ", " ", " und "]).join(map(name.format, sorted(value)))
        return rng.choice(["{}", "{{{}}}"]).format(text)
    if form == "conditions":
        return rng.choice([text := typed(value, form, writer), text.lower(), text.title()])
    if form == "polynomial" and isinstance(value, Poly):
        return rng.choice([typed(value, form, writer), plain(writer.math(formula.polynomial(value)))])
    if form == "scalar":
        spell = rng.choice([_exact, _unicode, latex, _decimal, _comma])
        chained = rng.random() < 0.3 and _comma(value) != _exact(value)
        return f"{_unicode(value)} ≈ {_comma(value)}" if chained else spell(value)
    if form == "vector":
        return _vector(value, rng)
    if form == "matrix" and rng.random() < 0.5:
        return "; ".join(" ".join(map(_exact, row)) for row in value)
    return typed(value, form, writer)


def _vector(value: tuple[Real, ...], rng: Random) -> str:
    labelled = [f"a{i} = {_exact(entry)}" for i, entry in enumerate(value, 1) if entry]
    unit = denominator(value)
    return rng.choice(
        [
            _nested(value, _exact, "({})", ", "),
            _nested(value, _exact, "[{}]", ","),
            _nested(value, _unicode, "({})ᵀ", " | "),
            _nested(value, _comma, "({})", "; "),
            _nested(value, _decimal, "array([{}])", ", "),
            _nested(value, _decimal, "[{}]", " "),
            _nested(value, latex, "\\begin{{pmatrix}}{}\\end{{pmatrix}}", " \\\\ "),
            f"1/{unit}·" * (unit > 1) + _nested(tuple(unit * entry for entry in value), _exact, "({})", "; "),
            *([", ".join([*reversed(labelled), "sonst 0"])] if 0 < len(labelled) < len(value) else []),
        ]
    )


def _nested(value: Value, spell: Spell, brackets: str, separator: str) -> str:
    if not isinstance(value, tuple):
        return spell(value)
    return brackets.format(separator.join(_nested(entry, spell, brackets, separator) for entry in value))


def _polynomial(math: str) -> str:
    return math.replace("α_", "a").replace("w_", "w")


def _exact(number: Real) -> str:
    if not isinstance(number, Surd):
        return str(number)
    terms = (
        f"{c.numerator}*" * (c.numerator != 1) + f"sqrt({n})" + f"/{c.denominator}" * (c.denominator != 1)
        for n, c in number.terms
    )
    return " + ".join(terms)


def _unicode(number: Real) -> str:
    text = _exact(number).replace("-", "−").replace("*sqrt", "√").replace("sqrt", "√")
    return {"1/2": "½", "1/4": "¼", "1/3": "⅓", "−1/2": "−½"}.get(text, text)


def latex(number: Real) -> str:
    top, _, bottom = _exact(abs(number)).replace("*", "").replace("sqrt(", "\\sqrt{").replace(")", "}").partition("/")
    return "-" * bool(number < 0) + (f"\\frac{{{top}}}{{{bottom}}}" if bottom else top)


def _decimal(number: Real) -> str:
    return str(number) if isinstance(number, Fraction) and number.denominator == 1 else f"{float(number):#.4g}"


def _comma(number: Real) -> str:
    return _decimal(number).replace(".", ",")
