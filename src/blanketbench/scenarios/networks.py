"""Discrete Bayesian networks with a known graph, and samples from them."""

import numpy as np

from blanketbench.core.errors import InputError
from blanketbench.core.graph import Network

MOST_CELLS = 20_000_000


def sample(network: Network, rows: int, rng: np.random.Generator) -> np.ndarray:
    """`codes[variable, row]`."""
    codes = np.zeros((len(network.names), rows), np.int32)
    waiting = dict(enumerate(network.parents))
    while waiting:
        node = next(n for n, parents in waiting.items() if not waiting.keys() & parents)
        chances = np.asarray(network.tables[node])[tuple(codes[waiting.pop(node)])]
        codes[node] = (rng.random((rows, 1)) > chances.cumsum(axis=-1)[..., :-1]).sum(axis=1)
    return codes


def random_network(
    variables: int, density: float, strength: float, rng: np.random.Generator
) -> Network:
    """`density` is the mean number of parents, and `strength` the typical effect on log odds.

    Edges differ in strength, parents interact, and some nodes become hubs, as in real networks.
    """
    states = _random_states(variables, rng)
    appeal = rng.gamma(1, size=variables)
    parents, tables = [], []
    for node in range(variables):
        count = min(rng.poisson(density), node, 4)
        chances = appeal[:node] / appeal[:node].sum()
        family = rng.choice(node, count, replace=False, p=chances).tolist() if count else []
        parents.append(family)
        tables.append(_random_table([*states[family], states[node]], strength, rng))
    return Network([f"x{node}" for node in range(variables)], parents, tables)


def network_on(dag: np.ndarray, strength: float, rng: np.random.Generator) -> Network:
    """Random tables for a given graph."""
    states = _random_states(len(dag), rng)
    parents = [np.flatnonzero(column).tolist() for column in dag.T]
    shapes = [[*states[family].tolist(), states[node]] for node, family in enumerate(parents)]
    if max(np.prod(shape, dtype=float) for shape in shapes) > MOST_CELLS:
        raise InputError("a discrete node has too many parents for its table: lower the degree")
    tables = [_random_table(shape, strength, rng) for shape in shapes]
    return Network([f"x{node}" for node in range(len(dag))], parents, tables)


def _random_states(variables: int, rng: np.random.Generator) -> np.ndarray:
    return rng.choice([2, 3, 4], variables, p=[0.5, 0.3, 0.2])


def _random_table(shape: list[int], strength: float, rng: np.random.Generator) -> np.ndarray:
    count = len(shape) - 1
    logits = 0.8 * rng.standard_normal(shape[-1]) + np.zeros(shape)
    for axis in range(count):
        effect = rng.standard_normal([n if i in (axis, count) else 1 for i, n in enumerate(shape)])
        logits += strength * rng.lognormal(0, 0.5) * effect
    if count > 1:
        logits += strength * rng.random() * rng.standard_normal(shape)
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
