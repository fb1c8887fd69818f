"""Each costly result, kept under the key of what made it. Both executors go through this."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

from blanketbench.core.digests import digest
from blanketbench.core.files import write_whole
from blanketbench.core.reads import changed, is_settled, ledger, pass_on
from blanketbench.pipeline.fingerprint import key_of
from blanketbench.pipeline.plain import outline, plain_bytes, read_plain

Result = TypeVar("Result")
CACHE = Path("results", ".cache")
folder: Path | None = None  # each job and each worker's task sets it; without one, nothing is kept
used: dict[str, bool] = {}  # the entries that it has needed since, and whether each was there


def use(cache: Path | None) -> None:
    global folder
    folder = cache
    used.clear()


def cached(function: Callable[..., Result], *arguments: Any, **unkeyed: Any) -> Result:
    """`function(*arguments, **unkeyed)`, where `unkeyed` cannot change the result.

    One key has an entry for each state of the files that were read, such as a user's learner.
    """
    if folder is None:
        return function(*arguments, **unkeyed)
    key = key_of(f"{function.__module__}:{function.__name__} {outline(arguments)}")
    for path in sorted((folder / key).glob("*.npz")):
        with suppress(BadZipFile, EOFError, OSError):  # a damaged entry is made again
            stored = read_plain(path)
            if not changed(stored["reads"]):
                used.setdefault(f"{key}/{path.name}", True)
                pass_on(stored["reads"])
                return stored["result"]
    with ledger() as reads:
        result = function(*arguments, **unkeyed)
    if is_settled(reads) and not getattr(result, "crashed", False):
        used[name := f"{key}/{digest(outline(sorted(reads.items())))}.npz"] = False
        write_whole(folder / name, plain_bytes({"result": result, "reads": reads}))
    return result
