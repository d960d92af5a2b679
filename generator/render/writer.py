"""Jinja templates to Typst source, in one language and one course's symbols."""

import json
import re
from collections.abc import Mapping
from copy import copy
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from jinja2 import Environment, StrictUndefined, TemplateError, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from generator import dual
from generator.errors import InputError
from generator.exact.polynomial import Poly
from generator.exact.surd import Surd
from generator.exact.vectors import numbered
from generator.exercise import PART_LETTERS, Exercise
from generator.kinds import KINDS, parts_of
from generator.render import formula
from generator.render.figure import Figure, Scene, figure
from generator.render.working import Working
from generator.svm.conditions import HARD_MARGIN
from generator.svm.problem import Conventions
from templates import Language, Sections

Target = Literal["pdf", "html", "latex"]
_MATH = re.compile(r"\$[^$]*\$")
_STRING = re.compile(r'#"((?:[^"\\]|\\u\{\w+\})*)";')


class Writer:
    """Renders named sections. It is immutable; `given` and `about` make one that knows more."""

    def __init__(
        self,
        language: Language,
        overrides: Path | None = None,
        symbols: tuple[str, str] = ("α", "b"),
        conventions: Conventions = Conventions(),  # noqa: B008 - frozen
        target: Target = "pdf",
    ) -> None:
        self.language, self.symbols, self.overrides = language, symbols, overrides
        self._environment = _environment(language, overrides)
        self._values: dict[str, Any] = {
            **self._environment.globals,
            "language": language,
            "target": target,
            **_notation(conventions),
        }

    def given(self, **values: Any) -> Self:
        writer = copy(self)
        writer._values = self._values | values
        return writer

    def about(self, exercise: Exercise) -> Self:
        problem = exercise.problem
        return self.given(
            ex=exercise,
            kind=exercise.kind,
            problem=problem,
            solution=exercise.solution,
            numbers=range(1, problem.size + 1),
            work=Working(exercise),
            facts=lambda: KINDS[exercise.kind].facts(exercise),
            parts={part.name: part for part in parts_of(exercise)} if exercise.kind in KINDS else {},
            **_notation(problem.conventions),
        )

    def say(self, section: str, /, **values: Any) -> Markup:
        try:
            text = _render(self._environment, section, self._values | values)
        except TemplateError as error:
            raise InputError(
                f"the template section {getattr(error, 'name', None) or section!r} is faulty: {error}"
            ) from error
        return self._in_notation(text)

    def lines(self, section: str, /) -> list[Markup]:
        return [Markup(line) for line in self.say(section).splitlines() if line]

    def title(self, section: str, /) -> Markup:
        """A section's first line, which needs no exercise."""
        assert self._environment.loader
        source = self._environment.loader.get_source(self._environment, section)[0]
        return self._in_notation(source.strip().splitlines()[0])

    def page(self, template: str, /, **values: Any) -> str:
        """A template that is not Typst: `{{ value }}` is escaped for HTML, `words(name)` is plain wording."""

        def words(section: str, /, **more: Any) -> str:
            return plain(self.say(section, **more))

        return _pages(self._environment).get_template(template).render(self._values | values, words=words)

    def math(self, text: str) -> Markup:
        return self._in_notation(f"${text}$")

    def _in_notation(self, text: str) -> Markup:
        """Templates write α, b and 0.5; the course may want λ, w₀ and 0,5. Users' text has no bare `$`."""
        if self.language == "en" and self.symbols == ("α", "b"):
            return Markup(text)

        def rewritten(found: re.Match[str]) -> str:
            math = re.sub(r"(?<![A-Za-z])b(?![A-Za-z])", self.symbols[1], found[0].replace("α", self.symbols[0]))
            return re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', math) if self.language == "de" and "." in math else math

        return Markup(_MATH.sub(rewritten, text))


def string(text: str) -> Markup:
    """A Typst string literal. Whatever `text` holds, it stays text."""
    return Markup('"' + re.sub(r'[\\"$\x00-\x1f\x7f-\x9f\ud800-\udfff]', _escaped, text) + '"')


