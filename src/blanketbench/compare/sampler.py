"""Draw plausible DAGs from scored parent sets, by Gibbs sampling of node orders.

Sampling orders is Friedman and Koller's idea (2003). Each move here takes one node out and puts it
back anywhere, in proportion to the total weight of the DAGs that the new order allows.
"""

import numpy as np

from blanketbench.compare.families import Families

HOTTEST = 10


class OrderSampler:
    def __init__(self, families: Families, rng: np.random.Generator) -> None:
        self.families, self.rng = families, rng
        self.nodes = families.child.max() + 1
        self.starts = np.searchsorted(families.child, np.arange(self.nodes + 1))
        self.neighbourhoods = [self._neighbourhood(node) for node in range(self.nodes)]

    def _neighbourhood(self, node: int) -> tuple[np.ndarray, ...]:
        """The sets of every child that may take `node`, which are all that its move affects."""
        child, parents, score = self.families
        holds = (parents == node).any(axis=1)
        children = np.unique(child[holds])
        rows = np.flatnonzero(np.isin(child, children))
        others = np.where(parents[rows] == node, self.nodes, parents[rows])
        starts = np.searchsorted(child[rows], children)
        return children, starts, child[rows], others.T.copy(), holds[rows], score[rows]

    def sweep(self, place: np.ndarray, heat: float = 1) -> None:
        """Move every node once. `place[node]` is its rank, and `place[-1]` is -1 for padding."""
        for node in self.rng.permutation(self.nodes):
            place[place > place[node]] -= 1
            weights = self._own_weights(node, place) + self._children_weights(node, place)
            new = np.argmax(weights / heat + self.rng.gumbel(size=self.nodes))
            place[place >= new] += 1
            place[node] = new

    def _own_weights(self, node: int, place: np.ndarray) -> np.ndarray:
        rows = slice(self.starts[node], self.starts[node + 1])
        weights = np.full(self.nodes, -np.inf)
        earliest = place[self.families.parents[rows]].max(axis=1) + 1
        np.logaddexp.at(weights, earliest, self.families.score[rows])
        return np.logaddexp.accumulate(weights)

    def _children_weights(self, node: int, place: np.ndarray) -> np.ndarray:
        children, starts, child, others, holds, score = self.neighbourhoods[node]
        losses = np.zeros(self.nodes)
        if len(children):
            possible = np.where(place[others].max(axis=0) < place[child], score, -np.inf)
            with_node = np.logaddexp.reduceat(possible, starts)
            without = np.logaddexp.reduceat(np.where(holds, -np.inf, possible), starts)
            losses[place[children] + 1] = without - with_node
        return losses.cumsum()

    def draw(self, place: np.ndarray) -> tuple[np.ndarray, float]:
        """A DAG that fits the order, and the order's log weight."""
        child, parents, score = self.families
        possible = np.where(place[parents].max(axis=1) < place[child], score, -np.inf)
        noisy = possible + self.rng.gumbel(size=len(score))
        chosen = np.flatnonzero(noisy == np.maximum.reduceat(noisy, self.starts[:-1])[child])
        dag = np.zeros((self.nodes + 1, self.nodes), bool)
        dag[parents[chosen], child[chosen, None]] = True
        return dag[:-1], np.logaddexp.reduceat(possible, self.starts[:-1]).sum()


def sample_dags(
    families: Families, orders: list[np.ndarray], sweeps: int, rng: np.random.Generator
) -> np.ndarray:
    """Cool one chain from each order, then draw from the better half of the chains."""
    sampler, chains = OrderSampler(families, rng), []
    for order in orders:
        place = np.r_[np.argsort(order), -1]
        for heat in np.geomspace(HOTTEST, 1, sweeps):
            sampler.sweep(place, heat)
        chains.append((sampler.draw(place)[1], place))
    chains.sort(key=lambda chain: -chain[0])
    dags = []
    for _, place in chains[: (len(chains) + 1) // 2]:
        for _ in range(sweeps):
            sampler.sweep(place)
            dags.append(sampler.draw(place)[0])
    return np.array(dags)
