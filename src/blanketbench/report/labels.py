"""Columns' names, short enough for a sentence or a box, and still distinct."""

import textwrap
from collections import Counter

LINE_LETTERS, LONGEST = 20, 60


def short_names(names: list[str], longest: int = LONGEST) -> list[str]:
    """A long name keeps its start, and the place where it parts from its nearest like."""
    long_ones, shortened = sorted({name for name in names if len(name) > longest}), {}
    for place, name in enumerate(long_ones):
        beside = long_ones[max(place - 1, 0) : place] + long_ones[place + 1 : place + 2]
        shared = max((_shared_letters(name, other) for other in beside), default=0)
        if shared < longest // 2:
            shortened[name] = f"{name[: 2 * longest // 3]}…{name[-(longest // 3) :]}"
        else:
            head, start = name[: longest // 4], shared - longest // 4
            end = start + longest - len(head)
            shortened[name] = f"{head}…{name[start:end]}{'…' * (end < len(name))}"
    short = [shortened.get(name, name) for name in names]
    counts = Counter(short)
    return [
        short_name if counts[short_name] == 1 else f"{short_name} (column {n})"
        for n, short_name in enumerate(short, 1)
    ]


def _shared_letters(name: str, other: str) -> int:
    differing = (n for n, (a, b) in enumerate(zip(name, other, strict=False)) if a != b)
    return next(differing, min(len(name), len(other)))


def box_lines(names: list[str]) -> list[list[str]]:
    return [textwrap.wrap(name, LINE_LETTERS) or [" "] for name in short_names(names)]
