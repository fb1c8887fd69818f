"""One live run for each folder. The system frees this lock however its process dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from blanketbench.core.errors import InputError


@cache  # holds the lock until the process ends
def claim(folder: Path) -> FileLock:
    return _acquire(folder)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    lock = _acquire(folder)
    try:
        yield
    finally:
        lock.release()


def _acquire(folder: Path) -> FileLock:
    lock = FileLock(folder / ".snakemake" / "run.lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"another run is already working in {folder}: wait for it, or use another folder"
        ) from None
    return lock
