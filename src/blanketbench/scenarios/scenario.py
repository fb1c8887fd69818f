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
    factors: int = 0  # hidden causes of about half the columns each
    weak: float = 0  # the size of the edges that the graph lacks
    uneven: float = 0  # how much the size of the noise follows the parents
    intervened: int = 0  # columns that an experiment sets, each in its own share of the rows
    context: int = 0  # sites, each of which shifts a third of the columns
    # For any source.
    visits: int = 1
    skew: float = 0
    reliability: float = 1  # the share of a real column's variance that is no error of reading
    floor: float = 0  # the share of values that a third of the real columns read as their least
    selection: float = 0  # how much a row's chance of being sampled follows its values
    gaps: float = 0
    gap_cause: str = "random"
    bins: int = 3
