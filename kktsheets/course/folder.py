"""Where things are in a course folder."""

from dataclasses import dataclass
from pathlib import Path

from generator.errors import InputError
from kktsheets.course.settings import CourseSettings, SheetSettings
from kktsheets.course.style import Style
from kktsheets.course.yaml_file import load

FORMAT = 2  # of the course folder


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

    def private_folder(self, name: str) -> Path:
        """If it is new, it is closed to those who may not read the secret: it holds solutions and marks."""
        may_read = (self.root / "course.yaml").stat().st_mode & 0o444
        (self.root / name).mkdir(mode=0o700 | may_read * 7 // 4, exist_ok=True)
        return self.root / name

    @property
    def sheet_files(self) -> list[Path]:
        """The nearest first."""
        return sorted(self.root.glob("sheets/**/*.y*ml"), key=lambda path: (len(path.parts), path))

    def style(self, sheet: str, title: str) -> Style:
        settings, overrides = self.settings, self.root / "templates"
        own = overrides if overrides.is_dir() else None
        return Style(settings.title, title, sheet, settings.language, settings.conventions, own)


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
    def out(self) -> Path:
        return self.course.root / "out" / self.name
