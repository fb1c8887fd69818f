"""Random DAGs, as `[parent, child]`. Every edge leads to a later node."""

from collections.abc import Callable

import numpy as np


def erdos_renyi(variables: int, degree: float, rng: np.random.Generator) -> np.ndarray:
    """Every pair is as likely to be joined as any other."""
    parents, children = np.triu_indices(variables, 1)
    chosen = rng.choice(len(parents), _edge_count(variables, degree), replace=False)
    dag = np.zeros((variables, variables), bool)
    dag[parents[chosen], children[chosen]] = True
    return dag


def scale_free(variables: int, degree: float, rng: np.random.Generator) -> np.ndarray:
    """Each new node prefers the parents that already have many edges (Barabási and Albert)."""
    dag, left = np.zeros((variables, variables), bool), _edge_count(variables, degree)
    appeal = np.ones(variables)
    for child in range(1, variables):
        count = min(child, int(left / (variables - child) + rng.random()))
        chances = appeal[:child] / appeal[:child].sum()
        parents = rng.choice(child, count, replace=False, p=chances)
        dag[parents, child] = True
        appeal[parents] += 1
        appeal[child] += count
        left -= count
    return dag


def _edge_count(variables: int, degree: float) -> int:
    return round(variables * min(degree, variables - 1) / 2)


GRAPHS: dict[str, Callable[[int, float, np.random.Generator], np.ndarray]] = {
    "erdos-renyi": erdos_renyi,
    "scale-free": scale_free,
}
