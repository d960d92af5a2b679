"""Work on all cores. The parent computes too, but it alone writes files."""

import multiprocessing
import os
import signal
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache, partial
from itertools import chain, islice
from math import ceil

from kktsheets.system.process import Job, Result, become_worker, do_each, load

_BATCH = 8  # PDFs, or as much other work
_QUEUED = 3  # batches for each worker, so that none runs dry while the parent is busy with its own
_HELD = 64  # batches of results that may wait for an earlier one
_JOBS_PER_CORE = 16  # fewer are done sooner than a process starts


def cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(available, 16)


def pool(size: int) -> ProcessPoolExecutor:
    # Spawned, not forked: the same on every system, and no worker inherits the records' lock.
    executor = ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), become_worker)
    if threading.current_thread() is not threading.main_thread():
        return executor
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # inherited, so Ctrl-C cannot break into their start-up
    try:
        for _ in range(size):
            executor.submit(int)  # starts a worker
    finally:
        signal.signal(signal.SIGINT, handler)
    return executor


@cache
def _worker(number: int) -> ProcessPoolExecutor:
    """The steps of one command share their workers."""
    return pool(1)


def head_start(module: str) -> None:
    """Have a first worker import what it will need, while the parent does the same."""
    if cores() > 1:
        _worker(0).submit(load, module)


def in_parallel(
    function: Callable[[Job], Result], jobs: Iterable[Job], total: int, weight: float = 1
) -> Iterator[Result]:
    """Results in order, with few in memory at once. `weight` is a job's cost relative to one PDF."""
    return in_batches(partial(do_each, function), jobs, total, weight)


def in_batches(
    function: Callable[[list[Job]], list[Result]], jobs: Iterable[Job], total: int, weight: float = 1
) -> Iterator[Result]:
    """The same, for a function that does several jobs at a time."""
    processes = min(cores(), max(1, int(total * weight) // _JOBS_PER_CORE))
    batches = _batches(iter(jobs), total, processes, most=ceil(_BATCH / weight) if weight else 1)
    # The parent takes one core itself.
    return chain.from_iterable(_shared(function, batches, processes - 1) if processes > 1 else map(function, batches))


def _batches(jobs: Iterator[Job], left: int, processes: int, most: int) -> Iterator[list[Job]]:
    """They get smaller towards the end, so that all finish together."""
    while batch := list(islice(jobs, max(1, min(most, left // (processes * _QUEUED))))):
        left -= len(batch)
        yield batch


def _shared(function: Callable[[Job], Result], jobs: Iterator[Job], workers: int) -> Iterator[Result]:
    executors = list(map(_worker, range(workers)))
    waiting: deque[tuple[ProcessPoolExecutor | None, Future[Result]]] = deque()
    try:
        for job in jobs:
            queued = Counter(executor for executor, future in waiting if not future.done())
            executor = min(executors, key=queued.__getitem__)
            if queued[executor] < _QUEUED:
                waiting.append((executor, executor.submit(function, job)))
            else:
                waiting.append((None, Future()))
                waiting[-1][1].set_result(function(job))
            while waiting and (waiting[0][1].done() or len(waiting) > _HELD):
                yield waiting.popleft()[1].result()
        while waiting:
            yield waiting.popleft()[1].result()
    finally:
        for _, future in waiting:
            future.cancel()
