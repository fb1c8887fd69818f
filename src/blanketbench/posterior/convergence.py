"""Whether the sampler's chains agree."""

import numpy as np

from blanketbench.posterior.posterior import Convergence, Draws

CHAINS = 4
APART = 0.8  # between two chains' shares of one link or arrow


def compare_chains(draws: Draws) -> Convergence:
    dags, length = draws.lists(), draws.size // CHAINS
    chains = (dags[start : start + length] for start in range(0, draws.size, length))
    arrows = np.array([Draws.of(chain, draws.nodes).shares() for chain in chains])
    links = arrows + arrows.swapaxes(1, 2)
    is_disputed = np.maximum(np.ptp(links, axis=0), np.ptp(arrows, axis=0)) > APART
    return Convergence(
        links=int(np.triu(links.max(axis=0) > 0.5).sum()),
        disputed=int(np.triu(is_disputed | is_disputed.T).sum()),
    )
