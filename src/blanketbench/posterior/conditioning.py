"""The posterior's graphs, given more knowledge, or given that their arrows are in doubt."""

import numpy as np

from blanketbench.core.graph import topological_order
from blanketbench.core.knowledge import Knowledge
from blanketbench.posterior.consensus import consensus_of, shrunk
from blanketbench.posterior.posterior import Draws, Ground, Posterior

LEAST_KEPT = 0.2  # of the draws; with fewer, the chains run again on the same family model
DOUBTED_DRAWS, SHOWN = 100, 0.9
Constraints = tuple[np.ndarray, np.ndarray]


def given(posterior: Posterior, knowledge: Knowledge, rng: np.random.Generator) -> Posterior:
    """`knowledge` holds the posterior's own."""
    case, draws = posterior.case._replace(knowledge=knowledge), posterior.draws
    constraints = permitted, required = case.constraints
    kept = [edges for edges in draws.lists() if permitted[tuple(edges.T)].all()]
    if len(kept) == draws.size:
        return posterior._replace(case=case)
    if len(kept) < LEAST_KEPT * draws.size and not posterior.doubt.trust:
        # Its arrows count for nothing, so they can simply be turned.
        kept = [_sorted(edges, constraints, _depths(edges, draws.nodes)) for edges in draws.lists()]
    if len(kept) < LEAST_KEPT * draws.size:
        from blanketbench.posterior.fit import draw_and_pool
        from blanketbench.posterior.restore import restore_model

        start = (posterior.consensus.dag & permitted) | required
        model = restore_model(posterior.case, posterior.state)
        draws, consensus = draw_and_pool(case, model, [start], rng)
    else:
        draws, before = Draws.of(kept, draws.nodes), posterior.consensus
        consensus = consensus_of(draws, case, lambda _: (before.sign, before.strength))
    consensus = shrunk(consensus, posterior.doubt, case)
    return posterior._replace(case=case, draws=draws, consensus=consensus)


def plausible_dags(posterior: Posterior, rng: np.random.Generator) -> Draws:
    """The draws, of which those that are not trusted keep only their links, in a random order."""
    draws, trust, constraints = posterior.draws, posterior.doubt.trust, posterior.case.constraints
    found = posterior.consensus
    is_shown = (found.rests_on == Ground.EXPERIMENT) & (found.direction > SHOWN)
    constraints = constraints[0] & ~is_shown.T, constraints[1]
    dags = [
        edges if rng.random() < trust else _sorted(edges, constraints, rng.random(draws.nodes))
        for edges in draws.lists()[:: 1 if trust == 1 else -(-draws.size // DOUBTED_DRAWS)]
    ]
    return Draws.of(dags, draws.nodes)


def _depths(edges: np.ndarray, nodes: int) -> np.ndarray:
    dag = np.zeros((nodes, nodes), bool)
    dag[tuple(edges.T)] = True
    return np.argsort(topological_order(dag))


def _sorted(edges: np.ndarray, constraints: Constraints, ranks: np.ndarray) -> np.ndarray:
    """The same links, each leading to its later end, as far as knowledge lets the ranks decide."""
    permitted, required = constraints
    turned = np.where(permitted[tuple(edges.T)][:, None], edges, edges[:, ::-1])
    turned = turned[permitted[tuple(turned.T)]]
    fixed = turned[(required | ~permitted.T)[tuple(turned.T)]]
    ranks = ranks.astype(float)
    for _ in ranks:  # each end moves just past the other, until none has to
        early = fixed[ranks[fixed[:, 0]] >= ranks[fixed[:, 1]]]
        if not len(early):
            break
        np.maximum.at(ranks, early[:, 1], ranks[early[:, 0]] + 1e-6)
    places = np.argsort(np.argsort(ranks, kind="stable"))
    turned = np.where(
        (places[turned[:, 0]] < places[turned[:, 1]])[:, None], turned, turned[:, ::-1]
    )
    return turned[permitted[tuple(turned.T)]]
