"""Share a batch of fits among threads, where each spends long enough outside Python."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")
FEWEST_ROWS = 2000  # a fit to fewer is over before a thread has its turn


def useful_threads(cores: int, rows: int) -> int:
    return cores if rows >= FEWEST_ROWS else 1


def in_threads(
    function: Callable[..., Result], arguments: Sequence[tuple[Any, ...]], threads: int
) -> list[Result]:
    """The results stand in the order of their arguments."""
    if min(threads, len(arguments)) <= 1:
        return [function(*own) for own in arguments]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda own: function(*own), arguments))
