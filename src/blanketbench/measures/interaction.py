"""The inputs that matter, from impacts as `[target, input]`."""

import numpy as np

LEAST_SHARE, LEAST_IMPACT = 0.2, 0.02


def interaction_network(impacts: np.ndarray) -> np.ndarray:
    """`weights[input, target]`: the impacts that matter, both outright and beside the largest."""
    floor = np.maximum(LEAST_SHARE * impacts.max(axis=1, keepdims=True), LEAST_IMPACT)
    return np.where(impacts >= floor, impacts, 0).T


def top_candidates(impacts: np.ndarray, count: int) -> np.ndarray:
    """Each target's `count` most relevant inputs, less any that have no impact."""
    chosen = np.zeros(impacts.shape, bool)
    np.put_along_axis(chosen, np.argsort(-impacts, axis=1, kind="stable")[:, :count], True, axis=1)
    return chosen & (impacts > 0)
