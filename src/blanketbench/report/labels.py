"""Columns' names, short enough for a sentence or a box, and still distinct."""

import textwrap
from collections import Counter

LINE_LETTERS, LONGEST = 20, 60


def short_names(names: list[str]) -> list[str]:
    """A long name loses what it shares with its nearest like, as survey questions do."""
    long_ones = sorted(name.split() for name in names if len(name) > LONGEST)
    shortened = {}
    for place, words in enumerate(long_ones):
        beside = long_ones[max(place - 1, 0) : place] + long_ones[place + 1 : place + 2]
        nearest = max(beside, key=lambda other: _shared(words, other), default=[])
        start = max(_shared(words, nearest) - 2, 0)
        end = len(words) - max(_shared(words[::-1], nearest[::-1]) - 1, 0)
        text = "…" * (start > 0) + " ".join(words[start : max(end, start + 3)])
        text += "…" * (max(end, start + 3) < len(words))
        half = LONGEST // 2
        shortened[" ".join(words)] = (
            f"{text[:half]}…{text[-half:]}" if len(text) > LONGEST + 9 else text
        )
    short = [shortened.get(name, name) for name in names]
    counts = Counter(short)
    return [
        short_name if counts[short_name] == 1 else f"{short_name} (column {n})"
        for n, short_name in enumerate(short, 1)
    ]


def _shared(words: list[str], others: list[str]) -> int:
    """How many words both begin with."""
    differing = (n for n, (a, b) in enumerate(zip(words, others, strict=False)) if a != b)
    return next(differing, min(len(words), len(others)))


def box_lines(names: list[str]) -> list[list[str]]:
    return [textwrap.wrap(name, LINE_LETTERS) or [" "] for name in short_names(names)]
