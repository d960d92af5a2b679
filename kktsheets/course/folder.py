"""Where things are in a course folder."""

from dataclasses import dataclass
from pathlib import Path

from generator.errors import InputError
from generator.render.writer import Target, Writer
from generator.svm.problem import Conventions
from kktsheets.course.records import FORMAT, Records
from kktsheets.course.settings import CourseSettings, SheetSettings
from kktsheets.course.yaml_file import load
from templates import Language


@dataclass(frozen=True)
class Style:
    """How a sheet's documents look. It holds nothing secret, so workers and the practice page may have it."""

    course: str
    title: str
    sheet: str
    language: Language
    symbols: tuple[str, str]
    conventions: Conventions
    overrides: Path | None

    def writer(self, target: Target = "pdf") -> Writer:
        writer = Writer(self.language, self.overrides, self.symbols, self.conventions, target)
        return writer.given(course=self.course, title=self.title, sheet=self.sheet, footer=self.title)


@dataclass(frozen=True)
class Course:
    root: Path
    settings: CourseSettings

    @staticmethod
    def around(path: Path) -> "Course":
        for folder in (path.resolve(), *path.resolve().parents):
            if (folder / "course.yaml").is_file():
                settings = load(folder / "course.yaml", CourseSettings)
                if settings.format > FORMAT:
                    raise InputError(f"{folder / 'course.yaml'} is from a newer kktsheets: upgrade to open it")
                return Course(folder, settings)
        raise InputError(f"there is no course.yaml in or above {path}; `kktsheets init DIR` makes a course")

    def style(self, sheet: str, title: str) -> Style:
        settings, overrides = self.settings, self.root / "templates"
        symbols, conventions = settings.conventions.symbols, settings.conventions.numeric
        own = overrides if overrides.is_dir() else None
        return Style(settings.title, title, sheet, settings.language, symbols, conventions, own)


@dataclass(frozen=True)
class Sheet:
    course: Course
    path: Path
    settings: SheetSettings

    @staticmethod
    def open(path: Path) -> "Sheet":
        settings = load(path, SheetSettings)
        return Sheet(Course.around(path.parent), path, settings)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def style(self) -> Style:
        return self.course.style(self.name, self.settings.title or self.name)

    @property
    def records(self) -> Records:
        return Records(self.course.root / "records" / self.name)

    @property
    def out(self) -> Path:
        return self.course.root / "out" / self.name
