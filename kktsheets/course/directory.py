"""Finding a student by id, address, login or name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from generator.errors import InputError
from kktsheets.course.student import Student
from kktsheets.system.tables import squeezed


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def canonical(student: str) -> str:
    """The same for all spellings of one id. Spreadsheets drop leading zeros and add `.0`."""
    return found[1] if (found := re.fullmatch(r"0*(\d+)([.,]0+)?", folded(student))) else folded(student)


def team_key(name: str) -> str:
    """The same for `Team 03`, `team3` and `3`."""
    bare = re.sub(r"^team[\W_]*(?=.)", "", folded(name))
    return " ".join(word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", bare)) or bare


class Directory:
    """Finds a student by whatever identifies exactly one."""

    def __init__(
        self, students: Iterable[Student], by_earlier_id: Mapping[str, str] | None = None, left: Collection[str] = ()
    ) -> None:
        """Who has `left` the roster gives way to one who is on it with the same address or login."""
        self.students, self._left = {student.id: student for student in students}, left
        self._index: dict[tuple[str, str], list[str]] = defaultdict(list)
        for s in self.students.values():
            ways = {
                "id": s.id,
                "loose": canonical(s.id),
                "alias": canonical(s.alias),
                "email": s.email,
                "mailbox": s.email.partition("@")[0],
                "login": s.login,
                "canvas": s.canvas,
                "name": name_key(s.name),
            }
            for way, value in ways.items():
                if value:
                    self._index[way, folded(value)].append(s.id)
        for earlier, student in (by_earlier_id or {}).items():
            self._index["earlier", canonical(earlier)].append(student)

    def by(self, way: str, value: str) -> str | None:
        found = self._index.get((way, folded(value)), [])
        if way != "name":
            found = [student for student in found if student not in self._left] or found
        return found[0] if len(found) == 1 else None

    def find(self, text: str) -> str | None:
        return (
            self.by("id", text)
            or self.by("loose", canonical(text))
            or self.by("alias", canonical(text))
            or self.by("earlier", canonical(text))
            or self.by("email", text)
            or self.by("login", text)
        )

    def find_any(self, text: str) -> str | None:
        """A student, or else a member of the team of that name."""
        return self.find(text) or next(iter(self.in_team(text)), None)

    @cached_property
    def _teams(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for student in (student for student in self.students.values() if student.team):
            found[team_key(student.team)].append(student.id)
        return found

    def in_team(self, name: str) -> list[str]:
        return self._teams.get(team_key(name), [])

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for student in self.students.values():
            for name in student.groups:
                found[squeezed(name)].append(student.id)
        return found

    def in_group(self, name: str) -> list[str]:
        """As an LMS names it: a team, or else a tutorial group."""
        return self.in_team(name) or self._groups.get(squeezed(name), [])

    def require(self, text: str) -> str:
        if not (student := self.find_any(text)):
            raise InputError(f"no sheet was issued to a student or team {text!r}")
        return student


def name_key(name: str) -> str:
    """The same for a name in either order, joined or apart, with umlauts spelled out or not."""
    letters = unicodedata.normalize("NFKD", folded(name).translate(str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})))
    return "".join(sorted(letter for letter in letters if letter.isalnum()))
