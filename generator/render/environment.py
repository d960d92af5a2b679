"""Jinja, set up to write Typst: what templates can call, and how values are printed."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, StrictUndefined, Template, TemplateError, TemplateNotFound, pass_context
from jinja2.compiler import CodeGenerator
from jinja2.runtime import Context
from markupsafe import Markup
from pydantic_core import to_json

from generator.errors import InputError
from generator.exact.polynomial import Poly
from generator.exact.surd import Surd
from generator.exact.vectors import numbered
from generator.part import LETTERS
from generator.render import formula
from generator.render.figure import Figure
from generator.render.literal import string
from generator.render.plain import plain
from generator.wording import Wording
from generator.wording import in_language as worded_in
from templates import Language
from templates.overrides import FaultyOverride, own_sections
from templates.sections import Scope, built_in, in_language

SEPARATOR = {"en": ",", "de": ";"}  # between a vector's entries: German has the comma in its decimals
_MATHEMATICS = tuple, int, Poly, Surd, Fraction  # the slowest to test for comes last
_TICKS = {"en": str.maketrans("-", "−"), "de": str.maketrans("-.", "−,")}


def _finalize(separator: str, value: Any) -> str:
    """What `{{ value }}` prints: numbers as mathematics, and any plain string as text."""
    if isinstance(value, Markup):
        return value
    if type(value) is int and abs(value) < 10**6:  # most are
        return str(value)
    if isinstance(value, frozenset):
        value = ", ".join(map(str, sorted(value)))
    if isinstance(value, float):
        return f"{value:.2f}"
    if isinstance(value, _MATHEMATICS):
        return formula.value(value, separator=separator)
    return f"#{string(str(value))};" if value != "" else ""


class _Printing(CodeGenerator):
    """Prints what `finalize` gives. Jinja would pass that through its HTML escaping too, which only copies it."""

    def _output_child_pre(self, node: object, frame: object, finalize: object) -> None:
        self.write("environment.finalize(")

    def _output_child_post(self, node: object, frame: object, finalize: object) -> None:
        self.write(")")


def _geometry(language: Language, drawn: Figure) -> Markup:
    """A figure but for its labels, as JSON, which Typst reads far faster than its own arrays."""
    lines = [(pen, [(*p, *q) for p, q in segments]) for pen, segments in drawn.lines.items() if segments]
    marks = [(name, *place) for name, place in drawn.marks]
    ticks = [(text.translate(_TICKS[language]), *place) for text, place in drawn.ticks]
    literal = to_json([drawn.width, drawn.height, drawn.strip, lines, marks, ticks]).decode()
    return Markup('json(bytes("' + literal.replace('"', '\\"') + '"))')


class Sections(BaseLoader):
    """A template's name is its section's, after the family and the kind if it has them: `svm/kernel/task`."""

    def __init__(self, language: Language, overrides: Path | None) -> None:
        try:
            texts = {**built_in(), **(own_sections(overrides, language) if overrides else {})}
        except FaultyOverride as fault:
            raise InputError(str(fault)) from None
        self._language, self._texts = language, {_path(*key): text for key, text in texts.items()}

    def find(self, scope: Scope, name: str) -> str:
        return next((path for each in scope.outward if (path := _path(each, name)) in self._texts), name)

    def get_source(self, environment: Environment, template: str) -> tuple[str, None, Callable[[], bool]]:
        if template not in self._texts:
            raise TemplateNotFound(template)
        return in_language(self._texts[template], self._language), None, lambda: True


def _path(scope: Scope, name: str) -> str:
    return "/".join(filter(None, (*scope, name)))


def render(environment: Environment, section: str, values: dict[str, Any]) -> Markup:
    if section == "title" and values["own_title"]:
        return written(values, values["own_title"], inline=True)
    template = _section(environment, values["family"], values["kind"], section)
    if isinstance(template, Markup):
        return template
    # A document has some 200 sections, so the context is made directly: `render` would copy it.
    try:
        return Markup(
            "".join(template.root_render_func(Context(environment, values, section, template.blocks))).strip()
        )
    except TemplateNotFound:
        raise
    except (TemplateError, TypeError, AttributeError) as error:
        raise InputError(f"the template section `%% {section}` is faulty: {error}") from error


def written(values: Mapping[str, Any], wording: Wording, inline: bool = False) -> Markup:
    """An instructor's own text."""
    from generator.render.markdown import Pieces, from_markdown  # most sheets need no Markdown

    language = values["language"]
    return from_markdown(worded_in(wording, language), language, inline, values.get("pieces") or Pieces())


@cache
def _section(environment: Environment, family: str, kind: str, name: str) -> Template | Markup:
    """Mere wording needs no template."""
    assert isinstance(environment.loader, Sections)
    path = environment.loader.find(Scope(family, kind), name)
    source = environment.loader.get_source(environment, path)[0]
    return environment.get_template(path) if "{" in source else Markup(source.strip())


@pass_context
def _say(context: Context, section: str, /, **values: Any) -> Markup:
    return render(context.environment, section, {**context.parent, **context.vars, **values})


@cache
def for_pages(environment: Environment) -> Environment:
    """The same sections, with Jinja's own escaping for HTML."""
    pages = environment.overlay(finalize=None, cache_size=-1)
    pages.code_generator_class = CodeGenerator
    return pages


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
    environment.code_generator_class = _Printing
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
    environment.filters["geometry"] = partial(_geometry, language)
    environment.filters["plain"] = plain
    environment.filters["markdown"] = pass_context(lambda context, *given, **how: written(context, *given, **how))
    environment.globals = {"say": _say, "range": range, "letters": list(map(Markup, LETTERS)), "numbered": numbered}
    return environment
