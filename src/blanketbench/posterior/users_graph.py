"""A user's own graph as a network, and the columns that it should not have left out."""

from collections import Counter, defaultdict

import networkx as nx
import numpy as np

from blanketbench.core.drawn import Drawn
from blanketbench.core.equivalence import to_dag
from blanketbench.posterior.posterior import Posterior

POSSIBLE = 0.1  # of the draws


def users_network(drawn: Drawn, names: list[str]) -> nx.DiGraph:
    """Nodes are columns' places, and unmeasured ones are numbered after all the columns.

    An edge with no direction gets one that makes no new collider.
    """
    every = [*(None if name in drawn.unmeasured else name for name in names), *drawn.unmeasured]
    place = {name: number for number, name in enumerate(every)}
    matrix, network = np.zeros((len(every), len(every)), bool), nx.DiGraph()
    network.add_nodes_from(place[name] for name in drawn.names)
    for number, edge in enumerate(drawn.edges, len(every)):
        source, target = place[edge.source], place[edge.target]
        if edge.kind == "<->":
            network.add_edges_from([(number, source), (number, target)])
        else:
            matrix[source, target] = True
            matrix[target, source] |= edge.kind == "--"
    network.add_edges_from(np.argwhere(to_dag(matrix)).tolist())
    return network


def omitted_columns(posterior: Posterior, users: nx.DiGraph) -> dict[str, list[str]]:
    """The columns outside it, each with two of its nodes if it may drive them both."""
    names, drawn = posterior.case.table.names, set(users)
    omitted: dict[str, list[str]] = {name: [] for n, name in enumerate(names) if n not in drawn}
    driven, counts = defaultdict[int, Counter[int]](Counter), Counter[int]()
    for edges in posterior.draws.lists() if omitted else ():
        from_outside = nx.DiGraph(edge for edge in edges.tolist() if edge[0] not in drawn)
        for column in set(from_outside) - drawn:
            below = (
                nx.descendants(from_outside, child) | {child} for child in from_outside[column]
            )
            reached = {frozenset(nodes & drawn) for nodes in below} - {frozenset()}
            if len(reached) > 1:
                counts[column] += 1
                driven[column].update(sorted(frozenset().union(*reached)))
    return omitted | {
        names[column]: [names[node] for node, _ in driven[column].most_common(2)]
        for column, count in counts.most_common()
        if count >= POSSIBLE * posterior.draws.size
    }
