"""What a sheet's documents need to know of the course."""

from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path

from generator.options import Notation
from generator.render.typeset import Format, typeset
from generator.render.writer import Target, Writer
from graders.forms import form_of
from kktsheets.course.deadline import Deadline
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
    header: tuple[str, ...] = ()
    logo: str = ""
    deadline: Deadline = Deadline()  # noqa: RUF009 - frozen. In the course's time zone.

    def logo_as(self, form: Format) -> bytes:
        return typeset(Writer(self.language, self.overrides).say("logo", logo=self.logo), self.overrides, form)

    def logo_address(self) -> str:
        """For pages, which load nothing."""
        return f"data:image/png;base64,{b64encode(self.logo_as('png')).decode()}"

    def writer(self, target: Target = "pdf") -> Writer:
        return Writer(self.language, self.overrides, self.notation, target).given(
            course=self.course,
            title=self.title,
            sheet=self.sheet,
            header=self.header,
            footer=self.title,
            logo=self.logo,
            logo_address=self.logo_address,
            deadline=self.deadline,
            code="",
            form_of=form_of,
        )
