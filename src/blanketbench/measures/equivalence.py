"""Between DAGs and their equivalence classes. An edge both ways is undirected."""

import numpy as np


def to_dag(graph: np.ndarray) -> np.ndarray:
    """Direct the undirected edges without a cycle, and with no new collider if that can be done.

    The method is Dor and Tarsi's (1992): keep removing a sink whose neighbours allow it.
    """
    directed, undirected, adjacent = graph & ~graph.T, graph & graph.T, graph | graph.T
    dag, left = directed.copy(), np.ones(len(graph), bool)
    np.fill_diagonal(adjacent, True)
    while undirected.any():
        sinks = np.flatnonzero(left & ~(directed & left).any(axis=1))
        safe = (s for s in sinks if adjacent[np.ix_(undirected[s], adjacent[s] & left)].all())
        sink = next(safe, sinks[0])
        dag[:, sink] |= undirected[sink]
        undirected[sink] = undirected[:, sink] = left[sink] = False
    return dag


def to_cpdag(graph: np.ndarray) -> np.ndarray:
    """Keep the directions that every equivalent DAG shares: colliders, then Meek's rules."""
    dag = to_dag(graph)
    adjacent = dag | dag.T
    apart = ~adjacent & ~np.eye(len(dag), dtype=bool)
    directed = dag & _joined(apart, dag)
    while True:
        undirected = adjacent & ~directed & ~directed.T
        implied = undirected & (_joined(directed.T, apart) | _joined(directed, directed))
        for source, target in np.argwhere(undirected & dag):
            between = undirected[source] & directed[:, target]
            implied[source, target] |= apart[np.ix_(between, between)].any()
        if not implied.any():
            return directed | undirected
        directed |= implied


def topological_order(dag: np.ndarray) -> np.ndarray:
    order, left = [], np.ones(len(dag), bool)
    while left.any():
        roots = np.flatnonzero(left & ~dag[left].any(axis=0))
        if not len(roots):
            raise ValueError("the graph has a cycle")
        order += roots.tolist()
        left[roots] = False
    return np.array(order)


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first.astype(np.float32) @ second.astype(np.float32) > 0
