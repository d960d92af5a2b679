"""The typeset pieces of the pages."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

from markupsafe import Markup

from graders.explain import read_as, why_unreadable
from graders.forms import form_of
from graders.reading import Reading, UnreadableAnswer
from kktsheets.course.variant import Variant
from kktsheets.output.html import fragments
from kktsheets.services.handing_in import Line
from kktsheets.web.portal.site import Site

K = TypeVar("K", bound=Hashable)


def typeset(site: Site, variant: Variant, markups: Mapping[K, str]) -> dict[K, Markup]:
    writer = variant.style.writer("html")
    return dict(zip(markups, fragments(writer, list(markups.values()), site.typeset), strict=True)) if markups else {}


def questions(variant: Variant, only: int | None = None) -> Iterator[tuple[str, Markup]]:
    """All that a sheet shows, by names such as `task 1` and `ask 1.alpha`."""
    whole = variant.writer("html")
    yield from (("settings", whole.say("settings")), ("notation", whole.say("notation")))
    for number, (writer, task) in enumerate(zip(variant.writers("html"), variant.tasks, strict=True), 1):
        if only in (None, number):
            yield from ((f"{name} {number}", writer.say(name)) for name in ("title", "worth", "task", "given-parts"))
            for name in task.item.marks:
                yield from ((f"{what} {number}.{name}", writer.say(f"{what}.{name}")) for what in ("ask", "label"))
                yield f"marks {number}.{name}", writer.say("part-marks", name=name)


def headings(variant: Variant) -> Iterator[tuple[str, Markup]]:
    """Of those, the titles and labels. As a rule all students have the same, so they are typeset once."""
    for number, (writer, task) in enumerate(zip(variant.writers("html"), variant.tasks, strict=True), 1):
        yield f"title {number}", writer.say("title")
        yield from ((f"label {number}.{name}", writer.say(f"label.{name}")) for name in task.item.marks)


def readings(variant: Variant, lines: Mapping[str, Line], keys: Sequence[str]) -> Iterator[tuple[str, Markup]]:
    """How they are read, with no word on whether they are right."""
    for number, (writer, exercise) in enumerate(zip(variant.writers("html"), variant.exercises, strict=True), 1):
        for part in (part for part in exercise.parts if f"{number}.{part.name}" in keys):
            line = lines[key := f"{number}.{part.name}"]
            if line.state == "read" and isinstance(line.read, Reading):
                yield key, writer.say("practice.read", value=read_as(writer, part, line.read))
            elif line.state == "unreadable" and isinstance(line.read, UnreadableAnswer):
                why = why_unreadable(writer, form_of(part), line.read, part.letter)
                yield key, writer.say("practice.unreadable", why=why)
