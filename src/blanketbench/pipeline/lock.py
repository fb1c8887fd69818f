"""One live run for each folder. The system frees this lock however its process dies."""

from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from blanketbench.core.errors import InputError


def claimed(folder: Path) -> Any:
    """It holds while the result is referred to, or to the end of a `with`."""
    try:
        return FileLock(folder / ".snakemake" / "run.lock", timeout=0, thread_local=False).acquire()
    except Timeout:
        raise InputError(
            f"another run is already working in {folder}: wait for it, or use another folder"
        ) from None
