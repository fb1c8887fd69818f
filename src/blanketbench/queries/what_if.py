"""A simulation in figures: each column's mean before and after, and the outcome's distribution."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.rare import round_quantiles
from blanketbench.models.conditional import has_chances
from blanketbench.queries.fitted import Fitted
from blanketbench.queries.simulate import WORLDS, World, worlds

ROWS, BARS = 1000, 16  # in each world; and of a histogram
COLUMNS = ["column", "level", "before", "after", "low", "high"]


def what_if(
    fitted: Fitted, settings: Mapping[int, Any], outcome: int | None, rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A category has a row for the share of each level. The interval is that of the mean after."""
    found, rows = list(worlds(fitted, settings, ROWS, rng)), []
    for place, column in enumerate(fitted.columns):
        for level in column.levels if has_chances(column) else [None]:
            ends = np.array([[one.before[place], one.after[place]] for one in found], float)
            ends = ends if level is None else (ends == level) * 1.0
            before, after = ends.mean(axis=(0, 2))
            # The worlds differ in their graphs and slopes; the rows are a sample as well.
            changes = (ends[:, 1] - ends[:, 0]).mean(axis=1) * (place not in settings)
            variance = changes.var() * WORLDS / (WORLDS - 1) + ends[:, 1].var() / fitted.table.rows
            margin, words = 1.96 * np.sqrt(variance), "" if level is None else column.label(level)
            bounds = np.array([after - margin, after + margin])
            bounds = bounds if level is None else bounds.clip(0, 1)
            rows.append((column.name, words, before, after, *bounds))
    return pd.DataFrame(rows, columns=COLUMNS), _histogram(fitted, found, outcome)


def _histogram(fitted: Fitted, found: list[World], outcome: int | None) -> pd.DataFrame:
    """The share of the rows at each level, or in each bar by its middle."""
    if outcome is None:
        return pd.DataFrame(columns=["at", "before", "after"])
    ends = [np.concatenate([world[side][outcome] for world in found]) for side in (0, 1)]
    column = fitted.columns[outcome]
    if has_chances(column):
        points = list(map(column.label, column.levels))
        shares = [np.mean(own == column.levels[:, None], axis=1) for own in ends]
    else:
        # The table's own range, without its few extreme rows, and that range as it would move.
        span = round_quantiles(column.values, np.linspace(0.005, 0.995, BARS))[[0, -1]]
        low, high = np.sort(np.r_[span, span + np.mean(ends[1]) - np.mean(ends[0])])[[0, -1]]
        edges = np.linspace(low, np.nextafter(high, np.inf), BARS + 1)
        points = [f"{middle:.4g}" for middle in (edges[1:] + edges[:-1]) / 2]
        shares = [np.histogram(own.clip(*edges[[0, -1]]), edges)[0] / len(own) for own in ends]
    return pd.DataFrame({"at": points, "before": shares[0], "after": shares[1]})
