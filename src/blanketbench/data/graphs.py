"""Graphs as `[parent, child]` matrices. An edge both ways is undirected."""

import numpy as np


def has_cycle(graph: np.ndarray) -> bool:
    """Whether there is a self-loop, or a cycle among the directed edges."""
    directed = graph & ~graph.T
    while len(directed):
        inner = directed.any(axis=0) & directed.any(axis=1)
        if inner.all():
            return True
        directed = directed[np.ix_(inner, inner)]
    return bool(graph.diagonal().any())
