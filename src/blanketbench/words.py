"""Small pieces of English that messages share."""

from collections.abc import Iterable, Sequence
from typing import SupportsInt


def listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: SupportsInt, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{int(count):,} {noun}s"


def figure(value: float) -> str:
    """Three digits, with a sign."""
    if abs(value) >= 1000:
        return f"{value:+,.0f}"
    return f"{value:+.3g}" if value else "0"


def some(names: Sequence[str], most: int = 5) -> str:
    return listed(names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"])
