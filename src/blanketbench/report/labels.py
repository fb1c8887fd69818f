"""Columns' names, wrapped to fit a box."""

import textwrap
from collections import Counter

LINE_LETTERS, MOST_LINES, MOST_WHOLE_LINES = 20, 4, 10


def box_lines(names: list[str]) -> list[list[str]]:
    """A long name loses its middle, unless that is all that tells it from another."""
    whole = [textwrap.wrap(name, LINE_LETTERS) or [name] for name in names]
    short = [own if len(own) <= MOST_LINES else [own[0], own[1] + "…", *own[-2:]] for own in whole]
    counts, chosen = Counter(map(tuple, short)), []
    for number, (own, shortened) in enumerate(zip(whole, short, strict=True), 1):
        if counts[tuple(shortened)] == 1:
            chosen.append(shortened)
        else:
            chosen.append(
                own if len(own) <= MOST_WHOLE_LINES else [*shortened, f"(column {number})"]
            )
    return chosen
