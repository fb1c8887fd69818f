"""Compile kernels with a disk cache that is never stale and needs no writable install."""

import hashlib
import inspect
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any, NamedTuple, Self

import numba
from llvmlite import binding
from platformdirs import user_cache_dir

from blanketbench.core.locations import PACKAGE

_OPTIONS = {"error_model": "numpy"}
# These may add in any order, so that their loops are vectorised.
_ROW_OPTIONS = _OPTIONS | {"fastmath": {"reassoc", "contract", "nsz", "arcp"}}

# For functions that only kernels call. A callee would inherit `forceinline` from its caller.
called = numba.njit(forceinline=False, **_OPTIONS)  # the usual choice
over_rows = numba.njit(forceinline=False, **_ROW_OPTIONS)
# For a step of a hot loop. It also sees which arrays are `borrowed`, and counts no references.
inlined = numba.njit(forceinline=True, **_OPTIONS)
# These take their caller's options, and are no call even before LLVM sees them.
spliced = numba.njit(inline="always")


class SharedCache(NamedTuple):
    """A cache locator. Numba's own are for one path, so every clone would compile anew."""

    folder: str
    line: int

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self:
        return cls(_cache_folder(Path(file)), function.__code__.co_firstlineno)

    def get_cache_path(self) -> str:
        return self.folder

    def ensure_cache_path(self) -> None:
        Path(self.folder).mkdir(parents=True, exist_ok=True)

    def get_disambiguator(self) -> str:
        return str(self.line)

    def get_source_stamp(self) -> str:
        """The folder's name already holds the source's content."""
        return ""


def entry_point(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls, and cache it on disk."""
    return _cached(function, _OPTIONS)


def entry_point_in_place(function: Callable[..., Any]) -> Callable[..., Any]:
    return _cached(function, _ROW_OPTIONS)


def entry_point_over_rows(function: Callable[..., Any]) -> Callable[..., Any]:
    """It takes long enough for other threads to run meanwhile."""
    return _cached(function, _ROW_OPTIONS | {"nogil": True})


def _cached(function: Callable[..., Any], options: dict[str, Any]) -> Callable[..., Any]:
    previous = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{SharedCache.__name__}"
    try:
        return numba.njit(cache=True, **options)(function)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = previous


def is_compiled(kernel: Any) -> bool:
    """Whether an earlier run on this machine has left it in the cache."""
    folder = Path(_cache_folder(Path(inspect.getfile(kernel.py_func))))
    return any(folder.glob(f"*.{kernel.__name__}-*.nbc"))


@cache
def _sources(module: Path) -> frozenset[Path]:
    """A kernel's file, and those of the package that it imports."""
    lines = re.findall(
        r"^from blanketbench\.([\w.]+) import (\w*)", module.read_text("utf-8"), re.M
    )
    names = (name for home, first in lines for name in (home, f"{home}.{first}"))
    imported = (PACKAGE / f"{name.replace('.', '/')}.py" for name in names)
    return frozenset([module]).union(*(_sources(path) for path in imported if path.is_file()))


@cache
def _cache_folder(module: Path) -> str:
    """One folder for each version of a kernel and kind of processor.

    Numba misses an edit to a callee in another file, and jobs that race to store different
    builds in one folder can pair one's index with the other's code. Here racers write the same.
    """
    digest = hashlib.sha256(b"".join(sorted(path.read_bytes() for path in _sources(module))))
    processor = binding.get_host_cpu_name() + binding.get_host_cpu_features().flatten()
    digest.update((numba.__version__ + processor).encode())
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("blanketbench"))
    folder = root / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:  # a read-only home, as on some compute nodes
        scratch = tempfile.mkdtemp(prefix="blanketbench-")
        # Unlike `atexit`, this also runs in a forked job, and only for what that job made.
        Finalize(None, shutil.rmtree, (scratch,), {"ignore_errors": True}, exitpriority=0)
        for kernel in folder.glob("*.nb[ic]"):  # numba reads and writes in one folder
            shutil.copyfile(kernel, Path(scratch, kernel.name))
        return scratch
    return str(folder)
