"""Rows that come in groups, such as a patient's visits, and resemble the others of their group.

A share of each group's mean is taken out, as for a random effect, and what a link's two columns
still have between groups widens its errors (Moulton, 1986).
"""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from blanketbench.checks.warning import (
    HARMLESS,
    TableWarning,
    Ties,
    flag,
    matters,
    rank_scores,
    some_of,
)
from blanketbench.core.centring import less_group_means, standardise
from blanketbench.core.row_filter import RowFilter
from blanketbench.core.table import Column, Scale, Table
from blanketbench.models.constants import WAVES
from blanketbench.models.regression import residuals

FEWEST_GROUPS = 15  # with fewer values, a column in use is an ordinary cause
LEAST_SHARE = 0.15  # of a column's variance: an intraclass correlation that is worth naming


def find_groups(table: Table, aside: Mapping[str, pd.Series]) -> Ties | None:
    """`aside` are the identifiers, dates and excluded columns, row for row."""
    scores = rank_scores(table.columns)
    found = [
        (shares.sum(), name, groups)
        for name, groups, shares in _keys(table, aside, scores)
        if matters(_inflation(shares, groups), table.rows)
    ]
    if not found:
        return None
    _, key, groups = max(found, key=lambda one: one[0])
    is_other, shares = np.array(table.names, object) != key, _shares_between(scores, groups)
    row_filter = _best_filter(scores[is_other], groups)
    least = min(LEAST_SHARE, np.sort(shares[is_other])[-2])
    alike = np.array(table.names, object)[is_other & (shares >= least)].tolist()
    message = (
        f"Rows with the same {key!r} resemble each other in {some_of(alike)}. The standard errors "
        f"allow for these {groups.max() + 1:,} groups, and an edge may hold between groups or "
        f"within them. {flag('group', key)} finds only the edges within groups."
    )
    inflation = _inflation(_shares_between(_filtered(scores, row_filter), groups), groups)
    return Ties(TableWarning("grouped", [key, *alike], message), inflation, groups, row_filter)


def cluster_inflation(table: Table, clusters: np.ndarray) -> np.ndarray:
    """`[a, b]`: the factor by which the clusters widen the variance of two columns' covariance."""
    clusters = np.unique(clusters, return_inverse=True)[1]
    if not 0 < clusters.max() < table.rows - 1:
        return np.ones((len(table.columns),) * 2)
    return _inflation(_shares_between(rank_scores(table.columns), clusters), clusters)


def _inflation(shares: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """At most a group's size, so a link never has less evidence than one row of each gives."""
    sizes = np.bincount(groups)
    return 1 + (sizes @ sizes / len(groups) - 1) * np.outer(shares, shares)


def _shares_between(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each standardised column's intraclass correlation, by analysis of variance."""
    sizes, rows = np.bincount(groups), len(groups)
    within = np.sum(less_group_means(scores, groups) ** 2, axis=1)
    between = (np.sum(scores**2, axis=1) - within) / (len(sizes) - 1)
    typical_size = (rows - sizes @ sizes / rows) / (len(sizes) - 1)
    return np.clip((between - within / (rows - len(sizes))) / typical_size, 0, 1)


def _best_filter(scores: np.ndarray, groups: np.ndarray) -> RowFilter:
    """The one that leaves most evidence, since links may lie between the groups or within them."""

    def evidence(row_filter: RowFilter) -> float:
        left = _filtered(scores, row_filter)
        squares = (left @ left.T) ** 2 / _inflation(_shares_between(left, groups), groups)
        return float(np.triu(squares, 1).sum())

    shares = _shares_between(scores, groups)
    varying = shares[less_group_means(scores, groups).round(6).any(axis=1)]
    if not varying.any():
        return RowFilter()
    typical = np.median(varying / (1 - varying + 1 / len(groups)))
    best = max((RowFilter(groups, typical / 4.0**step) for step in range(4)), key=evidence)
    return best if evidence(best) > HARMLESS * evidence(RowFilter()) else RowFilter()


def _filtered(scores: np.ndarray, row_filter: RowFilter) -> np.ndarray:
    return standardise(row_filter.apply(scores).T).T


def _keys(
    table: Table, aside: Mapping[str, pd.Series], scores: np.ndarray
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each column that could name groups: its name, its groups, and the others' shares."""
    for name, cells in aside.items():
        groups = _numbered(pd.factorize(cells)[0])
        if 1 < groups.max() < table.rows / HARMLESS:
            yield name, groups, _shares_between(scores, groups)
    step = -(-len(scores) // (3 * FEWEST_GROUPS))  # a wide table is judged by some of its columns
    for place, column in enumerate(table.columns):
        groups, is_whole = _numbered(column.places()), not (column.levels % 1).any()
        repeats = groups.max() < table.rows / HARMLESS
        if is_whole and repeats and len(column.levels) >= FEWEST_GROUPS:
            shares = _shares_beyond_trend(np.delete(scores, place, axis=0)[::step], column, groups)
            if np.quantile(shares, 3 / 4, method="lower") > LEAST_SHARE:
                yield column.name, groups, shares


def _shares_beyond_trend(scores: np.ndarray, column: Column, groups: np.ndarray) -> np.ndarray:
    """An id's value means nothing. What follows a measurement smoothly speaks against groups."""
    if column.scale == Scale.NOMINAL:
        return _shares_between(scores, groups)
    sizes, waves = np.bincount(groups), min(WAVES, len(column.levels) // 5)
    middles = (sizes.cumsum() - sizes / 2) / len(groups)
    smooth = np.cos(np.pi * middles[:, None] * np.arange(waves + 1))
    means = np.transpose([np.bincount(groups, own) / sizes for own in scores])
    trend = sizes @ (means - residuals(smooth, means, sizes)) ** 2 / len(groups)
    return np.maximum(_shares_between(scores, groups) - 2 * trend, 0)


def _numbered(codes: np.ndarray) -> np.ndarray:
    """A row with no key is a group of its own."""
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)
