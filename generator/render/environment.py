"""Jinja, set up to write Typst: what templates can call, and how values are printed."""

import json
import re
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined, Template, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from generator.exact.polynomial import Poly
from generator.exact.surd import Surd
from generator.exact.vectors import numbered
from generator.exercise import PART_LETTERS
from generator.families.svm import dual
from generator.families.svm.conditions import HARD_MARGIN
from generator.render import formula
from generator.render.figure import Figure, Scene, figure
from generator.render.plain import plain
from templates import Language, Sections

SEPARATOR = {"en": ",", "de": ";"}  # between a vector's entries: German has the comma in its decimals


def string(text: str) -> Markup:
    """A Typst string literal. Whatever `text` holds, it stays text."""
    return Markup('"' + re.sub(r'[\\"$\x00-\x1f\x7f-\x9f\ud800-\udfff]', _escaped, text) + '"')


def _escaped(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\u{{{code:x}}}" if found[0] in '\n\\"$' else " "


def _finalize(separator: str, value: Any) -> Markup:
    """What `{{ value }}` prints: numbers as mathematics, and any plain string as text."""
    if isinstance(value, Markup):
        return value
    if isinstance(value, float):
        return Markup(f"{value:.2f}")
    if isinstance(value, int | Fraction | Surd | Poly | tuple):
        return Markup(formula.value(value, separator=separator))
    return Markup(f"#{string(str(value))};" if value != "" else "")


def _geometry(drawn: Figure) -> Markup:
    """A figure but for its labels, as JSON, which Typst reads far faster than its own arrays."""
    lines = [(pen, [(*p, *q) for p, q in segments]) for pen, segments in drawn.lines.items() if segments]
    marks, ticks = ([(text, *place) for text, place in placed] for placed in (drawn.marks, drawn.ticks))
    literal = json.dumps([drawn.width, drawn.height, drawn.strip, lines, marks, ticks]).replace('"', '\\"')
    return Markup(f'json(bytes("{literal}"))')


def render(environment: Environment, section: str, values: dict[str, Any]) -> Markup:
    template = _section(environment, values.get("kind"), section)
    if isinstance(template, Markup):
        return template
    # A document has some 200 sections, so the context is made directly: `render` would copy it.
    return Markup("".join(template.root_render_func(Context(environment, values, section, template.blocks))).strip())


@cache
def _section(environment: Environment, kind: str | None, name: str) -> Template | Markup:
    """A kind's own section takes precedence over the shared one. Mere wording needs no template."""
    assert isinstance(environment.loader, Sections)
    name = f"{kind}/{name}" if f"{kind}/{name}" in environment.loader else name
    source = environment.loader.get_source(environment, name)[0]
    return environment.get_template(name) if "{" in source else Markup(source.strip())


@pass_context
def _say(context: Context, section: str, /, **values: Any) -> Markup:
    return render(context.environment, section, {**context.parent, **context.vars, **values})


@cache
def for_pages(environment: Environment) -> Environment:
    """The same sections, with Jinja's own escaping for HTML."""
    return environment.overlay(finalize=None, cache_size=-1)


@cache
def for_typst(language: Language, overrides: Path | None) -> Environment:
    environment = Environment(
        loader=Sections(language, overrides),
        undefined=StrictUndefined,
        autoescape=True,
        finalize=partial(_finalize, SEPARATOR[language]),
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,
    )
    for function in (
        formula.number,
        formula.decimal,
        formula.column,
        formula.approximately,
        formula.equation,
        formula.monomial,
        formula.equals,
        formula.upright,
    ):
        environment.filters[function.__name__] = lambda *args, f=function, **options: Markup(f(*args, **options))
    environment.filters["vector"] = lambda x, decimals=False: Markup(formula.vector(x, decimals, SEPARATOR[language]))
    environment.filters["string"] = lambda text: string(str(text))
    environment.filters["geometry"] = _geometry
    environment.filters["plain"] = plain
    environment.globals = {
        "say": _say,
        "figure": figure,
        "Scene": Scene,
        "dual": dual,
        "range": range,
        "letters": [Markup(letter) for letter in PART_LETTERS],
        "five": HARD_MARGIN,
        "numbered": numbered,
    }
    return environment
