"""A column in groups of rows that are large enough to show."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.rare import FEWEST, common_values, round_quantiles
from blanketbench.core.table import Column, Scale

OTHERS = "others"


class States(NamedTuple):
    places: np.ndarray  # each row's state, or -1 if it is missing or too rare to show
    labels: list[str]


def shown_states(column: Column, bins: int, most_levels: int) -> States:
    """Its own levels if they are few and common. Or else words are pooled, and numbers binned."""
    common = common_values(column.values)
    if len(common) == len(column.levels) <= most_levels:
        return States(column.places(), list(map(column.label, column.levels)))
    if column.labels or column.scale in (Scale.NOMINAL, Scale.BINARY):
        return _pooled(column, common, most_levels)
    return _binned(column, bins)


def _pooled(column: Column, common: np.ndarray, most_levels: int) -> States:
    counts = np.array([np.sum(column.values == level) for level in common])
    kept = np.sort(common[np.argsort(-counts, kind="stable")[: most_levels - 1]])
    is_other = ~column.gaps & ~np.isin(column.values, kept)
    has_others = is_other.sum() >= FEWEST or not len(kept)
    places = np.where(np.isin(column.values, kept), np.searchsorted(kept, column.values), -1)
    places[is_other & has_others] = len(kept)
    return States(places, [*map(column.label, kept), *[OTHERS] * int(has_others)])


def _binned(column: Column, bins: int) -> States:
    known, limits = column.values[~column.gaps], [-np.inf]
    for limit in round_quantiles(known, np.arange(1, bins) / bins) if len(known) else ():
        if min(np.sum((known > limits[-1]) & (known <= limit)), np.sum(known > limit)) >= FEWEST:
            limits.append(limit)
    places = np.where(column.gaps, -1, np.searchsorted(limits[1:], column.values))
    labels = [f"up to {limit:.12g}" for limit in limits[1:]]
    return States(places, [*labels, f"over {limits[-1]:.12g}" if labels else "any"])


def cross_table(across: States, up: States) -> list[list[int]]:
    """A count that is too small is 0. The rest are rounded, so that no total gives it away."""
    both, shape = (across.places >= 0) & (up.places >= 0), (len(across.labels), len(up.labels))
    cells = across.places[both] * shape[1] + up.places[both]
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    return (FEWEST * np.round(counts / FEWEST) * (counts >= FEWEST)).astype(int).tolist()


def without_small_counts(counts: np.ndarray) -> np.ndarray:
    """Of `counts[configuration, state]`, each state's small ones are pooled and spread again.

    So a rare state keeps its overall frequency, but not the configurations that it was seen in.
    """
    large = np.where(counts >= FEWEST, counts, 0)
    pools, room = (counts - large).sum(axis=0), (large == 0) * (large.sum(axis=1)[:, None] + 1.0)
    return large + pools * (pools >= FEWEST) * room / np.maximum(room.sum(axis=0), 1)
