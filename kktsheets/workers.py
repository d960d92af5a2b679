"""Work on all cores. Workers only compute; the parent alone writes files."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from itertools import islice
from typing import TypeVar

from kktsheets.console import progress

Job = TypeVar("Job")
Result = TypeVar("Result")
_CHUNK = 4
_JOBS_PER_WORKER = 16  # fewer are done sooner than a process starts


def cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(available, 16)


def pool(size: int) -> ProcessPoolExecutor:
    # Spawned, not forked: the same on every system, and no worker inherits the records' lock.
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _follow_parent)


_shared_pool = cache(pool)  # the steps of one command share their workers


def in_parallel(
    function: Callable[[Job], Result], jobs: Iterable[Job], total: int, what: str, weight: float = 1
) -> Iterator[Result]:
    """Results in order, with few in memory at once. `weight` is a job's cost relative to one PDF."""
    size = min(cores(), int(total * weight) // _JOBS_PER_WORKER)
    return progress(_pooled(function, iter(jobs), size) if size > 1 else map(function, jobs), what, total)


def _pooled(function: Callable[[Job], Result], jobs: Iterator[Job], size: int) -> Iterator[Result]:
    executor = _shared_pool(size)
    waiting: deque[Future[list[Result]]] = deque()
    try:
        while chunk := list(islice(jobs, _CHUNK)):
            waiting.append(executor.submit(_each, function, chunk))
            if len(waiting) > 3 * size:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _each(function: Callable[[Job], Result], chunk: list[Job]) -> list[Result]:
    return list(map(function, chunk))


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
