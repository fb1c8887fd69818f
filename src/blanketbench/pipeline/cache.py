"""Each costly result, kept under the key of what made it. Both executors go through this."""

import zlib
from collections.abc import Callable, Iterator, Mapping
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
    key = _key(function, arguments)
    for name, stored in _entries(key):
        return _taken(name, stored)["result"]
    with ledger() as reads:
        result = function(*arguments, **unkeyed)
    if not getattr(result, "crashed", False):
        _keep(key, {"result": result, "reads": reads})
    return result


def cached_each(
    function: Callable[..., Any], items: Mapping[str, Any], *arguments: Any, **unkeyed: Any
) -> list[Any]:
    """For many small results: `function` gets the items that are new, and gives an array row each.

    An item's name must say all that its result depends on, besides the `arguments`.
    """
    key = _key(function, arguments)
    found: dict[str, Any] = {}
    for name, stored in _entries(key):
        if (items.keys() - found.keys()) & set(stored["items"]):
            found |= dict(zip(stored["items"], _taken(name, stored)["result"], strict=True))
    if new := [name for name in items if name not in found]:
        with ledger() as reads:
            result = function([items[name] for name in new], *arguments, **unkeyed)
        _keep(key, {"result": result, "reads": reads, "items": new})
        found |= dict(zip(new, result, strict=True))
    return [found[name] for name in items]


def _key(function: Callable[..., Any], arguments: tuple) -> str:
    return key_of(f"{function.__module__}:{function.__name__} {outline(arguments)}")


def _entries(key: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Those whose files are as they were."""
    for path in sorted((folder / key).glob("*.npz")) if folder else ():
        try:
            stored = read_plain(path)
        except (BadZipFile, EOFError, OSError, ValueError, zlib.error):  # it is made again
            continue
        if not changed(stored["reads"]):
            yield f"{key}/{path.name}", stored


def _taken(name: str, stored: dict[str, Any]) -> dict[str, Any]:
    used.setdefault(name, True)
    pass_on(stored["reads"])
    return stored


def _keep(key: str, stored: dict[str, Any]) -> None:
    if folder and is_settled(stored["reads"]):
        name = (
            f"{key}/{digest(outline([sorted(stored['reads'].items()), stored.get('items')]))}.npz"
        )
        write_whole(folder / name, plain_bytes(stored))
        used[name] = False
