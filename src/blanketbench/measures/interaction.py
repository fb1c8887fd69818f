"""Variable interaction networks."""

import numpy as np

LEAST_SHARE, LEAST_IMPACT = 0.2, 0.02


def interaction_network(impacts: np.ndarray) -> np.ndarray:
    """`weights[input, target]`: the impacts that matter, both outright and beside the largest."""
    floor = np.maximum(LEAST_SHARE * impacts.max(axis=1, keepdims=True), LEAST_IMPACT)
    return np.where(impacts >= floor, impacts, 0).T
