"""Values as they differ from a mean."""

import numpy as np


def standardise(values: np.ndarray) -> np.ndarray:
    spread = values.std(axis=0)
    return (values - values.mean(axis=0)) / np.where(spread > 0, spread, 1)


def less_group_means(
    values: np.ndarray, groups: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """`values[series, row]`. `groups[row]` may also be `[kind, row]`, as people and periods are."""
    if groups.ndim == 1 and weights is None:
        sizes = np.maximum(np.bincount(groups), 1)
        centred = [series - (np.bincount(groups, series) / sizes)[groups] for series in values]
        return np.reshape(centred, np.shape(values))
    import pyhdfe  # slow to import, and most tables have no use for it

    if not len(values):
        return values
    kinds = [kind for kind in np.atleast_2d(groups) if np.ptp(kind)] or [np.atleast_2d(groups)[0]]
    absorbing = pyhdfe.create(np.transpose(kinds), drop_singletons=False, compute_degrees=False)
    spread = values.std(axis=1) + 1e-300  # its tolerance is absolute
    weights = None if weights is None else weights[:, None]
    return (absorbing.residualize(values.T / spread, weights) * spread).T
