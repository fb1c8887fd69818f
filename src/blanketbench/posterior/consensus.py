"""One graph from the posterior's draws, with a confidence for each link and each arrow."""

from collections.abc import Callable

import numpy as np

from blanketbench.core.case import Case
from blanketbench.core.equivalence import to_cpdag
from blanketbench.core.graph import arrows, reachable, skeleton
from blanketbench.models.constants import SETTLED, SUREST
from blanketbench.posterior.posterior import Consensus, Doubt, Draws, Ground

SignsAndStrengths = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]  # of a DAG's links


def consensus_of(draws: Draws, case: Case, describe: SignsAndStrengths) -> Consensus:
    """The model's own, with no adjustment for misspecification."""
    shares, (permitted, required) = draws.shares(), case.constraints
    dag, known = _likeliest_dag(draws.lists(), shares, permitted), required | ~permitted.T
    is_settled = shares >= SETTLED * (shares + shares.T)
    graph = to_cpdag(dag, known)
    graph |= (arrows(graph) & ~is_settled).T
    is_set = np.isin(np.arange(len(dag)), list(case.table.was_set))
    grounds = {
        Ground.KNOWLEDGE: known & permitted,
        Ground.EXPERIMENT: arrows(graph) & (is_set | is_set[:, None]),
        Ground.COLLIDER: arrows(graph),
        Ground.SHAPE: is_settled & (shares + shares.T > 0.5),
    }
    rests_on = np.select(list(grounds.values()), list(grounds)).astype(np.int8)
    direction = SUREST * shares
    return Consensus(
        dag, graph, direction + direction.T, direction, *describe(dag), direction, rests_on
    )


def shrunk(consensus: Consensus, doubt: Doubt, case: Case) -> Consensus:
    """Each direction that knowledge does not give is shrunk toward 0.5, and some links fade.

    The graph keeps the model's arrows, as a best guess.
    """
    if doubt.trust == 1 and not case.wholes:
        return consensus
    (permitted, required), of_model = case.constraints, consensus.model_direction
    trust = np.where(
        skeleton(consensus.rests_on == Ground.EXPERIMENT), doubt.of_experiments, doubt.trust
    )
    mixed = trust * of_model + (1 - trust) * consensus.model_confidence / 2
    is_open = permitted & permitted.T & ~skeleton(required)
    direction = np.where(is_open, mixed, of_model) * np.where(required, 1, doubt.kept)
    confidence = direction + direction.T
    dag, graph = (edges & (confidence > 0.5 * SUREST) for edges in (consensus.dag, consensus.graph))
    return consensus._replace(dag=dag, graph=graph, confidence=confidence, direction=direction)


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
