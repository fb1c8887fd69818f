"""Worker processes on this machine, which have a job's hash seed and its one thread."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from multiprocessing import resource_tracker
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import loky

from blanketbench.core.orphans import end_with
from blanketbench.pipeline import cache
from blanketbench.pipeline.environment import JOB_VARIABLES, ONE_THREAD, collect_rarely

IDLE_SECONDS = 120  # a notebook's next call finds the workers warm
NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}  # it would take loaded kernels for a leak
VARIABLES = JOB_VARIABLES | ONE_THREAD | NO_RESTARTS


class Workers:
    """Each task is done at once, in this process, as a job of Snakemake's does them."""

    cores = 1

    def submit(self, function: str, *arguments: Any) -> Future:
        """`function` is `module:name`, so that only a worker has to import it."""
        (future := Future[Any]()).set_result(resolve_name(function)(*arguments))
        return future

    def result(self, future: Future) -> Any:
        return future.result()

    def cached(self, function: str, *arguments: Any, **unkeyed: Any) -> Future:
        return self.submit(f"{__name__}:_cached", function, arguments, unkeyed)


class Pool(Workers):
    def __init__(self, executor: Any, cores: int, cache_folder: Path | None) -> None:
        self.executor, self.cores, self.cache_folder = executor, cores, cache_folder
        self.entries: set[str] = set()  # of the cache, which the results rest on

    def submit(self, function: str, *arguments: Any) -> Future:
        call = function, arguments, self.cache_folder, Path.cwd(), sys.path
        # A new worker inherits the mask, so that Ctrl-C reaches only this process.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self.executor.submit(_call, *call)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def result(self, future: Future) -> Any:
        value, entries = future.result()
        self.entries |= entries
        return value


@contextmanager
def local_workers(cores: int | None, cache_folder: Path | None) -> Iterator[Pool]:
    cores, process = cores or loky.cpu_count(), multiprocessing.current_process()
    # A pool's process cannot share its parent's workers, and could not end while ours wait.
    is_child, was_daemon = multiprocessing.parent_process() is not None, process.daemon
    start = loky.ProcessPoolExecutor if is_child else loky.get_reusable_executor
    process.daemon = False  # that only forbids children, lest they outlive it, and ours cannot
    executor = start(
        cores, timeout=IDLE_SECONDS, env=VARIABLES, initializer=_begin, initargs=(os.getpid(),)
    )
    resource_tracker.ensure_running()  # now, since starting it lifts the mask on Ctrl-C
    has_ended_well = False
    try:
        yield Pool(executor, cores, cache_folder)
        has_ended_well = True
    finally:
        if is_child or not has_ended_well:
            executor.shutdown(kill_workers=True)
        process.daemon = was_daemon


def _begin(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_rarely()
    end_with(parent, partial(os._exit, 1))


def _cached(function: str, arguments: tuple, unkeyed: dict[str, Any]) -> Any:
    return cache.cached(resolve_name(function), *arguments, **unkeyed)


def _call(function: str, arguments: tuple, kept: Path | None, here: Path, path: list[str]) -> Any:
    # A worker outlives the call that started it, and the caller may have moved since.
    os.chdir(here)
    sys.path[:] = path
    cache.use(kept)
    return resolve_name(function)(*arguments), set(cache.used)
