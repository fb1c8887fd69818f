"""What a piece of work read besides its arguments, and whether all that is still the same.

Each read is `KIND:TARGET`, with a signature of the target as it was.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from glob import glob
from pathlib import Path

from blanketbench.core.digests import digest, file_digest

Reads = dict[str, str]
_ledgers: list[Reads] = []


@contextmanager
def ledger() -> Iterator[Reads]:
    """It collects what is noted meanwhile, as do the ledgers that it stands within."""
    reads: Reads = {}
    _ledgers.append(reads)
    try:
        yield reads
    finally:
        _ledgers.pop()


def pass_on(reads: Reads) -> None:
    for open_ledger in _ledgers:
        open_ledger.update(reads)


def note(kind: str, target: str | Path) -> None:
    """A path in the working folder is noted from there, so that a copy is judged by its own."""
    signature = SIGNATURES[kind](str(target))
    if Path(target).is_relative_to(Path.cwd()):
        pass_on({f"unless moved:{kind}:{target}": signature})
        target = Path(target).relative_to(Path.cwd())
    pass_on({f"{kind}:{target}": signature})


def watched(path: str | Path) -> Path:
    """For a file or folder that a step reads, and that no rule makes."""
    note("folder" if Path(path).is_dir() else "file", path)
    return Path(path)


def unsettle(why: str) -> None:
    """The work might end otherwise next time, though nothing that was noted has changed."""
    pass_on({f"unsettled:{why}": "it never matches"})


def is_settled(reads: Reads) -> bool:
    return not any(read.startswith("unsettled:") for read in reads)


def changed(reads: Reads) -> str | None:
    """The first read that no longer holds."""
    for read, signature in reads.items():
        kind, _, target = read.removeprefix("unless moved:").partition(":")
        if read.startswith("unless moved:") and not Path(target).exists():
            continue
        if SIGNATURES[kind](target) != signature:
            return read
    return None


def _listing(folder: str) -> str:
    return digest(*sorted(glob("*", root_dir=folder)))


def _folder(folder: str) -> str:
    names = sorted(name for name in glob("**", root_dir=folder, recursive=True) if _counts(name))
    return digest(*(name + file_digest(Path(folder, name)) for name in names))


def _counts(name: str) -> bool:
    return "__pycache__" not in name


def _package(home: str) -> str:
    """By dates and sizes: a library can hold gigabytes, and a new install changes its dates."""
    files = [home] if Path(home).is_file() else []
    for folder, inner, names in os.walk(home):
        inner[:] = set(inner) - {"__pycache__", "tests"}
        files += [f"{folder}/{name}" for name in names if name.endswith((".py", ".so"))]
    states = map(os.stat, sorted(files))
    return digest(*(f"{state.st_size} {state.st_mtime_ns}" for state in states))


SIGNATURES: dict[str, Callable[[str], str]] = {
    "file": file_digest,
    "folder": _folder,
    "listing": _listing,
    "pattern": lambda pattern: digest(*sorted(glob(pattern, recursive=True))),
    "package": _package,
    "program": lambda name: file_digest(shutil.which(name) or ""),
    "variable": lambda name: os.environ.get(name, ""),
    "unsettled": lambda why: "",
}
