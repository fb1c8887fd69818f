from pathlib import Path

import numpy as np

from blanketbench.data.case import Case
from blanketbench.data.networks import random_network, sample
from blanketbench.seeds import derive_rng
from blanketbench.steps.network_file import read_network, write_network


def invent(
    network: Path, name: str, variables: int, density: float, strength: float, seed: int
) -> None:
    rng = derive_rng(seed, "network", name)
    write_network(random_network(variables, density, strength, rng), network)


def draw(network: Path, case: Path, name: str, rows: int, repeat: int, seed: int) -> None:
    """Columns are shuffled, since a learner that breaks ties by position could profit otherwise."""
    known, rng = read_network(network), derive_rng(seed, "sample", name, rows, repeat)
    order = rng.permutation(len(known.names))
    observed = [np.unique(c, return_inverse=True)[1] for c in sample(known, rows, rng)[order]]
    truth = known.graph[np.ix_(order, order)]
    drawn = Case(np.array(known.names)[order], np.array(observed, np.int32), truth=truth)
    np.savez_compressed(case, **drawn.arrays())
