"""The adjustment identification distance (Henckel, Würtzen and Weichwald, 2024), by gadjid."""

from importlib.util import find_spec

import numpy as np

from blanketbench.core.equivalence import as_claimed
from blanketbench.core.graph import has_cycle


def adjustment_distance(graph: np.ndarray, truth: np.ndarray) -> float:
    """The share of ordered pairs whose effect `graph` would get wrong, adjusting for ancestors.

    A DAG is set against the true DAG. A graph that leaves a direction open claims only a class,
    and is set against the true class. It is missing where gadjid has no wheel.
    """
    if not find_spec("gadjid") or has_cycle(truth):
        return np.nan
    import gadjid

    if (graph & graph.T).any() or (truth & truth.T).any():
        graph, truth = as_claimed(graph), as_claimed(truth)
    share, _ = gadjid.ancestor_aid(_coded(truth), _coded(graph), "from row to column")
    return share


def _coded(graph: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(graph.astype(np.int8) + (graph & graph.T))
