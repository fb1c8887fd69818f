"""Shares of a whole: columns that add up to the same in every row, but for rounding."""

import numpy as np

from blanketbench.checks.warning import TableWarning, some_of
from blanketbench.core.table import Table

ROUNDING = 0.02  # of the whole: the deviation of the sum of fifty rounded percentages


def find_wholes(table: Table) -> list[list[int]]:
    """A share's regression on the other columns has a slope of -1 on each of its fellows."""
    places = np.flatnonzero(
        [not c.is_category and c.levels[0] >= 0 and c.gaps.mean() < 1 / 2 for c in table.columns]
    )
    values = np.array([table.columns[place].values for place in places]).reshape(-1, table.rows)
    values = values[:, ~np.isnan(values).any(axis=0)]
    if not 1 < len(values) < values.shape[1] / 2:
        return []
    spreads = values.std(axis=1) + 1e-300
    scaled = (values - values.mean(axis=1, keepdims=True)) / spreads[:, None]
    precision = np.linalg.inv(scaled @ scaled.T / scaled.shape[1] + 1e-9 * np.eye(len(values)))
    slopes = precision / precision.diagonal()[:, None] * spreads[:, None] / spreads
    wholes = set()
    for is_part in np.round(slopes) == 1:
        total = values[is_part].sum(axis=0)
        # Parts that barely vary would make a steady sum by themselves.
        if total.std() < min(ROUNDING * total.mean(), np.median(spreads[is_part]) / 3):
            wholes.add(tuple(places[is_part].tolist()))
    return [list(parts) for parts in sorted(wholes)]


def whole_warning(table: Table, parts: list[int]) -> TableWarning:
    names = [table.names[part] for part in parts]
    total = np.nanmedian(np.sum([table.columns[part].values for part in parts], axis=0))
    message = (
        f"{some_of(names)} add up to {total:.4g} in every row. That alone makes them dependent, "
        "so no edge among them is reported. Another column's edge with one of them may really be "
        "with the others."
    )
    return TableWarning("deterministic", names, message)
