"""Gaps that another column predicts."""

import numpy as np
from scipy.special import chdtrc

from blanketbench.checks.warning import TableWarning, some_of
from blanketbench.core.table import Table

FEWEST_GAPS, LEVEL = 10, 1e-3


def find_predicted_gaps(table: Table) -> list[TableWarning]:
    """One warning for each column that best predicts some others' gaps."""
    gapped = [
        column
        for column in table.columns
        if FEWEST_GAPS <= column.gaps.sum() <= table.rows - FEWEST_GAPS
    ]
    if not gapped:
        return []
    gaps = np.array([column.gaps for column in gapped], np.float32)
    p_values = np.ones((len(table.columns), len(gapped)))
    for by_gaps, column, states in zip(p_values, table.columns, table.bins.codes, strict=True):
        seen = np.unique(states[~column.gaps])
        is_state = ((states == seen[:, None]) & ~column.gaps).astype(np.float32)
        if len(seen) > 1:
            by_gaps[:] = chdtrc(
                len(seen) - 1, _g_statistic(is_state @ gaps.T, is_state.sum(axis=1))
            )
    predicted: dict[str, list[str]] = {}
    for column, by_gaps in zip(gapped, p_values.T, strict=True):
        if by_gaps.min() < LEVEL / p_values.size:
            predicted.setdefault(table.names[by_gaps.argmin()], []).append(column.name)
    return [
        TableWarning(
            "gaps",
            [predictor, *names],
            f"{predictor!r} predicts which values are missing in {some_of(names)}. The consensus "
            "allows for that (missing at random), but not for missingness that depends on the "
            "missing values themselves. Other learners may draw false edges. If missing is an "
            "answer in its own right"
            ", give --missing category.",
        )
        for predictor, names in predicted.items()
    ]


def _g_statistic(gaps: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`gaps[state, column]` among `rows[state]`."""
    counts = np.array([gaps, rows[:, None] - gaps], float)
    expected = counts.sum(axis=1, keepdims=True) * rows[:, None] / rows.sum()
    return 2 * np.sum(counts * np.log((counts + 1e-9) / (expected + 1e-9)), axis=(0, 1)).clip(0)
