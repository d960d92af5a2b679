"""One student."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    group: str = ""
    login: str = ""
    canvas: str = ""  # Canvas's own user id
    alias: str = ""  # a second id, where the roster has two
    team: str = ""

    @property
    def groups(self) -> list[str]:
        """Moodle lists several with commas."""
        return list(filter(None, map(str.strip, self.group.split(","))))

    def is_in(self, group: str) -> bool:
        return group.casefold() in {name.casefold() for name in (self.group, *self.groups)}

    def record(self) -> dict[str, str]:
        """As it stands under its id in issued.json."""
        return {name: value for name, value in vars(self).items() if value and name != "id"}
