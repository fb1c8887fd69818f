"""Draw the DAGs that a table makes plausible."""

from collections.abc import Iterable, Sequence

import numpy as np

from blanketbench.core.graph import topological_order
from blanketbench.learners.orders.search import OrderSearch, with_required_edges
from blanketbench.posterior.convergence import CHAINS
from blanketbench.posterior.sampling.parent_sets import ParentSets
from blanketbench.posterior.sampling.sampler import Chain, Sampler, equivalent

RESTARTS = 40
ROUNDS = 6
HIGHEST_TEMPERATURE = 10.0
# Small graphs can afford more of everything: each count is for 20 columns, with a floor.
COOLING_SWEEPS, FEWEST_COOLING_SWEEPS = 24, 8
DRAWS, FEWEST_DRAWS = 300, 100
UNBIASING_SWEEPS = 3
TRIALS = 3  # short runs before the last, which uses no estimate


def draw_dags(
    search: OrderSearch, proposals: Sequence[np.ndarray], rng: np.random.Generator, threads: int
) -> list[np.ndarray]:
    """Each draw is a list of (parent, child). `proposals` are matrices of DAGs."""
    nodes, required = search.columns, search.required
    turnable = search.permitted & search.permitted.T & ~required
    found = search.run(RESTARTS)
    proposed = np.any([*found, *proposals], axis=0)
    sets = ParentSets(search, proposed | proposed.T, threads)

    starts = sorted([*found, *proposals], key=lambda dag: -_score(sets, dag))[:CHAINS]
    chains = [
        Chain(np.argsort(with_required_edges(topological_order(dag), required))) for dag in starts
    ]
    chains = (chains * CHAINS)[:CHAINS]
    leaders = [np.argwhere(dag) for dag in starts]
    drawn = leaders
    cooling = np.geomspace(
        HIGHEST_TEMPERATURE, 1, _scaled(COOLING_SWEEPS, FEWEST_COOLING_SWEEPS, nodes)
    )
    for _ in range(ROUNDS):
        for edges in leaders[:2]:
            sets.turn_edges(equivalent(edges, turnable, rng))
            sets.climb(edges)
        sets.grow([*drawn, *(equivalent(edges, turnable, rng) for edges in drawn)])
        sampler = Sampler(sets.families(with_estimates=True), rng)
        # Annealing can lose a good order as well as find one, so a cold chain runs beside each.
        runs = [
            sampler.run(c, temperatures) for c in chains for temperatures in (cooling, np.ones(3))
        ]
        if sets.has_estimates:  # the chains compete on exact scores
            sampler = _refitted(
                sets, sampler, [draws[-1] for _, draws in runs], with_estimates=False
            )
            runs = [sampler.run(chain, np.ones(3)) for chain, _ in runs]
        runs = sorted(runs, key=lambda run: -run[0].weight)[:CHAINS]
        chains = [chain for chain, _ in runs]
        leaders = [sampler.edges(draws[-1]) for _, draws in runs]
        drawn = leaders + [sampler.edges(draw) for _, draws in runs for draw in draws[-3:-1]]

    each = np.ones(_scaled(DRAWS, FEWEST_DRAWS, nodes) // CHAINS)
    sampler = Sampler(sets.families(with_estimates=True), rng)
    for to_come in reversed(range(TRIALS * sets.has_estimates)):
        trial = np.vstack([sampler.run(chain, each[: len(each) // TRIALS])[1] for chain in chains])
        sampler = _refitted(sets, sampler, trial, with_estimates=to_come > 0)
    draws = np.vstack([sampler.run(chain, each)[1] for chain in chains])
    sampler.unbias(draws, UNBIASING_SWEEPS)
    return [equivalent(sampler.edges(draw), turnable, rng) for draw in draws]


def _refitted(
    sets: ParentSets, sampler: Sampler, draws: Iterable[np.ndarray], with_estimates: bool
) -> Sampler:
    """A sampler for which every set in the `draws` has been fitted."""
    for draw in draws:
        sets.add_dag(sampler.edges(draw))
    return Sampler(sets.families(with_estimates), sampler.rng)


def _score(sets: ParentSets, dag: np.ndarray) -> float:
    families = sets.add_dag(np.argwhere(dag))
    return sum(sets.score(child, family) for child, family in enumerate(families))


def _scaled(count: int, fewest: int, nodes: int) -> int:
    return max(fewest, min(count, count * 40 // nodes))