def _escaped(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\u{{{code:x}}}" if found[0] in '\n\\"$' else " "


_PLAIN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"_\(i j\)", "_i_j"),
        (r"norm\(([^()]*)\)", r"‖\1‖"),
        (r"sqrt\((\d+)\)", r"√\1"),
        (r"sqrt", "√"),
        (r"\((\d+) (√\d+)\)", r"\1\2"),
        (r"vec\(|mat\(|(?<=[a-z]_)\(", "("),
        (r"sum_(?:i|\(i, j\)) ?", "Σ"),
        (r'["&]|\b(?:quad|thin|display)\b', ""),
        (r"(?<=_\d) (?=[^\W\d]|⟨)|(?<=_[ijs]) (?=[^\W\d]|⟨)|(?<=\d) (?=√)", ""),
        (r" ⋅ ", "·"),
        (r">=", "≥"),
        (r"<=", "≤"),
        (r"!=", "≠"),
    )
]
_LOW, _HIGH = str.maketrans("0123456789ijks", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₛ"), str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def plain(markup: str) -> str:
    """Wording as Unicode text, for results.json, the terminal and answer files."""

    def math(found: re.Match[str]) -> str:
        text = found[0][1:-1].strip()
        for pattern, replacement in _PLAIN:
            text = pattern.sub(replacement, text)
        text = re.sub(r"_(\d+|[ijks])", lambda m: m[1].translate(_LOW), text)
        return re.sub(r"\^(\d+)", lambda m: m[1].translate(_HIGH), text).replace("-", "−")

    pieces = _STRING.split(markup)  # users' text stands at the odd places
    pieces[::2] = [re.sub(r"[*`]", "", _MATH.sub(math, re.sub(r"[\s~]+", " ", piece))) for piece in pieces[::2]]
    pieces[1::2] = [re.sub(r"\\u\{(\w+)\}", lambda m: chr(int(m[1], 16)), piece) for piece in pieces[1::2]]
    return "".join(map(str, pieces)).strip()


def _notation(conventions: Conventions) -> Mapping[str, Any]:
    return {
        "conventions": conventions,
        "plus": Markup("+" if conventions.sign > 0 else "-"),  # f(x) = ⟨w, x⟩ {{ plus }} b
        "half": Markup("1/2 " * conventions.half),  # {{ half }}‖w‖² is the objective
        "scale": Markup("1/2 " * (not conventions.half)),  # w = {{ scale }}Σαyx
        "span": conventions.span,
    }


def _finalize(value: Any) -> Markup:
    """What `{{ value }}` prints: numbers as mathematics, and any plain string as text."""
    if isinstance(value, Markup):
        return value
    if isinstance(value, float):
        return Markup(f"{value:.2f}")
    if isinstance(value, int | Fraction | Surd | Poly | tuple):
        return Markup(formula.value(value))
    return Markup(f"#{string(str(value))};" if value != "" else "")


def _geometry(drawn: Figure) -> Markup:
    """A figure but for its labels, as JSON, which Typst reads far faster than its own arrays."""
    lines = [(pen, [(*p, *q) for p, q in segments]) for pen, segments in drawn.lines.items() if segments]
    marks, ticks = ([(text, *place) for text, place in placed] for placed in (drawn.marks, drawn.ticks))
    literal = json.dumps([drawn.width, drawn.height, drawn.strip, lines, marks, ticks]).replace('"', '\\"')
    return Markup(f'json(bytes("{literal}"))')


def _render(environment: Environment, section: str, values: dict[str, Any]) -> Markup:
    """A kind's own section takes precedence over the shared one of that name."""
    assert isinstance(environment.loader, Sections)
    own = f"{values.get('kind')}/{section}"
    template = environment.get_template(own if own in environment.loader else section)
    # A shared context is not copied, which matters with 200 sections in a document.
    return Markup("".join(template.root_render_func(template.new_context(values, shared=True))).strip())


@pass_context
def _say(context: Context, section: str, /, **values: Any) -> Markup:
    return _render(context.environment, section, {**context.parent, **context.vars, **values})


@cache
def _pages(environment: Environment) -> Environment:
    return environment.overlay(finalize=None, cache_size=-1)


@cache
def _environment(language: Language, overrides: Path | None) -> Environment:
    environment = Environment(
        loader=Sections(language, overrides),
        undefined=StrictUndefined,
        autoescape=True,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,
    )
    for function in (
        formula.number,
        formula.vector,
        formula.column,
        formula.approximately,
        formula.equation,
        formula.monomial,
        formula.equals,
        formula.upright,
    ):
        environment.filters[function.__name__] = lambda *args, f=function, **options: Markup(f(*args, **options))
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
