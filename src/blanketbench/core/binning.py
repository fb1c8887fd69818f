"""Equal-frequency bins."""

import numpy as np
import pandas as pd

MOST_NUMBERED_CATEGORIES = 10


def bin_column(values: np.ndarray, bins: int) -> tuple[np.ndarray, np.ndarray]:
    """Each value's bin, and the upper limits of all bins but the last.

    Equal values share a bin, so ties can leave fewer bins; a column that varies keeps at least two.
    """
    distinct = np.unique(values)
    if len(distinct) <= bins:
        limits = distinct[:-1]
    else:
        quantiles = np.quantile(values, np.arange(1, bins) / bins, method="lower")
        limits = np.unique(np.minimum(quantiles, distinct[-2]))
    return np.searchsorted(limits, values), limits


def bin_table(frame: pd.DataFrame, bins: int) -> pd.DataFrame:
    """Bin the real columns, and number every column's states. Missing is a state of its own."""
    binned = {}
    for name, column in frame.items():
        known = column.notna().to_numpy()
        codes = np.full(len(column), -1)
        if is_real(column[known]):
            codes[known] = bin_column(column[known].to_numpy(), bins)[0]
        else:
            codes[known] = pd.factorize(column[known], sort=True)[0]
        binned[name] = np.where(known, codes, codes.max() + 1)
    return pd.DataFrame(binned)


def is_real(column: pd.Series) -> bool:
    """Numbers are categories only when they are whole and few."""
    if column.dtype.kind not in "iuf":
        return False
    return column.nunique() > MOST_NUMBERED_CATEGORIES or bool((column % 1 != 0).any())
