"""How long one hand-in or decision takes to be stored in a large class, also while `grade` runs."""

import subprocess
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.classes import COMMAND, course, run
from benchmarks.core import seconds
from graders.answer_file import AnswerFile
from kktsheets.course.folder import Sheet
from kktsheets.services.deciding import Dossier, decide
from kktsheets.store.facts import HandIn
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.opening import open_issued
from kktsheets.store.submission import Piece, Source


def _decide(sheet: IssuedSheet, student: str) -> None:
    decide(Dossier.of(sheet, student), "3.b", "On paper", Fraction(1, 2))


def _hand_in(sheet: IssuedSheet, student: str) -> None:
    stored = sheet.records.store("answers.txt", f"3.b = {student}".encode())
    piece = Piece(Source("answers.txt", stored, "file", "", content=stored), AnswerFile({"3.b": student}))
    sheet.records.journal.append(HandIn(1, (piece,), assignment=student))


def one_event(students: int = 2000) -> Iterator[str]:
    """In a process that has the sheet open, as `review` has."""
    with course(students) as path:
        inbox, numbers = Path(path.parents[1], "inbox"), count(10000)
        run("simulate", path, inbox)
        for file in inbox.iterdir():  # so that they pass for real ones
            file.write_bytes(file.read_bytes().partition(b"\n")[2])
        sheet = open_issued(Sheet.open(path))
        _decide(sheet, str(next(numbers)))

        def timed(goes_on: Callable[[int], bool]) -> str:
            times: list[float] = []
            while goes_on(len(times)):
                times += [seconds(partial(step, sheet, str(next(numbers)))) for step in (_decide, _hand_in)]
                time.sleep(0.1)
            median, high, most = 1e3 * np.percentile(times, [50, 99, 100])
            return f"{len(times)} events: median {median:.0f} ms, 99th percentile {high:.0f} ms, at most {most:.0f} ms"

        with subprocess.Popen([*COMMAND, "grade", path, inbox], stdout=subprocess.DEVNULL) as grading:
            yield f"while grade runs, {timed(lambda done: grading.poll() is None and done < 800)}"
        yield f"alone, {timed(lambda done: done < 100)}"
