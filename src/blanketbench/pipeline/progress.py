"""Progress of a long job, as plain lines that parallel jobs and cluster logs can share."""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")
SECONDS_BETWEEN_LINES = 20


def with_progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    started = reported = monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if monotonic() - reported > SECONDS_BETWEEN_LINES:
            reported = monotonic()
            left = (reported - started) / done * (total - done)
            print(f"{label}: {done} of {total}, about {left:.0f} s left", flush=True)
