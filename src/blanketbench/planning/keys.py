"""Columns that say which rows belong together: ids, places, periods, and codes of many levels."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtri

from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.core.table import Column, Scale
from blanketbench.effects.plan import Role
from blanketbench.planning.draft import BEYOND_CHANCE, Draft
from blanketbench.reading.times import are_years

FALSE_CODES = 1e-4  # the chance that an amount is taken for codes
MOST_PAIRED = 60  # columns that are tried as a panel's unit and period
PLAIN_CODES = 1e-12  # the outcome alone is then enough
FULL_GRID = 0.5  # of the cells of units by periods


class Key(NamedTuple):
    name: str
    groups: np.ndarray  # numbered from 0, in the order of its values
    is_ordered: bool = False
    is_time: bool = False

    @property
    def levels(self) -> int:
        return int(self.groups.max()) + 1

    def fixes(self, values: np.ndarray) -> bool:
        """Whether they never vary within a group."""
        spans = pd.Series(values).groupby(self.groups)
        return not (spans.max() > spans.min()).any()


def key_of(name: str, values: np.ndarray, is_ordered: bool = False, is_time: bool = False) -> Key:
    """A row with a gap is a group of its own."""
    gaps = np.isnan(values)
    spelt = np.where(gaps, np.nanmax(values) + gaps.cumsum(), values)
    is_time = is_time or (is_ordered and are_years(values))
    return Key(name, np.unique(spelt, return_inverse=True)[1], is_ordered, is_time)


def repeats(key: Key) -> bool:
    """Whether most rows have company."""
    return key.levels > 1 and np.mean(np.bincount(key.groups)[key.groups] > 1) > 0.5


def possible_keys(draft: Draft) -> list[Key]:
    """Ids first. An ordered one may be a mere amount."""
    asides = [one for one in draft.aside("identifier", "date") if one.values is not None]
    keys = {
        one.name: key_of(one.name, np.array(one.values), one.kind == "date", one.kind == "date")
        for one in asides
    }
    for column in draft.having(Role.ADJUSTED):
        if column.name not in keys and len(column.levels) and (column.levels % 1 == 0).all():
            keys[column.name] = key_of(column.name, column.values, column.scale != Scale.NOMINAL)
    free = (Role.ADJUSTED, Role.LEFT_OUT)
    return [key for key in keys.values() if repeats(key) and draft.lines[key.name].role in free]


def find_panel(draft: Draft, keys: list[Key], unit: Key | None) -> tuple[Key, Key] | None:
    """The unit and the period: two columns that name each row, or else decide its exposure."""
    keys = sorted(keys, key=lambda key: key.is_ordered)[:MOST_PAIRED]
    lever, rows = draft.column(draft.lever), draft.rows.table.rows
    shared = {key.name: _pairs(key.groups) for key in [*keys, *filter(None, [unit])]}
    pairs = [(unit, key) for key in keys] if unit else list(combinations(keys, 2))
    found: list[tuple] = []
    for one, other in pairs:
        cells, size = one.groups * other.levels + other.groups, one.levels * other.levels
        by_chance = shared[one.name] * shared[other.name] / (rows * (rows - 1) / 2)
        if by_chance < BEYOND_CHANCE + np.log(len(pairs)):
            continue
        is_unique = size >= rows and not _pairs(cells)
        if is_unique or (size <= rows and _decide(cells, size, lever, one, other)):
            found.append((is_unique, by_chance, -len(found), (one, other)))
    if not found:
        return None
    best = max(found)[-1]
    period, unit = sorted(
        best, key=lambda k: (k is unit, not k.is_time, not k.is_ordered, k.levels)
    )
    return unit, period


def _pairs(groups: np.ndarray) -> float:
    counts = np.unique(groups, return_counts=True)[1]
    return float(counts @ (counts - 1) / 2)


def _decide(cells: np.ndarray, size: int, lever: Column, *keys: Key) -> bool:
    """Together, though neither does alone."""
    known = ~lever.gaps
    cells, values, of_cell = cells[known], lever.values[known], np.full(size, np.nan)
    of_cell[cells] = values
    is_full = np.mean(~np.isnan(of_cell)) > FULL_GRID and len(cells) >= 2 * size
    return bool(
        is_full
        and (of_cell[cells] == values).all()
        and not any(k.fixes(lever.values) for k in keys)
    )


def acting_as_codes(draft: Draft, keys: list[Key]) -> list[Key]:
    """Numbers whose neighbouring values differ, in the outcome and the exposure, as no smooth
    curve's would."""
    amounts = [one.name for one in draft.aside("continuous")]
    keys = [key for key in keys if key.is_ordered and key.name not in amounts]
    keys = [key for key in keys if key.levels > MOST_NUMBERED_CATEGORIES]
    if not keys:
        return []
    clusters = draft.rows.design.clusters
    outcome, lever = draft.residuals(draft.outcome, draft.exposure), draft.residuals(draft.lever)
    return [
        key
        for key in keys
        if (p_value := _smoothness(key, pd.Series(outcome), clusters)) < FALSE_CODES
        and (p_value < PLAIN_CODES or _smoothness(key, pd.Series(lever), clusters) < 0.01)
    ]


def _smoothness(key: Key, left: pd.Series, clusters: np.ndarray | None) -> float:
    """A p-value, of the steps between neighbouring groups' means."""
    groups = pd.Series(key.groups)
    if clusters is not None and key_of("", clusters).fixes(key.groups):  # as a patient's age is
        groups, left = groups.groupby(clusters).first(), left.groupby(clusters).mean()
    if len(groups) < key.levels + BEYOND_CHANCE:
        return 1.0
    key = key._replace(groups=groups.to_numpy())
    scores = ndtri(left.rank().to_numpy() / (len(left) + 1))
    sizes = np.bincount(key.groups)
    means = np.bincount(key.groups, scores) / sizes
    noise = np.sum((scores - means[key.groups]) ** 2) / (len(scores) - len(sizes)) + 1e-9
    # Capped, since a true curve may have a step or two. Neighbouring steps share a mean.
    steps = np.minimum(np.diff(means) ** 2 / (1 / sizes[1:] + 1 / sizes[:-1]) / noise, 9)
    return chdtrc(len(steps) / 1.5, steps.sum() / 1.5)
