"""Small graphs for tests."""

import numpy as np


def graph_of(size, *edges):
    graph = np.zeros((size, size), bool)
    for edge in edges:
        graph[edge] = True
    return graph


def random_dag(size, seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(size)
    return np.triu(rng.random((size, size)) < 0.4, 1)[np.ix_(order, order)]
