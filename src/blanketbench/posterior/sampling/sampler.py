"""Draw DAGs from scored parent sets: over orders first, and then among the DAGs themselves."""

from typing import NamedTuple

import numpy as np

from blanketbench.posterior.sampling.dags import Walk, sweep_dags, wander_in_class
from blanketbench.posterior.sampling.families import Families
from blanketbench.posterior.sampling.orders import sweep_orders

WANDERING_STEPS = 100  # for each edge


class Chain(NamedTuple):
    places: np.ndarray  # each node's rank in the order
    weight: float = -np.inf


class Sampler:
    """A draw is each node's parent set, by its number in `families`."""

    def __init__(self, families: Families, rng: np.random.Generator) -> None:
        self.families, self.nodes, self.rng = families, len(families.first) - 1, rng

    def run(self, chain: Chain, temperatures: np.ndarray) -> tuple[Chain, np.ndarray]:
        """One sweep and one draw at each temperature."""
        places, draws = chain.places.copy(), np.empty((len(temperatures), self.nodes), np.int64)
        scratch = np.empty(self.nodes)
        weight = sweep_orders(self.families, places, temperatures, _seed(self.rng), scratch, draws)
        return Chain(places, weight), draws

    def unbias(self, draws: np.ndarray, sweeps: int) -> None:
        joined = np.zeros((self.nodes, self.nodes), bool)
        for draw in draws:
            joined[tuple(self.edges(draw).T)] = True
        pairs = self.rng.permutation(np.argwhere(np.triu(joined | joined.T))).copy()
        marks, stack = np.zeros(self.nodes, np.int64), np.empty(2 * self.nodes, np.int64)
        walk = Walk(np.zeros_like(joined), marks, stack)
        sweep_dags(self.families, draws, pairs, sweeps, _seed(self.rng), walk)

    def edges(self, draw: np.ndarray) -> np.ndarray:
        """`[edge] = parent, child`."""
        parents = self.families.parents[draw]
        children, places = np.nonzero(np.arange(parents.shape[1]) < self.families.sizes[draw, None])
        return np.column_stack([parents[children, places], children])


def equivalent(edges: np.ndarray, turnable: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A DAG drawn evenly from the equivalence class, as far as knowledge lets edges turn."""
    edges, scratch = np.array(edges, np.int64, order="C"), np.empty(len(turnable), np.int64)
    wander_in_class(edges, turnable, WANDERING_STEPS, _seed(rng), scratch)
    return edges


def _seed(rng: np.random.Generator) -> np.ndarray:
    return rng.integers(2**63, size=1, dtype=np.uint64)
