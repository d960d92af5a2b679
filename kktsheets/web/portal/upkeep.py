"""Beside the requests: marks and out/ are kept up with the records, and released marks go to the LMSs."""

import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass, field

from generator.errors import InputError
from kktsheets.services.lti import send_marks
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.portal import platforms
from kktsheets.system.notices import Notice, warning
from kktsheets.web.portal.site import Site, State

_PAUSE, _LONGEST_PAUSE = 2, 600  # seconds
_MOST_PATIENT = 60  # seconds for which marking waits for a rush of events to end
_INTERRUPTED = (128 + signal.SIGINT, -signal.SIGINT, -signal.SIGTERM)  # exit codes
_WORTH_LOGGING = ("Marks moved", "Error", "A fault", "Removed")


@dataclass
class Upkeep:
    site: Site
    stop: threading.Event = field(default_factory=threading.Event)
    _marked: dict[str, tuple[int, float]] = field(default_factory=dict)  # the last event, and the course's reading
    _seen: dict[str, tuple[int, float]] = field(default_factory=dict)  # the last event, and since when any has waited
    _sent: object = None
    _said: list[Notice] = field(default_factory=list)
    _pause: float = _PAUSE
    _retry_at: float = float("inf")

    def run(self) -> None:
        while not self.stop.wait(_PAUSE):
            try:
                self.step()
            except Exception as error:  # if this thread ended, no mark would be sent, and nobody would know
                self.site.log(
                    warning(str(error) if isinstance(error, InputError | OSError) else traceback.format_exc())
                )
                self.stop.wait(_MOST_PATIENT)

    def step(self) -> None:
        state = self.site.state
        self._seen = {name: seen for name, seen in self._seen.items() if name in state.sheets}
        for sheet in state.sheets.values():
            self._mark(sheet, state.read_at)
        if not (self.site.guest or self._seen):  # else the marks are behind the records
            self._send(state)

    def _send(self, state: State) -> None:
        items = platforms.line_items(state.course)
        accounts = {each: platforms.users(state.course, each.issuer) for each in platforms.platforms(state.course)}
        now = dict(self._marked), items, accounts
        if now != self._sent or time.time() >= self._retry_at:
            notices = list(send_marks(state.enrolment, state.sheets))
            for notice in (each for each in notices if not (each.is_warning and each in self._said)):
                self.site.log(notice)
            self._sent, self._said = now, notices
            has_failed = any(notice.is_warning for notice in notices)
            self._pause = min(2 * self._pause, _LONGEST_PAUSE) if has_failed else _PAUSE
            self._retry_at = time.time() + (self._pause if has_failed else _LONGEST_PAUSE)

    def _mark(self, sheet: IssuedSheet, read_at: float) -> None:
        last = sheet.records.journal.last()
        if self._marked.get(sheet.name) == (last, read_at):
            return
        before, since = self._seen.setdefault(sheet.name, (-1, time.time()))
        self._seen[sheet.name] = last, since
        if (last == before or time.time() - since > _MOST_PATIENT) and self._grade(sheet):
            self._marked[sheet.name] = last, read_at
            del self._seen[sheet.name]

    def finish(self) -> None:
        """So that no mark in out/ stays behind a decision of the last seconds."""
        for sheet in self.site.state.sheets.values():
            if self._marked.get(sheet.name, (-1, 0))[0] != sheet.records.journal.last():
                self._grade(sheet)

    def _grade(self, sheet: IssuedSheet) -> bool:
        """In a process of its own, which gives way to the requests. False if that was interrupted."""
        if not (sheet.path.exists() and (sheet.records.journal.with_real_hand_ins() or sheet.records.journal.marks())):
            return True
        command = [sys.executable, "-m", "kktsheets", "grade", str(sheet.path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as grading:
            with suppress(AttributeError, OSError):  # Windows has no such call
                os.setpriority(os.PRIO_PROCESS, grading.pid, 15)
            for line in grading.communicate()[0].splitlines():
                if line.startswith(_WORTH_LOGGING):
                    self.site.log(Notice(f"{sheet.name}: {line}"))
        return grading.returncode not in _INTERRUPTED
