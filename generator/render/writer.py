"""Jinja templates to Typst source, in one language and one course's symbols."""

import re
from collections.abc import Mapping
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from jinja2 import TemplateError, TemplateNotFound
from markupsafe import Markup

from generator.errors import InputError
from generator.exercise import Exercise
from generator.families.svm.kinds import KINDS, parts_of
from generator.families.svm.problem import Conventions, Problem
from generator.families.svm.substitution import Substitution
from generator.families.svm.working import Working
from generator.render.environment import for_pages, for_typst, render
from generator.render.plain import MATH, plain
from templates import Language

Target = Literal["pdf", "html", "latex"]


class Writer:
    """Renders named sections. It is immutable; `given`, `on` and `about` make one that knows more."""

    def __init__(
        self,
        language: Language,
        overrides: Path | None = None,
        symbols: tuple[str, str] = ("α", "b"),
        conventions: Conventions = Conventions(),  # noqa: B008 - frozen
        target: Target = "pdf",
    ) -> None:
        self.language, self.symbols, self.overrides = language, symbols, overrides
        self._environment = for_typst(language, overrides)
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

    def on(self, problem: Problem) -> Self:
        """Enough to say which conditions a candidate breaks."""
        numbers, notation = range(1, problem.size + 1), _notation(problem.conventions)
        return self.given(
            problem=problem, numbers=numbers, work=Substitution(problem), kind=None, claim=None, **notation
        )

    def about(self, exercise: Exercise) -> Self:
        return self.on(exercise.problem).given(
            ex=exercise,
            kind=exercise.kind,
            solution=exercise.solution,
            work=Working(exercise),
            facts=lambda: KINDS[exercise.kind].facts(exercise),
            parts={part.name: part for part in parts_of(exercise)},
        )

    def say(self, section: str, /, **values: Any) -> Markup:
        try:
            text = render(self._environment, section, self._values | values)
        except TemplateNotFound as error:
            within = f" for the kind {kind}" if (kind := self._values.get("kind")) else ""
            raise InputError(f"the templates have no section `%% {error.name}`{within}") from error
        except TemplateError as error:
            faulty = getattr(error, "name", None) or section
            raise InputError(f"the template section {faulty!r} is faulty: {error}") from error
        return self._in_notation(text)

    def lines(self, section: str, /) -> list[Markup]:
        return [Markup(line) for line in self.say(section).splitlines() if line]

    def first_line(self, section: str, /) -> Markup:
        """Such as a mistake's title, which needs no exercise."""
        assert self._environment.loader
        source = self._environment.loader.get_source(self._environment, section)[0]
        return self._in_notation(source.strip().splitlines()[0])

    def page(self, template: str, /, **values: Any) -> str:
        """A template that is not Typst: `{{ value }}` is escaped for HTML, `words(name)` is plain wording."""

        def words(section: str, /, **more: Any) -> str:
            return plain(self.say(section, **more))

        return for_pages(self._environment).get_template(template).render(self._values | values, words=words)

    def math(self, text: str) -> Markup:
        return self._in_notation(f"${text}$")

    def _in_notation(self, text: str) -> Markup:
        """Templates write α, b and 0.5; the course may want λ, w₀ and 0,5. Users' text has no bare `$`."""
        if self.language == "en" and self.symbols == ("α", "b"):
            return Markup(text)

        def rewritten(found: re.Match[str]) -> str:
            math = re.sub(r"(?<![A-Za-z])b(?![A-Za-z])", self.symbols[1], found[0].replace("α", self.symbols[0]))
            return re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', math) if self.language == "de" and "." in math else math

        return Markup(MATH.sub(rewritten, text))


@cache
def _notation(conventions: Conventions) -> Mapping[str, Any]:
    return {
        "conventions": conventions,
        "plus": Markup("+" if conventions.sign > 0 else "-"),  # f(x) = ⟨w, x⟩ {{ plus }} b
        "half": Markup("1/2 " * conventions.half),  # {{ half }}‖w‖² is the objective
        "scale": Markup("1/2 " * (not conventions.half)),  # w = {{ scale }}Σαyx
        "span": conventions.span,
    }
