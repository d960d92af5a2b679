"""Values in the many notations that students use, for the simulated class."""

from fractions import Fraction
from random import Random

from generator.exact.polynomial import Poly
from generator.exact.vectors import Real, denominator
from generator.exercise import Part, Value
from generator.render import formula
from generator.render.plain import plain
from generator.render.writer import Writer
from graders.spelling import exact, nested, typed


def in_any_notation(value: Value, part: Part, writer: Writer, rng: Random) -> str:
    form = part.form
    if form == "indices" and value:
        name = rng.choice(["{}", "x{}", "x_{}", "P{}"])
        text = rng.choice([", ", "; ", " ", " und "]).join(map(name.format, sorted(value)))
        return rng.choice(["{}", "{{{}}}"]).format(text)
    if form == "conditions":
        return rng.choice([text := typed(value, form, writer), text.lower(), text.title()])
    if form == "polynomial" and isinstance(value, Poly):
        return rng.choice([typed(value, form, writer), plain(writer.math(formula.polynomial(value)))])
    if form == "scalar":
        spell = rng.choice([exact, _unicode, latex, _decimal, _comma])
        chained = rng.random() < 0.3 and _comma(value) != exact(value)
        return f"{_unicode(value)} ≈ {_comma(value)}" if chained else spell(value)
    if form == "vector":
        return _vector(value, part.naming.names[0], rng)
    if form == "matrix" and rng.random() < 0.5:
        return "; ".join(" ".join(map(exact, row)) for row in value)
    return typed(value, form, writer)


def _vector(value: tuple[Real, ...], name: str, rng: Random) -> str:
    labelled = [f"{name}{i} = {exact(entry)}" for i, entry in enumerate(value, 1) if entry]
    unit = denominator(value)
    return rng.choice(
        [
            nested(value, exact, "({})", ", "),
            nested(value, exact, "[{}]", ","),
            nested(value, _unicode, "({})ᵀ", " | "),
            nested(value, _comma, "({})", "; "),
            nested(value, _decimal, "array([{}])", ", "),
            nested(value, _decimal, "[{}]", " "),
            nested(value, latex, "\\begin{{pmatrix}}{}\\end{{pmatrix}}", " \\\\ "),
            f"1/{unit}·" * (unit > 1) + nested(tuple(unit * entry for entry in value), exact, "({})", "; "),
            *(
                [", ".join([*reversed(labelled), "sonst 0"])]
                if len(name) == 1 and 0 < len(labelled) < len(value)
                else []
            ),
        ]
    )


def _unicode(number: Real) -> str:
    text = exact(number).replace("-", "−").replace("*sqrt", "√").replace("sqrt", "√")
    return {"1/2": "½", "1/4": "¼", "1/3": "⅓", "−1/2": "−½"}.get(text, text)


def latex(number: Real) -> str:
    top, _, bottom = exact(abs(number)).replace("*", "").replace("sqrt(", "\\sqrt{").replace(")", "}").partition("/")
    return "-" * bool(number < 0) + (f"\\frac{{{top}}}{{{bottom}}}" if bottom else top)


def _decimal(number: Real) -> str:
    return str(number) if isinstance(number, Fraction) and number.denominator == 1 else f"{float(number):#.4g}"


def _comma(number: Real) -> str:
    return _decimal(number).replace(".", ",")
