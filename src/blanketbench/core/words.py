"""Small pieces of English that messages share."""

import math
from collections.abc import Iterable, Sequence
from typing import SupportsInt


def listed(names: Iterable[str], joint: str = "and") -> str:
    *first, last = names
    return f"{', '.join(first)} {joint} {last}" if first else last


def counted(count: SupportsInt, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{int(count):,} {noun}s"


def rounded(values: Sequence[float], width: float, sign: str = "+") -> list[str]:
    """To the second digit of an interval's `width`, since no later one is known."""
    if not 0 < width < math.inf:
        return [f"{value:{sign}.3g}" if value else "0" for value in values]
    places = 1 - math.floor(math.log10(width))
    kept = (round(float(value), places) for value in values)
    return [f"{value:{sign},.{max(places, 0)}f}" if value else "0" for value in kept]


def interval(value: float, low: float, high: float, sign: str = "+") -> str:
    if math.isinf(high - low):
        return f"{value:{sign}.2g} (the interval has no ends)"
    return "{} ({} to {})".format(*rounded([value, low, high], high - low, sign))


def some(names: Sequence[str], most: int = 5) -> str:
    return listed(names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"])
