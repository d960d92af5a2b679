"""Where things are in a course folder."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from generator.errors import InputError
from generator.wording import Wording, in_language
from kktsheets.course.deadline import Deadline
from kktsheets.course.settings import CourseSettings, SheetSettings
from kktsheets.course.style import Style
from kktsheets.course.times import in_utc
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

    def deadline_at(self, moment: datetime) -> datetime:
        return in_utc(moment, self.settings.timezone, later=True)

    def stated(self, moment: datetime) -> str:
        return f"{self.local(moment):%Y-%m-%d at %H:%M}"

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.settings.timezone)

    def private_folder(self, name: str) -> Path:
        """If it is new, it is closed to those who may not read the secret: it holds solutions and marks."""
        may_read = (self.root / "course.yaml").stat().st_mode & 0o444
        may_write, may_enter = may_read >> 1, may_read >> 2
        (self.root / name).mkdir(mode=0o700 | may_read | may_write | may_enter, exist_ok=True)
        return self.root / name

    @property
    def sheet_files(self) -> list[Path]:
        """The nearest first."""
        return sorted(self.root.glob("sheets/**/*.y*ml"), key=lambda path: (len(path.parts), path))

    def worded(self, wording: Wording) -> str:
        return in_language(wording, self.settings.language)

    @property
    def logo(self) -> str:
        """Its path within templates/."""
        name, folder = self.settings.logo.removeprefix("templates/"), self.root / "templates"
        if name and not ((folder / name).is_file() and (folder / name).resolve().is_relative_to(folder.resolve())):
            raise InputError(f"{self.root / 'course.yaml'}: logo: there is no file {name} in {folder}")
        return name

    def style(self, sheet: str = "", title: str = "") -> Style:
        settings, overrides = self.settings, self.root / "templates"
        own, header = overrides if overrides.is_dir() else None, tuple(map(self.worded, settings.header))
        name = self.worded(settings.title)
        return Style(name, title, sheet, settings.language, settings.conventions, own, header, self.logo)


@dataclass(frozen=True)
class Sheet:
    course: Course
    path: Path
    settings: SheetSettings

    @staticmethod
    def open(path: Path) -> "Sheet":
        settings = load(path, SheetSettings)
        sheet = Sheet(Course.around(path.parent), path, settings)
        if (until := sheet.deadline.until) and not (sheet.deadline.due and sheet.deadline.due < until):
            raise InputError(f"{path}: `late` → `until` must lie after `due`")
        return sheet

    @property
    def deadline(self) -> Deadline:
        due, late = self.settings.due, self.settings.late
        due = due and self.course.deadline_at(due)
        if not late:
            return Deadline(due)
        return Deadline(due, late.until and self.course.deadline_at(late.until), late.share)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return self.course.worded(self.settings.title) or self.name

    @property
    def style_as_set(self) -> Style:
        return replace(self.course.style(self.name, self.title), deadline=self.deadline.shown(self.course.local))

    @property
    def style(self) -> Style:
        return self.style_as_set

    @property
    def out(self) -> Path:
        return self.course.root / "out" / self.name
