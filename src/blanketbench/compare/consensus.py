"""One graph from many learners' graphs, with a confidence for each edge."""

from typing import NamedTuple

import numpy as np

from blanketbench.compare.families import Evidence, pool_families
from blanketbench.compare.sampler import sample_dags
from blanketbench.equivalence import to_cpdag
from blanketbench.graph import blankets, topological_order
from blanketbench.measures.accuracy import f1

CHAINS = 4
# Turning a path of edges round takes many sweeps, and a small graph can afford them.
MOVES, SWEEP_LIMITS = 1500, (30, 150)


class Consensus(NamedTuple):
    dag: np.ndarray
    graph: np.ndarray  # its equivalence class, with the directions that knowledge settles
    confidence: np.ndarray  # that two variables are adjacent
    proposed: np.ndarray  # the pairs that any learner joined
    plausible: np.ndarray  # the blankets of each drawn DAG

    def agreement(self, graph: np.ndarray) -> np.ndarray:
        """The blanket F1 that `graph` would have, were each drawn DAG the true one."""
        return f1(self.plausible, blankets(graph))


def build_consensus(
    dags: np.ndarray,
    leaders: list[np.ndarray],
    evidence: Evidence,
    permitted: np.ndarray,
    required: np.ndarray,
    rng: np.random.Generator,
) -> Consensus:
    """Recombine the parent sets of `dags`. The chains start from the orders of `leaders`."""
    families = pool_families(dags, evidence, permitted, required)
    starts = [leaders[chain % len(leaders)] for chain in range(CHAINS)]
    sweeps = int(np.clip(MOVES // len(required), *SWEEP_LIMITS))
    drawn = sample_dags(families, [_order_like(dag, required) for dag in starts], sweeps, rng)
    plausible = np.array([blankets(dag) for dag in drawn])
    seen = plausible[:, plausible.any(axis=0)][:, None]  # only the pairs that any draw has
    dag = drawn[np.argmax([f1(seen, one).mean() for one in seen])]  # the best expected blanket F1
    graph = to_cpdag(dag, known=required | ~permitted.T)
    # Half a draw each way, since so few draws can never show certainty.
    confidence = ((drawn | drawn.swapaxes(1, 2)).sum(axis=0) + 0.5) / (len(drawn) + 1)
    proposed = dags.any(axis=0) | required
    return Consensus(dag, graph, confidence, proposed | proposed.T, plausible)


def _order_like(dag: np.ndarray, required: np.ndarray) -> np.ndarray:
    """An order of `dag`, with the ends of required edges rearranged among their own places."""
    order = topological_order(dag)
    bound = (required | required.T).any(axis=0)
    lawful = topological_order(required)
    order[bound[order]] = lawful[bound[lawful]]
    return order
