"""The adjustment identification distance (Henckel, Würtzen and Weichwald, 2024), by gadjid."""

from importlib.util import find_spec

import numpy as np

from blanketbench.core.equivalence import to_cpdag


def adjustment_distance(graph: np.ndarray, truth: np.ndarray) -> float:
    """The share of ordered pairs whose effect `graph` would get wrong, adjusting for ancestors.

    Both count as their equivalence classes. It is missing where gadjid has no wheel.
    """
    if not find_spec("gadjid"):
        return np.nan
    import gadjid

    share, _ = gadjid.ancestor_aid(_coded(truth), _coded(graph), "from row to column")
    return share


def _coded(graph: np.ndarray) -> np.ndarray:
    cpdag = to_cpdag(graph)
    return np.ascontiguousarray(cpdag.astype(np.int8) + (cpdag & cpdag.T))
