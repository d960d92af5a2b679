"""Settings of a process that is ours alone: the command line and its workers, but no user of the API."""

import atexit
import gc
import os
import signal
import threading
from collections.abc import Callable
from importlib import import_module
from multiprocessing import parent_process
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def tune_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are tiny; threads only cost time to start
    os.environ.setdefault("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")  # on Linux, the workers' Typst gains 5%
    # Little of our garbage is cyclic, and each full search for it walks through all imported modules.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def become_worker() -> None:
    """Leave Ctrl-C to the parent, and end when it is killed."""
    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def load(module: str) -> None:
    import_module(module)


def do_each(function: Callable[[Job], Result], jobs: list[Job]) -> list[Result]:
    """A worker's task. It stands here so that a worker need not import the terminal's library."""
    return list(map(function, jobs))
