"""When a sheet is due, and what a later hand-in is worth."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from generator.exact.rational import ONE
from kktsheets.course.times import END_OF_DAY

_HALF_A_YEAR = timedelta(days=183)


@dataclass(frozen=True)
class Deadline:
    due: datetime | None = None
    until: datetime | None = None
    share: Fraction | None = None
    is_extended: bool = False

    def extended(self, to: datetime) -> "Deadline":
        """The time for late hand-ins moves with it. It is void once the sheet itself is due later."""
        if self.due and to <= self.due:
            return self
        until = self.until and self.due and self.until + (to - self.due)
        return replace(self, due=to, until=until, is_extended=True)

    def shown(self, local: Callable[[datetime], datetime]) -> "Deadline":
        return replace(self, due=self.due and local(self.due), until=self.until and local(self.until))

    def is_missed(self, received: datetime | None, said_late: bool) -> bool:
        """An LMS may say that a hand-in is late without saying when it came, or say that only to the minute."""
        if received and self.due:
            return received > self.due or (said_late and received == self.due and not self.is_extended)
        return said_late

    def doubt(self, received: datetime, is_day: bool) -> str | None:
        """Why a time that somebody has typed cannot settle what a hand-in is worth. A day is given by its end."""
        if is_day and self.worth(received - END_OF_DAY, False) != self.worth(received, False):
            return "has no hour, which decides on that day"
        if self.due and received > max(self.due + _HALF_A_YEAR, datetime.now(UTC)):
            return "lies in the future"
        return None

    def worth(self, received: datetime | None, said_late: bool) -> Fraction | None:
        """The share of its marks that a hand-in keeps; None if a tutor must say."""
        if not self.is_missed(received, said_late):
            return ONE
        if not received and self.is_extended:
            return None
        return self.share if not self.until or (received and received <= self.until) else None
