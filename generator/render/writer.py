"""Jinja templates to Typst source, in one language and one course's symbols."""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from jinja2 import TemplateError, TemplateNotFound
from markupsafe import Markup

from generator.errors import InputError
from generator.exercise import AnyExercise, Family
from generator.options import Notation
from generator.render.environment import for_pages, for_typst, render
from generator.render.plain import MATH, plain
from templates import Language

Target = Literal["pdf", "html", "latex"]
_SETTLED = "\x01"  # stands for the `$` of mathematics that is in its own family's symbols already


class Writer:
    """Renders named sections. It is immutable; `given`, `within` and `about` make one that knows more."""

    def __init__(
        self,
        language: Language,
        overrides: Path | None = None,
        notation: Notation = Notation(),  # noqa: B008 - frozen
        target: Target = "pdf",
    ) -> None:
        self.language, self.overrides, self._notation = language, overrides, notation
        self._environment = for_typst(language, overrides)
        self._symbols: Mapping[str, str] = {}
        self._is_inner = False
        self._values: dict[str, Any] = {
            **self._environment.globals,
            "language": language,
            "target": target,
            "family": "",
            "kind": "",
            "families": (),
            "own_title": None,
            "header": (),
            "logo": "",
            "in_quiz": False,
            "on_paper": False,  # in an exam
            "claim": None,  # the student's numbers, where they are held against the conditions
            "own": (),  # its multipliers that are at fault
        }

    def given(self, **values: Any) -> Self:
        writer = copy(self)
        writer._values = self._values | values
        return writer

    def within(self, family: Family[Any]) -> Self:
        """With the family's sections and symbols."""
        writer = self.given(
            **family.setting(self._notation),
            family=family.name,
            kind="",
            own_title=None,
            all_conditions=family.usual_conditions,
        )
        writer._symbols = family.symbols(self._notation)
        return writer

    def across(self, exercises: Iterable[AnyExercise]) -> Self:
        """For a whole sheet: within its first exercise's family, while each of the `families` speaks for itself."""
        forms: dict[Family[Any], set[str]] = {}
        speakers: dict[str, Family[Any]] = {}  # families of one name have one setting
        for exercise in exercises:
            family = speakers.setdefault(exercise.family.name, exercise.family)
            forms.setdefault(family, set()).update(part.form for part in exercise.parts)
        families = [self.within(family).given(forms=own).inner() for family, own in forms.items()]
        return self.within(next(iter(forms))).given(families=families, forms=set().union(*forms.values()))

    def about(self, exercise: AnyExercise) -> Self:
        instance, within = exercise.instance, self.within(exercise.family)
        return within.given(
            **exercise.family.variables(instance),
            ex=instance,
            kind=exercise.kind.name,
            facts=cache(lambda: exercise.kind.worked(instance)),
            parts={part.name: part for part in exercise.parts},
            exercise=exercise,
            in_family=within,
            own_title=exercise.request and exercise.request.title,
            bonus=bool(exercise.request and exercise.request.bonus),
        )

    def inner(self) -> Self:
        """For use within another writer's template, which must not put its own symbols into this one's text."""
        writer = copy(self)
        writer._is_inner = True
        return writer

    def say(self, section: str, /, **values: Any) -> Markup:
        try:
            text = render(self._environment, section, self._values | values)
        except TemplateNotFound as error:
            within = f" for the kind {kind}" if (kind := self._values["kind"]) else ""
            raise InputError(f"the templates have no section `%% {error.name}`{within}") from error
        except TemplateError as error:
            faulty = getattr(error, "name", None) or section
            raise InputError(f"the template section {faulty!r} is faulty: {error}") from error
        return self._in_notation(text)

    def words(self, section: str, /, **values: Any) -> str:
        return plain(self.say(section, **values))

    def page(self, template: str, /, **values: Any) -> str:
        """A template that is not Typst: `{{ value }}` is escaped for HTML, `words(name)` is plain wording."""
        return for_pages(self._environment).get_template(template).render(self._values | values, words=self.words)

    def math(self, text: str) -> Markup:
        return self._in_notation(f"${text}$")

    def _in_notation(self, text: str) -> Markup:
        """Templates write α, b and 0.5; the course may want λ, w₀ and 0,5. Users' text has no bare `$`."""
        written = MATH.sub(self._rewritten, text) if self._symbols or self.language == "de" else str(text)
        return Markup(written.replace("$", _SETTLED) if self._is_inner else written.replace(_SETTLED, "$"))

    def _rewritten(self, found: re.Match[str]) -> str:
        math = found[0]
        for letter, symbol in self._symbols.items():
            math = re.sub(rf"(?<![A-Za-z]){letter}(?![A-Za-z])", symbol, math)
        return re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', math) if self.language == "de" and "." in math else math
