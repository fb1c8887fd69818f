from pathlib import Path

import numpy as np

from blanketbench.compare.case import Case
from blanketbench.graph import Graph
from blanketbench.scenarios.networks import random_network, sample
from blanketbench.seeds import derive_rng
from blanketbench.studies.shared.case_file import write_case
from blanketbench.studies.validation.network_file import read_network, write_network
from blanketbench.table import Scale, Table


def invent(
    network: Path, name: str, variables: int, density: float, strength: float, seed: int
) -> None:
    rng = derive_rng(seed, "network", name)
    write_network(random_network(variables, density, strength, rng), network)


def draw(network: Path, case: Path, name: str, rows: int, repeat: int, seed: int) -> None:
    """Columns are shuffled, since a learner that breaks ties by position could profit otherwise."""
    known, rng = read_network(network), derive_rng(seed, "sample", name, rows, repeat)
    order = rng.permutation(len(known.names))
    names = [known.names[node] for node in order]
    table = Table.from_arrays(names, sample(known, rows, rng)[order], Scale.NOMINAL)
    write_case(Case(table, Graph.from_matrix(names, known.graph[np.ix_(order, order)])), case)
