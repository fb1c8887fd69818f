"""Worker processes on this machine, with results cached on disk if there is a folder for them."""

import hashlib
import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import joblib
import loky

from blanketbench.core.locations import PACKAGE
from blanketbench.core.orphans import end_with
from blanketbench.core.versions import installed_versions
from blanketbench.pipeline.environment import JOB_VARIABLES, ONE_THREAD, collect_rarely, is_set_up

IDLE_SECONDS = 120  # a notebook's next call finds the workers warm
NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}  # it would take loaded kernels for a leak


class Workers:
    """One core needs a worker too, unless this process has a worker's hash seed and threads."""

    def __init__(self, cores: int | None, cache_folder: Path | None) -> None:
        self.cache_folder, self.cores = cache_folder, cores or loky.cpu_count()
        self.executor = _executor(self.cores)
        self.digests: dict[int, str] = {}
        self.hashed: list[Any] = []

    def submit(self, function: str, *arguments: Any, code: str = "", **unkeyed: Any) -> Future:
        """`function` is `module:name`. The arguments, and the fingerprint of any `code` of the
        user's that they name, decide whether a cached result will do."""
        call = partial(_call, function, arguments, unkeyed, Path.cwd(), sys.path)
        if self.cache_folder is None:
            return self.executor.submit(call)
        key = joblib.hash(
            [function, list(map(self._digest, arguments)), code, _package_fingerprint()]
        )
        return self.executor.submit(_call_once, call, key, self.cache_folder)

    def start(self, function: str, *arguments: Any) -> Future:
        """A task that is run for what it does, and so is never cached."""
        return self.executor.submit(_call, function, arguments, {}, Path.cwd(), sys.path)

    def stop(self) -> None:
        if isinstance(self.executor, ThreadPoolExecutor):
            self.executor.shutdown(wait=False, cancel_futures=True)
        else:
            self.executor.shutdown(kill_workers=True)

    def _digest(self, argument: Any) -> str:
        """Most tasks share their table, which is slow to hash."""
        if id(argument) not in self.digests:
            self.digests[id(argument)] = joblib.hash(argument)
            self.hashed.append(argument)  # or another object could take its id
        return self.digests[id(argument)]


def _executor(cores: int) -> Any:
    if cores == 1 and is_set_up():
        return ThreadPoolExecutor(1)
    variables = JOB_VARIABLES | ONE_THREAD | NO_RESTARTS
    return loky.get_reusable_executor(
        cores,
        timeout=IDLE_SECONDS,
        env=variables,
        initializer=_start_worker,
        initargs=(os.getpid(),),
    )


def _start_worker(parent: int) -> None:
    collect_rarely()
    end_with(parent, partial(os._exit, 1))


def _call(function: str, arguments: tuple, keywords: dict, folder: Path, path: list[str]) -> Any:
    # A worker outlives the call that started it, and the caller may have moved since.
    os.chdir(folder)
    sys.path[:] = path
    return resolve_name(function)(*arguments, **keywords)


def _call_once(call: Callable[[], Any], key: str, folder: Path) -> Any:
    result = _memory(folder)(call, key)
    if getattr(result, "crashed", False):
        _memory(folder).call_and_shelve(call, key).clear()
    return result


@cache
def _memory(folder: Path) -> Any:
    return joblib.Memory(folder, verbose=0).cache(_keyed, ignore=["call"])


def _keyed(call: Callable[[], Any], key: str) -> Any:
    return call()


@cache
def _package_fingerprint() -> str:
    digest = hashlib.sha256(repr(installed_versions()).encode())
    for source in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.R")]):
        digest.update(source.read_bytes())
    return digest.hexdigest()
