"""What a sheet's documents need to know of the course."""

from dataclasses import dataclass
from pathlib import Path

from generator.options import Notation
from generator.render.writer import Target, Writer
from graders.forms import form_of
from templates import Language


@dataclass(frozen=True)
class Style:
    """How a sheet's documents look. It holds nothing secret, so workers and the practice page may have it."""

    course: str
    title: str
    sheet: str
    language: Language
    notation: Notation
    overrides: Path | None

    def writer(self, target: Target = "pdf") -> Writer:
        writer = Writer(self.language, self.overrides, self.notation, target)
        return writer.given(
            course=self.course, title=self.title, sheet=self.sheet, footer=self.title, code="", form_of=form_of
        )
