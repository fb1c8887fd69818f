"""A scenario's settings. This module stays quick to import."""

from typing import NamedTuple


class Scenario(NamedTuple):
    # The source is one of these four.
    graph: str | None = None
    network: str | None = None
    bif: str | None = None
    table: str | None = None
    truth: str | None = None  # goes with `table`
    # For a random graph.
    variables: int = 20
    degree: float = 3
    mechanism: str = "linear"
    noise: str = "gaussian"
    categories: int = 0
    lags: int = 0
    hidden: int = 0
    # For any source.
    visits: int = 1
    skew: float = 0
    gaps: float = 0
    gap_cause: str = "random"
    bins: int = 3
