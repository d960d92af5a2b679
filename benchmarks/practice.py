"""Fifty students on the practice page, over loopback."""

import asyncio
import subprocess
import time
from collections.abc import Iterator
from random import Random
from statistics import median, quantiles

import httpx

from benchmarks.classes import COMMAND, course
from graders.simulation import attempts
from kktsheets.course.folder import Sheet
from kktsheets.web.practice import Practice, variant

STUDENTS, ROUNDS = 50, 10


async def _student(client: httpx.AsyncClient, practice: Practice, n: int, pause: float) -> list[float]:
    """Opens a variant, then checks answers, on average `pause` seconds apart."""
    rng, number, token, waits = Random(n), n % 4 + 1, f"{n:x}", []
    exercise, writer = variant(practice, number, token), practice.style.writer()
    tries = [{name: a.text for name, a in attempts(exercise, writer, rng, 0.5).items()} for _ in range(ROUNDS)]
    await client.get(f"exercise/{number}/{token}")
    await asyncio.sleep(2)
    for answers in tries:
        await asyncio.sleep(rng.uniform(0, 2 * pause))
        start = time.perf_counter()
        (await client.post(f"exercise/{number}/{token}/check", json=answers)).raise_for_status()
        waits.append(1e3 * (time.perf_counter() - start))
    return waits


async def _class(address: str, practice: Practice, pause: float) -> list[float]:
    async with httpx.AsyncClient(
        base_url=address, trust_env=False, timeout=30, limits=httpx.Limits(max_keepalive_connections=0)
    ) as client:
        students = await asyncio.gather(*(_student(client, practice, n, pause) for n in range(STUDENTS)))
    return [wait for waits in students for wait in waits]


def under_load() -> Iterator[str]:
    with course(1) as path:
        sheet = Sheet.open(path)
        practice = Practice(sheet.style, tuple(sheet.settings.exercises))
        with subprocess.Popen(
            [*COMMAND, "serve", str(path), "--port", "0"], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                address = server.stdout.readline().split()[3]
                for pause in (2, 1, 0):
                    waits = asyncio.run(_class(address, practice, pause))
                    yield (
                        f"{STUDENTS} students, {pause} s between checks: median {median(waits):.0f} ms, "
                        f"95th percentile {quantiles(waits, n=20)[-1]:.0f} ms"
                    )
            finally:
                server.terminate()
