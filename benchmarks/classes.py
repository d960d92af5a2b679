"""Benchmarks of the commands as an instructor runs them, start-up included."""

import shutil
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import psutil

from benchmarks.core import seconds
from benchmarks.pdflatex import write_documents
from kktsheets.course.folder import Sheet
from kktsheets.store.opening import open_issued
from kktsheets.system.workers import cores

COMMAND = [sys.executable, "-m", "kktsheets"]


def run(*arguments: object) -> tuple[float, float]:
    """Seconds, and the peak of megabytes over all of the command's processes together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        with suppress(psutil.TimeoutExpired):
            assert process.wait(0.1) in (0, 2)
            return time.perf_counter() - start, peak / 1e6


@contextmanager
def course(students: int) -> Iterator[Path]:
    """The sheet week01 of a new course."""
    with TemporaryDirectory() as folder:
        run("init", folder)
        Path(folder, "course.yaml").write_text("title: Machine Learning\nsecret: benchmarks\n")
        rows = (f"{10000 + n},Sample Student {n},Group {n % 12}\n" for n in range(students))
        Path(folder, "roster.csv").write_text("id,name,group\n" + "".join(rows))
        yield Path(folder, "sheets", "week01.yaml")


def beside_pdflatex(students: int = 200, rounds: int = 4) -> Iterator[str]:
    """The two take turns, so that a slow spell of the machine hits both: a whole build, then a share of pdflatex."""
    if not (shutil.which("pdflatex") and shutil.which("pandoc")):
        yield "it needs pdflatex with TikZ, hyperref and TeX Live's recommended fonts, and pandoc"
        return
    with course(students) as sheet, ThreadPoolExecutor(cores()) as threads:
        run("build", sheet)
        marker = open_issued(Sheet.open(sheet))
        files = [write_documents(marker.variant(s), sheet.parent / s) for s in marker.issued.roster]
        builds, theirs = [], [0.0] * 3
        for share in range(rounds):
            for made in ("out", "records"):
                shutil.rmtree(sheet.parents[1] / made)
            builds.append(seconds(partial(subprocess.run, [*COMMAND, "build", sheet], check=True, capture_output=True)))
            for i, paths in enumerate(zip(*files[share::rounds], strict=True)):
                start = time.perf_counter()
                list(threads.map(_pdflatex, paths))
                theirs[i] += time.perf_counter() - start
    ours, (bare, fillable, solutions) = fmean(builds), theirs
    yield f"{students} students in {ours:.1f} s, the mean of {rounds} runs from {min(builds):.1f} to {max(builds):.1f}"
    for what, total in (("with form fields", fillable + solutions), ("without", bare + solutions)):
        yield f"one pass of pdflatex, {what}: {total:.1f} s; {total / ours:.1f} times as fast"


def _pdflatex(path: Path) -> None:
    subprocess.run(["pdflatex", "-interaction=batchmode", path.name], cwd=path.parent, check=True, capture_output=True)


def one_more() -> Iterator[str]:
    with course(500) as sheet:
        root = sheet.parents[1]
        whole = run("build", sheet)[0]
        with (root / "roster.csv").open("a") as roster:
            roster.write("9,Sample Student,Group 1\n")
        added = run("build", sheet)[0]
        yield f"build: 500 students {whole:.1f} s, one more {added:.1f} s; share {added / whole:.2f}"
        run("simulate", sheet, root / "inbox")
        late = (root / "inbox" / "9.txt").rename(root / "9.txt")
        whole, added = run("grade", sheet, root / "inbox")[0], run("grade", sheet, late)[0]
        yield f"grade: 500 students {whole:.1f} s, one late file {added:.1f} s; share {added / whole:.2f}"


def ten_times_the_class() -> Iterator[str]:
    """The small class runs twice before the large one and twice after, since one short run varies too much."""
    runs = [_build_and_grade(students) for students in (500, 500, 5000, 500, 500)]
    large = runs.pop(2)
    small = tuple(map(fmean, zip(*runs, strict=True)))
    for students, figures in ((500, small), (5000, large)):
        yield "{} students: build {:.0f} s, {:.0f} MB; grade {:.0f} s, {:.0f} MB".format(students, *figures)
    yield f"build takes {large[0] / small[0]:.1f} times as long, grade {large[2] / small[2]:.1f}"


def _build_and_grade(students: int) -> tuple[float, ...]:
    """Seconds and megabytes of each."""
    with course(students) as sheet:
        built = run("build", sheet)
        run("simulate", sheet, sheet.parents[1] / "inbox")
        return *built, *run("grade", sheet, sheet.parents[1] / "inbox")


def refusals() -> Iterator[str]:
    """Hostile input, each in a run of its own, beside a run on an empty file."""
    with course(1) as sheet:
        root = sheet.parents[1]
        run("build", sheet)
        texts = {
            "empty": "",
            "9^9^9": "3.b = 9^9^9",
            "nesting": "3.b = " + "(" * 50_000,
            "roots": "3.b = " + "√" * 1400 + "2",
        }
        for name, text in (texts | {"100 MB": "1" * 100_000_000}).items():
            (root / "10000.txt").write_text(text, encoding="utf-8")
            yield "{}: {:.2f} s, {:.0f} MB".format(name, *run("grade", sheet, root / "10000.txt"))
        with zipfile.ZipFile(root / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as bomb:
            bomb.writestr("10000.txt", bytes(500_000_000))
        yield "zip bomb: {:.2f} s, {:.0f} MB".format(*run("grade", sheet, root / "bomb.zip"))
        sheet.write_text("a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60)))
        yield "YAML aliases: {:.2f} s, {:.0f} MB".format(*run("build", sheet))
