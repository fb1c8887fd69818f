"""One graph from the posterior's draws, with a confidence for each link and each arrow."""

from collections.abc import Callable

import numpy as np

from blanketbench.core.case import Case
from blanketbench.core.equivalence import to_cpdag
from blanketbench.core.graph import arrows, reachable, skeleton
from blanketbench.models.constants import SETTLED, SUREST
from blanketbench.posterior.posterior import Consensus, Draws

SignsAndStrengths = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]  # of a DAG's links


def consensus_of(draws: Draws, case: Case, describe: SignsAndStrengths) -> Consensus:
    shares, (permitted, required) = draws.shares(), case.constraints
    dag = _likeliest_dag(draws.lists(), shares, permitted)
    graph = to_cpdag(dag, known=required | ~permitted.T)
    graph |= (arrows(graph) & (shares < SETTLED * (shares + shares.T))).T
    direction = SUREST * shares
    return Consensus(dag, graph, direction + direction.T, direction, *describe(dag))


def _likeliest_dag(
    drawn: list[np.ndarray], shares: np.ndarray, permitted: np.ndarray
) -> np.ndarray:
    """The links that are more likely than not, directed as in the most typical draw."""
    linked = shares + shares.T
    merit = (linked - 0.5) + (shares - 0.5)
    typical = max(drawn, key=lambda edges: merit[tuple(edges.T)].sum())
    dag = np.zeros(shares.shape, bool)
    dag[tuple(typical.T)] = True
    dag &= linked > 0.5
    lacking = np.argwhere((linked > 0.5) & ~skeleton(dag) & permitted).tolist()
    reaches = reachable(dag)
    for parent, child in sorted(lacking, key=lambda edge: -shares[tuple(edge)]):
        if not reaches[child, parent]:
            dag[parent, child] = True
            above, below = reaches[:, parent].copy(), reaches[child].copy()
            above[parent] = below[child] = True
            reaches |= np.outer(above, below)
    return dag
