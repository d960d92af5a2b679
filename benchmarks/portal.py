"""A class that hands in through the portal within one minute, over loopback; and the same with the server killed."""

import asyncio
import csv
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path
from random import Random
from statistics import median, quantiles
from typing import Any

import httpx

from kktsheets.course.folder import Course, Sheet
from kktsheets.services.access import write_links
from kktsheets.services.handing_in import receipt_of
from kktsheets.store.opening import open_issued
from kktsheets.store.view import View

COMMAND = [sys.executable, "-m", "kktsheets"]
STUDENTS, SECONDS, SAVES = 300, 60, 4


@dataclass
class Rush:
    """Each student arrives at random within `seconds`, and takes `pause` on average between two steps."""

    path: Path
    seconds: float
    pause: float
    kill_after: int | None = None  # receipts
    waits: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    receipts: dict[str, tuple[str, Mapping[str, str]]] = field(default_factory=dict)  # each with what was typed
    took: float = 0

    def run(self) -> "Rush":
        with _server(self.path.parents[1]) as (server, links):
            asyncio.run(self._class(server, links))
        return self

    async def _class(self, server: "subprocess.Popen[str]", links: Mapping[str, str]) -> None:
        start = time.perf_counter()
        await asyncio.gather(*(self._until_killed(server, student, link) for student, link in links.items()))
        self.took = time.perf_counter() - start

    async def _until_killed(self, server: "subprocess.Popen[str]", student: str, link: str) -> None:
        with suppress(*([httpx.TransportError] if self.kill_after else [])):
            async with httpx.AsyncClient(trust_env=False, verify=False, timeout=60, follow_redirects=True) as client:
                await self._student(client, student, link)
            if len(self.receipts) == self.kill_after:
                server.kill()

    async def _student(self, client: httpx.AsyncClient, student: str, link: str) -> None:
        rng, key = Random(student), self.path.parents[1] / "out" / self.path.stem / "staff" / "key" / f"{student}.txt"
        answers = dict(re.findall(r"(?m)^(\d+\.\w+) = (.*)", key.read_text(encoding="utf-8")))

        async def step(kind: str, url: httpx.URL, pause: float = self.pause, **form: Any) -> httpx.Response:
            """With the page that it leads on to."""
            await asyncio.sleep(rng.uniform(0, 2 * pause))
            start = time.perf_counter()
            response = (await client.request("POST" if form else "GET", url, **form)).raise_for_status()
            self.waits[kind].append(1e3 * (time.perf_counter() - start))
            return response

        home = await step("link", httpx.URL(link), self.seconds / 2)
        sheet = await step("sheet", home.url.join(f"sheets/{self.path.stem}/"))
        own = {name: value for name, value in _hidden(sheet).items() if name in ("seal", "code")}
        for n in range(SAVES):
            typed = dict(list(answers.items())[n * len(answers) // SAVES : (n + 1) * len(answers) // SAVES])
            await step("draft", sheet.url.join("draft"), data=own | typed)
        whole = own | answers | {f"was {name}": text for name, text in answers.items()} | {"do": "check"}
        checked = await step("check", sheet.url, data=whole, files={"files": ("", b"")})
        receipt = await step("hand-in", sheet.url.join("hand-in"), data=_hidden(checked))
        self.receipts[student] = re.findall(r'id="receipt">(.*?)<', receipt.text)[0], answers

    def lost(self) -> list[str]:
        """Those with a receipt for which the records do not have just what they typed."""
        sheet = open_issued(Sheet.open(self.path))
        kept = {
            each.fact.assignment: (receipt_of(sheet, each.number, each.fact), piece.file.answers)
            for each in View(sheet).hand_ins
            for piece in each.fact.pieces
            if piece.source.stored and sheet.records.read(piece.source.stored)
        }
        return [student for student, given in self.receipts.items() if kept.get(student) != given]


def _hidden(page: httpx.Response) -> dict[str, str]:
    return {name: unescape(value) for name, value in re.findall(r'"hidden" name="(.*?)" value="(.*?)"', page.text)}


@contextmanager
def _server(root: Path) -> Iterator[tuple["subprocess.Popen[str]", dict[str, str]]]:
    """With the students' links."""
    with subprocess.Popen([*COMMAND, "portal", root, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().split()[2]
            write_links(Course.around(root), url=address.rstrip("/"))
            with (root / "out" / "links.csv").open(encoding="utf-8-sig") as file:
                yield server, {row["id"]: row["link"] for row in csv.DictReader(file) if row["id"]}
        finally:
            server.terminate()


def _rush(students: int, kill_after: int | None = None) -> tuple[Rush, list[str]]:
    """Fewer students come at the same rate. The last arrives in time to be done within the minute."""
    from benchmarks.classes import course, run  # they need psutil, which the tests do without

    with course(students) as path:
        run("build", path)
        rush = Rush(path, 0.85 * SECONDS * students / STUDENTS, 0.6, kill_after).run()
        return rush, rush.lost()


def handing_in(students: int = STUDENTS) -> Iterator[str]:
    rush, lost = _rush(students)
    yield f"{len(rush.receipts)} of {students} students have a receipt after {rush.took:.0f} s; {len(lost)} are lost"
    for kind, waits in rush.waits.items():
        high = quantiles(waits, n=20, method="inclusive")[-1]
        yield f"{kind}, {len(waits)} times: median {median(waits):.0f} ms, 95th percentile {high:.0f} ms"


def killed(students: int = STUDENTS) -> Iterator[str]:
    rush, lost = _rush(students, kill_after=students // 2)
    yield f"killed after {len(rush.receipts)} receipts, of which the records lack {len(lost)}"
