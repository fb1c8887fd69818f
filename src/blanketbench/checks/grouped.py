"""Rows that come in groups, such as a patient's visits, and resemble the others of their group."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from blanketbench.checks.warning import TableWarning, Ties, flag, rank_scores, some_of
from blanketbench.core.centring import less_group_means
from blanketbench.core.table import Scale, Table
from blanketbench.models.regression import residuals

FEWEST_GROUPS = 15  # with fewer values, a column in use is an ordinary cause
LEVEL, LEAST_SHARE, LEAST_SHARE_IN_USE = 1e-4, 0.05, 0.15
SCREENED_COLUMNS, SMOOTH_WAVES, GROUPS_A_TERM, MOST_TERMS = 40, 8, 5, 10
# Groups can differ in ways that no column shows. This is the correlation which that may leave
# between two columns that vary only from group to group; more rows do not shrink it.
CONFOUNDING = 0.1


class Key(NamedTuple):
    name: str
    groups: np.ndarray
    is_in_use: bool
    has_order: bool = False  # so that a smooth effect of its value is no sign of groups


def find_groups(table: Table, aside: Mapping[str, pd.Series]) -> Ties | None:
    """`aside` are the identifiers, dates and excluded columns, row for row."""
    scores, step = rank_scores(table.columns), -(-len(table.columns) // SCREENED_COLUMNS)
    names = np.array(table.names, object)
    found = []
    for key in _keys(table, aside):
        screened = _less_categories(scores, table, key, step)[names[::step] != key.name]
        shares = _shares_between(screened, key)
        if np.count_nonzero(shares) >= max(2, len(shares) / 4 if key.is_in_use else 0):
            found.append((shares.sum(), key))
    if not found:
        return None
    key = max(found, key=lambda pair: pair[0])[1]
    shares = _shares_between(_less_categories(scores, table, key), key._replace(is_in_use=False))
    sizes = np.bincount(key.groups)
    shares[names == key.name] = 1
    alike = [name for name in names[shares > 0] if name != key.name]
    message = (
        f"Rows with the same {key.name!r} resemble each other in {some_of(alike)}. That makes "
        f"false links, so confidence is lowered to what {len(sizes):,} groups can support. "
        f"{flag('group', key.name)} finds the dependences within a group."
    )
    weight = sizes @ sizes / table.rows - 1 + table.rows * CONFOUNDING**2
    warning = TableWarning("grouped", [key.name, *alike], message)
    return Ties(warning, 1 + weight * np.outer(shares, shares), key.groups)


def cluster_inflation(table: Table, clusters: np.ndarray) -> np.ndarray:
    """`[a, b]`: Moulton's (1986) factor, for two columns' covariance."""
    clusters = np.unique(clusters, return_inverse=True)[1]
    sizes = np.bincount(clusters)
    if not 1 < len(sizes) < table.rows:
        return np.ones((len(table.columns),) * 2)
    shares = _shares_between(rank_scores(table.columns), Key("", clusters, False))
    return 1 + (sizes @ sizes / table.rows - 1) * np.outer(shares, shares)


def _keys(table: Table, aside: Mapping[str, pd.Series]) -> Iterator[Key]:
    keys = [Key(name, _numbered(pd.factorize(cells)[0]), False) for name, cells in aside.items()]
    for column in table.columns:
        if len(column.levels) >= FEWEST_GROUPS and (column.levels % 1 == 0).all():
            keys.append(
                Key(column.name, _numbered(column.places()), True, column.scale != Scale.NOMINAL)
            )
    return (key for key in keys if FEWEST_GROUPS / 3 <= key.groups.max() + 1 <= 0.8 * table.rows)


def _numbered(codes: np.ndarray) -> np.ndarray:
    """A row with no key is a group of its own."""
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def _less_categories(scores: np.ndarray, table: Table, key: Key, step: int = 1) -> np.ndarray:
    """A few categories, such as the species, may be all that a group's rows have in common."""
    inputs, room = [np.ones(table.rows)], (key.groups.max() + 1) // GROUPS_A_TERM
    for column in (
        column for column in table.columns if column.is_category and column.name != key.name
    ):
        if len(inputs) + len(column.levels) - 2 <= min(room, MOST_TERMS):
            inputs += [column.values == level for level in column.levels[1:]]
    scores, is_category = scores[::step], [[column.is_category] for column in table.columns[::step]]
    left = residuals(np.transpose(inputs), scores.T).T
    return np.where(is_category, scores, left / (left.std(axis=1, keepdims=True) + 0.01))


def _shares_between(scores: np.ndarray, key: Key) -> np.ndarray:
    """The variance between groups, by analysis of variance; 0 unless it is plain."""
    sizes, rows = np.bincount(key.groups), len(key.groups)
    within = less_group_means(scores, key.groups)
    between, freedom = scores - within, len(sizes) - 1
    if key.has_order:
        waves = min(SMOOTH_WAVES, len(sizes) // 3)
        middles = ((sizes.cumsum() - sizes / 2) / rows)[key.groups]
        smooth = np.cos(np.pi * middles * np.arange(waves + 1)[:, None])
        between = residuals(smooth.T, between.T).T
        freedom -= waves
    noise = np.sum(within**2, axis=1) / (rows - len(sizes)) + 1e-12
    spread = np.sum(between**2, axis=1) / freedom
    typical_size = (rows - sizes @ sizes / rows) / (len(sizes) - 1)
    shares = (spread - noise) / typical_size
    is_plain = fdtrc(freedom, rows - len(sizes), spread / noise) < LEVEL
    least = LEAST_SHARE_IN_USE if key.is_in_use else LEAST_SHARE
    return np.where(is_plain & (shares > least), np.minimum(shares, 1), 0)
