"""Rows that depend on each other, made as good as independent by generalised least squares.

Every column goes through the same filter, so a straight relation among them keeps its slopes.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.centring import less_group_means

CLOSELY = 0.8  # a correlation with the row before; other columns seldom predict a gap as well


class RowFilter(NamedTuple):
    groups: np.ndarray | None = None  # of each row
    ratio: float = 0.0  # of the variance between groups to that within them
    order: np.ndarray | None = None  # the rows of a series, first to last
    gains: np.ndarray | None = None  # for each frequency of its cosine transform

    def apply(self, values: np.ndarray) -> np.ndarray:
        """`values[series, row]`, each less what its group and its neighbours say of it."""
        values = values - values.mean(axis=1, keepdims=True)
        if self.groups is not None:
            within = less_group_means(values, self.groups)
            kept = 1 / np.sqrt(1 + self.ratio * np.bincount(self.groups))
            values = within + (values - within) * kept[self.groups]
        if self.order is not None:
            from scipy.fft import dct, idct  # slow to import, and most tables are no series

            waves = dct(values[:, self.order], norm="ortho") * self.gains
            values[:, self.order] = idct(waves, norm="ortho")
        return values - values.mean(axis=1, keepdims=True)


def bridged(series: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """A series that follows its own past closely has its gaps filled from their neighbours.

    Any other filling would be a jump, which the filter would take for news.
    """
    known, filled = np.flatnonzero(~gaps), series.astype(float)
    seen = filled[known] - filled[known].mean()
    if seen[1:] @ seen[:-1] > CLOSELY * (seen @ seen):
        filled[gaps] = np.interp(np.flatnonzero(gaps), known, filled[known])
    return filled
