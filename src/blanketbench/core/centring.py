"""Values as they differ from a mean."""

import numpy as np

ROUNDS = 8


def standardise(values: np.ndarray) -> np.ndarray:
    spread = values.std(axis=0)
    return (values - values.mean(axis=0)) / np.where(spread > 0, spread, 1)


def less_group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`values[series, row]`. `groups[row]` may also be `[kind, row]`, as people and periods are."""
    if groups.ndim > 1:  # by alternating projections; one round is exact in a balanced panel
        for kind in [*groups] * ROUNDS:
            values = less_group_means(values, kind)
        return values
    sizes = np.maximum(np.bincount(groups), 1)
    centred = [series - (np.bincount(groups, series) / sizes)[groups] for series in values]
    return np.reshape(centred, np.shape(values))
