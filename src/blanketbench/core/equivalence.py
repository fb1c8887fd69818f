"""Between DAGs and their equivalence classes. An edge both ways is undirected."""

import numpy as np

from blanketbench.core.graph import arrows, chained, skeleton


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


def to_cpdag(graph: np.ndarray, known: np.ndarray | None = None) -> np.ndarray:
    """Keep the directions that every equivalent DAG shares, or that follow from `known` ones."""
    dag = to_dag(graph)
    in_collider = chained(_apart(dag), dag)
    settled = dag & (in_collider if known is None else in_collider | known)
    return apply_meek_rules(skeleton(dag) & ~settled.T)


def as_claimed(graph: np.ndarray) -> np.ndarray:
    """Its equivalence class, or the graph itself if no DAG fits it without a new collider."""
    apart = _apart(graph)
    drawn, completed = arrows(graph).astype(float), to_dag(graph).astype(float)
    colliders = [(one @ one.T)[apart].sum() for one in (drawn, completed)]
    return to_cpdag(graph) if colliders[0] == colliders[1] else graph


def apply_meek_rules(graph: np.ndarray) -> np.ndarray:
    """Direct each edge whose other direction would make a new collider or a cycle (Meek, 1995)."""
    adjacent, apart = skeleton(graph), _apart(graph)
    while True:
        directed, undirected = arrows(graph), graph & graph.T
        avoids_collider = chained(directed.T, apart)  # rule 1
        avoids_cycle = chained(directed, directed)  # rule 2
        implied = undirected & (avoids_collider | avoids_cycle)
        for source, target in np.argwhere(undirected & chained(adjacent, directed)):
            beside = undirected[source] & directed[:, target]
            if apart[np.ix_(beside, beside)].any():  # rule 3
                implied[source, target] = True
            last_steps = adjacent[source] & directed[:, target]
            if directed[np.ix_(undirected[source] & apart[target], last_steps)].any():  # rule 4
                implied[source, target] = True
        implied &= ~implied.T  # only a graph that no DAG fits can imply both
        if not implied.any():
            return graph
        graph = graph & ~implied.T


def _apart(graph: np.ndarray) -> np.ndarray:
    return ~skeleton(graph) & ~np.eye(len(graph), dtype=bool)
