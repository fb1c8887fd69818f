"""The posterior, given some more edges that are ruled out."""

import numpy as np

from blanketbench.core.knowledge import Knowledge
from blanketbench.posterior.consensus import consensus_of
from blanketbench.posterior.posterior import Draws, Posterior

LEAST_KEPT = 0.2  # of the draws; with fewer, the chains run again on the same family model


def given(posterior: Posterior, knowledge: Knowledge, rng: np.random.Generator) -> Posterior:
    """`knowledge` holds the posterior's own."""
    case, draws = posterior.case._replace(knowledge=knowledge), posterior.draws
    permitted = case.constraints[0]
    kept = [edges for edges in draws.lists() if permitted[tuple(edges.T)].all()]
    if len(kept) == draws.size:
        return posterior._replace(case=case)
    if len(kept) < LEAST_KEPT * draws.size:
        from blanketbench.posterior.fit import sample_posterior

        start = (posterior.consensus.dag & permitted) | case.constraints[1]
        return sample_posterior(case, posterior.family_model(), [start], rng)
    draws, before = Draws.of(kept, draws.nodes), posterior.consensus
    consensus = consensus_of(draws, case, lambda _: (before.sign, before.strength))
    return posterior._replace(case=case, draws=draws, consensus=consensus)
